//! What is known of the selected document: keywords, neighbours, links and where it fits.

use super::cursor::Cursor;
use crate::tui::ask::Answer;
use crate::{DocPath, Keyword, Linked, Similar, Suggestions};

pub(in crate::tui) struct LinkRow {
    pub note: Linked,
    pub is_backlink: bool,
}

/// Each part stays up until the next document's arrives, so that nothing flickers.
#[derive(Default)]
pub(in crate::tui) struct Details {
    pub keywords: Vec<Keyword>,
    pub keywords_cursor: Cursor,
    pub links: Vec<LinkRow>,
    pub links_cursor: Cursor,
    /// Whose keywords and links these are.
    pub keywords_of: Option<DocPath>,
    pub similar: Vec<Similar>,
    pub similar_cursor: Cursor,
    pub similar_of: Option<DocPath>,
    pub has_words: bool,
    pub suggestions: Suggestions,
    suggestions_of: Option<DocPath>,
}

/// The shared words get a row of their own where there is room.
pub(in crate::tui) fn rows_per_neighbour(rows: usize) -> usize {
    if rows >= 14 { 2 } else { 1 }
}

/// Keeps the cursor on its item if the list is of the same document, and otherwise starts at the top.
fn replace<T, K: PartialEq>(list: &mut Vec<T>, cursor: &mut Cursor, new: Vec<T>, is_same: bool, key: impl Fn(&T) -> K) {
    let selected = list.get(cursor.at).map(&key);
    match new.iter().position(|item| Some(key(item)) == selected) {
        _ if !is_same => *cursor = Cursor::default(),
        at => cursor.at = at.unwrap_or(cursor.at),
    }
    *list = new;
}

impl Details {
    pub fn are_all_of(&self, path: &DocPath) -> bool {
        [&self.keywords_of, &self.similar_of, &self.suggestions_of].iter().all(|of| of.as_ref() == Some(path))
    }

    pub fn receive(&mut self, answer: Answer) {
        match answer {
            Answer::Keywords(path, keywords, links) => {
                let is_same = self.keywords_of.replace(path.clone()) == Some(path);
                let rows =
                    |links: Vec<_>, is_backlink| links.into_iter().map(move |note| LinkRow { note, is_backlink });
                let links = rows(links.outgoing, false).chain(rows(links.incoming, true)).collect();
                replace(&mut self.keywords, &mut self.keywords_cursor, keywords, is_same, |keyword| {
                    keyword.text.clone()
                });
                replace(&mut self.links, &mut self.links_cursor, links, is_same, |link| {
                    (link.note.path.clone(), link.is_backlink)
                });
            }
            Answer::Similar(path, similar, has_words) => {
                let is_same = self.similar_of.replace(path.clone()) == Some(path);
                replace(&mut self.similar, &mut self.similar_cursor, similar, is_same, |other| other.path.clone());
                self.has_words = has_words;
            }
            Answer::Suggestions(path, suggestions) => {
                (self.suggestions_of, self.suggestions) = (Some(path), suggestions)
            }
            _ => {}
        }
    }
}
