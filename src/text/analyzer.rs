//! Tokens to the words of a vector: jieba for Chinese, stems for English, and the user's lists.

use std::hash::{Hash, Hasher};
use std::sync::{Arc, OnceLock};

use foldhash::{HashMap, HashSet};
use jieba_rs::Jieba;
use xxhash_rust::xxh3::Xxh3;

use super::fold::{fold, is_han};
use super::scan::{Kind, Step, Token, scan, scan_plain};
use super::span::{Marked, Role};
use super::stop::{ENGLISH, function_words, is_function_word, stem};
use crate::settings::WordLists;

/// A run with no punctuation is cut here, so that jieba's memory stays bounded.
const LONGEST_RUN: usize = 4096;

/// The word lists in force, folded.
pub(crate) struct Analyzer {
    segmenter: Arc<Segmenter>,
    stop_terms: HashSet<String>,
    /// From an entry's terms, joined by spaces, to the other entries of its groups.
    synonyms: HashMap<String, Vec<String>>,
}

struct Segmenter {
    dictionary: Vec<(String, Option<u32>)>,
    /// Loading takes tens of milliseconds, so only Chinese text waits for it.
    jieba: OnceLock<Jieba>,
}

/// A word as vectors count it, before stemming.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Word<'a> {
    /// Folded.
    pub text: &'a str,
    pub start: usize,
    pub end: usize,
    pub step: Step,
    pub role: Role,
}

impl<'a> From<Token<'a>> for Word<'a> {
    fn from(Token { text, start, end, step, role, .. }: Token<'a>) -> Self {
        Self { text, start, end, step, role }
    }
}

impl Analyzer {
    /// `previous` lends its loaded dictionary if that has not changed.
    pub fn new(lists: &WordLists, previous: Option<&Self>) -> Self {
        // jieba sees only runs of Han characters, so only those parts of an entry can count.
        let mut dictionary = Vec::new();
        for (entry, frequency) in &lists.dictionary {
            let folded = fold(entry);
            dictionary.extend(
                folded.split(|c| !is_han(c)).filter(|run| !run.is_empty()).map(|run| (run.to_owned(), *frequency)),
            );
        }
        let segmenter = match previous {
            Some(previous) if previous.segmenter.dictionary == dictionary => Arc::clone(&previous.segmenter),
            _ => Arc::new(Segmenter { dictionary, jieba: OnceLock::new() }),
        };
        let stop_words = lists.stop_words.iter().flat_map(|entry| entry.split_whitespace());
        let mut synonyms = HashMap::<_, Vec<_>>::default();
        for group in &lists.synonyms {
            for entry in group {
                synonyms
                    .entry(Self::phrase_key(entry))
                    .or_default()
                    .extend(group.iter().filter(|other| *other != entry).cloned());
            }
        }
        Self { segmenter, stop_terms: stop_words.map(|word| stem(&fold(word)).into_owned()).collect(), synonyms }
    }

    /// Changes whenever the same text would be indexed under other terms.
    pub fn fingerprint(&self) -> u64 {
        let mut hasher = Xxh3::new();
        (ENGLISH, &self.segmenter.dictionary).hash(&mut hasher);
        hasher.finish()
    }

    pub fn is_stop(&self, term: &str) -> bool {
        is_function_word(term) || self.stop_terms.contains(term)
    }

    pub fn stop_terms(&self) -> impl Iterator<Item = &str> {
        function_words().map(|word| word as &str).chain(self.stop_terms.iter().map(String::as_str))
    }

    /// One spelling for a word or phrase, whatever its case, inflection and punctuation.
    pub fn phrase_key(text: &str) -> String {
        let mut key = String::new();
        scan_plain(text, &mut |token| {
            if token.kind != Kind::Part {
                key.push_str(&stem(token.text));
                key.push(' ');
            }
        });
        key
    }

    pub fn has_synonyms(&self) -> bool {
        !self.synonyms.is_empty()
    }

    pub fn synonyms(&self, text: &str) -> &[String] {
        self.synonyms.get(&Self::phrase_key(text)).map_or(&[], Vec::as_slice)
    }

    /// Whether a Chinese word can name a thing. One that jieba does not know is most often a name.
    pub fn is_noun(&self, word: &str) -> bool {
        match self.jieba().tag(word, false)[..] {
            [ref only] => only.tag.contains('n') || matches!(only.tag, "" | "x" | "j" | "l"),
            _ => true,
        }
    }

    /// Whether jieba has only guessed at this word, and stuck a function word to it: 库中, 和子.
    pub fn is_miscut(&self, word: &str) -> bool {
        word.contains(|c| "的了和与或在是将把被就也都中上时来".contains(c))
            && word.chars().count() == 2
            && !self.jieba().has_word(word)
    }

    /// Starts loading the built-in dictionary, for a program that will soon need it.
    pub fn preload() {
        std::thread::spawn(Jieba::new);
    }

    fn jieba(&self) -> &Jieba {
        self.segmenter.jieba.get_or_init(|| {
            let mut jieba = Jieba::new();
            for (word, frequency) in &self.segmenter.dictionary {
                jieba.add_word(word, frequency.map(|f| f as usize), None);
            }
            jieba
        })
    }

    /// Emits the words of a text in order, stop words included.
    pub fn words(&self, marked: &Marked, emit: &mut impl FnMut(Word)) {
        let mut cutter = Cutter::new(self);
        scan(&marked.text, &marked.spans, false, &mut |token| {
            cutter.feed(&token, emit);
            if token.kind == Kind::Word {
                emit(token.into());
            }
        });
        cutter.flush(emit);
    }
}

/// Gathers runs of unspaced characters and cuts them into words.
pub(crate) struct Cutter<'a> {
    analyzer: &'a Analyzer,
    run: String,
    /// Where each character of the run was written.
    places: Vec<(u32, u32)>,
    /// The kind, step and role of the run's first token.
    first: (Kind, Step, Role),
}

impl<'a> Cutter<'a> {
    pub fn new(analyzer: &'a Analyzer) -> Self {
        Self { analyzer, run: String::new(), places: Vec::new(), first: (Kind::Word, Step::Block, Role::Prose) }
    }

    /// Takes the next token, first emitting the words of any run that it ends.
    #[inline]
    pub fn feed(&mut self, token: &Token, emit: &mut impl FnMut(Word)) {
        let continues = match (self.first.0, token.kind) {
            (Kind::Han(_), Kind::Han(_)) => token.step <= Step::Wrap,
            (Kind::Letter(script), Kind::Letter(next)) => token.step == Step::Joined && script == next,
            _ => false,
        };
        if !self.run.is_empty() && (!continues || self.run.len() > LONGEST_RUN) {
            self.flush(emit);
        }
        if matches!(token.kind, Kind::Han(_) | Kind::Letter(_)) && token.role != Role::Aside {
            if self.run.is_empty() {
                self.first = (token.kind, token.step, token.role);
            }
            match token.kind {
                // A copy of unknown length would be a call for each character.
                Kind::Han(c) => self.run.push(c),
                _ => self.run.push_str(token.text),
            }
            self.places.push((token.start as u32, token.end as u32));
        }
    }

    pub fn flush(&mut self, emit: &mut impl FnMut(Word)) {
        let (kind, mut step, role) = self.first;
        let mut emit_between = |text: &str, first: usize, end: usize| {
            emit(Word { text, start: self.places[first].0 as usize, end: self.places[end - 1].1 as usize, step, role });
            step = Step::Joined;
        };
        match (kind, self.places.len()) {
            (_, 0) => {}
            (Kind::Han(_), 2..) => {
                for word in self.analyzer.jieba().cut(&self.run, true) {
                    emit_between(word.word, word.start, word.end);
                }
            }
            (_, length) => emit_between(&self.run[..self.run.floor_char_boundary(64)], 0, length),
        }
        self.run.clear();
        self.places.clear();
    }
}
