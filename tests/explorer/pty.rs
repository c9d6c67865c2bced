//! A terminal to type into and read from.

use std::io::{Read, Write};
use std::num::NonZeroU16;
use std::os::unix::fs::PermissionsExt;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use crate::support::{Notes, PROGRAM};

pub const UP: &str = "\x1b[A";
pub const DOWN: &str = "\x1b[B";
pub const RIGHT: &str = "\x1b[C";
pub const LEFT: &str = "\x1b[D";
pub const END: &str = "\x1b[F";
pub const PAGE_UP: &str = "\x1b[5~";
pub const ALT_LEFT: &str = "\x1b[1;3D";
pub const ALT_RIGHT: &str = "\x1b[1;3C";
pub const DELETE: &str = "\x1b[3~";
pub const ESCAPE: &str = "\x1b";
pub const CTRL_C: &str = "\x03";
pub const CTRL_U: &str = "\x15";
pub const F: [&str; 10] =
    ["", "\x1bOP", "\x1bOQ", "\x1bOR", "\x1bOS", "\x1b[15~", "\x1b[17~", "\x1b[18~", "\x1b[19~", "\x1b[20~"];

const PATIENCE: Duration = Duration::from_secs(25);

pub struct Tty {
    pub child: Box<dyn Child + Send + Sync>,
    master: Box<dyn MasterPty + Send>,
    keyboard: Box<dyn Write + Send>,
    /// The screen, and every byte that made it.
    output: Arc<Mutex<(vt100::Parser, Vec<u8>)>>,
}

fn size(columns: u16, rows: u16) -> (PtySize, NonZeroU16, NonZeroU16) {
    (PtySize { rows, cols: columns, ..PtySize::default() }, rows.try_into().unwrap(), columns.try_into().unwrap())
}

/// A command that runs in the folder, in English, with none of the caller's preferences.
pub fn command(notes: &Notes, program: &str, arguments: &[&str]) -> CommandBuilder {
    let mut command = CommandBuilder::new(program);
    command.args(arguments);
    command.cwd(&notes.root);
    ["VISUAL", "EDITOR", "NO_COLOR", "LC_ALL", "LC_MESSAGES", "ENV"]
        .into_iter()
        .for_each(|name| command.env_remove(name));
    notes.environment().into_iter().for_each(|(name, value)| command.env(name, value));
    // The header then says `~/notes`.
    command.env("HOME", notes.root.parent().unwrap());
    [("LANG", "C.UTF-8"), ("TERM", "xterm-256color"), ("RIFFLE", PROGRAM)]
        .into_iter()
        .for_each(|(name, value)| command.env(name, value));
    command
}

/// An executable shell script outside the folder.
pub fn script(notes: &Notes, name: &str, body: &str) -> String {
    // Written by another process: a handle of ours could still be open in another test's child.
    let path = notes.outside(name);
    notes.write(notes.outside("script"), format!("#!/bin/sh\n{body}\n"));
    assert!(std::process::Command::new("cp").arg(notes.outside("script")).arg(&path).status().unwrap().success());
    std::fs::set_permissions(&path, std::fs::Permissions::from_mode(0o755)).unwrap();
    path.display().to_string()
}

impl Tty {
    pub fn spawn(command: CommandBuilder, columns: u16, rows: u16) -> Self {
        let (size, rows, columns) = size(columns, rows);
        let pair = native_pty_system().openpty(size).unwrap();
        let child = pair.slave.spawn_command(command).unwrap();
        let output = Arc::new(Mutex::new((vt100::Parser::new(rows, columns, 0), Vec::new())));
        let (mut reader, shared) = (pair.master.try_clone_reader().unwrap(), Arc::clone(&output));
        std::thread::spawn(move || {
            let mut bytes = [0; 1 << 16];
            while let Ok(length @ 1..) = reader.read(&mut bytes) {
                let (parser, all) = &mut *shared.lock().unwrap();
                parser.process(&bytes[..length]);
                all.extend(&bytes[..length]);
            }
        });
        Self { child, keyboard: pair.master.take_writer().unwrap(), master: pair.master, output }
    }

    /// The explorer at 100x30, once it has indexed the folder.
    pub fn explore(notes: &Notes) -> Self {
        Self::ready(command(notes, PROGRAM, &[]))
    }

    pub fn ready(command: CommandBuilder) -> Self {
        let tty = Self::spawn(command, 100, 30);
        tty.see("watching");
        tty
    }

    pub fn send(&mut self, keys: &str) -> &mut Self {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    pub fn click(&mut self, text: &str) -> &mut Self {
        let (row, column) = self.find(text);
        self.send(&format!("\x1b[<0;{0};{1}M\x1b[<0;{0};{1}m", column + 1, row + 1))
    }

    pub fn resize(&self, columns: u16, rows: u16) {
        let (size, rows, columns) = size(columns, rows);
        self.output.lock().unwrap().0.screen_mut().set_size(rows, columns);
        self.master.resize(size).unwrap();
    }

    pub fn screen(&self) -> vt100::Screen {
        self.output.lock().unwrap().0.screen().clone()
    }

    pub fn bytes(&self) -> String {
        String::from_utf8_lossy(&self.output.lock().unwrap().1).into_owned()
    }

    pub fn text(&self) -> String {
        text(&self.screen())
    }

    #[track_caller]
    pub fn until(&self, what: &str, holds: impl Fn(&vt100::Screen) -> bool) {
        let deadline = Instant::now() + PATIENCE;
        while !holds(&self.screen()) {
            assert!(Instant::now() < deadline, "never {what}:\n{}", self.text());
            std::thread::sleep(Duration::from_millis(5));
        }
    }

    #[track_caller]
    pub fn see(&self, wanted: &str) {
        self.until(&format!("saw {wanted:?}"), |screen| text(screen).contains(wanted));
    }

    #[track_caller]
    pub fn lose(&self, unwanted: &str) {
        self.until(&format!("lost {unwanted:?}"), |screen| !text(screen).contains(unwanted));
    }

    /// The row and column at which a text first stands.
    #[track_caller]
    pub fn find(&self, wanted: &str) -> (u16, u16) {
        self.see(wanted);
        let screen = self.text();
        let place = |(row, line): (u16, &str)| {
            Some((row, unicode_width::UnicodeWidthStr::width(&line[..line.find(wanted)?]) as u16))
        };
        (0..).zip(screen.lines()).find_map(place).unwrap()
    }

    #[track_caller]
    pub fn cell(&self, wanted: &str) -> vt100::Cell {
        let (row, column) = self.find(wanted);
        self.screen().cell(row, column).unwrap().clone()
    }

    #[track_caller]
    pub fn exit_code(&mut self) -> u32 {
        let deadline = Instant::now() + PATIENCE;
        loop {
            if let Some(status) = self.child.try_wait().unwrap() {
                return status.exit_code();
            }
            assert!(Instant::now() < deadline, "it never ended:\n{}", self.text());
            std::thread::sleep(Duration::from_millis(5));
        }
    }

    pub fn signal(&self, signal: rustix::process::Signal) {
        let process = rustix::process::Pid::from_raw(self.child.process_id().unwrap() as i32).unwrap();
        rustix::process::kill_process(process, signal).unwrap();
    }

    /// The main screen, a visible cursor, no mouse or paste reports, and whole lines with an echo.
    #[track_caller]
    pub fn assert_restored(&self) {
        self.until("restored", |screen| {
            !screen.alternate_screen()
                && !screen.hide_cursor()
                && !screen.bracketed_paste()
                && screen.mouse_protocol_mode() == vt100::MouseProtocolMode::None
        });
        crate::support::eventually(true, || {
            let modes = format!("{:?}", self.master.get_termios().unwrap().local_flags);
            modes.contains("ICANON") && modes.contains("ECHO |")
        });
    }
}

impl Drop for Tty {
    fn drop(&mut self) {
        let _ = (self.child.kill(), self.child.wait());
    }
}

pub fn text(screen: &vt100::Screen) -> String {
    screen.rows(0, screen.size().1.into()).map(|row| format!("{}\n", row.trim_end())).collect()
}
