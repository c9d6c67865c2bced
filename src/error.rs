//! What can go wrong, each with its path and its remedy.

use std::io;
use std::path::PathBuf;

/// The result of a library call.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a library call failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file or folder could not be used.
    #[error("{}: {}", path.display(), plain(source))]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        source: io::Error,
    },
    /// A settings file or an option holds a mistake.
    #[error("{place}: {message}")]
    Settings {
        /// The file and line, or the option.
        place: String,
        /// The mistake, with the valid choices.
        message: String,
    },
    /// The query passes the `query-characters` limit.
    #[error("the query has {length} characters; the limit is {limit} (limits.query-characters)")]
    QueryTooLong {
        /// Characters in the query.
        length: usize,
        /// The limit in force.
        limit: usize,
    },
    /// A file that was asked for by name cannot serve as a document.
    #[error("{}: {reason}", path.display())]
    NotADocument {
        /// The file.
        path: PathBuf,
        /// Why not.
        reason: String,
    },
    /// A change to the folder was not made, because it would not have been safe.
    #[error("{0}")]
    Refused(String),
    /// Part of the cache failed its checksum. [`crate::Library::answer`] repairs it and asks again.
    #[error("the cache is damaged; `riffle index --rebuild` replaces it")]
    Damaged,
    /// The caller cancelled the work through its [`crate::Progress`].
    #[error("cancelled")]
    Cancelled,
}

impl Error {
    pub(crate) fn at(path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Io { path: path.into(), source }
    }
}

/// The system's message without its "(os error 2)".
pub(crate) fn plain(error: &io::Error) -> String {
    let message = error.to_string();
    message.split(" (os error").next().unwrap_or_default().to_owned()
}

/// Stored bytes failed their checksum. The segment that holds them has marked itself.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Damaged;

/// The result of reading the index.
pub(crate) type Checked<T> = Result<T, Damaged>;

impl From<Damaged> for Error {
    fn from(_: Damaged) -> Self {
        Self::Damaged
    }
}
