//! Turns documents into the lists of a new segment.

use super::labels::Label;
use super::layout::{Entry, Occurrences};
use super::segment::Segment;
use super::stored::{self, LANDMARK_SPACING, Landmark};
use super::terms::Terms;
use super::writer::Draft;
use crate::document::{Document, Format, Skip};
use crate::folder::{DocPath, Stamp};
use crate::text::{Analyzer, Cutter, Kind, Marked, Role, Step, Token, Word, is_unspaced, scan, scan_plain, stem};

/// A file as it was when it was read.
pub(crate) struct File<'a> {
    pub path: &'a DocPath,
    pub stamp: Stamp,
    pub is_unsure: bool,
    pub hash: u64,
}

pub(crate) struct Builder<'a> {
    analyzer: &'a Analyzer,
    draft: Draft,
    ids: KnownIds,
}

/// Shortcuts past hashing and stemming, for tokens seen before. Each holds an id plus one.
#[derive(Default)]
struct KnownIds {
    /// By character.
    han: Vec<u32>,
    /// By search id: the vector's term.
    stems: Vec<u32>,
}

impl KnownIds {
    #[inline]
    fn remember(known: &mut Vec<u32>, index: usize, look_up: impl FnOnce() -> u32) -> u32 {
        if known.len() <= index {
            known.resize(index + 1, 0);
        }
        if known[index] == 0 {
            known[index] = look_up() + 1;
        }
        known[index] - 1
    }

    /// Notes the token at the next position.
    #[inline]
    fn place(&mut self, search: &mut Terms, position: &mut u32, token: &Token) -> u32 {
        let id = match token.kind {
            Kind::Han(c @ '\u{4E00}'..='\u{9FFF}') => {
                Self::remember(&mut self.han, c as usize - 0x4E00, || search.id(token.text))
            }
            _ => search.id(token.text),
        };
        *position += token.distance();
        search.lists[id as usize].push(*position);
        id
    }
}

impl<'a> Builder<'a> {
    pub fn new(analyzer: &'a Analyzer) -> Self {
        Self { analyzer, draft: Draft::default(), ids: KnownIds::default() }
    }

    pub fn add(&mut self, file: &File, content: Result<&Document, &Skip>) {
        let start = self.draft.next_position();
        let flags = if file.is_unsure { Entry::UNSURE } else { 0 };
        let mut entry = Entry {
            stamp: file.stamp,
            hash: file.hash,
            start,
            title_end: start,
            end: start,
            flags,
            ..Entry::default()
        };
        match content {
            Ok(document) => self.add_document(file.path, document, &mut entry),
            Err(skip) => self.draft.records.extend(postcard::to_stdvec(skip).expect("plain data always serializes")),
        }
        self.draft.push(entry, file.path.as_bytes());
    }

    pub fn finish(self) -> Segment {
        self.draft.write()
    }

    fn add_document(&mut self, path: &DocPath, document: &Document, entry: &mut Entry) {
        let (Document { marked, meta }, name, folder) = (document, path.stem(), path.parent());
        let mut position = entry.start;

        // `.md` would match every note for whoever types an m.
        let extension = Some(path.extension()).filter(|e| !matches!(Format::of(e), Format::Markdown | Format::Text));
        self.add_plain(&format!("{name}.{}", extension.unwrap_or_default()), &mut position);
        for title in meta.title.iter().chain(&meta.aliases) {
            self.add_plain(title, &mut position);
        }
        entry.title_end = position + 1;

        let landmarks = self.add_text(marked, &mut position, entry);

        let headings: Vec<_> = marked.spans.iter().copied().filter(|span| span.role == Role::Heading).collect();
        scan(&marked.text, &headings, false, &mut |token| {
            _ = self.ids.place(&mut self.draft.search, &mut position, &token)
        });
        self.add_plain(&folder.text(), &mut position);
        entry.end = position + Step::Block.distance();
        entry.flags |= Entry::DOCUMENT;

        let number = self.draft.len();
        if let Some(title) = &meta.title {
            self.analyzer.words(&Marked::prose(title), &mut |word| {
                let id = self.draft.vector.id(&stem(word.text));
                *self.draft.vector.value(id, number) += 1;
                entry.words += 1;
            });
        }
        let mut label = |label: Label| {
            let id = self.draft.labels.id(&label.key());
            *self.draft.labels.value(id, number) = Occurrences::TITLE.0;
        };
        for title in [&name].into_iter().chain(&meta.title).chain(&meta.aliases) {
            label(Label::Title(title));
            if title.contains(is_unspaced) {
                self.analyzer.words(&Marked::prose(title), &mut |word| {
                    word.text.starts_with(is_unspaced).then(|| label(Label::TitleWord(word.text)));
                });
            }
        }
        meta.cues.iter().for_each(|(kind, name)| label(Label::Cue(*kind, name)));
        meta.tags.iter().for_each(|tag| label(Label::Tag(tag)));
        meta.links.iter().for_each(|link| label(Label::LinkTo(&link.name(&folder.text()))));

        stored::write(&mut self.draft.records, document, &landmarks);
    }

    fn add_plain(&mut self, text: &str, position: &mut u32) {
        scan_plain(text, &mut |token| _ = self.ids.place(&mut self.draft.search, position, &token));
    }

    /// One pass gives both the positions and the vector.
    fn add_text(&mut self, marked: &Marked, position: &mut u32, entry: &mut Entry) -> Vec<Landmark> {
        let number = self.draft.len();
        let (Draft { search, vector, .. }, ids) = (&mut self.draft, &mut self.ids);
        let (mut tokens, mut words, mut landmarks) = (0, 0, Vec::new());
        let mut covered = 0..0;
        let mut cutter = Cutter::new(self.analyzer);
        let count_word = |vector: &mut Terms, words: &mut u32, word: Word| {
            let id = vector.id(word.text);
            *vector.value(id, number) += 1;
            *words += 1;
        };
        scan(&marked.text, &marked.spans, true, &mut |token| {
            let id = ids.place(search, position, &token);
            if token.kind == Kind::Part {
                return;
            }
            tokens += 1;
            if !covered.contains(&token.start) {
                covered = token.start..token.start + LANDMARK_SPACING;
                landmarks.push(Landmark { position: *position - entry.start, offset: token.start as u32 });
            }
            cutter.feed(&token, &mut |word| count_word(vector, &mut words, word));
            if token.kind == Kind::Word && token.role != Role::Aside {
                let term = KnownIds::remember(&mut ids.stems, id as usize, || vector.id(&stem(token.text)));
                *vector.value(term, number) += 1;
                words += 1;
            }
        });
        cutter.flush(&mut |word| count_word(vector, &mut words, word));
        landmarks.push(Landmark { position: *position + 1 - entry.start, offset: marked.text.len() as u32 });
        (entry.tokens, entry.words) = (tokens, words);
        landmarks
    }
}
