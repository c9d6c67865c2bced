//! Styled text to rows. Chinese may break between any two characters, but not before its punctuation.

use std::ops::Range;

use ratatui::style::Style;
use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthChar;

use crate::display::is_unsafe;
use crate::tui::ask::Row;

const NEVER_FIRST: &str = "，。、；：？！）》」』”’】〉…%,.;:?!)]}";
const NEVER_LAST: &str = "（《「『“‘【〈([{";

#[derive(Debug, Clone, Copy)]
pub(in crate::tui) struct Cell {
    pub c: char,
    pub style: Style,
    /// In the source.
    pub offset: usize,
}

impl Cell {
    pub fn width(&self) -> usize {
        // The emoji selector widens the character before it.
        if self.c == '\u{FE0F}' { 1 } else { self.c.width().unwrap_or(0) }
    }
}

pub(in crate::tui) fn width(cells: &[Cell]) -> usize {
    cells.iter().map(Cell::width).sum()
}

/// Appends one line of text, without escape sequences and with tabs as spaces.
pub(in crate::tui) fn push(cells: &mut Vec<Cell>, text: &str, offset: usize, style: Style) {
    let mut characters = text.char_indices().peekable();
    while let Some((at, c)) = characters.next() {
        let cell = |c| Cell { c, style, offset: offset + at };
        match c {
            '\t' => cells.extend([cell(' '); 4]),
            '\x1b' if characters.next_if(|(_, next)| *next == '[').is_some() => {
                _ = characters.find(|(_, c)| !('\x20'..'\x40').contains(c))
            }
            '\x1b' if characters.next_if(|(_, next)| *next == ']').is_some() => {
                _ = characters.find(|(_, c)| matches!(c, '\x07' | '\\'))
            }
            _ if is_unsafe(c) => {}
            _ => cells.push(cell(c)),
        }
    }
}

/// Lays a style over the cells whose source lies in the ascending ranges.
pub(in crate::tui) fn paint(cells: &mut [Cell], ranges: &[Range<usize>], style: impl Fn(&Range<usize>) -> Style) {
    let Some(first) = cells.first().map(|cell| cell.offset) else { return };
    let mut ranges = ranges[ranges.partition_point(|range| range.end <= first)..].iter().peekable();
    for cell in cells {
        while ranges.next_if(|range| range.end <= cell.offset).is_some() {}
        if let Some(range) = ranges.peek().filter(|range| range.start <= cell.offset) {
            cell.style = cell.style.patch(style(range));
        }
    }
}

/// The cells in pieces of at most `room` columns. There is always at least one piece.
pub(in crate::tui) fn pieces(mut cells: &[Cell], room: usize) -> Vec<&[Cell]> {
    let mut pieces = Vec::new();
    loop {
        let mut used = 0;
        let fits = cells.iter().position(|cell| {
            used += cell.width();
            used > room
        });
        let Some(fits) = fits.map(|fits| fits.max(1)).filter(|fits| *fits < cells.len()) else {
            pieces.push(cells);
            return pieces;
        };
        let may_break = |at: &usize| {
            let (before, after) = (cells[at - 1], cells[*at]);
            let is_gap = before.c == ' '
                || after.c == ' '
                || before.width() == 2
                || after.width() == 2
                || matches!(before.c, '/' | '-');
            is_gap && after.width() > 0 && !NEVER_FIRST.contains(after.c) && !NEVER_LAST.contains(before.c)
        };
        let end = (fits.div_ceil(3)..=fits).rev().find(may_break).unwrap_or(fits);
        pieces.push(&cells[..end]);
        cells = &cells[end + usize::from(cells[end].c == ' ')..];
        if cells.is_empty() {
            return pieces;
        }
    }
}

pub(in crate::tui) fn spans(cells: &[Cell]) -> impl Iterator<Item = Span<'static>> {
    cells
        .chunk_by(|a, b| a.style == b.style)
        .map(|run| Span::styled(run.iter().map(|cell| cell.c).collect::<String>(), run[0].style))
}

/// Wraps one line. `margins` start its first row and its later ones, and are equally wide.
pub(in crate::tui) fn rows(cells: &[Cell], offset: usize, margins: [&[Span<'static>]; 2], width: usize) -> Vec<Row> {
    let room = width.saturating_sub(margins[0].iter().map(Span::width).sum()).max(2);
    let row = |(number, piece): (usize, &[Cell])| Row {
        offset: piece.first().map_or(offset, |cell| cell.offset),
        line: Line::from_iter(margins[number.min(1)].iter().cloned().chain(spans(piece))),
    };
    pieces(cells, room).into_iter().enumerate().map(row).collect()
}

/// A message of our own, wrapped.
pub(in crate::tui) fn paragraph(text: &str, style: Style, width: usize) -> Vec<Line<'static>> {
    let wrapped = |line: &str| {
        let mut cells = Vec::new();
        push(&mut cells, line, 0, style);
        rows(&cells, 0, [&[], &[]], width).into_iter().map(|row| row.line)
    };
    text.split('\n').flat_map(wrapped).collect()
}
