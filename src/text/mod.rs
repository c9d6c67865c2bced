//! Words out of text: folding, scanning, segmenting and stemming. Nothing here does I/O.

mod analyzer;
mod fold;
pub(crate) mod pinyin;
mod scan;
mod span;
mod stop;

pub(crate) use analyzer::{Analyzer, Cutter, Word};
pub(crate) use fold::{fold, is_han, is_unspaced};
pub(crate) use scan::{Kind, Step, Token, scan, scan_plain};
pub(crate) use span::{Marked, Role, Span};
pub(crate) use stop::{is_filler, is_function_word, stem};
