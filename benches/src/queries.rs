//! What people might type, drawn from the folder's own text.

use std::collections::BTreeMap;

use pinyin::ToPinyin;
use riffle::bench::Parsed;

use crate::stage::Stage;

pub fn is_han(c: char) -> bool {
    matches!(c, '\u{4E00}'..='\u{9FFF}')
}

/// The query after each key.
pub fn keystrokes(query: &str) -> impl Iterator<Item = &str> {
    query.char_indices().map(|(at, c)| &query[..at + c.len_utf8()])
}

pub struct Queries {
    /// Two or three English words, or four to eight Chinese characters, each from another document.
    pub phrases: Vec<String>,
    /// Those that need Chinese are left out for a folder that has none.
    pub awkward: Vec<(&'static str, String)>,
    /// An English word.
    pub word: String,
}

impl Queries {
    pub fn new(stage: &Stage) -> Self {
        let mut random = fastrand::Rng::with_seed(2);
        let texts: Vec<_> =
            stage.sample(200).into_iter().map(|path| Parsed::new(path, stage.text(path)).readable()).collect();
        let mut phrases: Vec<_> = texts.iter().filter_map(|text| phrase(text, &mut random)).collect();
        phrases.dedup();

        let words = texts.iter().flat_map(|text| text.split(|c: char| !c.is_ascii_alphabetic()));
        let word = commonest(words.filter(|word| word.len() >= 8).map(str::to_lowercase)).unwrap_or("document".into());
        let mut typo = word.clone().into_bytes();
        typo.swap(3, 4);
        let longest = texts.iter().max_by_key(|text| text.len()).map_or("", String::as_str);
        let plain = longest.chars().skip(longest.chars().count() / 3).filter(|c| !c.is_ascii_punctuation());
        let mut awkward = vec![
            ("one letter", "s".into()),
            ("a typo", String::from_utf8_lossy(&typo).into()),
            ("a long pasted question", plain.take(200).collect()),
            ("a phrase of stop words", "\"to be or not to be\"".into()),
        ];
        let characters = || texts.iter().flat_map(|text| text.chars());
        let pairs = characters().zip(characters().skip(1)).filter(|(a, b)| is_han(*a) && is_han(*b));
        let spell = |(a, b): (char, char)| Some([a.to_pinyin()?.plain(), b.to_pinyin()?.plain()].concat());
        awkward
            .extend(commonest(characters().filter(|c| is_han(*c))).map(|c| ("the commonest Han character", c.into())));
        awkward.extend(commonest(pairs).and_then(spell).map(|letters| ("pinyin", letters)));
        Self { phrases, awkward, word }
    }

    pub fn chinese(&self) -> Option<&str> {
        self.phrases.iter().map(String::as_str).find(|phrase| phrase.starts_with(is_han))
    }
}

fn commonest<T: Ord>(items: impl Iterator<Item = T>) -> Option<T> {
    let mut counts = BTreeMap::<T, usize>::new();
    items.for_each(|item| *counts.entry(item).or_default() += 1);
    counts.into_iter().max_by_key(|(_, count)| *count).map(|(item, _)| item)
}

fn phrase(text: &str, random: &mut fastrand::Rng) -> Option<String> {
    let runs: Vec<_> = text.split(|c| !is_han(c)).filter(|run| run.chars().count() >= 4).collect();
    let words: Vec<_> = text.split(|c: char| !c.is_ascii_alphabetic()).filter(|word| word.len() > 1).collect();
    // Each language in proportion to how much of it there is.
    if random.usize(..=3 * runs.len() + words.len()) < 3 * runs.len() {
        return Some(random.choice(runs)?.chars().take(random.usize(4..=8)).collect());
    }
    let length = random.usize(2..=3);
    Some(random.choice(words.windows(length))?.join(" ").to_lowercase())
}
