//! Where in a segment a pattern stands.

use std::ops::{Range, RangeInclusive};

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

/// A match that is being grown from its rarest element.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    /// The position of the element that was added last.
    edge: u32,
    /// And of the rarest.
    anchor: u32,
}

/// Starts from the rarest element, and grows each candidate to the right and then to the left.
/// Which is rarest differs between segments, so the answer must not depend on it: it is every
/// position from which the sequence can be completed, once.
fn sequence(elements: &[(Reach, Vec<Sorted>)], range: &Range<u32>) -> Vec<u32> {
    let size = |at: &usize| elements[*at].1.iter().map(Sorted::len).sum::<usize>();
    let Some(rarest) = (0..elements.len()).min_by_key(size) else { return Vec::new() };
    let anchors = gather(&elements[rarest].1, range);
    let mut candidates: Vec<_> = anchors.into_iter().map(|anchor| Candidate { edge: anchor, anchor }).collect();
    for (reach, lists) in &elements[rarest + 1..] {
        candidates = grow(&candidates, lists, reach.least.into()..=reach.most.into());
    }
    candidates.iter_mut().for_each(|candidate| candidate.edge = candidate.anchor);
    candidates.sort();
    for at in (0..rarest).rev() {
        let reach = elements[at + 1].0;
        candidates = grow(&candidates, &elements[at].1, -i64::from(reach.most)..=-i64::from(reach.least));
    }
    candidates.dedup_by_key(|candidate| candidate.edge);
    candidates.into_iter().map(|candidate| candidate.edge).collect()
}

/// Moves the ascending edges to every position in `lists` that lies at one of the `distances`.
fn grow(candidates: &[Candidate], lists: &[Sorted], distances: RangeInclusive<i64>) -> Vec<Candidate> {
    let first = |candidate: &Candidate| i64::from(candidate.edge) + distances.start();
    let last = |candidate: &Candidate| i64::from(candidate.edge) + distances.end();
    let (mut grown, mut buffer) = (Vec::new(), [0; BLOCK]);
    for list in lists {
        let (mut rest, mut next_block) = (candidates, 0);
        while let Some(block) = rest.first().and_then(|next| list.block_reaching(next_block, first(next).max(0) as u32))
        {
            let len = list.decode_block(block, &mut buffer);
            let (values, highest) = (&buffer[..len], i64::from(buffer[len - 1]));
            let mut near = &rest[..gallop(rest, |candidate| first(candidate) <= highest)];
            // Those that reach past this block stay for the next.
            rest = &rest[near.len() - near.iter().rev().take_while(|candidate| last(candidate) > highest).count()..];
            next_block = block + 1;
            // The shorter side looks itself up in the longer. A prefix opens many short lists.
            if near.len() <= 2 * len {
                for candidate in near {
                    let from = &values[values.partition_point(|value| i64::from(*value) < first(candidate))..];
                    for &edge in from.iter().take_while(|value| i64::from(**value) <= last(candidate)) {
                        grown.push(Candidate { edge, ..*candidate });
                    }
                }
            } else {
                for &edge in values {
                    near = &near[near.partition_point(|candidate| last(candidate) < edge.into())..];
                    for candidate in near.iter().take_while(|candidate| first(candidate) <= edge.into()) {
                        grown.push(Candidate { edge, ..*candidate });
                    }
                }
            }
        }
    }
    grown.sort();
    grown.dedup();
    grown
}

/// `partition_point`, for a point that is likely to be near the start.
fn gallop<T>(items: &[T], is_before: impl Fn(&T) -> bool) -> usize {
    let mut end = 8;
    while items.get(end).is_some_and(&is_before) {
        end *= 4;
    }
    items[..end.min(items.len())].partition_point(is_before)
}
