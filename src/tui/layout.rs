//! Where the panes stand. Drawing, paging and the mouse all go by this.

use ratatui::layout::{Constraint::*, Layout, Margin, Rect};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum View {
    Search,
    Duplicates,
    Topics,
}

pub(super) const VIEWS: [View; 3] = [View::Search, View::Duplicates, View::Topics];

/// In the order of Tab. Every view has a list and a preview.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Pane {
    List,
    Preview,
    Keywords,
    Similar,
    Links,
    Folders,
    Tags,
}

/// What the layout depends on.
pub(super) struct Needs {
    pub view: View,
    pub focus: Pane,
    pub is_zoomed: bool,
    pub is_browsing: bool,
    /// How many rows each has.
    pub folders: usize,
    pub tags: usize,
    pub links: usize,
}

pub(super) struct Areas {
    pub header: Rect,
    pub query: Rect,
    pub body: Rect,
    pub footer: Rect,
    pub panes: Vec<(Pane, Rect)>,
}

impl Areas {
    pub fn new(screen: Rect, needs: &Needs) -> Self {
        let query_height = u16::from(needs.view == View::Search);
        let [header, query, body, footer] =
            Layout::vertical([Length(1), Length(query_height), Fill(1), Length(1)]).areas(screen);
        let panes = match needs.view {
            _ if needs.is_zoomed => vec![(Pane::Preview, body)],
            View::Search if body.width >= 110 && body.height >= 17 => wide(body, needs),
            View::Search if body.width >= 72 && body.height >= 17 => compact(body, needs),
            View::Search => {
                let [list, other] = Layout::horizontal([Percentage(45), Fill(1)]).areas(body);
                vec![(Pane::List, list), (if needs.focus == Pane::List { Pane::Preview } else { needs.focus }, other)]
            }
            View::Duplicates => [Pane::List, Pane::Preview]
                .into_iter()
                .zip(Layout::vertical([Percentage(40), Fill(1)]).areas::<2>(body))
                .collect(),
            View::Topics => [Pane::List, Pane::Preview]
                .into_iter()
                .zip(Layout::horizontal([Percentage(60), Fill(1)]).areas::<2>(body))
                .collect(),
        };
        Self { header, query, body, footer, panes: panes.into_iter().filter(|(_, area)| !area.is_empty()).collect() }
    }

    /// The room inside a pane's border; empty for a pane that is not shown.
    pub fn inside(&self, pane: Pane) -> Rect {
        self.panes
            .iter()
            .find(|(shown, _)| *shown == pane)
            .map_or(Rect::ZERO, |(_, area)| area.inner(Margin::new(1, 1)))
    }
}

/// Three columns.
fn wide(body: Rect, needs: &Needs) -> Vec<(Pane, Rect)> {
    let [left, preview, right] = Layout::horizontal([Percentage(32), Fill(1), Percentage(25)]).areas(body);
    let height = |pane: Pane, rows: usize, is_shown: bool| {
        let most = body.height / if needs.focus == pane { 2 } else { 5 };
        Length(if is_shown && rows > 0 { (rows.min(999) as u16 + 2).min(most.max(4)) } else { 0 })
    };
    let [list, folders, tags] = Layout::vertical([
        Fill(1),
        height(Pane::Folders, needs.folders, needs.is_browsing),
        height(Pane::Tags, needs.tags, needs.is_browsing),
    ])
    .areas(left);
    let [keywords, similar, links] =
        Layout::vertical([Length((body.height / 3).min(17)), Fill(1), height(Pane::Links, needs.links, true)])
            .areas(right);
    vec![
        (Pane::List, list),
        (Pane::Preview, preview),
        (Pane::Keywords, keywords),
        (Pane::Similar, similar),
        (Pane::Links, links),
        (Pane::Folders, folders),
        (Pane::Tags, tags),
    ]
}

/// Two rows. Links share the place of Similar, and Tags that of Folders.
fn compact(body: Rect, needs: &Needs) -> Vec<(Pane, Rect)> {
    let is_below = !matches!(needs.focus, Pane::List | Pane::Preview);
    let [top, bottom] =
        Layout::vertical([Fill(1), Length(if is_below { body.height / 2 } else { (body.height / 3).max(7) })])
            .areas(body);
    let [list, preview] = Layout::horizontal([Percentage(45), Fill(1)]).areas(top);
    let tree_width = if needs.is_browsing && needs.folders + needs.tags > 0 { body.width / 10 * 3 } else { 0 };
    let keywords_width = if tree_width > 0 { body.width / 10 * 3 } else { list.width };
    let [tree, keywords, similar] =
        Layout::horizontal([Length(tree_width), Length(keywords_width), Fill(1)]).areas(bottom);
    let tree_pane = if needs.focus == Pane::Tags || needs.folders == 0 { Pane::Tags } else { Pane::Folders };
    let neighbours = if needs.focus == Pane::Links { Pane::Links } else { Pane::Similar };
    vec![
        (Pane::List, list),
        (Pane::Preview, preview),
        (Pane::Keywords, keywords),
        (neighbours, similar),
        (tree_pane, tree),
    ]
}
