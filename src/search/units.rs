//! A stretch of the query cut into words, and the patterns for a word or a phrase.

use super::matching::Searcher;
use super::pattern::{Pattern, Reach};
use crate::error::Checked;
use crate::text::{Analyzer, Cutter, Kind, Step, Word, is_unspaced, scan_plain, stem};

/// One word of the query.
#[derive(Debug, Clone)]
pub(super) struct Unit {
    /// Folded.
    pub text: String,
    /// The parts of an identifier.
    pub parts: Vec<String>,
    pub step: Step,
    /// Whether it is tied to the word before, as in `OPS-731` or `node.js`.
    pub is_tied: bool,
    pub is_stop: bool,
    /// Whether more letters may follow.
    pub is_open: bool,
}

impl Unit {
    pub fn is_unspaced(&self) -> bool {
        self.text.starts_with(is_unspaced)
    }

    /// Whether this and the unit before are one run of characters.
    pub fn touches(&self, before: &Self) -> bool {
        self.step == Step::Joined && self.is_unspaced() && before.is_unspaced()
    }
}

pub(super) fn units(analyzer: &Analyzer, text: &str, is_open: bool) -> Vec<Unit> {
    let mut units = Vec::<Unit>::new();
    let unit = |text: &str, step| {
        let is_stop = analyzer.is_stop(&stem(text));
        Unit { text: text.into(), parts: Vec::new(), step, is_tied: false, is_stop, is_open: false }
    };
    let (mut cutter, mut word_end) = (Cutter::new(analyzer), None);
    scan_plain(text, &mut |token| {
        cutter.feed(&token, &mut |word: Word| units.push(unit(word.text, word.step)));
        match (token.kind, units.last_mut()) {
            (Kind::Part, Some(whole)) => whole.parts.push(token.text.into()),
            (Kind::Word, _) => {
                let between = word_end.map(|end| &text[end..token.start]);
                let is_tied = between.is_some_and(|between| between.chars().all(|c| "-_./\\:@'’".contains(c)));
                units.push(Unit {
                    is_tied,
                    is_open: is_open && token.end == text.len(),
                    ..unit(token.text, token.step)
                });
                word_end = Some(token.end);
            }
            (Kind::Emoji, _) => units.push(unit(token.text, token.step)),
            _ => {}
        }
    });
    cutter.flush(&mut |word: Word| units.push(unit(word.text, word.step)));
    units
}

/// The text as written, word for word; None if it has no words. With `any_form`, English words
/// may be inflected.
pub(super) fn phrase(searcher: Searcher, text: &str, is_open: bool, any_form: bool) -> Checked<Option<Pattern>> {
    let mut tokens = Vec::new();
    scan_plain(text, &mut |token| {
        if token.kind != Kind::Part {
            tokens.push((token.text.to_owned(), token.kind == Kind::Word, token.step, token.end));
        }
    });
    let (mut elements, mut follows_word) = (Vec::new(), true);
    for (key, is_word, step, end) in tokens {
        let reach = if step == Step::Joined && !is_word && !follows_word { Reach::TOUCHING } else { Reach::NEXT };
        follows_word = is_word;
        elements.push((
            reach,
            match is_word {
                true if is_open && end == text.len() => Pattern::Prefix(key),
                true if any_form => searcher.forms(&key)?,
                _ => Pattern::Key(key),
            },
        ));
    }
    Ok((!elements.is_empty()).then(|| Pattern::sequence(elements)))
}
