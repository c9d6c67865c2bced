//! The workers. Each answers the newest question of its kind, and drops the rest.

mod documents;
mod lane;

use std::sync::{Arc, Mutex, mpsc};
use std::thread;
use std::time::Duration;

use super::ask::{Answer, Ask, ResultsAsk};
use crate::error::{Error, Result};
use crate::{DocPath, Library, Note, Progress, Request, Snapshot};
use documents::Reader;
use lane::{IsOutdated, Lane};

/// More than any pane has rows for.
const LISTED: usize = 24;

/// Hands an answer to the screen.
pub(super) type Reply = Arc<dyn Fn(Answer) + Send + Sync>;

pub(super) struct Workers {
    results: Lane<ResultsAsk>,
    reader: Reader,
    details: Lane<(DocPath, Arc<Progress>)>,
    outline: Lane<()>,
    whole_folder: Lane<(Ask, Arc<Progress>)>,
    /// The questions that may take long, each with the means to stop it.
    running: Vec<(Ask, Arc<Progress>)>,
    /// What was asked last time.
    asked: Vec<Ask>,
}

/// Reports a failure. A document that has just gone, or work that was cancelled, is none.
fn report(reply: &Reply, outcome: Result<()>) {
    match outcome {
        Ok(()) | Err(Error::NotADocument { .. } | Error::Cancelled) => {}
        Err(error) => reply(Answer::Failed(error.to_string())),
    }
}

impl Workers {
    pub fn new(library: &Arc<Library>, reply: &Reply) -> Self {
        let previous = Mutex::new(library.snapshot());
        // On a lane of its own, since the first after a change weighs every folder.
        let filing = Lane::answering(library, reply, |library, reply, path: DocPath, _| {
            let suggestions = library.answer(|snapshot| snapshot.suggest(&path.clone().into(), 3))?;
            reply(Answer::Suggestions(path, suggestions));
            Ok(())
        });
        Self {
            results: Lane::answering(library, reply, move |library, reply, ask, _| {
                search(library, reply, &ask, &mut previous.lock().unwrap())
            }),
            reader: Reader::new(library, reply),
            details: Lane::answering(
                library,
                reply,
                move |library, reply, (path, progress): (DocPath, Arc<Progress>), is_outdated| {
                    library.answer(|s| details(s, reply, &path, &progress, &filing, is_outdated))
                },
            ),
            outline: Lane::answering(library, reply, |library, reply, (), _| {
                reply(library.answer(|s| {
                    Ok(Answer::Outline { folders: s.folders(), tags: s.tags()?, skipped: s.skipped()? })
                })?);
                Ok(())
            }),
            whole_folder: Lane::answering(
                library,
                reply,
                |library, reply, (ask, progress): (Ask, Arc<Progress>), _| {
                    whole_folder(library, reply, &ask, &progress)
                },
            ),
            running: Vec::new(),
            asked: Vec::new(),
        }
    }

    /// Passes on the questions that are new; after a change to the folder, all of them.
    pub fn ask(&mut self, asks: Vec<Ask>, has_folder_changed: bool) {
        // A change to the folder lets the work finish first, or a busy folder would never get an answer.
        self.running.extract_if(.., |(ask, _)| !asks.contains(ask)).for_each(|(_, progress)| progress.cancel());
        let mut progress_of = |ask: &Ask| match self.running.iter().find(|(known, _)| known == ask) {
            Some((_, progress)) => Arc::clone(progress),
            None => Arc::clone(&self.running.push_mut((ask.clone(), Arc::default())).1),
        };
        for ask in asks.iter().filter(|ask| has_folder_changed || !self.asked.contains(ask)).cloned() {
            match ask {
                Ask::Results(ask) => self.results.send(ask),
                Ask::Page(_) | Ask::Diff(_) => self.reader.send(ask),
                Ask::Details(ref path) => self.details.send((path.clone(), progress_of(&ask))),
                Ask::Outline => self.outline.send(()),
                Ask::Duplicates { .. } | Ask::Topics => self.whole_folder.send((ask.clone(), progress_of(&ask))),
            }
        }
        self.asked = asks;
    }
}

fn search(library: &Library, reply: &Reply, ask: &ResultsAsk, previous: &mut Arc<Snapshot>) -> Result<()> {
    let outcome = library.answer(|snapshot| {
        for path in &ask.anchors {
            let path = snapshot.follow(previous, path).unwrap_or_else(|| path.clone());
            let (results, marker) =
                snapshot.search_and_mark(&Request { around: Some(path.clone()), ..ask.request.clone() })?;
            if results.hits.iter().any(|hit| hit.path == path) {
                return Ok(((results, marker), Some(path)));
            }
        }
        Ok((snapshot.search_and_mark(&ask.request)?, None))
    });
    *previous = library.snapshot();
    let (results, marker, anchor) = match outcome {
        Ok(((results, marker), anchor)) => (Ok(results), Arc::new(marker), anchor),
        Err(error) => (Err(error.to_string()), Arc::default(), None),
    };
    reply(Answer::Results { ticket: ask.ticket, results, marker, anchor });
    Ok(())
}

fn details(
    snapshot: &Snapshot,
    reply: &Reply,
    path: &DocPath,
    progress: &Progress,
    filing: &Lane<DocPath>,
    is_outdated: IsOutdated,
) -> Result<()> {
    let note = Note::from(path.clone());
    let keywords = || Ok(Answer::Keywords(path.clone(), snapshot.keywords(&note, LISTED)?, snapshot.links(path)?));
    let similar = || {
        let similar = snapshot.similar_unless_cancelled(&note, LISTED, progress)?;
        let has_words = !similar.is_empty() || !snapshot.vector(&note)?.is_empty();
        Ok(Answer::Similar(path.clone(), similar, has_words))
    };
    let send =
        |step: &dyn Fn() -> Result<Answer>| if is_outdated() { Ok(()) } else { step().map(|answer| reply(answer)) };
    thread::scope(|scope| {
        let other = scope.spawn(|| send(&keywords));
        // Filing follows, as it uses the same cosines.
        send(&similar).map(|()| filing.send(path.clone())).and(other.join().unwrap_or(Ok(())))
    })
}

fn whole_folder(library: &Library, reply: &Reply, ask: &Ask, progress: &Progress) -> Result<()> {
    let (running, finished) = mpsc::channel::<()>();
    let answer = thread::scope(|scope| {
        scope.spawn(move || {
            while finished.recv_timeout(Duration::from_millis(150)) == Err(mpsc::RecvTimeoutError::Timeout)
                && !progress.is_cancelled()
            {
                let (done, total) = progress.steps();
                reply(Answer::Working((100 * done / total.max(1)) as u8));
            }
        });
        let _running = running;
        library.answer(|snapshot| match ask {
            Ask::Duplicates { percent, .. } => {
                snapshot.duplicates(&[], f64::from(*percent) / 100.0, progress).map(Answer::Duplicates)
            }
            _ => snapshot.topics(None, progress).map(Answer::Topics),
        })
    })?;
    progress.advance(0).map(|()| reply(answer))
}
