//! The folder's trees of subfolders and tags, and the files that it skips.

use std::collections::BTreeSet;

use super::cursor::Cursor;
use crate::{Branch, DocPath, Skip, Skipped};

#[derive(Default)]
pub(in crate::tui) struct Outline {
    pub folders: Tree,
    pub tags: Tree,
    pub skipped: Vec<Skipped>,
    pub binaries: usize,
}

impl Outline {
    pub fn receive(&mut self, folders: Vec<Branch>, tags: Vec<Branch>, mut skipped: Vec<Skipped>) {
        self.folders.change(|tree| tree.branches = folders);
        self.tags.change(|tree| tree.branches = tags);
        self.binaries = skipped.extract_if(.., |file| file.reason == Skip::Binary).count();
        self.skipped = skipped;
    }
}

#[derive(Default)]
pub(in crate::tui) struct Tree {
    /// Parents first.
    pub branches: Vec<Branch>,
    /// The numbers of the branches that are shown.
    pub rows: Vec<usize>,
    pub cursor: Cursor,
    open: BTreeSet<DocPath>,
}

impl Tree {
    pub fn selected(&self) -> Option<&Branch> {
        self.branches.get(*self.rows.get(self.cursor.at)?)
    }

    /// Whether a branch is open; None if nothing lies below it.
    pub fn is_open(&self, branch: usize) -> Option<bool> {
        let path = &self.branches[branch].path;
        self.branches.get(branch + 1).filter(|next| path.holds(next.path.as_bytes())).map(|_| self.open.contains(path))
    }

    /// Opens or closes the selected branch. Closing one that is closed goes up to its parent.
    pub fn set_open(&mut self, is_open: bool) {
        let Some(path) = self.selected().map(|branch| branch.path.clone()) else { return };
        if !is_open && self.is_open(self.rows[self.cursor.at]) != Some(true) {
            self.cursor.at =
                self.rows.iter().position(|row| self.branches[*row].path == path.parent()).unwrap_or(self.cursor.at);
        }
        self.change(|tree| _ = if is_open { tree.open.insert(path) } else { tree.open.remove(&path) });
    }

    fn change(&mut self, change: impl FnOnce(&mut Self)) {
        let selected = self.selected().map(|branch| branch.path.clone());
        change(self);
        let is_shown = |path: &DocPath| {
            std::iter::successors(Some(path.parent()), |above| Some(above.parent()))
                .take_while(|above| !above.is_root())
                .all(|above| self.open.contains(&above))
        };
        self.rows = (0..self.branches.len()).filter(|at| is_shown(&self.branches[*at].path)).collect();
        self.cursor.at = self
            .rows
            .iter()
            .position(|row| Some(&self.branches[*row].path) == selected.as_ref())
            .unwrap_or(self.cursor.at);
    }
}
