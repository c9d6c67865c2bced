//! Reads files within the limits, without letting one that blocks hold up the others.

use std::collections::HashSet;
use std::fs::OpenOptions;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex, mpsc};
use std::thread;
use std::time::{Duration, SystemTime};

use super::{DocPath, Found, Stamp};
use crate::document::{Format, HEAD, Skip};
use crate::settings::Limits;

/// How long any file may take, before the allowance for its size.
const PATIENCE: Duration = Duration::from_secs(2);
/// Files are handed over in batches of about this many bytes, which saves waking a thread for each.
const HANDOVER: usize = 256 << 10;

pub(crate) struct Content {
    pub stamp: Stamp,
    /// Whether the stamp may miss a later change, so that the file must be read again.
    pub is_unsure: bool,
    pub bytes: Result<Vec<u8>, Skip>,
}

impl Content {
    fn skipped(found: &Found, skip: Skip) -> Self {
        Self { stamp: found.stamp, is_unsure: matches!(skip, Skip::Unreadable(_)), bytes: Err(skip) }
    }
}

pub(crate) fn read_file(
    path: &Path,
    format: Format,
    limits: &Limits,
    may_be_link: bool,
) -> Result<(Stamp, Vec<u8>), Skip> {
    let unreadable = |error| Skip::unreadable(&error);
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    {
        use rustix::fs::OFlags;
        // The file may have become a pipe or a link since the walk saw it.
        let flags = OFlags::NONBLOCK | if may_be_link { OFlags::empty() } else { OFlags::NOFOLLOW };
        std::os::unix::fs::OpenOptionsExt::custom_flags(&mut options, flags.bits() as i32);
    }
    #[cfg(not(unix))]
    let _ = may_be_link;
    let file = options.read(true).open(path).map_err(unreadable)?;
    let metadata = file.metadata().map_err(unreadable)?;
    if !metadata.is_file() {
        return Err(Skip::Special);
    }
    let (limit, setting) =
        if format == Format::Office { (limits.office_bytes, "office-mib") } else { (limits.text_bytes, "text-mib") };
    let mut bytes = Vec::new();
    if metadata.len() > limit.min(1 << 20) {
        (&file).take(HEAD as u64).read_to_end(&mut bytes).map_err(unreadable)?;
        format.check_head(&bytes)?;
    }
    if metadata.len() <= limit {
        bytes.reserve(metadata.len() as usize + 1);
        file.take(limit.saturating_add(1)).read_to_end(&mut bytes).map_err(unreadable)?;
    }
    if metadata.len().max(bytes.len() as u64) > limit {
        Err(Skip::too_large(limit, setting))
    } else {
        Ok((Stamp::of(&metadata), bytes))
    }
}

#[derive(Clone)]
pub(crate) struct Reader {
    root: Arc<Path>,
    limits: Limits,
    follows_links: bool,
    /// Files on which an abandoned thread still waits.
    stuck: Arc<Mutex<HashSet<PathBuf>>>,
}

/// What a reading thread shares with the one that waits for it.
#[derive(Default)]
struct Handover {
    ready: Mutex<Vec<Content>>,
    /// How many files have been read; `usize::MAX` once the thread is given up.
    done: AtomicUsize,
}

impl Reader {
    pub fn new(root: &Path, limits: Limits, follows_links: bool) -> Self {
        Self { root: root.into(), limits, follows_links, stuck: Arc::default() }
    }

    /// Hands each file's content to `take`, in order, until `take` says to stop.
    pub fn read_all(&self, files: &Arc<[Found]>, mut take: impl FnMut(&Found, Content) -> bool) {
        let mut next = 0;
        while next < files.len() {
            let (handover, signals) = self.spawn(files, next);
            loop {
                let patience = PATIENCE + Duration::from_micros(files[next].stamp.size.min(self.limits.office_bytes));
                let is_late = signals.recv_timeout(patience).is_err();
                let ready = std::mem::take(&mut *handover.ready.lock().unwrap());
                let is_stuck = is_late && ready.is_empty();
                for content in ready {
                    if !take(&files[next], content) {
                        return;
                    }
                    next += 1;
                }
                if is_stuck {
                    let mut stuck = self.stuck.lock().unwrap();
                    if handover.done.compare_exchange(next, usize::MAX, SeqCst, SeqCst).is_ok() {
                        stuck.insert(self.full(&files[next].path));
                        break;
                    }
                }
                if next == files.len() {
                    return;
                }
            }
        }
    }

    fn spawn(&self, files: &Arc<[Found]>, first: usize) -> (Arc<Handover>, mpsc::Receiver<()>) {
        let handover = Arc::new(Handover { done: first.into(), ..Handover::default() });
        let (signal, signals) = mpsc::sync_channel(0);
        let (reader, files, shared) = (self.clone(), Arc::clone(files), Arc::clone(&handover));
        thread::spawn(move || {
            let mut waiting = 0;
            for (index, found) in files.iter().enumerate().skip(first) {
                let content = reader.read(found);
                if shared.done.compare_exchange(index, index + 1, SeqCst, SeqCst).is_err() {
                    reader.stuck.lock().unwrap().remove(&reader.full(&found.path));
                    return;
                }
                waiting += content.bytes.as_ref().map_or(0, Vec::len);
                shared.ready.lock().unwrap().push(content);
                if waiting >= HANDOVER || index + 1 == files.len() {
                    waiting = 0;
                    if signal.send(()).is_err() {
                        return;
                    }
                }
            }
        });
        (handover, signals)
    }

    fn full(&self, path: &DocPath) -> PathBuf {
        self.root.join(path.to_path())
    }

    fn read(&self, found: &Found) -> Content {
        let (path, format) = (self.full(&found.path), Format::of(&found.path.extension()));
        let is_stuck =
            || self.stuck.lock().unwrap().contains(&path).then(|| Skip::Unreadable("it does not answer".into()));
        if let Some(skip) = found.skip.clone().or((format == Format::Binary).then_some(Skip::Binary)).or_else(is_stuck)
        {
            return Content::skipped(found, skip);
        }
        // A file that is read too fresh is read again later, and a second extraction costs more than this wait.
        if format == Format::Office && found.stamp.is_too_fresh(SystemTime::now()) {
            thread::sleep(Stamp::TICK);
        }
        let started = SystemTime::now();
        match read_file(&path, format, &self.limits, self.follows_links) {
            Ok((stamp, bytes)) => Content { stamp, is_unsure: stamp.is_too_fresh(started), bytes: Ok(bytes) },
            Err(skip) => Content::skipped(found, skip),
        }
    }
}
