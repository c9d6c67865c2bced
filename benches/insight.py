#!/usr/bin/env python3
"""Compares riffle's filing, topics and keywords with scikit-learn's, on a folder whose subfolders are subjects.

Needs `pip install scikit-learn jieba`. The folder is only read.
"""
import argparse
import json
import os
import re
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path

import jieba
import numpy as np
from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, TfidfVectorizer
from sklearn.metrics import normalized_mutual_info_score
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.naive_bayes import ComplementNB, MultinomialNB
from sklearn.neighbors import NearestCentroid

# Enough folds to come close to riffle's leave-one-out.
FOLDS = 50
# A smaller subfolder is no subject to learn.
SMALLEST_FOLDER = 5
HAN = re.compile(r"[\u4e00-\u9fff]")
WORD = re.compile(r"[\u4e00-\u9fff]+|[a-z0-9]{2,}")


def words(text):
    for run in WORD.findall(text.lower()):
        yield from jieba.cut(run) if HAN.match(run) else [] if run in ENGLISH_STOP_WORDS else [run]


def folder_of(path):
    return path.rpartition("/")[0]


def keywords(riffle, folder):
    """Times both sides from the files to ten keywords each, and returns the paths and scikit-learn's vectors."""
    started = time.perf_counter()
    riffle("index")
    indexed = time.perf_counter()
    paths = [row["path"] for row in riffle("keywords")]
    ours = time.perf_counter()
    vectorizer = TfidfVectorizer(analyzer=words, sublinear_tf=True)
    vectors = vectorizer.fit_transform((folder / path).read_text("utf-8", "replace") for path in paths)
    names = vectorizer.get_feature_names_out()
    for start, end in zip(vectors.indptr, vectors.indptr[1:]):
        names[vectors.indices[start:end][np.argsort(-vectors.data[start:end])[:10]]]
    theirs = time.perf_counter() - ours
    print(f"keywords of {len(paths)} documents, seconds")
    print(f"  {ours - indexed:7.2f}  riffle, {theirs / (ours - indexed):.1f}x faster")
    print(f"  {ours - started:7.2f}  riffle with its first index, {theirs / (ours - started):.1f}x faster")
    print(f"  {theirs:7.2f}  scikit-learn with jieba")
    return paths, vectors


def filing(riffle, paths, vectors, labels):
    best = {row["path"]: row["folders"][0]["folder"] for row in riffle("suggest") if row["folders"]}
    print(f"the right one of {len(set(labels))} subfolders, for {len(paths)} documents")
    print(f"  {np.mean([best.get(path) == folder_of(path) for path in paths]):7.3f}  riffle, leave-one-out")
    # NearestCentroid makes its input dense.
    shared = vectors[:, np.argsort(-vectors.getnnz(axis=0), kind="stable")[:20_000]]
    for model, rows in [(NearestCentroid(), shared), (MultinomialNB(alpha=0.01), vectors), (ComplementNB(), vectors)]:
        guesses = cross_val_predict(model, rows, labels, cv=KFold(min(FOLDS, len(paths)), shuffle=True, random_state=0))
        print(f"  {np.mean(guesses == labels):7.3f}  {model}, {FOLDS} folds")


def topics(riffle, paths, vectors, kept, labels):
    count = len(set(labels))
    topic = {path: number for number, row in enumerate(riffle("topics", "-k", str(count))) for path in row["paths"]}
    print(f"NMI of {count} topics with the subfolders")
    print(f"  {normalized_mutual_info_score(labels, [topic[paths[at]] for at in kept]):7.3f}  riffle")
    clusters = KMeans(count, n_init=10, random_state=0).fit_predict(vectors)
    print(f"  {normalized_mutual_info_score(labels, clusters[kept]):7.3f}  KMeans, best of 10 starts")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--riffle", default=Path(__file__).resolve().parent.parent / "target/release/riffle")
    parser.add_argument("--only", choices=["keywords"], help="for a folder whose subfolders are not subjects")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:

        def riffle(*command):
            environment = {**os.environ, "XDG_CACHE_HOME": scratch, "XDG_CONFIG_HOME": scratch}
            line = [arguments.riffle, *command, "--json", "-C", arguments.folder]
            done = subprocess.run(line, env=environment, stdout=subprocess.PIPE)
            if done.returncode not in (0, 1):
                raise SystemExit(f"riffle {command[0]} failed")
            return [json.loads(row) for row in done.stdout.splitlines()]

        paths, vectors = keywords(riffle, arguments.folder)
        sizes = Counter(map(folder_of, paths))
        kept = [at for at, path in enumerate(paths) if folder_of(path) and sizes[folder_of(path)] >= SMALLEST_FOLDER]
        labels = np.array([folder_of(paths[at]) for at in kept])
        if len(set(labels)) > 1 and not arguments.only:
            filing(riffle, [paths[at] for at in kept], vectors[kept], labels)
            topics(riffle, paths, vectors, kept, labels)


if __name__ == "__main__":
    main()
