//! One numbering for the terms of all segments, with their live document frequencies.

use std::cmp::Ordering;

use crate::error::Checked;
use crate::index::{Field, Index, Table, key_head, merge_keys};

/// Valid in one corpus. Ids ascend with the terms' bytes, so a sum taken in order of id does not
/// depend on how documents lie in segments.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct TermId(pub u32);

impl TermId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

pub(super) struct Vocabulary {
    /// By part and ordinal.
    pub ids: Vec<Vec<TermId>>,
    /// By term. Zero for one that only dead documents hold.
    pub df: Vec<u32>,
    /// By term, and once more for the end: where its places start.
    starts: Vec<u32>,
    /// Parts and ordinals.
    places: Vec<(u32, u32)>,
    /// By term: its first eight bytes, which settle most comparisons.
    heads: Vec<u64>,
}

impl Vocabulary {
    pub fn new(index: &Index) -> Checked<Self> {
        let tables: Vec<Table> = index.parts().iter().map(|part| part.segment.table(Field::Vector)).collect();
        let ids = tables.iter().map(|table| Vec::with_capacity(table.len() as usize)).collect();
        let places = Vec::with_capacity(tables.iter().map(|table| table.len() as usize).sum());
        let mut this = Self { ids, df: Vec::new(), starts: vec![0], places, heads: Vec::new() };
        merge_keys(&tables, |head, places| {
            let mut df = 0;
            for &(part, ordinal) in places {
                df += tables[part as usize].postings(ordinal)?.len() as u32;
                this.ids[part as usize].push(TermId(this.df.len() as u32));
            }
            this.places.extend_from_slice(places);
            this.df.push(df);
            this.heads.push(head);
            this.starts.push(this.places.len() as u32);
            Ok(())
        })?;
        for (part, ids) in index.parts().iter().zip(&this.ids) {
            for entry in part.dead() {
                part.segment.vector(entry)?.for_each(|ordinal, _| this.df[ids[ordinal as usize].index()] -= 1);
            }
        }
        Ok(this)
    }

    pub fn places(&self, term: TermId) -> &[(u32, u32)] {
        &self.places[self.starts[term.index()] as usize..self.starts[term.index() + 1] as usize]
    }

    pub fn text<'a>(&self, index: &'a Index, term: TermId) -> Checked<&'a str> {
        let (part, ordinal) = self.places(term)[0];
        index.parts()[part as usize].segment.table(Field::Vector).key(ordinal)
    }

    /// The term, if a live document holds it.
    pub fn find(&self, index: &Index, text: &str) -> Checked<Option<TermId>> {
        let wanted = key_head(text.as_bytes());
        let first = self.heads.partition_point(|head| *head < wanted);
        let mut alike = first..first + self.heads[first..].iter().take(9).take_while(|head| **head == wanted).count();
        if alike.len() > 8 {
            alike.end = self.heads.partition_point(|head| *head <= wanted);
        }
        while !alike.is_empty() {
            let term = TermId(alike.start.midpoint(alike.end) as u32);
            match if text.len() < 8 { Ordering::Equal } else { self.text(index, term)?.cmp(text) } {
                Ordering::Less => alike.start = term.index() + 1,
                Ordering::Greater => alike.end = term.index(),
                Ordering::Equal => return Ok((self.df[term.index()] > 0).then_some(term)),
            }
        }
        Ok(None)
    }
}
