//! The one thread that changes the index. It decides; jobs and merges do the heavy work.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use arc_swap::ArcSwap;
use foldhash::HashMap;

use super::jobs::{Built, Jobs};
use super::reconcile::compare;
use super::schedule::Schedule;
use super::setup::{Setup, Surroundings};
use super::snapshot::Snapshot;
use super::status::{Notice, Shared, Status};
use super::upkeep::{Merged, Upkeep};
use crate::folder::{Change, DocPath, Found, Stamp, Watching};
use crate::index::{Cache, DocId, Index};
use crate::settings::{self, Options};

/// How often the settings files and the folder's own name are looked at.
const TICK: Duration = Duration::from_millis(500);
/// How often progress is reported.
const BUSY_TICK: Duration = Duration::from_millis(100);

const HEAD_START: Duration = Duration::from_millis(20);

pub(super) enum Message {
    Changed(Change),
    Built(Box<Built>),
    Merged(Box<Merged>),
    /// The sender is told when it is done.
    Check(Check, mpsc::Sender<()>),
    Close,
}

#[derive(PartialEq)]
pub(super) enum Check {
    Noticed,
    Path(DocPath),
    Folder,
    Cache,
    Tidy,
}

pub(super) struct Keeper {
    /// As the user named it; it may be a link.
    folder: PathBuf,
    options: Options,
    setup: Setup,
    surroundings: (Instant, Surroundings),
    shared: Arc<Shared>,
    messages: mpsc::Sender<Message>,
    listener: Option<Box<dyn Fn() + Send>>,
    index: Index,
    /// Whether the index is ahead of the snapshot.
    is_unpublished: bool,
    /// While the index is rebuilt the old snapshot stays up, which is better than an empty one.
    is_rebuilding: bool,
    jobs: Jobs,
    /// By a moved file's new path: its old one, which stays in the index until the new one lands,
    /// so that no snapshot lacks it.
    moved: HashMap<DocPath, (DocPath, Stamp)>,
    schedule: Schedule,
    upkeep: Upkeep,
    /// Checks that wait their turn, and those that wait for their jobs.
    asked: Vec<(Check, mpsc::Sender<()>)>,
    served: Vec<(Check, mpsc::Sender<()>)>,
    /// When a comparison found a change that no event had reported.
    silent_since: Option<Instant>,
    settings_error: Option<String>,
    is_checked: bool,
}

impl Keeper {
    pub fn new(
        folder: PathBuf,
        options: Options,
        setup: Setup,
        messages: mpsc::Sender<Message>,
        listener: Option<Box<dyn Fn() + Send>>,
    ) -> Self {
        let manifest = setup.context.load();
        let snapshot = ArcSwap::from_pointee(Snapshot::new(&setup.context, manifest.index.clone()));
        let shared = Arc::new(Shared { snapshot, status: Mutex::default(), progress: Arc::default() });
        let mut keeper = Self {
            surroundings: (Instant::now(), Surroundings::observe(&folder, &options)),
            jobs: Jobs::new(messages.clone(), Arc::clone(&shared.progress)),
            moved: HashMap::default(),
            schedule: Schedule::new(),
            upkeep: Upkeep::new(manifest.needs_purge),
            index: manifest.index,
            folder,
            options,
            setup,
            shared,
            messages,
            listener,
            is_unpublished: false,
            is_rebuilding: false,
            asked: Vec::new(),
            served: Vec::new(),
            silent_since: None,
            settings_error: None,
            is_checked: false,
        };
        keeper.publish();
        keeper
    }

    pub fn shared(&self) -> Arc<Shared> {
        Arc::clone(&self.shared)
    }

    pub fn run(mut self, inbox: &mpsc::Receiver<Message>) {
        // On a thread of its own, since another folder may lie on a mount that does not answer.
        let (caches, (cleared, is_cleared)) = (settings::cache_directory(&self.options), mpsc::channel::<()>());
        thread::spawn(move || (caches.as_deref().map(Cache::clear_orphans), drop(cleared)));
        // The walk takes every core, so cached results get a head start, unless someone is waiting.
        let head_start = if self.listener.is_some() && self.index.capacity() > 0 { HEAD_START } else { Duration::ZERO };
        let first = inbox.recv_timeout(head_start).ok();
        let mut is_closing = matches!(first, Some(Message::Close));
        self.reconcile(vec![DocPath::default()]);
        first.into_iter().for_each(|message| self.receive(message));
        loop {
            self.act(is_closing);
            // A command finishes its merges, or they would never happen. An explorer leaves at once.
            if is_closing && (self.listener.is_some() || !self.upkeep.is_merging()) {
                break;
            }
            let tick = Instant::now() + if self.jobs.is_idle() { TICK } else { BUSY_TICK };
            let wake = self
                .schedule
                .next_due()
                .filter(|_| self.asked.is_empty() && self.served.is_empty())
                .map_or(tick, |due| due.min(tick));
            let first = inbox.recv_timeout(wake.saturating_duration_since(Instant::now())).ok();
            for message in first.into_iter().chain(inbox.try_iter().take(4096)) {
                is_closing |= matches!(message, Message::Close);
                self.receive(message);
            }
        }
        self.upkeep.commit(&self.setup.context, &self.index, self.jobs.is_idle(), true);
        self.publish();
        let _ = is_cleared.recv_timeout(Duration::from_millis(200));
    }

    fn receive(&mut self, message: Message) {
        match message {
            Message::Changed(Change::Anywhere) => self.schedule.notice(DocPath::default()),
            Message::Changed(Change::At(path)) => {
                self.setup.walker.scope_of(&path).into_iter().for_each(|scope| self.schedule.notice(scope))
            }
            Message::Built(built) if self.jobs.owns(&built) => self.land(*built),
            Message::Merged(merged) => {
                self.upkeep.merge_ended();
                match merged.segment {
                    Ok(segment) => self.index.replace(&merged.sources, Arc::new(segment)),
                    Err(_) => self.repair(),
                }
                self.is_unpublished = true;
            }
            Message::Check(check, done) => self.asked.push((check, done)),
            Message::Built(_) | Message::Close => {}
        }
    }

    /// Does whatever has come due.
    fn act(&mut self, is_closing: bool) {
        self.answer_checks();
        // New work waits while a caller does, or a busy folder would keep the caller forever.
        if self.listener.is_some() && !is_closing && self.asked.is_empty() && self.served.is_empty() {
            let due = self.schedule.take_due(false);
            // A root that is deleted and made again between two ticks may get its old inode back,
            // and would then pass for the one that is watched.
            if self.surroundings.0.elapsed() >= TICK || due.iter().any(DocPath::is_root) {
                self.look_around();
            }
            self.reconcile(due);
            self.compare_periodically();
        }
        self.publish();
        let is_thorough = self.served.iter().any(|(check, _)| *check == Check::Tidy);
        if !is_closing || self.listener.is_none() {
            self.upkeep.start_merge(&self.setup.context, &self.index, &self.messages, is_closing, is_thorough);
        }
        self.upkeep.commit(&self.setup.context, &self.index, self.jobs.is_idle(), false);
        if is_thorough && !self.upkeep.is_merging() {
            self.upkeep.commit(&self.setup.context, &self.index, self.jobs.is_idle(), true);
            // The caller reads the status next, which must say if that failed.
            self.publish();
            self.served.retain(|(check, _)| *check != Check::Tidy);
        }
    }

    fn answer_checks(&mut self) {
        while self.jobs.is_idle() {
            self.publish();
            self.served.extract_if(.., |(check, _)| *check != Check::Tidy).for_each(|(_, done)| _ = done.send(()));
            if self.asked.is_empty() {
                return;
            }
            let mut scopes = self.schedule.take_due(true);
            for (check, done) in std::mem::take(&mut self.asked) {
                match &check {
                    Check::Noticed | Check::Tidy if self.listener.is_none() => {}
                    Check::Noticed | Check::Tidy => self.look_around(),
                    Check::Path(path) => scopes.push(path.clone()),
                    Check::Folder => {
                        self.look_around();
                        scopes.push(DocPath::default());
                    }
                    Check::Cache => self.repair(),
                }
                self.served.push((check, done));
            }
            self.reconcile(scopes);
        }
    }

    /// Brings the index in line with these parts of the folder. Says whether any had changed.
    fn reconcile(&mut self, mut scopes: Vec<DocPath>) -> bool {
        // Past this, one walk of everything is the quicker way.
        if scopes.len() > 64.max(self.index.capacity() / 16) {
            scopes = vec![DocPath::default()];
        }
        scopes.sort();
        scopes.dedup_by(|later, earlier| earlier.holds(later.as_bytes()));
        let (mut to_read, mut gone, mut has_changed) = (Vec::new(), Vec::new(), false);
        for scope in &scopes {
            let started = Instant::now();
            let mut difference = compare(&self.index, &mut self.setup.walker, scope);
            if scope.is_root() {
                self.schedule.compared_all(started.elapsed());
            }
            gone.append(&mut difference.gone);
            self.jobs.note(scope, &mut difference.to_read);
            to_read.append(&mut difference.to_read);
            has_changed |= difference.is_certain;
        }
        self.remove(gone, &to_read);
        if !to_read.is_empty() {
            self.jobs.submit(&self.setup.context, to_read);
        }
        self.is_checked = true;
        has_changed
    }

    fn remove(&mut self, gone: Vec<DocId>, arriving: &[Found]) {
        let by_file: HashMap<_, _> =
            arriving.iter().filter(|_| !gone.is_empty()).map(|found| (found.stamp.file, found)).collect();
        for doc in gone {
            let (entry, path) = (*self.index.entry(doc), self.index.path(doc));
            self.schedule.stop_retrying(path.as_bytes());
            let new = by_file.get(&{ entry.stamp }.file).filter(|new| new.stamp.is_same_file(&{ entry.stamp }));
            if let Some(new) = new.filter(|new| !self.moved.contains_key(&new.path)) {
                self.moved.insert(new.path.clone(), (path, entry.stamp));
                continue;
            }
            entry.is_document().then(|| self.upkeep.deleted());
            self.index.remove(doc);
            self.upkeep.changed();
            self.is_unpublished = true;
        }
    }

    fn land(&mut self, built: Built) {
        let segment = built.segment.unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        let pause =
            if segment.entries().len() <= 4 { (3 * built.took).min(Duration::from_secs(5)) } else { Duration::ZERO };
        self.jobs.land(&self.setup.context, &segment).into_iter().for_each(|path| self.schedule.rest(path, pause));
        let mut unchanged = Vec::new();
        for (number, entry) in (0..).zip(segment.entries()) {
            let (path, is_unreadable) =
                (DocPath::from_bytes(segment.path(number)), entry.is_unsure() && !entry.is_document());
            if let Some((before, stamp)) = self.moved.remove(&path) {
                let left = self.index.find(&before).filter(|left| { self.index.entry(*left).stamp } == stamp);
                self.remove(Vec::from_iter(left), &[]);
            }
            let old = self.index.find(&path);
            let fails_as_before = |old: &_| {
                let (old_segment, old_number) = self.index.locate(*old);
                let old = self.index.entry(*old);
                let is_same_file = old.is_unsure() && !old.is_document() && { old.stamp } == { entry.stamp };
                is_same_file && old_segment.skip(old_number).ok() == segment.skip(number).ok()
            };
            match old {
                Some(old) if is_unreadable && fails_as_before(&old) => unchanged.push(number),
                Some(old) => self.index.remove(old),
                None => {}
            }
            if is_unreadable { self.schedule.retry(path) } else { self.schedule.stop_retrying(path.as_bytes()) }
        }
        if unchanged.len() < segment.entries().len() {
            self.index.push(Arc::new(segment), unchanged);
            self.upkeep.changed();
            self.is_unpublished = true;
        }
    }

    /// Drops the segments that fail their checksums, and reads their files again.
    fn repair(&mut self) {
        if self.index.parts().iter().any(|part| part.segment.verify().is_err() || part.segment.is_damaged()) {
            self.index.retain(|part| part.segment.verify().is_ok() && !part.segment.is_damaged());
            self.rebuild();
        }
    }

    fn rebuild(&mut self) {
        (self.is_rebuilding, self.is_unpublished) = (true, true);
        self.upkeep.changed();
        self.reconcile(vec![DocPath::default()]);
    }

    /// Follows a change of settings, or of the directory that the folder's name leads to.
    fn look_around(&mut self) {
        let now = (Instant::now(), Surroundings::observe(&self.folder, &self.options));
        if std::mem::replace(&mut self.surroundings, now).1 == self.surroundings.1 {
            return;
        }
        let events = self.listener.is_some().then_some(&self.messages);
        match Setup::new(&self.folder, &self.options, events, Some(&self.setup.context)) {
            Ok(setup) => {
                if !setup.context.shares_index_with(&self.setup.context) {
                    let manifest = setup.context.load();
                    self.index = manifest.index;
                    self.moved.clear();
                    manifest.needs_purge.then(|| self.upkeep.deleted());
                    self.jobs = Jobs::new(self.messages.clone(), Arc::clone(&self.shared.progress));
                }
                (self.setup, self.settings_error) = (setup, None);
            }
            // The last good settings stay in force.
            Err(error) => self.settings_error = self.surroundings.1.has_folder().then(|| error.to_string()),
        }
        self.rebuild();
    }

    fn compare_periodically(&mut self) {
        if self
            .silent_since
            .take_if(|since| since.elapsed() >= 2 * TICK)
            .is_some_and(|since| self.schedule.last_event < since)
        {
            self.setup.watcher.iter().for_each(|watcher| watcher.give_up());
        }
        let (watching, started) = (self.setup.watching(), Instant::now());
        let is_quiet = self.jobs.is_idle() && self.schedule.next_due().is_none();
        if is_quiet
            && self.schedule.is_full_comparison_due(watching)
            && self.reconcile(vec![DocPath::default()])
            && watching == Watching::Events
        {
            self.silent_since = Some(started);
        }
    }

    fn publish(&mut self) {
        self.is_rebuilding &= !self.jobs.is_idle();
        let is_new = self.is_unpublished && !self.is_rebuilding;
        if is_new {
            self.is_unpublished = false;
            self.index.retain(|_| true);
            self.shared.snapshot.store(Arc::new(Snapshot::new(&self.setup.context, self.index.clone())));
        }
        let context = &self.setup.context;
        let settings = self.settings_error.iter().chain(&context.settings.refused).cloned().map(Notice::Settings);
        let gone = (!self.surroundings.1.has_folder()).then_some(Notice::FolderGone);
        let status = Status {
            watching: self.setup.watching(),
            is_checked: self.is_checked,
            indexing: Some(self.shared.progress.steps()),
            cache: context.cache.as_ref().map(|cache| cache.directory().into()),
            notices: gone
                .into_iter()
                .chain(settings)
                .chain(self.upkeep.failure.clone().map(Notice::InMemory))
                .collect(),
        };
        let has_changed = std::mem::replace(&mut *self.shared.status.lock().unwrap(), status.clone()) != status;
        if let Some(listener) = self.listener.as_ref().filter(|_| is_new || has_changed) {
            listener();
        }
    }
}
