//! The list of hits. It holds only a window of them, around the selection.

use std::sync::Arc;

use super::cursor::{Cursor, Slot};
use crate::search::Marker;
use crate::tui::ask::ResultsAsk;
use crate::{DocPath, Hit, Request, Results, Scope, Sort};

const RESCUES_SHOWN: usize = 2;

#[derive(Default)]
pub(in crate::tui) struct ResultList {
    pub scope: Scope,
    /// The name of the scope, when that is a topic.
    pub topic: String,
    pub sort: Sort,
    /// Counts ranks.
    pub cursor: Cursor,
    /// The last answer, which stays up until the next.
    pub results: Results,
    pub failure: Option<String>,
    pub marker: Arc<Marker>,
    query: String,
    /// The documents to keep selected, in order of preference.
    anchors: Vec<DocPath>,
    /// The selected document has just gone. An editor that saves by renaming will bring it back.
    lost: Option<DocPath>,
    /// None when something has changed that needs a new one.
    ask: Option<ResultsAsk>,
    issued: u64,
    answered: u64,
    /// Answers to earlier tickets are for another query.
    first_of_query: u64,
}

impl ResultList {
    /// Starts on another query, scope or order.
    pub fn start(&mut self, query: &str, selected: Option<DocPath>) {
        (self.query, self.anchors, self.lost) = (query.into(), Vec::from_iter(selected), None);
        (self.cursor, self.ask, self.first_of_query) = (Cursor { at: 0, top: 0 }, None, self.issued + 1);
    }

    /// With `keeps_selection`, the selection stays on its document; it does anyway once the user has moved it.
    pub fn folder_changed(&mut self, keeps_selection: bool) {
        if self.is_of_this_query() && (keeps_selection || self.cursor.at > 0) {
            self.anchors = self.lost.take().into_iter().chain(self.selected().map(|hit| hit.path.clone())).collect();
        }
        self.ask = None;
    }

    pub fn has_answer(&self) -> bool {
        self.answered > 0
    }

    fn is_of_this_query(&self) -> bool {
        self.answered >= self.first_of_query
    }

    /// Whether no answer is awaited.
    pub fn is_settled(&self) -> bool {
        self.ask.is_some() && self.answered == self.issued
    }

    pub fn hit(&self, rank: usize) -> Option<&Hit> {
        self.results.hits.get(rank.checked_sub(self.results.offset)?)
    }

    /// The selected document, or the one that will be once the hits are in.
    pub fn selected_or_awaited(&self) -> Option<&DocPath> {
        self.selected().map(|hit| &hit.path).or(self.anchors.first())
    }

    /// None while the hits of a new query are awaited.
    pub fn selected(&self) -> Option<&Hit> {
        self.hit(self.cursor.at).filter(|_| self.is_of_this_query())
    }

    /// What each row shows. The last hits stay up until the next ones are in.
    pub fn slots(&self, rows: usize) -> Vec<Slot> {
        let mut slots: Vec<_> = (0..self.results.rescues.len().min(RESCUES_SHOWN)).map(Slot::Note).collect();
        let top = if self.hit(self.cursor.top).is_some() { self.cursor.top } else { self.results.offset };
        for rank in (top..top + rows).take_while(|rank| self.hit(*rank).is_some()) {
            slots.extend((rank == self.results.whole).then_some(Slot::Heading(rank)));
            slots.extend([Slot::Item(rank), Slot::Detail(rank)].into_iter().take(self.rows_per_hit(rows)));
        }
        slots.truncate(rows);
        slots
    }

    /// Rows that hold no hit.
    pub fn extra_rows(&self) -> usize {
        usize::from(self.results.whole < self.results.total) + self.results.rescues.len().min(RESCUES_SHOWN)
    }

    /// A snippet is worth a row when there is a match to show, or room to spare.
    pub fn rows_per_hit(&self, rows: usize) -> usize {
        if rows >= 4 && !self.results.query.trim().is_empty() || rows >= 30 { 2 } else { 1 }
    }

    pub fn step(&mut self, by: isize) {
        // Keys typed ahead of the answer count too.
        self.cursor.step(by, if self.is_of_this_query() { self.results.total } else { usize::MAX / 2 });
        self.lost = None;
        self.anchors = Vec::from_iter(self.selected().map(|hit| hit.path.clone()));
        if self.answered < self.issued {
            self.ask = None;
        }
    }

    pub fn settle(&mut self, capacity: usize, explain: bool) -> ResultsAsk {
        if self.is_of_this_query() {
            self.cursor.reveal(self.results.total, capacity);
        }
        let Cursor { at, top } = self.cursor;
        let needed = top.saturating_sub(1)..(top + capacity + 1).min(self.results.total);
        let is_short = self.is_settled()
            && !needed.is_empty()
            && (self.hit(needed.start).is_none() || self.hit(needed.end - 1).is_none());
        if is_short || self.ask.as_ref().is_some_and(|ask| ask.request.explain != explain) {
            self.anchors = Vec::from_iter(self.selected().map(|hit| hit.path.clone()));
            self.ask = None;
        }
        let ask = self.ask.get_or_insert_with(|| {
            self.issued += 1;
            // A new query fetches one screen; from there on, a screen and more to either side.
            let reach = capacity + 4;
            let limit = if at == 0 && self.anchors.is_empty() { reach } else { 2 * reach };
            let (scope, sort) = (self.scope.clone(), self.sort);
            let request =
                Request { limit, offset: at.saturating_sub(reach), scope, sort, explain, ..Request::new(&self.query) };
            ResultsAsk { ticket: self.issued, request, anchors: self.anchors.clone() }
        });
        ask.clone()
    }

    pub fn receive(
        &mut self,
        ticket: u64,
        results: Result<Results, String>,
        marker: Arc<Marker>,
        anchor: Option<DocPath>,
    ) {
        if ticket != self.issued || self.ask.is_none() {
            return;
        }
        let is_jump = !self.is_of_this_query();
        (self.answered, self.failure, self.results) =
            (ticket, results.as_ref().err().cloned(), results.unwrap_or_default());
        if marker != self.marker {
            self.marker = marker;
        }
        match self
            .results
            .hits
            .iter()
            .position(|hit| Some(&hit.path) == anchor.as_ref())
            .map(|at| self.results.offset + at)
        {
            Some(rank) if is_jump => self.cursor = Cursor { at: rank, top: rank.saturating_sub(3) },
            // At the very top, what arrives above the selection comes into view.
            Some(rank) if self.cursor.top == 0 => self.cursor.at = rank,
            Some(rank) => self.cursor.slide_to(rank),
            None => self.lost = self.anchors.pop(),
        }
        self.anchors = Vec::from_iter(anchor);
    }
}
