//! What each command does.

use super::input::distance;
use super::preview::Mode;
use super::trail::Place;
use super::{Effect, Model, Overlay};
use crate::settings::interface::Command;
use crate::tui::layout::{Pane, VIEWS, View};
use crate::{DocPath, DuplicateKind, Scope, Sort};

const THRESHOLD_STEP: u8 = 5;
const LOWEST_THRESHOLD: u8 = 30;

fn next<T: Copy + PartialEq>(all: &[T], now: T, by: isize) -> T {
    let at = all.iter().position(|item| *item == now).unwrap_or(0);
    all[(at as isize + by).rem_euclid(all.len() as isize) as usize]
}

impl Model {
    pub(super) fn run(&mut self, command: Command) -> Vec<Effect> {
        let theme = self.looks.theme;
        match command {
            Command::Accept | Command::CopyPath | Command::CopyLink | Command::NewNote if self.is_hit_awaited() => {
                self.waiting = Some(command)
            }
            Command::Accept if self.are_details_awaited() => self.waiting = Some(command),
            Command::Trash if self.duplicates.pair().is_some() && self.duplicates.diff().is_none() => {
                self.waiting = Some(command)
            }
            Command::Up | Command::Down | Command::PageUp | Command::PageDown | Command::First | Command::Last => {
                let page = self.capacity(&self.areas(), self.focus).saturating_sub(1).max(1);
                self.step(self.focus, distance(command, page as isize).unwrap_or(0));
            }
            Command::ScrollUp => self.step(Pane::Preview, -3),
            Command::ScrollDown => self.step(Pane::Preview, 3),
            Command::NextPane => (self.focus, self.is_zoomed) = (next(&self.panes(), self.focus, 1), false),
            Command::PreviousPane => (self.focus, self.is_zoomed) = (next(&self.panes(), self.focus, -1), false),
            Command::NextView => self.show(next(&VIEWS, self.view, 1)),
            Command::Accept => return self.accept(),
            Command::Escape => return self.escape(),
            Command::Back | Command::Forward => self.retrace(command == Command::Back),
            Command::NextMatch | Command::PreviousMatch => {
                let by = if command == Command::NextMatch { 1 } else { -1 };
                if self.view == View::Search { self.preview.step_match(by) } else { self.duplicates.step_change(by) }
            }
            Command::Zoom => {
                self.is_zoomed = !self.is_zoomed;
                self.focus = if self.is_zoomed { Pane::Preview } else { Pane::List };
            }
            Command::Summary | Command::Explain => {
                self.preview.toggle(if command == Command::Summary { Mode::Summary } else { Mode::Explain });
                if self.areas().inside(Pane::Preview).is_empty() {
                    self.focus = Pane::List;
                }
            }
            Command::Sort => {
                // With no query there is no relevance, and the newest come first already.
                let now = if self.query.is_blank() && self.results.sort == Sort::Relevance {
                    Sort::Date
                } else {
                    self.results.sort
                };
                self.results.sort = next(&[Sort::Relevance, Sort::Date, Sort::Path], now, 1);
                self.results.start(self.query.text(), None);
            }
            Command::Browse => {
                let trees = [(Pane::Folders, &self.outline.folders), (Pane::Tags, &self.outline.tags)];
                let panes: Vec<_> = trees
                    .into_iter()
                    .filter(|(_, tree)| !tree.rows.is_empty())
                    .map(|(pane, _)| pane)
                    .chain([Pane::List])
                    .collect();
                if panes.len() == 1 {
                    self.tell(theme.say(
                        "There are no subfolders or tags. A #word in a note makes a tag.",
                        "没有子文件夹或标签。在笔记里写 #词语 即可添加标签。",
                    ));
                }
                (self.focus, self.is_zoomed) =
                    (if panes.contains(&self.focus) { next(&panes, self.focus, 1) } else { panes[0] }, false);
            }
            Command::Links => {
                (self.focus, self.is_zoomed) = (if self.focus == Pane::Links { Pane::List } else { Pane::Links }, false)
            }
            Command::ClearQuery => {
                // A second press clears the scope too.
                if self.query.text().is_empty() {
                    self.results.scope = Scope::Everything;
                }
                self.query.clear();
                self.query_changed();
            }
            Command::OlderQuery | Command::NewerQuery => {
                if self.query.recall(command == Command::OlderQuery) {
                    self.query_changed();
                } else if command == Command::OlderQuery {
                    self.tell(theme.say("No earlier query holds that.", "没有更早的匹配查询。"));
                }
            }
            Command::NewNote => return Vec::from_iter(self.new_note()),
            Command::CopyPath | Command::CopyLink => return Vec::from_iter(self.copy(command == Command::CopyLink)),
            Command::Trash => self.offer_trash(),
            Command::Undo => match self.duplicates.undoable.last() {
                Some(deed) => return vec![Effect::Undo(deed.clone())],
                None => self.tell(theme.say(
                    "Nothing to undo. Files moved earlier are in .trash/.",
                    "没有可撤销的操作。以前移走的文件在 .trash/ 里。",
                )),
            },
            Command::Dismiss => {
                return Vec::from_iter(self.duplicates.pair().map(|[a, b]| Effect::Dismiss(a.clone(), b.clone())));
            }
            Command::Looser => {
                self.duplicates.percent = (self.duplicates.percent - THRESHOLD_STEP).max(LOWEST_THRESHOLD)
            }
            Command::Stricter => self.duplicates.percent = (self.duplicates.percent + THRESHOLD_STEP).min(100),
            Command::Skipped => self.overlay = Some(Overlay::Skipped(0)),
            Command::Help => self.overlay = Some(Overlay::Help(0)),
            Command::Suspend => return vec![Effect::Suspend],
            Command::Quit => return vec![Effect::Quit],
        }
        Vec::new()
    }

    pub(super) fn show(&mut self, view: View) {
        self.waiting = None;
        (self.view, self.focus, self.is_zoomed, self.working) = (view, Pane::List, false, None);
    }

    pub(super) fn step(&mut self, pane: Pane, by: isize) {
        // Whoever moves on through the results has found the query worth something.
        self.query.remember();
        match (self.view, pane) {
            (View::Search, Pane::List) => self.results.step(by),
            (View::Search, Pane::Preview) => self.preview.scroll(by),
            (View::Duplicates, Pane::List) => self.duplicates.cursor.step(by, self.duplicates.rows.len()),
            (View::Duplicates, _) => self.duplicates.diff_top = self.duplicates.diff_top.saturating_add_signed(by),
            _ => self.cursor(pane).into_iter().for_each(|(cursor, len)| cursor.step(by, len)),
        }
        if (self.view, pane) == (View::Topics, Pane::List) {
            self.topics.documents = Default::default();
        }
    }

    /// Esc is pressed by reflex, so it never quits and never loses a query.
    fn escape(&mut self) -> Vec<Effect> {
        self.waiting = None;
        if self.is_zoomed {
            (self.is_zoomed, self.focus) = (false, Pane::List);
        } else if self.view == View::Search && self.preview.mode != Mode::Text {
            self.preview.toggle(self.preview.mode);
        } else if self.is_picking {
            return vec![Effect::Quit];
        } else if self.view == View::Search && self.trail.is_fresh && self.trail.can_go_back() {
            self.retrace(true);
        } else if self.focus != Pane::List {
            self.focus = Pane::List;
        } else if self.view != View::Search {
            self.show(View::Search);
        } else if self.results.scope != Scope::Everything {
            self.results.scope = Scope::Everything;
            self.results.start(self.query.text(), self.results.selected().map(|hit| hit.path.clone()));
        }
        Vec::new()
    }

    fn accept(&mut self) -> Vec<Effect> {
        let (here, details) = (self.place(), &self.details);
        let scoped = |scope| Place { view: View::Search, focus: Pane::List, scope, selected: None, ..here.clone() };
        match (self.view, self.focus) {
            (View::Search, Pane::List | Pane::Preview) => return self.open_hit(),
            (View::Duplicates, focus) => {
                return Vec::from_iter(
                    self.duplicates.pair().map(|pair| self.open(pair[usize::from(focus == Pane::Preview)].clone(), 1)),
                );
            }
            (View::Topics, focus) => {
                if let Some(topic) = self.topics.topics.as_ref().and_then(|topics| topics.get(self.topics.cursor.at)) {
                    let name = topic.keywords.iter().take(2).cloned().collect::<Vec<_>>().join(", ");
                    let selected =
                        topic.paths.get(self.topics.documents.at).filter(|_| focus == Pane::Preview).cloned();
                    let name =
                        if name.is_empty() { self.looks.theme.say("on their own", "未归类").into() } else { name };
                    self.jump(Place {
                        query: String::new(),
                        topic: name,
                        selected,
                        ..scoped(Scope::Documents(topic.paths.clone().into()))
                    });
                }
            }
            (_, Pane::Keywords) => {
                if let Some(keyword) = details.keywords.get(details.keywords_cursor.at) {
                    let quote = if keyword.text.contains(' ') { "\"" } else { "" };
                    let query =
                        format!("{} {quote}{}{quote} ", here.query.trim_end(), keyword.text).trim_start().to_owned();
                    self.jump(Place { query, ..scoped(here.scope.clone()) });
                }
            }
            (_, Pane::Similar) => {
                let path = details.similar.get(details.similar_cursor.at).map(|other| other.path.clone());
                path.into_iter().for_each(|path| self.jump_to_document(path));
            }
            (_, Pane::Links) => {
                if let Some(note) = details.links.get(details.links_cursor.at).map(|link| link.note.clone()) {
                    self.jump_to_document(note.path.clone());
                    self.preview.arrival = note.offset.map(|offset| (note.path, offset));
                }
            }
            (_, pane @ (Pane::Folders | Pane::Tags)) => {
                let tree = if pane == Pane::Folders { &mut self.outline.folders } else { &mut self.outline.tags };
                tree.set_open(true);
                if let Some(path) = tree.selected().map(|branch| branch.path.clone()) {
                    self.jump(scoped(if pane == Pane::Folders {
                        Scope::Folder(path)
                    } else {
                        Scope::Tag(path.to_string())
                    }));
                }
            }
        }
        Vec::new()
    }

    /// Whether the selected hit may not yet be the one for what was typed.
    fn is_hit_awaited(&self) -> bool {
        let is_missing = self.results.selected().is_none() || self.is_picking && !self.folder.has_settled;
        self.view == View::Search && is_missing && (!self.results.is_settled() || self.folder.is_busy())
    }

    /// Whether the focused list is still that of the document which was selected before.
    fn are_details_awaited(&self) -> bool {
        let shown = match self.focus {
            Pane::Keywords | Pane::Links => &self.details.keywords_of,
            Pane::Similar => &self.details.similar_of,
            _ => return false,
        };
        self.results.selected().is_some_and(|hit| Some(&hit.path) != shown.as_ref())
    }

    pub(super) fn run_waiting(&mut self) -> Vec<Effect> {
        self.waiting.take().map_or_default(|command| self.run(command))
    }

    fn open_hit(&mut self) -> Vec<Effect> {
        let Some(hit) = self.results.selected() else { return Vec::new() };
        let line = self.preview.line(&hit.path, self.areas().inside(Pane::Preview).height.into()).unwrap_or(hit.line);
        let open = self.open(hit.path.clone(), line);
        self.query.remember();
        vec![open]
    }

    fn open(&self, path: DocPath, line: u32) -> Effect {
        if self.is_picking { Effect::Pick(path) } else { Effect::Open(path, line) }
    }

    fn copy(&mut self, as_link: bool) -> Option<Effect> {
        let path = match (self.view, self.focus) {
            (View::Search, Pane::Similar) => &self.details.similar.get(self.details.similar_cursor.at)?.path,
            (View::Search, Pane::Links) => &self.details.links.get(self.details.links_cursor.at)?.note.path,
            (View::Search, _) => &self.results.selected()?.path,
            (View::Duplicates, _) => self.duplicates.pair()?[0],
            (View::Topics, _) => {
                self.topics.topics.as_ref()?.get(self.topics.cursor.at)?.paths.get(self.topics.documents.at)?
            }
        };
        let extension = Some(path.extension()).filter(|extension| !extension.is_empty() && extension != "md");
        let link = format!("[[{}{}]]", path.stem(), extension.map_or_default(|extension| format!(".{extension}")));
        let (shown, effect) = if as_link {
            (link.clone(), Effect::CopyText(link))
        } else {
            (path.to_string(), Effect::CopyPath(path.clone()))
        };
        self.tell(
            self.looks
                .theme
                .say(format!("Sent to the terminal's clipboard: {shown}"), format!("已发送到终端剪贴板：{shown}")),
        );
        Some(effect)
    }

    fn offer_trash(&mut self) {
        let is_template = self
            .duplicates
            .file(self.duplicates.cursor.at)
            .is_some_and(|(group, _)| group.kind == DuplicateKind::Template);
        if is_template {
            self.tell(self.looks.theme.say(
                "Notes on one template each have content of their own, and are not removed.",
                "同一模板的笔记各有自己的内容，不提供移除。",
            ));
        } else if let Some(diff) = self.duplicates.diff() {
            let [file, stays] = diff.seen.clone();
            self.overlay = Some(Overlay::ConfirmTrash { file, stays, unique: diff.unique });
        }
    }
}
