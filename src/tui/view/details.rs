//! The small lists: Keywords, Similar, Links, Folders and Tags.

use ratatui::layout::Rect;
use ratatui::text::Span;
use unicode_width::UnicodeWidthStr;

use super::parts::{Panel, bar, cell, fit, list};
use crate::display::{count, safe, safe_name};
use crate::tui::layout::{Areas, Pane};
use crate::tui::model::Model;
use crate::tui::model::details::rows_per_neighbour;
use crate::tui::theme::FAINT;
use crate::{Keyword, Similar};

/// A folder or tag is suggested only from this score on.
const WORTH_SUGGESTING: f64 = 0.07;

pub(super) fn keywords(model: &Model, inside: Rect) -> Panel {
    let (theme, details) = (&model.looks.theme, &model.details);
    let best = details.keywords.first().map_or(1.0, |keyword| keyword.weight);
    let lines = list(
        model,
        Pane::Keywords,
        (&details.keywords, details.keywords_cursor),
        inside,
        |keyword: &Keyword, style, room| {
            let figure = if room >= 24 { format!(" {:.2}", keyword.weight) } else { String::new() };
            let bar_room = (room / 4).min(12);
            let text = cell(&keyword.text, room.saturating_sub(bar_room + 1 + figure.len()), style);
            [vec![text, " ".into(), bar(keyword.weight / best, bar_room, theme.accent), Span::styled(figure, FAINT)]]
        },
    );
    let folder = details
        .suggestions
        .folders
        .iter()
        .take(1)
        .filter(|s| s.score >= WORTH_SUGGESTING)
        .map(|s| safe_name(format!("{}/", s.folder)));
    let tags =
        details.suggestions.tags.iter().take(2).filter(|s| s.score >= WORTH_SUGGESTING).map(|s| format!("#{}", s.tag));
    let mut fits = String::new();
    for name in folder.chain(tags) {
        if fits.is_empty() || fits.width() + name.width() + 3 <= inside.width.into() {
            fits = format!("{} {name}", if fits.is_empty() { theme.say("fits", "适合") } else { &fits });
        }
    }
    let when_empty = if details.keywords_of.is_some() {
        theme.say("It has no telling words yet.", "还没有关键词。")
    } else {
        ""
    };
    Panel::new(theme.say("Keywords", "关键词"), lines).note(fits).or_say(when_empty, inside)
}

pub(super) fn similar(model: &Model, inside: Rect, hides_links: bool) -> Panel {
    let (theme, details) = (&model.looks.theme, &model.details);
    let why = |other: &Similar, room: usize| match other.near_copy {
        true => Span::styled(fit(theme.say("near copy", "近似副本"), room), theme.warning),
        // Whole words only.
        false => {
            let fitting = (1..=other.shared.len())
                .rev()
                .map(|words| other.shared[..words].join(" "))
                .find(|words| words.width() <= room);
            Span::styled(safe(&fitting.unwrap_or_default()).into_owned(), FAINT)
        }
    };
    let cosine = |other: &Similar| Span::styled(format!("{:.2} ", other.cosine), theme.accent);
    // Copies often have one title, and differ only in name.
    let has_twin = |other: &Similar| details.similar.iter().filter(|any| any.title == other.title).count() > 1;
    let name =
        |other: &Similar| if other.near_copy || has_twin(other) { other.path.stem() } else { other.title.clone() };
    let items = (&details.similar[..], details.similar_cursor);
    let lines = match rows_per_neighbour(inside.height.into()) {
        1 => list(model, Pane::Similar, items, inside, |other, style, room| {
            let room = room.saturating_sub(5);
            let why = why(other, (room * 2 / 5).max(room.saturating_sub(name(other).width() + 2)));
            [vec![cosine(other), cell(&name(other), room.saturating_sub(why.width() + 1), style), " ".into(), why]]
        }),
        _ => list(model, Pane::Similar, items, inside, |other, style, room| {
            [
                vec![cosine(other), cell(&name(other), room.saturating_sub(5), style)],
                vec!["     ".into(), why(other, room.saturating_sub(5))],
            ]
        }),
    };
    let when_empty = match details.has_words {
        _ if details.similar_of.is_none() => "",
        true => theme.say("No other note shares a word with it.", "没有其他笔记与它有共同的词。"),
        false => theme.say("It has no words to compare yet.", "它还没有可比较的词。"),
    };
    let links = (hides_links && !details.links.is_empty())
        .then(|| format!("{} {}", theme.say("Links", "链接"), details.links.len()));
    Panel::new(theme.say("Similar", "相似"), lines).aside(links.unwrap_or_default()).or_say(when_empty, inside)
}

pub(super) fn links(model: &Model, inside: Rect) -> Panel {
    let (theme, details) = (&model.looks.theme, &model.details);
    let lines = list(model, Pane::Links, (&details.links, details.links_cursor), inside, |link, style, room| {
        [vec![
            Span::styled(if link.is_backlink { "← " } else { "→ " }, theme.accent),
            cell(&link.note.title, room.saturating_sub(2), style),
        ]]
    });
    let when_empty = theme.say(
        "No links to or from it. Write [[Name]] in a note to make one.",
        "没有链接或反向链接。在笔记里写 [[名字]] 即可链接。",
    );
    Panel::new(theme.say("Links", "链接"), lines)
        .aside(theme.say("→ out  ← in", "→ 链出  ← 链入"))
        .or_say(when_empty, inside)
}

pub(super) fn tree(model: &Model, pane: Pane, inside: Rect, areas: &Areas) -> Panel {
    let (theme, outline) = (&model.looks.theme, &model.outline);
    let mut trees = [
        (&outline.folders, theme.say("Folders", "文件夹"), Pane::Folders),
        (&outline.tags, theme.say("Tags", "标签"), Pane::Tags),
    ];
    trees.rotate_left(usize::from(pane == Pane::Tags));
    let [(tree, title, _), (other, other_title, other_pane)] = trees;
    let lines = list(model, pane, (&tree.rows, tree.cursor), inside, |at, style, room| {
        let branch = &tree.branches[*at];
        let (path, documents) = (safe_name(&branch.path), format!(" {}", count(branch.documents)));
        let sign = tree.is_open(*at).map_or("  ", |is_open| if is_open { "▾ " } else { "▸ " });
        let lead = format!("{}{sign}", "  ".repeat(path.matches('/').count()));
        let name = cell(
            path.rsplit('/').next().unwrap_or_default(),
            room.saturating_sub(lead.width() + documents.len()),
            style,
        );
        [vec![Span::styled(lead, FAINT), name, Span::styled(documents, FAINT)]]
    });
    let is_other_hidden = !other.rows.is_empty() && areas.inside(other_pane).is_empty();
    let can_open = model.focus == pane && tree.rows.get(tree.cursor.at).is_some_and(|at| tree.is_open(*at).is_some());
    Panel::new(title, lines).aside(if is_other_hidden { other_title } else { "" }).note(if can_open {
        theme.say("←→ fold", "←→ 折叠")
    } else {
        ""
    })
}
