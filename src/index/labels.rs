//! Keys that describe a document as a whole. They share one table, told apart by their first byte.

use xxhash_rust::xxh3::xxh3_64;

use crate::document::Cue;
use crate::text::{Analyzer, fold};

#[derive(Clone, Copy)]
pub(crate) enum Label<'a> {
    Tag(&'a str),
    /// A name that the document's links call.
    LinkTo(&'a str),
    /// The whole of its title, name or an alias. These are long and never listed, so the key is a hash.
    Title(&'a str),
    /// A Chinese word of those, which pinyin must find though no vector holds it.
    TitleWord(&'a str),
    Cue(Cue, &'a str),
}

impl Label<'_> {
    pub fn key(self) -> String {
        match self {
            Self::Tag(tag) => format!("#{}", fold(tag)),
            Self::LinkTo(name) => format!(">{name}"),
            Self::Title(title) => format!("={:014x}", xxh3_64(Analyzer::phrase_key(title).as_bytes()) >> 8),
            Self::TitleWord(word) => word.to_owned(),
            Self::Cue(Cue::Language, name) => format!("`{name}"),
            Self::Cue(Cue::Site, name) => format!("@{name}"),
        }
    }
}
