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
/// In a family this large, one member in so many may have a pair by chance.
const CROWD: usize = 20;
/// The overlap at which notes on one template are copies whatever else is known.
pub(super) const ALL_BUT_SAME: f64 = 0.95;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Relation {
    Near,
    /// The smaller stands inside the larger.
    Inside,
    /// The same, but the larger adds little, and that little outweighs the rest. It counts only
    /// towards a template.
    Frames,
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
        .filter(|edge| edge.relation != Relation::Near)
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
    families.contained.retain(|edge| edge.relation == Relation::Inside);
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

/// A family's wording: how many members hold each word pair.
struct Census {
    holders: HashMap<u64, usize>,
    members: usize,
    /// How many pairs most members hold.
    core: usize,
}

impl Census {
    fn new(wordings: &[&Wording], members: &[u32]) -> Self {
        let mut holders = HashMap::<u64, usize>::default();
        members
            .iter()
            .flat_map(|text| &wordings[*text as usize].0)
            .for_each(|hash| *holders.entry(*hash).or_default() += 1);
        Self {
            core: holders.values().filter(|count| 2 * **count > members.len()).count(),
            holders,
            members: members.len(),
        }
    }

    /// How many pairs of the core a member has.
    fn kept(&self, wording: &Wording) -> usize {
        wording.0.iter().filter(|hash| 2 * self.holders[hash] > self.members).count()
    }

    /// How many pairs a member has that hardly anyone outside its own circle has.
    fn own(&self, wording: &Wording, circle: Option<&Self>) -> usize {
        let others = |hash: &u64| self.holders[hash] - circle.map_or(1, |circle| circle.holders[hash]);
        wording
            .0
            .iter()
            .filter(|hash| 2 * self.holders[hash] <= self.members && others(hash) <= self.members / CROWD)
            .count()
    }
}

/// If the family shares a template: the true copies within it.
fn copies_within_template(wordings: &[&Wording], family: &[Edge]) -> Option<Vec<Vec<Edge>>> {
    let all = Some(members(family)).filter(|all| all.len() >= FILLINGS)?;
    let (census, wording) = (Census::new(wordings, &all), |text: u32| wordings[text as usize]);
    let kept: HashMap<_, _> = all.iter().map(|text| (*text, census.kept(wording(*text)))).collect();
    let agrees_beyond_core = |edge: &&Edge| {
        let [a, b] = [edge.pair.smaller, edge.pair.larger];
        let shared = (edge.pair.shared as usize).saturating_sub(kept[&a].min(kept[&b]));
        edge.relation == Relation::Near && 4 * shared >= wording(a).len() - kept[&a] + wording(b).len() - kept[&b]
    };
    let circles = connected(family.iter().filter(agrees_beyond_core).copied().collect());

    // A circle of copies is one filling, for which its longest member stands.
    let mut own: HashMap<_, _> = all.iter().map(|text| (*text, census.own(wording(*text), None))).collect();
    let distinct = all.iter().filter(|text| 6 * own[text] >= wording(**text).len()).count();
    for circle in circles.iter().map(|circle| members(circle)) {
        let longest = circle[circle.len() - 1];
        circle.iter().for_each(|text| _ = own.remove(text));
        own.insert(longest, census.own(wording(longest), Some(&Census::new(wordings, &circle))));
    }
    own.retain(|text, own| *own >= 3 && 2 * (census.core - kept[text]) <= *own);
    let mut is_template =
        own.len() >= MANY_FILLINGS || own.values().filter(|own| 10 * **own >= census.core).count() >= FILLINGS;

    // Short forms that are filled from few words agree here and there by chance, and so join up in one
    // great circle. Yet no crowd of drafts has so much that is each one's alone.
    if !is_template && all.len() >= CROWD && 2 * distinct > all.len() {
        return Some(connected(
            family
                .iter()
                .filter(|edge| edge.relation == Relation::Near && edge.overlap >= ALL_BUT_SAME)
                .copied()
                .collect(),
        ));
    }
    let mut copies = Vec::new();
    for circle in circles {
        // Several templates may have a part in common.
        let inner = (circle.len() < family.len()).then(|| copies_within_template(wordings, &circle)).flatten();
        is_template |= inner.is_some();
        copies.extend(inner.unwrap_or_else(|| vec![circle]));
    }
    is_template.then_some(copies)
}
