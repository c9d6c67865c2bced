//! What the model asks of the workers, and what they answer.

use std::ops::Range;
use std::sync::Arc;

use ratatui::text::Line;

use super::theme::Theme;
use crate::folder::trash::{Seen, Trashed};
use crate::search::Marker;
use crate::settings::interface::Interface;
use crate::{
    Branch, DocPath, Duplicates, Keyword, Links, Request, Results, Similar, Skipped, Status, Suggestions, Topic,
};

/// Each kind has a worker of its own, which answers only the newest.
#[derive(Debug, Clone, PartialEq)]
pub(super) enum Ask {
    Results(ResultsAsk),
    Page(PageAsk),
    Details(DocPath),
    Outline,
    Duplicates { percent: u8, revision: u32 },
    Topics,
    Diff(DiffAsk),
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct ResultsAsk {
    /// Counts the model's requests, so that a slow answer cannot overwrite a newer one.
    pub ticket: u64,
    pub request: Request,
    /// The hits are taken around the first of these that is among them.
    pub anchors: Vec<DocPath>,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct PageAsk {
    pub path: DocPath,
    pub marker: Arc<Marker>,
    /// An offset that the page must cover.
    pub around: usize,
    /// The match that starts here is the current one.
    pub current: usize,
    pub is_summary: bool,
    pub width: u16,
    pub theme: Theme,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct DiffAsk {
    /// The selected file, then the one that it is compared with, then the rest of their group.
    pub paths: Vec<DocPath>,
    pub width: u16,
    pub theme: Theme,
}

pub(super) enum Answer {
    /// `is_new` when the snapshot is another one.
    Folder {
        is_new: bool,
        documents: usize,
        status: Status,
        interface: Interface,
    },
    /// With the anchor that was found, under its present path.
    Results {
        ticket: u64,
        results: Result<Results, String>,
        marker: Arc<Marker>,
        anchor: Option<DocPath>,
    },
    Page(Box<Page>),
    Keywords(DocPath, Vec<Keyword>, Links),
    /// With whether the note has any words.
    Similar(DocPath, Vec<Similar>, bool),
    Suggestions(DocPath, Suggestions),
    Outline {
        folders: Vec<Branch>,
        tags: Vec<Branch>,
        skipped: Vec<Skipped>,
    },
    Duplicates(Vec<Duplicates>),
    Topics(Vec<Topic>),
    /// Percent done of the duplicates or topics.
    Working(u8),
    Diff(Box<Diff>),
    Done(Deed),
    Undone(Deed),
    /// A new note is in the index.
    Created(DocPath),
    Nothing,
    History(Vec<String>),
    Failed(String),
}

/// A change that the user made from the Duplicates view, and can undo.
#[derive(Debug, Clone, PartialEq)]
pub(super) enum Deed {
    Trashed(Trashed),
    Dismissed(DocPath, DocPath),
}

impl Deed {
    /// The file that was selected.
    pub fn path(&self) -> &DocPath {
        match self {
            Self::Trashed(trashed) => &trashed.from,
            Self::Dismissed(path, _) => path,
        }
    }
}

/// One row of the screen, and the offset in the text at which it starts.
#[derive(Debug, Clone)]
pub(super) struct Row {
    pub offset: usize,
    pub line: Line<'static>,
}

/// A document laid out for the preview: all of an ordinary one, a window of a huge one.
pub(super) struct Page {
    pub ask: PageAsk,
    pub rows: Vec<Row>,
    pub window: Range<usize>,
    pub length: usize,
    /// The line on which the window starts, and the offset of each line end in it.
    pub first_line: u32,
    pub line_ends: Vec<usize>,
    /// Where each match starts, in the whole document.
    pub matches: Arc<[usize]>,
    pub encoding: Option<String>,
    /// Where each page of a PDF starts.
    pub page_starts: Vec<u32>,
}

pub(super) struct Diff {
    pub ask: DiffAsk,
    pub rows: Vec<Line<'static>>,
    /// The row at which each difference starts.
    pub changes: Vec<usize>,
    /// The two files as they are shown.
    pub seen: [Seen; 2],
    /// How many of the selected file's words are in no other copy, and how many it has.
    pub unique: (usize, usize),
}
