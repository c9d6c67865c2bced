//! Opens a folder, keeps its index true, and hands out snapshots. The public entry point.

mod jobs;
mod keeper;
mod reconcile;
mod schedule;
mod setup;
mod snapshot;
mod status;
mod upkeep;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use crate::error::{Error, Result};
use crate::folder::DocPath;
use crate::index::Cache;
use crate::settings::{self, Options};
use keeper::{Check, Keeper, Message};
use setup::Setup;
pub use snapshot::{Note, Skipped, Snapshot};
use status::Shared;
pub use status::{Notice, Status};

/// An open folder. Dropping it saves the cache.
pub struct Library {
    shared: Arc<Shared>,
    messages: mpsc::Sender<Message>,
    keeper: Option<JoinHandle<()>>,
}

impl Library {
    /// Opens a folder and brings its index up to date.
    pub fn open(folder: impl AsRef<Path>, options: &Options) -> Result<Self> {
        let library = Self::start(folder, options)?;
        library.wait(None);
        Ok(library)
    }

    /// Returns at once with whatever is cached, and checks the folder in the background.
    pub fn start(folder: impl AsRef<Path>, options: &Options) -> Result<Self> {
        Self::new(folder.as_ref(), options, None)
    }

    /// Like [`Library::start`], and then keeps the index current. `on_change` is called from another
    /// thread after each new [`Snapshot`] or [`Status`]. It must not wait for the library.
    pub fn watch(folder: impl AsRef<Path>, options: &Options, on_change: impl Fn() + Send + 'static) -> Result<Self> {
        Self::new(folder.as_ref(), options, Some(Box::new(on_change)))
    }

    fn new(folder: &Path, options: &Options, listener: Option<Box<dyn Fn() + Send>>) -> Result<Self> {
        let folder = std::path::absolute(folder).map_err(Error::at(folder))?;
        let (messages, inbox) = mpsc::channel();
        let setup = Setup::new(&folder, options, listener.is_some().then_some(&messages), None)?;
        let keeper = Keeper::new(folder, options.clone(), setup, messages.clone(), listener);
        Ok(Self { shared: keeper.shared(), messages, keeper: Some(thread::spawn(move || keeper.run(&inbox))) })
    }

    /// The folder as it was last indexed. It never changes, and holding it blocks nothing.
    pub fn snapshot(&self) -> Arc<Snapshot> {
        self.shared.snapshot.load_full()
    }

    /// Asks the newest snapshot. If the cache turns out to be damaged, it is repaired and `ask` runs again.
    pub fn answer<T>(&self, mut ask: impl FnMut(&Snapshot) -> Result<T>) -> Result<T> {
        match ask(&self.snapshot()) {
            Err(Error::Damaged) => {
                self.request(Check::Cache, None);
                ask(&self.snapshot())
            }
            answer => answer,
        }
    }

    /// What the library is doing, and what the user should know.
    pub fn status(&self) -> Status {
        self.shared.status()
    }

    /// Waits until every change that has been noticed is indexed, and says whether that was in time.
    pub fn wait(&self, timeout: Option<Duration>) -> bool {
        self.request(Check::Noticed, timeout)
    }

    /// Compares the whole folder with the index, and waits for the result.
    pub fn refresh(&self) {
        self.request(Check::Folder, None);
    }

    /// Like [`Library::refresh`], for one file or subfolder.
    pub fn refresh_path(&self, path: &DocPath) {
        self.request(Check::Path(path.clone()), None);
    }

    /// Checks every byte of the cache, and clears it of all text that is no longer in the folder.
    pub fn tidy(&self) {
        self.request(Check::Cache, None);
        self.request(Check::Tidy, None);
    }

    fn request(&self, check: Check, timeout: Option<Duration>) -> bool {
        let (done, answer) = mpsc::channel();
        let _ = self.messages.send(Message::Check(check, done));
        timeout.map_or_else(|| answer.recv().is_ok(), |timeout| answer.recv_timeout(timeout).is_ok())
    }

    /// Saves the cache, and returns the last status, which says if that failed.
    pub fn close(self) -> Status {
        let shared = Arc::clone(&self.shared);
        drop(self);
        shared.status()
    }

    /// Removes a folder's caches, and returns the directory in which they were.
    pub fn forget(folder: impl AsRef<Path>, options: &Options) -> Result<Option<PathBuf>> {
        let root = setup::root_of(folder.as_ref())?;
        let Some(directory) = settings::cache_directory(options).map(|caches| Cache::of_folder(&caches, &root)) else {
            return Ok(None);
        };
        match Cache::remove(&directory) {
            Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => Ok(None),
            removed => removed.map(|()| Some(directory.clone())).map_err(Error::at(directory)),
        }
    }
}

impl Drop for Library {
    fn drop(&mut self) {
        let _ = self.messages.send(Message::Close);
        let _ = self.keeper.take().map(JoinHandle::join);
    }
}
