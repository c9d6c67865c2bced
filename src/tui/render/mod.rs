//! Documents and differences laid out as rows of a given width. This runs on the workers.

pub(super) mod code;
pub(super) mod diff;
mod markdown;
pub(super) mod page;
mod table;
pub(super) mod wrap;
