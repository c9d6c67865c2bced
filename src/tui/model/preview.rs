//! The selected document, and the place in it.

use std::sync::Arc;

use ratatui::layout::Rect;

use crate::search::Marker;
use crate::tui::ask::{Page, PageAsk};
use crate::tui::theme::Theme;
use crate::{DocPath, Hit};

/// Rows shown above a match.
const LEAD: usize = 2;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(in crate::tui) enum Mode {
    #[default]
    Text,
    Summary,
    Explain,
}

/// Where to scroll once the page that holds the place is in.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Target {
    Match,
    Start,
    End,
}

#[derive(Default)]
pub(in crate::tui) struct Preview {
    pub mode: Mode,
    /// The last one received, which stays up until the next.
    pub page: Option<Page>,
    /// The first row shown.
    pub top: usize,
    /// The offset of the current match.
    pub current: usize,
    /// Where to open a document that is about to be selected, in place of its match.
    pub arrival: Option<(DocPath, usize)>,
    /// The document, what marks it, and its hit's offset.
    subject: Option<(DocPath, Arc<Marker>, usize)>,
    around: usize,
    /// The furthest that `top` can go on this page.
    last_top: usize,
    /// Rows scrolled past the edge of the window, to be made up when the next one is in.
    owed: isize,
    target: Option<Target>,
    ask: Option<PageAsk>,
}

impl Preview {
    /// Goes to the hit's match, unless this is the same document and query.
    pub fn follow(&mut self, hit: Option<&Hit>, marker: &Arc<Marker>, is_certain: bool) {
        let Some(hit) = hit else {
            if is_certain {
                *self = Self { mode: self.mode, ..Self::default() };
            }
            return;
        };
        let is_same = self.subject.as_ref().is_some_and(|(path, known, _)| *path == hit.path && known == marker);
        // After an edit, the current match moves with the hit unless the user has stepped away from it.
        if !is_same
            || self.subject.as_ref().is_some_and(|(.., offset)| *offset == self.current && *offset != hit.offset)
        {
            self.current =
                self.arrival.take().filter(|(path, _)| *path == hit.path).map_or(hit.offset, |(_, offset)| offset);
            self.go_to(self.current, Target::Match);
        }
        self.subject = Some((hit.path.clone(), Arc::clone(marker), hit.offset));
    }

    fn go_to(&mut self, offset: usize, target: Target) {
        let is_at_hand = self
            .page
            .as_ref()
            .is_some_and(|page| Some(&page.ask) == self.ask.as_ref() && page.window == (0..page.length));
        if !is_at_hand || target == Target::Match {
            self.around = offset;
        }
        (self.target, self.owed) = (Some(target), 0);
    }

    pub fn toggle(&mut self, mode: Mode) {
        self.mode = if self.mode == mode { Mode::Text } else { mode };
        self.go_to(self.current, if self.mode == Mode::Text { Target::Match } else { Target::Start });
    }

    pub fn scroll(&mut self, by: isize) {
        match (by, &self.page) {
            (isize::MIN, _) => self.go_to(0, Target::Start),
            (isize::MAX, Some(page)) => self.go_to(page.length, Target::End),
            (_, Some(page)) if self.mode == Mode::Text => {
                let wanted = self.top as isize + self.owed + by;
                self.top = wanted.clamp(0, self.last_top as isize) as usize;
                let has_more = if wanted < 0 { page.window.start > 0 } else { page.window.end < page.length };
                self.owed = if has_more { wanted - self.top as isize } else { 0 };
            }
            _ => self.top = self.top.saturating_add_signed(by),
        }
    }

    /// The number of the current match, counted from 0.
    pub fn current_match(&self) -> usize {
        self.page
            .as_ref()
            .map_or(0, |page| page.matches.partition_point(|start| *start <= self.current).saturating_sub(1))
    }

    pub fn step_match(&mut self, by: isize) {
        if let Some(matches) = self.page.as_ref().map(|page| &page.matches).filter(|matches| !matches.is_empty()) {
            self.current = matches[(self.current_match() as isize + by).rem_euclid(matches.len() as isize) as usize];
            self.go_to(self.current, Target::Match);
        }
    }

    /// The file's line that the user is looking at: that of the current match if it is in view,
    /// else that of the first row. None until this document's page is in.
    pub fn line(&self, path: &DocPath, height: usize) -> Option<u32> {
        let is_shown = |page: &&Page| {
            self.target.is_none()
                && self.mode == Mode::Text
                && page.ask.path == *path
                && Some(&page.ask) == self.ask.as_ref()
        };
        let page = self.page.as_ref().filter(is_shown)?;
        let (first, end) =
            (page.rows.get(self.top)?.offset, page.rows.get(self.top + height).map_or(usize::MAX, |row| row.offset));
        let offset = if self.top == 0 && self.current < end || (first..end).contains(&self.current) {
            self.current
        } else {
            first
        };
        Some(page.first_line + page.line_ends.partition_point(|end| *end < offset) as u32)
    }

    pub fn settle(&mut self, area: Rect, theme: Theme) -> Option<PageAsk> {
        let height = usize::from(area.height);
        let is_scrolled = self.mode == Mode::Explain;
        if let Some(page) = self
            .page
            .as_ref()
            .filter(|page| Some(&page.ask) == self.ask.as_ref() && self.target.is_none() && !is_scrolled)
        {
            // Near the edge of the window, ask for one around the place that is shown.
            let is_near_edge = page.window.start > 0 && self.top < height
                || page.window.end < page.length && self.top + 2 * height > page.rows.len();
            self.around = page
                .rows
                .get(self.top.min(page.rows.len().saturating_sub(1)))
                .filter(|_| is_near_edge)
                .map_or(self.around, |row| row.offset);
        }
        let (is_summary, width) = (self.mode == Mode::Summary, area.width.saturating_sub(2));
        let ask = |(path, marker, _): &(DocPath, Arc<Marker>, usize)| {
            let (around, current) = if is_summary { (0, usize::MAX) } else { (self.around, self.current) };
            PageAsk { path: path.clone(), marker: Arc::clone(marker), around, current, is_summary, width, theme }
        };
        // A hidden preview keeps its page.
        self.ask = if area.is_empty() { self.ask.take() } else { self.subject.as_ref().map(ask) };
        if is_scrolled {
            self.top = if self.target.take().is_some() { 0 } else { self.top.min(200) };
        } else if let Some(page) = &self.page {
            self.last_top = page.rows.len().saturating_sub(height.max(1));
            let row = page.rows.partition_point(|row| row.offset <= self.current).saturating_sub(1);
            self.top = match self.target.take_if(|_| Some(&page.ask) == self.ask.as_ref()) {
                Some(Target::Match) if !is_summary && (page.window.start > 0 || row + LEAD >= height) => {
                    row.saturating_sub(LEAD.max(height / 4))
                }
                Some(Target::Start | Target::Match) => 0,
                Some(Target::End) => usize::MAX,
                None => self.top,
            }
            .min(self.last_top);
        }
        self.ask.clone()
    }

    pub fn receive(&mut self, page: Page) {
        if Some(&page.ask) != self.ask.as_ref() {
            return;
        }
        // Another window or width of the same text keeps the same place at the top.
        let moved =
            self.page.as_ref().filter(|old| old.window.start != page.window.start || old.ask.width != page.ask.width);
        if let Some(offset) = moved.and_then(|old| old.rows.get(self.top)).map(|row| row.offset) {
            self.top = page
                .rows
                .partition_point(|row| row.offset < offset)
                .saturating_add_signed(std::mem::take(&mut self.owed));
        }
        self.page = Some(page);
    }
}
