//! Lists the files of the folder, or of any part of it, under one set of ignore rules.

use std::fs::{self, Metadata};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use ignore::{DirEntry, IncrementalIgnore, WalkBuilder, WalkState};

use super::{DocPath, Stamp};
use crate::document::Skip;
use crate::error::{Error, Result};
use crate::settings::{FOLDER_SETTINGS, WalkOptions};

const NEVER_INDEXED: [&str; 3] = [".git", FOLDER_SETTINGS, super::trash::TRASH];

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
    rules: Arc<Rules>,
    /// The ignore files read so far, for walks that start below the root.
    matcher: Option<Arc<Mutex<IncrementalIgnore>>>,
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
        Ok(Self { rules: Arc::new(rules), matcher: None, follows_any_link: false })
    }

    /// The part of the folder to look at again after an event on `path`.
    pub fn scope_of(&mut self, path: &Path) -> Option<DocPath> {
        let relative = path.strip_prefix(&self.rules.root).ok()?;
        // Which name a linked file gets depends on all the links, so only a whole walk can tell.
        if self.follows_any_link || self.rules.options.follow && path.is_symlink() {
            return Some(DocPath::default());
        }
        if relative.ends_with(".gitignore") || relative.ends_with(".ignore") {
            self.matcher = None;
            return Some(DocPath::from(relative).parent());
        }
        Some(relative.into())
    }

    /// Visits every file at or below `scope`, from several threads.
    pub fn walk(&mut self, scope: &DocPath, visit: &(dyn Fn(Found) + Sync)) {
        let rules = Arc::clone(&self.rules);
        let links = Mutex::new(Vec::new());
        if scope.is_root() {
            self.matcher = None;
            (rules.on_folder)(&rules.root);
            rules.walk_tree(&rules.root, rules.builder(&rules.root), |_| true, &links, visit);
        } else {
            self.walk_below_root(&rules.root.join(scope.to_path()), &links, visit);
        }
        let followed = rules.resolve_links(&links, visit);
        self.follows_any_link = followed || self.follows_any_link && !scope.is_root();
    }

    fn walk_below_root(&mut self, start: &Path, links: &Links, visit: &(dyn Fn(Found) + Sync)) {
        let rules = Arc::clone(&self.rules);
        let Ok(metadata) = fs::symlink_metadata(start) else { return };
        // A late event may name a file in a folder that has since become a link.
        let mut above = start.ancestors().skip(1).take_while(|folder| *folder != rules.root);
        if !rules.admits(start, metadata.is_dir())
            || above.any(|folder| !rules.admits(folder, true) || folder.is_symlink())
        {
            return;
        }
        if metadata.is_dir() {
            // The folder may be another one under the same name, with other ignore files.
            self.matcher = None;
        }
        let matcher = self
            .matcher
            .get_or_insert_with(|| Arc::new(Mutex::new(rules.builder(&rules.root).build_matchers().remove(0))));
        let (matcher, own_rules) = (Arc::clone(matcher), Arc::clone(&rules));
        let is_wanted = move |path: &Path, is_folder| {
            !matcher.lock().unwrap().matched(own_rules.relative(path), is_folder).is_ignore()
        };
        if !is_wanted(start, metadata.is_dir()) {
            return;
        }
        if !metadata.is_dir() {
            return rules.report(start, Ok(metadata), links, visit);
        }
        (rules.on_folder)(start);
        let mut builder = WalkBuilder::new(start);
        builder.standard_filters(false);
        rules.walk_tree(start, builder, move |entry| is_wanted(entry.path(), is_folder(entry)), links, visit);
    }
}

type Links = Mutex<Vec<PathBuf>>;

/// The canonical form of a path whose last parts may not exist yet.
fn resolve(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    path.ancestors().find_map(|above| Some(above.canonicalize().ok()?.join(path.strip_prefix(above).ok()?)))
}

fn is_folder(entry: &DirEntry) -> bool {
    entry.file_type().is_some_and(|kind| kind.is_dir())
}

impl Rules {
    fn builder(&self, start: &Path) -> WalkBuilder {
        let mut builder = WalkBuilder::new(start);
        // Only the folder's own ignore files count: a parent that ignores `*` would hide every note.
        builder.standard_filters(false).require_git(false).hidden(!self.options.hidden);
        builder.ignore(!self.options.no_ignore).git_ignore(!self.options.no_ignore);
        builder
    }

    fn relative<'a>(&self, path: &'a Path) -> &'a Path {
        path.strip_prefix(&self.root).unwrap_or(path)
    }

    /// The name of a path that the walk made by joining names to the root. Comparing component by
    /// component would cost a tenth of the whole walk.
    fn name(&self, path: &Path) -> DocPath {
        if cfg!(unix) {
            let below = &path.as_os_str().as_encoded_bytes()[self.root.as_os_str().len()..];
            DocPath::from_bytes(below.strip_prefix(b"/").unwrap_or(below))
        } else {
            self.relative(path).into()
        }
    }

    fn admits(&self, path: &Path, is_folder: bool) -> bool {
        let is_own = is_folder && self.cache.as_deref() == Some(path);
        let is_never = path.file_name().is_some_and(|name| NEVER_INDEXED.iter().any(|never| name == *never));
        !is_own
            && !is_never
            && (self.excluded.is_empty() || !self.excluded.matched(self.relative(path), is_folder).is_ignore())
    }

    fn walk_tree(
        self: &Arc<Self>,
        start: &Path,
        mut builder: WalkBuilder,
        is_wanted: impl Fn(&DirEntry) -> bool + Send + Sync + 'static,
        links: &Links,
        visit: &(dyn Fn(Found) + Sync),
    ) {
        let rules = Arc::clone(self);
        builder.filter_entry(move |entry| {
            let is_admitted = rules.admits(entry.path(), is_folder(entry)) && is_wanted(entry);
            if is_admitted && is_folder(entry) {
                (rules.on_folder)(entry.path());
            }
            is_admitted
        });
        builder.build_parallel().run(|| {
            Box::new(|entry| {
                match entry {
                    Ok(entry) if is_folder(&entry) || entry.path() == start => {}
                    Ok(entry) => self.report(entry.path(), fs::symlink_metadata(entry.path()), links, visit),
                    Err(error) => {
                        if let Some((path, cause)) =
                            failed_path(&error).zip(error.io_error()).filter(|(path, _)| path.is_dir())
                        {
                            self.report(path, Err(cause.kind().into()), links, visit);
                        }
                    }
                }
                WalkState::Continue
            })
        });
    }

    fn report(&self, path: &Path, metadata: std::io::Result<Metadata>, links: &Links, visit: &dyn Fn(Found)) {
        let (stamp, skip) = match metadata {
            Ok(metadata) if metadata.is_symlink() => return links.lock().unwrap().push(path.into()),
            Ok(metadata) if metadata.is_file() => (Stamp::of(&metadata), None),
            Ok(_) => (Stamp::default(), Some(Skip::Special)),
            Err(error) if error.kind() == ErrorKind::NotFound => return,
            Err(error) => (Stamp::default(), Some(Skip::unreadable(&error))),
        };
        visit(Found { path: self.name(path), stamp, skip });
    }

    /// Deals with the links in order of their names, so that a file with several ways to it always
    /// gets the same one. Says whether any was followed.
    fn resolve_links(self: &Arc<Self>, links: &Links, visit: &(dyn Fn(Found) + Sync)) -> bool {
        let mut covered = vec![self.root.clone()];
        loop {
            let mut round = std::mem::take(&mut *links.lock().unwrap());
            if round.is_empty() {
                return covered.len() > 1;
            }
            round.sort();
            for link in round {
                let skip = |skip| visit(Found { path: self.name(&link), stamp: Stamp::default(), skip: Some(skip) });
                match link.canonicalize() {
                    Err(_) => skip(Skip::DeadLink),
                    Ok(target) if covered.iter().any(|tree| target.starts_with(tree)) => {}
                    Ok(_) if !self.options.follow => skip(Skip::LinkOutside),
                    Ok(target) => {
                        (self.on_folder)(&link);
                        if target.is_dir() {
                            let inner: Vec<_> = covered
                                .iter()
                                .filter_map(|tree| Some(link.join(tree.strip_prefix(&target).ok()?)))
                                .collect();
                            let is_new = move |entry: &DirEntry| !inner.iter().any(|seen| seen == entry.path());
                            self.walk_tree(&link, self.builder(&link), is_new, links, visit);
                        } else {
                            self.report(&link, fs::metadata(&link), links, visit);
                        }
                        covered.push(target);
                    }
                }
            }
        }
    }
}

fn failed_path(error: &ignore::Error) -> Option<&Path> {
    match error {
        ignore::Error::WithPath { path, .. } => Some(path),
        ignore::Error::WithDepth { err, .. } => failed_path(err),
        _ => None,
    }
}
