//! The stages of indexing one by one, so that `benches/` can time each and give a peer the same
//! work. No part of the stable interface.

use std::borrow::Cow;

use crate::document::{Document, Format};
use crate::folder::{DocPath, Stamp};
use crate::index::{Builder, File};
use crate::settings::WordLists;
use crate::text::{self, Analyzer, Cutter, Kind, Marked, Word, scan_plain};

/// A file's bytes as text.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    crate::decode::decode(bytes).0
}

/// The term under which a folded word counts.
pub fn stem(word: &str) -> Cow<'_, str> {
    text::stem(word)
}

/// A text whose markup has been read.
pub struct Parsed(Document);

impl Parsed {
    /// The extension of `path` gives the format.
    pub fn new(path: &DocPath, text: String) -> Self {
        Self(Document::from_text(Format::of(&path.extension()), text).unwrap_or_default())
    }

    /// The text as a reader sees it.
    pub fn readable(&self) -> String {
        self.0.marked.readable(0..self.0.marked.text.len(), &mut Vec::new())
    }
}

/// What a token is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TokenKind {
    /// A word of a spaced script.
    Word,
    /// A part of the identifier before.
    Part,
    /// One character of an unspaced script.
    Character,
    /// Several of the characters before, which make a word.
    Compound,
}

/// Text analysis under the default settings.
pub struct Analysis(Analyzer);

impl Default for Analysis {
    fn default() -> Self {
        Self(Analyzer::new(&WordLists::default(), None))
    }
}

impl Analysis {
    /// Emits the folded tokens of plain text, and its Chinese words.
    pub fn tokens(&self, text: &str, mut emit: impl FnMut(&str, TokenKind)) {
        let mut cutter = Cutter::new(&self.0);
        let is_compound = |word: &Word| word.text.chars().nth(1).is_some();
        scan_plain(text, &mut |token| {
            cutter.feed(&token, &mut |word| _ = is_compound(&word).then(|| emit(word.text, TokenKind::Compound)));
            let kind = match token.kind {
                Kind::Word => TokenKind::Word,
                Kind::Part => TokenKind::Part,
                _ => TokenKind::Character,
            };
            emit(token.text, kind);
        });
        cutter.flush(&mut |word| _ = is_compound(&word).then(|| emit(word.text, TokenKind::Compound)));
    }

    /// Builds one segment in memory out of plain texts, and says how many documents it holds.
    pub fn index(&self, texts: &[(DocPath, String)]) -> usize {
        let mut builder = Builder::new(&self.0);
        for (path, text) in texts {
            let document = Document { marked: Marked::prose(text), ..Document::default() };
            builder.add(&File { path, stamp: Stamp::default(), is_unsure: false, hash: 0 }, Ok(&document));
        }
        builder.finish().entries().len()
    }
}
