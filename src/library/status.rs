//! What the library tells its user besides answers.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use arc_swap::ArcSwap;

use super::Snapshot;
use crate::folder::Watching;
use crate::insight::Progress;

/// What the library is doing.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Status {
    /// How changes are noticed.
    pub watching: Watching,
    /// Whether the first check of the folder is over.
    pub is_checked: bool,
    /// While files are being read: how many are done, of how many.
    pub indexing: Option<(usize, usize)>,
    /// Where the index is kept.
    pub cache: Option<PathBuf>,
    /// What the user should be told.
    pub notices: Vec<Notice>,
}

/// Something that is wrong, though riffle works on.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Notice {
    /// The cache cannot be written, for this reason.
    #[error("cannot write the cache ({0}); working from memory")]
    InMemory(String),
    /// A settings file has a mistake, or asks for what it may not.
    #[error("{0}")]
    Settings(String),
    /// The folder has been removed, moved or closed.
    #[error("the folder is gone; waiting for it to come back")]
    FolderGone,
}

/// What the keeper writes and everyone reads.
pub(super) struct Shared {
    pub snapshot: ArcSwap<Snapshot>,
    pub status: Mutex<Status>,
    /// Counts files.
    pub progress: Arc<Progress>,
}

impl Shared {
    pub fn status(&self) -> Status {
        let indexing = Some(self.progress.steps()).filter(|(_, total)| *total > 0);
        Status { indexing, ..self.status.lock().unwrap().clone() }
    }
}
