//! What a search is asked, and what it answers.

use std::ops::Range;
use std::sync::Arc;

use serde::{Serialize, Serializer};

use super::rescue::Rescue;
use crate::folder::DocPath;

/// A search. Start from [`Request::new`].
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Request {
    /// The query. An empty one lists every document.
    pub query: String,
    /// How many hits to return.
    pub limit: usize,
    /// How many hits to pass over first.
    pub offset: usize,
    /// Return the hits around this document instead, if it is among them.
    pub around: Option<DocPath>,
    /// The order within whole matches, and within partial ones.
    pub sort: Sort,
    /// Where to look.
    pub scope: Scope,
    /// Fill [`Hit::snippet`], and the line and marks that go with it.
    pub snippets: bool,
    /// Fill [`Hit::explain`].
    pub explain: bool,
}

impl Request {
    /// The ten best hits in the whole folder, with snippets.
    pub fn new(query: impl Into<String>) -> Self {
        let (sort, scope) = Default::default();
        Self { query: query.into(), limit: 10, offset: 0, around: None, sort, scope, snippets: true, explain: false }
    }
}

/// The order of hits. Ties break by path.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Sort {
    /// Best first
    #[default]
    Relevance,
    /// Newest first
    Date,
    /// By path
    Path,
}

/// The part of the folder that a search covers. Statistics always come from the whole.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum Scope {
    /// The whole folder.
    #[default]
    Everything,
    /// A subfolder.
    Folder(DocPath),
    /// The documents with this tag, or one nested below it.
    Tag(String),
    /// These documents.
    Documents(Arc<[DocPath]>),
}

/// The answer to a [`Request`].
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Results {
    /// The query, as asked.
    pub query: String,
    /// How many documents match, partial ones included.
    pub total: usize,
    /// How many of them match every word.
    pub whole: usize,
    /// The rank of the first hit, counted from 0.
    #[serde(skip)]
    pub offset: usize,
    /// What else was searched for.
    pub rescues: Vec<Rescue>,
    /// The hits, in order.
    pub hits: Vec<Hit>,
}

/// One document that matches.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Hit {
    /// Relative to the folder.
    pub path: DocPath,
    /// From the front matter, the first heading or the file name.
    pub title: String,
    /// Comparable within one answer, among hits that are alike in `partial` and `rescued`.
    pub score: f64,
    /// Whether it lacks a word of the query.
    pub partial: bool,
    /// Whether it has every word only by way of a [`Rescue`].
    pub rescued: bool,
    /// The line of the match, counted from 1 in the file; for a PDF or office file, in its text.
    pub line: u32,
    /// The page of the match, in a PDF.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub page: Option<u32>,
    /// The best passage, without markup.
    pub snippet: String,
    /// The byte ranges of `snippet` that match.
    #[serde(serialize_with = "as_pairs")]
    pub marks: Vec<Range<usize>>,
    /// When the file was last changed, in seconds since 1970.
    pub modified: i64,
    /// The terms of the score, if they were asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub explain: Option<Vec<Share>>,
    /// Of the match, in the stored text.
    #[serde(skip)]
    pub(crate) offset: usize,
}

/// One term of a score.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Share {
    /// The word, character or pair, or the name of a lift.
    pub term: String,
    /// Its count in the document, with the extra weight of titles and headings.
    pub tf: f64,
    /// How many documents hold it; 0 for a lift.
    pub df: usize,
    /// Its inverse document frequency.
    pub idf: f64,
    /// What it adds. These add up to the hit's score.
    pub score: f64,
    /// The same as a fraction. These add up to 1.
    pub share: f64,
}

fn as_pairs<S: Serializer>(ranges: &[Range<usize>], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(ranges.iter().map(|range| [range.start, range.end]))
}
