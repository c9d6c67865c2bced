//! The index on disk: segment files, and a manifest that names them.
//!
//! Any manifest describes some past state of the folder, and any of its segments may be missing:
//! the next check of the folder mends both. So processes never wait for each other, the last
//! manifest written wins, and nothing needs an `fsync`. A process holds a shared lock on each
//! file that it uses, only to keep the others from clearing it away.

use std::collections::HashMap;
use std::fs::{self, DirBuilder, File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::layout::FORMAT_VERSION;
use super::pages::{Pages, SegmentId};
use super::segment::Segment;
use super::snapshot::Index;

const MANIFEST: &str = "manifest";
/// Beside the caches of one folder: that folder's path.
const FOLDER: &str = "folder";

#[derive(Default)]
pub(crate) struct Manifest {
    pub index: Index,
    /// Whether the words of a deleted note may still be in a segment.
    pub needs_purge: bool,
}

#[derive(Serialize, Deserialize)]
struct StoredManifest {
    fingerprint: u64,
    needs_purge: bool,
    /// Each segment with its size and its dead entries.
    segments: Vec<(SegmentId, u64, Vec<u32>)>,
}

pub(crate) struct Cache {
    directory: PathBuf,
    root: PathBuf,
    held: Mutex<HashMap<SegmentId, File>>,
}

impl Cache {
    /// `variant` tells apart the caches of one folder.
    pub fn new(caches: &Path, root: &Path, variant: u64) -> Self {
        Self {
            directory: Self::of_folder(caches, root).join(format!("{variant:016x}")),
            root: root.into(),
            held: Mutex::default(),
        }
    }

    /// The directory that holds every cache of a folder.
    pub fn of_folder(caches: &Path, root: &Path) -> PathBuf {
        caches.join(format!("{:016x}", xxh3_64(root.as_os_str().as_encoded_bytes())))
    }

    pub fn directory(&self) -> &Path {
        &self.directory
    }

    /// Whatever of the cache is whole and was built under the same `fingerprint`.
    pub fn load(&self, fingerprint: u64) -> Manifest {
        let Some(stored) = self.read_manifest().filter(|stored| stored.fingerprint == fingerprint) else {
            return Manifest::default();
        };
        let mut index = Index::default();
        for (id, size, dead) in stored.segments {
            if let Some(segment) = self.open(id, size) {
                index.push(Arc::new(segment), dead);
            }
        }
        Manifest { index, needs_purge: stored.needs_purge }
    }

    fn open(&self, id: SegmentId, size: u64) -> Option<Segment> {
        let file = File::open(self.path_of(id)).ok().filter(|file| file.metadata().is_ok_and(|m| m.len() == size))?;
        let segment = Segment::new(Pages::map(id, &file).ok()?).ok()?;
        self.hold(id, file);
        Some(segment)
    }

    fn hold(&self, id: SegmentId, file: File) {
        // Without the lock the file may be cleared away, and is then written again.
        let _ = file.try_lock_shared();
        self.held.lock().unwrap().insert(id, file);
    }

    /// Writes a segment out and maps it, so that its bytes can leave the heap.
    pub fn store(&self, segment: &Segment) -> io::Result<Segment> {
        let file = self.write_atomically(&self.path_of(segment.id()), segment.pages.raw())?;
        let mapped = Segment::new(Pages::map(segment.id(), &file)?.trusted())
            .map_err(|_| io::Error::other("it does not read back"))?;
        self.hold(segment.id(), file);
        Ok(mapped)
    }

    /// Makes `index` the one that the next process opens. With `is_settled`, no segment is on its
    /// way into the index, so all others can go.
    pub fn commit(&self, index: &Index, needs_purge: bool, fingerprint: u64, is_settled: bool) -> io::Result<()> {
        let mut segments = Vec::new();
        for part in index.parts() {
            let (id, size) = (part.segment.id(), part.segment.size() as u64);
            if !self.path_of(id).exists() {
                self.store(&part.segment)?;
            }
            segments.push((id, size, part.dead().collect()));
        }
        let stored = StoredManifest { fingerprint, needs_purge, segments };
        let mut bytes = postcard::to_vec(&stored).map_err(io::Error::other)?;
        bytes.extend(seal(&bytes));
        self.write_atomically(&self.directory.join(MANIFEST), &bytes)?;
        if is_settled {
            let is_unused = |id: &SegmentId, _: &mut File| !stored.segments.iter().any(|(used, ..)| used == id);
            // A mapping keeps the file open, so dropping the handle would not release the lock.
            self.held.lock().unwrap().extract_if(is_unused).for_each(|(_, file)| drop(file.unlock()));
            self.clear_unused();
        }
        Ok(())
    }

    fn clear_unused(&self) {
        let Some(current) = self.read_manifest() else { return };
        let used: Vec<_> = current.segments.iter().map(|(id, ..)| self.path_of(*id)).collect();
        for path in children(&self.directory).filter(|path| !used.contains(path) && !path.ends_with(MANIFEST)) {
            if File::open(&path).is_ok_and(|file| !matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock))) {
                let _ = fs::remove_file(path);
            }
        }
    }

    /// Removes this folder's caches for other options, which still hold a deleted note's words.
    pub fn clear_other_variants(&self) {
        let others =
            children(self.directory.parent().unwrap_or(&self.directory)).filter(|other| *other != self.directory);
        others.for_each(|other| drop(fs::remove_dir_all(other)));
    }

    /// Removes the directory that [`Cache::of_folder`] names.
    pub fn remove(directory: &Path) -> io::Result<()> {
        despite_rivals(|| fs::remove_dir_all(directory), &[io::ErrorKind::DirectoryNotEmpty])
    }

    /// Removes the caches of folders that no longer exist.
    pub fn clear_orphans(caches: &Path) {
        for directory in children(caches) {
            let root =
                fs::read(directory.join(FOLDER)).map(|bytes| crate::folder::DocPath::from_bytes(&bytes).to_path());
            // The name proves that this directory is ours, and that the path was read whole.
            if root.is_ok_and(|root| {
                Self::of_folder(caches, &root) == directory && root.try_exists().is_ok_and(|exists| !exists)
            }) {
                let _ = fs::remove_dir_all(directory);
            }
        }
    }

    fn read_manifest(&self) -> Option<StoredManifest> {
        let bytes = fs::read(self.directory.join(MANIFEST)).ok()?;
        let (body, sum) = bytes.split_last_chunk()?;
        (seal(body) == *sum).then(|| postcard::from_bytes(body).ok())?
    }

    fn path_of(&self, id: SegmentId) -> PathBuf {
        self.directory.join(format!("{:016x}.segment", id.0))
    }

    /// Makes a directory, and the options for files in it, that only the user can read.
    pub fn private_files_in(directory: &Path) -> io::Result<OpenOptions> {
        let (mut directories, mut options) = (DirBuilder::new(), OpenOptions::new());
        #[cfg(unix)]
        {
            std::os::unix::fs::DirBuilderExt::mode(&mut directories, 0o700);
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        }
        directories.recursive(true).create(directory)?;
        options.write(true);
        Ok(options)
    }

    fn write_atomically(&self, path: &Path, bytes: &[u8]) -> io::Result<File> {
        despite_rivals(|| self.try_writing(path, bytes), &[io::ErrorKind::NotFound, io::ErrorKind::AlreadyExists])
    }

    fn try_writing(&self, path: &Path, bytes: &[u8]) -> io::Result<File> {
        let options = Self::private_files_in(&self.directory)?;
        let write = |path: &Path, bytes: &[u8]| {
            let temporary = self.directory.join(format!("{:016x}.partial", SegmentId::fresh().0));
            let mut file = options.clone().read(true).create_new(true).open(&temporary)?;
            let _ = file.try_lock_shared();
            file.write_all(bytes)
                .and_then(|()| fs::rename(&temporary, path))
                .inspect_err(|_| drop(fs::remove_file(&temporary)))?;
            Ok(file)
        };
        let (marker, root) = (self.directory.with_file_name(FOLDER), self.root.as_os_str().as_encoded_bytes());
        if !fs::read(&marker).is_ok_and(|known| known == root) {
            write(&marker, root)?;
        }
        write(path, bytes)
    }
}

/// One process may clear the cache while another writes to it. Whichever trips goes again.
fn despite_rivals<T>(attempt: impl Fn() -> io::Result<T>, clashes: &[io::ErrorKind]) -> io::Result<T> {
    let is_final = |outcome: &io::Result<T>| !outcome.as_ref().is_err_and(|error| clashes.contains(&error.kind()));
    (0..8).map(|_| attempt()).find(is_final).unwrap_or_else(attempt)
}

/// Fails for a manifest of any other version, too. The compiler's Unicode tables decide what a letter is.
fn seal(body: &[u8]) -> [u8; 8] {
    let build = (env!("CARGO_PKG_VERSION"), char::UNICODE_VERSION, cfg!(target_endian = "little"));
    let version = format!("{FORMAT_VERSION} {build:?}");
    xxh3_64_with_seed(body, xxh3_64(version.as_bytes())).to_le_bytes()
}

fn children(directory: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(directory).into_iter().flatten().flatten().map(|entry| entry.path())
}
