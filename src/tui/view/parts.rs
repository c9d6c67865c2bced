//! What the panes are made of.

use ratatui::Frame;
use ratatui::layout::{Margin, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType};
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use crate::DocPath;
use crate::display::{safe, safe_name};
use crate::tui::layout::Pane;
use crate::tui::model::Model;
use crate::tui::model::cursor::Cursor;
use crate::tui::render::wrap::paragraph;
use crate::tui::theme::{FAINT, STRONG, Theme};

/// A pane's content and what stands in its border.
pub(super) struct Panel {
    title: String,
    /// At the top right.
    aside: String,
    /// At the bottom right.
    note: String,
    lines: Vec<Line<'static>>,
}

impl Panel {
    pub fn new(title: impl Into<String>, lines: Vec<Line<'static>>) -> Self {
        Self { title: title.into(), aside: String::new(), note: String::new(), lines }
    }

    pub fn aside(self, aside: impl Into<String>) -> Self {
        Self { aside: aside.into(), ..self }
    }

    pub fn note(self, note: impl Into<String>) -> Self {
        Self { note: note.into(), ..self }
    }

    /// What to say when there are no lines.
    pub fn or_say(self, message: &str, inside: Rect) -> Self {
        if self.lines.is_empty() {
            Self { lines: indented(paragraph(message, FAINT, inside.width.saturating_sub(2).into())), ..self }
        } else {
            self
        }
    }

    pub fn draw(self, frame: &mut Frame, area: Rect, theme: &Theme, has_focus: bool) {
        let room = usize::from(area.width.saturating_sub(4));
        let (border, title_style) =
            if has_focus { (theme.accent, theme.accent.patch(STRONG)) } else { (FAINT, Style::new().not_dim()) };
        let padded =
            |text: String, style| Line::styled(if text.is_empty() { text } else { format!(" {text} ") }, style);
        let title = middle(&self.title, room);
        let aside = Some(safe(&self.aside).into_owned())
            .filter(|aside| aside.width() + title.width() + 3 <= room)
            .unwrap_or_default();
        let block =
            Block::bordered().border_type(BorderType::Rounded).border_style(border).title(padded(title, title_style));
        let quiet = Style::reset().patch(FAINT);
        frame.render_widget(
            block
                .title(padded(aside, quiet).right_aligned())
                .title_bottom(padded(fit(&self.note, room), quiet).right_aligned()),
            area,
        );
        let inside = area.inner(Margin::new(1, 1));
        for (line, row) in self.lines.iter().zip(inside.rows()) {
            frame.buffer_mut().set_line(row.x, row.y, line, row.width);
        }
    }
}

pub(super) fn indented(lines: impl IntoIterator<Item = Line<'static>>) -> Vec<Line<'static>> {
    let indent = |mut line: Line<'static>| {
        line.spans.insert(0, " ".into());
        line
    };
    lines.into_iter().map(indent).collect()
}

fn within<'a>(graphemes: impl Iterator<Item = &'a str>, room: usize) -> Vec<&'a str> {
    let mut used = 0;
    let fits = |grapheme: &&str| {
        used += grapheme.width();
        used <= room
    };
    graphemes.take_while(fits).collect()
}

/// Safe text of at most `room` columns, cut at its end.
pub(super) fn fit(text: &str, room: usize) -> String {
    let text = safe(text);
    match room {
        _ if text.width() <= room => text.into(),
        0 => String::new(),
        _ => within(text.graphemes(true), room - 1).concat().trim_end().to_owned() + "…",
    }
}

/// The same, cut in the middle, for paths: both the folder and the end of the name tell copies apart.
pub(super) fn middle(text: &str, room: usize) -> String {
    let text = safe(text);
    if text.width() <= room {
        return text.into();
    }
    let end = tail(&text, room.div_ceil(2));
    within(text.graphemes(true), room - end.width()).concat() + &end
}

/// The same, cut at its start.
pub(super) fn tail(text: &str, room: usize) -> String {
    let text = safe(text);
    match room {
        _ if text.width() <= room => text.into(),
        0 => String::new(),
        _ => ["…"].into_iter().chain(within(text.graphemes(true).rev(), room - 1).into_iter().rev()).collect(),
    }
}

/// As many of a file's folders as fit whole, from the innermost outward.
pub(super) fn last_folders(path: &DocPath, room: usize) -> Option<String> {
    let folders =
        Some(path.parent()).filter(|folder| !folder.is_root()).map(|folder| safe_name(format!("{folder}/")))?;
    let starts = [0].into_iter().chain(folders.match_indices('/').map(|(at, _)| at + 1));
    starts.map(|start| &folders[start..]).find(|rest| !rest.is_empty() && rest.width() <= room).map(str::to_owned)
}

/// Exactly `room` columns.
pub(super) fn cell(text: &str, room: usize, style: Style) -> Span<'static> {
    let text = fit(text, room);
    Span::styled(format!("{text}{}", " ".repeat(room.saturating_sub(text.width()))), style)
}

/// The mark before a row, and the style of its text.
pub(super) fn selection(theme: &Theme, is_selected: bool) -> (Span<'static>, Style) {
    if is_selected { (Span::styled("▌", theme.accent), STRONG) } else { (" ".into(), Style::new()) }
}

/// A plain list. `row` gets an item, the style of its text and the room for it, and returns its rows.
pub(super) fn list<T, const ROWS: usize>(
    model: &Model,
    pane: Pane,
    (items, cursor): (&[T], Cursor),
    inside: Rect,
    row: impl Fn(&T, Style, usize) -> [Vec<Span<'static>>; ROWS],
) -> Vec<Line<'static>> {
    let rows = |(at, item): (usize, &T)| {
        let (mark, style) =
            selection(&model.looks.theme, at == cursor.at && (model.focus == pane || pane == Pane::List));
        row(item, style, inside.width.saturating_sub(2).into())
            .map(|spans| Line::from_iter([mark.clone()].into_iter().chain(spans)))
    };
    items.iter().enumerate().skip(cursor.top).take(usize::from(inside.height) / ROWS).flat_map(rows).collect()
}

/// A bar of `room` columns, filled to `share`.
pub(super) fn bar(share: f64, room: usize, style: Style) -> Span<'static> {
    let halves = ((share.clamp(0.0, 1.0) * 2.0 * room as f64).round() as usize).max(1);
    cell(&format!("{}{}", "━".repeat(halves / 2), if halves % 2 == 1 { "╸" } else { "" }), room, style)
}

/// What a view of the whole folder says while it is being worked out.
pub(super) fn working(model: &Model) -> String {
    let theme = &model.looks.theme;
    model.working.map_or(theme.say("working…", "计算中…").into(), |percent| {
        theme.say(format!("working… {percent}%"), format!("计算中… {percent}%"))
    })
}
