//! Search, keywords, similar documents and near-duplicates for a folder of notes, in Chinese and
//! English. The `riffle` program is a thin layer over this library.
//!
//! A [`Library`] keeps a folder's index current and hands out [`Snapshot`]s, which answer questions.
//!
//! ```
//! use riffle::{Library, Options, Request};
//!
//! # let scratch = tempfile::tempdir()?;
//! # let notes = scratch.path().join("notes");
//! # std::fs::create_dir(&notes)?;
//! std::fs::write(notes.join("bread.md"), "# Sourdough\n\nFeed the starter with rye flour.")?;
//! std::fs::write(notes.join("cake.md"), "Sift the flour twice.")?;
//!
//! let options = Options::default();
//! # let options = Options { cache_dir: Some(scratch.path().join("cache")), config_dir: Some(scratch.path().into()), ..options };
//! let library = Library::open(&notes, &options)?;
//!
//! let results = library.answer(|folder| folder.search(&Request::new("feeding start")))?;
//! assert_eq!(results.hits[0].title, "Sourdough");
//!
//! let bread = results.hits[0].path.clone().into();
//! let similar = library.answer(|folder| folder.similar(&bread, 5))?;
//! assert_eq!((similar[0].path.to_string(), &similar[0].shared[..]), ("cake.md".into(), &["flour".into()][..]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// Imports point only up this list.
mod error;

mod decode;
mod groups;

mod settings;

mod text;

mod document;

mod folder;

mod index;

mod vector;

mod insight;
mod search;

mod library;

mod display;

mod tui;

#[doc(hidden)]
pub mod bench;
#[doc(hidden)]
pub mod cli;

pub use document::Skip;
pub use error::{Error, Result};
pub use folder::{DocPath, Watching};
pub use insight::Progress;
pub use insight::duplicates::{DEFAULT_THRESHOLD, Duplicate, DuplicateKind, Duplicates, Likeness};
pub use insight::keywords::Keyword;
pub use insight::links::{Linked, Links};
pub use insight::outline::Branch;
pub use insight::similar::Similar;
pub use insight::suggest::{FolderSuggestion, Suggestions, TagSuggestion};
pub use insight::summary::Sentence;
pub use insight::topics::Topic;
pub use library::{Library, Note, Notice, Skipped, Snapshot, Status};
pub use search::{Hit, Request, Rescue, RescueKind, Results, Scope, Share, Sort};
pub use settings::{Frequency, Idf, Norm, Options, Rank, Tf, WalkOptions, WeightingOptions};
