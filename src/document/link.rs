//! Links from one note to another, and the names under which they meet their targets.

use percent_encoding::percent_decode_str;
use serde::{Deserialize, Serialize};

use super::Format;
use crate::text::fold;

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Link {
    /// `[[Name]]` or `[[folder/Name]]`.
    Wiki(String),
    /// `[text](../path.md)`.
    Path(String),
}

impl Link {
    /// None for a URL or a place in the same note.
    pub(super) fn new(destination: &str, is_wiki: bool) -> Option<Self> {
        let target = destination.split('#').next()?.trim_end_matches('\\').trim();
        match target {
            "" => None,
            _ if is_wiki && !target.starts_with('.') => Some(Self::Wiki(target.to_owned())),
            _ if target.contains(':') || target.starts_with("//") => None,
            _ => Some(Self::Path(percent_decode_str(target).decode_utf8_lossy().into_owned())),
        }
    }

    /// The name that this link calls, when it stands in a note in `folder`.
    pub fn name(&self, folder: &str) -> String {
        let path = match self {
            Self::Wiki(name) => return without_extension(name),
            Self::Path(path) => path,
        };
        let mut parts: Vec<_> = folder.split('/').filter(|part| !part.is_empty() && !path.starts_with('/')).collect();
        for part in path.split('/') {
            match part {
                "" | "." => {}
                ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
                _ => parts.push(part),
            }
        }
        without_extension(&format!("/{}", parts.join("/")))
    }

    /// Every name that calls the file at `path`: the whole path, and each tail of it.
    pub fn names_of(path: &str) -> Vec<String> {
        let whole = without_extension(&format!("/{path}"));
        let mut names: Vec<_> = whole.match_indices('/').map(|(at, _)| whole[at + 1..].to_owned()).collect();
        names.push(whole);
        names
    }
}

fn without_extension(path: &str) -> String {
    let path = fold(path);
    match path.rsplit_once('.') {
        Some((rest, extension)) if Format::of(extension) == Format::Markdown => rest.to_owned(),
        _ => path,
    }
}
