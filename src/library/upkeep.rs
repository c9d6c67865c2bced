//! Keeps the cache written and the segments few, behind the answers.

use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use super::jobs::offload;
use super::keeper::Message;
use super::setup::Context;
use crate::error::{Checked, plain};
use crate::index::{Index, Part, Purge, Segment, merge, plan_merge};

/// A change waits this long for others before the cache is written.
const COMMIT_DELAY: Duration = Duration::from_millis(500);
/// After this long a deleted note's words are cleared from the disk,
const PURGE_DELAY: Duration = Duration::from_secs(2);
/// and after this much quiet, the earlier versions of edited ones.
const TIDY_DELAY: Duration = Duration::from_secs(60);

pub(super) struct Merged {
    pub sources: Vec<Part>,
    pub segment: Checked<Segment>,
}

pub(super) struct Upkeep {
    /// Since when the cache has been behind the index.
    unsaved: Option<Instant>,
    /// Since when a deleted note's words have been in a segment.
    deleted: Option<Instant>,
    last_change: Instant,
    is_merging: bool,
    /// Whether a commit has left files that may be unused.
    has_leftovers: bool,
    /// Why the cache cannot be written.
    pub failure: Option<String>,
}

impl Upkeep {
    pub fn new(needs_purge: bool) -> Self {
        let now = Instant::now();
        Self {
            unsaved: None,
            deleted: needs_purge.then_some(now),
            last_change: now,
            is_merging: false,
            has_leftovers: false,
            failure: None,
        }
    }

    pub fn changed(&mut self) {
        self.last_change = Instant::now();
        self.unsaved.get_or_insert(self.last_change);
    }

    pub fn deleted(&mut self) {
        self.deleted.get_or_insert_with(Instant::now);
    }

    pub fn is_merging(&self) -> bool {
        self.is_merging
    }

    pub fn merge_ended(&mut self) {
        self.is_merging = false;
        self.unsaved.get_or_insert_with(Instant::now);
    }

    /// Starts a merge if one is due. With `is_last_chance` nothing is put off, and with
    /// `is_thorough` no dead text stays.
    pub fn start_merge(
        &mut self,
        context: &Arc<Context>,
        index: &Index,
        messages: &mpsc::Sender<Message>,
        is_last_chance: bool,
        is_thorough: bool,
    ) {
        if self.is_merging {
            return;
        }
        let is_purge_due = self.deleted.is_some_and(|since| is_last_chance || since.elapsed() >= PURGE_DELAY);
        let purge = if is_purge_due || is_thorough || self.last_change.elapsed() >= TIDY_DELAY {
            Purge::Everything
        } else {
            Purge::WhenWasteful
        };
        let sources = plan_merge(index, purge);
        if sources.is_empty() {
            if is_purge_due {
                self.deleted = None;
                self.unsaved.get_or_insert_with(Instant::now);
                context.cache.iter().for_each(|cache| cache.clear_other_variants());
            }
            return;
        }
        self.is_merging = true;
        let (context, messages) = (Arc::clone(context), messages.clone());
        thread::spawn(move || {
            let segment = merge(&sources).map(|segment| offload(&context, segment));
            let _ = messages.send(Message::Merged(Box::new(Merged { sources, segment })));
        });
    }

    /// Writes the cache if that is due.
    pub fn commit(&mut self, context: &Context, index: &Index, is_idle: bool, is_last_chance: bool) {
        // A full disk is not tried again with every edit.
        let delay = if self.failure.is_some() { 60 * COMMIT_DELAY } else { COMMIT_DELAY };
        let is_settled = is_idle && !self.is_merging;
        if self.unsaved.is_some_and(|since| is_last_chance || since.elapsed() >= delay)
            || self.has_leftovers && is_settled
        {
            let outcome = context
                .cache()
                .and_then(|cache| cache.commit(index, self.deleted.is_some(), context.fingerprint, is_settled));
            self.failure = outcome.err().map(|error| plain(&error));
            self.unsaved = self.failure.as_ref().map(|_| Instant::now());
            self.has_leftovers = !is_settled && self.failure.is_none();
        }
    }
}
