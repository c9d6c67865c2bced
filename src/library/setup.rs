//! Everything that follows from a folder's place and its settings.

use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::{fs, io};

use xxhash_rust::xxh3::Xxh3;

use super::keeper::Message;
use crate::document::Extractor;
use crate::error::{Error, Result};
use crate::folder::{Reader, Stamp, Walker, Watcher, Watching};
use crate::index::{Cache, Manifest};
use crate::settings::{self, Options, Settings, WalkOptions};
use crate::text::Analyzer;

/// The part that jobs and snapshots share.
pub(super) struct Context {
    pub root: PathBuf,
    pub settings: Arc<Settings>,
    pub analyzer: Arc<Analyzer>,
    pub extractor: Extractor,
    pub reader: Reader,
    pub cache: Option<Arc<Cache>>,
    /// Changes when files would be indexed differently.
    pub fingerprint: u64,
    /// Changes when other files would be indexed.
    variant: u64,
}

pub(super) struct Setup {
    pub context: Arc<Context>,
    pub walker: Walker,
    /// None when the folder is not kept current.
    pub watcher: Option<Watcher>,
}

pub(super) fn root_of(folder: &Path) -> Result<PathBuf> {
    let root = folder.canonicalize().map_err(Error::at(folder))?;
    fs::read_dir(&root).map_err(Error::at(folder))?;
    Ok(root)
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = Xxh3::new();
    value.hash(&mut hasher);
    hasher.finish()
}

impl Setup {
    /// With `events`, the folder is watched as it is walked.
    pub fn new(
        folder: &Path,
        options: &Options,
        events: Option<&mpsc::Sender<Message>>,
        previous: Option<&Context>,
    ) -> Result<Self> {
        let root = root_of(folder)?;
        let settings = Settings::load(&root, options)?;
        let analyzer = Analyzer::new(&settings.lists, previous.map(|previous| &*previous.analyzer));
        let extractor = Extractor {
            program: options.extractor.clone().filter(|_| cfg!(feature = "office")),
            limits: settings.limits,
        };
        let WalkOptions { hidden, no_ignore, follow, exclude, poll } = &settings.walk;
        let variant = hash((hidden, no_ignore, follow, exclude, extractor.program.is_some()));
        let limits = settings.limits;
        let fingerprint =
            hash((analyzer.fingerprint(), limits.text_bytes, limits.office_bytes, limits.extraction_seconds));

        let caches = settings::cache_directory(options);
        let cache = match previous.filter(|previous| (&previous.root, previous.variant) == (&root, variant)) {
            Some(previous) => previous.cache.clone(),
            None => caches.as_ref().map(|caches| Arc::new(Cache::new(caches, &root, variant))),
        };
        let watcher = events.cloned().map(|events| match poll {
            true => Watcher::default(),
            false => Watcher::new(&root, move |change| _ = events.send(Message::Changed(change))),
        });
        let on_folder = watcher.clone().unwrap_or_default();
        let walker =
            Walker::new(&root, &settings.walk, caches.as_deref(), Arc::new(move |folder| on_folder.watch(folder)))?;
        let reader = Reader::new(&root, limits, *follow);
        let context = Context {
            root,
            settings: Arc::new(settings),
            analyzer: Arc::new(analyzer),
            extractor,
            reader,
            cache,
            fingerprint,
            variant,
        };
        Ok(Self { context: Arc::new(context), walker, watcher })
    }

    pub fn watching(&self) -> Watching {
        self.watcher.as_ref().map_or(Watching::Off, Watcher::state)
    }
}

impl Context {
    pub fn load(&self) -> Manifest {
        self.cache.as_ref().map_or_default(|cache| cache.load(self.fingerprint))
    }

    pub fn cache(&self) -> io::Result<&Cache> {
        self.cache.as_deref().ok_or_else(|| io::Error::other("there is no home folder; set XDG_CACHE_HOME"))
    }

    /// Whether an index that was built for one serves the other.
    pub fn shares_index_with(&self, other: &Self) -> bool {
        (&self.root, self.fingerprint, self.variant) == (&other.root, other.fingerprint, other.variant)
    }
}

/// What no event in the folder reports: which directory its name leads to, and the settings files.
#[derive(PartialEq, Default)]
pub(super) struct Surroundings {
    root: Option<(PathBuf, u64)>,
    settings: Vec<Option<Stamp>>,
}

impl Surroundings {
    pub fn observe(folder: &Path, options: &Options) -> Self {
        let stamp = |path: &Path| fs::metadata(path).ok().map(|metadata| Stamp::of(&metadata));
        let root = folder.canonicalize().ok().and_then(|root| Some((root.clone(), stamp(&root)?.file)));
        Self { root, settings: Settings::files(folder, options).iter().map(|file| stamp(file)).collect() }
    }

    pub fn has_folder(&self) -> bool {
        self.root.is_some()
    }
}
