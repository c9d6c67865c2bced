//! Each command's rows: their shape in JSON, and how they read as text.

use std::collections::BTreeMap;
use std::io;
use std::path::PathBuf;

use serde::Serialize;

use super::output::{FAINT, Output, STRONG};
use crate::display::{count, date, safe, safe_name, size};
use crate::error::Result;
use crate::{
    DocPath, Duplicates, Keyword, Notice, Sentence, Similar, Skip, Skipped, Snapshot, Status, Suggestions, Topic,
};

pub(super) trait Report: Serialize {
    fn is_found(&self) -> bool {
        true
    }

    fn print(&self, output: &mut Output) -> io::Result<()>;
}

/// A path, and indented lines below it.
fn section(output: &mut Output, path: &DocPath, lines: Vec<String>, when_empty: &str) -> io::Result<()> {
    output.line(output.paint_path(path))?;
    let lines = if lines.is_empty() { vec![output.paint(FAINT, when_empty)] } else { lines };
    lines.iter().try_for_each(|line| output.line(format!("  {line}")))
}

#[derive(Serialize)]
pub(super) struct KeywordsRow {
    pub path: DocPath,
    pub keywords: Vec<Keyword>,
}

impl Report for KeywordsRow {
    fn is_found(&self) -> bool {
        !self.keywords.is_empty()
    }

    fn print(&self, output: &mut Output) -> io::Result<()> {
        section(
            output,
            &self.path,
            self.keywords.iter().map(|k| format!("{:.2}  {}", k.weight, safe(&k.text))).collect(),
            "no keywords",
        )
    }
}

#[derive(Serialize)]
pub(super) struct SimilarRow {
    path: DocPath,
    similar: Vec<Similar>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'static str>,
}

impl SimilarRow {
    pub fn new(path: DocPath, similar: Vec<Similar>, has_no_words: bool) -> Self {
        let reason =
            if has_no_words { "it has no words to compare" } else { "no other document shares a word with it" };
        Self { path, reason: similar.is_empty().then_some(reason), similar }
    }
}

impl Report for SimilarRow {
    fn is_found(&self) -> bool {
        !self.similar.is_empty()
    }

    fn print(&self, output: &mut Output) -> io::Result<()> {
        let line = |other: &Similar| {
            let why = if other.near_copy { "near copy".into() } else { other.shared.join(", ") };
            format!("{:.2}  {}  {}", other.cosine, safe_name(&other.path), output.paint(FAINT, &why))
        };
        let lines = self.similar.iter().map(line).collect();
        section(output, &self.path, lines, self.reason.unwrap_or_default())
    }
}

#[derive(Serialize)]
pub(super) struct SummaryRow {
    pub path: DocPath,
    pub sentences: Vec<Sentence>,
}

impl Report for SummaryRow {
    fn is_found(&self) -> bool {
        !self.sentences.is_empty()
    }

    fn print(&self, output: &mut Output) -> io::Result<()> {
        let lines = self
            .sentences
            .iter()
            .map(|s| format!("{}  {}", output.paint(FAINT, &format!("{:4}", s.line)), safe(&s.text)))
            .collect();
        section(output, &self.path, lines, "no sentences")
    }
}

#[derive(Serialize)]
pub(super) struct SuggestRow {
    pub path: DocPath,
    #[serde(flatten)]
    pub suggestions: Suggestions,
}

impl Report for SuggestRow {
    fn is_found(&self) -> bool {
        !self.suggestions.folders.is_empty() || !self.suggestions.tags.is_empty()
    }

    fn print(&self, output: &mut Output) -> io::Result<()> {
        let folders = self.suggestions.folders.iter().map(|s| format!("{:.2}  {}/", s.score, safe_name(&s.folder)));
        let tags = self.suggestions.tags.iter().map(|s| format!("{:.2}  #{}", s.score, safe(&s.tag)));
        section(output, &self.path, folders.chain(tags).collect(), "no subfolder or tag holds a note like it")
    }
}

#[derive(Serialize)]
pub(super) struct VectorRow {
    path: DocPath,
    weights: BTreeMap<String, f64>,
}

impl VectorRow {
    pub fn new(path: DocPath, weights: BTreeMap<String, f64>, limit: Option<usize>) -> Self {
        let all = Self { path, weights };
        match limit {
            Some(limit) => Self {
                weights: all.heaviest_first().take(limit).map(|(term, weight)| (term.clone(), *weight)).collect(),
                ..all
            },
            None => all,
        }
    }

    fn heaviest_first(&self) -> impl Iterator<Item = (&String, &f64)> {
        let mut weights: Vec<_> = self.weights.iter().collect();
        weights.sort_by(|a, b| b.1.total_cmp(a.1));
        weights.into_iter()
    }
}

impl Report for VectorRow {
    fn is_found(&self) -> bool {
        !self.weights.is_empty()
    }

    fn print(&self, output: &mut Output) -> io::Result<()> {
        section(
            output,
            &self.path,
            self.heaviest_first().map(|(term, weight)| format!("{weight:.4}  {}", safe(term))).collect(),
            "no words",
        )
    }
}

impl Report for Duplicates {
    fn print(&self, output: &mut Output) -> io::Result<()> {
        output.line(output.paint(STRONG, &self.kind.to_string()))?;
        for file in &self.files {
            let mut facts = size(file.size);
            if file.modified != 0 {
                facts += &format!(", {}", date(file.modified));
            }
            if let Some(likeness) = &file.likeness {
                facts += &format!(", cosine {:.2}, overlap {:.2}", likeness.cosine, likeness.overlap);
                facts.extend(
                    (likeness.other != self.files[0].path).then(|| format!(" with {}", safe_name(&likeness.other))),
                );
            }
            output.line(format!("  {}  {}", output.paint_path(&file.path), output.paint(FAINT, &facts)))?;
        }
        Ok(())
    }
}

impl Report for Topic {
    fn print(&self, output: &mut Output) -> io::Result<()> {
        let label = if self.keywords.is_empty() { "on their own".into() } else { self.keywords.join(", ") };
        output.line(format!(
            "{} {}",
            output.paint(STRONG, &label),
            output.paint(FAINT, &format!("({})", count(self.paths.len())))
        ))?;
        self.paths.iter().try_for_each(|path| output.line(format!("  {}", safe_name(path))))
    }
}

#[derive(Default, Serialize)]
pub(super) struct IndexReport {
    documents: usize,
    terms: usize,
    /// None when there is none.
    cache: Option<String>,
    skipped: Vec<Skipped>,
    binaries: usize,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    forgotten: bool,
}

impl IndexReport {
    pub fn new(snapshot: &Snapshot, status: Status) -> Result<Self> {
        let (binaries, skipped): (Vec<_>, _) =
            snapshot.skipped()?.into_iter().partition(|skipped| skipped.reason == Skip::Binary);
        let cache = status.cache.filter(|_| !status.notices.iter().any(|notice| matches!(notice, Notice::InMemory(_))));
        let cache = cache.map(|cache| cache.display().to_string());
        Ok(Self {
            documents: snapshot.documents(),
            terms: snapshot.terms()?,
            cache,
            skipped,
            binaries: binaries.len(),
            forgotten: false,
        })
    }

    pub fn forgotten(cache: Option<PathBuf>) -> Self {
        Self { cache: cache.map(|cache| cache.display().to_string()), forgotten: true, ..Self::default() }
    }
}

impl Report for IndexReport {
    fn print(&self, output: &mut Output) -> io::Result<()> {
        let cache = self.cache.as_ref().map(safe_name);
        if self.forgotten {
            return output.line(cache.map_or("there was no cache".into(), |cache| format!("removed {cache}")));
        }
        output.line(format!("documents  {}", count(self.documents)))?;
        output.line(format!("terms      {}", count(self.terms)))?;
        output.line(format!("binaries   {}", count(self.binaries)))?;
        output.line(format!("cache      {}", cache.as_deref().unwrap_or("none")))?;
        output.line(format!("skipped    {}", count(self.skipped.len())))?;
        self.skipped
            .iter()
            .try_for_each(|s| output.line(format!("  {}  {}", output.paint_path(&s.path), safe(&s.reason.to_string()))))
    }
}
