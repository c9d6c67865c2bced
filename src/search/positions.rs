//! Where in a segment a pattern stands.

use std::ops::Range;

use super::neighbours::{Neighbours, Side};
use super::pattern::{Pattern, Reach};
use crate::error::Checked;
use crate::index::{BLOCK, Field, Segment, Sorted, Table};

/// A pattern whose keys have been looked up in one segment.
pub(super) enum Located<'a> {
    Lists(Vec<Sorted<'a>>),
    Sequence(Vec<(Reach, Vec<Sorted<'a>>)>),
    Several(Vec<Located<'a>>),
}

impl<'a> Located<'a> {
    pub fn new(segment: &'a Segment, pattern: &Pattern) -> Checked<Self> {
        Ok(match pattern {
            Pattern::Word(word) => Self::new(segment, &Pattern::characters(word))?,
            Pattern::Sequence(elements) => Self::Sequence(
                elements
                    .iter()
                    .map(|(reach, element)| Ok((*reach, lists(segment, element)?)))
                    .collect::<Checked<_>>()?,
            ),
            Pattern::Any(patterns) | Pattern::All(patterns) => {
                Self::Several(patterns.iter().map(|pattern| Self::new(segment, pattern)).collect::<Checked<_>>()?)
            }
            _ => Self::Lists(lists(segment, pattern)?),
        })
    }

    /// About how many positions it takes to find them all.
    pub fn cost(&self) -> usize {
        match self {
            Self::Lists(lists) => length(lists),
            Self::Sequence(elements) => {
                let lengths = || elements.iter().map(|(_, lists)| length(lists));
                let blocks_read = lengths().min().unwrap_or(0);
                lengths().map(|length| length.min(blocks_read * BLOCK)).sum()
            }
            Self::Several(patterns) => patterns.iter().map(Self::cost).sum(),
        }
    }

    /// Where the pattern starts within `range`, ascending.
    pub fn positions(&self, range: &Range<u32>) -> Vec<u32> {
        match self {
            Self::Lists(lists) => gather(lists, range),
            Self::Sequence(elements) => sequence(elements, range),
            Self::Several(patterns) => {
                let mut positions: Vec<_> = patterns.iter().flat_map(|pattern| pattern.positions(range)).collect();
                positions.sort_unstable();
                positions
            }
        }
    }
}

fn lists<'a>(segment: &'a Segment, element: &Pattern) -> Checked<Vec<Sorted<'a>>> {
    fn add_keys(table: Table, element: &Pattern, ordinals: &mut Vec<u32>) -> Checked<()> {
        match element {
            Pattern::Key(key) => ordinals.extend(table.find(key)?),
            Pattern::Prefix(prefix) => ordinals.extend(table.starting_with(prefix)?),
            Pattern::Any(patterns) => patterns.iter().try_for_each(|pattern| add_keys(table, pattern, ordinals))?,
            _ => {}
        }
        Ok(())
    }
    let (table, mut ordinals) = (segment.table(Field::Search), Vec::new());
    add_keys(table, element, &mut ordinals)?;
    // The forms of a word that is being typed are mostly among its completions too.
    ordinals.sort_unstable();
    ordinals.dedup();
    ordinals.into_iter().map(|ordinal| table.positions(ordinal)).collect()
}

fn gather(lists: &[Sorted], range: &Range<u32>) -> Vec<u32> {
    let mut positions = Vec::new();
    for list in lists {
        if range.end == u32::MAX { list.append_to(&mut positions) } else { list.append_within(range, &mut positions) }
    }
    if lists.len() > 1 {
        // The stable sort merges the lists as runs.
        positions.sort();
    }
    positions
}

/// Every position from which the sequence can be completed, once. It starts from the rarest element.
/// Which is rarest differs between segments, so the answer must not depend on it.
fn sequence(elements: &[(Reach, Vec<Sorted>)], range: &Range<u32>) -> Vec<u32> {
    let Some(rarest) = (0..elements.len()).min_by_key(|at| length(&elements[*at].1)) else { return Vec::new() };
    // The positions of each element from the rarest on that can be reached from the left,
    let mut reached = vec![gather(&elements[rarest].1, range)];
    for (reach, lists) in &elements[rarest + 1..] {
        let later = Neighbours::new(&reached[reached.len() - 1], Side::After, *reach).in_lists(lists);
        reached.push(later);
    }
    // and then, from right to left, those that lead on to the end.
    let mut starts = reached.pop().unwrap_or_default();
    for at in (0..elements.len() - 1).rev() {
        let neighbours = Neighbours::new(&starts, Side::Before, elements[at + 1].0);
        let earlier =
            reached.pop().map_or_else(|| neighbours.in_lists(&elements[at].1), |known| neighbours.among(&known));
        drop(neighbours);
        starts = earlier;
    }
    starts.dedup();
    starts
}

fn length(lists: &[Sorted]) -> usize {
    lists.iter().map(Sorted::len).sum()
}
