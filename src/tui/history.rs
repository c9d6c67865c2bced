//! The queries that led somewhere, kept beside the folder's cache and as private as that.

use std::fs;
use std::io::Write;
use std::path::PathBuf;

use crate::Library;
use crate::index::Cache;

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
    let _ = Cache::private_files_in(path.parent().unwrap_or(&path))
        .and_then(|mut options| options.create(true).truncate(true).open(&path))
        .and_then(|mut file| file.write_all(history.join("\n").as_bytes()));
}
