//! The user's and the folder's word lists, as written.

use std::path::Path;

use super::{Owner, read};
use crate::error::{Error, Result};

pub(super) const FILES: [&str; 3] = ["dictionary.txt", "stopwords.txt", "synonyms.txt"];
const SEPARATORS: [char; 6] = [',', '，', '、', ';', '；', '\t'];

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct WordLists {
    /// Words for jieba, each with its frequency if one was given.
    pub dictionary: Vec<(String, Option<u32>)>,
    pub stop_words: Vec<String>,
    pub synonyms: Vec<Vec<String>>,
}

impl WordLists {
    pub(super) fn read(&mut self, directory: &Path, owner: Owner) -> Result<()> {
        let [dictionary, stop_words, synonyms] = FILES.map(|name| read(&directory.join(name), owner));
        for (number, line) in entries(&dictionary?) {
            // jieba's format: the word, then optionally a frequency and a part of speech.
            let mut fields =
                line.split(|c: char| c.is_whitespace() || SEPARATORS.contains(&c)).filter(|f| !f.is_empty());
            let Some(word) = fields.next() else { continue };
            let second = fields.next().filter(|field| !field.bytes().all(|b| b.is_ascii_alphabetic()));
            let frequency = second.map(str::parse).transpose().map_err(|_| Error::Settings {
                place: format!("{}:{number}", directory.join(FILES[0]).display()),
                message: "expected one word a line, then optionally a whole-number frequency and a part of speech"
                    .into(),
            })?;
            self.dictionary.push((word.to_owned(), frequency));
        }
        self.stop_words.extend(entries(&stop_words?).flat_map(|(_, line)| items(line)));
        self.synonyms.extend(entries(&synonyms?).map(|(_, line)| items(line).collect()));
        Ok(())
    }
}

/// The numbered lines that are neither blank nor comments.
fn entries(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines =
        (1..).zip(text.lines()).flat_map(|(number, line)| line.split('\r').map(move |part| (number, part.trim())));
    lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#'))
}

fn items(line: &str) -> impl Iterator<Item = String> {
    line.split(SEPARATORS).map(str::trim).filter(|item| !item.is_empty()).map(str::to_owned)
}
