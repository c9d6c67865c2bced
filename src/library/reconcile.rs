//! The one comparison of the disk with the index. It serves start-up, events, overflow and polling.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use foldhash::HashMap;

use crate::folder::{DocPath, Found, Walker};
use crate::index::{DocId, Index};

#[derive(Default)]
pub(super) struct Difference {
    pub to_read: Vec<Found>,
    pub gone: Vec<DocId>,
    /// Whether anything is known to have changed; an unsure file is read again without that.
    pub is_certain: bool,
}

pub(super) fn compare(index: &Index, walker: &mut Walker, scope: &DocPath) -> Difference {
    let mut known = HashMap::<&[u8], (DocId, AtomicBool)>::default();
    let unseen = |doc| (index.path_bytes(doc), (doc, AtomicBool::new(false)));
    if scope.is_root() {
        known.reserve(index.capacity());
        known.extend(index.entries().map(|(doc, _)| unseen(doc)));
    } else {
        known.extend(index.under(scope).map(unseen));
    }
    let difference = Mutex::new(Difference::default());
    walker.walk(scope, &|found| {
        let entry = known.get(found.path.as_bytes()).map(|(doc, is_seen)| {
            is_seen.store(true, Relaxed);
            (*doc, index.entry(*doc))
        });
        // Links and pipes have no stamp, so it is the reason for skipping them that must agree.
        let is_same = entry.is_some_and(|(doc, entry)| {
            let (segment, number) = index.locate(doc);
            ({ entry.stamp }) == found.stamp
                && found.skip.as_ref().is_none_or(|skip| segment.skip(number).is_ok_and(|known| known == *skip))
        });
        if !is_same || entry.is_some_and(|(_, entry)| entry.is_unsure()) {
            let mut difference = difference.lock().unwrap();
            difference.is_certain |= !is_same;
            difference.to_read.push(found);
        }
    });
    let mut difference = difference.into_inner().unwrap();
    difference.gone.extend(known.into_values().filter(|(_, is_seen)| !is_seen.load(Relaxed)).map(|(doc, _)| doc));
    difference.is_certain |= !difference.gone.is_empty();
    difference
}
