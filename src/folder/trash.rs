//! The few changes that riffle makes to a folder, each at the user's word. Nothing is overwritten
//! or erased, and nothing is written through a link.

use std::ffi::OsString;
use std::fs::{self, OpenOptions};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::xxh3_64;

use super::{DocPath, Stamp};
use crate::error::{Error, Result};
use crate::settings::FOLDER_SETTINGS;

pub(crate) const TRASH: &str = ".trash";

/// A file as it was when the user looked at it.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Seen {
    pub path: DocPath,
    pub hash: u64,
}

/// A move that can be undone.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Trashed {
    pub from: DocPath,
    pub to: DocPath,
}

/// Moves `file` into the trash, if both it and the copy that stays are as they were seen.
pub(crate) fn move_to_trash(root: &Path, file: &Seen, stays: &Seen) -> Result<Trashed> {
    if unchanged(root, file)?.is_same_file(&unchanged(root, stays)?) || file.path == stays.path {
        return Err(Error::Refused(format!("{} and {} are one file", file.path, stays.path)));
    }
    let wanted = Path::new(TRASH).join(file.path.to_path());
    make_parents(root, &wanted)?;
    let source = root.join(file.path.to_path());
    for number in 1.. {
        let target = numbered(&wanted, number);
        match rename_to_new(&source, &root.join(&target)) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            outcome => {
                return outcome
                    .map(|()| Trashed { from: file.path.clone(), to: target.as_path().into() })
                    .map_err(Error::at(source));
            }
        }
    }
    unreachable!("some number is free")
}

pub(crate) fn restore(root: &Path, trashed: &Trashed) -> Result<()> {
    let (source, target) = (unlinked(root, &trashed.to.to_path())?, trashed.from.to_path());
    make_parents(root, &target)?;
    rename_to_new(&source, &root.join(target)).map_err(|error| match error.kind() {
        ErrorKind::AlreadyExists => {
            Error::Refused(format!("{} exists again; the old file stays at {}", trashed.from, trashed.to))
        }
        _ => Error::at(source)(error),
    })
}

/// Adds a line to a file in the folder's settings.
pub(crate) fn append_setting(root: &Path, name: &str, line: &str) -> Result<()> {
    let relative = Path::new(FOLDER_SETTINGS).join(name);
    make_parents(root, &relative)?;
    let path = unlinked(root, &relative)?;
    let is_open_line = fs::read(&path).is_ok_and(|bytes| bytes.last().is_some_and(|last| *last != b'\n'));
    let text = format!("{}{line}\n", if is_open_line { "\n" } else { "" });
    OpenOptions::new()
        .create(true)
        .append(true)
        .open(&path)
        .and_then(|mut file| file.write_all(text.as_bytes()))
        .map_err(Error::at(path))
}

/// Takes back a line that `append_setting` added.
pub(crate) fn remove_setting(root: &Path, name: &str, line: &str) -> Result<()> {
    let path = unlinked(root, &Path::new(FOLDER_SETTINGS).join(name))?;
    let rewrite = || {
        let bytes = fs::read(&path)?;
        let kept =
            bytes.split_inclusive(|byte| *byte == b'\n').filter(|own| own.strip_suffix(b"\n") != Some(line.as_bytes()));
        // Written aside, so that a crash cannot cost the other lines.
        let draft = path.with_added_extension(std::process::id().to_string());
        fs::File::create_new(&draft)?.write_all(&kept.collect::<Vec<_>>().concat())?;
        fs::rename(draft, &path)
    };
    rewrite().map_err(Error::at(&path))
}

/// Starts a note with a heading, unless it is there already.
pub(crate) fn create_note(root: &Path, path: &DocPath, title: &str) -> Result<()> {
    let path = unlinked(root, &path.to_path())?;
    match fs::File::create_new(&path) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(()),
        file => file.and_then(|mut file| write!(file, "# {title}\n\n")).map_err(Error::at(path)),
    }
}

fn unchanged(root: &Path, seen: &Seen) -> Result<Stamp> {
    let path = unlinked(root, &seen.path.to_path())?;
    let metadata = fs::metadata(&path).ok().filter(fs::Metadata::is_file);
    let metadata = metadata.filter(|_| fs::read(&path).is_ok_and(|bytes| xxh3_64(&bytes) == seen.hash));
    metadata
        .map(|m| Stamp::of(&m))
        .ok_or_else(|| Error::Refused(format!("{} has changed since it was shown", seen.path)))
}

/// The full path, if no step of it is a link.
fn unlinked(root: &Path, relative: &Path) -> Result<PathBuf> {
    match relative.ancestors().find(|step| !step.as_os_str().is_empty() && root.join(step).is_symlink()) {
        Some(_) => Err(Error::Refused(format!("{} is reached through a link", relative.display()))),
        None => Ok(root.join(relative)),
    }
}

fn make_parents(root: &Path, relative: &Path) -> Result<()> {
    let parent = unlinked(root, relative.parent().unwrap_or(Path::new("")))?;
    fs::create_dir_all(&parent).map_err(Error::at(parent))
}

/// `note.md`, then `note 2.md`, and so on.
fn numbered(path: &Path, number: u32) -> PathBuf {
    if number == 1 {
        return path.to_owned();
    }
    let mut name = OsString::from(path.file_stem().unwrap_or_default());
    name.push(format!(" {number}"));
    path.with_file_name(name).with_added_extension(path.extension().unwrap_or_default())
}

/// A rename that fails where it would replace a file.
fn rename_to_new(source: &Path, target: &Path) -> io::Result<()> {
    #[cfg(any(target_os = "linux", target_os = "macos"))]
    match rustix::fs::renameat_with(
        rustix::fs::CWD,
        source,
        rustix::fs::CWD,
        target,
        rustix::fs::RenameFlags::NOREPLACE,
    ) {
        // Some file systems do not know the flag.
        Err(rustix::io::Errno::INVAL | rustix::io::Errno::NOSYS | rustix::io::Errno::NOTSUP) => {}
        outcome => return Ok(outcome?),
    }
    // Claiming the name first means that the rename replaces only our own empty file.
    fs::File::create_new(target)?;
    fs::rename(source, target).inspect_err(|_| drop(fs::remove_file(target)))
}
