//! What to look for, in terms that both the index and a piece of text can answer.

use crate::index::LONGEST_STORED_PREFIX;
use crate::text::Step;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) enum Pattern {
    /// A folded word or character.
    Key(String),
    Prefix(String),
    /// A Chinese word, where jieba cut it so.
    Word(String),
    /// A key of the label table. It has no place in the text.
    Label(String),
    Any(Vec<Pattern>),
    All(Vec<Pattern>),
    /// Each element within reach of the one before. The first one's reach means nothing.
    /// Elements are keys, prefixes, or `Any` of those.
    Sequence(Vec<(Reach, Pattern)>),
}

/// How many positions after the one before an element may stand.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Reach {
    pub least: u32,
    pub most: u32,
}

impl Reach {
    pub const TOUCHING: Self = Self { least: Step::NEXT, most: Step::NEXT };
    /// Next, with or without punctuation.
    pub const NEXT: Self = Self { least: Step::NEXT, most: Step::PAST_PUNCTUATION };
    /// The next part of the same identifier, or the next word.
    pub const PART: Self = Self { least: 0, most: Step::PAST_PUNCTUATION };

    /// Never as far as the next document, which lies two blocks away.
    pub fn past_words(words: u32) -> Self {
        let most = Step::PAST_PUNCTUATION + words * Step::NEXT;
        Self { least: Step::NEXT, most: most.min(2 * Step::Block.distance() - 1) }
    }
}

impl Pattern {
    pub fn any(mut patterns: Vec<Self>) -> Self {
        if patterns.len() == 1 { patterns.remove(0) } else { Self::Any(patterns) }
    }

    pub fn sequence(mut elements: Vec<(Reach, Self)>) -> Self {
        if elements.len() == 1 { elements.remove(0).1 } else { Self::Sequence(elements) }
    }

    /// Characters that touch.
    pub fn characters(text: &str) -> Self {
        Self::sequence(text.chars().map(|c| (Reach::TOUCHING, Self::Key(c.into()))).collect())
    }

    /// Whether this is a start so short that it opens thousands of words.
    pub fn is_short_prefix(&self) -> bool {
        matches!(self, Self::Prefix(prefix) if prefix.len() <= LONGEST_STORED_PREFIX && prefix.is_ascii())
    }

    /// Visits texts whose first characters include that of every token in a match.
    pub fn for_each_start(&self, visit: &mut impl FnMut(&str)) {
        match self {
            Self::Key(start) | Self::Prefix(start) => visit(start),
            Self::Word(word) => word.char_indices().for_each(|(at, _)| visit(&word[at..])),
            Self::Label(_) => {}
            Self::Any(patterns) | Self::All(patterns) => {
                patterns.iter().for_each(|pattern| pattern.for_each_start(visit))
            }
            Self::Sequence(elements) => elements.iter().for_each(|(_, element)| element.for_each_start(visit)),
        }
    }

    /// For an element of a sequence: whether a token with this text will do.
    pub fn accepts(&self, token: &str) -> bool {
        match self {
            Self::Key(key) => key == token,
            Self::Prefix(prefix) => token.starts_with(prefix),
            Self::Any(patterns) => patterns.iter().any(|pattern| pattern.accepts(token)),
            _ => false,
        }
    }
}
