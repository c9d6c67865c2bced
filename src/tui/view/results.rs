//! The Results pane.

use std::ops::Range;

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

use super::parts::{Panel, fit, last_folders, selection, tail};
use crate::display::{safe, safe_name, stretches};
use crate::settings::interface::Command;
use crate::tui::model::Model;
use crate::tui::model::cursor::Slot;
use crate::tui::theme::{FAINT, Theme};
use crate::{Hit, Rescue, RescueKind, Sort};

pub(super) fn panel(model: &Model, inside: Rect, now: i64) -> Panel {
    let (theme, list, room) = (&model.looks.theme, &model.results, usize::from(inside.width.saturating_sub(2)));
    let line = |slot: Slot| {
        let (mark, style) = selection(theme, slot.rank() == Some(list.cursor.at));
        let spans = match slot {
            Slot::Note(at) => rescue(&list.results.rescues[at], theme, room),
            Slot::Heading(_) => vec![Span::styled(theme.say("─ partial matches ─", "─ 部分匹配 ─"), FAINT)],
            Slot::Item(rank) => title_row(list.hit(rank)?, &list.results.hits, style, theme, room, now),
            Slot::Detail(rank) => snippet_row(list.hit(rank)?, theme, room),
        };
        Some(Line::from_iter([mark].into_iter().chain(spans)))
    };
    let lines = list.slots(inside.height.into()).into_iter().filter_map(line).collect();
    let order = match list.sort {
        Sort::Path => theme.say("by path", "按路径"),
        Sort::Relevance if !list.results.query.trim().is_empty() => "",
        _ => theme.say("recent", "最近"),
    };
    Panel::new(theme.say("Results", "结果"), lines).aside(order).or_say(&why_empty(model), inside)
}

fn why_empty(model: &Model) -> String {
    let (theme, key) = (&model.looks.theme, |command| model.looks.keys.name(command));
    let (new, clear, escape, skipped) =
        (key(Command::NewNote), key(Command::ClearQuery), key(Command::Escape), key(Command::Skipped));
    match &model.results.failure {
        Some(failure) => theme.say(format!("{failure}\n\n{clear} clears it."), format!("{failure}\n\n按 {clear} 清空。")),
        None if !model.results.has_answer() => String::new(),
        None if model.folder.is_busy() && !model.folder.has_settled => theme.say("Reading the folder. You can type already.", "正在读取文件夹，现在就可以输入。").into(),
        None if model.folder.documents == 0 => theme.say(
            format!("No documents here yet.\n\nSave a note in this folder and it shows up, or type a name and press {new}. {skipped} lists skipped files."),
            format!("这里还没有文档。\n\n在此文件夹保存笔记即可看到；也可以输入名字后按 {new} 新建。按 {skipped} 查看跳过的文件。"),
        ),
        None if model.scope_name().is_some() => {
            theme.say(format!("Nothing matches here.\n\n{escape} steps back to the whole folder."), format!("此范围内没有匹配。\n\n按 {escape} 回到整个文件夹。"))
        }
        None => theme.say(
            format!("Nothing matches.\n\nTry fewer words, or press {new} to start a note with this name."),
            format!("没有匹配。\n\n试试少用几个词，或按 {new} 以此为名新建笔记。"),
        ),
    }
}

fn rescue(rescue: &Rescue, theme: &Theme, room: usize) -> Vec<Span<'static>> {
    let kind = match rescue.kind {
        RescueKind::Spelling => theme.say("spelling: ", "拼写："),
        RescueKind::Pinyin => theme.say("pinyin: ", "拼音："),
        RescueKind::Homophone => theme.say("sounds like: ", "同音："),
        RescueKind::Synonym => theme.say("synonym: ", "同义词："),
    };
    vec![
        Span::styled(kind, FAINT),
        Span::styled(fit(&rescue.found.join(" "), room.saturating_sub(kind.width())), theme.accent),
    ]
}

/// Text in stretches, each with whether it is marked.
type Stretches = Vec<(String, bool)>;

/// The title and the snippet. A snippet that starts with the title gives it its marks, and does not repeat it.
fn title_and_snippet(hit: &Hit) -> [Stretches; 2] {
    let end = if hit.snippet.strip_prefix(&hit.title).is_some_and(|rest| rest.is_empty() || rest.starts_with(' ')) {
        hit.title.len()
    } else {
        0
    };
    let part = |range: Range<usize>| {
        let clip = |mark: &Range<usize>| {
            mark.start.clamp(range.start, range.end) - range.start..mark.end.clamp(range.start, range.end) - range.start
        };
        let marks: Vec<_> = hit.marks.iter().map(clip).filter(|mark| !mark.is_empty()).collect();
        stretches(&hit.snippet[range.clone()], &marks)
            .into_iter()
            .map(|(text, is_marked)| (safe(text).into_owned(), is_marked))
            .collect()
    };
    match end {
        0 => [vec![(safe(&hit.title).into_owned(), false)], part(0..hit.snippet.len())],
        _ => [part(0..end), part((end + 1).min(hit.snippet.len())..hit.snippet.len())],
    }
}

/// Exactly `room` columns.
fn marked(stretches: Stretches, mut room: usize, style: Style, theme: &Theme) -> Vec<Span<'static>> {
    let (mut spans, mut rest) = (Vec::new(), stretches.iter().map(|(text, _)| text.width()).sum::<usize>());
    for (text, is_marked) in stretches {
        // The stretch that reaches the edge ends in the ellipsis.
        let is_cut = rest > room && text.width() >= room;
        let shown = if is_cut { fit(&format!("{text} …"), room) } else { text };
        (room, rest) = (room.saturating_sub(shown.width()), rest.saturating_sub(shown.width()));
        spans.push(Span::styled(shown, if is_marked { theme.matched } else { style }));
        if is_cut {
            break;
        }
    }
    spans.push(" ".repeat(room).into());
    spans
}

fn title_row(hit: &Hit, all: &[Hit], style: Style, theme: &Theme, room: usize, now: i64) -> Vec<Span<'static>> {
    // Copies have one title and one folder, and differ only in name.
    let has_twin = all
        .iter()
        .any(|other| other.title == hit.title && other.path != hit.path && other.path.parent() == hit.path.parent());
    let [title, _] =
        if has_twin { [vec![(safe_name(hit.path.stem()), false)], Vec::new()] } else { title_and_snippet(hit) };
    let age = format!(" {:>3}", age(now.saturating_sub(hit.modified), theme));
    let (title_width, spare) =
        (title.iter().map(|(text, _)| text.width()).sum::<usize>(), room.saturating_sub(age.width()));
    // The folder gets what the title leaves, and in a wide pane a little more.
    let folder_room = spare.saturating_sub(title_width + 2).max(if spare >= 40 { spare / 4 } else { 0 });
    let folder = last_folders(&hit.path, folder_room).map_or_default(|folder| format!(" {folder}"));
    let mut spans = marked(title, spare.saturating_sub(folder.width()), style, theme);
    spans.push(Span::styled(folder + &age, FAINT));
    spans
}

fn snippet_row(hit: &Hit, theme: &Theme, room: usize) -> Vec<Span<'static>> {
    let ([_, mut stretches], room) = (title_and_snippet(hit), room.saturating_sub(1));
    // What leads up to the first mark gives way, so that the mark is in view.
    if let [(lead, _), rest @ ..] = &mut stretches[..]
        && rest.first().is_some_and(|(first, _)| lead.width() + first.width() + 4 > room)
    {
        let kept = tail(lead, (room / 4).max(room.saturating_sub(rest.iter().map(|(text, _)| text.width()).sum())));
        let past_broken_word =
            kept.split_once(' ').filter(|(start, _)| kept != *lead && start.chars().skip(1).all(|c| c.is_ascii()));
        *lead = past_broken_word.map_or(kept.clone(), |(_, words)| format!("…{words}"));
    }
    [" ".into()].into_iter().chain(marked(stretches, room, FAINT, theme)).collect()
}

fn age(seconds: i64, theme: &Theme) -> String {
    const DAY: i64 = 86_400;
    let units = [(365 * DAY, "y", "年"), (30 * DAY, "mo", "月"), (DAY, "d", "天"), (3600, "h", "时"), (60, "m", "分")];
    let unit = units.into_iter().find(|(length, ..)| seconds >= *length);
    unit.map_or(theme.say("now", "刚刚").into(), |(length, english, chinese)| {
        format!("{}{}", seconds / length, theme.say(english, chinese))
    })
}
