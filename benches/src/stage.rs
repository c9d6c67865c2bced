//! A copy of the folder, with a cache and settings of its own.

use std::cell::{Cell, OnceCell};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{fs, thread};

use anyhow::{Context, Result, ensure};
use ignore::WalkBuilder;
use rayon::prelude::*;
use riffle::bench::{Analysis, decode};
use riffle::{DocPath, Library, Options};
use tempfile::TempDir;

use crate::measure;
use crate::peer::Peer;

/// A file this fresh may change again within its timestamp, so riffle would read it twice.
const SETTLING: Duration = Duration::from_millis(2100);
/// Formats whose bytes are not their text.
const PACKED: [&str; 14] =
    ["pdf", "doc", "docx", "docm", "ppt", "pptx", "xls", "xlsx", "xlsm", "odt", "ods", "odp", "rtf", "epub"];

pub type Text = (DocPath, String);

pub struct Stage {
    /// The copy.
    pub folder: PathBuf,
    pub binary: PathBuf,
    /// The documents that are text, by path.
    pub paths: Vec<DocPath>,
    pub text_bytes: u64,
    pub analysis: &'static Analysis,
    texts: OnceCell<Vec<Text>>,
    peer: OnceCell<Peer>,
    saves: Cell<usize>,
    scratch: TempDir,
}

/// Lists the files that riffle would look at.
pub fn walker(folder: &Path) -> WalkBuilder {
    let mut walker = WalkBuilder::new(folder);
    walker.standard_filters(false).require_git(false).hidden(true).ignore(true).git_ignore(true);
    walker
}

fn files(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = walker(folder).build().flatten();
    entries.filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file())).map(|entry| entry.into_path())
}

pub fn size_of_folder(folder: &Path) -> u64 {
    files(folder).filter_map(|file| file.metadata().ok()).map(|metadata| metadata.len()).sum()
}

impl Stage {
    pub fn copy_of(source: &Path, binary: &Path) -> Result<Self> {
        let mut this = Self::new(binary, |folder| {
            files(source).collect::<Vec<_>>().par_iter().try_for_each(|file| {
                let copy = folder.join(file.strip_prefix(source)?);
                fs::create_dir_all(copy.parent().unwrap_or(folder))?;
                // Not `fs::copy`, which would keep a file read-only.
                anyhow::Ok(fs::write(copy, fs::read(file).with_context(|| file.display().to_string())?)?)
            })?;
            ensure!(folder.exists(), "{} holds no files", source.display());
            Ok(())
        })?;
        let mut paths = this.library()?.snapshot().paths();
        paths.retain(|path| !PACKED.iter().any(|packed| path.to_path().extension().is_some_and(|e| e == *packed)));
        this.introduce(&source.display().to_string(), paths)?;
        Ok(this)
    }

    pub fn generated(count: usize, binary: &Path) -> Result<Self> {
        let mut this = Self::new(binary, |folder| crate::generate::run(folder, count))?;
        let relative = |file: PathBuf| Ok(DocPath::from(file.strip_prefix(&this.folder)?));
        let mut paths: Vec<_> = files(&this.folder).map(relative).collect::<Result<_>>()?;
        paths.sort();
        this.introduce("generated", paths)?;
        Ok(this)
    }

    fn new(binary: &Path, fill: impl FnOnce(&Path) -> Result<()>) -> Result<Self> {
        let binary = binary
            .canonicalize()
            .with_context(|| format!("no {}: run `cargo build --release`, or pass --riffle", binary.display()))?;
        let scratch = tempfile::tempdir()?;
        let folder = scratch.path().join("folder");
        fill(&folder)?;
        thread::sleep(SETTLING);
        Ok(Self {
            folder,
            binary,
            paths: Vec::new(),
            text_bytes: 0,
            analysis: Box::leak(Box::default()),
            texts: OnceCell::new(),
            peer: OnceCell::new(),
            saves: Cell::new(0),
            scratch,
        })
    }

    fn introduce(&mut self, name: &str, paths: Vec<DocPath>) -> Result<()> {
        ensure!(!paths.is_empty(), "{name} holds no text");
        self.text_bytes = paths.iter().filter_map(|path| self.file(path).metadata().ok()).map(|m| m.len()).sum();
        self.paths = paths;
        let (documents, text) = (self.paths.len(), crate::table::megabytes(self.text_bytes));
        println!("{name}: {documents} documents, {text} of text, {} threads", rayon::current_num_threads());
        Ok(())
    }

    /// A place beside the copy.
    pub fn scratch(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    pub fn file(&self, path: &DocPath) -> PathBuf {
        self.folder.join(path.to_path())
    }

    pub fn environment(&self) -> [(&'static str, PathBuf); 2] {
        [("XDG_CACHE_HOME", self.scratch("cache")), ("XDG_CONFIG_HOME", self.scratch("config"))]
    }

    pub fn riffle(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(&self.binary);
        command.args(arguments).current_dir(&self.folder).envs(self.environment());
        command
    }

    /// Brings the program's cache up to date.
    pub fn warm(&self) -> Result<()> {
        measure::run(&mut self.riffle(&["index"])).map(drop)
    }

    pub fn library(&self) -> Result<Library> {
        let (cache_dir, config_dir) = (Some(self.scratch("library")), Some(self.scratch("config")));
        Ok(Library::open(&self.folder, &Options { cache_dir, config_dir, ..Options::default() })?)
    }

    /// Makes a new snapshot, which remembers nothing of earlier queries.
    pub fn forget_queries(&self, library: &Library) -> Result<()> {
        let path = DocPath::from(Path::new("riffle-bench.md"));
        fs::write(self.file(&path), self.saves.replace(self.saves.get() + 1).to_string())?;
        library.refresh_path(&path);
        Ok(())
    }

    pub fn text(&self, path: &DocPath) -> String {
        decode(&fs::read(self.file(path)).unwrap_or_default()).into_owned()
    }

    pub fn texts(&self) -> &[Text] {
        self.texts.get_or_init(|| self.paths.iter().map(|path| (path.clone(), self.text(path))).collect())
    }

    /// The same documents on every run.
    pub fn sample(&self, count: usize) -> Vec<&DocPath> {
        let mut random = fastrand::Rng::with_seed(1);
        let mut sample = random.choose_multiple(&self.paths, count);
        random.shuffle(&mut sample);
        sample
    }

    /// Tantivy's index of the folder, in memory.
    pub fn peer(&self) -> Result<&Peer> {
        if let Some(peer) = self.peer.get() {
            return Ok(peer);
        }
        let peer = Peer::build(self.analysis, self.texts(), None)?;
        Ok(self.peer.get_or_init(|| peer))
    }
}
