//! Markdown. The source is kept as it is, and spans say which of it a reader sees.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, LinkType, Options, Parser, Tag, TagEnd};

use super::plain::{self, push_text};
use super::{Cue, Document, Link, Meta, front_matter, tidy_title};
use crate::text::{Role, Span};

pub(crate) const MARKDOWN_OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_WIKILINKS);

/// The parser's tree takes up to fifty times its input, so a huge file goes in piece by piece.
const PIECE: usize = 1 << 20;

pub(super) fn parse(text: String) -> Document {
    let mut reader = Reader { meta: Meta { is_markdown: true, ..Meta::default() }, ..Reader::default() };
    let mut start = front_matter::parse(&text, &mut reader.meta, &mut reader.spans);
    let properties = reader.spans.len();
    while start < text.len() {
        let rest = &text[start..];
        let piece = &rest[..rest.floor_char_boundary(PIECE)];
        let cut = || piece.rfind("\n\n").or_else(|| piece.rfind(['\n', ' '])).filter(|at| *at > PIECE / 2);
        let piece = if piece.len() < rest.len() { &piece[..cut().unwrap_or(piece.len())] } else { piece };
        for (event, range) in Parser::new_ext(piece, MARKDOWN_OPTIONS).into_offset_iter() {
            reader.read(&text, event, start + range.start..start + range.end, properties);
        }
        start += piece.len();
    }
    let Reader { mut meta, spans, title, .. } = reader;
    let marked = plain::finish(text, spans);
    meta.title = meta.title.or_else(|| tidy_title(&title));
    meta.tags.extend(plain::tags(&marked));
    meta.cues.sort_unstable();
    meta.cues.dedup();
    Document { marked, meta }
}

#[derive(Default)]
struct Reader {
    meta: Meta,
    spans: Vec<Span>,
    /// The role of text, when it is not prose.
    role: Option<Role>,
    opens_block: bool,
    /// The heading that serves as the title.
    heading: Option<Range<usize>>,
    /// Its text as shown, which spans cannot give where the source has an entity.
    title: String,
    /// What ends the stretch of raw HTML that is being passed over.
    html_end: Option<&'static str>,
}

impl Reader {
    fn read(&mut self, text: &str, event: Event, range: Range<usize>, properties: usize) {
        if self.heading.as_ref().is_some_and(|heading| heading.contains(&range.start)) {
            match &event {
                Event::Text(shown) | Event::Code(shown) => self.title.push_str(shown),
                Event::SoftBreak | Event::HardBreak => self.title.push(' '),
                _ => {}
            }
        }
        match event {
            Event::Start(Tag::Link { link_type, dest_url, .. }) => {
                self.cue(Cue::Site, dest_url.split_once("://").map_or("", |(_, rest)| rest));
                self.meta.links.extend(Link::new(&dest_url, matches!(link_type, LinkType::WikiLink { .. })));
            }
            Event::Start(Tag::Image { link_type: LinkType::WikiLink { .. }, dest_url, .. }) => {
                self.meta.links.extend(Link::new(&dest_url, true));
                // `![[picture.png]]` shows no words.
                self.role = self.role.or(Some(Role::Aside));
            }
            Event::End(TagEnd::Image) => self.role = self.role.filter(|role| *role != Role::Aside),
            Event::Start(Tag::Emphasis | Tag::Strong | Tag::Strikethrough | Tag::Image { .. })
            | Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough | TagEnd::Link) => {}
            Event::Start(tag) => {
                self.opens_block = true;
                self.html_end = None;
                self.role = match tag {
                    Tag::Heading { level, .. } => {
                        // A lower heading in the middle of a note names a section, not the note.
                        if self.heading.is_none() && (level == HeadingLevel::H1 || self.spans.len() == properties) {
                            self.heading = Some(range);
                        }
                        Some(Role::Heading)
                    }
                    Tag::CodeBlock(kind) => {
                        if let CodeBlockKind::Fenced(info) = kind {
                            self.cue(Cue::Language, &info);
                        }
                        Some(Role::Code)
                    }
                    _ => None,
                };
            }
            Event::End(_) => (self.opens_block, self.role) = (true, None),
            // Text that differs from its source is an entity such as `&amp;`.
            Event::Text(shown) if *shown == text[range.clone()] => self.push(range, self.role.unwrap_or(Role::Prose)),
            Event::Code(_) => {
                let ticks = text[range.clone()].bytes().take_while(|b| *b == b'`').count();
                self.push(range.start + ticks..range.end - ticks, self.role.unwrap_or(Role::InlineCode));
            }
            Event::Html(_) => self.read_html(text, range),
            _ => {}
        }
    }

    /// The name is the first word of `text`.
    fn cue(&mut self, kind: Cue, text: &str) {
        let name = text.split(|c: char| !c.is_ascii_alphanumeric() && !".-+".contains(c)).next().unwrap_or_default();
        self.meta.cues.extend((1..=64).contains(&name.len()).then(|| (kind, name.to_ascii_lowercase())));
    }

    fn push(&mut self, range: Range<usize>, role: Role) {
        let is_in_order = self.spans.last().is_none_or(|last| last.end as usize <= range.start);
        if role != Role::Aside && is_in_order && !range.is_empty() {
            push_text(&mut self.spans, range, role, std::mem::take(&mut self.opens_block));
        }
    }

    /// One line of an HTML block: what stands between its tags is prose.
    fn read_html(&mut self, text: &str, mut range: Range<usize>) {
        const HIDDEN: [(&str, &str); 5] =
            [("<!--", "-->"), ("<script", "</script>"), ("<style", "</style>"), ("<", ">"), ("&", ";")];
        while !range.is_empty() {
            let rest = &text[range.clone()];
            if let Some(end) = self.html_end {
                let Some(at) = rest.find(end) else { return };
                (range.start, self.html_end) = (range.start + at + end.len(), None);
                continue;
            }
            let is_entity = |at: usize| {
                rest[at + 1..].bytes().take(10).find(|b| !b.is_ascii_alphanumeric() && *b != b'#') == Some(b';')
            };
            let markup = rest.match_indices(['<', '&']).find(|(at, c)| *c == "<" || is_entity(*at));
            let length = markup.map_or(rest.len(), |(at, _)| at);
            if !rest[..length].trim().is_empty() {
                self.push(range.start..range.start + length, Role::Prose);
            }
            self.html_end = HIDDEN.iter().find(|(start, _)| rest[length..].starts_with(start)).map(|(_, end)| *end);
            range.start += length;
        }
    }
}
