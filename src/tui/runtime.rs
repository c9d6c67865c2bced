//! The loop: events and answers go into the model, and its questions, effects and frames come out.

use std::io::{self, IsTerminal};
use std::path::Path;
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use super::ask::{Answer, Deed};
use super::model::{Effect, Model};
use super::terminal::{self, Input, Screen};
use super::theme::Locale;
use super::work::{Reply, Workers};
use super::{editor, history, view};
use crate::display::safe_name;
use crate::document::Format;
use crate::error::{Error, Result, plain};
use crate::folder::trash;
use crate::insight::duplicates::Dismissed;
use crate::text::Analyzer;
use crate::{DocPath, Library, Options, Snapshot};

/// A frame waits this long for the answers that are on their way. Most keys then draw once, and
/// leave the processor to the workers.
const GATHERING: Duration = Duration::from_millis(5);

enum Message {
    Input(Input),
    Answer(Answer),
    FolderChanged,
}

struct Runtime {
    screen: Screen,
    model: Model,
    library: Arc<Library>,
    workers: Workers,
    messages: mpsc::Sender<Message>,
    /// The one that the model has been told of.
    snapshot: Arc<Snapshot>,
    has_folder_changed: bool,
    /// Set when it is time to leave, with what was picked.
    outcome: Option<Option<DocPath>>,
}

/// Runs the explorer, and returns what was picked.
pub(crate) fn explore(folder: &Path, options: &Options, query: String, is_picking: bool) -> Result<Option<DocPath>> {
    std::fs::read_dir(folder).map_err(Error::at(folder))?;
    let device = terminal::device().ok().filter(|_| is_picking || io::stdout().is_terminal());
    let device = device.ok_or_else(|| {
        Error::Refused("the explorer needs a terminal; in a script, use `riffle search QUERY`".into())
    })?;
    let (messages, inbox) = mpsc::channel();
    let sender = messages.clone();
    let library = Arc::new(Library::watch(folder, options, move || _ = sender.send(Message::FolderChanged))?);
    let run = || {
        let sender = messages.clone();
        terminal::listen(move |input| _ = sender.send(Message::Input(input)))?;
        let (screen, snapshot, sender) = (Screen::new(device)?, library.snapshot(), messages.clone());
        let model = Model::new(
            screen.area()?,
            short_name(snapshot.root()),
            snapshot.settings().interface.clone(),
            Locale::of_environment(),
            query,
            is_picking,
        );
        let reply: Reply = Arc::new(move |answer| _ = sender.send(Message::Answer(answer)));
        let workers = Workers::new(&library, &reply);
        Runtime {
            screen,
            model,
            library: Arc::clone(&library),
            workers,
            messages,
            snapshot,
            has_folder_changed: false,
            outcome: None,
        }
        .run(&inbox)
    };
    let outcome = run().map_err(Error::at("the terminal"));
    // The cache is saved when the last worker lets go; one that is deep in a long task is not waited for.
    let deadline = Instant::now() + Duration::from_millis(300);
    while Arc::strong_count(&library) > 1 && Instant::now() < deadline {
        thread::sleep(Duration::from_millis(1));
    }
    outcome
}

/// `~/notes` for a folder below the home folder.
fn short_name(root: &Path) -> String {
    let below_home = std::env::home_dir()
        .filter(|home| home.parent().is_some())
        .and_then(|home| Some(Path::new("~").join(root.strip_prefix(home).ok()?)));
    safe_name(below_home.as_deref().unwrap_or(root).display())
}

impl Runtime {
    fn run(mut self, inbox: &mpsc::Receiver<Message>) -> io::Result<Option<DocPath>> {
        self.receive(Message::FolderChanged)?;
        self.in_background(|library| Ok(Answer::History(history::load(library))));
        let (mut is_warm, mut frame_due) = (false, None);
        loop {
            // Asked, since no event comes for a resize while another program has the terminal.
            self.model.screen = self.screen.area()?;
            let (asks, model) = (self.model.settle(), &self.model);
            let are_first_results = !is_warm && model.results.has_answer();
            let is_complete = are_first_results || !asks.iter().any(|ask| model.awaits(ask));
            self.workers.ask(asks, std::mem::take(&mut self.has_folder_changed));
            let due = *frame_due.get_or_insert_with(|| Instant::now() + GATHERING);
            let next = match due.checked_duration_since(Instant::now()).filter(|_| !is_complete) {
                Some(left) => inbox.recv_timeout(left).ok(),
                None => {
                    let now = jiff::Timestamp::now().as_second();
                    self.screen.draw(model.looks.interface.mouse, |frame| view::draw(frame, model, now))?;
                    // Behind the first results, so that the first Chinese query need not wait.
                    are_first_results.then(Analyzer::preload);
                    (is_warm, frame_due) = (model.results.has_answer(), None);
                    inbox.recv().ok()
                }
            };
            for message in next.into_iter().chain(inbox.try_iter().take(64)) {
                self.receive(message)?;
                if let Some(outcome) = self.outcome.take() {
                    history::save(&self.library, &self.model.query.history);
                    return Ok(outcome);
                }
            }
        }
    }

    fn receive(&mut self, message: Message) -> io::Result<()> {
        let effects = match message {
            Message::Input(Input::Events(events, _handled)) => {
                for event in events {
                    let effects = self.model.handle(event);
                    self.carry_out(effects)?;
                    if self.outcome.is_some() {
                        break;
                    }
                    self.model.settle();
                }
                Vec::new()
            }
            Message::Input(Input::Resumed) => self.screen.enter().map(|()| Vec::new())?,
            Message::Input(Input::Closed) => vec![Effect::Quit],
            Message::Answer(answer) => self.model.receive(answer),
            Message::FolderChanged => {
                // The status first: it must not be newer than the snapshot that it describes.
                let (status, snapshot) = (self.library.status(), self.library.snapshot());
                let is_new = !Arc::ptr_eq(&std::mem::replace(&mut self.snapshot, Arc::clone(&snapshot)), &snapshot);
                self.has_folder_changed |= is_new;
                self.model.receive(Answer::Folder {
                    is_new,
                    documents: snapshot.documents(),
                    status,
                    interface: snapshot.settings().interface.clone(),
                })
            }
        };
        self.carry_out(effects)
    }

    fn carry_out(&mut self, effects: Vec<Effect>) -> io::Result<()> {
        for effect in effects {
            let root = self.snapshot.root().to_owned();
            match effect {
                Effect::Quit => self.outcome = Some(None),
                Effect::Pick(path) => self.outcome = Some(Some(path)),
                Effect::Open(path, line) => self.open(path, line)?,
                Effect::Suspend => self.screen.suspend()?,
                Effect::CopyPath(path) => self.screen.copy(&safe_name(root.join(path.to_path()).display()))?,
                Effect::CopyText(text) => self.screen.copy(&safe_name(text))?,
                Effect::NewNote { path, title } => self.in_background(move |library| {
                    trash::create_note(&root, &path, &title)?;
                    library.refresh_path(&path);
                    Ok(Answer::Created(path))
                }),
                Effect::Trash { file, stays } => {
                    self.change(Answer::Done, move || trash::move_to_trash(&root, &file, &stays).map(Deed::Trashed))
                }
                Effect::Dismiss(a, b) => self.change(Answer::Done, move || {
                    trash::append_setting(&root, Dismissed::FILE, &Dismissed::line(&a, &b))
                        .map(|()| Deed::Dismissed(a, b))
                }),
                Effect::Undo(deed) => self.change(Answer::Undone, move || {
                    match &deed {
                        Deed::Trashed(trashed) => trash::restore(&root, trashed),
                        Deed::Dismissed(a, b) => trash::remove_setting(&root, Dismissed::FILE, &Dismissed::line(a, b)),
                    }
                    .map(|()| deed)
                }),
            }
        }
        Ok(())
    }

    fn in_background(&self, work: impl FnOnce(&Library) -> Result<Answer> + Send + 'static) {
        let (library, messages) = (Arc::clone(&self.library), self.messages.clone());
        thread::spawn(move || {
            let _ = messages
                .send(Message::Answer(work(&library).unwrap_or_else(|error| Answer::Failed(error.to_string()))));
        });
    }

    /// Makes a change, and has its file looked at without waiting for an event, which a polled folder lacks.
    fn change(&self, answer: fn(Deed) -> Answer, work: impl FnOnce() -> Result<Deed> + Send + 'static) {
        let messages = self.messages.clone();
        self.in_background(move |library| {
            let deed = work().map_err(|error| Error::Refused(format!("Nothing was changed: {error}")))?;
            let _ = messages.send(Message::Answer(answer(deed.clone())));
            library.refresh_path(deed.path());
            Ok(Answer::Nothing)
        });
    }

    fn open(&mut self, path: DocPath, line: u32) -> io::Result<()> {
        let file = self.snapshot.root().join(path.to_path());
        let outcome = match Format::of(&path.extension()) {
            Format::Office | Format::Html | Format::Notebook => open::that_detached(&file)
                .map_err(|error| format!("cannot start the system's viewer: {}", plain(&error))),
            _ => match editor::command(&file, line) {
                Ok(mut command) => {
                    let program = command.get_program().to_string_lossy().into_owned();
                    if cfg!(unix) && !io::stdin().is_terminal() {
                        command.stdin(terminal::device()?);
                    }
                    match self.screen.lend(|| command.status())? {
                        Ok(status) if status.success() => Ok(()),
                        Ok(status) => Err(format!("{program} ended with {status}")),
                        Err(error) => {
                            Err(format!("cannot start {program}: {}. Set $EDITOR to your editor.", plain(&error)))
                        }
                    }
                }
                Err(mistake) => Err(mistake),
            },
        };
        self.model.message = outcome.err().map(|reason| (reason, true));
        self.in_background(move |library| {
            library.refresh_path(&path);
            Ok(Answer::Nothing)
        });
        Ok(())
    }
}
