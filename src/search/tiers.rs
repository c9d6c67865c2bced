//! Which documents a plan matches, and how fully.

use std::cell::OnceCell;

use fixedbitset::FixedBitSet;

use super::filter;
use super::plan::{Condition, Origin, Plan};
use super::request::Scope;
use crate::error::Checked;
use crate::index::{DocId, Index};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Tier {
    Literal,
    Rescued,
    Partial,
}

/// The documents of each tier, best first.
pub(super) fn tiers(index: &Index, plan: &Plan, scope: &Scope) -> Checked<[(Tier, FixedBitSet); 3]> {
    let sets = Sets { plan, capacity: index.capacity(), holders: vec![OnceCell::new(); plan.signals.len()] };
    let deciding = || (0..plan.signals.len()).filter(|at| plan.signals[*at].origin != Origin::Bonus);
    let mut partial = FixedBitSet::with_capacity(index.capacity());
    if plan.wanted.is_empty() || deciding().next().is_none() {
        let is_wordless = plan.strict.is_empty() && !plan.text.trim().is_empty();
        partial.extend(index.documents().filter(|_| !is_wordless).map(DocId::index));
    } else {
        deciding().for_each(|signal| partial.union_with(sets.holders(signal)));
    }
    partial.intersect_with(&sets.all(&plan.strict, true));
    filter::in_scope(index, scope)?.inspect(|scope| partial.intersect_with(scope));
    let mut rescued = &partial & &sets.all(&plan.wanted, true);
    let literal = &rescued & &(&sets.all(&plan.wanted, false) & &sets.all(&plan.strict, false));
    partial.difference_with(&rescued);
    rescued.difference_with(&literal);
    Ok([(Tier::Literal, literal), (Tier::Rescued, rescued), (Tier::Partial, partial)])
}

struct Sets<'a> {
    plan: &'a Plan,
    capacity: usize,
    /// By signal.
    holders: Vec<OnceCell<FixedBitSet>>,
}

impl Sets<'_> {
    fn holders(&self, signal: usize) -> &FixedBitSet {
        self.holders[signal].get_or_init(|| {
            let mut set = FixedBitSet::with_capacity(self.capacity);
            for choice in &self.plan.signals[signal].choices {
                choice.matches.iter().for_each(|(doc, _)| set.insert(doc.index()));
            }
            set
        })
    }

    fn all(&self, conditions: &[Condition], with_rescues: bool) -> FixedBitSet {
        let mut set = FixedBitSet::with_capacity(self.capacity);
        set.insert_range(..);
        for condition in conditions {
            let mut passing = FixedBitSet::with_capacity(self.capacity);
            self.add_passing(condition, with_rescues, &mut passing);
            set.intersect_with(&passing);
            if set.is_clear() {
                break;
            }
        }
        set
    }

    fn add_passing(&self, condition: &Condition, with_rescues: bool, set: &mut FixedBitSet) {
        match condition {
            Condition::Signal(at) if !with_rescues && self.plan.signals[*at].origin == Origin::Rescued => {}
            Condition::Signal(at) => set.union_with(self.holders(*at)),
            Condition::Set(documents) => set.union_with(documents),
            Condition::All(conditions) => set.union_with(&self.all(conditions, with_rescues)),
            Condition::Any(conditions) => {
                conditions.iter().for_each(|condition| self.add_passing(condition, with_rescues, set))
            }
        }
    }
}
