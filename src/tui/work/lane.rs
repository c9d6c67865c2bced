//! A thread that works on the newest request only.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, mpsc};
use std::thread;

use super::{Reply, report};
use crate::Library;
use crate::error::Result;

/// Says whether a newer request is waiting.
pub(super) type IsOutdated<'a> = &'a (dyn Fn() -> bool + Sync);

pub(super) struct Lane<T> {
    requests: mpsc::Sender<T>,
    waiting: Arc<AtomicUsize>,
}

impl<T: Send + 'static> Lane<T> {
    pub fn new(mut work: impl FnMut(T, IsOutdated) + Send + 'static) -> Self {
        let ((requests, inbox), waiting) = (mpsc::channel(), Arc::new(AtomicUsize::new(0)));
        let count = Arc::clone(&waiting);
        thread::spawn(move || {
            for request in inbox {
                if count.fetch_sub(1, SeqCst) == 1 {
                    work(request, &|| count.load(SeqCst) > 0);
                }
            }
        });
        Self { requests, waiting }
    }

    /// A lane that asks the library. It does not keep the library open while it waits.
    pub fn answering(
        library: &Arc<Library>,
        reply: &Reply,
        mut work: impl FnMut(&Library, &Reply, T, IsOutdated) -> Result<()> + Send + 'static,
    ) -> Self {
        let (library, reply) = (Arc::downgrade(library), Arc::clone(reply));
        Self::new(move |request, is_outdated| {
            if let Some(library) = library.upgrade() {
                report(&reply, work(&library, &reply, request, is_outdated));
            }
        })
    }

    pub fn send(&self, request: T) {
        self.waiting.fetch_add(1, SeqCst);
        let _ = self.requests.send(request);
    }
}
