//! Where in a segment a pattern stands.

use std::ops::Range;

use super::pattern::{Pattern, Reach};
use crate::error::Checked;
use crate::index::{BLOCK, Field, Segment, Sorted};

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
    let table = segment.table(Field::Search);
    match element {
        Pattern::Key(key) => table.find(key)?.into_iter().map(|ordinal| table.positions(ordinal)).collect(),
        Pattern::Prefix(prefix) => table.starting_with(prefix)?.map(|ordinal| table.positions(ordinal)).collect(),
        Pattern::Any(patterns) => {
            Ok(patterns.iter().map(|pattern| lists(segment, pattern)).collect::<Checked<Vec<_>>>()?.concat())
        }
        _ => Ok(Vec::new()),
    }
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

/// Starts from the rarest element, and grows each candidate to the right and then to the left.
fn sequence(elements: &[(Reach, Vec<Sorted>)], range: &Range<u32>) -> Vec<u32> {
    let size = |at: &usize| elements[*at].1.iter().map(Sorted::len).sum::<usize>();
    let Some(rarest) = (0..elements.len()).min_by_key(size) else { return Vec::new() };
    // For each candidate: the position of its rarest element, and of the edge that is growing.
    let mut anchors = gather(&elements[rarest].1, range);
    let mut edges = anchors.clone();
    for (reach, lists) in &elements[rarest + 1..] {
        grow(&mut anchors, &mut edges, lists, |edge| edge + reach.least, reach.most - reach.least);
    }
    edges.clone_from(&anchors);
    for at in (0..rarest).rev() {
        let reach = elements[at + 1].0;
        grow(
            &mut anchors,
            &mut edges,
            &elements[at].1,
            |edge| edge.saturating_sub(reach.most),
            reach.most - reach.least,
        );
    }
    edges
}

/// Moves each edge to a position in `lists` from `start(edge)` to `slack` past that, and drops the
/// candidates that have none.
fn grow(anchors: &mut Vec<u32>, edges: &mut Vec<u32>, lists: &[Sorted], start: impl Fn(u32) -> u32, slack: u32) {
    const NONE: u32 = u32::MAX;
    let (mut found, mut values) = (vec![NONE; edges.len()], [NONE; BLOCK]);
    for list in lists {
        let (mut at, mut next_block) = (0, 0);
        while let Some(block) = edges.get(at).and_then(|edge| list.block_reaching(next_block, start(*edge))) {
            let len = list.decode_block(block, &mut values);
            values[len..].fill(NONE);
            if start(edges[at]) + slack < values[0] {
                at += edges[at..].partition_point(|edge| start(*edge) + slack < values[0]);
            }
            while let Some(wanted) = edges.get(at).map(|edge| start(*edge)).filter(|wanted| *wanted <= values[len - 1])
            {
                let value = values[values.partition_point(|value| *value < wanted) % BLOCK];
                found[at] = found[at].min(if value - wanted <= slack { value } else { NONE });
                at += 1;
            }
            next_block = block + 1;
        }
    }
    let mut kept = 0;
    for (at, position) in found.into_iter().enumerate() {
        (anchors[kept], edges[kept]) = (anchors[at], position);
        kept += usize::from(position != NONE);
    }
    anchors.truncate(kept);
    edges.truncate(kept);
}
