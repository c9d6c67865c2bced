//! The Duplicates view: groups of files, and the difference between two of them.

use ratatui::layout::Rect;

use super::cursor::{Cursor, Slot};
use crate::tui::ask::{Ask, Deed, Diff, DiffAsk};
use crate::tui::theme::Theme;
use crate::{DEFAULT_THRESHOLD, DocPath, Duplicate, Duplicates};

/// How many other members are searched for the selected file's words.
const COPIES_READ: usize = 20;

pub(in crate::tui) struct DuplicatesView {
    /// None until they have been worked out.
    pub groups: Option<Vec<Duplicates>>,
    /// Each file's group and its place in it.
    pub rows: Vec<(usize, usize)>,
    pub cursor: Cursor,
    /// The threshold.
    pub percent: u8,
    /// Counts the changes to the dismissed pairs, which no event reports.
    pub revision: u32,
    diff: Option<Diff>,
    pub diff_top: usize,
    /// The number of the difference that was last stepped to.
    pub change: usize,
    /// Oldest first.
    pub undoable: Vec<Deed>,
    /// The file to select when it turns up.
    awaited: Option<DocPath>,
}

impl Default for DuplicatesView {
    fn default() -> Self {
        let (groups, rows, cursor, diff, undoable, awaited) = Default::default();
        Self {
            groups,
            rows,
            cursor,
            percent: (DEFAULT_THRESHOLD * 100.0) as u8,
            revision: 0,
            diff,
            diff_top: 0,
            change: 0,
            undoable,
            awaited,
        }
    }
}

impl DuplicatesView {
    pub fn file(&self, row: usize) -> Option<(&Duplicates, &Duplicate)> {
        let (group, file) = *self.rows.get(row)?;
        let group = &self.groups.as_ref()?[group];
        Some((group, &group.files[file]))
    }

    /// The selected file, and the member that it is compared with.
    pub fn pair(&self) -> Option<[&DocPath; 2]> {
        let (group, file) = self.file(self.cursor.at)?;
        let matches_it =
            |other: &&Duplicate| other.likeness.as_ref().is_some_and(|likeness| likeness.other == file.path);
        let first_partner = || &group.files.iter().find(matches_it).unwrap_or(&group.files[1]).path;
        Some([&file.path, file.likeness.as_ref().map_or_else(first_partner, |likeness| &likeness.other)])
    }

    /// The last difference received, which stays up until the next.
    pub fn shown_diff(&self) -> Option<&Diff> {
        self.diff.as_ref().filter(|_| !self.rows.is_empty())
    }

    /// The difference, if it is that of the selected pair.
    pub fn diff(&self) -> Option<&Diff> {
        self.diff.as_ref().filter(|diff| self.pair() == Some([&diff.ask.paths[0], &diff.ask.paths[1]]))
    }

    /// What each row shows: the files, each group under a heading.
    pub fn slots(&self, rows: usize) -> Vec<Slot> {
        let slots = |at: usize| (self.rows[at].1 == 0).then_some(Slot::Heading(at)).into_iter().chain([Slot::Item(at)]);
        (self.cursor.top..self.rows.len()).flat_map(slots).take(rows).collect()
    }

    pub fn settle(&mut self, list: Rect, area: Rect, theme: Theme) -> Vec<Ask> {
        // Headings take rows too, so the list may need to scroll further than one of files alone.
        self.cursor.reveal(self.rows.len() + self.groups.as_ref().map_or(0, Vec::len), list.height.into());
        while self.cursor.top < self.cursor.at && !self.slots(list.height.into()).contains(&Slot::Item(self.cursor.at))
        {
            self.cursor.top += 1;
        }
        self.diff_top = self
            .diff_top
            .min(self.diff.as_ref().map_or(0, |diff| (diff.rows.len() + 1).saturating_sub(area.height.into())));
        let diff = self.file(self.cursor.at).zip(self.pair()).map(|((group, _), pair)| {
            let rest = group.files.iter().map(|file| &file.path).filter(|path| !pair.contains(path)).take(COPIES_READ);
            Ask::Diff(DiffAsk { paths: pair.into_iter().chain(rest).cloned().collect(), width: area.width, theme })
        });
        diff.into_iter().chain([Ask::Duplicates { percent: self.percent, revision: self.revision }]).collect()
    }

    pub fn receive(&mut self, groups: Vec<Duplicates>) {
        let selected = self.file(self.cursor.at).map(|(group, file)| (group.kind, file.path.clone()));
        self.rows = groups
            .iter()
            .enumerate()
            .flat_map(|(at, group)| (0..group.files.len()).map(move |file| (at, file)))
            .collect();
        self.groups = Some(groups);
        let rows_of = |path: DocPath| {
            (0..self.rows.len())
                .filter(|row| self.file(*row).is_some_and(|(_, file)| file.path == path))
                .collect::<Vec<_>>()
        };
        let awaited = self.awaited.clone().and_then(|path| rows_of(path).first().copied());
        // A file may be in a group of each kind.
        let kept = selected.and_then(|(kind, path)| {
            rows_of(path).into_iter().min_by_key(|row| self.file(*row).map(|(group, _)| group.kind != kind))
        });
        self.awaited.take_if(|_| awaited.is_some());
        match awaited.or(kept) {
            Some(row) => self.cursor.slide_to(row),
            None => {
                // A group's first file is its likely original, and not the one to offer for removal.
                self.cursor.step(0, self.rows.len());
                self.cursor.at += usize::from(self.rows.get(self.cursor.at).is_some_and(|(_, file)| *file == 0));
            }
        }
    }

    pub fn receive_diff(&mut self, diff: Diff) {
        if self.diff.as_ref().is_none_or(|old| old.ask.paths[..2] != diff.ask.paths[..2]) {
            (self.diff_top, self.change) = (0, 0);
        }
        self.diff = Some(diff);
    }

    pub fn step_change(&mut self, by: isize) {
        if let Some(changes) = self.diff.as_ref().map(|diff| &diff.changes).filter(|changes| !changes.is_empty()) {
            self.change = (self.change as isize + by).rem_euclid(changes.len() as isize) as usize;
            self.diff_top = changes[self.change].saturating_sub(1);
        }
    }

    pub fn done(&mut self, deed: Deed) {
        match &deed {
            Deed::Trashed(trashed) => self.leave_out(&trashed.from),
            Deed::Dismissed(..) => self.revision += 1,
        }
        self.undoable.push(deed);
    }

    pub fn undone(&mut self, deed: &Deed) {
        self.undoable.retain(|other| other != deed);
        (self.awaited, self.revision) = (Some(deed.path().clone()), self.revision + 1);
    }

    /// The file leaves the list at once, well before the groups have been worked out again.
    fn leave_out(&mut self, path: &DocPath) {
        let mut groups = self.groups.clone().unwrap_or_default();
        for group in &mut groups {
            group.files.retain(|file| file.path != *path);
            group.files.iter_mut().for_each(|file| _ = file.likeness.take_if(|likeness| likeness.other == *path));
        }
        groups.retain(|group| group.files.len() > 1 && group.files[1..].iter().all(|file| file.likeness.is_some()));
        self.receive(groups);
    }
}
