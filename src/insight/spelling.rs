//! From terms back to words as a document writes them.

use crate::text::{Analyzer, Kind, Marked, is_filler, is_unspaced, scan, stem};

/// Whether a term can stand for a subject on its own.
pub(super) fn is_telling(term: &str) -> bool {
    term.chars().nth(1).is_some()
        && term.chars().filter(|c| c.is_alphabetic()).count() > term.chars().filter(|c| c.is_numeric()).count()
        && !is_filler(term)
}

/// The better of two spellings of one word: a capital that only starts a sentence gives way.
pub(super) fn prefer<'a>(known: &'a str, other: &'a str) -> &'a str {
    let is_capitalised = known.starts_with(char::is_uppercase) && other.starts_with(char::is_lowercase);
    if is_capitalised && known.eq_ignore_ascii_case(other) { other } else { known }
}

/// How the text writes each term. One that it lacks comes back as None.
pub(super) fn spellings(analyzer: &Analyzer, marked: &Marked, terms: &[&str]) -> Vec<Option<String>> {
    // Most Chinese stands in the text just as it was indexed, and needs no cutting.
    let mut found: Vec<_> = terms
        .iter()
        .map(|term| (term.starts_with(is_unspaced) && marked.text.contains(term)).then_some(*term))
        .collect();
    let is_missing = |found: &[Option<&str>], unspaced| {
        terms.iter().zip(found).any(|(t, f)| f.is_none() && t.starts_with(is_unspaced) == unspaced)
    };
    let (needs_cutting, needs_scanning) = (is_missing(&found, true), is_missing(&found, false));
    let mut note = |word: &str, start: usize, end: usize| {
        // A stem keeps all but the last letters of its word.
        let may_match =
            |term: &str| word.as_bytes().starts_with(&term.as_bytes()[..term.len().saturating_sub(2).max(1)]);
        for (_, found) in terms.iter().zip(&mut found).filter(|(term, _)| may_match(term) && stem(word) == **term) {
            *found = Some(found.map_or(&marked.text[start..end], |known| prefer(known, &marked.text[start..end])));
        }
    };
    if needs_cutting {
        analyzer.words(marked, &mut |word| note(word.text, word.start, word.end));
    } else if needs_scanning {
        scan(&marked.text, &marked.spans, false, &mut |token| {
            if token.kind == Kind::Word {
                note(token.text, token.start, token.end);
            }
        });
    }
    // A wrapped Chinese word has a line end, or markup, inside it.
    let tidy = |written: &str| {
        if written.starts_with(is_unspaced) {
            written.chars().filter(|c| !c.is_ascii()).collect()
        } else {
            written.into()
        }
    };
    found.into_iter().map(|written| written.map(tidy)).collect()
}
