//! What a note is about and what belongs with it, as functions of a corpus.

mod cues;
pub(crate) mod duplicates;
pub(crate) mod keywords;
pub(crate) mod labels;
pub(crate) mod links;
mod note;
pub(crate) mod outline;
mod progress;
pub(crate) mod similar;
mod spelling;
pub(crate) mod suggest;
pub(crate) mod summary;
pub(crate) mod topics;
mod votes;

pub(crate) use note::Subject;
pub use progress::Progress;
