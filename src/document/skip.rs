//! Why a file is not a document.

use serde::{Deserialize, Serialize};

/// Why a file was left out of the index.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[non_exhaustive]
pub enum Skip {
    /// A picture or other binary file. These are counted, not listed.
    #[error("binary")]
    Binary,
    /// Named like text, but it is not.
    #[error("binary: it holds zero bytes, so it is not text, or it is UTF-16 with no byte-order mark")]
    NotText,
    /// Above a size limit.
    #[error("too large: above {mib} MiB (limits.{setting})")]
    TooLarge {
        /// The limit.
        mib: u64,
        /// The setting that raises it.
        setting: String,
    },
    /// Protected by a password.
    #[error("encrypted: it needs a password")]
    Encrypted,
    /// A PDF that holds only pictures.
    #[error("scanned, with no text: run it through OCR first")]
    Scanned,
    /// Its extractor refused it, or died on it.
    #[error("damaged: {0}")]
    Damaged(String),
    /// Extraction passed this many seconds.
    #[error("too slow: extraction passed {0} s (limits.extraction-seconds)")]
    TooSlow(u64),
    /// The system would not hand it over. It is tried again.
    #[error("unreadable: {0}")]
    Unreadable(String),
    /// A symbolic link that leads outside the folder.
    #[error("a link that leads outside the folder: use --follow to take it in")]
    LinkOutside,
    /// A symbolic link to nothing.
    #[error("a link that leads nowhere")]
    DeadLink,
    /// A pipe, socket or device.
    #[error("a pipe, socket or device: never opened")]
    Special,
    /// A PDF or office file, in a build or a program that has no extractor.
    #[error("no extractor: PDF and office files need riffle built with the `office` feature")]
    NoExtractor,
}

impl Skip {
    pub(crate) fn too_large(bytes: u64, setting: &str) -> Self {
        Self::TooLarge { mib: bytes >> 20, setting: setting.to_owned() }
    }

    pub(crate) fn unreadable(error: &std::io::Error) -> Self {
        Self::Unreadable(crate::error::plain(error))
    }
}
