//! The preview pane: the document, its summary, or why it was found.

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::parts::{Panel, cell, indented};
use crate::Hit;
use crate::display::{count, safe_name};
use crate::tui::model::Model;
use crate::tui::model::preview::Mode;
use crate::tui::theme::{FAINT, STRONG};

pub(super) fn panel(model: &Model, inside: Rect) -> Panel {
    let (theme, preview, height) = (&model.looks.theme, &model.preview, usize::from(inside.height));
    if let (Mode::Explain, Some(hit)) = (preview.mode, model.results.selected()) {
        return explanation(model, hit, inside);
    }
    let Some(page) = &preview.page else { return Panel::new(theme.say("Preview", "预览"), Vec::new()) };
    let panel = Panel::new(
        safe_name(&page.ask.path),
        indented(page.rows.iter().skip(preview.top).take(height).map(|row| row.line.clone())),
    );
    if page.ask.is_summary {
        return panel
            .note(theme.say("summary", "摘要"))
            .or_say(theme.say("It has no sentences to choose from.", "没有可摘录的句子。"), inside);
    }
    let offset = page.rows.get(preview.top).map_or(0, |row| row.offset);
    let end = page.rows.get(preview.top + height).map_or(page.window.end, |row| row.offset);
    let place = if (offset..end).contains(&preview.current) { preview.current } else { offset };
    let pdf_page = page.page_starts.partition_point(|start| *start as usize <= place);
    let (current, matches) = (count(preview.current_match() + 1), count(page.matches.len()));
    let notes = [
        page.encoding.clone(),
        (pdf_page > 0).then(|| theme.say(format!("page {pdf_page}"), format!("第 {pdf_page} 页"))),
        (!page.matches.is_empty())
            .then(|| theme.say(format!("hit {current}/{matches}"), format!("匹配 {current}/{matches}"))),
        (preview.top > 0 || end < page.length).then(|| format!("{}%", 100 * end / page.length.max(1))),
    ];
    panel
        .note(notes.into_iter().flatten().collect::<Vec<_>>().join(" · "))
        .or_say(theme.say("This note is empty. Enter opens it.", "这篇笔记是空的。按 Enter 打开。"), inside)
}

fn explanation(model: &Model, hit: &Hit, inside: Rect) -> Panel {
    let (theme, shares) = (&model.looks.theme, hit.explain.as_deref().unwrap_or_default());
    let room = usize::from(inside.width).saturating_sub(26).min(40);
    let row = |term: &str, figures: [String; 4], style| {
        let [tf, df, idf, share] = figures;
        Line::from_iter([cell(term, room, style), Span::styled(format!("{tf:>5}{df:>7}{idf:>6}{share:>6}"), style)])
    };
    let mut lines = vec![row("", ["tf", "df", "idf", "%"].map(String::from), FAINT)];
    for share in shares {
        let [tf, df, idf] = match share.df {
            0 => Default::default(),
            _ => [
                format!("{:.*}", usize::from(share.tf.fract() != 0.0), share.tf),
                share.df.to_string(),
                format!("{:.2}", share.idf),
            ],
        };
        lines.push(row(&share.term, [tf, df, idf, format!("{:.1}", 100.0 * share.share)], Default::default()));
    }
    let total = format!("{} {:.3}", theme.say("score", "得分"), hit.score);
    lines.push(row(&total, [String::new(), String::new(), String::new(), "100.0".into()], STRONG));
    let top = model.preview.top.min(lines.len().saturating_sub(inside.height.into()));
    let lines = indented(lines.into_iter().skip(top).filter(|_| !shares.is_empty()));
    let when_empty = theme.say(
        "Nothing is scored. Type some words, and this shows what each adds.",
        "还没有评分。输入词语后，这里会显示每个词的贡献。",
    );
    Panel::new(safe_name(&hit.path), lines)
        .note(theme.say("why this result", "为什么是这个结果"))
        .or_say(when_empty, inside)
}
