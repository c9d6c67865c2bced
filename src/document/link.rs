//! Links from one note to another, and the names under which they meet their targets.

use percent_encoding::percent_decode_str;
use serde::{Deserialize, Serialize};

use super::Format;
use crate::text::fold;

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Link {
    target: String,
    /// `[[Name]]` or `[[folder/Name]]`, which may be anywhere, and not `[text](../path.md)`.
    is_name: bool,
    /// What follows the `#`; empty if nothing does.
    pub heading: String,
}

impl Link {
    /// None for a URL or a place in the same note.
    pub(super) fn new(destination: &str, is_wiki: bool) -> Option<Self> {
        let (target, heading) = destination.split_once('#').unwrap_or((destination, ""));
        let target = target.trim_end_matches('\\').trim();
        let is_name = is_wiki && !target.starts_with('.');
        let [decoded, heading] = [target, heading]
            .map(|part| if is_name { part.into() } else { percent_decode_str(part).decode_utf8_lossy().into() });
        let is_url = !is_name && (target.contains(':') || target.starts_with("//"));
        (!target.is_empty() && !is_url).then_some(Self { target: decoded, is_name, heading })
    }

    /// The name that this link calls, when it stands in a note in `folder`.
    pub fn name(&self, folder: &str) -> String {
        if self.is_name {
            return without_extension(&self.target);
        }
        let mut parts: Vec<_> =
            folder.split('/').filter(|part| !part.is_empty() && !self.target.starts_with('/')).collect();
        for part in self.target.split('/') {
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
