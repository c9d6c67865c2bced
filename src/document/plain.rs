//! Plain text, and what every format shares: URLs, embedded data and `#tags`.

use std::ops::Range;

use memchr::memmem;

use super::{Document, Meta};
use crate::text::{Marked, Role, Span};

pub(super) fn parse(text: String, has_tags: bool) -> Document {
    let mut spans = Vec::new();
    let mut start = 0;
    let mut at = 0;
    for line in text.split_inclusive('\n').chain([""]) {
        if line.trim().is_empty() {
            push_text(&mut spans, start..at, Role::Prose, true);
            start = at + line.len();
        }
        at += line.len();
    }
    let marked = finish(text, spans);
    let tags = if has_tags { tags(&marked) } else { Vec::new() };
    Document { marked, meta: Meta { tags, ..Meta::default() } }
}

pub(super) fn push_text(spans: &mut Vec<Span>, range: Range<usize>, role: Role, opens_block: bool) {
    Marked::push_span(spans, Span { start: range.start as u32, end: range.end as u32, role, opens_block });
}

/// Takes URLs out of the spans, and marks embedded data wherever it lies.
pub(super) fn finish(text: String, spans: Vec<Span>) -> Marked {
    let mut holes: Vec<(Range<usize>, bool)> = Vec::new();
    let bytes = text.as_bytes();
    let mut starts: Vec<_> = memmem::find_iter(bytes, "://").chain(memmem::find_iter(bytes, ";base64,")).collect();
    starts.sort_unstable();
    for at in starts {
        let floor = holes.last().map_or(0, |(hole, _)| hole.end);
        if at < floor {
            continue;
        }
        let is_data = bytes[at] == b';';
        let before = |b: &&u8| b.is_ascii_alphanumeric() || is_data && b":/+.-".contains(b);
        let after = |b: &&u8| match is_data {
            true => b.is_ascii_alphanumeric() || b";,+/=".contains(b),
            false => b.is_ascii_graphic() && !b"<>\"'`()[]|".contains(b),
        };
        let start = at - bytes[floor..at].iter().rev().take_while(before).count();
        holes.push((start..at + bytes[at..].iter().take_while(after).count(), is_data));
    }
    if holes.is_empty() {
        return Marked { text, spans };
    }
    let mut kept = Vec::with_capacity(spans.len());
    let mut holes = holes.into_iter().peekable();
    let mut done = 0;
    let end = Span { start: text.len() as u32, end: text.len() as u32, role: Role::Prose, opens_block: false };
    for span in spans.into_iter().chain([end]) {
        let mut opens_block = span.opens_block;
        while let Some((hole, is_data)) = holes.next_if(|(hole, _)| hole.start < span.end as usize) {
            let before = done.max(span.start as usize)..hole.start;
            let is_used = !before.is_empty();
            push_text(&mut kept, before, span.role, opens_block);
            opens_block &= !is_used;
            if is_data {
                push_text(&mut kept, hole.clone(), Role::Data, false);
            }
            done = hole.end;
        }
        push_text(&mut kept, done.max(span.start as usize)..span.end as usize, span.role, opens_block);
    }
    Marked { text, spans: kept }
}

/// The `#tags` of the prose, as written.
pub(super) fn tags(marked: &Marked) -> Vec<String> {
    let mut tags = Vec::new();
    for span in marked.spans.iter().filter(|span| matches!(span.role, Role::Prose | Role::Heading)) {
        let prose = &marked.text[span.range()];
        for at in memchr::memchr_iter(b'#', prose.as_bytes()) {
            let before = marked.text[..span.start as usize + at].chars().next_back();
            if before.is_some_and(|c| !c.is_whitespace() && (c.is_ascii() || c.is_alphanumeric())) {
                continue;
            }
            let rest = &prose[at + 1..];
            let length = rest.find(|c: char| !c.is_alphanumeric() && !"_-/".contains(c)).unwrap_or(rest.len());
            let tag = rest[..length].trim_end_matches(['/', '-']);
            if tag.contains(char::is_alphabetic) && !tag.starts_with('/') && tag.len() <= 200 {
                tags.push(tag.to_owned());
            }
        }
    }
    tags
}
