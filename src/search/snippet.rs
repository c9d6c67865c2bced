//! The line of a document that shows why it was found.

use std::ops::Range;

use super::marks::{Marker, merged, whole_words};
use super::matching::occurrences;
use super::passage::{Finder, Place, best_window};
use super::plan::{Origin, Plan};
use crate::error::Checked;
use crate::index::{DocId, Entry, Excerpt, LANDMARK_SPACING, Stored};
use crate::text::{Role, Step};

/// Bytes of source that a snippet covers, and how many of them may come before the first mark.
const LENGTH: usize = 280;
const LEAD: usize = 40;
/// Words count as one passage within this many tokens, or bytes.
const WINDOW_TOKENS: u32 = 30;
const WINDOW_BYTES: u32 = 160;
/// Enough to hold a window and a snippet, wherever after a landmark they start.
const EXCERPT: usize = 2 * LANDMARK_SPACING + 2 * LENGTH;

#[derive(Default)]
pub(super) struct Snippet {
    pub text: String,
    pub marks: Vec<Range<usize>>,
    /// Of the first mark, in the stored text.
    pub offset: usize,
    pub line: u32,
}

pub(super) struct Snipper<'a> {
    pub plan: &'a Plan,
    pub finder: Finder<'a>,
    pub marker: &'a Marker,
    /// By signal.
    pub worths: &'a [f32],
}

impl Snipper<'_> {
    pub fn snippet(&mut self, doc: DocId, entry: &Entry, stored: &Stored) -> Checked<Snippet> {
        let plan = self.plan;
        for (level, origins) in [&[Origin::Typed, Origin::Rescued][..], &[Origin::Piece]].into_iter().enumerate() {
            let signals = plan.signals.iter().filter(|signal| origins.contains(&signal.origin));
            let mut present =
                signals.flat_map(|signal| &signal.choices).filter(|choice| occurrences(&choice.matches, doc).is_some());
            let Some(first) = present.next() else { continue };
            let has_no_places = [first].into_iter().chain(present).any(|choice| choice.pattern.is_short_prefix());
            let mut start = None;
            if stored.len() > EXCERPT {
                let text = stored.positions();
                let is_wanted =
                    |at: usize| origins.contains(&plan.signals[at].origin) || plan.signals[at].origin == Origin::Bonus;
                let mut places =
                    self.finder.places(doc, &(entry.start + text.start..entry.start + text.end), is_wanted)?;
                if places.iter().all(|(_, at)| plan.signals[*at].origin == Origin::Bonus) {
                    places.clear();
                }
                let window = self.best(&places, WINDOW_TOKENS * Step::NEXT);
                start = places.get(window.start).and_then(|(position, _)| stored.offset_near(position - entry.start));
            }
            // With no place to go by, read on until something is marked.
            let (mut from, mut length) = (start.unwrap_or(0), EXCERPT);
            while from < stored.len() {
                let mut excerpt = stored.excerpt(from..from + length + 4)?;
                let end = whole_words(&excerpt.marked.text, length);
                excerpt.marked = excerpt.marked.slice(0..end);
                let marks = self.marker.marks(&excerpt.marked, level);
                let places: Vec<Place> = marks.iter().map(|mark| (mark.range.start as u32, mark.signal)).collect();
                if let Some(first) = marks.get(self.best(&places, WINDOW_BYTES).start) {
                    return around(
                        stored,
                        excerpt.offset + first.range.start,
                        merged(&marks).into_iter().map(|m| excerpt.offset + m.start..excerpt.offset + m.end),
                    );
                }
                if !has_no_places {
                    break;
                }
                (from, length) = (from + end.max(1), (4 * length).min(128 << 10));
            }
            break;
        }
        opening(stored)
    }

    /// Different words count for much more than the same word again.
    fn best(&self, places: &[Place], width: u32) -> Range<usize> {
        best_window(places, width, |signal, _| self.worths[signal]).0
    }
}

/// The snippet for a match at `offset`. `marks` are ranges of the whole text.
fn around(stored: &Stored, offset: usize, marks: impl Iterator<Item = Range<usize>>) -> Checked<Snippet> {
    let excerpt = stored.excerpt(offset.saturating_sub(LEAD + 4)..offset + LENGTH + 4)?;
    let Excerpt { marked, .. } = &excerpt;
    let at = offset - excerpt.offset;
    // Start where the paragraph does if that is near, and otherwise at a word.
    let block = marked
        .spans
        .iter()
        .rev()
        .find(|span| span.opens_block && span.start as usize <= at)
        .map(|span| span.start as usize);
    let word =
        || marked.text[..at].find([' ', '\n']).filter(|_| marked.text.starts_with(|c: char| c.is_ascii())).unwrap_or(0);
    let start = block.or((excerpt.offset == 0).then_some(0)).unwrap_or_else(word);
    let marks = marks
        .filter(|mark| mark.start >= excerpt.offset + start)
        .map(|mark| mark.start - excerpt.offset..mark.end - excerpt.offset);
    let mut snippet = cut(stored, &excerpt, start, at, marks.collect());
    if block.is_none() && excerpt.offset > 0 {
        snippet.text.insert(0, '…');
        snippet.marks.iter_mut().for_each(|mark| *mark = mark.start + '…'.len_utf8()..mark.end + '…'.len_utf8());
    }
    Ok(snippet)
}

/// The first words after the front matter and the title.
fn opening(stored: &Stored) -> Checked<Snippet> {
    let excerpt = stored.excerpt(0..2 * EXCERPT)?;
    let body =
        excerpt.marked.spans.iter().find(|span| matches!(span.role, Role::Prose | Role::InlineCode | Role::Code));
    let start = body.map_or(excerpt.marked.text.len(), |span| span.start as usize);
    Ok(Snippet { offset: 0, line: 1, ..cut(stored, &excerpt, start, start, Vec::new()) })
}

fn cut(stored: &Stored, excerpt: &Excerpt, start: usize, at: usize, mut marks: Vec<Range<usize>>) -> Snippet {
    let source = &excerpt.marked.text;
    let end = at + whole_words(&source[at..], LENGTH);
    let mut text = excerpt.marked.readable(start..end, &mut marks);
    if excerpt.offset + end < stored.len() && !text.is_empty() {
        text.push('…');
    }
    let offset = excerpt.offset + at;
    let line = 1 + excerpt.lines_before + memchr::memchr_iter(b'\n', &source.as_bytes()[..at]).count() as u32;
    Snippet { text, marks, offset, line: stored.origins.line(offset).unwrap_or(line) }
}
