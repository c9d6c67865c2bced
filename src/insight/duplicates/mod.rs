//! Copies, edited copies, notes inside other notes, and notes on one template.

mod dismissed;
mod families;
mod groups;
mod join;
mod wording;

use rayon::prelude::*;
use serde::Serialize;

use super::{Progress, Subject};
use crate::error::{Checked, Error, Result};
use crate::folder::DocPath;
use crate::vector::Space;
pub(crate) use dismissed::Dismissed;
use families::{Edge, Relation};
use groups::{File, Text};
pub(crate) use wording::share_found_elsewhere;
use wording::{Wording, shared};

/// The overlap from which two documents are near-duplicates, unless the caller says otherwise.
pub const DEFAULT_THRESHOLD: f64 = 0.6;
/// And the cosine.
pub(crate) const LEAST_COSINE: f64 = 0.5;
/// A document is inside another when that holds this share of its word pairs,
const CONTAINED: f64 = 0.8;
/// is this many times as long,
const CLEARLY_LONGER: f64 = 1.5;
/// and holds this share of its runs of four words, since a book has most pairs somewhere.
const CONTAINED_RUNS: f64 = 0.6;
/// Below this many word pairs, standing inside another note is chance.
const LEAST_CONTAINED: usize = 10;

/// How the documents of a group relate. Groups are listed in this order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum DuplicateKind {
    /// The same bytes.
    Identical,
    /// Edited copies, or the same text in another encoding, wrapping or format.
    Near,
    /// Most of each later document stands inside the first.
    Contained,
    /// They share their wording, but each has content of its own.
    Template,
}

/// Documents that repeat each other.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Duplicates {
    /// How they relate.
    pub kind: DuplicateKind,
    /// Two or more.
    pub files: Vec<Duplicate>,
}

/// One document of a group.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Duplicate {
    /// Relative to the folder.
    pub path: DocPath,
    /// The member that it matches best. The first document has none.
    #[serde(flatten)]
    pub likeness: Option<Likeness>,
    /// Of the file, in bytes.
    pub size: u64,
    /// When the file was last changed, in seconds since 1970.
    pub modified: i64,
}

/// How alike two documents are.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Likeness {
    /// The other document.
    #[serde(rename = "match")]
    pub other: DocPath,
    /// The exact cosine of their vectors: whether the weighty words agree.
    pub cosine: f64,
    /// Whether the wording agrees: the Dice coefficient of their sets of adjacent word pairs.
    /// For a contained document, the share of its pairs that the container holds.
    pub overlap: f64,
}

pub(crate) fn find(space: Space, members: &[Subject], threshold: f64, progress: &Progress) -> Result<Vec<Duplicates>> {
    find_except(space, members, threshold, &Dismissed::default(), progress)
}

pub(crate) fn find_except(
    space: Space,
    members: &[Subject],
    threshold: f64,
    dismissed: &Dismissed,
    progress: &Progress,
) -> Result<Vec<Duplicates>> {
    let index = &space.corpus.index;
    progress.start(2 * members.len());
    let texts = distinct_texts(space, members, progress)?;
    let wordings: Vec<_> = texts.iter().map(|text| &text.wording).collect();
    let needed = |smaller: usize, larger: usize| {
        let near = threshold * (smaller + larger) as f64 / 2.0;
        let may_be_inside = smaller >= LEAST_CONTAINED && larger as f64 >= CLEARLY_LONGER * smaller as f64;
        // The slack keeps 0.6 x 10 from rounding up to 7.
        ((if may_be_inside { near.min(CONTAINED * smaller as f64) } else { near }) - 1e-9).ceil().max(1.0) as usize
    };
    let fewest = |smaller: usize| needed(smaller, smaller).min(needed(smaller, usize::MAX / 2));
    let mut pairs = join::overlapping(&wordings, fewest, needed, progress)?;
    pairs.retain(|pair| !dismissed.parts(&texts[pair.smaller as usize].files, &texts[pair.larger as usize].files));

    let mut is_paired = vec![false; texts.len()];
    pairs.iter().flat_map(|pair| [pair.smaller, pair.larger]).for_each(|at| is_paired[at as usize] = true);
    let vector = |(text, is_paired): (&Text, bool)| {
        Ok(if is_paired { text.files[0].subject.vector(space)? } else { Default::default() })
    };
    let vectors: Vec<_> = texts.par_iter().zip(is_paired).map(vector).collect::<Result<_>>()?;
    let runs: Vec<_> = texts.iter().map(|_| std::sync::OnceLock::new()).collect();
    let runs_of = |at: usize| {
        let read = || Checked::Ok(Wording::of::<4>(&texts[at].files[0].subject.document(index)?.marked, progress));
        runs[at].get_or_init(read).as_ref().map_err(|damaged| *damaged)?.as_ref().ok_or(Error::Cancelled)
    };
    let relate = |pair: &join::Pair| -> Result<Option<Edge>> {
        progress.advance(0)?;
        let (small, large, shared_pairs) = (pair.smaller as usize, pair.larger as usize, f64::from(pair.shared));
        let (smaller, larger) = (wordings[small].len() as f64, wordings[large].len() as f64);
        let dice = 2.0 * shared_pairs / (smaller + larger);
        let edge = |relation, overlap| Some(Edge { pair: *pair, relation, overlap });
        if dice >= threshold - 1e-9 && vectors[small].cosine(&vectors[large]) >= LEAST_COSINE {
            return Ok(edge(Relation::Near, dice));
        }
        let is_inside = smaller >= LEAST_CONTAINED as f64
            && larger >= CLEARLY_LONGER * smaller
            && shared_pairs >= CONTAINED * smaller - 1e-9;
        let has_runs = is_inside
            && shared(runs_of(small)?, runs_of(large)?) as f64 >= CONTAINED_RUNS * runs_of(small)?.len() as f64;
        let is_frame = smaller >= LEAST_CONTAINED as f64 && shared_pairs >= CONTAINED * smaller - 1e-9;
        Ok(match has_runs {
            true => edge(Relation::Inside, shared_pairs / smaller),
            false => edge(Relation::Frames, dice).filter(|_| is_frame && larger < CLEARLY_LONGER * smaller),
        })
    };
    let edges: Vec<_> = pairs.into_par_iter().filter_map(|pair| relate(&pair).transpose()).collect::<Result<_>>()?;
    Ok(groups::describe(space, &texts, families::sort_out(&wordings, edges), dismissed)?)
}

/// The members gathered by wording, shortest first, so that any number of copies costs as one.
fn distinct_texts<'a>(space: Space, members: &[Subject<'a>], progress: &Progress) -> Result<Vec<Text<'a>>> {
    let index = &space.corpus.index;
    let mut files: Vec<_> = members.iter().map(|subject| File::new(index, *subject)).collect();
    files.sort_unstable_by(|a, b| {
        (a.hash, a.stamp.file).cmp(&(b.hash, b.stamp.file)).then_with(|| a.seniority().cmp(&b.seniority()))
    });
    // Links to one file are not copies.
    files.dedup_by(|a, b| a.stamp.is_same_file(&b.stamp));
    let read = |files: &[File<'a>]| -> Result<Option<Text<'a>>> {
        progress.advance(files.len())?;
        let marked = &files[0].subject.document(index)?.marked;
        let wording = Wording::of::<2>(marked, progress).ok_or(Error::Cancelled)?;
        Ok((!marked.text.trim().is_empty()).then(|| Text { wording, files: files.to_vec() }))
    };
    let mut texts: Vec<_> = files
        .par_chunk_by(|a, b| a.hash == b.hash)
        .filter_map(|files| read(files).transpose())
        .collect::<Result<_>>()?;
    texts.sort_by(|a, b| (a.wording.len(), &a.wording).cmp(&(b.wording.len(), &b.wording)));
    texts.dedup_by(|later, first| {
        let is_same = later.wording == first.wording && first.wording.len() > 0;
        first.files.extend(later.files.drain(..if is_same { later.files.len() } else { 0 }));
        is_same
    });
    texts.iter_mut().for_each(|text| text.files.sort_by(|a, b| a.seniority().cmp(&b.seniority())));
    progress.advance(members.len() - texts.len())?;
    Ok(texts)
}

impl std::fmt::Display for DuplicateKind {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        Serialize::serialize(self, f)
    }
}
