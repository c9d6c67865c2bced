//! Asks the system for file events, and knows when it cannot have them.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use notify::{Config, Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};

/// How changes to the folder are noticed.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Watching {
    /// Only when [`crate::Library::refresh`] is called.
    #[default]
    Off,
    /// The system reports each change.
    Events,
    /// The folder is checked every few seconds, because watches ran out, the mount sends no
    /// events, or `--poll` asked for it.
    Polling,
}

/// An event only says where to look.
pub(crate) enum Change {
    At(PathBuf),
    /// Events were lost.
    Anywhere,
}

/// Linux watches folder by folder, so ignored trees take no watches. Elsewhere one watch on the
/// root is cheap, and many are not.
const WATCHES_EACH_FOLDER: bool = cfg!(any(target_os = "linux", target_os = "android"));

/// Holds nothing once events have failed us.
#[derive(Clone, Default)]
pub(crate) struct Watcher(Arc<Mutex<Option<(RecommendedWatcher, PathBuf)>>>);

impl Watcher {
    pub fn new(root: &Path, report: impl Fn(Change) + Send + 'static) -> Self {
        let handle = move |event: notify::Result<Event>| match event {
            Ok(event) if !event.need_rescan() => event.paths.into_iter().for_each(|path| report(Change::At(path))),
            _ => report(Change::Anywhere),
        };
        // The default mask would report our own reads.
        let config = Config::default().with_event_kinds(EventKindMask::CORE).with_follow_symlinks(false);
        let watcher = RecommendedWatcher::new(handle, config).ok().map(|watcher| (watcher, root.to_owned()));
        Self(Arc::new(Mutex::new(watcher)))
    }

    pub fn watch(&self, folder: &Path) {
        let mut state = self.0.lock().unwrap();
        let Some((watcher, root)) = state.as_mut() else { return };
        let outcome = match WATCHES_EACH_FOLDER {
            true => watcher.watch(folder, RecursiveMode::NonRecursive),
            false if folder == root || folder.is_symlink() => watcher.watch(folder, RecursiveMode::Recursive),
            false => return,
        };
        // Any other error is a folder that is gone or closed, which the walk reports.
        if outcome.is_err_and(|error| matches!(error.kind, notify::ErrorKind::MaxFilesWatch)) || is_remote(folder) {
            *state = None;
        }
    }

    /// Gives the watches back, in favour of polling.
    pub fn give_up(&self) {
        *self.0.lock().unwrap() = None;
    }

    pub fn state(&self) -> Watching {
        if self.0.lock().unwrap().is_some() { Watching::Events } else { Watching::Polling }
    }
}

/// Whether the mount accepts a watch and yet stays silent about changes made elsewhere.
#[cfg(target_os = "linux")]
fn is_remote(folder: &Path) -> bool {
    const NFS_SMB_CIFS_SMB2_9P_CEPH_AFS_VBOX_FUSE: [u32; 9] =
        [0x6969, 0x517B, 0xFF53_4D42, 0xFE53_4D42, 0x0102_1997, 0x00C3_6400, 0x5346_414F, 0x786F_4256, 0x6573_5546];
    rustix::fs::statfs(folder)
        .is_ok_and(|mount| NFS_SMB_CIFS_SMB2_9P_CEPH_AFS_VBOX_FUSE.contains(&(mount.f_type as u32)))
}

#[cfg(not(target_os = "linux"))]
fn is_remote(_: &Path) -> bool {
    false
}
