//! The commands that ask a folder something.

use std::io::Read;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::args::{Command, PerFile};
use super::output::Output;
use super::progress::with_bar;
use super::report::{IndexReport, KeywordsRow, Report, SimilarRow, SuggestRow, SummaryRow, VectorRow};
use super::{Failure, Outcome, search, warn};
use crate::error::{Error, Result};
use crate::insight::Progress;
use crate::library::{Library, Note, Snapshot};
use crate::settings::Options;

pub(super) struct Session {
    pub folder: PathBuf,
    pub options: Options,
    pub output: Output,
}

impl Session {
    pub fn run(mut self, command: Command) -> Outcome {
        if let Command::Index { rebuild, forget } = command
            && (rebuild || forget)
        {
            let removed = Library::forget(&self.folder, &self.options)?;
            if forget {
                self.print(&[IndexReport::forgotten(removed)])?;
                return Ok(self.output.flush().map(|()| true)?);
            }
        }
        let library = match &command {
            Command::Search(search) => search::open(search, &self.folder, &self.options)?,
            _ => Library::start(&self.folder, &self.options)?,
        };
        with_bar("indexing", || library.status().indexing.unwrap_or_default(), || library.wait(None));
        let told = library.status().notices;
        told.iter().for_each(warn);
        let outcome = self.ask(&library, command).and_then(|is_found| Ok(self.output.flush().map(|()| is_found)?));
        library.close().notices.iter().filter(|notice| !told.contains(notice)).for_each(warn);
        outcome
    }

    fn ask(&mut self, library: &Library, command: Command) -> Outcome {
        match command {
            Command::Search(search) => search::run(&search, library, &self.folder, &mut self.output),
            Command::Keywords(mut files) => {
                let (limit, mut is_found) = (files.limit.unwrap_or(10), false);
                let folders: Vec<_> = files.files.extract_if(.., |file| file.is_dir()).collect();
                for folder in &folders {
                    let row = library.answer(|snapshot| {
                        let outside = || Error::NotADocument {
                            path: folder.clone(),
                            reason: "a folder outside the indexed one; name it with -C".into(),
                        };
                        let path = snapshot.path_in_folder(folder)?.ok_or_else(outside)?;
                        let keywords = snapshot.folder_keywords(&path, limit)?;
                        Ok(KeywordsRow { keywords, path: if path.is_root() { ".".into() } else { path } })
                    })?;
                    is_found |= self.print(&[row])?;
                }
                if files.files.is_empty() && !folders.is_empty() {
                    return Ok(is_found);
                }
                Ok(self.each(library, &files, |s, note| {
                    Ok(KeywordsRow { path: note.path().clone(), keywords: s.keywords(note, limit)? })
                })? || is_found)
            }
            Command::Similar(files) => self.each(library, &files, |snapshot, note| {
                let similar = snapshot.similar(note, files.limit.unwrap_or(10))?;
                let has_no_words = similar.is_empty() && snapshot.vector(note)?.is_empty();
                Ok(SimilarRow::new(note.path().clone(), similar, has_no_words))
            }),
            Command::Summary(files) => self.each(library, &files, |s, note| {
                Ok(SummaryRow { path: note.path().clone(), sentences: s.summary(note, files.limit.unwrap_or(3))? })
            }),
            Command::Suggest(files) => self.each(library, &files, |s, note| {
                Ok(SuggestRow { path: note.path().clone(), suggestions: s.suggest(note, files.limit.unwrap_or(3))? })
            }),
            Command::Vectors(files) => self
                .each(library, &files, |s, note| Ok(VectorRow::new(note.path().clone(), s.vector(note)?, files.limit))),
            Command::Dupes { files, threshold } => {
                let notes = named_notes(library, &files.files)?;
                self.list("comparing", files.limit, library, |snapshot, progress| {
                    snapshot.duplicates(&notes, threshold, progress)
                })
            }
            Command::Topics { limit, groups } => {
                self.list("grouping", limit, library, |s, progress| s.topics(groups.map(usize::from), progress))
            }
            Command::Index { .. } => {
                library.tidy();
                self.print(&[library.answer(|snapshot| IndexReport::new(snapshot, library.status()))?]).map(|_| true)
            }
            Command::Config | Command::Completions { .. } | Command::Man | Command::ExtractText { .. } => {
                unreachable!("these need no folder")
            }
        }
    }

    fn print(&mut self, rows: &[impl Report]) -> Outcome {
        for row in rows {
            if self.output.is_json { self.output.json(row)? } else { row.print(&mut self.output)? }
        }
        Ok(rows.iter().any(Report::is_found))
    }

    fn list<R: Report>(
        &mut self,
        label: &'static str,
        limit: Option<usize>,
        library: &Library,
        ask: impl Fn(&Snapshot, &Progress) -> Result<Vec<R>>,
    ) -> Outcome {
        let progress = Progress::default();
        let mut rows = with_bar(label, || progress.steps(), || library.answer(|snapshot| ask(snapshot, &progress)))?;
        rows.truncate(limit.unwrap_or(usize::MAX));
        if rows.is_empty() && !self.output.is_json {
            warn("nothing found");
        }
        self.print(&rows)
    }

    /// One row for each file, worked out in parallel and printed in order.
    fn each<R: Report + Send>(
        &mut self,
        library: &Library,
        files: &PerFile,
        ask: impl Fn(&Snapshot, &Note) -> Result<R> + Sync,
    ) -> Outcome {
        let notes = match files.files.is_empty() {
            true => library.snapshot().paths().into_iter().map(Note::from).collect(),
            false => named_notes(library, &files.files)?,
        };
        let (progress, is_terminal) = (Progress::default(), self.output.is_terminal());
        progress.start(notes.len());
        let mut work = || {
            let mut is_found = false;
            for chunk in notes.chunks(256) {
                let rows: Vec<_> =
                    library.answer(|snapshot| chunk.par_iter().map(|note| ask(snapshot, note)).collect())?;
                is_found |= self.print(&rows)?;
                progress.advance(chunk.len())?;
            }
            Ok(is_found)
        };
        // Rows that scroll by are progress enough.
        if is_terminal { work() } else { with_bar("working", || progress.steps(), work) }
    }
}

fn named_notes(library: &Library, files: &[PathBuf]) -> Result<Vec<Note>, Failure> {
    let snapshot = library.snapshot();
    let note = |file: &PathBuf| -> Result<Note, Failure> {
        if file == Path::new("-") {
            let mut bytes = Vec::new();
            std::io::stdin().take(snapshot.settings().limits.text_bytes + 1).read_to_end(&mut bytes)?;
            return Ok(snapshot.note_from("-".into(), &bytes)?);
        }
        // Paths that riffle prints are relative to the folder, so those are understood too.
        let inside = Some(snapshot.root().join(file)).filter(|inside| !file.exists() && inside.exists());
        let file = inside.as_ref().unwrap_or(file);
        if file.is_dir() {
            return Err(Error::NotADocument {
                path: file.clone(),
                reason: "a folder, where a file is expected; -C chooses the folder".into(),
            }
            .into());
        }
        Ok(snapshot.note_at(file)?)
    };
    files.iter().map(note).collect()
}
