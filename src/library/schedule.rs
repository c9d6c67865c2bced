//! When to look where, in a folder that is kept current.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use crate::folder::{DocPath, Watching};

/// Events are gathered until they pause this long, so that a save by rename is one change,
const QUIET: Duration = Duration::from_millis(10);
/// but no longer than this.
const LONGEST_BURST: Duration = Duration::from_millis(50);
const FIRST_RETRY: Duration = Duration::from_secs(1);
const LAST_RETRY: Duration = Duration::from_secs(60);

pub(super) struct Schedule {
    noticed: BTreeSet<DocPath>,
    /// When the first and the latest of them came.
    burst: Option<(Instant, Instant)>,
    /// Files that are not looked at before their time, since they keep changing.
    resting: BTreeMap<DocPath, Instant>,
    /// Files that could not be read: when to try again, and how long the last wait was.
    failing: BTreeMap<DocPath, (Instant, Duration)>,
    /// When the whole folder was last compared, and how long that took.
    last_full: (Instant, Duration),
    pub last_event: Instant,
}

impl Schedule {
    pub fn new() -> Self {
        let now = Instant::now();
        Self {
            noticed: BTreeSet::new(),
            burst: None,
            resting: BTreeMap::new(),
            failing: BTreeMap::new(),
            last_full: (now, Duration::ZERO),
            last_event: now,
        }
    }

    pub fn notice(&mut self, scope: DocPath) {
        self.last_event = Instant::now();
        if !self.resting.contains_key(&scope) {
            self.burst = Some((self.burst.map_or(self.last_event, |(first, _)| first), self.last_event));
            self.noticed.insert(scope);
        }
    }

    pub fn rest(&mut self, path: DocPath, pause: Duration) {
        self.resting.insert(path, Instant::now() + pause);
    }

    /// Each failure doubles the wait.
    pub fn retry(&mut self, path: DocPath) {
        let wait = self.failing.get(&path).map_or(FIRST_RETRY, |(_, wait)| (*wait * 2).min(LAST_RETRY));
        self.failing.insert(path, (Instant::now() + wait, wait));
    }

    pub fn compared_all(&mut self, took: Duration) {
        self.last_full = (Instant::now(), took);
    }

    /// Polling keeps below half a percent of two cores. Beside events, a rare comparison catches a
    /// mount that has gone silent.
    pub fn is_full_comparison_due(&self, watching: Watching) -> bool {
        let (last, took) = self.last_full;
        match watching {
            Watching::Polling => last.elapsed() >= (took * 400).max(Duration::from_secs(1)),
            Watching::Events => last.elapsed() >= (took * 2000).max(Duration::from_secs(30)),
            Watching::Off => false,
        }
    }

    fn burst_end(&self) -> Option<Instant> {
        self.burst.map(|(first, latest)| (latest + QUIET).min(first + LONGEST_BURST))
    }

    pub fn next_due(&self) -> Option<Instant> {
        self.burst_end().into_iter().chain(self.resting.values().copied()).min()
    }

    /// The scopes to compare now; with `is_urgent`, also those whose time has not come.
    pub fn take_due(&mut self, is_urgent: bool) -> Vec<DocPath> {
        let (now, mut due) = (Instant::now(), Vec::new());
        if is_urgent || self.burst_end().is_some_and(|end| end <= now) {
            self.burst = None;
            due.extend(std::mem::take(&mut self.noticed));
        }
        due.extend(self.resting.extract_if(.., |_, until| is_urgent || *until <= now).map(|(path, _)| path));
        for (path, (next, _)) in self.failing.iter_mut().filter(|(_, (next, _))| *next <= now) {
            *next = now + LAST_RETRY;
            due.push(path.clone());
        }
        due
    }

    /// The file has been read, or is gone.
    pub fn stop_retrying(&mut self, path: &[u8]) {
        self.failing.remove(path);
    }
}
