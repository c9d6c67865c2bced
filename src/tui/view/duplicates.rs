//! The Duplicates view.

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

use super::parts::{Panel, cell, middle, selection, working};
use crate::DuplicateKind;
use crate::display::{count, date, safe_name, size};
use crate::settings::interface::Command;
use crate::tui::model::Model;
use crate::tui::model::cursor::Slot;
use crate::tui::render::diff::is_side_by_side;
use crate::tui::theme::{FAINT, STRONG};

pub(super) fn groups(model: &Model, inside: Rect) -> Panel {
    let (theme, view, room) = (&model.looks.theme, &model.duplicates, usize::from(inside.width.saturating_sub(2)));
    let has_dates = room >= 76;
    let columns = |cosine: &str, overlap: &str, size: &str, date: &str| {
        let right = |text: &str, width: usize| format!("{}{text}", " ".repeat(width.saturating_sub(text.width())));
        right(cosine, 7)
            + &right(overlap, 8)
            + &right(size, 10)
            + &if has_dates { right(date, 12) } else { String::new() }
    };
    let path_room = room.saturating_sub(columns("", "", "", "").len()).min(100);
    let line = |(row, slot): (usize, Slot)| match slot {
        Slot::Heading(at) => {
            let kind = match view.file(at)?.0.kind {
                DuplicateKind::Identical => theme.say("identical", "完全相同"),
                DuplicateKind::Near => theme.say("near", "近似"),
                DuplicateKind::Contained => theme.say("contained in the first", "包含于第一篇"),
                DuplicateKind::Template => theme.say("template", "同一模板"),
            };
            let names = columns(theme.say("cosine", "余弦"), theme.say("overlap", "重合度"), "", "");
            Some(Line::from_iter([
                " ".into(),
                cell(kind, path_room, theme.accent),
                Span::styled(if row <= 1 { names } else { String::new() }, FAINT),
            ]))
        }
        _ => {
            let (_, file) = view.file(slot.rank()?)?;
            let (mark, style) = selection(theme, slot.rank() == Some(view.cursor.at));
            let [cosine, overlap] = file
                .likeness
                .as_ref()
                .map(|l| [l.cosine, l.overlap].map(|score| format!("{score:.2}")))
                .unwrap_or_default();
            let path =
                cell(&format!("  {}", middle(&safe_name(&file.path), path_room.saturating_sub(2))), path_room, style);
            Some(Line::from_iter([
                mark,
                path,
                Span::styled(columns(&cosine, &overlap, &size(file.size), &date(file.modified)), FAINT),
            ]))
        }
    };
    let lines = view.slots(inside.height.into()).into_iter().enumerate().filter_map(line).collect();
    let (threshold, looser) = (f64::from(view.percent) / 100.0, model.looks.keys.name(Command::Looser));
    let (note, when_empty) = match &view.groups {
        Some(groups) => {
            let (at, all) =
                (count(view.rows.get(view.cursor.at).map_or(0, |(group, _)| group + 1)), count(groups.len()));
            let place = if groups.is_empty() {
                String::new()
            } else {
                theme.say(format!("group {at}/{all}"), format!("第 {at}/{all} 组"))
            };
            let none = theme.say(
                format!("No duplicates. {looser} asks for less overlap."),
                format!("没有重复。按 {looser} 降低重合度阈值。"),
            );
            (if model.working.is_some() { working(model) } else { place }, none)
        }
        None => (String::new(), working(model)),
    };
    let aside = format!("{} ≥ {threshold:.2}", theme.say("overlap", "重合度"));
    Panel::new(theme.say("Groups", "分组"), lines).aside(aside).note(note).or_say(&when_empty, inside)
}

pub(super) fn difference(model: &Model, inside: Rect) -> Panel {
    let (theme, view, room) = (&model.looks.theme, &model.duplicates, usize::from(inside.width));
    let title = theme.say("Difference", "差异");
    let Some(diff) = view.shown_diff() else { return Panel::new(title, Vec::new()) };
    let half = room.saturating_sub(1) / 2;
    let name = |side: usize, sign, style: ratatui::style::Style| {
        cell(
            &format!("{sign} {}", middle(&safe_name(&diff.ask.paths[side]), half.saturating_sub(3))),
            half,
            style.patch(STRONG),
        )
    };
    let divider = Span::styled(if is_side_by_side(inside.width) { "│" } else { " " }, FAINT);
    let names = Line::from_iter([name(0, '-', theme.removed), divider, name(1, '+', theme.added)]);
    let lines =
        [names].into_iter().chain(diff.rows.iter().skip(view.diff_top).take(inside.height.into()).cloned()).collect();
    let note = match (view.change + 1, diff.changes.len()) {
        (_, 0) => theme.say("the same text", "文字相同").into(),
        (at, all) => theme.say(format!("change {}/{all}", at.min(all)), format!("差异 {}/{all}", at.min(all))),
    };
    Panel::new(title, lines).note(note)
}
