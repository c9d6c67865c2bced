//! Keys, pastes and the mouse, turned into commands and edits.

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::{Position, Rect};
use tui_input::InputRequest;

use super::{Effect, Model, Overlay};
use crate::settings::interface::Command;
use crate::tui::keys::Section;
use crate::tui::layout::{Pane, VIEWS, View};
use crate::tui::theme::Theme;

const WHEEL_ROWS: isize = 3;

impl View {
    pub(in crate::tui) fn name(self, theme: &Theme) -> &'static str {
        match self {
            Self::Search => theme.say("Search", "搜索"),
            Self::Duplicates => theme.say("Duplicates", "重复"),
            Self::Topics => theme.say("Topics", "主题"),
        }
    }
}

impl Model {
    pub fn handle(&mut self, event: Event) -> Vec<Effect> {
        match event {
            Event::Key(key) if !key.is_release() => {
                self.message = None;
                return self.key(key);
            }
            Event::Paste(text) if self.overlay.is_none() => {
                self.query.insert(text.trim_end_matches(['\r', '\n']));
                self.query_changed();
            }
            Event::Mouse(mouse) => return self.mouse(mouse),
            Event::Resize(width, height) => self.screen = Rect::new(0, 0, width, height),
            _ => {}
        }
        Vec::new()
    }

    fn key(&mut self, key: KeyEvent) -> Vec<Effect> {
        let section = match self.view {
            View::Search => Section::Search,
            View::Duplicates => Section::Duplicates,
            View::Topics => Section::Everywhere,
        };
        // Whatever the settings say, there is a way out.
        let is_interrupt = key.modifiers == KeyModifiers::CONTROL && key.code == KeyCode::Char('c');
        let is_only_way = || is_interrupt && self.looks.keys.keys(Command::Quit).is_empty();
        let command = if is_only_way() { Some(Command::Quit) } else { self.looks.keys.command(key.into(), section) };
        self.waiting.take_if(|waiting| *waiting == Command::Trash);
        if self.overlay.is_some() && !matches!(command, Some(Command::Quit | Command::Suspend)) {
            return self.overlay_key(key, command);
        }
        // Where the caret has nowhere to go, these keys serve the pane.
        let is_for_pane = self.focus != Pane::List || self.query.text().is_empty() || self.view != View::Search;
        let tree = match self.focus {
            Pane::Folders => Some(&mut self.outline.folders),
            Pane::Tags => Some(&mut self.outline.tags),
            _ => None,
        };
        match (command, key.code, tree) {
            (Some(command), ..) => return self.run(command),
            (_, KeyCode::Home, _) if is_for_pane => return self.run(Command::First),
            (_, KeyCode::End, _) if is_for_pane => return self.run(Command::Last),
            (_, KeyCode::Left | KeyCode::Right, Some(tree)) => tree.set_open(key.code == KeyCode::Right),
            _ => self.edit_query(key),
        }
        Vec::new()
    }

    fn edit_query(&mut self, key: KeyEvent) {
        if let Some(rest) =
            self.query.completion(&self.outline).filter(|_| key.code == KeyCode::Right && self.view == View::Search)
        {
            self.query.insert(&rest);
            return self.query_changed();
        }
        // The input library binds these to Meta, which terminals do not send.
        let request = match (key.modifiers, key.code) {
            (KeyModifiers::ALT, KeyCode::Char('b')) => Some(InputRequest::GoToPrevWord),
            (KeyModifiers::ALT, KeyCode::Char('f')) => Some(InputRequest::GoToNextWord),
            (KeyModifiers::ALT, KeyCode::Char('d')) => Some(InputRequest::DeleteNextWord),
            (KeyModifiers::CONTROL, KeyCode::Char('d')) => Some(InputRequest::DeleteNextChar),
            _ => tui_input::backend::crossterm::to_input_request(&Event::Key(key)),
        };
        let is_harmless =
            |request: &InputRequest| !matches!(request, InputRequest::InsertChar(c) if crate::display::is_unsafe(*c));
        if request.filter(is_harmless).is_some_and(|request| self.query.edit(request)) {
            self.query_changed();
        }
    }

    fn overlay_key(&mut self, key: KeyEvent, command: Option<Command>) -> Vec<Effect> {
        let page = self.screen.height.saturating_sub(6).max(1) as isize;
        match (self.overlay.take(), command.and_then(|command| distance(command, page))) {
            (Some(Overlay::ConfirmTrash { file, stays, .. }), _)
                if command == Some(Command::Accept) || matches!(key.code, KeyCode::Char('y' | 'Y')) =>
            {
                return vec![Effect::Trash { file, stays }];
            }
            (Some(overlay @ (Overlay::Help(_) | Overlay::Skipped(_))), Some(by)) => {
                self.overlay = Some(overlay);
                self.scroll_overlay(by);
            }
            (Some(Overlay::Help(_) | Overlay::Skipped(_)), _) if command.is_none() => self.edit_query(key),
            (Some(Overlay::Help(_)), _) if command == Some(Command::Skipped) => return self.run(Command::Skipped),
            _ => {}
        }
        Vec::new()
    }

    fn scroll_overlay(&mut self, by: isize) {
        let last = self.overlay_lines().len().saturating_sub(self.overlay_area().height.saturating_sub(2).into());
        if let Some(Overlay::Help(top) | Overlay::Skipped(top)) = &mut self.overlay {
            *top = top.saturating_add_signed(by).min(last);
        }
    }

    /// Where each view's name stands in the header.
    pub fn tabs(&self) -> Vec<(View, Rect)> {
        let name_width = ratatui::text::Span::from(&self.folder.name).width().min(usize::from(self.screen.width / 5));
        let mut x = " riffle  ".len() as u16 + if self.screen.width >= 72 { name_width as u16 + 2 } else { 0 };
        let tab = |view: View| {
            let width = ratatui::text::Span::from(view.name(&self.looks.theme)).width() as u16 + 2;
            x += width;
            (view, Rect::new(x - width, 0, width, 1).intersection(self.screen))
        };
        VIEWS.map(tab).into()
    }

    fn mouse(&mut self, mouse: MouseEvent) -> Vec<Effect> {
        let (areas, position) = (self.areas(), Position::new(mouse.column, mouse.row));
        let pane = areas.panes.iter().find(|(_, area)| area.contains(position)).map(|(pane, _)| *pane);
        let wheel = match mouse.kind {
            MouseEventKind::ScrollUp => -1,
            MouseEventKind::ScrollDown => 1,
            MouseEventKind::Down(MouseButton::Left) => 0,
            _ => return Vec::new(),
        };
        self.message = None;
        match (wheel, pane) {
            (0, _) if self.overlay.is_some() => self.overlay = None,
            _ if self.overlay.is_some() => self.scroll_overlay(wheel * WHEEL_ROWS),
            (0, Some(pane)) => return self.click(pane, areas.inside(pane), position),
            (0, None) => {
                self.tabs().into_iter().filter(|(_, tab)| tab.contains(position)).for_each(|(view, _)| self.show(view))
            }
            (_, Some(pane)) => self.step(pane, if pane == Pane::Preview { wheel * WHEEL_ROWS } else { wheel }),
            (_, None) => {}
        }
        Vec::new()
    }

    /// A click selects, and a click on what is selected accepts it.
    fn click(&mut self, pane: Pane, inside: Rect, position: Position) -> Vec<Effect> {
        let had_focus = std::mem::replace(&mut self.focus, pane) == pane;
        let (row, rows) = (usize::from(position.y.saturating_sub(inside.y)), usize::from(inside.height));
        let clicked = match (self.view, pane) {
            _ if !inside.contains(position) => None,
            (View::Search, Pane::List) => self
                .results
                .slots(rows)
                .get(row)
                .and_then(|slot| slot.rank())
                .map(|rank| (rank, self.results.cursor.at)),
            (View::Duplicates, Pane::List) => self
                .duplicates
                .slots(rows)
                .get(row)
                .and_then(|slot| slot.rank())
                .map(|at| (at, self.duplicates.cursor.at)),
            _ => {
                let each = if pane == Pane::Similar { super::details::rows_per_neighbour(rows) } else { 1 };
                self.cursor(pane)
                    .filter(|(cursor, len)| cursor.top + row / each < *len)
                    .map(|(cursor, _)| (cursor.top + row / each, cursor.at))
            }
        };
        match clicked {
            Some((item, selected)) if item == selected && had_focus => return self.run(Command::Accept),
            Some((item, selected)) => self.step(pane, item as isize - selected as isize),
            None => {}
        }
        Vec::new()
    }
}

/// How far a command moves, if it is one that moves.
pub(super) fn distance(command: Command, page: isize) -> Option<isize> {
    Some(match command {
        Command::Up => -1,
        Command::Down => 1,
        Command::PageUp => -page,
        Command::PageDown => page,
        Command::First => isize::MIN,
        Command::Last => isize::MAX,
        _ => return None,
    })
}
