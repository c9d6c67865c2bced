//! The built-in word lists, and stemming, which must keep clear of them.

use std::borrow::Cow;
use std::sync::LazyLock;

use foldhash::HashSet;
use frostem::{Algorithm, Stemmer};

pub(super) const ENGLISH: &str = include_str!("../../assets/stopwords-en.txt");
const CHINESE: &str = include_str!("../../assets/stopwords-zh.txt");
const FILLER: &str = include_str!("../../assets/filler.txt");

fn words(list: &'static str) -> impl Iterator<Item = &'static str> {
    list.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace)
}

pub(super) fn function_words() -> impl Iterator<Item = &'static str> {
    words(ENGLISH).chain(words(CHINESE))
}

/// Whether a folded word is on a built-in stop list.
pub(crate) fn is_function_word(word: &str) -> bool {
    static WORDS: LazyLock<HashSet<&str>> = LazyLock::new(|| function_words().collect());
    WORDS.contains(word)
}

/// Whether a folded word says too little to be a keyword.
pub(crate) fn is_filler(word: &str) -> bool {
    static WORDS: LazyLock<HashSet<&str>> = LazyLock::new(|| words(FILLER).collect());
    WORDS.contains(word)
}

/// The term under which a folded word counts. Stop words stay as they are, and no other word
/// becomes one: "evening" is not "even".
pub(crate) fn stem(word: &str) -> Cow<'_, str> {
    if word.len() <= 2
        || !word.is_ascii()
        || !word.ends_with(|c: char| c.is_ascii_alphabetic())
        || is_function_word(word)
    {
        return word.into();
    }
    let stem = Stemmer::new(Algorithm::English).stem(word);
    if is_function_word(&stem) {
        word.strip_suffix('s').filter(|one| one.len() > stem.len()).unwrap_or(word).into()
    } else {
        stem
    }
}
