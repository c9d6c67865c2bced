//! Where a note belongs, among the folder's own subfolders and tags.

use serde::Serialize;

use super::{Subject, outline};
use crate::error::Checked;
use crate::folder::DocPath;
use crate::index::DocId;
use crate::vector::Space;

/// How many of the nearest notes vote.
const VOTERS: usize = 10;

/// The subfolders and tags that fit a note, best first.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Suggestions {
    /// Existing subfolders.
    pub folders: Vec<FolderSuggestion>,
    /// Existing tags.
    pub tags: Vec<TagSuggestion>,
}

/// A subfolder that fits a note.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FolderSuggestion {
    /// Relative to the folder.
    pub folder: DocPath,
    /// Between 0 and 1.
    pub score: f64,
}

/// A tag that fits a note.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TagSuggestion {
    /// Without its `#`.
    pub tag: String,
    /// Between 0 and 1.
    pub score: f64,
}

struct Class<Name> {
    name: Name,
    members: Vec<DocId>,
    /// The squared length of the sum of the members' unit vectors.
    mass: f64,
}

/// The subfolders and tags of one corpus.
pub(crate) struct Classes {
    folders: Vec<Class<DocPath>>,
    tags: Vec<Class<String>>,
}

impl Classes {
    pub fn new(space: Space) -> Checked<Self> {
        let index = &space.corpus.index;
        Ok(Self { folders: weigh(space, outline::folders(index))?, tags: weigh(space, outline::tags(index)?)? })
    }

    pub fn suggest(&self, space: Space, subject: Subject, limit: usize) -> Checked<Suggestions> {
        let mut cosines = space.cosines(&subject.vector(space)?)?;
        subject.doc().inspect(|doc| cosines[doc.index()] = 0.0);
        let mut nearest = cosines.clone();
        if nearest.len() > VOTERS {
            nearest.select_nth_unstable_by(VOTERS, |a, b| b.total_cmp(a));
        }
        nearest.truncate(VOTERS);
        nearest.sort_by(f64::total_cmp);
        let evidence = Evidence {
            cosines,
            own: subject.doc(),
            least_voter: nearest.first().copied().unwrap_or(0.0),
            votes: nearest.iter().sum(),
        };
        Ok(Suggestions {
            folders: evidence
                .best(&self.folders, limit)
                .map(|(folder, score)| FolderSuggestion { folder, score })
                .collect(),
            tags: evidence.best(&self.tags, limit).map(|(tag, score)| TagSuggestion { tag, score }).collect(),
        })
    }
}

fn weigh<Name>(space: Space, classes: impl IntoIterator<Item = (Name, Vec<DocId>)>) -> Checked<Vec<Class<Name>>> {
    let mut sums = vec![0.0; space.capacity()];
    let class = |(name, members): (Name, Vec<DocId>)| {
        let mut touched = Vec::new();
        for doc in &members {
            let vector = space.vector(*doc)?;
            let norm = vector.norm();
            for (term, weight) in vector.weights {
                touched.extend((sums[term.index()] == 0.0).then_some(term));
                sums[term.index()] += weight / norm;
            }
        }
        let mass = touched.iter().map(|term| std::mem::take::<f64>(&mut sums[term.index()]).powi(2)).sum();
        Ok(Class { name, members, mass })
    };
    classes.into_iter().map(class).collect()
}

struct Evidence {
    /// With the note's own set to zero.
    cosines: Vec<f64>,
    own: Option<DocId>,
    least_voter: f64,
    votes: f64,
}

impl Evidence {
    /// The cosine to a class's centroid, raised by up to half again for its share of the nearest notes.
    fn score<Name>(&self, class: &Class<Name>) -> f64 {
        let cosines = || class.members.iter().map(|doc| self.cosines[doc.index()]);
        let dot: f64 = cosines().sum();
        if dot <= 0.0 {
            return 0.0;
        }
        // The note is no evidence for where it already is: |S - d|² = |S|² - 2(S - d)·d - 1.
        let mass = if self.own.is_some_and(|own| class.members.contains(&own)) {
            class.mass - 2.0 * dot - 1.0
        } else {
            class.mass
        };
        let share = (cosines().filter(|cosine| *cosine >= self.least_voter).sum::<f64>() / self.votes).min(1.0);
        (dot / mass.max(1.0).sqrt()).min(1.0) * (2.0 + share) / 3.0
    }

    fn best<Name: Clone>(&self, classes: &[Class<Name>], limit: usize) -> impl Iterator<Item = (Name, f64)> {
        let mut scored: Vec<_> =
            classes.iter().map(|class| (&class.name, self.score(class))).filter(|(_, score)| *score > 0.0).collect();
        scored.sort_by(|a, b| b.1.total_cmp(&a.1));
        scored.into_iter().take(limit).map(|(name, score)| (name.clone(), score))
    }
}
