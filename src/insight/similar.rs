//! The documents nearest to one, by exact cosine.

use serde::Serialize;

use super::duplicates::{self, DEFAULT_THRESHOLD, DuplicateKind, LEAST_COSINE};
use super::spelling::{is_telling, spellings};
use super::{Progress, Subject};
use crate::error::{Checked, Result};
use crate::folder::DocPath;
use crate::index::DocId;
use crate::vector::{Space, TermId, Vector, best};

const SHARED_WORDS: usize = 5;
/// How many close neighbours are compared word for word, to tell copies from notes on one template.
const COMPARED: usize = 12;

/// A document that is like another.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Similar {
    /// Relative to the folder.
    pub path: DocPath,
    /// From the front matter, the first heading or the file name.
    pub title: String,
    /// The exact cosine of the two vectors. Never 0.
    pub cosine: f64,
    /// The words that add most to the cosine, as the first document writes them.
    pub shared: Vec<String>,
    /// Whether it is a copy, or an edited one.
    pub near_copy: bool,
}

pub(crate) fn nearest(space: Space, subject: Subject, vector: &Vector, limit: usize) -> Checked<Vec<(DocId, f64)>> {
    let (index, cosines) = (&space.corpus.index, subject.cosines(space, vector)?);
    let alike = (0..).map(DocId).zip(cosines).filter(|(_, cosine)| *cosine > 0.0);
    let order = |a: &(DocId, f64), b: &(DocId, f64)| {
        b.1.total_cmp(&a.1).then_with(|| index.path_bytes(a.0).cmp(index.path_bytes(b.0)))
    };
    let mut found = best(alike, limit, order);
    found.sort_unstable_by(order);
    Ok(found)
}

pub(crate) fn similar(space: Space, subject: Subject, limit: usize, progress: &Progress) -> Result<Vec<Similar>> {
    let (index, vector) = (&space.corpus.index, subject.vector(space)?);
    let mut found = nearest(space, subject, &vector, limit.max(COMPARED))?;
    let copies = copies(space, subject, &found, progress)?;
    found.truncate(limit);

    let mut shared = Vec::new();
    for (doc, _) in &found {
        let other = space.vector(*doc)?;
        let mut products: Vec<_> = vector.products(&other).collect();
        let heaviest_first = |a: &(TermId, f64), b: &(TermId, f64)| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0));
        if products.len() > 4 * SHARED_WORDS {
            products.select_nth_unstable_by(4 * SHARED_WORDS, heaviest_first);
            products.truncate(4 * SHARED_WORDS);
        }
        products.sort_unstable_by(heaviest_first);
        let mut terms = products.iter().map(|(term, _)| space.text(*term)).collect::<Checked<Vec<_>>>()?;
        if terms.iter().any(|term| is_telling(&space.corpus.analyzer, term)) {
            terms.retain(|term| is_telling(&space.corpus.analyzer, term));
        }
        terms.truncate(SHARED_WORDS);
        shared.push(terms);
    }
    let mut terms = shared.concat();
    terms.sort_unstable();
    terms.dedup();
    let written = spellings(&space.corpus.analyzer, &subject.sample(index)?.marked, &terms);
    let spell = |term: &&str| terms.binary_search(term).ok().and_then(|at| written[at].clone());
    let describe = |((doc, cosine), shared): ((DocId, f64), Vec<&str>)| {
        let (path, shared) = (index.path(doc), shared.iter().filter_map(spell).collect());
        Ok(Similar { near_copy: copies.contains(&path), path, title: index.title(doc)?, cosine, shared })
    };
    found.into_iter().zip(shared).map(describe).collect()
}

fn copies(space: Space, subject: Subject, nearest: &[(DocId, f64)], progress: &Progress) -> Result<Vec<DocPath>> {
    let close = nearest.iter().take(COMPARED).filter(|(_, cosine)| *cosine >= LEAST_COSINE);
    let members: Vec<_> = [subject].into_iter().chain(close.map(|(doc, _)| Subject::Indexed(*doc))).collect();
    if members.len() == 1 {
        return Ok(Vec::new());
    }
    let (index, groups) = (&space.corpus.index, duplicates::find(space, &members, DEFAULT_THRESHOLD, progress)?);
    let own = subject.path(index);
    let is_ours = |group: &duplicates::Duplicates| {
        group.kind <= DuplicateKind::Near && group.files.iter().any(|file| file.path == own)
    };
    let mut copies: Vec<_> =
        groups.into_iter().filter(is_ours).flat_map(|group| group.files).map(|file| file.path).collect();
    // Past those that were compared, the same cosine as a copy's means one more copy.
    let last =
        nearest.get(COMPARED - 1).filter(|(doc, _)| copies.contains(&index.path(*doc))).map(|(_, cosine)| *cosine);
    copies.extend(
        nearest.iter().skip(COMPARED).filter(|(_, cosine)| Some(*cosine) == last).map(|(doc, _)| index.path(*doc)),
    );
    Ok(copies)
}
