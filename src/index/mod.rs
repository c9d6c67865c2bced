//! Segments, the index made of them, and the cache on disk. It stores counts and text, never weights.

mod builder;
mod cache;
mod codec;
mod keys;
mod labels;
mod layout;
mod locator;
mod merge;
mod pages;
mod prefixes;
mod segment;
mod snapshot;
mod stored;
mod stream;
mod table;
mod tally;
mod writer;

pub(crate) use builder::{Builder, File};
pub(crate) use cache::{Cache, Manifest};
pub(crate) use codec::{BLOCK, Sorted};
pub(crate) use keys::key_head;
pub(crate) use labels::Label;
pub(crate) use layout::{Entry, Field, Occurrences, letter_sketch};
pub(crate) use merge::{Purge, merge, plan_merge};
pub(crate) use prefixes::LONGEST_STORED_PREFIX;
pub(crate) use segment::Segment;
pub(crate) use snapshot::{DocId, Index, Part};
pub(crate) use stored::{Excerpt, LANDMARK_SPACING, Stored};
pub(crate) use table::{Table, merge_keys};
