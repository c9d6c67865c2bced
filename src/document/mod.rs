//! One file's bytes to its title, tags, links and text. One file per format.

mod extract;
mod front_matter;
mod html;
mod link;
mod markdown;
mod notebook;
#[cfg(feature = "office")]
mod office;
mod plain;
mod skip;

use std::cell::Cell;
use std::panic::catch_unwind;

use serde::{Deserialize, Serialize};

use crate::decode::decode;
use crate::text::Marked;
pub(crate) use extract::{Extractor, serve_extraction};
pub(crate) use front_matter::body_start;
pub(crate) use link::Link;
pub(crate) use markdown::MARKDOWN_OPTIONS;
pub use skip::Skip;

/// How much of a file tells text from binary.
pub(crate) const HEAD: usize = 4096;

#[derive(Debug, Clone, Default)]
pub(crate) struct Document {
    pub marked: Marked,
    pub meta: Meta,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Meta {
    /// From the front matter or the first heading; the file name stands in elsewhere.
    pub title: Option<String>,
    pub aliases: Vec<String>,
    pub tags: Vec<String>,
    pub links: Vec<Link>,
    /// In order, with no repeats.
    pub cues: Vec<(Cue, String)>,
    /// Whether the stored text is Markdown, whatever the file was.
    pub is_markdown: bool,
    /// Named only when it is not UTF-8.
    pub encoding: Option<String>,
    pub origins: Origins,
}

/// Markup that hints at a note's subject.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Cue {
    /// Of a fenced block of code.
    Language,
    /// The host of a link.
    Site,
}

/// Where the stored text came from. Each list ascends by offset into the text.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) enum Origins {
    /// The text's lines are the file's.
    #[default]
    Same,
    /// From each offset on, the text comes from this line of the file.
    Lines(Vec<(u32, u32)>),
    /// The offset at which each page starts.
    Pages(Vec<u32>),
}

impl Origins {
    /// The file's line for an offset, where that differs from the text's.
    pub fn line(&self, offset: usize) -> Option<u32> {
        let Self::Lines(lines) = self else { return None };
        Some(lines[..lines.partition_point(|(start, _)| *start as usize <= offset)].last().map_or(1, |(_, line)| *line))
    }

    pub fn page(&self, offset: usize) -> Option<u32> {
        let Self::Pages(starts) = self else { return None };
        Some(starts.partition_point(|start| *start as usize <= offset) as u32)
    }
}

/// What a file's name promises.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    Markdown,
    /// A `.txt` note.
    Text,
    Html,
    Notebook,
    /// PDF, office files and e-books, which are slow and are read in a child process.
    Office,
    /// Pictures, sound, archives and programs, which are never opened.
    Binary,
    /// Plain text if its content says so.
    Other,
}

impl Format {
    pub fn of(extension: &str) -> Self {
        match extension {
            "md" | "markdown" | "mdown" | "mkd" | "mdx" | "qmd" | "rmd" => Self::Markdown,
            "txt" | "text" => Self::Text,
            "html" | "htm" | "xhtml" => Self::Html,
            "ipynb" => Self::Notebook,
            "pdf" | "doc" | "docx" | "docm" | "ppt" | "pptx" | "xls" | "xlsx" | "xlsm" | "odt" | "ods" | "odp"
            | "rtf" | "epub" => Self::Office,
            "png" | "jpg" | "jpeg" | "gif" | "webp" | "bmp" | "ico" | "tif" | "tiff" | "heic" | "avif" | "svg"
            | "psd" | "mp3" | "m4a" | "wav" | "flac" | "ogg" | "mp4" | "mov" | "mkv" | "avi" | "webm" | "zip"
            | "gz" | "xz" | "bz2" | "zst" | "7z" | "rar" | "tar" | "iso" | "dmg" | "exe" | "dll" | "so" | "o"
            | "class" | "jar" | "pyc" | "wasm" | "ttf" | "otf" | "woff" | "woff2" => Self::Binary,
            _ => Self::Other,
        }
    }

    /// Refuses a file whose first bytes are not text.
    pub fn check_head(self, bytes: &[u8]) -> Result<(), Skip> {
        let head = &bytes[..bytes.len().min(HEAD)];
        if self == Self::Office || !head.contains(&0) {
            return Ok(());
        }
        // UTF-16 is full of zero bytes, so it is the decoded text that decides.
        let (text, encoding) = decode(head);
        match (self, text.matches('\0').count()) {
            (_, 0) => Ok(()),
            (Self::Other | Self::Binary, _) => Err(Skip::Binary),
            // A stray zero, as pasting can leave, does not cost the note.
            (_, zeros) if encoding == encoding_rs::UTF_8 && 16 * zeros < head.len() => Ok(()),
            _ => Err(Skip::NotText),
        }
    }
}

thread_local!(static IS_PARSING: Cell<bool> = const { Cell::new(false) });

/// Whether a panic on this thread will be caught, so that a panic hook should let it pass.
pub(crate) fn is_parsing() -> bool {
    IS_PARSING.get()
}

impl Document {
    /// `extension` is in lower case. A parser that panics costs only its file.
    pub fn parse(extension: &str, bytes: &[u8], extractor: &Extractor) -> Result<Self, Skip> {
        IS_PARSING.set(true);
        let parsed = catch_unwind(|| Self::parse_unguarded(extension, bytes, extractor));
        IS_PARSING.set(false);
        parsed.unwrap_or_else(|_| Err(Skip::Damaged("its parser failed".into())))
    }

    fn parse_unguarded(extension: &str, bytes: &[u8], extractor: &Extractor) -> Result<Self, Skip> {
        let format = Format::of(extension);
        if format == Format::Office {
            return extractor.run(extension, bytes);
        }
        format.check_head(bytes)?;
        let (text, encoding) = decode(bytes);
        let mut document = Self::from_text(format, text.into_owned())?;
        document.meta.encoding = (encoding != encoding_rs::UTF_8).then(|| encoding.name().to_owned());
        Ok(document)
    }

    pub fn from_text(format: Format, mut text: String) -> Result<Self, Skip> {
        // One kind of line end keeps every later step simple, and leaves line numbers as they are.
        if text.contains('\r') {
            text = text.replace("\r\n", "\n").replace('\r', "\n");
        }
        Ok(match format {
            Format::Markdown => markdown::parse(text),
            Format::Html => html::parse(&text),
            Format::Notebook => notebook::parse(&text)?,
            _ => plain::parse(text, format == Format::Text),
        })
    }
}

/// A title on one line and of a length fit for a list; None if nothing is left.
fn tidy_title(title: &str) -> Option<String> {
    let title = title[..title.floor_char_boundary(600)].split_whitespace().collect::<Vec<_>>().join(" ");
    (!title.is_empty()).then_some(title)
}
