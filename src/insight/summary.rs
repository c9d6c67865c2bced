//! A document's weightiest sentences.

use std::ops::Range;

use foldhash::HashMap;
use serde::Serialize;
use unicode_segmentation::UnicodeSegmentation;

use super::Subject;
use crate::error::Checked;
use crate::text::{Marked, Role, stem};
use crate::vector::{Space, TermId};

/// A sentence is scored as if it had at least this many words, so that a fragment cannot win.
const ORDINARY_LENGTH: f64 = 12.0;
/// What is left of a word's weight once a chosen sentence has said it.
const ALREADY_SAID: f64 = 0.4;
/// Text with no punctuation is cut after this many bytes.
const LONGEST: usize = 600;

/// One sentence of a summary.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Sentence {
    /// Where it starts, counted from 1 in the file.
    pub line: u32,
    /// Without markup.
    pub text: String,
}

struct Candidate {
    range: Range<usize>,
    terms: Vec<TermId>,
    /// What its weight is multiplied by, for its length, form and place.
    factor: f64,
}

pub(crate) fn summary(space: Space, subject: Subject, limit: usize) -> Checked<Vec<Sentence>> {
    let document = subject.sample(&space.corpus.index)?;
    let (marked, mut weights): (_, HashMap<_, _>) =
        (&document.marked, subject.vector(space)?.weights.into_iter().collect());
    let mut candidates = candidates(space, marked)?;
    let mut chosen = Vec::new();
    while chosen.len() < limit {
        let score = |candidate: &Candidate| {
            candidate.factor * candidate.terms.iter().filter_map(|term| weights.get(term)).sum::<f64>()
        };
        let Some((best, _)) = candidates.iter().map(score).enumerate().rev().max_by(|a, b| a.1.total_cmp(&b.1)) else {
            break;
        };
        let best = candidates.remove(best);
        best.terms.iter().for_each(|term| _ = weights.entry(*term).and_modify(|weight| *weight *= ALREADY_SAID));
        let shared =
            |other: &Candidate| other.terms.iter().filter(|term| best.terms.binary_search(term).is_ok()).count();
        let says_the_same =
            |other: &Candidate| marked.text[other.range.clone()].trim() == marked.text[best.range.clone()].trim();
        candidates.retain(|other| {
            !says_the_same(other) && (other.terms.is_empty() || 5 * shared(other) < 4 * other.terms.len())
        });
        chosen.push(best.range);
    }
    chosen.sort_by_key(|range| range.start);
    let line = |at: usize| {
        document.meta.origins.line(at).unwrap_or_else(|| 1 + marked.text[..at].matches('\n').count() as u32)
    };
    Ok(chosen
        .into_iter()
        .map(|range| Sentence { line: line(range.start), text: marked.readable(range, &mut Vec::new()) })
        .collect())
}

fn candidates(space: Space, marked: &Marked) -> Checked<Vec<Candidate>> {
    let mut words = Vec::new();
    space.corpus.analyzer.words(marked, &mut |word| words.push((word.start, space.find(&stem(word.text)))));
    let mut candidates = Vec::new();
    for (number, range) in sentences(marked).into_iter().enumerate() {
        let own = &words[words.partition_point(|(start, _)| *start < range.start)
            ..words.partition_point(|(start, _)| *start < range.end)];
        let mut terms = own.iter().filter_map(|(_, term)| term.transpose()).collect::<Checked<Vec<_>>>()?;
        terms.retain(|term| space.is_kept(*term));
        terms.sort_unstable();
        terms.dedup();
        // Captions, list items and lines that lead into code seldom end like a sentence.
        let ending =
            marked.text[range.clone()].trim_end_matches(|c: char| c.is_whitespace() || "\"'”’）)*_".contains(c));
        let form = if ending.ends_with(['.', '。', '!', '！']) {
            1.0
        } else if ending.ends_with([':', '：', '?', '？']) {
            0.6
        } else {
            0.4
        };
        let early = 1.0 + 0.5 / (1.0 + number as f64 / 2.0);
        if !own.is_empty() {
            candidates.push(Candidate {
                range,
                terms,
                factor: form * early / (own.len() as f64).max(ORDINARY_LENGTH).powf(0.75),
            });
        }
    }
    Ok(candidates)
}

fn sentences(marked: &Marked) -> Vec<Range<usize>> {
    let mut all = Vec::<Range<usize>>::new();
    for block in marked.blocks().filter(|block| matches!(block[0].role, Role::Prose | Role::InlineCode)) {
        // The same offsets, with markup and line ends blanked, and code unable to end a sentence.
        let (start, mut plain) = (block[0].start as usize, String::new());
        for span in block {
            plain.extend(std::iter::repeat_n(' ', span.start as usize - start - plain.len()));
            let blank = |c| {
                if c == '\n' {
                    ' '
                } else if span.role != Role::Prose && ".!?".contains(c) {
                    '_'
                } else {
                    c
                }
            };
            plain.extend(marked.text[span.range()].chars().map(blank));
        }
        let mut continues = false;
        for (at, sentence) in plain.split_sentence_bound_indices() {
            let range = start + at + sentence.len() - sentence.trim_start().len()..start + at + sentence.len();
            match all.last_mut().filter(|_| continues) {
                Some(last) => last.end = range.end,
                None => all.push(range),
            }
            let last_word =
                sentence.trim_end().strip_suffix('.').and_then(|rest| rest.rsplit([' ', '(']).next()).unwrap_or("none");
            continues = ["e.g", "i.e", "vs", "cf", "Mr", "Mrs", "Ms", "Dr", "Prof", "St", "Fig", "No"]
                .contains(&last_word)
                || last_word.len() == 1 && last_word.starts_with(char::is_uppercase);
        }
    }
    all.iter_mut().for_each(|range| range.end = range.end.min(marked.text.floor_char_boundary(range.start + LONGEST)));
    all
}
