//! Groups the folder by subject: spherical k-means, moving one document at a time.

use rayon::prelude::*;
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Progress;
use super::cues::Cues;
use super::labels::label;
use crate::document::Cue;
use crate::error::{Checked, Result};
use crate::folder::DocPath;
use crate::index::DocId;
use crate::vector::Space;

/// Each document keeps only its heaviest words.
const WORDS: usize = 50;
/// Of those, only the ones that most documents keep take part, which bounds the memory.
const VOCABULARY: usize = 100_000;
const MOST_TOPICS: usize = 60;
const PASSES: usize = 12;
/// Small folders get several fresh starts, and the best one wins.
const RESTART_BUDGET: usize = 40_000;
const LABEL_WORDS: usize = 6;

/// Documents on one subject.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Topic {
    /// What they are about. Empty for the last group, of documents that share no word with any other.
    pub keywords: Vec<String>,
    /// The documents, by path.
    pub paths: Vec<DocPath>,
}

/// A unit vector over the reduced vocabulary.
type Row = Vec<(u32, f32)>;

/// Largest first. `count` defaults to `usual_count`.
pub(crate) fn topics(space: Space, count: Option<usize>, progress: &Progress) -> Result<Vec<Topic>> {
    let (index, documents) = (&space.corpus.index, space.corpus.index.documents_by_path());
    let restarts = (RESTART_BUDGET / documents.len().max(1)).clamp(1, 8);
    progress.start(documents.len() * (1 + restarts * PASSES));
    let (rows, vocabulary) = rows(space, &documents, progress)?;
    let (placed, lonely): (Vec<_>, Vec<_>) = documents.into_iter().zip(rows).partition(|(_, row)| !row.is_empty());
    let (placed, rows): (Vec<_>, Vec<_>) = placed.into_iter().unzip();
    let count = count.unwrap_or(usual_count(rows.len())).clamp(1, rows.len().clamp(1, 1000));
    let attempts: Vec<_> = (0..restarts as u64)
        .into_par_iter()
        .map(|seed| cluster(&rows, vocabulary, count, seed, progress))
        .collect::<Result<_>>()?;
    let (_, assigned) = attempts.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();

    let mut groups = vec![Vec::new(); count];
    placed.into_iter().zip(assigned).for_each(|(doc, topic)| groups[topic].push(doc));
    groups.retain(|group| !group.is_empty());
    groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
    let paths = |group: &[DocId]| group.iter().map(|doc| index.path(*doc)).collect();
    let describe = |group: &Vec<DocId>| {
        Ok(Topic {
            keywords: label(space, group, LABEL_WORDS)?.into_iter().map(|k| k.text).collect(),
            paths: paths(group),
        })
    };
    let mut topics: Vec<_> = groups.par_iter().map(describe).collect::<Checked<_>>()?;
    let lonely: Vec<_> = lonely.into_iter().map(|(doc, _)| doc).collect();
    topics.extend((!lonely.is_empty()).then(|| Topic { keywords: Vec::new(), paths: paths(&lonely) }));
    Ok(topics)
}

/// The square root, but more than that in a small folder, whose subjects have only a few notes each.
fn usual_count(documents: usize) -> usize {
    documents.isqrt().clamp((documents / 3).min(12), MOST_TOPICS)
}

fn rows(space: Space, documents: &[DocId], progress: &Progress) -> Result<(Vec<Row>, usize)> {
    let heaviest = |doc: &DocId| {
        progress.advance(1)?;
        let mut weights = space.vector(*doc)?.weights;
        weights.retain(|(term, _)| space.df(*term) > 1);
        weights.sort_by(|a, b| b.1.total_cmp(&a.1));
        Ok(weights.iter().take(WORDS).map(|(term, weight)| (term.0, *weight as f32)).collect())
    };
    let mut rows: Vec<Row> = documents.par_iter().map(heaviest).collect::<Result<_>>()?;
    let mut holders = vec![0u32; space.capacity()];
    rows.iter().flatten().for_each(|(term, _)| holders[*term as usize] += 1);
    let mut shared: Vec<_> = (0..holders.len()).filter(|term| holders[*term] > 1).collect();
    shared.sort_by_key(|term| std::cmp::Reverse(holders[*term]));
    shared.truncate(VOCABULARY);
    let mut columns = vec![None; holders.len()];
    (0..).zip(&shared).for_each(|(column, term)| columns[*term] = Some(column));
    // Sites would group a folder of clippings by where they came from.
    let cues = Cues::new(&space.corpus.index, &[Cue::Language])?;
    for (row, doc) in rows.iter_mut().zip(documents) {
        row.retain_mut(|(term, _)| columns[*term as usize].map(|column| *term = column).is_some());
        normalize(row);
        row.extend(cues.of(*doc).iter().map(|(cue, weight)| (shared.len() as u32 + cue, *weight as f32)));
        normalize(row);
    }
    Ok((rows, shared.len() + cues.len()))
}

fn normalize(row: &mut Row) {
    let norm = row.iter().map(|(_, weight)| weight * weight).sum::<f32>().sqrt();
    row.iter_mut().for_each(|(_, weight)| *weight /= norm);
}

/// Raises the summed lengths of the topics' sums, which is the summed cosine of each document to
/// its centroid. Returns that, and each row's topic.
fn cluster(rows: &[Row], vocabulary: usize, count: usize, seed: u64, progress: &Progress) -> Result<(f64, Vec<usize>)> {
    let shuffled = |at: usize| xxh3_64_with_seed(&(at as u64).to_le_bytes(), seed);
    let mut order: Vec<_> = (0..rows.len()).collect();
    order.sort_by_cached_key(|at| shuffled(*at));
    // By term and then by topic, so that one term's share in every topic is one stretch of memory.
    let (mut sums, mut masses) = (vec![0.0f32; vocabulary * count], vec![0.0f64; count]);
    let (mut assigned, mut dots) = (vec![None; rows.len()], vec![0.0f32; count]);
    for _ in 0..PASSES {
        let mut has_moved = false;
        for chunk in order.chunks(1024) {
            progress.advance(chunk.len())?;
            for &at in chunk {
                dots.fill(0.0);
                for &(term, weight) in &rows[at] {
                    dots.iter_mut()
                        .zip(&sums[term as usize * count..][..count])
                        .for_each(|(dot, sum)| *dot += weight * sum);
                }
                let own: Option<usize> = assigned[at];
                if let Some(own) = own {
                    dots[own] -= 1.0;
                    masses[own] = (masses[own] - 2.0 * f64::from(dots[own]) - 1.0).max(0.0);
                }
                let with = |topic: usize| masses[topic] + 2.0 * f64::from(dots[topic]) + 1.0;
                let gains = (0..count).map(|topic| (topic, with(topic).max(0.0).sqrt() - masses[topic].sqrt()));
                let best = gains.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(topic, _)| topic);
                masses[best] = with(best);
                if own != Some(best) {
                    (assigned[at], has_moved) = (Some(best), true);
                    for &(term, weight) in &rows[at] {
                        own.inspect(|own| sums[term as usize * count + own] -= weight);
                        sums[term as usize * count + best] += weight;
                    }
                }
            }
        }
        if !has_moved {
            break;
        }
    }
    Ok((masses.iter().map(|mass| mass.sqrt()).sum(), assigned.into_iter().flatten().collect()))
}
