//! The explorer's state, one file for each owner. Events come in, and effects go out.

mod commands;
pub(super) mod cursor;
pub(super) mod details;
pub(super) mod duplicates;
mod input;
mod new_note;
pub(super) mod outline;
mod overlay;
pub(super) mod preview;
pub(super) mod query;
pub(super) mod results;
mod trail;

use ratatui::layout::Rect;

use super::ask::{Answer, Ask, Deed};
use super::keys::Keymap;
use super::layout::{Areas, Needs, Pane, View};
use super::theme::{Locale, Theme};
use crate::folder::trash::{Seen, Trashed};
use crate::settings::interface::{Command, Interface};
use crate::{DocPath, Scope, Status, Topic};
use cursor::Cursor;
use details::Details;
use duplicates::DuplicatesView;
use outline::Outline;
pub(super) use overlay::Overlay;
use preview::Preview;
use query::QueryLine;
use results::ResultList;
use trail::Trail;

/// What the model cannot do itself.
#[derive(Debug, Clone, PartialEq)]
pub(super) enum Effect {
    Quit,
    Pick(DocPath),
    /// In the editor at a line, or in the system's viewer.
    Open(DocPath, u32),
    NewNote {
        path: DocPath,
        title: String,
    },
    CopyPath(DocPath),
    CopyText(String),
    Trash {
        file: Seen,
        stays: Seen,
    },
    Undo(Deed),
    Dismiss(DocPath, DocPath),
    Suspend,
}

/// The folder as a whole.
#[derive(Default)]
pub(super) struct Folder {
    /// As shown in the header.
    pub name: String,
    pub documents: usize,
    pub status: Status,
    /// Whether the index has been complete at any time. Until then, the best hit stays selected.
    pub has_settled: bool,
}

impl Folder {
    pub fn is_busy(&self) -> bool {
        !self.status.is_checked || self.status.indexing.is_some()
    }
}

pub(super) struct Looks {
    pub theme: Theme,
    pub keys: Keymap,
    pub interface: Interface,
    locale: Locale,
}

impl Looks {
    fn new(interface: Interface, locale: Locale) -> Self {
        Self { theme: Theme::new(&interface, locale), keys: Keymap::new(&interface), interface, locale }
    }
}

#[derive(Default)]
pub(super) struct TopicsView {
    /// None until they have been worked out.
    pub topics: Option<Vec<Topic>>,
    pub cursor: Cursor,
    /// In the selected topic's documents.
    pub documents: Cursor,
}

pub(super) struct Model {
    pub screen: Rect,
    pub looks: Looks,
    pub folder: Folder,
    pub is_picking: bool,
    pub view: View,
    pub focus: Pane,
    pub is_zoomed: bool,
    pub overlay: Option<Overlay>,
    /// Shown in the footer until the next key, with whether it is a failure.
    pub message: Option<(String, bool)>,
    pub query: QueryLine,
    pub results: ResultList,
    pub preview: Preview,
    pub details: Details,
    pub outline: Outline,
    pub duplicates: DuplicatesView,
    pub topics: TopicsView,
    /// Percent done of the duplicates or topics, while they take long.
    pub working: Option<u8>,
    pub trail: Trail,
    /// A command for the selected hit that came before the results of what had been typed.
    waiting: Option<Command>,
}

impl Model {
    pub fn new(
        screen: Rect,
        folder_name: String,
        interface: Interface,
        locale: Locale,
        query: String,
        is_picking: bool,
    ) -> Self {
        let mut model = Self {
            screen,
            looks: Looks::new(interface, locale),
            folder: Folder { name: folder_name, ..Folder::default() },
            is_picking,
            view: View::Search,
            focus: Pane::List,
            is_zoomed: false,
            overlay: None,
            message: None,
            query: QueryLine::default(),
            results: ResultList::default(),
            preview: Preview::default(),
            details: Details::default(),
            outline: Outline::default(),
            duplicates: DuplicatesView::default(),
            topics: TopicsView::default(),
            working: None,
            trail: Trail::default(),
            waiting: None,
        };
        model.query.set(&query);
        model.query_changed();
        model
    }

    pub fn areas(&self) -> Areas {
        let needs = Needs {
            view: self.view,
            focus: self.focus,
            is_zoomed: self.is_zoomed,
            is_browsing: self.query.is_blank() || matches!(self.focus, Pane::Folders | Pane::Tags),
            folders: self.outline.folders.rows.len(),
            tags: self.outline.tags.rows.len(),
            links: self.details.links.len(),
        };
        Areas::new(self.screen, &needs)
    }

    /// How many items fit in a pane.
    pub fn capacity(&self, areas: &Areas, pane: Pane) -> usize {
        let rows = usize::from(areas.inside(pane).height);
        match (self.view, pane) {
            (View::Search, Pane::List) => {
                rows.saturating_sub(self.results.extra_rows()) / self.results.rows_per_hit(rows)
            }
            (_, Pane::Similar) => rows / details::rows_per_neighbour(rows),
            _ => rows,
        }
        .max(1)
    }

    /// Brings cursors and scrolling in line with the screen, and says what the screen needs to know.
    pub fn settle(&mut self) -> Vec<Ask> {
        if !self.panes().contains(&self.focus) {
            self.focus = Pane::List;
        }
        let areas = self.areas();
        let (preview, theme) = (areas.inside(Pane::Preview), self.looks.theme);
        for (pane, _) in &areas.panes {
            let capacity = self.capacity(&areas, *pane);
            self.cursor(*pane).into_iter().for_each(|(cursor, len)| cursor.reveal(len, capacity));
        }
        let mut asks = Vec::new();
        match self.view {
            View::Search => {
                asks.push(Ask::Results(
                    self.results.settle(self.capacity(&areas, Pane::List), self.preview.mode == preview::Mode::Explain),
                ));
                let hit = self.results.selected();
                self.preview.follow(hit, &self.results.marker, self.results.is_settled());
                asks.extend(self.preview.settle(preview, theme).map(Ask::Page));
                match hit {
                    Some(hit) => asks.push(Ask::Details(hit.path.clone())),
                    None if self.results.is_settled() => self.details = Details::default(),
                    None => {}
                }
            }
            View::Duplicates => asks.extend(self.duplicates.settle(areas.inside(Pane::List), preview, theme)),
            View::Topics => asks.push(Ask::Topics),
        }
        // The first results come before everything else.
        asks.extend(self.results.has_answer().then_some(Ask::Outline));
        asks
    }

    /// The panes that Tab visits.
    pub fn panes(&self) -> Vec<Pane> {
        let is_browsing = self.query.is_blank() || matches!(self.focus, Pane::Folders | Pane::Tags);
        let is_search = self.view == View::Search;
        let panes = [
            (Pane::List, true),
            (Pane::Preview, true),
            (Pane::Keywords, is_search),
            (Pane::Similar, is_search),
            (Pane::Links, is_search && (!self.details.links.is_empty() || self.focus == Pane::Links)),
            (Pane::Folders, is_search && is_browsing && !self.outline.folders.rows.is_empty()),
            (Pane::Tags, is_search && is_browsing && !self.outline.tags.rows.is_empty()),
        ];
        panes.into_iter().filter(|(_, is_there)| *is_there).map(|(pane, _)| pane).collect()
    }

    /// The cursor of a pane that is a plain list, and the list's length.
    fn cursor(&mut self, pane: Pane) -> Option<(&mut Cursor, usize)> {
        let topics = self.topics.topics.as_deref().unwrap_or_default();
        Some(match (self.view, pane) {
            (View::Topics, Pane::List) => (&mut self.topics.cursor, topics.len()),
            (View::Topics, _) => {
                (&mut self.topics.documents, topics.get(self.topics.cursor.at).map_or(0, |topic| topic.paths.len()))
            }
            (_, Pane::List | Pane::Preview) => return None,
            (_, Pane::Keywords) => (&mut self.details.keywords_cursor, self.details.keywords.len()),
            (_, Pane::Similar) => (&mut self.details.similar_cursor, self.details.similar.len()),
            (_, Pane::Links) => (&mut self.details.links_cursor, self.details.links.len()),
            (_, Pane::Folders) => (&mut self.outline.folders.cursor, self.outline.folders.rows.len()),
            (_, Pane::Tags) => (&mut self.outline.tags.cursor, self.outline.tags.rows.len()),
        })
    }

    /// Whether this is one of the questions that a key raises, and is still open.
    pub fn awaits(&self, ask: &Ask) -> bool {
        match ask {
            Ask::Results(_) => !self.results.is_settled(),
            Ask::Page(ask) => self.preview.page.as_ref().is_none_or(|page| page.ask != *ask),
            Ask::Details(path) => !self.details.are_all_of(path),
            Ask::Outline | Ask::Duplicates { .. } | Ask::Topics | Ask::Diff(_) => false,
        }
    }

    pub fn receive(&mut self, answer: Answer) -> Vec<Effect> {
        let theme = self.looks.theme;
        match answer {
            Answer::Folder { is_new, documents, status, interface } => {
                if is_new {
                    self.results.folder_changed(self.folder.has_settled);
                }
                (self.folder.documents, self.folder.status) = (documents, status);
                self.folder.has_settled |= documents > 0 && self.folder.status.indexing.is_none();
                if interface != self.looks.interface {
                    self.looks = Looks::new(interface, self.looks.locale);
                }
            }
            Answer::Results { ticket, results, marker, anchor } => {
                self.results.receive(ticket, results, marker, anchor)
            }
            Answer::Page(page) => self.preview.receive(*page),
            Answer::Keywords(ref path, ..) | Answer::Similar(ref path, ..) | Answer::Suggestions(ref path, _) => {
                if self.results.selected().is_some_and(|hit| hit.path == *path) {
                    self.details.receive(answer);
                }
            }
            Answer::Outline { folders, tags, skipped } => {
                self.outline.receive(folders, tags, skipped);
                if let Scope::Folder(scope) = &self.results.scope
                    && !self.outline.folders.branches.iter().any(|branch| branch.path == *scope)
                {
                    self.tell(theme.say(
                        format!("{scope}/ is gone, so this is the whole folder."),
                        format!("{scope}/ 已不存在，现在显示整个文件夹。"),
                    ));
                    self.results.scope = Scope::Everything;
                    self.results.start(self.query.text(), None);
                }
            }
            Answer::Duplicates(groups) => {
                self.duplicates.receive(groups);
                self.working = None;
            }
            Answer::Topics(topics) => {
                // The selection follows the topic's documents.
                let before = self
                    .topics
                    .topics
                    .as_ref()
                    .and_then(|old| old.get(self.topics.cursor.at))
                    .map_or(&[][..], |topic| &topic.paths);
                let kept = |topic: &Topic| topic.paths.iter().filter(|path| before.binary_search(path).is_ok()).count();
                self.topics.cursor.at = (0..topics.len()).rev().max_by_key(|at| kept(&topics[*at])).unwrap_or(0);
                (self.topics.topics, self.working) = (Some(topics), None);
            }
            Answer::Working(percent) => self.working = Some(percent),
            Answer::Diff(diff) => self.duplicates.receive_diff(*diff),
            Answer::Done(deed) => {
                let undo = self.looks.keys.name(Command::Undo);
                self.tell(match &deed {
                    Deed::Trashed(Trashed { to, .. }) => {
                        theme.say(format!("Moved to {to}. {undo} undoes it."), format!("已移到 {to}。按 {undo} 撤销。"))
                    }
                    Deed::Dismissed(..) => theme.say(
                        format!("Marked as not duplicates, in .riffle/. {undo} undoes it."),
                        format!("已在 .riffle/ 中标记为不重复。按 {undo} 撤销。"),
                    ),
                });
                self.duplicates.done(deed);
            }
            Answer::Undone(deed) => {
                self.tell(theme.say(format!("Brought back {}", deed.path()), format!("已恢复 {}", deed.path())));
                self.duplicates.undone(&deed);
            }
            Answer::Created(path) => {
                self.query.remember();
                self.results.start(self.query.text(), Some(path.clone()));
                return vec![Effect::Open(path, 3)];
            }
            Answer::Nothing => {}
            Answer::History(history) => _ = self.query.history.splice(..0, history),
            Answer::Failed(reason) => (self.message, self.working) = (Some((reason, true)), None),
        }
        self.run_waiting()
    }

    fn tell(&mut self, message: impl Into<String>) {
        self.message = Some((message.into(), false));
    }

    fn query_changed(&mut self) {
        self.results.start(self.query.text(), None);
        (self.view, self.focus, self.is_zoomed, self.waiting) = (View::Search, Pane::List, false, None);
        self.trail.is_fresh = false;
    }

    /// How the scope is shown, if there is one.
    pub fn scope_name(&self) -> Option<String> {
        match &self.results.scope {
            Scope::Everything => None,
            Scope::Folder(folder) => Some(format!("{folder}/")),
            Scope::Tag(tag) => Some(format!("#{tag}")),
            Scope::Documents(_) => Some(self.results.topic.clone()),
        }
    }
}
