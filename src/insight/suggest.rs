//! Where a note belongs, among the folder's own subfolders and tags.

use serde::Serialize;

use super::cues::Cues;
use super::{Subject, outline};
use crate::document::{Cue, Document};
use crate::error::Checked;
use crate::folder::DocPath;
use crate::index::DocId;
use crate::text::Marked;
use crate::vector::{Space, TermId, Vector};

/// How many of the nearest notes vote.
const VOTERS: usize = 30;
/// A centroid of few notes is mostly chance, so each class counts as if this many more notes said nothing.
const DOUBT: f64 = 2.0;
/// What a note gains, times their weight in it, by using the words of a class's name.
const NAME: f64 = 0.25;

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
    /// The terms of the last part of the name.
    terms: Vec<TermId>,
    members: Vec<DocId>,
    /// The squared length of the sum of the members' unit vectors and cues.
    mass: f64,
}

/// The subfolders and tags of one corpus.
pub(crate) struct Classes {
    cues: Cues,
    folders: Vec<Class<DocPath>>,
    tags: Vec<Class<String>>,
}

impl Classes {
    pub fn new(space: Space) -> Checked<Self> {
        let (index, cues) = (&space.corpus.index, Cues::new(&space.corpus.index, &[Cue::Language, Cue::Site])?);
        Ok(Self {
            folders: weigh(space, &cues, outline::folders(index))?,
            tags: weigh(space, &cues, outline::tags(index)?)?,
            cues,
        })
    }

    pub fn suggest(&self, space: Space, subject: Subject, limit: usize) -> Checked<Suggestions> {
        let vector = subject.vector(space)?;
        let cues = match subject {
            Subject::Indexed(doc) => self.cues.of(doc).clone(),
            Subject::Outside(_, document, _) => self.cues.of_outside(&document.meta),
        };
        let mut products = subject.cosines(space, &vector)?;
        self.cues.add_products(&cues, &mut products);
        subject.doc().inspect(|doc| products[doc.index()] = 0.0);
        let mut nearest = products.clone();
        if nearest.len() > VOTERS {
            nearest.select_nth_unstable_by(VOTERS, |a, b| b.total_cmp(a));
        }
        nearest.truncate(VOTERS);
        nearest.sort_by(f64::total_cmp);
        let own_mass =
            f64::from(!vector.weights.is_empty()) + cues.iter().map(|(_, weight)| weight * weight).sum::<f64>();
        let (least_voter, votes) = (nearest.first().copied().unwrap_or(0.0), nearest.iter().sum());
        let evidence =
            Evidence { norm: vector.norm(), vector, products, own: subject.doc(), own_mass, least_voter, votes };
        Ok(Suggestions {
            folders: evidence
                .best(&self.folders, limit)
                .map(|(folder, score)| FolderSuggestion { folder, score })
                .collect(),
            tags: evidence.best(&self.tags, limit).map(|(tag, score)| TagSuggestion { tag, score }).collect(),
        })
    }
}

fn weigh<Name: ToString>(
    space: Space,
    cues: &Cues,
    classes: impl IntoIterator<Item = (Name, Vec<DocId>)>,
) -> Checked<Vec<Class<Name>>> {
    let mut sums = vec![0.0; space.capacity() + cues.len()];
    let class = |(name, members): (Name, Vec<DocId>)| {
        let mut touched = Vec::new();
        for doc in &members {
            let vector = space.vector(*doc)?;
            let norm = vector.norm();
            let words = vector.weights.into_iter().map(|(term, weight)| (term.index(), weight / norm));
            for (at, weight) in
                words.chain(cues.of(*doc).iter().map(|(cue, weight)| (space.capacity() + *cue as usize, *weight)))
            {
                touched.extend((sums[at] == 0.0).then_some(at));
                sums[at] += weight;
            }
        }
        let mass = touched.iter().map(|at| std::mem::take::<f64>(&mut sums[*at]).powi(2)).sum();
        // A folder of one month's notes is named by a number, which says nothing of them.
        let last = name.to_string().rsplit('/').next().unwrap_or_default().replace(char::is_numeric, " ");
        let named = space.vector_of(&Document { marked: Marked::prose(&last), ..Document::default() })?;
        Ok(Class { name, terms: named.weights.into_iter().map(|(term, _)| term).collect(), members, mass })
    };
    classes.into_iter().map(class).collect()
}

struct Evidence {
    vector: Vector,
    norm: f64,
    /// With every document; zero with the note itself.
    products: Vec<f64>,
    own: Option<DocId>,
    own_mass: f64,
    least_voter: f64,
    votes: f64,
}

impl Evidence {
    /// The cosine to a class's centroid, raised by up to half again for its share of the nearest notes.
    fn score<Name>(&self, class: &Class<Name>) -> f64 {
        let products = || class.members.iter().map(|doc| self.products[doc.index()]);
        let dot: f64 = products().sum();
        if dot <= 0.0 {
            return 0.0;
        }
        // The note is no evidence for where it already is: |S - d|² = |S|² - 2(S - d)·d - |d|².
        let is_member = self.own.is_some_and(|own| class.members.contains(&own));
        let mass = if is_member { class.mass - 2.0 * dot - self.own_mass } else { class.mass };
        let size = (class.members.len() - usize::from(is_member)) as f64;
        let share = (products().filter(|product| *product >= self.least_voter).sum::<f64>() / self.votes).min(1.0);
        let named = class
            .terms
            .iter()
            .filter_map(|term| self.vector.weights.binary_search_by_key(term, |(own, _)| *own).ok())
            .map(|at| self.vector.weights[at].1 / self.norm);
        let by_name = NAME * named.sum::<f64>() / class.terms.len().max(1) as f64;
        (dot / mass.max(1.0).sqrt() * (2.0 + share) / 3.0 * size / (size + DOUBT) + by_name).min(1.0)
    }

    fn best<Name: Clone>(&self, classes: &[Class<Name>], limit: usize) -> impl Iterator<Item = (Name, f64)> {
        let mut scored: Vec<_> =
            classes.iter().map(|class| (&class.name, self.score(class))).filter(|(_, score)| *score > 0.0).collect();
        scored.sort_by(|a, b| b.1.total_cmp(&a.1));
        scored.into_iter().take(limit).map(|(name, score)| (name.clone(), score))
    }
}
