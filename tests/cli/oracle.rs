//! The index against a plain scan of every document.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use fastrand::Rng;
use riffle::{DuplicateKind, Library, Progress, Request};

use crate::random::{answers, difference, fresh_answers, note, word, words};
use crate::support::Notes;

type Texts = BTreeMap<String, Vec<String>>;
type Weights = BTreeMap<String, f64>;

/// Indexed in rounds that overwrite some files, so that there are several segments with dead entries.
fn folder(random: &mut Rng) -> (Notes, Library, Texts) {
    let (notes, mut texts) = (Notes::new(&[]), Texts::new());
    let library = Library::open(&notes.root, &notes.options()).unwrap();
    for count in [300, 40, 5] {
        for _ in 0..count {
            let (path, length) = (format!("{}.txt", random.usize(..300)), random.usize(1..50));
            texts.insert(path.clone(), words(random, length, 120));
            notes.write(&path, texts[&path].join(" "));
        }
        library.refresh();
    }
    (notes, library, texts)
}

fn hits(library: &Library, query: &str) -> Vec<riffle::Hit> {
    let mut request = Request::new(query);
    (request.limit, request.snippets) = (usize::MAX, false);
    library.snapshot().search(&request).unwrap().hits
}

fn cosine(a: &Weights, b: &Weights) -> f64 {
    let dot = |a: &Weights, b: &Weights| a.iter().map(|(term, x)| x * b.get(term).unwrap_or(&0.0)).sum::<f64>();
    if dot(a, b) == 0.0 { 0.0 } else { dot(a, b) / (dot(a, a) * dot(b, b)).sqrt() }
}

#[test]
fn search_finds_what_a_scan_finds() {
    let mut random = Rng::with_seed(21);
    let (_notes, library, texts) = folder(&mut random);
    for _ in 0..150 {
        let [a, b, c] = <[String; 3]>::try_from(words(&mut random, 3, 50)).unwrap();
        // A single letter may be a stop word, which is required only where it stands alone.
        let start = &c[..random.usize(2..=c.len())];
        let has = |text: &[String], word: &String| text.contains(word);
        let starts = |text: &[String]| text.iter().any(|word| word.starts_with(start));
        let phrase = |text: &[String]| text.windows(2).any(|pair| pair[0] == a && pair[1] == b);
        // Each scan says whether a text is found, and whether it is whole.
        let check = |query: String, scan: &dyn Fn(&[String]) -> (bool, bool)| {
            let hits = hits(&library, &query);
            assert!(hits.is_sorted_by_key(|hit| hit.partial), "{query:?}");
            let ours: BTreeMap<_, _> = hits.iter().map(|hit| (hit.path.to_string(), !hit.partial)).collect();
            let found = texts.iter().filter(|(_, text)| scan(text).0);
            assert_eq!(ours, found.map(|(path, text)| (path.clone(), scan(text).1)).collect(), "{query:?}");
        };
        check(c[..1].into(), &|t| (t.iter().any(|word| word[..1] == c[..1]), true));
        check(format!("{a} {b} "), &|t| (has(t, &a) || has(t, &b), has(t, &a) && has(t, &b)));
        check(format!("{a} {start}"), &|t| (has(t, &a) || starts(t), has(t, &a) && starts(t)));
        check(format!("\"{a} {b}\""), &|t| (phrase(t), true));
        check(format!("{a} -{c} "), &|t| (has(t, &a) && !has(t, &c), true));
        check(format!("{c} -\"{a} {b}\""), &|t| (has(t, &c) && !phrase(t), true));
        check(format!("{a} OR {b} {c} "), &|t| {
            let either = has(t, &a) || has(t, &b);
            (either || has(t, &c), either && has(t, &c))
        });
    }
}

#[test]
fn one_word_ranks_by_textbook_bm25() {
    let (_notes, library, texts) = folder(&mut Rng::with_seed(22));
    let length = |text: &Vec<String>| text.len() as f64;
    let mean = texts.values().map(length).sum::<f64>() / texts.len() as f64;
    for word in (0..50).map(word) {
        let df = texts.values().filter(|text| text.contains(&word)).count() as f64;
        let idf = (1.0 + (texts.len() as f64 - df + 0.5) / (df + 0.5)).ln();
        let hits = hits(&library, &format!("{word} "));
        assert_eq!(hits.len() as f64, df);
        assert!(hits.is_sorted_by(|a, b| a.score > b.score || a.score == b.score && a.path < b.path));
        for hit in hits {
            let text = &texts[&hit.path.to_string()];
            let n = text.iter().filter(|other| **other == word).count() as f64;
            let expected = idf * n * 2.2 / (n + 1.2 * (0.25 + 0.75 * length(text) / mean));
            assert!((hit.score - expected).abs() < 1e-4, "{word}: {hit:?} should score {expected}");
        }
    }
}

#[test]
fn similar_gives_the_highest_exact_cosines_of_the_printed_vectors() {
    let (mut random, notes) = (Rng::with_seed(23), Notes::new(&[]));
    for number in 0..80 {
        notes.write(format!("n{number}.md"), note(&mut random));
    }
    for options in
        [&[][..], &["--tf", "bm25", "--idf", "laplace", "--norm", "none"], &["--max-df", "0.2", "--min-df", "3"]]
    {
        let vectors: BTreeMap<String, Weights> = (notes.rows(&[&["vectors"], options].concat()).into_iter())
            .map(|mut row| {
                (row["path"].as_str().unwrap().into(), serde_json::from_value(row["weights"].take()).unwrap())
            })
            .collect();
        let rows = notes.rows(&[&["similar", "-n", "4"], options].concat());
        assert_eq!(rows.len(), 80);
        for row in rows {
            let (path, similar) = (row["path"].as_str().unwrap(), row["similar"].as_array().unwrap());
            let others = vectors.iter().filter(|(other, _)| *other != path);
            let mut best: Vec<_> =
                others.map(|(_, other)| cosine(&vectors[path], other)).filter(|c| *c > 0.0).collect();
            best.sort_by(|a, b| b.total_cmp(a));
            assert_eq!(similar.len(), best.len().min(4), "{row}");
            for (listed, best) in similar.iter().zip(best) {
                let exact = cosine(&vectors[path], &vectors[listed["path"].as_str().unwrap()]);
                let shown = listed["cosine"].as_f64().unwrap();
                assert!((shown - exact).abs() < 1e-9 && (shown - best).abs() < 1e-9, "{options:?}: {row}");
            }
        }
    }
}

#[test]
fn an_edited_index_answers_as_a_fresh_one() {
    let (mut random, notes) = (Rng::with_seed(24), Notes::new(&[]));
    let library = Library::open(&notes.root, &notes.options()).unwrap();
    for edit in 1..=300 {
        let path = format!("{}n{}.md", ["", "a/", "b/"][random.usize(..3)], random.usize(..20));
        if random.usize(..4) > 0 || fs::remove_file(notes.path(&path)).is_err() {
            notes.write(&path, note(&mut random));
        }
        library.refresh_path(&path.as_str().into());
        if edit % 50 == 0 {
            assert_eq!(difference(&answers(&library), &fresh_answers(&notes)), None, "after edit {edit}");
        }
    }
    drop(library);
    assert!(notes.cache_files().len() < 40, "the edits were never merged");
}

#[test]
fn duplicates_are_those_that_comparing_all_pairs_finds() {
    let (mut random, notes, mut texts) = (Rng::with_seed(25), Notes::new(&[]), Texts::new());
    for family in 0..80 {
        let length = random.usize(4..60);
        let mut text = words(&mut random, length, 400);
        for draft in 0..random.usize(1..5) {
            let path = format!("{family}-{draft}.txt");
            notes.write(&path, text.join(" "));
            texts.insert(path, text.clone());
            for _ in 0..random.usize(0..=length / 3) {
                text[random.usize(..length)] = word(random.usize(..400));
            }
        }
    }
    let folder = Library::open(&notes.root, &notes.options()).unwrap().snapshot();
    let paths: Vec<_> = texts.keys().map(String::as_str).collect();
    let pairs: Vec<BTreeSet<_>> = texts.values().map(|text| text.windows(2).collect()).collect();
    let vectors: Vec<_> = folder.paths().into_iter().map(|path| folder.vector(&path.into()).unwrap()).collect();
    let dice = |a: usize, b: usize| {
        2.0 * pairs[a].intersection(&pairs[b]).count() as f64 / (pairs[a].len() + pairs[b].len()) as f64
    };
    let all: Vec<_> = (0..paths.len()).flat_map(|a| (0..a).map(move |b| (a, b, dice(a, b)))).collect();
    for threshold in [0.3, 0.5, 0.6, 0.75, 0.9, 1.0] {
        let mut labels: Vec<_> = (0..paths.len()).collect();
        for &(a, b, _) in
            all.iter().filter(|(a, b, dice)| *dice >= threshold && cosine(&vectors[*a], &vectors[*b]) >= 0.5)
        {
            let (from, to) = (labels[a], labels[b]);
            labels.iter_mut().filter(|label| **label == from).for_each(|label| *label = to);
        }
        let members = |label: &usize| -> BTreeSet<_> {
            (0..paths.len()).filter(|at| labels[*at] == *label).map(|at| paths[at].to_owned()).collect()
        };
        let expected: BTreeSet<_> = labels.iter().map(members).filter(|group| group.len() > 1).collect();
        assert!(expected.len() > 3);

        let groups = folder.duplicates(&[], threshold, &Progress::default()).unwrap();
        let sets = groups.iter().filter(|group| group.kind != DuplicateKind::Contained);
        let sets: Vec<BTreeSet<_>> =
            sets.map(|group| group.files.iter().map(|file| file.path.to_string()).collect()).collect();
        // A family that is taken for a template has its closer copies listed again.
        let is_outermost =
            |set: &&BTreeSet<_>| !sets.iter().any(|other| other.len() > set.len() && set.is_subset(other));
        let ours: BTreeSet<_> = sets.iter().filter(is_outermost).cloned().collect();
        assert_eq!(
            Vec::from_iter(ours.symmetric_difference(&expected)),
            Vec::<&BTreeSet<String>>::new(),
            "{threshold}"
        );
        for file in
            groups.iter().filter(|group| group.kind != DuplicateKind::Contained).flat_map(|group| &group.files[1..])
        {
            let likeness = file.likeness.as_ref().unwrap();
            let [a, b] = [&file.path, &likeness.other].map(|path| paths.binary_search(&&*path.to_string()).unwrap());
            assert!((likeness.overlap - dice(a, b)).abs() < 1e-9, "{file:?}");
            assert!((likeness.cosine - cosine(&vectors[a], &vectors[b])).abs() < 1e-9, "{file:?}");
        }
    }
}
