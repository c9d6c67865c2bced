//! Keywords for a set of documents: a subfolder or a topic.

use foldhash::HashMap;

use super::Subject;
use super::keywords::Keyword;
use super::spelling::{is_telling, spellings};
use crate::error::Checked;
use crate::index::DocId;
use crate::vector::{Space, TermId};

/// The heaviest words of the documents' centroid. `documents` are in order of path.
pub(crate) fn label(space: Space, documents: &[DocId], limit: usize) -> Checked<Vec<Keyword>> {
    // For each term: its summed weight, how many hold it, and the document in which it weighs most.
    let mut sums = HashMap::<TermId, (f64, u32, (f64, DocId))>::default();
    for &doc in documents {
        let vector = space.vector(doc)?;
        let norm = vector.norm();
        for (term, weight) in vector.weights.iter().map(|(term, weight)| (*term, weight / norm)) {
            let (sum, holders, best) = sums.entry(term).or_insert((0.0, 0, (0.0, doc)));
            (*sum, *holders) = (*sum + weight, *holders + 1);
            *best = if weight > best.0 { (weight, doc) } else { *best };
        }
    }
    // A word that is as common elsewhere does not describe this set.
    let distinctive = |term, sum: f64, holders: u32| sum * (f64::from(holders) / f64::from(space.df(term))).sqrt();
    let mut ranked: Vec<_> =
        sums.into_iter().map(|(term, (sum, holders, best))| (distinctive(term, sum, holders), term, best.1)).collect();
    ranked.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
    let norm = ranked.iter().map(|(score, ..)| score * score).sum::<f64>().sqrt();
    let mut keywords = Vec::new();
    for (score, term, doc) in ranked {
        let text = space.text(term)?;
        if keywords.len() == limit {
            break;
        }
        if is_telling(&space.corpus.analyzer, text) {
            let sample = Subject::Indexed(doc).sample(&space.corpus.index)?;
            let written = spellings(&space.corpus.analyzer, &sample.marked, &[text]).remove(0);
            keywords.extend(
                written
                    .filter(|word| is_telling(&space.corpus.analyzer, &word.to_lowercase()))
                    .map(|text| Keyword { text, weight: score / norm }),
            );
        }
    }
    Ok(keywords)
}
