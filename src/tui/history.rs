//! The queries that led somewhere, kept beside the folder's cache and as private as that.

use std::fs::{self, OpenOptions};
use std::io::Write;
use std::path::PathBuf;

use crate::Library;

fn path(library: &Library) -> Option<PathBuf> {
    Some(library.status().cache?.with_file_name("history"))
}

pub(super) fn load(library: &Library) -> Vec<String> {
    path(library)
        .and_then(|path| fs::read_to_string(path).ok())
        .unwrap_or_default()
        .lines()
        .map(str::to_owned)
        .collect()
}

/// With no cache to write to, the history lasts as long as the process.
pub(super) fn save(library: &Library, history: &[String]) {
    let Some(path) = path(library).filter(|_| !history.is_empty()) else { return };
    let (mut directories, mut options) = (fs::DirBuilder::new(), OpenOptions::new());
    #[cfg(unix)]
    {
        std::os::unix::fs::DirBuilderExt::mode(&mut directories, 0o700);
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    }
    let _ = path.parent().map(|parent| directories.recursive(true).create(parent));
    let _ = options
        .write(true)
        .create(true)
        .truncate(true)
        .open(path)
        .and_then(|mut file| file.write_all(history.join("\n").as_bytes()));
}
