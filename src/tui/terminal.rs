//! The one owner of the terminal. It is given back after quitting, an error, a panic or a signal.

use std::fs::{File, OpenOptions};
use std::io::{self, BufWriter};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Mutex, mpsc};
use std::thread;
use std::time::Duration;

use crossterm::event::{self, DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, Event};
use crossterm::terminal::{
    self, BeginSynchronizedUpdate, EndSynchronizedUpdate, EnterAlternateScreen, LeaveAlternateScreen,
};
use crossterm::{cursor, execute, queue};
use ratatui::backend::CrosstermBackend;
use ratatui::layout::Rect;
use ratatui::{Frame, Terminal};

/// Whether the terminal is in our modes.
static IS_OURS: AtomicBool = AtomicBool::new(false);
/// Held by whoever may read keys, so that an editor never has to compete for them.
static KEYBOARD: Mutex<()> = Mutex::new(());
static IS_KEYBOARD_WANTED: AtomicBool = AtomicBool::new(false);

/// The terminal itself, so that standard output stays free for `--pick`.
pub(super) fn device() -> io::Result<File> {
    OpenOptions::new().read(true).write(true).open(if cfg!(windows) { "CONOUT$" } else { "/dev/tty" })
}

pub(super) struct Screen {
    terminal: Terminal<CrosstermBackend<BufWriter<File>>>,
    has_mouse: bool,
}

/// Tries every step, even if one fails.
fn restore() {
    if IS_OURS.swap(false, SeqCst) {
        if let Ok(mut device) = device() {
            let _ = execute!(device, EndSynchronizedUpdate, DisableMouseCapture);
            let _ = execute!(device, DisableBracketedPaste);
            let _ = execute!(device, LeaveAlternateScreen, cursor::Show);
        }
        let _ = terminal::disable_raw_mode();
    }
}

impl Screen {
    pub fn new(device: File) -> io::Result<Self> {
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            if !crate::document::is_parsing() {
                restore();
                report(panic);
                std::process::exit(2);
            }
        }));
        let mut screen = Self {
            terminal: Terminal::new(CrosstermBackend::new(BufWriter::with_capacity(64 << 10, device)))?,
            has_mouse: false,
        };
        screen.enter()?;
        Ok(screen)
    }

    /// Also repaints everything.
    pub fn enter(&mut self) -> io::Result<()> {
        IS_OURS.store(true, SeqCst);
        // After a stop from outside, the shell has changed the modes without our knowing.
        terminal::disable_raw_mode().and_then(|()| terminal::enable_raw_mode())?;
        execute!(self.terminal.backend_mut(), EnterAlternateScreen)?;
        // The old Windows console has no bracketed paste.
        let _ = execute!(self.terminal.backend_mut(), EnableBracketedPaste);
        self.has_mouse = false;
        // `clear` would ask the terminal for its cursor, on standard output.
        self.terminal.resize(self.area()?)
    }

    pub fn area(&self) -> io::Result<Rect> {
        Ok(self.terminal.size()?.into())
    }

    pub fn draw(&mut self, wants_mouse: bool, draw: impl FnOnce(&mut Frame)) -> io::Result<()> {
        let out = self.terminal.backend_mut();
        match (std::mem::replace(&mut self.has_mouse, wants_mouse), wants_mouse) {
            // Clicks and the wheel only: reports of every movement would keep us awake.
            (false, true) if cfg!(unix) => queue!(out, crossterm::style::Print("\x1b[?1000h\x1b[?1006h"))?,
            (false, true) => queue!(out, event::EnableMouseCapture)?,
            (true, false) => queue!(out, DisableMouseCapture)?,
            _ => {}
        }
        queue!(out, BeginSynchronizedUpdate)?;
        self.terminal.draw(draw)?;
        execute!(self.terminal.backend_mut(), EndSynchronizedUpdate)
    }

    pub fn copy(&mut self, text: &str) -> io::Result<()> {
        execute!(self.terminal.backend_mut(), crossterm::clipboard::CopyToClipboard::to_clipboard_from(text))
    }

    /// Hands the terminal and the keyboard to another program while `run` runs.
    pub fn lend<T>(&mut self, run: impl FnOnce() -> T) -> io::Result<T> {
        IS_KEYBOARD_WANTED.store(true, SeqCst);
        // The signal for a resize is the one thing that wakes the thread which waits for a key.
        #[cfg(unix)]
        signal_hook::low_level::raise(signal_hook::consts::SIGWINCH)?;
        let keyboard = KEYBOARD.lock();
        IS_KEYBOARD_WANTED.store(false, SeqCst);
        restore();
        let outcome = run();
        self.enter()?;
        drop(keyboard);
        Ok(outcome)
    }

    pub fn suspend(&mut self) -> io::Result<()> {
        #[cfg(unix)]
        self.lend(|| rustix::process::kill_current_process_group(rustix::process::Signal::TSTP))??;
        Ok(())
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        restore();
    }
}

/// What the terminal has to say.
pub(super) enum Input {
    /// No more are read until the sender is dropped, so keys typed after Enter go to the editor.
    Events(Vec<Event>, mpsc::Sender<()>),
    /// The process was stopped from outside, and runs again.
    Resumed,
    Closed,
}

pub(super) fn listen(send: impl Fn(Input) + Clone + Send + 'static) -> io::Result<()> {
    #[cfg(unix)]
    listen_for_signals(send.clone())?;
    thread::spawn(move || {
        loop {
            match read_events() {
                Ok(events) if events.is_empty() => {}
                Ok(events) => {
                    let (handled, is_handled) = mpsc::channel();
                    send(Input::Events(events, handled));
                    let _ = is_handled.recv();
                }
                Err(_) => return send(Input::Closed),
            }
        }
    });
    Ok(())
}

fn read_events() -> io::Result<Vec<Event>> {
    while IS_KEYBOARD_WANTED.load(SeqCst) {
        thread::yield_now();
    }
    let (_keyboard, mut events) = (KEYBOARD.lock(), Vec::new());
    // Only on Unix can `lend` interrupt a wait. Each one that runs out costs a millisecond of spinning.
    let patience = if cfg!(unix) { Duration::from_secs(5) } else { Duration::from_millis(100) };
    while events.len() < 256 && event::poll(if events.is_empty() { patience } else { Duration::from_micros(1) })? {
        events.push(event::read()?);
    }
    Ok(events)
}

#[cfg(unix)]
fn listen_for_signals(send: impl Fn(Input) + Send + 'static) -> io::Result<()> {
    use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    let mut signals = signal_hook::iterator::Signals::new([SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM])?;
    thread::spawn(move || {
        for signal in signals.forever() {
            match signal {
                SIGCONT => send(Input::Resumed),
                // Typed at the editor, and meant for it.
                SIGINT | SIGQUIT if !IS_OURS.load(SeqCst) => {}
                // From here, since after a hang-up the thread that reads keys never returns.
                _ => {
                    restore();
                    std::process::exit(128 + signal);
                }
            }
        }
    });
    Ok(())
}
