//! The real explorer in a pseudo-terminal, with the time at which each frame was finished.

use std::io::{Read, Write};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use crate::stage::Stage;

const ROWS: u16 = 45;
const COLUMNS: u16 = 160;
/// The end of a synchronized update.
const FRAME_END: &[u8] = b"\x1b[?2026l";
/// Nothing is drawn when idle, so after this much silence the last frame was the finished one.
const SILENCE: Duration = Duration::from_millis(60);
/// Longer than the rest before code is coloured.
const SILENCE_WITH_COLORS: Duration = Duration::from_millis(200);
const PATIENCE: Duration = Duration::from_secs(60);

/// Code is coloured in a frame of its own, once the selection rests.
#[derive(Clone, Copy, PartialEq)]
pub enum Colors {
    On,
    Off,
}

pub struct Explorer {
    pub launched: Instant,
    child: Box<dyn Child + Send + Sync>,
    keys: Box<dyn Write + Send>,
    frames: mpsc::Receiver<(Instant, Vec<u8>)>,
    screen: vt100::Parser,
    silence: Duration,
    _terminal: Box<dyn MasterPty + Send>,
}

impl Explorer {
    pub fn launch(stage: &Stage, query: &str, colors: Colors) -> Result<Self> {
        let pair = native_pty_system().openpty(PtySize { rows: ROWS, cols: COLUMNS, ..PtySize::default() })?;
        let mut command = CommandBuilder::new(&stage.binary);
        command.arg(&stage.folder);
        command.args(["-q", query]);
        command.env("TERM", "xterm-256color");
        command.env("NO_COLOR", if colors == Colors::Off { "1" } else { "" });
        stage.environment().into_iter().for_each(|(name, value)| command.env(name, value));
        let (output, (sender, frames)) = (pair.master.try_clone_reader()?, mpsc::channel());
        thread::spawn(move || split_frames(output, &sender));
        let child = pair.slave.spawn_command(command)?;
        // Spawning returns at the `exec`. Before that lies only the cost of forking this large process.
        let launched = Instant::now();
        let (keys, screen) = (pair.master.take_writer()?, vt100::Parser::new(ROWS.try_into()?, COLUMNS.try_into()?, 0));
        let silence = if colors == Colors::On { SILENCE_WITH_COLORS } else { SILENCE };
        Ok(Self { launched, child, keys, frames, screen, silence, _terminal: pair.master })
    }

    pub fn process(&self) -> Option<u32> {
        self.child.process_id()
    }

    /// Returns when the keys were sent.
    pub fn press(&mut self, keys: &str) -> Result<Instant> {
        let now = Instant::now();
        self.keys.write_all(keys.as_bytes())?;
        Ok(now)
    }

    fn next_frame(&mut self, patience: Duration) -> Option<Instant> {
        let (finished, bytes) = self.frames.recv_timeout(patience).ok()?;
        self.screen.process(&bytes);
        Some(finished)
    }

    /// When the first frame that shows `text` was finished.
    pub fn shows(&mut self, text: &str) -> Result<Instant> {
        loop {
            let finished = self.next_frame(PATIENCE);
            let screen = self.screen.screen().contents();
            let finished = finished.with_context(|| format!("the explorer never showed {text:?}:\n{screen}"))?;
            if screen.contains(text) {
                return Ok(finished);
            }
        }
    }

    /// When the last frame was finished, if any is drawn. Silence counts only once the explorer
    /// has stopped computing too, or a slow pane would be missed.
    pub fn settles(&mut self) -> Option<Instant> {
        let mut last = None;
        loop {
            let cpu = |this: &Self| this.process().and_then(crate::measure::cpu_so_far).unwrap_or_default();
            let before = cpu(self);
            match self.next_frame(self.silence) {
                Some(finished) => last = Some(finished),
                None if cpu(self).saturating_sub(before) < self.silence / 4 => return last,
                None => {}
            }
        }
    }

    /// From a key to its finished frame.
    pub fn answers(&mut self, keys: &str) -> Result<Option<Duration>> {
        let pressed = self.press(keys)?;
        Ok(self.settles().map(|finished| finished - pressed))
    }
}

impl Drop for Explorer {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// On a thread of its own, so that a frame's time does not wait for the emulator.
fn split_frames(mut output: impl Read, frames: &mpsc::Sender<(Instant, Vec<u8>)>) {
    let (mut pending, mut buffer) = (Vec::new(), vec![0; 1 << 16]);
    while let Ok(length @ 1..) = output.read(&mut buffer) {
        let now = Instant::now();
        pending.extend_from_slice(&buffer[..length]);
        while let Some(at) = pending.windows(FRAME_END.len()).position(|bytes| bytes == FRAME_END) {
            let _ = frames.send((now, pending.drain(..at + FRAME_END.len()).collect()));
        }
    }
}
