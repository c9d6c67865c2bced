//! Two texts side by side, or one above the other on a narrow screen, with changed words marked.

use std::ops::Range;
use std::time::{Duration, Instant};

use ratatui::style::{Modifier, Style};
use ratatui::text::{Line, Span};
use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};
use unicode_segmentation::UnicodeSegmentation;

use super::wrap;
use crate::tui::theme::{FAINT, Theme};

const SIDE_BY_SIDE: usize = 96;
/// Unchanged lines kept beside a difference.
const CONTEXT: usize = 3;
/// These bound the work on a huge file. The screen says when they are reached.
const MOST_ROWS: usize = 20_000;
const LARGEST_BLOCK: usize = 200_000;
const PATIENCE: Duration = Duration::from_millis(500);

pub(in crate::tui) fn is_side_by_side(width: u16) -> bool {
    usize::from(width) >= SIDE_BY_SIDE
}

/// The rows, and the row at which each difference starts.
pub(in crate::tui) fn render(texts: [&str; 2], width: u16, theme: Theme) -> (Vec<Line<'static>>, Vec<usize>) {
    let lines = texts.map(|text| text.lines().map(str::trim_end).collect::<Vec<_>>());
    let deadline = Some(Instant::now() + PATIENCE);
    let operations = capture_diff_slices_deadline(Algorithm::Patience, &lines[0], &lines[1], deadline);
    let (mut sheet, mut changes) = (Sheet { rows: Vec::new(), width, theme }, Vec::new());
    for (number, operation) in operations.iter().enumerate() {
        let (tag, ours, theirs) = operation.as_tag_tuple();
        let (ours, theirs) = (&lines[0][ours], &lines[1][theirs]);
        if sheet.rows.len() > MOST_ROWS {
            sheet.note(theme.say("⋯ more differences, not shown", "⋯ 还有更多差异未显示").into());
            break;
        }
        if tag != DiffTag::Equal {
            changes.push(sheet.rows.len());
            sheet.changed([ours.join("\n"), theirs.join("\n")], [ours.is_empty(), theirs.is_empty()], deadline);
            continue;
        }
        let head = if operations.len() == 1 { 200 } else { CONTEXT * usize::from(number > 0) };
        let tail = CONTEXT * usize::from(number + 1 < operations.len());
        let folded = Some(head..ours.len().saturating_sub(tail))
            .filter(|folded| folded.len() > CONTEXT)
            .unwrap_or(ours.len()..ours.len());
        ours[..folded.start].iter().for_each(|line| sheet.same(line));
        if !folded.is_empty() {
            sheet.note(theme.say(format!("⋯ {} lines the same", folded.len()), format!("⋯ {} 行相同", folded.len())));
        }
        ours[folded.end..].iter().for_each(|line| sheet.same(line));
    }
    (sheet.rows, changes)
}

struct Sheet {
    rows: Vec<Line<'static>>,
    width: u16,
    theme: Theme,
}

impl Sheet {
    fn column(&self) -> usize {
        if is_side_by_side(self.width) { (usize::from(self.width) - 1) / 2 } else { self.width.into() }
    }

    fn note(&mut self, text: String) {
        self.rows.push(Line::styled(format!("  {text}"), FAINT));
    }

    fn side(&self, text: &str, sign: Span<'static>, marks: &[Range<usize>], marked: Style) -> Vec<Line<'static>> {
        let (mut rows, mut at, sign) = (Vec::new(), 0, [sign]);
        for line in text[..text.floor_char_boundary(LARGEST_BLOCK)].split('\n') {
            let mut cells = Vec::new();
            wrap::push(&mut cells, line, at, Style::new());
            wrap::paint(&mut cells, marks, |_| marked);
            rows.extend(wrap::rows(&cells, at, [&sign, &sign], self.column()).into_iter().map(|row| row.line));
            at += line.len() + 1;
        }
        rows.extend(
            (text.len() > LARGEST_BLOCK)
                .then(|| Line::styled(self.theme.say("  ⋯ too long to show", "  ⋯ 太长，未显示"), FAINT)),
        );
        rows
    }

    fn same(&mut self, line: &str) {
        let rows = self.side(line, "  ".into(), &[], Style::new());
        if is_side_by_side(self.width) { self.pair([rows.clone(), rows]) } else { self.rows.extend(rows) }
    }

    /// Words are compared across the whole block, so that rewrapping marks nothing.
    fn changed(&mut self, texts: [String; 2], is_absent: [bool; 2], deadline: Option<Instant>) {
        let words = texts.each_ref().map(|text| {
            let all = text[..text.floor_char_boundary(LARGEST_BLOCK)].split_word_bound_indices();
            all.filter(|(_, word)| !word.trim().is_empty()).unzip::<_, _, Vec<_>, Vec<_>>()
        });
        let mut marks = [Vec::new(), Vec::new()];
        for (tag, ours, theirs) in capture_diff_slices_deadline(Algorithm::Myers, &words[0].1, &words[1].1, deadline)
            .iter()
            .map(|op| op.as_tag_tuple())
        {
            for (side, changed) in [ours, theirs]
                .into_iter()
                .enumerate()
                .filter(|(_, changed)| tag != DiffTag::Equal && !changed.is_empty())
            {
                let (starts, words) = &words[side];
                marks[side].push(starts[changed.start]..starts[changed.end - 1] + words[changed.end - 1].len());
            }
        }
        let sides = [(0, "- ", self.theme.removed), (1, "+ ", self.theme.added)].map(|(side, sign, style)| {
            match is_absent[side] {
                true => Vec::new(),
                false => self.side(
                    &texts[side],
                    Span::styled(sign, style),
                    &marks[side],
                    style.add_modifier(Modifier::REVERSED),
                ),
            }
        });
        if is_side_by_side(self.width) { self.pair(sides) } else { self.rows.extend(sides.into_iter().flatten()) }
    }

    fn pair(&mut self, sides: [Vec<Line<'static>>; 2]) {
        let (height, column) = (sides[0].len().max(sides[1].len()), self.column());
        let [mut left, mut right] = sides.map(Vec::into_iter);
        for _ in 0..height {
            let mut row = left.next().unwrap_or_default();
            row.spans.extend([" ".repeat(column.saturating_sub(row.width())).into(), Span::styled("│", FAINT)]);
            row.spans.extend(right.next().unwrap_or_default());
            self.rows.push(row);
        }
    }
}
