//! Standard output: JSON Lines, or text that is coloured only on a terminal.

use std::io::{self, BufWriter, IsTerminal, Stdout, Write};
use std::path::Path;

use clap::builder::styling::{AnsiColor, Style};
use serde::Serialize;

use crate::display::{is_unsafe, safe, safe_name};
use crate::folder::DocPath;

pub(super) const PATH: Style = AnsiColor::Blue.on_default();
pub(super) const MATCH: Style = AnsiColor::Red.on_default().bold();
pub(super) const STRONG: Style = Style::new().bold();
pub(super) const FAINT: Style = Style::new().dimmed();

pub(super) struct Output {
    out: BufWriter<Stdout>,
    pub is_json: bool,
    is_terminal: bool,
    has_color: bool,
}

impl Output {
    pub fn new(is_json: bool) -> Self {
        let is_terminal = io::stdout().is_terminal();
        let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
        let has_color =
            is_terminal && !is_set("NO_COLOR") && std::env::var_os("TERM").is_none_or(|term| term != "dumb");
        Self { out: BufWriter::with_capacity(64 << 10, io::stdout()), is_json, is_terminal, has_color }
    }

    pub fn is_terminal(&self) -> bool {
        self.is_terminal
    }

    /// Users' text, safe to print.
    pub fn paint(&self, style: Style, text: &str) -> String {
        if self.has_color { format!("{style}{}{style:#}", safe(text)) } else { safe(text).into_owned() }
    }

    pub fn paint_path(&self, path: &DocPath) -> String {
        self.paint(PATH, &safe_name(path))
    }

    /// A line made of painted parts.
    pub fn line(&mut self, text: impl AsRef<str>) -> io::Result<()> {
        writeln!(self.out, "{}", text.as_ref())
    }

    pub fn json(&mut self, value: &impl Serialize) -> io::Result<()> {
        let text = serde_json::to_string(value)?;
        // JSON lets some control characters stand as they are, and a terminal would obey them.
        for piece in text.split_inclusive(is_unsafe) {
            match piece.chars().next_back().filter(|last| is_unsafe(*last)) {
                Some(last) => {
                    write!(self.out, "{}\\u{:04x}", &piece[..piece.len() - last.len_utf8()], u32::from(last))?
                }
                None => self.out.write_all(piece.as_bytes())?,
            }
        }
        self.out.write_all(b"\n")
    }

    /// A path for another program: as the shell sees it, byte for byte, and never like an option.
    pub fn path(&mut self, folder: &Path, path: &DocPath, end: u8) -> io::Result<()> {
        let full = folder.join(path.to_path());
        let short = full.strip_prefix(".").unwrap_or(&full);
        let full = if short.as_os_str().as_encoded_bytes().starts_with(b"-") || short.to_string_lossy().starts_with('+')
        {
            Path::new(".").join(short)
        } else {
            short.into()
        };
        // Only NUL-separated output can carry any name; a line of text must stay one harmless line.
        if self.is_terminal || end != 0 && full.to_string_lossy().contains(is_unsafe) {
            self.out.write_all(safe_name(full.display()).as_bytes())?;
        } else {
            self.out.write_all(full.as_os_str().as_encoded_bytes())?;
        }
        self.out.write_all(&[end])
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
