//! Finds a query's matches in a piece of text, as the bytes that were written.

use std::ops::Range;

use super::pattern::{Pattern, Reach};
use super::plan::{Origin, Plan};
use crate::text::{Marked, scan};

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Marker {
    /// Each with its signal's number: the query's words, and then their pieces.
    levels: [Vec<(usize, Pattern)>; 2],
}

#[derive(Debug, Clone)]
pub(super) struct Mark {
    pub range: Range<usize>,
    pub signal: usize,
}

struct Seen {
    position: u32,
    written: Range<usize>,
    folded: Range<usize>,
}

struct Tokens {
    seen: Vec<Seen>,
    folded: String,
}

impl Marker {
    pub(super) fn new(plan: &Plan) -> Self {
        let level = |origins: &[Origin]| {
            let signals = plan.signals.iter().enumerate().filter(|(_, signal)| origins.contains(&signal.origin));
            let choices = signals.flat_map(|(at, signal)| signal.choices.iter().map(move |choice| (at, choice)));
            choices
                .filter(|(_, choice)| !choice.matches.is_empty())
                .map(|(at, choice)| (at, choice.pattern.clone()))
                .collect()
        };
        Self { levels: [level(&[Origin::Typed, Origin::Rescued]), level(&[Origin::Piece])] }
    }

    /// Ascending by start. Marks may overlap.
    pub(super) fn marks(&self, marked: &Marked, level: usize) -> Vec<Mark> {
        let (mut tokens, mut position, mut marks) = (Tokens { seen: Vec::new(), folded: String::new() }, 0, Vec::new());
        if self.levels[level].is_empty() {
            return marks;
        }
        let mut may_match = [false; 256];
        for (_, pattern) in &self.levels[level] {
            pattern.for_each_start(&mut |start| may_match[initial(start)] = true);
        }
        scan(&marked.text, &marked.spans, true, &mut |token| {
            position += token.distance();
            if !may_match[initial(token.text)] {
                return;
            }
            let start = tokens.folded.len();
            tokens.folded.push_str(token.text);
            tokens.seen.push(Seen { position, written: token.start..token.end, folded: start..tokens.folded.len() });
        });
        for (signal, pattern) in &self.levels[level] {
            tokens.find(pattern, &mut |range| marks.push(Mark { range, signal: *signal }));
        }
        // A match in a link target or other markup is shown only for want of one in the text.
        let is_in_text = |mark: &Mark| marked.spans_within(mark.range.start..mark.range.start + 1).next().is_some();
        let in_text: foldhash::HashSet<_> =
            marks.iter().filter(|mark| is_in_text(mark)).map(|mark| mark.signal).collect();
        marks.retain(|mark| !in_text.contains(&mark.signal) || is_in_text(mark));
        marks.sort_by_key(|mark| mark.range.start);
        marks
    }

    /// The matches in a text of any size, ascending and apart. It stops early when told to.
    pub fn ranges(&self, marked: &Marked, is_cancelled: &dyn Fn() -> bool) -> Vec<Range<usize>> {
        const PIECE: usize = 128 << 10;
        let mut ranges = Vec::new();
        for level in 0..self.levels.len() {
            let mut start = 0;
            while start < marked.text.len() && !self.levels[level].is_empty() && !is_cancelled() {
                let end = start + whole_words(&marked.text[start..], PIECE);
                let marks = self.marks(&marked.slice(start..end), level);
                ranges.extend(merged(&marks).into_iter().map(|range| start + range.start..start + range.end));
                start = end;
            }
            if !ranges.is_empty() {
                break;
            }
        }
        ranges
    }
}

/// The low byte of the first character, which rules out nearly every token at once.
#[inline]
fn initial(text: &str) -> usize {
    text.chars().next().map_or(0, |c| usize::from(c as u8))
}

/// How much of `text`, up to about `most` bytes, ends between two words.
pub(super) fn whole_words(text: &str, most: usize) -> usize {
    let piece = &text[..text.floor_char_boundary(most)];
    let late = |at: &usize| *at > most / 2;
    let cut = || piece.rfind("\n\n").filter(late).or_else(|| piece.rfind(|c: char| !c.is_alphanumeric()).filter(late));
    if piece.len() == text.len() { text.len() } else { cut().unwrap_or(piece.len()) }
}

pub(super) fn merged(marks: &[Mark]) -> Vec<Range<usize>> {
    let mut ranges = Vec::<Range<usize>>::new();
    for Mark { range, .. } in marks {
        match ranges.last_mut() {
            Some(last) if range.start <= last.end => last.end = last.end.max(range.end),
            _ => ranges.push(range.clone()),
        }
    }
    ranges
}

impl Tokens {
    fn accepts(&self, pattern: &Pattern, at: usize) -> bool {
        pattern.accepts(&self.folded[self.seen[at].folded.clone()])
    }

    fn find(&self, pattern: &Pattern, mark: &mut impl FnMut(Range<usize>)) {
        match pattern {
            Pattern::Word(word) => self.find(&Pattern::characters(word), mark),
            Pattern::Any(patterns) | Pattern::All(patterns) => {
                patterns.iter().for_each(|pattern| self.find(pattern, mark))
            }
            Pattern::Sequence(elements) => {
                for first in (0..self.seen.len()).filter(|at| self.accepts(&elements[0].1, *at)) {
                    if let Some(last) =
                        elements[1..].iter().try_fold(first, |at, (reach, element)| self.next(at, *reach, element))
                    {
                        mark(
                            self.seen[first].written.start
                                ..self.seen[last].written.end.max(self.seen[first].written.end),
                        );
                    }
                }
            }
            _ => (0..self.seen.len())
                .filter(|at| self.accepts(pattern, *at))
                .for_each(|at| mark(self.seen[at].written.clone())),
        }
    }

    fn next(&self, from: usize, reach: Reach, element: &Pattern) -> Option<usize> {
        let distance = |at: usize| self.seen[at].position - self.seen[from].position;
        let mut within = (from + 1..self.seen.len()).take_while(|at| distance(*at) <= reach.most);
        within.find(|at| distance(*at) >= reach.least && self.accepts(element, *at))
    }
}
