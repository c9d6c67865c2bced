//! Segments, the index made of them, and the cache on disk. It stores counts and text, never weights.

mod builder;
mod cache;
mod codec;
mod labels;
mod layout;
mod locator;
mod merge;
mod pages;
mod segment;
mod snapshot;
mod stored;
mod table;
mod terms;
mod writer;

pub(crate) use builder::{Builder, File};
pub(crate) use cache::{Cache, Manifest};
pub(crate) use codec::{BLOCK, Sorted};
pub(crate) use labels::Label;
pub(crate) use layout::{Entry, Field, Occurrences};
pub(crate) use merge::{Purge, merge, plan_merge};
pub(crate) use segment::Segment;
pub(crate) use snapshot::{DocId, Index, Part};
pub(crate) use stored::{Excerpt, LANDMARK_SPACING, Stored};
pub(crate) use table::{Table, letter_sketch};
pub(crate) use writer::LONGEST_STORED_PREFIX;
