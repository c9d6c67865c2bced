//! Which segments to rewrite as one, and the rewriting.

use super::layout::{Entry, Field};
use super::segment::Segment;
use super::snapshot::{Index, Part};
use super::table::merge_keys;
use super::writer::Writer;
use crate::error::Checked;
use crate::text::stem;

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

/// Positions count too, since a very repetitive text is small on disk and large when decoded.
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
    let mut writer = Writer::default();
    let moves: Vec<_> = parts.iter().map(|part| copy_entries(part, &mut writer)).collect::<Checked<_>>()?;
    let tables = |field| parts.iter().map(|part| part.segment.table(field)).collect::<Vec<_>>();
    let (search, mut old, mut new) = (tables(Field::Search), Vec::new(), Vec::new());
    writer.positions(|add| {
        merge_keys(&search, |_, places| {
            new.clear();
            for &(part, ordinal) in places {
                let (locator, moves) = (parts[part as usize].segment.locator(), &moves[part as usize]);
                search[part as usize].positions(ordinal)?.append_to(&mut old);
                new.extend(old.drain(..).filter_map(|position| {
                    moves[locator.entry_at(position) as usize].map(|to| position.wrapping_add(to.shift))
                }));
            }
            search[places[0].0 as usize].key(places[0].1).map(|key| add(key, &stem(key), &new))
        })
    })?;
    for field in [Field::Label, Field::Vector] {
        let (tables, mut new) = (tables(field), Vec::new());
        writer.postings(field, |add| {
            merge_keys(&tables, |_, places| {
                new.clear();
                for &(part, ordinal) in places {
                    tables[part as usize].postings(ordinal)?.for_each(|entry, value| {
                        new.extend(moves[part as usize][entry as usize].map(|to| (to.entry, value)))
                    });
                }
                tables[places[0].0 as usize].key(places[0].1).map(|key| add(key, &new))
            })
        })?;
    }
    Ok(writer.finish())
}

/// Where an entry goes.
#[derive(Clone, Copy)]
struct Move {
    entry: u32,
    /// What to add to its positions.
    shift: u32,
}

/// Returns each entry's move, and None for a dead one.
fn copy_entries(part: &Part, writer: &mut Writer) -> Checked<Vec<Option<Move>>> {
    let mut moves = vec![None; part.len() as usize];
    for (number, entry) in (0..).zip(part.segment.entries()).filter(|(number, _)| part.is_live(*number)) {
        let shift = writer.next_position().wrapping_sub(entry.start);
        moves[number as usize] = Some(Move { entry: writer.entries().len() as u32, shift });
        writer.out.extend_from_slice(part.segment.record(number)?);
        let [start, title_end, end] =
            [entry.start, entry.title_end, entry.end].map(|position| position.wrapping_add(shift));
        writer.push(Entry { start, title_end, end, ..*entry }, part.segment.path(number));
    }
    Ok(moves)
}
