//! The Topics view.

use ratatui::layout::Rect;
use ratatui::text::Span;

use super::parts::{Panel, bar, cell, fit, last_folders, list, working};
use crate::display::{count, safe_name};
use crate::tui::layout::Pane;
use crate::tui::model::Model;
use crate::tui::theme::FAINT;

pub(super) fn list_of_topics(model: &Model, inside: Rect) -> Panel {
    let (theme, view) = (&model.looks.theme, &model.topics);
    let topics = view.topics.as_deref().unwrap_or_default();
    let largest = topics.iter().map(|topic| topic.paths.len()).max().unwrap_or(1);
    let lines = list(model, Pane::List, (topics, view.cursor), inside, |topic, style, room| {
        let (size, bar_room) = (format!("{:>1$} ", count(topic.paths.len()), count(largest).len()), (room / 5).min(20));
        let label = if topic.keywords.is_empty() {
            theme.say("on their own", "未归类").into()
        } else {
            topic.keywords.join(", ")
        };
        let label = cell(&label, room.saturating_sub(size.len() + bar_room + 1), style);
        [vec![
            Span::styled(size, FAINT),
            bar(topic.paths.len() as f64 / largest as f64, bar_room, theme.accent),
            " ".into(),
            label,
        ]]
    });
    let when_empty = match view.topics {
        Some(_) => theme
            .say(
                "No documents to group yet. Save some notes in this folder.",
                "还没有可分组的文档。请先在此文件夹保存笔记。",
            )
            .into(),
        None => working(model),
    };
    let note = if model.working.is_some() && view.topics.is_some() { working(model) } else { String::new() };
    Panel::new(theme.say("Topics", "主题"), lines).note(note).or_say(&when_empty, inside)
}

pub(super) fn documents(model: &Model, inside: Rect) -> Panel {
    let view = &model.topics;
    let paths =
        view.topics.as_ref().and_then(|topics| topics.get(view.cursor.at)).map_or(&[][..], |topic| &topic.paths);
    let lines = list(model, Pane::Preview, (paths, view.documents), inside, |path, style, room| {
        let name = Span::styled(fit(&safe_name(path.stem()), room), style);
        let folder = Span::styled(last_folders(path, room.saturating_sub(name.width() + 2)).unwrap_or_default(), FAINT);
        let gap = " ".repeat(room.saturating_sub(name.width() + folder.width()));
        [vec![name, gap.into(), folder]]
    });
    Panel::new(model.looks.theme.say("Documents", "文档"), lines)
}
