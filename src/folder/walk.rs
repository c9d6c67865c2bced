//! Lists the files of the folder, or of any part of it, under one set of ignore rules.

use std::ffi::OsStr;
use std::fs::{self, DirEntry, Metadata};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use ignore::{IncrementalIgnore, WalkBuilder};
use rayon::{Scope, ThreadPoolBuilder};

use super::{DocPath, Stamp};
use crate::document::Skip;
use crate::error::{Error, Result};
use crate::settings::{FOLDER_SETTINGS, WalkOptions};

const NEVER_INDEXED: [&str; 3] = [".git", FOLDER_SETTINGS, super::trash::TRASH];
const IGNORE_FILES: [&str; 2] = [".gitignore", ".ignore"];
const MOST_THREADS: usize = 12;
/// A larger folder is shared out among the threads.
const FILES_PER_TASK: usize = 256;

/// A file that the walk came to.
#[derive(Debug, Clone)]
pub(crate) struct Found {
    pub path: DocPath,
    pub stamp: Stamp,
    /// Set when the walk already knows that it cannot be read.
    pub skip: Option<Skip>,
}

/// Called on each folder before it is listed, so that a watch misses nothing.
pub(crate) type OnFolder = Arc<dyn Fn(&Path) + Send + Sync>;

pub(crate) struct Walker {
    rules: Rules,
    /// The ignore files read so far, for walks that start below the root.
    matcher: Option<Mutex<IncrementalIgnore>>,
    follows_any_link: bool,
}

struct Rules {
    root: PathBuf,
    options: WalkOptions,
    excluded: Gitignore,
    /// Our own cache, which may lie inside the folder.
    cache: Option<PathBuf>,
    on_folder: OnFolder,
}

impl Walker {
    /// `root` is canonical.
    pub fn new(root: &Path, options: &WalkOptions, cache: Option<&Path>, on_folder: OnFolder) -> Result<Self> {
        let mistake = |error: ignore::Error| Error::Settings { place: "exclude".into(), message: error.to_string() };
        let mut excluded = GitignoreBuilder::new("");
        for glob in &options.exclude {
            excluded.add_line(None, glob).map_err(mistake)?;
        }
        let cache = cache.and_then(resolve).filter(|cache| cache.starts_with(root));
        let rules = Rules {
            root: root.into(),
            options: options.clone(),
            excluded: excluded.build().map_err(mistake)?,
            cache,
            on_folder,
        };
        Ok(Self { rules, matcher: None, follows_any_link: false })
    }

    /// The part of the folder to look at again after an event on `path`.
    pub fn scope_of(&mut self, path: &Path) -> Option<DocPath> {
        let relative = path.strip_prefix(&self.rules.root).ok()?;
        // Which name a linked file gets depends on all the links, so only a whole walk can tell.
        if self.follows_any_link || self.rules.options.follow && path.is_symlink() {
            return Some(DocPath::default());
        }
        if relative.file_name().is_some_and(is_ignore_file) {
            self.matcher = None;
            return Some(DocPath::from(relative).parent());
        }
        Some(relative.into())
    }

    /// Visits every file at or below `scope`, from several threads.
    pub fn walk(&mut self, scope: &DocPath, visit: &(dyn Fn(Found) + Sync)) {
        let (rules, links) = (&self.rules, Mutex::default());
        let start = if scope.is_root() { rules.root.clone() } else { rules.root.join(scope.to_path()) };
        let metadata = fs::symlink_metadata(&start);
        let is_folder = scope.is_root() || metadata.as_ref().is_ok_and(Metadata::is_dir);
        if is_folder {
            // The folder may be another one under the same name, with other ignore files.
            self.matcher = None;
        }
        let matcher = self.matcher.get_or_insert_with(|| rules.matcher(&rules.root));
        let tree = Tree { rules, top: &rules.root, matcher, covered: &[], links: &links, visit };
        if scope.is_root() || metadata.is_ok() && tree.leads_to(&start, is_folder) {
            if is_folder { tree.walk(start) } else { tree.report(&start, metadata) }
        }
        let followed = tree.resolve_links();
        self.follows_any_link = followed || self.follows_any_link && !scope.is_root();
    }
}

/// The canonical form of a path whose last parts may not exist yet.
fn resolve(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    path.ancestors().find_map(|above| Some(above.canonicalize().ok()?.join(path.strip_prefix(above).ok()?)))
}

fn is_ignore_file(name: &OsStr) -> bool {
    IGNORE_FILES.iter().any(|known| name.eq_ignore_ascii_case(known))
}

impl Rules {
    fn matcher(&self, top: &Path) -> Mutex<IncrementalIgnore> {
        let mut builder = WalkBuilder::new(top);
        // Only the folder's own ignore files count: a parent that ignores `*` would hide every note.
        builder.standard_filters(false).require_git(false).hidden(!self.options.hidden);
        builder.ignore(!self.options.no_ignore).git_ignore(!self.options.no_ignore);
        Mutex::new(builder.build_matchers().remove(0))
    }

    fn relative<'a>(&self, path: &'a Path) -> &'a Path {
        path.strip_prefix(&self.root).unwrap_or(path)
    }

    /// The name of a path that the walk made by joining names to the root. Comparing component by
    /// component would cost a tenth of the whole walk.
    fn name(&self, path: &Path) -> DocPath {
        if cfg!(unix) {
            let below = &path.as_os_str().as_encoded_bytes()[self.root.as_os_str().len()..];
            DocPath::from_bytes(below.trim_prefix(b"/"))
        } else {
            self.relative(path).into()
        }
    }

    fn admits(&self, path: &Path, name: &OsStr, is_folder: bool) -> bool {
        let is_own = is_folder && self.cache.as_deref() == Some(path);
        !is_own
            && !NEVER_INDEXED.iter().any(|never| name == *never)
            && (self.excluded.is_empty() || !self.excluded.matched(self.relative(path), is_folder).is_ignore())
    }
}

/// One walk of the folder, or of a folder that a link in it leads to.
///
/// `ignore` only judges the names. Its own walker looks each file up by its whole path, which takes
/// half as long again as asking the open folder.
#[derive(Clone, Copy)]
struct Tree<'a> {
    rules: &'a Rules,
    /// What `matcher` counts from.
    top: &'a Path,
    matcher: &'a Mutex<IncrementalIgnore>,
    /// Parts that another way has led to already.
    covered: &'a [PathBuf],
    links: &'a Mutex<Vec<PathBuf>>,
    visit: &'a (dyn Fn(Found) + Sync),
}

impl Tree<'_> {
    fn is_ignored(&self, path: &Path, is_folder: bool) -> bool {
        self.matcher.lock().unwrap().matched(path.strip_prefix(self.top).unwrap_or(path), is_folder).is_ignore()
    }

    /// Whether a walk from the top would come here.
    fn leads_to(&self, path: &Path, is_folder: bool) -> bool {
        let admits = |path: &Path, is_folder| self.rules.admits(path, path.file_name().unwrap_or_default(), is_folder);
        // A late event may name a file in a folder that has since become a link.
        let mut above = path.ancestors().skip(1).take_while(|folder| *folder != self.top);
        admits(path, is_folder)
            && above.all(|folder| admits(folder, true) && !folder.is_symlink())
            && !self.is_ignored(path, is_folder)
    }

    fn walk(&self, start: PathBuf) {
        // Threads of its own: the shared ones may be busy for minutes, or waiting for this walk.
        let threads = std::thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS);
        let pool = ThreadPoolBuilder::new().num_threads(threads).build().expect("threads can be started");
        let may_be_ruled = start != self.top;
        pool.scope(|tasks| self.list(tasks, start, may_be_ruled));
    }

    /// `may_be_ruled` when there may be an ignore file above the folder.
    fn list<'s>(&'s self, tasks: &Scope<'s>, folder: PathBuf, may_be_ruled: bool) {
        (self.rules.on_folder)(&folder);
        let named = |entry: io::Result<DirEntry>| entry.map(|entry| (entry.file_name(), entry));
        let entries: Vec<_> = match fs::read_dir(&folder).and_then(|entries| entries.map(named).collect()) {
            Ok(entries) => entries,
            Err(error) if folder.is_dir() => return self.report(&folder, Err(error.kind().into())),
            Err(_) => return,
        };
        let may_be_ruled = may_be_ruled || entries.iter().any(|(name, _)| is_ignore_file(name));
        let (mut files, mut folders) = (Vec::new(), Vec::new());
        for (name, entry) in entries {
            let (path, is_folder) = (entry.path(), entry.file_type().is_ok_and(|kind| kind.is_dir()));
            let may_be_hidden = cfg!(windows) || name.as_encoded_bytes().starts_with(b".");
            if !self.rules.admits(&path, &name, is_folder)
                || self.covered.contains(&path)
                || (may_be_ruled || may_be_hidden) && self.is_ignored(&path, is_folder)
            {
                continue;
            }
            if is_folder {
                folders.push(path)
            } else {
                files.push((path, entry))
            }
            if files.len() == FILES_PER_TASK {
                let files = std::mem::take(&mut files);
                tasks.spawn(|_| self.report_all(files));
            }
        }
        folders.into_iter().for_each(|folder| tasks.spawn(move |tasks| self.list(tasks, folder, may_be_ruled)));
        self.report_all(files);
    }

    fn report_all(&self, files: Vec<(PathBuf, DirEntry)>) {
        for (path, entry) in files {
            // On Windows, a listing may lag behind a file that is still open.
            self.report(&path, if cfg!(unix) { entry.metadata() } else { fs::symlink_metadata(&path) });
        }
    }

    fn report(&self, path: &Path, metadata: io::Result<Metadata>) {
        let (stamp, skip) = match metadata {
            Ok(metadata) if metadata.is_symlink() => return self.links.lock().unwrap().push(path.into()),
            Ok(metadata) if metadata.is_file() => (Stamp::of(&metadata), None),
            Ok(_) => (Stamp::default(), Some(Skip::Special)),
            Err(error) if error.kind() == ErrorKind::NotFound => return,
            Err(error) => (Stamp::default(), Some(Skip::unreadable(&error))),
        };
        (self.visit)(Found { path: self.rules.name(path), stamp, skip });
    }

    /// Deals with the links in order of their names, so that a file with several ways to it always
    /// gets the same one. Says whether any was followed.
    fn resolve_links(&self) -> bool {
        let (rules, mut covered) = (self.rules, vec![self.rules.root.clone()]);
        loop {
            let mut round = std::mem::take(&mut *self.links.lock().unwrap());
            if round.is_empty() {
                return covered.len() > 1;
            }
            round.sort();
            for link in round {
                let skip =
                    |skip| (self.visit)(Found { path: rules.name(&link), stamp: Stamp::default(), skip: Some(skip) });
                match link.canonicalize() {
                    Err(_) => skip(Skip::DeadLink),
                    Ok(target) if covered.iter().any(|tree| target.starts_with(tree)) => {}
                    Ok(_) if !rules.options.follow => skip(Skip::LinkOutside),
                    Ok(target) if target.is_dir() => {
                        let inner = covered.iter().filter_map(|tree| Some(link.join(tree.strip_prefix(&target).ok()?)));
                        let (matcher, inner) = (rules.matcher(&link), Vec::from_iter(inner));
                        Tree { top: &link, matcher: &matcher, covered: &inner, ..*self }.walk(link.clone());
                        covered.push(target);
                    }
                    Ok(target) => {
                        (rules.on_folder)(&link);
                        self.report(&link, fs::metadata(&link));
                        covered.push(target);
                    }
                }
            }
        }
    }
}
