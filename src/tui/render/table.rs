//! A table in columns that fit the pane.

use pulldown_cmark::Alignment;
use ratatui::style::Style;

use super::wrap::{self, Cell};
use crate::tui::theme::FAINT;

const DIVIDER: &str = " │ ";
const NARROWEST: usize = 4;

pub(super) struct Table {
    alignments: Vec<Alignment>,
    /// Each with its offset in the source.
    rows: Vec<(usize, Vec<Vec<Cell>>)>,
}

impl Table {
    pub fn new(alignments: Vec<Alignment>) -> Self {
        Self { alignments, rows: Vec::new() }
    }

    pub fn start_row(&mut self, offset: usize) {
        self.rows.push((offset, Vec::new()));
    }

    pub fn push(&mut self, cell: Vec<Cell>) {
        if let Some((_, row)) = self.rows.last_mut() {
            row.push(cell);
        }
    }

    /// The widest columns give way first, and their text wraps.
    fn widths(&self, room: usize) -> Vec<usize> {
        let natural = |column| {
            self.rows
                .iter()
                .filter_map(|(_, row)| row.get(column))
                .map(|cell: &Vec<Cell>| wrap::width(cell))
                .max()
                .unwrap_or(0)
        };
        let natural: Vec<_> = (0..self.alignments.len()).map(natural).collect();
        let room = room.saturating_sub(DIVIDER.chars().count() * natural.len().saturating_sub(1));
        let fits = |cap: &usize| natural.iter().map(|width| width.min(cap)).sum::<usize>() <= room;
        let cap = (NARROWEST..=room).rev().find(fits).unwrap_or(NARROWEST);
        natural.into_iter().map(|width| width.min(cap)).collect()
    }

    /// Lines, each with its offset.
    pub fn lines(self, room: usize) -> Vec<(usize, Vec<Cell>)> {
        let (widths, mut lines) = (self.widths(room), Vec::new());
        for (number, (offset, row)) in self.rows.iter().enumerate() {
            let fill = |text: &str, style| text.chars().map(|c| Cell { c, style, offset: *offset }).collect::<Vec<_>>();
            let columns: Vec<_> = row.iter().zip(&widths).map(|(cell, width)| wrap::pieces(cell, *width)).collect();
            for depth in 0..columns.iter().map(Vec::len).max().unwrap_or(0) {
                let mut line = Vec::new();
                for (column, pieces) in columns.iter().enumerate() {
                    let piece = pieces.get(depth).copied().unwrap_or_default();
                    let spare = widths[column].saturating_sub(wrap::width(piece));
                    let before = match self.alignments[column] {
                        Alignment::Right => spare,
                        Alignment::Center => spare / 2,
                        Alignment::Left | Alignment::None => 0,
                    };
                    line.extend(fill(if column == 0 { "" } else { DIVIDER }, FAINT));
                    line.extend(
                        [
                            fill(&" ".repeat(before), Style::new()),
                            piece.to_vec(),
                            fill(&" ".repeat(spare - before), Style::new()),
                        ]
                        .concat(),
                    );
                }
                // The text is marked already, and one offset keeps the rows in order.
                line.iter_mut().for_each(|cell| cell.offset = *offset);
                lines.push((*offset, line));
            }
            if number == 0 {
                lines.push((
                    *offset,
                    fill(&widths.iter().map(|width| "─".repeat(*width)).collect::<Vec<_>>().join("─┼─"), FAINT),
                ));
            }
        }
        lines
    }
}
