//! Which segments to rewrite as one, and the rewriting.

use super::layout::{Entry, Field};
use super::segment::Segment;
use super::snapshot::{Index, Part};
use super::writer::Draft;
use crate::error::Checked;

/// This many segments of about one size become one.
const FAN_IN: usize = 8;
/// Everything below this size counts as one size.
const SMALLEST: usize = 64 << 10;
/// Bounds a merge's memory, and the cost of purging one deleted note.
const LARGEST: usize = 128 << 20;
/// Fresh segments are left as they are until there are this many of them.
const LARGE_SEGMENTS_TOLERATED: usize = 16;

/// How much dead text may stay.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purge {
    /// Up to a quarter of a segment.
    WhenWasteful,
    /// None: a note was deleted, and its words must leave the disk.
    Everything,
}

/// Positions count too, since a very repetitive text is small on disk and large in a draft.
fn weight(part: &Part) -> usize {
    let positions = part.segment.entries().last().map_or(0, |last| last.end as usize);
    part.segment.size().max(positions / 2)
}

/// The parts to merge next; none when the index is in good shape.
pub(crate) fn plan_merge(index: &Index, purge: Purge) -> Vec<Part> {
    let mut parts: Vec<_> = index.parts().iter().collect();
    parts.sort_by_key(|part| weight(part));
    let tier = |part: &Part| (weight(part) / SMALLEST).checked_ilog(FAN_IN).map_or(0, |tier| tier + 1);
    for alike in parts.chunk_by(|a, b| tier(a) == tier(b)) {
        let needed = if weight(alike[0]) >= 4 << 20 { LARGE_SEGMENTS_TOLERATED } else { FAN_IN };
        let mut total = 0;
        let fits = |part: &&&Part| {
            total += weight(part);
            total <= LARGEST
        };
        let chosen: Vec<_> = alike.iter().take_while(fits).map(|part| Part::clone(part)).collect();
        if alike.len() >= needed && chosen.len() >= FAN_IN / 2 {
            return chosen;
        }
    }
    let is_due = |part: &&&Part| match purge {
        Purge::WhenWasteful => {
            let dead: u64 = part.dead().map(|entry| u64::from(part.segment.entries()[entry as usize].tokens) + 1).sum();
            dead > 0 && 4 * dead > part.segment.entries().iter().map(|entry| u64::from(entry.tokens) + 1).sum()
        }
        Purge::Everything => part.dead_count() > 0,
    };
    parts.iter().find(is_due).map(|part| Part::clone(part)).into_iter().collect()
}

/// The live entries of `parts`, in order, as one segment.
pub(crate) fn merge(parts: &[Part]) -> Checked<Segment> {
    let mut draft = Draft::default();
    for part in parts {
        let segment = &part.segment;
        // For each live entry: its new number, and what to add to its positions.
        let mut moves = vec![None; part.len() as usize];
        for (number, entry) in (0..).zip(segment.entries()).filter(|(number, _)| part.is_live(*number)) {
            let shift = draft.next_position().wrapping_sub(entry.start);
            moves[number as usize] = Some((draft.len(), shift));
            draft.records.extend_from_slice(segment.record(number)?);
            let [start, title_end, end] =
                [entry.start, entry.title_end, entry.end].map(|position| position.wrapping_add(shift));
            draft.push(Entry { start, title_end, end, ..*entry }, segment.path(number));
        }
        let (table, mut positions) = (segment.table(Field::Search), Vec::new());
        for ordinal in 0..table.len() {
            table.positions(ordinal)?.append_to(&mut positions);
            let (id, locator) = (draft.search.id(table.key(ordinal)?), segment.locator());
            let moved = |position: u32| {
                moves[locator.entry_at(position) as usize].map(|(_, shift)| position.wrapping_add(shift))
            };
            draft.search.lists[id as usize].extend(positions.drain(..).filter_map(moved));
        }
        for (field, terms) in [(Field::Vector, &mut draft.vector), (Field::Label, &mut draft.labels)] {
            let table = segment.table(field);
            for ordinal in 0..table.len() {
                let id = terms.id(table.key(ordinal)?);
                table.postings(ordinal)?.for_each(|entry, value| {
                    if let Some((number, _)) = moves[entry as usize] {
                        terms.lists[id as usize].extend([number, value]);
                    }
                });
            }
        }
    }
    Ok(draft.write())
}
