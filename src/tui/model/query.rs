//! The query line: editing, history and completion.

use tui_input::{Input, InputRequest};

use super::outline::Outline;
use crate::display::safe;
use crate::search::FILTER_NAMES;

const REMEMBERED: usize = 200;

#[derive(Default)]
pub(in crate::tui) struct QueryLine {
    pub input: Input,
    /// Oldest first.
    pub history: Vec<String>,
    /// While stepping through the history: the place in it, and what had been typed.
    recalled: Option<(usize, String)>,
}

impl QueryLine {
    pub fn text(&self) -> &str {
        self.input.value()
    }

    pub fn is_blank(&self) -> bool {
        self.text().trim().is_empty()
    }

    pub fn set(&mut self, text: &str) {
        self.input = Input::new(safe(text).into());
    }

    /// Says whether the text changed.
    pub fn edit(&mut self, request: InputRequest) -> bool {
        let has_changed = self.input.handle(request).is_some_and(|change| change.value);
        self.recalled.take_if(|_| has_changed);
        has_changed
    }

    pub fn insert(&mut self, text: &str) {
        let (mut value, text) = (self.text().to_owned(), safe(text));
        value.insert_str(value.char_indices().nth(self.input.cursor()).map_or(value.len(), |(at, _)| at), &text);
        self.input = Input::new(value).with_cursor(self.input.cursor() + text.chars().count());
    }

    /// Ctrl-Y and the history can both bring it back.
    pub fn clear(&mut self) {
        self.remember();
        self.edit(InputRequest::GoToEnd);
        self.edit(InputRequest::DeleteFromStart);
    }

    pub fn remember(&mut self) {
        let query = self.text().to_owned();
        if !self.is_blank() {
            self.history.retain(|old| *old != query);
            self.history.push(query);
            self.history.drain(..self.history.len().saturating_sub(REMEMBERED));
            self.recalled = None;
        }
    }

    /// Steps to the next query that holds what was typed, or back to that. Says whether there was one.
    pub fn recall(&mut self, is_older: bool) -> bool {
        let (at, typed) = self.recalled.clone().unwrap_or_else(|| (self.history.len(), self.text().into()));
        let fits = |at: &usize| self.history.get(*at).is_none_or(|query| query.contains(&typed) && *query != typed);
        let Some(next) = (if is_older { (0..at).rev().find(fits) } else { (at + 1..=self.history.len()).find(fits) })
        else {
            return false;
        };
        self.set(&self.history.get(next).unwrap_or(&typed).clone());
        self.recalled = Some((next, typed));
        true
    }

    /// What Right would add: the rest of a filter's name, a tag or a folder.
    pub fn completion(&self, outline: &Outline) -> Option<String> {
        let text = Some(self.text()).filter(|text| self.input.cursor() == text.chars().count())?;
        let word = text.rsplit(' ').next()?.trim_start_matches('-');
        let rest = |typed: &str, whole: &str| {
            let (start, rest) = whole.split_at_checked(typed.len())?;
            (start.eq_ignore_ascii_case(typed) && !rest.is_empty() && !rest.contains(char::is_whitespace))
                .then(|| safe(rest).into_owned())
        };
        let commonest = |typed: &str, branches: &[crate::Branch]| {
            let fitting =
                branches.iter().rev().filter_map(|branch| Some((branch.documents, rest(typed, &branch.path.text())?)));
            fitting.max_by_key(|(documents, _)| *documents).map(|(_, rest)| rest)
        };
        let first = |typed: &str, choices: &[&str]| choices.iter().find_map(|choice| rest(typed, choice));
        match word.strip_prefix('#').map(|tag| ("tag", tag)).or_else(|| word.split_once([':', '：'])) {
            Some(("tag", typed)) => commonest(typed, &outline.tags.branches),
            Some(("path", typed)) => commonest(typed, &outline.folders.branches),
            Some(("ext", typed)) => {
                first(typed, &["md", "txt", "pdf", "docx", "html", "epub", "ipynb", "pptx", "xlsx"])
            }
            Some(("modified", typed)) => first(typed, &["7d", "today", "yesterday", "30d", "1y"]),
            Some(_) => None,
            None => FILTER_NAMES.iter().filter(|_| word.len() >= 2).find_map(|name| rest(word, &format!("{name}:"))),
        }
    }
}
