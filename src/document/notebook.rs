//! Jupyter notebooks: the cells, as Markdown with fenced code.

use serde::Deserialize;
use serde_json::value::RawValue;

use super::{Document, Origins, Skip, markdown};

#[derive(Deserialize)]
struct Notebook<'a> {
    #[serde(borrow)]
    cells: Vec<Cell<'a>>,
    #[serde(default)]
    metadata: serde_json::Value,
}

#[derive(Deserialize)]
struct Cell<'a> {
    cell_type: String,
    /// A string, or a list of lines. Raw, because its place in the file gives the line number.
    #[serde(borrow)]
    source: &'a RawValue,
}

pub(super) fn parse(json: &str) -> Result<Document, Skip> {
    let damaged = |error: serde_json::Error| Skip::Damaged(format!("not a notebook: {error}"));
    let notebook: Notebook = serde_json::from_str(json).map_err(damaged)?;
    let language = notebook.metadata["language_info"]["name"].as_str().unwrap_or_default();
    let (mut text, mut lines) = (String::new(), Vec::new());
    let (mut counted, mut line) = (0, 1);
    for cell in notebook.cells {
        let is_code = cell.cell_type != "markdown";
        if is_code {
            text.push_str(&format!("``````{language}\n"));
        }
        for piece in serde_json::from_str(cell.source.get()).unwrap_or_else(|_| vec![cell.source]) {
            let offset = json.substr_range(piece.get()).expect("a raw value borrows from its source").start;
            line += memchr::memchr_iter(b'\n', &json.as_bytes()[counted..offset]).count() as u32;
            counted = offset;
            lines.push((text.len() as u32, line));
            text.push_str(&serde_json::from_str::<String>(piece.get()).map_err(damaged)?.replace('\r', ""));
        }
        text.push_str(if is_code { "\n``````\n\n" } else { "\n\n" });
    }
    let mut document = markdown::parse(text);
    document.meta.origins = Origins::Lines(lines);
    Ok(document)
}
