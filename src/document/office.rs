//! PDF, office files and e-books. This runs only in the child process.

use anydoc::{ConvertError, Format};
use pdf_oxide::PdfDocument;

use super::Skip;
use super::extract::Extracted;

pub(super) fn extract(extension: &str, bytes: Vec<u8>) -> Result<Extracted, Skip> {
    // Content first: many a `.doc` is really RTF or DOCX.
    match Format::from_bytes(&bytes).or_else(|| Format::from_extension(extension)) {
        Some(Format::Pdf) => pdf(bytes),
        format => anydoc::to_markdown_bytes(&bytes, format).map(Extracted::Markdown).map_err(|error| match error {
            ConvertError::Encrypted => Skip::Encrypted,
            ConvertError::ResourceLimit { .. } => Skip::Damaged(format!("too large when unpacked ({error})")),
            _ => Skip::Damaged(error.to_string()),
        }),
    }
}

fn pdf(bytes: Vec<u8>) -> Result<Extracted, Skip> {
    let damaged = |error: pdf_oxide::Error| Skip::Damaged(error.to_string());
    let document = PdfDocument::from_bytes(bytes).map_err(damaged)?;
    if document.is_encrypted() && !document.is_authenticated() {
        return Err(Skip::Encrypted);
    }
    // One bad page does not cost the others.
    let mut failure = None;
    let page =
        |number| document.extract_text(number).map_err(|error| failure = Some(damaged(error))).unwrap_or_default();
    let pages: Vec<_> =
        (0..document.page_count().map_err(damaged)?).map(page).map(|text| rejoin_words(&text)).collect();
    if pages.iter().all(|page| page.trim().is_empty()) {
        return Err(failure.unwrap_or(Skip::Scanned));
    }
    Ok(Extracted::Pages(pages))
}

/// Undoes the typesetter's hyphens at the ends of lines.
fn rejoin_words(page: &str) -> String {
    let mut joined = String::with_capacity(page.len());
    for line in page.lines() {
        let broken = joined.strip_suffix("-\n").filter(|before| before.ends_with(char::is_lowercase));
        if let Some(before) = broken.filter(|_| line.starts_with(char::is_lowercase)) {
            joined.truncate(before.len());
        }
        joined.push_str(line.trim_end());
        joined.push('\n');
    }
    joined
}
