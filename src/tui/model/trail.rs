//! The way back from every jump, and forward again.

use super::Model;
use crate::tui::layout::{Pane, View};
use crate::{DocPath, Scope};

#[derive(Clone)]
pub(super) struct Place {
    pub view: View,
    pub focus: Pane,
    pub query: String,
    pub scope: Scope,
    pub topic: String,
    pub selected: Option<DocPath>,
}

#[derive(Default)]
pub(in crate::tui) struct Trail {
    back: Vec<Place>,
    forward: Vec<Place>,
    /// Whether nothing has been typed since the last jump, so that Esc can undo it and lose nothing.
    pub is_fresh: bool,
}

impl Trail {
    /// The note from which the user has just jumped to another.
    pub fn origin(&self) -> Option<String> {
        let from =
            self.back.last().filter(|from| self.is_fresh && matches!(from.focus, Pane::Similar | Pane::Links))?;
        from.selected.as_ref().map(DocPath::stem)
    }

    pub fn can_go_back(&self) -> bool {
        !self.back.is_empty()
    }
}

impl Model {
    pub(super) fn place(&self) -> Place {
        let (scope, topic, selected) =
            (self.results.scope.clone(), self.results.topic.clone(), self.results.selected_or_awaited().cloned());
        Place { view: self.view, focus: self.focus, query: self.query.text().into(), scope, topic, selected }
    }

    fn arrive(&mut self, place: Place) {
        self.query.set(&place.query);
        (self.view, self.focus, self.results.scope, self.results.topic) =
            (place.view, place.focus, place.scope, place.topic);
        self.results.start(&place.query, place.selected);
        (self.is_zoomed, self.trail.is_fresh) = (false, true);
    }

    pub(super) fn jump(&mut self, place: Place) {
        self.query.remember();
        self.trail.back.push(self.place());
        self.trail.forward.clear();
        self.arrive(place);
    }

    /// Selects a document in the list of the whole folder.
    pub(super) fn jump_to_document(&mut self, path: DocPath) {
        self.jump(Place { query: String::new(), scope: Scope::Everything, selected: Some(path), ..self.place() });
    }

    pub(super) fn retrace(&mut self, is_back: bool) {
        let here = self.place();
        let Trail { back, forward, .. } = &mut self.trail;
        let (from, to) = if is_back { (back, forward) } else { (forward, back) };
        if let Some(place) = from.pop() {
            to.push(here);
            self.arrive(place);
        }
    }
}
