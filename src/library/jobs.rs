//! Batches of files on their way to becoming segments.

use std::collections::{BTreeMap, VecDeque};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use xxhash_rust::xxh3::xxh3_64;

use super::keeper::Message;
use super::setup::Context;
use crate::document::{Document, Format, Skip};
use crate::folder::{DocPath, Found, Stamp};
use crate::index::{Builder, File, Segment};
use crate::insight::Progress;

/// Bytes of text in one batch. This bounds the memory that each thread needs.
const LARGEST_BATCH: u64 = 10 << 20;
/// Up to this much starts at once, whatever else is running, so that a save never queues.
const SMALL_BATCH: u64 = 256 << 10;
/// What a file costs before its first byte.
const FILE_OVERHEAD: u64 = 512;
/// A larger segment goes to disk at once, and leaves the heap.
const LARGEST_IN_MEMORY: usize = 1 << 20;

pub(super) struct Built {
    /// The `Jobs` that asked for it.
    progress: Arc<Progress>,
    pub segment: thread::Result<Segment>,
    pub took: Duration,
}

struct Pending {
    stamp: Stamp,
    /// Whether it has changed again since it was queued.
    is_outdated: bool,
}

/// Dropping it abandons its work.
pub(super) struct Jobs {
    messages: mpsc::Sender<Message>,
    /// For display.
    shown: Arc<Progress>,
    /// For cancelling, and for telling our results from those of abandoned work.
    own: Arc<Progress>,
    pending: BTreeMap<DocPath, Pending>,
    quick: VecDeque<Arc<[Found]>>,
    slow: VecDeque<Arc<[Found]>>,
    running: usize,
}

fn threads() -> usize {
    // Each builds a segment of its own, so more would cost more memory than they save time.
    static THREADS: std::sync::LazyLock<usize> =
        std::sync::LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from).min(8));
    *THREADS
}

impl Jobs {
    pub fn new(messages: mpsc::Sender<Message>, shown: Arc<Progress>) -> Self {
        shown.start(0);
        Self {
            messages,
            shown,
            own: Arc::default(),
            pending: BTreeMap::new(),
            quick: VecDeque::new(),
            slow: VecDeque::new(),
            running: 0,
        }
    }

    pub fn is_idle(&self) -> bool {
        self.pending.is_empty()
    }

    /// Queues what a comparison of `scope` found. A file that is on its way already is looked at
    /// again when it lands, so one that is written without pause still gets indexed.
    pub fn note(&mut self, scope: &DocPath, found: &mut Vec<Found>) {
        let from_scope = self
            .pending
            .range_mut::<DocPath, _>(scope..)
            .take_while(|(path, _)| path.as_bytes().starts_with(scope.as_bytes()));
        from_scope.filter(|(path, _)| scope.holds(path.as_bytes())).for_each(|(_, pending)| pending.is_outdated = true);
        found.retain(|found| match self.pending.get_mut(&found.path) {
            Some(pending) => {
                pending.is_outdated = !scope.is_root() || pending.stamp != found.stamp;
                false
            }
            None => true,
        });
    }

    pub fn submit(&mut self, context: &Arc<Context>, mut files: Vec<Found>) {
        files.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        files.dedup_by(|a, b| a.path == b.path);
        self.shown.extend(files.len());
        self.pending
            .extend(files.iter().map(|found| (found.path.clone(), Pending { stamp: found.stamp, is_outdated: false })));
        let format = |found: &Found| Format::of(&found.path.extension());
        let slow: Vec<_> = files.extract_if(.., |found| format(found) == Format::Office).collect();
        self.slow.extend(slow.chunks(slow.len().div_ceil(16).clamp(1, 16)).map(Arc::from));

        let is_read =
            |found: &Found| format(found) != Format::Binary && found.stamp.size <= context.settings.limits.text_bytes;
        let cost = |found: &Found| FILE_OVERHEAD + if is_read(found) { found.stamp.size } else { 0 };
        let total: u64 = files.iter().map(cost).sum();
        if (1..=SMALL_BATCH).contains(&total) {
            self.spawn(context, files.into());
        } else {
            // Equal batches, as many for each thread.
            let size = total / total.div_ceil(LARGEST_BATCH).next_multiple_of(threads() as u64).max(1);
            let (mut batch, mut filled) = (Vec::new(), 0);
            for found in files {
                filled += cost(&found);
                batch.push(found);
                if filled > size {
                    self.quick.push_back(std::mem::take(&mut batch).into());
                    filled = 0;
                }
            }
            self.quick.extend((!batch.is_empty()).then(|| batch.into()));
        }
        self.start_next(context);
    }

    fn start_next(&mut self, context: &Arc<Context>) {
        // Quick files may take one thread more, so that they never wait behind slow ones.
        while let Some(batch) =
            self.quick.pop_front_if(|_| self.running < threads() + usize::from(!self.slow.is_empty()))
        {
            self.spawn(context, batch);
        }
        while let Some(batch) = self.slow.pop_front_if(|_| self.running < threads()) {
            self.spawn(context, batch);
        }
    }

    fn spawn(&mut self, context: &Arc<Context>, files: Arc<[Found]>) {
        self.running += 1;
        let (context, messages, shown, own) =
            (Arc::clone(context), self.messages.clone(), Arc::clone(&self.shown), Arc::clone(&self.own));
        thread::spawn(move || {
            let started = Instant::now();
            let segment = catch_unwind(AssertUnwindSafe(|| build(&context, &files, &shown, &own)));
            let _ = messages.send(Message::Built(Box::new(Built { progress: own, segment, took: started.elapsed() })));
        });
    }

    pub fn owns(&self, built: &Built) -> bool {
        Arc::ptr_eq(&built.progress, &self.own)
    }

    /// Notes that a batch has landed, and returns those of its files that have changed meanwhile.
    pub fn land(&mut self, context: &Arc<Context>, segment: &Segment) -> Vec<DocPath> {
        let landed =
            (0..segment.entries().len() as u32).filter_map(|entry| self.pending.remove_entry(segment.path(entry)));
        let outdated = landed.filter(|(_, pending)| pending.is_outdated).map(|(path, _)| path).collect();
        self.running -= 1;
        self.start_next(context);
        if self.is_idle() {
            self.shown.start(0);
        }
        outdated
    }
}

impl Drop for Jobs {
    fn drop(&mut self) {
        self.own.cancel();
    }
}

fn build(context: &Context, files: &Arc<[Found]>, shown: &Progress, own: &Progress) -> Segment {
    let mut builder = Builder::new(&context.analyzer);
    context.reader.read_all(files, |found, content| {
        let hash = content.bytes.as_deref().map_or(0, xxh3_64);
        let document =
            content.bytes.and_then(|bytes| Document::parse(&found.path.extension(), &bytes, &context.extractor));
        let is_unsure = content.is_unsure || matches!(document, Err(Skip::Unreadable(_)));
        builder.add(&File { path: &found.path, stamp: content.stamp, is_unsure, hash }, document.as_ref());
        !own.is_cancelled() && shown.advance(1).is_ok()
    });
    let segment = builder.finish();
    if own.is_cancelled() { segment } else { offload(context, segment) }
}

/// A failure here shows at the next commit, which tries again.
pub(super) fn offload(context: &Context, segment: Segment) -> Segment {
    if segment.size() <= LARGEST_IN_MEMORY {
        segment
    } else {
        context.cache().and_then(|cache| cache.store(&segment)).unwrap_or(segment)
    }
}
