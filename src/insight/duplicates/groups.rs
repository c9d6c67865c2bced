//! From families of texts to the groups of files that users see.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::families::{ALL_BUT_SAME, Edge, Families, members};
use super::wording::Wording;
use super::{Dismissed, Duplicate, DuplicateKind, Duplicates, Likeness};
use crate::error::Checked;
use crate::folder::{DocPath, Stamp};
use crate::index::Index;
use crate::insight::Subject;
use crate::vector::Space;

#[derive(Clone)]
pub(super) struct File<'a> {
    pub subject: Subject<'a>,
    pub path: DocPath,
    pub hash: u64,
    pub stamp: Stamp,
}

impl<'a> File<'a> {
    pub fn new(index: &Index, subject: Subject<'a>) -> Self {
        let (hash, stamp) = match subject {
            Subject::Indexed(doc) => (index.entry(doc).hash, index.entry(doc).stamp),
            Subject::Outside(_, document, hash) => {
                (hash, Stamp { size: document.marked.text.len() as u64, ..Stamp::default() })
            }
        };
        Self { subject, path: subject.path(index), hash, stamp }
    }

    /// The likely original comes first: copies get longer names.
    pub fn seniority(&self) -> (bool, usize, &DocPath) {
        (self.subject.doc().is_none(), self.path.as_bytes().len(), &self.path)
    }

    fn describe(&self, space: Space, best: Option<(&Self, f64)>) -> Checked<Duplicate> {
        let likeness = |(other, overlap): (&Self, f64)| -> Checked<_> {
            Ok(Likeness {
                other: other.path.clone(),
                cosine: self.subject.vector(space)?.cosine(&other.subject.vector(space)?),
                overlap,
            })
        };
        let likeness = best.map(likeness).transpose()?;
        Ok(Duplicate {
            path: self.path.clone(),
            likeness,
            size: self.stamp.size,
            modified: self.stamp.modified_seconds(),
        })
    }
}

/// One wording, and the files that have it, in order of seniority.
pub(super) struct Text<'a> {
    pub wording: Wording,
    pub files: Vec<File<'a>>,
}

pub(super) fn describe(
    space: Space,
    texts: &[Text],
    families: Families,
    dismissed: &Dismissed,
) -> Checked<Vec<Duplicates>> {
    let mut groups = Vec::new();
    // By text: the first member of its near family, and of its template.
    let (mut near, mut template) = (HashMap::default(), HashMap::default());
    for (kind, all, firsts) in [
        (DuplicateKind::Near, &families.near, &mut near),
        (DuplicateKind::Template, &families.templates, &mut template),
    ] {
        for edges in all {
            let members = members(edges);
            firsts.extend(members.iter().map(|text| (*text, members[0])));
            groups.push(family(space, texts, kind, &members, edges, dismissed)?);
        }
    }
    for (text, _) in (0..).zip(texts).filter(|(number, text)| text.files.len() > 1 && !near.contains_key(number)) {
        groups.push(family(space, texts, DuplicateKind::Identical, &[text], &[], dismissed)?);
    }

    // One report for a part and a container, however many drafts each has.
    let mut contained = families.contained;
    contained.sort_by(|a, b| b.overlap.total_cmp(&a.overlap));
    let (mut reported, mut by_container) = (HashSet::default(), BTreeMap::<_, Vec<_>>::new());
    for edge in contained {
        let [part, container] =
            [edge.pair.smaller, edge.pair.larger].map(|text| near.get(&text).copied().unwrap_or(text));
        let on_one_template =
            template.get(&edge.pair.smaller).is_some_and(|own| template.get(&edge.pair.larger) == Some(own));
        // Most of a filled-in form is its template, which proves nothing by standing somewhere else.
        let is_only_its_template = template.contains_key(&edge.pair.smaller) && edge.overlap < ALL_BUT_SAME;
        if part != container && !on_one_template && !is_only_its_template && reported.insert((part, container)) {
            by_container.entry(edge.pair.larger).or_default().push(edge);
        }
    }
    for (container, edges) in by_container {
        let container = &texts[container as usize].files[0];
        let parts = edges
            .iter()
            .map(|edge| texts[edge.pair.smaller as usize].files[0].describe(space, Some((container, edge.overlap))));
        groups.push(Duplicates {
            kind: DuplicateKind::Contained,
            files: [container.describe(space, None)].into_iter().chain(parts).collect::<Checked<_>>()?,
        });
    }
    groups.retain(|group| group.files.len() > 1);
    let closest = |group: &Duplicates| {
        group.files.iter().flat_map(|file| &file.likeness).fold(0.0, |most, likeness| likeness.overlap.max(most))
    };
    groups.sort_by(|a, b| {
        a.kind
            .cmp(&b.kind)
            .then_with(|| closest(b).total_cmp(&closest(a)))
            .then_with(|| a.files[0].path.cmp(&b.files[0].path))
    });
    Ok(groups)
}

fn family(
    space: Space,
    texts: &[Text],
    kind: DuplicateKind,
    members: &[u32],
    edges: &[Edge],
    dismissed: &Dismissed,
) -> Checked<Duplicates> {
    let mut closest = HashMap::<u32, (u32, f64)>::default();
    for Edge { pair, .. } in edges {
        let dice = 2.0 * f64::from(pair.shared)
            / (texts[pair.smaller as usize].wording.len() + texts[pair.larger as usize].wording.len()) as f64;
        for (text, other) in [(pair.smaller, pair.larger), (pair.larger, pair.smaller)] {
            let best = closest.entry(text).or_insert((other, dice));
            *best = if dice > best.1 { (other, dice) } else { *best };
        }
    }
    let mut files = Vec::new();
    for number in members {
        let own = &texts[*number as usize].files;
        let mut by_hash = HashMap::<u64, Vec<&File>>::default();
        own.iter().for_each(|file| by_hash.entry(file.hash).or_default().push(file));
        for file in own {
            // The same bytes, else the same wording, else the closest other text.
            let twin = by_hash[&file.hash]
                .iter()
                .copied()
                .chain(own)
                .find(|other| other.path != file.path && !dismissed.holds(&file.path, &other.path));
            let other_text = || {
                let (other, overlap) = closest.get(number)?;
                texts[*other as usize]
                    .files
                    .iter()
                    .find(|other| !dismissed.holds(&file.path, &other.path))
                    .map(|other| (other, *overlap))
            };
            files.extend(twin.map(|twin| (twin, 1.0)).or_else(other_text).map(|best| (file, best)));
        }
    }
    files.sort_by(|a, b| a.0.seniority().cmp(&b.0.seniority()));
    let kind = if kind == DuplicateKind::Identical && files.iter().any(|(file, _)| file.hash != files[0].0.hash) {
        DuplicateKind::Near
    } else {
        kind
    };
    let files = files.iter().enumerate().map(|(at, (file, best))| file.describe(space, (at > 0).then_some(*best)));
    Ok(Duplicates { kind, files: files.collect::<Checked<_>>()? })
}
