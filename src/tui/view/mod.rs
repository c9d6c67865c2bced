//! Draws the model, one file for each pane.

mod bars;
mod details;
mod duplicates;
mod parts;
mod preview;
mod results;
mod topics;

use ratatui::Frame;
use ratatui::layout::Margin;
use ratatui::widgets::Clear;

use super::layout::{Pane, View};
use super::model::{Model, Overlay};
use parts::Panel;

/// `now` is in seconds since 1970.
pub(super) fn draw(frame: &mut Frame, model: &Model, now: i64) {
    // The terminal has just been resized, and the event that says so is on its way.
    if frame.area() != model.screen {
        return;
    }
    let areas = model.areas();
    bars::header(frame, model, areas.header);
    for &(pane, area) in &areas.panes {
        let inside = area.inner(Margin::new(1, 1));
        let panel = match (model.view, pane) {
            (View::Search, Pane::List) => results::panel(model, inside, now),
            (View::Search, Pane::Preview) => preview::panel(model, inside),
            (View::Duplicates, Pane::List) => duplicates::groups(model, inside),
            (View::Duplicates, _) => duplicates::difference(model, inside),
            (View::Topics, Pane::List) => topics::list_of_topics(model, inside),
            (View::Topics, _) => topics::documents(model, inside),
            (_, Pane::Keywords) => details::keywords(model, inside),
            (_, Pane::Similar) => details::similar(model, inside, areas.inside(Pane::Links).is_empty()),
            (_, Pane::Links) => details::links(model, inside),
            (_, Pane::Folders | Pane::Tags) => details::tree(model, pane, inside, &areas),
        };
        panel.draw(frame, area, &model.looks.theme, model.focus == pane && model.overlay.is_none());
    }
    bars::footer(frame, model, areas.footer);
    if let Some(overlay) = &model.overlay {
        draw_overlay(frame, model, overlay);
    }
    bars::query(frame, model, areas.query);
}

fn draw_overlay(frame: &mut Frame, model: &Model, overlay: &Overlay) {
    let (theme, area, lines) = (&model.looks.theme, model.overlay_area(), model.overlay_lines());
    let (title, top) = match overlay {
        Overlay::Help(top) => (theme.say("Keys", "按键"), *top),
        Overlay::Skipped(top) => (theme.say("Skipped files", "跳过的文件"), *top),
        Overlay::ConfirmTrash { .. } => (theme.say("Move to .trash/?", "移到 .trash/？"), 0),
    };
    let has_more = lines.len() > top + usize::from(area.height.saturating_sub(2));
    let panel = Panel::new(title, parts::indented(lines.into_iter().skip(top))).note(if has_more {
        theme.say("↓ more", "↓ 更多")
    } else {
        ""
    });
    // A wide character that reaches under the left edge would hide the border.
    frame.render_widget(Clear, area.outer(Margin::new(1, 0)).intersection(frame.area()));
    panel.draw(frame, area, theme, true);
}
