//! Seeded text, and a way to compare everything that two indexes answer.

use fastrand::Rng;
use riffle::{Library, Note, Options, Progress, Request};

use crate::support::Notes;

/// A made-up word that is no stop word and that stemming leaves alone. Some start others.
pub fn word(number: usize) -> String {
    let (mut word, mut rest) = (String::new(), number + 1);
    while rest > 0 {
        word.push_str(["bok", "dap", "fum", "gik", "kov", "pux", "vob", "zag"][(rest - 1) % 8]);
        rest = (rest - 1) / 8;
    }
    word
}

/// Low numbers are commoner, as in real text.
pub fn words(random: &mut Rng, count: usize, vocabulary: usize) -> Vec<String> {
    (0..count).map(|_| word(random.usize(..vocabulary).min(random.usize(..vocabulary)))).collect()
}

pub fn prose(random: &mut Rng, count: usize) -> String {
    words(random, count, 5000).chunks(9).map(|sentence| sentence.join(" ") + ". ").collect()
}

/// A note that may have a title, a tag, a link and some Chinese.
pub fn note(random: &mut Rng) -> String {
    let mut text = String::new();
    if random.bool() {
        text += &format!("# {}\n\n", words(random, 2, 40).join(" "));
    }
    let length = random.usize(0..40);
    text += &words(random, length, 90).join(" ");
    for _ in 0..random.usize(0..3) {
        text +=
            [" 数据库索引", " 索引失效。", " running runs", " #garden", " #garden/roses", " [[n1]]"][random.usize(..6)];
    }
    text
}

/// Floats print exactly, so equal lines mean equal order and score.
pub fn answers(library: &Library) -> Vec<String> {
    let ask = |folder: &riffle::Snapshot| {
        let mut lines = vec![format!("{:?} {:?} {}", folder.paths(), folder.skipped()?, folder.terms()?)];
        for query in ["bok ", "d", "gik fum", "\"bok dap\"", "zag -bok", "索引", "suoyin", "runing ", "#garden kov"] {
            let mut request = Request::new(query);
            request.limit = 1000;
            lines.extend(folder.search(&request)?.hits.iter().map(|hit| format!("{query}: {hit:?}")));
        }
        for note in folder.paths().into_iter().take(6).map(Note::from) {
            lines.push(format!("{:?} {:?}", folder.vector(&note)?, folder.similar(&note, 5)?));
            lines.push(format!("{:?} {:?}", folder.keywords(&note, 5)?, folder.suggest(&note, 3)?));
            lines.push(format!("{:?}", folder.links(note.path())?));
        }
        lines.push(format!("{:?}", folder.duplicates(&[], 0.6, &Progress::default())?));
        lines.push(format!("{:?} {:?}", folder.topics(None, &Progress::default())?, folder.tags()?));
        Ok(lines)
    };
    library.answer(ask).unwrap()
}

pub fn fresh_answers(notes: &Notes) -> Vec<String> {
    let cache = tempfile::tempdir().unwrap();
    answers(&Library::open(&notes.root, &Options { cache_dir: Some(cache.path().into()), ..notes.options() }).unwrap())
}

/// The first pair of lines that differ.
pub fn difference(ours: &[String], fresh: &[String]) -> Option<(Option<String>, Option<String>)> {
    (0..ours.len().max(fresh.len())).map(|at| (ours.get(at).cloned(), fresh.get(at).cloned())).find(|(a, b)| a != b)
}
