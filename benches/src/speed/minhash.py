"""Near-duplicates by MinHash and LSH. Arguments: a file with each document's words on a line, and a Dice threshold."""
import json
import sys
import time

from rensa import RMinHash, RMinHashLSH

# Bands of four rows put the midpoint of LSH at a Jaccard index of 0.42, which is a Dice coefficient of 0.6.
PERMUTATIONS, BANDS = 128, 32

dice = float(sys.argv[2])
jaccard = dice / (2 - dice)
with open(sys.argv[1], encoding="utf-8") as lines:
    shingles = [list(set(map(" ".join, zip(words, words[1:])))) for words in map(str.split, lines)]

started = time.perf_counter()
sketches = RMinHash.from_token_sets(shingles, PERMUTATIONS, 1)
lsh = RMinHashLSH(jaccard, PERMUTATIONS, BANDS)
lsh.insert_many(sketches)
best = {}
for a, candidates in enumerate(lsh.query_all(sketches)):
    estimate, b = max(((sketches[a].jaccard(sketches[b]), b) for b in candidates if b != a), default=(0, a))
    if estimate >= jaccard and shingles[a]:
        best[a] = b
seconds = time.perf_counter() - started


def overlap(a, b):
    return 2 * len(set(a) & set(b)) / (len(a) + len(b))


print(json.dumps({"seconds": seconds, "matches": [(a, b, overlap(shingles[a], shingles[b])) for a, b in best.items()]}))
