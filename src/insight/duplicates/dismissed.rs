//! Pairs that the user has marked as not duplicates: one a line, two paths parted by a tab.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};
use percent_encoding::percent_decode_str;

use super::groups::File;
use crate::folder::DocPath;

#[derive(Default)]
pub(crate) struct Dismissed(HashMap<DocPath, HashSet<DocPath>>);

impl Dismissed {
    pub const FILE: &str = "not-duplicates.txt";

    pub fn parse(text: &str) -> Self {
        let mut pairs = HashMap::<DocPath, HashSet<_>>::default();
        for (a, b) in text.lines().filter_map(|line| line.split_once('\t')) {
            let [a, b] = [a, b].map(|path| DocPath::from_bytes(&Cow::from(percent_decode_str(path))));
            pairs.entry(a.clone()).or_default().insert(b.clone());
            pairs.entry(b).or_default().insert(a);
        }
        Self(pairs)
    }

    /// Control characters, `%` and bytes that are not UTF-8 are written as `%XX`.
    pub fn line(a: &DocPath, b: &DocPath) -> String {
        let escape =
            |path: &DocPath| {
                let mut text = String::new();
                for chunk in path.as_bytes().utf8_chunks() {
                    text.extend(chunk.valid().chars().map(|c| {
                        if c.is_ascii_control() || c == '%' { format!("%{:02X}", c as u8) } else { c.into() }
                    }));
                    text.extend(chunk.invalid().iter().map(|byte| format!("%{byte:02X}")));
                }
                text
            };
        format!("{}\t{}", escape(a), escape(b))
    }

    pub(super) fn holds(&self, a: &DocPath, b: &DocPath) -> bool {
        self.0.get(a).is_some_and(|others| others.contains(b))
    }

    /// Whether a file of one text was marked against a file of the other.
    pub(super) fn parts(&self, ours: &[File], theirs: &[File]) -> bool {
        !self.0.is_empty()
            && ours
                .iter()
                .filter_map(|file| self.0.get(&file.path))
                .any(|others| theirs.iter().any(|file| others.contains(&file.path)))
    }
}
