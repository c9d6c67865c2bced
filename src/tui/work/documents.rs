//! The worker that reads documents: pages for the preview, and differences.

use std::ops::Range;
use std::sync::{Arc, Mutex, Weak};
use std::thread;
use std::time::Duration;

use super::Reply;
use super::lane::{IsOutdated, Lane};
use crate::document::{Document, Origins};
use crate::error::Result;
use crate::folder::trash::Seen;
use crate::insight::duplicates::share_found_elsewhere;
use crate::search::Marker;
use crate::text::Marked;
use crate::tui::ask::{Answer, Ask, Diff, DiffAsk, Page, PageAsk};
use crate::tui::render::code::{Block, Highlighter};
use crate::tui::render::diff;
use crate::tui::render::page::{Canvas, window};
use crate::{DocPath, Library, Snapshot};

/// Code is coloured only once the selection has rested this long.
const REST: Duration = Duration::from_millis(120);
const SUMMARY_SENTENCES: usize = 5;

pub(super) struct Reader {
    lane: Arc<Lane<Ask>>,
    latest: Arc<Mutex<Option<Ask>>>,
}

/// The document last shown, which the next page is likely to be of too.
struct Open {
    path: DocPath,
    hash: u64,
    document: Document,
    matches: Option<Matches>,
}

/// In the whole document.
struct Matches {
    marker: Arc<Marker>,
    ranges: Vec<Range<usize>>,
    starts: Arc<[usize]>,
}

impl Reader {
    pub fn new(library: &Arc<Library>, reply: &Reply) -> Self {
        let (highlighter, latest) = (Arc::new(Highlighter::default()), Arc::<Mutex<Option<Ask>>>::default());
        let lane = Arc::new_cyclic(|own: &Weak<Lane<Ask>>| {
            let (own, painter, latest) = (own.clone(), Arc::clone(&highlighter), Arc::clone(&latest));
            let colors = Lane::new(move |blocks: Vec<Block>, is_outdated| {
                thread::sleep(if blocks.is_empty() { Duration::ZERO } else { REST });
                let mut has_learned = false;
                for block in blocks.into_iter().take_while(|_| !is_outdated()).take(200) {
                    painter.learn(block);
                    has_learned = true;
                }
                if let (true, Some(own), Some(ask @ Ask::Page(_))) =
                    (has_learned, own.upgrade(), &*latest.lock().unwrap())
                {
                    own.send(ask.clone());
                }
            });
            let mut open = None;
            Lane::answering(library, reply, move |library, reply, ask, is_outdated| {
                library.answer(|snapshot| match &ask {
                    Ask::Page(ask) => page(snapshot, ask, &mut open, &highlighter, reply, is_outdated)
                        .map(|uncolored| colors.send(uncolored)),
                    Ask::Diff(ask) => difference(snapshot, ask).map(|diff| reply(Answer::Diff(Box::new(diff)))),
                    _ => Ok(()),
                })
            })
        });
        Self { lane, latest }
    }

    pub fn send(&self, ask: Ask) {
        let mut latest = self.latest.lock().unwrap();
        self.lane.send(latest.insert(ask).clone());
    }
}

/// Sends the page, and returns the code in it that has no colours yet.
fn page(
    snapshot: &Snapshot,
    ask: &PageAsk,
    open: &mut Option<Open>,
    highlighter: &Highlighter,
    reply: &Reply,
    is_outdated: IsOutdated,
) -> Result<Vec<Block>> {
    let send = |document: &Document, matches: &[Range<usize>], starts: Arc<[usize]>| {
        let (window, is_at_paragraph) = window(&document.marked, ask.around);
        let mut canvas = Canvas { ask, matches, highlighter, rows: Vec::new(), uncolored: Vec::new() };
        canvas.document(document, window.clone(), is_at_paragraph);
        let page_starts = if let Origins::Pages(starts) = &document.meta.origins { starts.clone() } else { Vec::new() };
        let (length, encoding) = (document.marked.text.len(), document.meta.encoding.clone());
        let text = document.marked.text.as_bytes();
        let first_line = 1 + memchr::memchr_iter(b'\n', &text[..window.start]).count() as u32;
        let line_ends = memchr::memchr_iter(b'\n', &text[window.clone()]).map(|at| window.start + at).collect();
        reply(Answer::Page(Box::new(Page {
            ask: ask.clone(),
            rows: canvas.rows,
            window,
            length,
            first_line,
            line_ends,
            matches: starts,
            encoding,
            page_starts,
        })));
        canvas.uncolored
    };
    if ask.is_summary {
        let sentences =
            snapshot.summary(&ask.path.clone().into(), SUMMARY_SENTENCES)?.into_iter().map(|sentence| sentence.text);
        let summary =
            Document { marked: Marked::prose(&sentences.collect::<Vec<_>>().join("\n\n")), ..Document::default() };
        return Ok(send(&summary, &ask.marker.ranges(&summary.marked, is_outdated), Arc::default()));
    }
    let open = match open {
        Some(open) if open.path == ask.path && snapshot.hash(&ask.path) == Some(open.hash) => open,
        _ => snapshot
            .document(&ask.path)
            .map(|(document, hash)| open.insert(Open { path: ask.path.clone(), hash, document, matches: None }))?,
    };
    if open.matches.as_ref().is_none_or(|known| known.marker != ask.marker) {
        let (marked, (window, _)) = (&open.document.marked, window(&open.document.marked, ask.around));
        if marked.text.len() > 4 * window.len() {
            // A huge document is shown first, and its matches are counted afterwards.
            let near = ask.marker.ranges(&marked.slice(window.clone()), is_outdated);
            send(
                &open.document,
                &Vec::from_iter(near.into_iter().map(|range| window.start + range.start..window.start + range.end)),
                Arc::default(),
            );
        }
        let ranges = ask.marker.ranges(marked, is_outdated);
        if is_outdated() {
            return Ok(Vec::new());
        }
        let starts = ranges.iter().map(|range| range.start).collect();
        open.matches = Some(Matches { marker: Arc::clone(&ask.marker), ranges, starts });
    }
    Ok(open.matches.as_ref().map_or_default(|all| send(&open.document, &all.ranges, Arc::clone(&all.starts))))
}

fn difference(snapshot: &Snapshot, ask: &DiffAsk) -> Result<Diff> {
    let read = |path: &DocPath| {
        snapshot.document(path).map(|(document, hash)| (document.marked.text, Seen { path: path.clone(), hash }))
    };
    let ((ours, seen), (theirs, other_seen)) = (read(&ask.paths[0])?, read(&ask.paths[1])?);
    let (rows, changes) = diff::render([&ours, &theirs], ask.width, ask.theme);
    let rest = ask.paths[2..].iter().filter_map(|path| Some(read(path).ok()?.0));
    let (found, words) = share_found_elsewhere(&ours, &Vec::from_iter([theirs].into_iter().chain(rest)));
    Ok(Diff { ask: ask.clone(), rows, changes, seen: [seen, other_seen], unique: (words - found, words) })
}
