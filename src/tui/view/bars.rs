//! The header, the query line and the footer.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::parts::{bar, fit, middle, tail};
use crate::display::count;
use crate::settings::interface::Command::{self, *};
use crate::tui::layout::{Pane, View};
use crate::tui::model::{Model, Overlay};
use crate::tui::theme::{FAINT, STRONG};
use crate::{DuplicateKind, Notice, Watching};

pub(super) fn header(frame: &mut Frame, model: &Model, area: Rect) {
    let (theme, tabs, folder) = (&model.looks.theme, model.tabs(), &model.folder);
    let name = tail(&folder.name, usize::from(tabs[0].1.x).saturating_sub(" riffle    ".len()));
    frame.render_widget(Line::from_iter([Span::styled(" riffle  ", theme.accent.patch(STRONG)), name.into()]), area);
    for (view, tab) in &tabs {
        let style = if *view == model.view { theme.accent.reversed() } else { FAINT };
        frame.render_widget(Span::styled(format!(" {} ", view.name(theme)), style), tab.intersection(area));
    }

    let documents = count(folder.documents);
    let noun = if folder.documents == 1 { "document" } else { "documents" };
    let (long, short) =
        (theme.say(format!("{documents} {noun} · "), format!("{documents} 篇文档 · ")), format!("{documents} · "));
    let state: Vec<Span> = match (
        folder.status.indexing.filter(|(_, total)| *total > 20 || !folder.has_settled),
        folder.status.watching,
    ) {
        (Some((done, total)), _) => {
            let label = Span::from(theme.say("indexing ", "正在索引 "));
            vec![
                label,
                bar(done as f64 / total as f64, 8, theme.accent),
                format!(" {:2}%", (100 * done / total).min(99)).into(),
            ]
        }
        _ if !folder.status.is_checked => vec![Span::styled(theme.say("checking", "检查中"), FAINT)],
        (_, Watching::Polling) => vec![Span::styled(theme.say("polling", "定时检查"), FAINT)],
        _ => vec![Span::styled(theme.say("watching", "监视中"), FAINT)],
    };
    let skipped = count(model.outline.skipped.len());
    let skipped = (!model.outline.skipped.is_empty())
        .then(|| theme.say(format!("{skipped} skipped · "), format!("跳过 {skipped} · ")));
    let in_memory = folder.status.notices.iter().any(|notice| matches!(notice, Notice::InMemory(_)));
    let warnings =
        skipped.unwrap_or_default() + if in_memory { theme.say("in memory · ", "仅在内存 · ") } else { "" };
    // The longest form that fits.
    let room = usize::from(area.width.saturating_sub(tabs[2].1.right() + 1));
    let line = |(count, warnings): (&str, &str)| {
        Line::from_iter(
            [Span::styled(count.to_owned(), FAINT), Span::styled(warnings.to_owned(), theme.warning)]
                .into_iter()
                .chain(state.clone())
                .chain([" ".into()]),
        )
    };
    let forms = [(&*long, &*warnings), (&short, &warnings), ("", &warnings), ("", "")];
    frame.render_widget(forms.into_iter().map(line).find(|line| line.width() <= room).map(Line::right_aligned), area);
}

pub(super) fn query(frame: &mut Frame, model: &Model, area: Rect) {
    if area.is_empty() {
        return;
    }
    let (theme, results, input) = (&model.looks.theme, &model.results.results, &model.query.input);
    let (whole, partial) = (count(results.whole), count(results.total - results.whole));
    let counts = Span::styled(
        match results.total - results.whole {
            0 => format!(" {whole} "),
            _ => theme.say(format!(" {whole} + {partial} partial "), format!(" {whole} + {partial} 部分匹配 ")),
        },
        FAINT,
    );
    let scope = model
        .scope_name()
        .map(|scope| Span::styled(format!(" {}", tail(&scope, usize::from(area.width / 3))), theme.accent));
    let prompt = Line::from_iter(scope.into_iter().chain([Span::styled(" ❯ ", theme.accent.patch(STRONG))]));
    let start = (prompt.width() as u16).min(area.width);
    let field = Rect { x: area.x + start, width: (area.width - start).saturating_sub(counts.width() as u16), ..area };
    frame.render_widget(Line::from(counts).right_aligned(), area);
    frame.render_widget(prompt, area);
    if field.is_empty() {
        return;
    }

    let before: String = input.value().chars().take(input.cursor()).collect();
    let shown = tail(&before, usize::from(field.width) - 1);
    let caret = Span::from(&shown).width() as u16;
    let ghost = match model.query.completion(&model.outline) {
        _ if input.value().is_empty() => match model.trail.origin() {
            Some(origin) => {
                theme.say(format!("type to search · came from {origin}"), format!("输入即搜索 · 来自 {origin}"))
            }
            None => theme.say("type to search", "输入即搜索").into(),
        },
        rest => rest.unwrap_or_default(),
    };
    let after = fit(&input.value()[before.len()..], usize::from(field.width - caret));
    frame.buffer_mut().set_line(
        field.x,
        field.y,
        &Line::from_iter([shown.into(), after.into(), Span::styled(fit(&ghost, field.width.into()), FAINT)]),
        field.width,
    );
    // Input methods put their window at the real cursor.
    if model.overlay.is_none() {
        frame.set_cursor_position((field.x + caret, field.y));
    }
}

pub(super) fn footer(frame: &mut Frame, model: &Model, area: Rect) {
    let (theme, keys, room) = (&model.looks.theme, &model.looks.keys, usize::from(area.width));
    let notice = model
        .folder
        .status
        .notices
        .iter()
        .find(|notice| !matches!(notice, Notice::InMemory(_)))
        .filter(|_| model.overlay.is_none());
    if let Some((message, is_failure)) = model.message.clone().or(notice.map(|notice| (notice.to_string(), true))) {
        let style = if is_failure { theme.warning } else { Style::new() };
        // Of a long path, the end says most.
        let message = if notice.is_some() && model.message.is_none() {
            message.rsplit_once("/config.toml").map_or(message.clone(), |(_, rest)| format!("config.toml{rest}"))
        } else {
            message
        };
        return frame
            .render_widget(Span::styled(format!(" {}", middle(&message, room.saturating_sub(2))), style), area);
    }
    let hint = |(command, label): (Command, &'static str)| {
        let key = match command {
            Down | Stricter => keys.name(if command == Down { Up } else { Looser }) + &keys.name(command),
            _ => keys.name(command),
        };
        (!key.is_empty()).then(|| {
            Line::from_iter([" ".into(), Span::styled(key, theme.accent), Span::styled(format!(" {label} "), FAINT)])
        })
    };
    let closing = [(Help, theme.say("help", "帮助")), (Quit, theme.say("quit", "退出"))]
        .into_iter()
        .filter(|_| model.overlay.is_none());
    let closing: Vec<_> = closing.filter_map(hint).collect();
    // The most useful come first, and as many as fit are shown.
    let mut used: usize = closing.iter().map(Line::width).sum();
    let fits = |hint: &Line| {
        used += hint.width();
        used <= room
    };
    let shown = hints(model).into_iter().filter_map(hint).take_while(fits);
    frame.render_widget(Line::from_iter(shown.chain(closing).flat_map(|hint| hint.spans)), area);
}

/// The keys that apply now.
fn hints(model: &Model) -> Vec<(Command, &'static str)> {
    let say = |english, chinese| model.looks.theme.say(english, chinese);
    let open = (Accept, if model.is_picking { say("pick", "选定") } else { say("edit", "编辑") });
    let (select, pane, view) =
        ((Down, say("select", "选择")), (NextPane, say("pane", "窗格")), (NextView, say("view", "视图")));
    let (scroll, has_matches) =
        ((Down, say("scroll", "滚动")), model.preview.page.as_ref().is_some_and(|page| page.matches.len() > 1));
    let back = (model.trail.can_go_back() && !model.is_zoomed)
        .then_some((if model.trail.is_fresh && !model.is_picking { Escape } else { Back }, say("back", "后退")));
    let next_match = has_matches.then_some((NextMatch, say("next match", "下一处")));
    let zoom = (Zoom, if model.is_zoomed { say("unzoom", "还原") } else { say("zoom", "放大") });
    let (summary, why) =
        ((Summary, say("summary", "摘要")), (!model.query.is_blank()).then_some((Explain, say("why", "评分"))));
    let skipped = (!model.outline.skipped.is_empty()).then_some((Skipped, say("skipped", "已跳过")));
    let hints: Vec<Option<_>> = match (&model.overlay, model.view, model.focus) {
        (Some(Overlay::ConfirmTrash { .. }), ..) => {
            vec![Some((Accept, say("move it", "移走"))), Some((Escape, say("keep it", "保留")))]
        }
        (Some(_), ..) => vec![Some(scroll), Some((Escape, say("close", "关闭")))],
        (_, View::Search, Pane::List) if model.results.results.total == 0 => {
            let clear = (!model.query.is_blank()).then_some((ClearQuery, say("clear", "清空")));
            vec![clear, Some((NewNote, say("new note", "新建笔记"))), back, skipped, Some(view)]
        }
        (_, View::Search, Pane::List) => {
            let browse = Some((Browse, say("folders", "文件夹")));
            vec![
                Some(select),
                Some(pane),
                Some(open),
                back,
                Some(view),
                skipped,
                next_match,
                browse,
                Some(zoom),
                Some(summary),
                why,
                Some((Sort, say("sort", "排序"))),
            ]
        }
        (_, View::Search, Pane::Preview) => {
            vec![Some(scroll), next_match, Some(zoom), Some(open), Some(summary), Some(pane), why]
        }
        (_, View::Search, Pane::Keywords) => {
            vec![Some(select), Some((Accept, say("add to query", "加入查询"))), Some(pane), back]
        }
        (_, View::Search, Pane::Similar | Pane::Links) => {
            vec![Some(select), Some((Accept, say("go there", "跳转"))), back, Some(pane)]
        }
        (_, View::Search, _) => {
            vec![Some(select), Some((Accept, say("search here", "在此范围搜索"))), Some(pane), back]
        }
        (_, View::Topics, _) => vec![Some(select), Some((Accept, say("open", "打开"))), Some(pane), Some(view)],
        (_, View::Duplicates, focus) => {
            let group = model.duplicates.file(model.duplicates.cursor.at).map(|(group, _)| group.kind);
            let trash = group.filter(|kind| *kind != DuplicateKind::Template).map(|_| (Trash, say("trash", "移除")));
            let undo = (!model.duplicates.undoable.is_empty()).then_some((Undo, say("undo", "撤销")));
            let (dismiss, change) = (
                group.map(|_| (Dismiss, say("not duplicates", "不是重复"))),
                group.map(|_| (NextMatch, say("next change", "下一处"))),
            );
            let overlap = Some((Stricter, say("overlap", "阈值")));
            match focus {
                Pane::List => {
                    vec![trash, undo, dismiss, overlap, Some(view), group.map(|_| open), change, Some(pane), Some(zoom)]
                }
                _ => vec![
                    Some(scroll),
                    change,
                    Some((Accept, say("edit the other", "编辑另一个"))),
                    Some(zoom),
                    Some(pane),
                    trash,
                ],
            }
        }
    };
    hints.into_iter().flatten().collect()
}
