//! What covers the panes for a moment: help, the skipped files, and the question before a removal.

use ratatui::layout::{Constraint, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::Model;
use crate::display::{count, safe_name};
use crate::folder::trash::Seen;
use crate::settings::interface::Command;
use crate::tui::keys::{BINDINGS, Section};
use crate::tui::render::wrap::paragraph;
use crate::tui::theme::{FAINT, STRONG};

/// The width of one column of help.
const COLUMN: usize = 56;
/// The command line lists all of them.
const SKIPPED_SHOWN: usize = 500;

/// What covers the panes.
pub(in crate::tui) enum Overlay {
    /// With the first row shown.
    Help(usize),
    Skipped(usize),
    ConfirmTrash {
        file: Seen,
        stays: Seen,
        unique: (usize, usize),
    },
}

impl Model {
    fn overlay_width(&self) -> u16 {
        let wanted =
            if matches!(self.overlay, Some(Overlay::ConfirmTrash { .. })) { 68 } else { 2 * COLUMN as u16 + 4 };
        wanted.min(self.screen.width)
    }

    pub fn overlay_area(&self) -> Rect {
        if matches!(self.overlay, Some(Overlay::Help(_))) {
            return self.areas().body;
        }
        let height = self.overlay_lines().len().min(1000) as u16 + 2;
        self.areas().body.centered(Constraint::Length(self.overlay_width()), Constraint::Length(height))
    }

    pub fn overlay_lines(&self) -> Vec<Line<'static>> {
        let width = usize::from(self.overlay_width().saturating_sub(4));
        match &self.overlay {
            Some(Overlay::Help(_)) => self.help(width),
            Some(Overlay::Skipped(_)) => self.skipped(width),
            Some(Overlay::ConfirmTrash { file, stays, unique }) => self.confirmation(file, stays, *unique, width),
            None => Vec::new(),
        }
    }

    fn help(&self, width: usize) -> Vec<Line<'static>> {
        let theme = &self.looks.theme;
        let row = |keys: &str, text: &'static str| {
            let gap = " ".repeat(18usize.saturating_sub(Span::from(keys).width()).max(1));
            Line::from_iter([Span::styled(keys.to_owned(), theme.accent), gap.into(), text.into()])
        };
        let titled =
            |title, rows: Vec<Line<'static>>| [vec![Line::styled(title, STRONG)], rows, vec![Line::default()]].concat();
        let keys = |section| {
            let bindings = BINDINGS.iter().filter(|binding| binding.section == section);
            bindings
                .map(|binding| {
                    row(&self.looks.keys.names(binding.command), theme.say(binding.english, binding.chinese))
                })
                .collect()
        };
        let syntax = [
            ("\"red kiln\"", theme.say("this phrase, as written", "完整的短语")),
            ("-broken", theme.say("not this word", "不含这个词")),
            ("kiln OR oven", theme.say("either", "任意一个")),
            ("#pottery", theme.say("a tag; also tag:pottery", "标签，也可写 tag:pottery")),
            ("path:work", theme.say("also ext:pdf and title:kiln", "还有 ext:pdf 和 title:kiln")),
            ("modified:7d", theme.say("also >1y, 2026-03, 2025..2026", "还有 >1y、2026-03、2025..2026")),
            ("huancun", theme.say("pinyin finds Chinese words", "用拼音找中文词")),
            ("→", theme.say("accept a completion", "接受补全")),
            ("^A ^E ^W ^K", theme.say("edit the query as in a shell", "像在 shell 里一样编辑查询")),
        ];
        let left = [titled(theme.say("Everywhere", "通用"), keys(Section::Everywhere))].concat();
        let right = [
            titled(theme.say("Search", "搜索"), keys(Section::Search)),
            titled(theme.say("Duplicates", "重复"), keys(Section::Duplicates)),
            titled(theme.say("Queries", "查询"), syntax.map(|(example, text)| row(example, text)).into()),
        ];
        let mut lines =
            if width < 2 * COLUMN { [left, right.concat()].concat() } else { side_by_side(left, right.concat()) };
        lines.pop();
        lines
    }

    fn skipped(&self, width: usize) -> Vec<Line<'static>> {
        let (theme, outline, mut lines) = (&self.looks.theme, &self.outline, Vec::new());
        self.folder
            .status
            .notices
            .iter()
            .for_each(|notice| lines.extend(paragraph(&notice.to_string(), theme.warning, width)));
        for file in outline.skipped.iter().take(SKIPPED_SHOWN) {
            lines.extend(paragraph(&safe_name(&file.path), Style::new(), width));
            lines.extend(paragraph(&format!("  {}", file.reason), FAINT, width));
        }
        let (more, binaries) = (count(outline.skipped.len().saturating_sub(SKIPPED_SHOWN)), count(outline.binaries));
        let closing = match outline.skipped.len() {
            0 => theme.say("No document was skipped.", "没有跳过任何文档。").into(),
            1..=SKIPPED_SHOWN => String::new(),
            _ => theme.say(
                format!("`riffle index` lists the other {more}."),
                format!("其余 {more} 个可用 `riffle index` 列出。"),
            ),
        };
        let binaries = theme.say(
            format!("Pictures and other binary files, not read: {binaries}"),
            format!("图片等二进制文件（未读取）：{binaries}"),
        );
        [lines, paragraph(&format!("{closing}\n{binaries}"), Style::new(), width)].concat()
    }

    fn confirmation(
        &self,
        file: &Seen,
        stays: &Seen,
        (unique, words): (usize, usize),
        width: usize,
    ) -> Vec<Line<'static>> {
        let (theme, stays, undo) = (&self.looks.theme, safe_name(&stays.path), self.looks.keys.name(Command::Undo));
        let (percent, (unique_shown, words)) = ((100 * unique).div_ceil(words.max(1)), (count(unique), count(words)));
        let (loss, style) = match unique {
            0 => (
                theme.say("All of its words are in another copy.", "它的全部文字在其他副本中都有。").into(),
                Style::new(),
            ),
            _ => {
                let english = format!("{unique_shown} of its {words} words ({percent}%) are in no other copy.");
                (
                    theme.say(english, format!("{words} 个字词中有 {unique_shown} 个（{percent}%）是其他副本没有的。")),
                    theme.warning,
                )
            }
        };
        let rest =
            theme.say(format!("{stays} stays. {undo} undoes the move."), format!("保留 {stays}。按 {undo} 可撤销。"));
        [
            paragraph(&safe_name(&file.path), STRONG, width),
            vec![Line::default()],
            paragraph(&loss, style, width),
            paragraph(&rest, Style::new(), width),
        ]
        .concat()
    }
}

fn side_by_side(left: Vec<Line<'static>>, right: Vec<Line<'static>>) -> Vec<Line<'static>> {
    let height = left.len().max(right.len());
    let (mut left, mut right) = (left.into_iter(), right.into_iter());
    let styled = |line: Line<'static>| line.spans.into_iter().map(move |span| span.patch_style(line.style));
    let row = |_| {
        let (first, second) = (left.next().unwrap_or_default(), right.next().unwrap_or_default());
        let gap = Span::from(" ".repeat(COLUMN.saturating_sub(first.width())));
        styled(first).chain([gap]).chain(styled(second)).collect()
    };
    (0..height).map(row).collect()
}
