//! Text together with what each stretch of it is.

use std::ops::Range;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Role {
    Prose,
    Heading,
    InlineCode,
    Code,
    /// A value in the front matter.
    Property,
    /// Embedded data that nobody wrote, such as a base64 picture.
    Data,
    /// What lies between spans: markup, link targets, URLs, front-matter keys.
    /// It is searched, but it is no part of a vector and does not interrupt a phrase.
    Aside,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Span {
    pub start: u32,
    pub end: u32,
    pub role: Role,
    /// Whether a paragraph, heading, item or cell begins here.
    pub opens_block: bool,
}

impl Span {
    pub fn range(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// The part within a range that it reaches into, counted from that range's start.
    pub fn cut_to(self, range: Range<usize>) -> Self {
        let (from, to) = (range.start as u32, range.end as u32);
        let opens_block = self.opens_block && self.start >= from;
        Self { start: self.start.max(from) - from, end: self.end.min(to) - from, opens_block, ..self }
    }

    pub fn moved_by(self, bytes: usize) -> Self {
        Self { start: self.start + bytes as u32, end: self.end + bytes as u32, ..self }
    }
}

/// Invariant: spans ascend, do not overlap, and lie on character boundaries of `text`.
#[derive(Debug, Clone, Default)]
pub(crate) struct Marked {
    pub text: String,
    pub spans: Vec<Span>,
}

impl Marked {
    /// One paragraph of prose.
    pub fn prose(text: &str) -> Self {
        let span = Span { start: 0, end: text.len() as u32, role: Role::Prose, opens_block: true };
        Self { text: text.to_owned(), spans: vec![span] }
    }

    /// The spans that reach into `range`, cut to it and counted from its start.
    pub fn spans_within(&self, range: Range<usize>) -> impl Iterator<Item = Span> {
        let (from, to) = (range.start as u32, range.end as u32);
        let first = self.spans.partition_point(|span| span.end <= from);
        self.spans[first..].iter().take_while(move |span| span.start < to).map(move |span| span.cut_to(range.clone()))
    }

    pub fn slice(&self, range: Range<usize>) -> Self {
        Self { text: self.text[range.clone()].to_owned(), spans: self.spans_within(range).collect() }
    }

    /// Adds a span, or lengthens the last one, so that a word split by a parser stays one word.
    pub fn push_span(spans: &mut Vec<Span>, span: Span) {
        match spans.last_mut() {
            Some(last) if last.end == span.start && last.role == span.role && !span.opens_block => last.end = span.end,
            _ if span.start < span.end => spans.push(span),
            _ => {}
        }
    }

    /// The spans, grouped by paragraph.
    pub fn blocks(&self) -> impl Iterator<Item = &[Span]> {
        self.spans.chunk_by(|_, next| !next.opens_block)
    }

    /// A stretch as a reader sees it: no markup, and one space for any white space.
    /// `marks` are ranges of the text on the way in, and ranges of the answer on the way out.
    pub fn readable(&self, range: Range<usize>, marks: &mut Vec<Range<usize>>) -> String {
        let mut shown = Vec::new();
        let mut at = range.start;
        let closing =
            Span { start: range.len() as u32, end: range.len() as u32, role: Role::Prose, opens_block: false };
        for span in self.spans_within(range.clone()).chain([closing]) {
            let (start, end) = (range.start + span.start as usize, range.start + span.end as usize);
            // Markup shows only where it holds a match.
            let is_marked = marks.iter().any(|mark| at <= mark.start && mark.start < start);
            let has_space = self.text[at..start].contains(char::is_whitespace);
            let is_gloss = self.text[at..start].contains("<rt>") || self.text[at..start].contains("&nbsp;");
            // `&amp;` starts with the character that it stands for.
            let shown_end = if is_marked { start } else { at + usize::from(&self.text[at..start] == "&amp;") };
            shown.push((at..shown_end, has_space, span.opens_block || is_gloss));
            shown.push((start..if span.role == Role::Data { start } else { end }, false, false));
            at = end;
        }
        let (mut out, mut moved) = (String::new(), Vec::<Range<usize>>::new());
        let (mut space, mut wrap) = (false, false);
        let mut pending = marks.iter().peekable();
        for (stretch, then_wrap, then_space) in shown {
            for (offset, c) in self.text[stretch.clone()].char_indices() {
                if c.is_whitespace() {
                    *if matches!(c, '\n' | '\r') { &mut wrap } else { &mut space } = true;
                    continue;
                }
                // A wrapped line of Chinese joins up with nothing in between.
                let joins = |last: char| super::is_unspaced(c) && !last.is_ascii();
                if out.chars().next_back().is_some_and(|last| space || wrap && !joins(last)) {
                    out.push(' ');
                }
                (space, wrap) = (false, false);
                let source = stretch.start + offset;
                while pending.next_if(|mark| mark.end <= source).is_some() {}
                let before = out.len();
                out.push(c);
                match (pending.peek().filter(|mark| mark.start <= source), moved.last_mut()) {
                    (Some(mark), Some(last)) if last.end == before || mark.start < source => last.end = out.len(),
                    (Some(_), _) => moved.push(before..out.len()),
                    (None, _) => {}
                }
            }
            (space, wrap) = (space || then_space, wrap || then_wrap);
        }
        *marks = moved;
        out
    }
}
