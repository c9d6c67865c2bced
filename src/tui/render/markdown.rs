//! Markdown as it is meant to be read. Each cell keeps its offset in the source, for the marks.

use std::ops::Range;

use pulldown_cmark::{BrokenLink, CodeBlockKind, CowStr, Event, LinkType, Parser, Tag, TagEnd};
use ratatui::style::{Modifier, Style};
use ratatui::text::Span;

use super::page::{Canvas, push_colored};
use super::table::Table;
use super::wrap::{self, Cell};
use crate::document::MARKDOWN_OPTIONS;
use crate::text::is_unspaced;
use crate::tui::theme::{FAINT, STRONG};

/// Deeper quotes and lists are not indented further.
const DEEPEST: usize = 8;

/// What a quote or list item puts before its rows.
struct Margin {
    /// Until the first row has used it.
    bullet: Option<Span<'static>>,
    rest: Span<'static>,
}

struct Writer<'a, 'b> {
    canvas: &'a mut Canvas<'b>,
    text: &'a str,
    cells: Vec<Cell>,
    styles: Vec<Style>,
    margins: Vec<Margin>,
    /// For each open list, its next number.
    lists: Vec<Option<u64>>,
    /// The language, and each line with its offset.
    code: Option<(String, Vec<(usize, String)>)>,
    table: Option<Table>,
    /// The source before this has been dealt with.
    done: usize,
    needs_gap: bool,
}

pub(super) fn render(canvas: &mut Canvas, text: &str, window: Range<usize>) {
    // A window may not reach the definitions of its links.
    let is_cut = window.end < text.len();
    let resolve = |link: BrokenLink| {
        (is_cut && link.link_type == LinkType::Reference).then_some((CowStr::Borrowed(""), CowStr::Borrowed("")))
    };
    let needs_gap = !canvas.rows.is_empty();
    let (cells, styles, margins, lists) = Default::default();
    let mut writer =
        Writer { canvas, text, cells, styles, margins, lists, code: None, table: None, done: window.start, needs_gap };
    for (event, range) in
        Parser::new_with_broken_link_callback(&text[window.clone()], MARKDOWN_OPTIONS, Some(resolve)).into_offset_iter()
    {
        writer.event(event, window.start + range.start..window.start + range.end);
    }
    writer.show_hidden_matches(window.end);
    writer.flush();
}

impl Writer<'_, '_> {
    fn style(&self) -> Style {
        self.styles.last().copied().unwrap_or_default()
    }

    fn event(&mut self, event: Event, range: Range<usize>) {
        let theme = self.canvas.ask.theme;
        match event {
            Event::Start(tag) => self.start(tag, range),
            Event::End(tag) => self.end(tag, range),
            Event::Text(text) => match &mut self.code {
                Some((_, lines)) => {
                    lines.extend(
                        text.split_inclusive('\n')
                            .map(|line| (range.start + line.as_ptr().addr() - text.as_ptr().addr(), line.into())),
                    );
                    self.done = range.end;
                }
                None => self.write(&text, range, self.style()),
            },
            Event::Code(code) => {
                let start = range.start + self.text[range.clone()].find(&*code).unwrap_or(0);
                self.write(&code, start..range.end, self.style().patch(theme.code));
            }
            Event::Html(html) if html.len() < 2000 => {
                self.write(html.trim_end(), range, FAINT);
                self.flush();
            }
            Event::InlineHtml(html) if html.starts_with("<br") && self.table.is_none() => self.flush(),
            Event::InlineHtml(html) if html.starts_with("<br") || *html == *"<rt>" => {
                wrap::push(&mut self.cells, " ", range.start, Style::new())
            }
            Event::FootnoteReference(name) => self.write(&format!("[^{name}]"), range, FAINT),
            Event::TaskListMarker(is_done) => self.write(if is_done { "[x] " } else { "[ ] " }, range, theme.accent),
            Event::SoftBreak => {
                // Wrapped Chinese joins up with no space.
                let joins = self.cells.last().is_some_and(|cell| cell.width() == 2)
                    && self.text[range.end..].trim_start().starts_with(is_unspaced);
                wrap::push(&mut self.cells, if joins { "" } else { " " }, range.start, Style::new());
            }
            Event::HardBreak => self.flush(),
            Event::Rule => {
                self.open_block(range.start);
                let rule = "─".repeat(usize::from(self.canvas.ask.width).saturating_sub(self.margin_width()));
                self.cells.extend(rule.chars().map(|c| Cell { c, style: FAINT, offset: range.start }));
                self.flush();
                self.needs_gap = true;
            }
            _ => {}
        }
    }

    fn start(&mut self, tag: Tag, range: Range<usize>) {
        let (theme, style) = (self.canvas.ask.theme, self.style());
        self.styles.push(match tag {
            Tag::Emphasis => style.add_modifier(Modifier::ITALIC),
            Tag::Strong | Tag::TableHead => style.patch(STRONG),
            Tag::Strikethrough => style.add_modifier(Modifier::CROSSED_OUT),
            Tag::Link { .. } => style.patch(theme.link),
            Tag::Image { .. } => style.patch(FAINT),
            Tag::Heading { .. } => theme.heading,
            _ => style,
        });
        match tag {
            Tag::Emphasis | Tag::Strong | Tag::Strikethrough | Tag::Link { .. } | Tag::TableCell => return,
            Tag::Image { .. } => {
                return wrap::push(&mut self.cells, theme.say("[image] ", "[图] "), range.start, FAINT);
            }
            Tag::TableHead | Tag::TableRow => {
                return self.table.iter_mut().for_each(|table| table.start_row(range.start));
            }
            _ => self.open_block(range.start),
        }
        match tag {
            Tag::Heading { level, .. } => {
                let hashes = format!("{} ", "#".repeat(level as usize));
                self.margins
                    .push(Margin { rest: " ".repeat(hashes.len()).into(), bullet: Some(Span::styled(hashes, FAINT)) });
            }
            Tag::BlockQuote(_) => self.margins.push(Margin { bullet: None, rest: Span::styled("│ ", FAINT) }),
            Tag::List(first) => self.lists.push(first),
            Tag::Item => {
                let bullet = match self.lists.last_mut() {
                    Some(Some(number)) => format!("{}. ", std::mem::replace(number, *number + 1)),
                    _ => "• ".into(),
                };
                self.margins.push(Margin {
                    rest: " ".repeat(bullet.chars().count()).into(),
                    bullet: Some(Span::styled(bullet, theme.accent)),
                });
            }
            Tag::CodeBlock(CodeBlockKind::Fenced(info)) => {
                self.code = Some((info.split([' ', ',', '{']).next().unwrap_or_default().into(), Vec::new()))
            }
            Tag::CodeBlock(CodeBlockKind::Indented) => self.code = Some(Default::default()),
            Tag::Table(alignments) => self.table = Some(Table::new(alignments)),
            Tag::FootnoteDefinition(name) => {
                self.margins.push(Margin { bullet: None, rest: "".into() });
                wrap::push(&mut self.cells, &format!("[^{name}]"), range.start, FAINT);
            }
            _ => {}
        }
    }

    fn end(&mut self, tag: TagEnd, range: Range<usize>) {
        self.styles.pop();
        match tag {
            TagEnd::Link | TagEnd::Image => return self.show_hidden_matches(range.end),
            TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough | TagEnd::TableHead | TagEnd::TableRow => return,
            TagEnd::TableCell => {
                self.canvas.mark(&mut self.cells);
                return self.table.iter_mut().for_each(|table| table.push(std::mem::take(&mut self.cells)));
            }
            TagEnd::CodeBlock => self.write_code(),
            TagEnd::Table => {
                let room = usize::from(self.canvas.ask.width).saturating_sub(self.margin_width());
                for (offset, mut cells) in self.table.take().map_or_default(|table| table.lines(room)) {
                    self.emit(&mut cells, offset);
                }
            }
            _ => self.flush(),
        }
        match tag {
            TagEnd::Heading(_) | TagEnd::BlockQuote(_) | TagEnd::Item | TagEnd::FootnoteDefinition => {
                _ = self.margins.pop()
            }
            TagEnd::List(_) => _ = self.lists.pop(),
            _ => {}
        }
        // The items of a tight list stand close together.
        self.needs_gap |= tag != TagEnd::Item && (self.lists.is_empty() || !matches!(tag, TagEnd::List(_)));
    }

    fn write(&mut self, text: &str, range: Range<usize>, style: Style) {
        self.show_hidden_matches(range.start);
        wrap::push(&mut self.cells, text, range.start, style);
        self.done = self.done.max(range.end);
    }

    /// Markup is shown where it holds a match, so that every match can be seen.
    fn show_hidden_matches(&mut self, until: usize) {
        let matches = self.canvas.matches;
        for hidden in matches[matches.partition_point(|range| range.start < self.done)..]
            .iter()
            .take_while(|range| range.start < until)
        {
            if hidden.start >= self.done {
                let is_edge = |c: char| c.is_whitespace() || "()<>\"[]".contains(c);
                let before = &self.text[self.done..hidden.start];
                let start = hidden.start
                    - before.chars().rev().take(40).take_while(|c| !is_edge(*c)).map(char::len_utf8).sum::<usize>();
                let after = &self.text[hidden.end.min(until)..until];
                self.done = hidden.end.min(until)
                    + after.chars().take(40).take_while(|c| !is_edge(*c)).map(char::len_utf8).sum::<usize>();
                wrap::push(&mut self.cells, " ", start.saturating_sub(1), FAINT);
                wrap::push(&mut self.cells, &self.text[start..self.done], start, FAINT);
            }
        }
    }

    fn write_code(&mut self) {
        let Some((language, lines)) = self.code.take() else { return };
        let colors = self.canvas.colors(&language, &lines.iter().map(|(_, line)| line.as_str()).collect::<String>());
        // Code that will get colours stays plain until then; the rest is set off by one colour.
        let is_plain = language.is_empty() || colors.as_ref().is_some_and(Vec::is_empty);
        let (base, colors) =
            (if is_plain { self.canvas.ask.theme.code } else { Style::new() }, colors.unwrap_or_default());
        self.margins.push(Margin { bullet: None, rest: "  ".into() });
        let (mut start, mut cells) = (0, Vec::new());
        for (offset, line) in &lines {
            push_colored(&mut cells, line, start, *offset, &colors, base);
            start += line.len();
            if line.ends_with('\n') {
                self.emit(&mut std::mem::take(&mut cells), *offset);
            }
        }
        self.cells = cells;
        self.flush();
        self.margins.pop();
    }

    fn open_block(&mut self, offset: usize) {
        self.show_hidden_matches(offset);
        self.flush();
        if std::mem::take(&mut self.needs_gap) {
            let margin: Vec<_> = self.margins.iter().take(DEEPEST).map(|margin| margin.rest.clone()).collect();
            self.canvas.line(&mut [], offset.saturating_sub(1), [&margin, &margin]);
        }
    }

    fn margin_width(&self) -> usize {
        self.margins.iter().take(DEEPEST).map(|margin| margin.rest.width()).sum()
    }

    fn flush(&mut self) {
        let mut cells = std::mem::take(&mut self.cells);
        if let Some(offset) = cells.first().map(|cell| cell.offset) {
            self.emit(&mut cells, offset);
        }
    }

    fn emit(&mut self, cells: &mut [Cell], offset: usize) {
        let margins = self.margins.iter_mut().take(DEEPEST);
        let (first, rest): (Vec<_>, Vec<_>) =
            margins.map(|m| (m.bullet.take().unwrap_or_else(|| m.rest.clone()), m.rest.clone())).unzip();
        self.canvas.line(cells, offset, [&first, &rest]);
    }
}
