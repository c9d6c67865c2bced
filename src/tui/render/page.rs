//! A window of a document as rows.

use std::ops::Range;

use ratatui::style::{Modifier, Style};
use ratatui::text::Span;

use super::code::{Block, Highlighter};
use super::markdown;
use super::wrap::{self, Cell};
use crate::document::{Document, Format, body_start};
use crate::text::{Marked, Role};
use crate::tui::ask::{PageAsk, Row};
use crate::tui::theme::FAINT;

/// A page reaches this far before and after the place asked for, so its cost does not grow with the file.
const REACH: usize = 24 << 10;

/// Rows in the making.
pub(in crate::tui) struct Canvas<'a> {
    pub ask: &'a PageAsk,
    pub matches: &'a [Range<usize>],
    pub highlighter: &'a Highlighter,
    pub rows: Vec<Row>,
    /// Code that has no colours yet.
    pub uncolored: Vec<Block>,
}

/// The stretch to lay out, and whether it starts where Markdown can be read from.
pub(in crate::tui) fn window(marked: &Marked, around: usize) -> (Range<usize>, bool) {
    let text = &marked.text;
    let end = text.floor_char_boundary(around.max(REACH) + REACH);
    let start = text.floor_char_boundary(around.min(text.len().saturating_sub(REACH)).saturating_sub(REACH));
    if start == 0 {
        return (0..end, true);
    }
    let line_start = |at: usize| text[start..at].rfind('\n').map(|before| start + before + 1);
    let paragraph =
        marked.spans_within(start..start + REACH / 2).find(|span| span.opens_block && span.role != Role::Code);
    match paragraph.and_then(|span| line_start(start + span.start as usize)) {
        Some(start) => (start..end, true),
        None => {
            (text[start..end].find('\n').filter(|at| *at < REACH / 2).map_or(start, |at| start + at + 1)..end, false)
        }
    }
}

impl Canvas<'_> {
    pub fn document(&mut self, document: &Document, window: Range<usize>, is_at_paragraph: bool) {
        let text = &document.marked.text;
        if !document.meta.is_markdown || !is_at_paragraph {
            let extension = self.ask.path.extension();
            let language = if Format::of(&extension) == Format::Other { extension.as_str() } else { "" };
            return self.plain(&document.marked, window, language, Style::new());
        }
        let body = body_start(text).clamp(window.start, window.end);
        if body > window.start {
            self.plain(&document.marked, window.start..body, "", FAINT);
            self.rows.retain(|row| !matches!(row.line.to_string().trim(), "---" | "+++" | ""));
        }
        markdown::render(self, text, body..window.end);
    }

    /// Line for line, as it is written.
    fn plain(&mut self, marked: &Marked, window: Range<usize>, language: &str, base: Style) {
        let (source, theme) = (&marked.text[window.clone()], self.ask.theme);
        let role_style = |role| match role {
            Role::Heading => Some(theme.heading),
            Role::Code => Some(theme.code),
            Role::Data => Some(FAINT),
            _ => None,
        };
        let by_role =
            marked.spans_within(window.clone()).filter_map(|span| Some((span.range(), role_style(span.role)?)));
        let colors: Vec<_> = self.colors(language, source).unwrap_or_else(|| by_role.collect());
        let mut at = 0;
        for line in source.lines() {
            let mut cells = Vec::new();
            push_colored(&mut cells, line, at, window.start + at, &colors, base);
            self.line(&mut cells, window.start + at, [&[], &[]]);
            at += line.len() + 1;
        }
    }

    /// The colours of code, by offset into it, if they are known yet.
    pub(super) fn colors(&mut self, language: &str, code: &str) -> Option<Vec<(Range<usize>, Style)>> {
        let block =
            (!language.is_empty() && self.ask.theme.has_color).then(|| (language.to_lowercase(), code.to_owned()))?;
        let known = self.highlighter.known(&block);
        self.uncolored.extend(known.is_none().then_some(block));
        known.map(|colors| colors.to_vec())
    }

    pub(super) fn mark(&self, cells: &mut [Cell]) {
        let matched = self.ask.theme.matched;
        wrap::paint(cells, self.matches, |range| {
            if range.contains(&self.ask.current) { matched.add_modifier(Modifier::REVERSED) } else { matched }
        });
    }

    pub(super) fn line(&mut self, cells: &mut [Cell], offset: usize, margins: [&[Span<'static>]; 2]) {
        self.mark(cells);
        self.rows.extend(wrap::rows(cells, offset, margins, self.ask.width.into()));
    }
}

/// Appends a line that starts at `start` in the coloured code, and at `offset` in the document.
pub(super) fn push_colored(
    cells: &mut Vec<Cell>,
    line: &str,
    start: usize,
    offset: usize,
    colors: &[(Range<usize>, Style)],
    base: Style,
) {
    let first = cells.len();
    wrap::push(cells, line, offset, base);
    let mut colors = colors[colors.partition_point(|(range, _)| range.end <= start)..].iter().peekable();
    for cell in &mut cells[first..] {
        let at = start + cell.offset - offset;
        while colors.next_if(|(range, _)| range.end <= at).is_some() {}
        colors.peek().filter(|(range, _)| range.start <= at).inspect(|(_, style)| cell.style = base.patch(*style));
    }
}
