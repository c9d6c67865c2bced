//! The file system: the walk, ignore rules, reading, the watcher and the trash.

mod path;
mod read;
mod stamp;
pub(crate) mod trash;
mod walk;
mod watch;

pub use path::DocPath;
pub(crate) use read::{Reader, read_file};
pub(crate) use stamp::Stamp;
pub(crate) use walk::{Found, Walker};
pub use watch::Watching;
pub(crate) use watch::{Change, Watcher};
