//! A temporary folder of notes with a home of its own, and the real program to run on it.

// Each test binary uses a part of this.
#![allow(dead_code)]

use std::ffi::OsStr;
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use serde_json::Value;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_riffle");
/// Long enough for a loaded machine. Only a failing test waits it out.
pub const PATIENCE: Duration = Duration::from_secs(60);

pub struct Notes {
    scratch: tempfile::TempDir,
    /// The folder that is indexed. `../` leads to scratch space outside it.
    pub root: PathBuf,
}

impl Notes {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let scratch = tempfile::tempdir().unwrap();
        let root = scratch.path().canonicalize().unwrap().join("notes");
        let notes = Self { scratch, root };
        fs::create_dir(&notes.root).unwrap();
        fs::create_dir(notes.outside("home")).unwrap();
        files.iter().for_each(|(path, text)| notes.write(path, text));
        notes
    }

    pub fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        self.root.join(path)
    }

    pub fn outside(&self, path: &str) -> PathBuf {
        self.root.with_file_name(path)
    }

    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    /// Writes one of the user's own settings files.
    pub fn configure(&self, name: &str, content: impl AsRef<[u8]>) {
        self.write(self.outside("config/riffle").join(name), content);
    }

    pub fn environment(&self) -> [(&'static str, PathBuf); 4] {
        [
            ("HOME", self.outside("home")),
            ("XDG_CACHE_HOME", self.outside("cache")),
            ("XDG_CONFIG_HOME", self.outside("config")),
            ("TZ", "UTC".into()),
        ]
    }

    /// The library's view of the same settings and cache.
    pub fn options(&self) -> riffle::Options {
        riffle::Options {
            cache_dir: Some(self.outside("cache/riffle")),
            config_dir: Some(self.outside("config/riffle")),
            extractor: Some(PROGRAM.into()),
            ..Default::default()
        }
    }

    /// Any program, to be started inside the folder.
    pub fn program(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.root).envs(self.environment());
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.program(PROGRAM);
        command.args(arguments);
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Ran {
        Ran::of(&mut self.command(arguments))
    }

    pub fn run_with_input(&self, arguments: &[&str], input: &str) -> Ran {
        self.write("../input", input);
        Ran::of(self.command(arguments).stdin(fs::File::open(self.outside("input")).unwrap()))
    }

    /// The lines of a command's JSON.
    #[track_caller]
    pub fn rows(&self, arguments: &[&str]) -> Vec<Value> {
        self.run(&[&["--json"], arguments].concat()).rows()
    }

    #[track_caller]
    pub fn json(&self, arguments: &[&str]) -> Value {
        let mut rows = self.rows(arguments);
        assert_eq!(rows.len(), 1, "{rows:?}");
        rows.remove(0)
    }

    #[track_caller]
    pub fn search(&self, query: &str) -> Value {
        self.json(&["search", "-n", "1000", "--", query])
    }

    /// The paths of all hits, in order.
    #[track_caller]
    pub fn ranked(&self, query: &str) -> Vec<String> {
        column(&self.search(query)["hits"], "path")
    }

    #[track_caller]
    pub fn whole(&self, query: &str) -> Vec<String> {
        whole(&self.search(query))
    }

    /// The first hit.
    #[track_caller]
    pub fn best(&self, query: &str) -> Value {
        self.search(query)["hits"].get(0).unwrap_or_else(|| panic!("nothing found for {query:?}")).clone()
    }

    /// `riffle search -`, held open.
    pub fn hold(&self, arguments: &[&str]) -> Held {
        Held::new(self.command(arguments))
    }

    pub fn cache_files(&self) -> Vec<PathBuf> {
        tree(&self.outside("cache")).into_iter().filter(|path| path.is_file()).collect()
    }

    /// The program as a user whom permissions bind, which root is not. Call it when the files are in place.
    #[cfg(unix)]
    pub fn unprivileged(&self) -> impl Fn(&[&str]) -> Command {
        const NOBODY: u32 = 65534;
        let is_root = rustix::process::geteuid().is_root();
        let program = if is_root { self.outside("riffle") } else { PROGRAM.into() };
        if is_root {
            for path in tree(self.scratch.path()).iter().map(PathBuf::as_path).chain([self.scratch.path()]) {
                std::os::unix::fs::lchown(path, Some(NOBODY), Some(NOBODY)).unwrap();
            }
            // The build folder may be closed to others. A copy made by this process could still be
            // open for writing in another test's child, and would then refuse to run.
            if fs::hard_link(PROGRAM, &program).is_err() {
                assert!(Command::new("cp").arg(PROGRAM).arg(&program).status().unwrap().success());
            }
        }
        move |arguments| {
            use std::os::unix::process::CommandExt;
            let mut command = self.program(&program);
            if is_root {
                command.uid(NOBODY).gid(NOBODY);
            }
            command.args(arguments);
            command
        }
    }
}

#[derive(Debug)]
pub struct Ran {
    /// None when a signal ended it.
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self { code: output.status.code(), out: text(&output.stdout), err: text(&output.stderr) }
    }
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    #[track_caller]
    pub fn rows(&self) -> Vec<Value> {
        assert!(matches!(self.code, Some(0 | 1)), "{:?}: {}", self.code, self.err);
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Checks for exit status 2 and one line that holds all of `parts`.
    #[track_caller]
    pub fn assert_refused(&self, parts: &[&str]) {
        assert_eq!((self.code, self.out.as_str(), self.err.lines().count()), (Some(2), "", 1), "{self:?}");
        assert!(self.err.starts_with("riffle: ") && parts.iter().all(|part| self.err.contains(part)), "{self:?}");
    }
}

/// A running `riffle search -`.
pub struct Held {
    pub child: Child,
    answers: mpsc::Receiver<String>,
}

impl Held {
    /// Returns once the folder is indexed and watched.
    pub fn new(mut command: Command) -> Self {
        command.args(["search", "--json", "-n", "1000", "-"]).stdin(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn().unwrap();
        let (output, (sender, answers)) = (BufReader::new(child.stdout.take().unwrap()), mpsc::channel());
        std::thread::spawn(move || output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
        let mut held = Self { child, answers };
        held.ask("ready");
        held
    }

    pub fn ask(&mut self, query: &str) -> Value {
        writeln!(self.child.stdin.as_mut().unwrap(), "{query}").unwrap();
        serde_json::from_str(&self.answers.recv_timeout(PATIENCE).expect("an answer for each line")).unwrap()
    }

    /// Waits until the whole hits are these.
    #[track_caller]
    pub fn expect(&mut self, query: &str, paths: &[&str]) {
        eventually(paths.iter().map(|path| path.to_string()).collect(), || whole(&self.ask(query)));
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        let _ = (self.child.kill(), self.child.wait());
    }
}

/// Waits until `observe` gives what is expected. The wait is shorter than the half minute after
/// which a watched folder is compared in full, so that a lost event fails the test.
#[track_caller]
pub fn eventually<T: PartialEq + std::fmt::Debug>(expected: T, mut observe: impl FnMut() -> T) {
    let deadline = Instant::now() + Duration::from_secs(25);
    loop {
        let (is_last, seen) = (Instant::now() > deadline, observe());
        if seen == expected || is_last {
            return assert_eq!(seen, expected);
        }
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// One text field of each object in a list.
#[track_caller]
pub fn column(list: &Value, field: &str) -> Vec<String> {
    list.as_array().unwrap().iter().map(|item| item[field].as_str().unwrap().to_owned()).collect()
}

/// The paths of the hits that are not partial, sorted.
pub fn whole(results: &Value) -> Vec<String> {
    let hits = results["hits"].as_array().unwrap().iter().filter(|hit| hit["partial"] == false);
    let mut paths: Vec<_> = hits.map(|hit| hit["path"].as_str().unwrap().to_owned()).collect();
    paths.sort();
    paths
}

/// A hit's marked stretches, joined.
pub fn marked(hit: &Value) -> String {
    let marks: Vec<(usize, usize)> = serde_json::from_value(hit["marks"].clone()).unwrap();
    marks.into_iter().map(|(start, end)| &hit["snippet"].as_str().unwrap()[start..end]).collect()
}

/// Everything below a folder, sorted.
pub fn tree(folder: &Path) -> Vec<PathBuf> {
    let mut all = Vec::new();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            all.extend(tree(&entry.path()));
        }
        all.push(entry.path());
    }
    all.sort();
    all
}
