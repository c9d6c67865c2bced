//! From pairs of texts to families, telling drafts of one note from notes on one template.
//!
//! A family's core is the wording that most of its members have. A draft changes the core, or
//! shares its changes with the next draft. A note on a template keeps the core and adds something
//! that is its alone.

use foldhash::HashMap;

use super::join::Pair;
use super::wording::Wording;

/// A template has at least this many different fillings.
const FILLINGS: usize = 3;
/// With this many, even a few words of its own count as a note's content.
const MANY_FILLINGS: usize = 5;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Relation {
    Near,
    /// The smaller stands inside the larger.
    Inside,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Edge {
    pub pair: Pair,
    pub relation: Relation,
    pub overlap: f64,
}

/// Each family as the edges that hold it together.
#[derive(Default)]
pub(super) struct Families {
    pub near: Vec<Vec<Edge>>,
    pub templates: Vec<Vec<Edge>>,
    pub contained: Vec<Edge>,
}

pub(super) fn sort_out(wordings: &[&Wording], edges: Vec<Edge>) -> Families {
    let mut containers = vec![0; wordings.len()];
    edges
        .iter()
        .filter(|edge| edge.relation == Relation::Inside)
        .for_each(|edge| containers[edge.pair.smaller as usize] += 1);
    // A text inside many others may be their blank template.
    let binds = |edge: &Edge| edge.relation == Relation::Near || containers[edge.pair.smaller as usize] >= FILLINGS;
    let (binding, contained) = edges.into_iter().partition(binds);
    let mut families = Families { contained, ..Families::default() };
    for family in connected(binding) {
        if let Some(copies) = copies_within_template(wordings, &family) {
            families.near.extend(copies);
            families.templates.push(family);
        } else {
            let (near, inside): (_, Vec<_>) = family.into_iter().partition(|edge| edge.relation == Relation::Near);
            families.near.extend(connected(near));
            families.contained.extend(inside);
        }
    }
    families
}

pub(super) fn members(edges: &[Edge]) -> Vec<u32> {
    let members: foldhash::HashSet<_> = edges.iter().flat_map(|edge| [edge.pair.smaller, edge.pair.larger]).collect();
    let mut members = Vec::from_iter(members);
    members.sort_unstable();
    members
}

fn connected(edges: Vec<Edge>) -> Vec<Vec<Edge>> {
    fn root(parents: &mut HashMap<u32, u32>, mut text: u32) -> u32 {
        while let Some(&parent) = parents.get(&text) {
            let Some(&grandparent) = parents.get(&parent) else { return parent };
            parents.insert(text, grandparent);
            text = grandparent;
        }
        text
    }
    let mut parents = HashMap::default();
    for Edge { pair, .. } in &edges {
        let (a, b) = (root(&mut parents, pair.smaller), root(&mut parents, pair.larger));
        parents.extend((a != b).then_some((a.max(b), a.min(b))));
    }
    let mut groups = std::collections::BTreeMap::<_, Vec<_>>::new();
    edges.into_iter().for_each(|edge| groups.entry(root(&mut parents, edge.pair.smaller)).or_default().push(edge));
    groups.into_values().collect()
}

/// How a member differs from its family's core, in word pairs.
#[derive(Clone, Copy)]
struct Difference {
    own: usize,
    lost: usize,
}

/// If the family shares a template: the true copies within it.
fn copies_within_template(wordings: &[&Wording], family: &[Edge]) -> Option<Vec<Vec<Edge>>> {
    let all = Some(members(family)).filter(|all| all.len() >= FILLINGS)?;
    let mut holders = HashMap::<u64, usize>::default();
    all.iter().flat_map(|text| &wordings[*text as usize].0).for_each(|hash| *holders.entry(*hash).or_default() += 1);
    holders.retain(|_, count| 2 * *count > all.len());
    let core = holders.len();
    let difference = |text: &u32| {
        let wording = wordings[*text as usize];
        let kept = wording.0.iter().filter(|hash| holders.contains_key(hash)).count();
        (*text, Difference { own: wording.len() - kept, lost: core - kept })
    };
    let differences: HashMap<_, _> = all.iter().map(difference).collect();
    let agrees = |edge: &&Edge| {
        let (a, b) = (differences[&edge.pair.smaller], differences[&edge.pair.larger]);
        let beyond_core = (edge.pair.shared as usize).saturating_sub(core - a.lost.max(b.lost));
        edge.relation == Relation::Near && 4 * beyond_core >= a.own + b.own
    };
    let clusters = connected(family.iter().filter(agrees).copied().collect());

    // One stands for each cluster.
    let followers: foldhash::HashSet<_> =
        clusters.iter().flat_map(|cluster| members(cluster).into_iter().rev().skip(1)).collect();
    let leaders = all.iter().filter(|text| !followers.contains(text)).map(|text| differences[text]);
    let fillings: Vec<_> = leaders.filter(|d| d.own >= 3 && 2 * d.lost <= d.own).collect();
    let mut is_template =
        fillings.len() >= MANY_FILLINGS || fillings.iter().filter(|d| 10 * d.own >= core).count() >= FILLINGS;
    let mut copies = Vec::new();
    for cluster in clusters {
        // Several templates may have a part in common.
        match (cluster.len() < family.len()).then(|| copies_within_template(wordings, &cluster)).flatten() {
            Some(inner) => {
                is_template = true;
                copies.extend(inner);
            }
            None => copies.push(cluster),
        }
    }
    is_template.then_some(copies)
}
