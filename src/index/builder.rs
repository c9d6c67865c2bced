//! Turns documents into the lists of a new segment.

use super::labels::Label;
use super::layout::{Entry, Field};
use super::segment::Segment;
use super::stored::{LANDMARK_SPACING, Landmark, Packer};
use super::stream::{Remembered, Stream};
use super::tally::Tally;
use super::writer::Writer;
use crate::document::{Document, Format, Skip};
use crate::folder::{DocPath, Stamp};
use crate::text::{Analyzer, Cutter, Kind, Marked, Role, Step, is_unspaced, scan, scan_plain, stem};

/// A file as it was when it was read.
pub(crate) struct File<'a> {
    pub path: &'a DocPath,
    pub stamp: Stamp,
    pub is_unsure: bool,
    pub hash: u64,
}

pub(crate) struct Builder<'a> {
    analyzer: &'a Analyzer,
    writer: Writer,
    packer: Packer,
    search: Stream,
    vector: Tally,
    labels: Tally,
    /// By search key: the vector's term, so that each distinct word is stemmed once.
    stems: Remembered,
}

impl<'a> Builder<'a> {
    pub fn new(analyzer: &'a Analyzer) -> Self {
        let (writer, packer, search, vector, labels, stems) = Default::default();
        Self { analyzer, writer, packer, search, vector, labels, stems }
    }

    pub fn add(&mut self, file: &File, content: Result<&Document, &Skip>) {
        let (number, start) = (self.writer.entries().len() as u32, self.search.position);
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
            Err(skip) => postcard::to_extend(skip, &mut self.writer.out).expect("plain data always serializes"),
        }
        entry.words = self.vector.close(number);
        self.labels.close(number);
        self.search.close(&entry);
        self.writer.push(entry, file.path.as_bytes());
    }

    pub fn finish(self) -> Segment {
        let Self { mut writer, search, vector, labels, stems, .. } = self;
        let (keys, positions) = search.into_positions(writer.entries());
        writer.positions(|add| {
            for id in keys.in_order() {
                let stem = stems.get(id).map_or_else(|| stem(keys.key(id)), |term| vector.keys.key(term).into());
                add(keys.key(id), &stem, positions.get(id));
            }
        });
        drop((keys, positions));
        writer.postings(Field::Label, |add| labels.drain_sorted(add));
        writer.postings(Field::Vector, |add| vector.drain_sorted(add));
        writer.finish()
    }

    fn add_document(&mut self, path: &DocPath, document: &Document, entry: &mut Entry) {
        let (Document { marked, meta }, name, folder) = (document, path.stem(), path.parent());

        // `.md` would match every note for whoever types an m.
        let extension = Some(path.extension()).filter(|e| !matches!(Format::of(e), Format::Markdown | Format::Text));
        self.add_plain(&[&name, ".", &extension.unwrap_or_default()].concat());
        meta.title.iter().chain(&meta.aliases).for_each(|title| self.add_plain(title));
        entry.title_end = self.search.position + 1;

        let landmarks = self.add_text(marked, entry);

        let headings: Vec<_> = marked.spans.iter().copied().filter(|span| span.role == Role::Heading).collect();
        scan(&marked.text, &headings, false, &mut |token| _ = self.search.push(&token));
        self.add_plain(&folder.text());
        entry.end = self.search.position + Step::Block.distance();
        entry.flags |= Entry::DOCUMENT;

        if let Some(title) = &meta.title {
            self.analyzer.words(&Marked::prose(title), &mut |word| self.vector.add_key(&stem(word.text)));
        }
        let mut label = |label: Label| self.labels.add_key(&label.key());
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

        self.packer.write(&mut self.writer.out, document, &landmarks);
    }

    fn add_plain(&mut self, text: &str) {
        scan_plain(text, &mut |token| _ = self.search.push(&token));
    }

    /// One pass gives both the positions and the vector.
    fn add_text(&mut self, marked: &Marked, entry: &mut Entry) -> Vec<Landmark> {
        let Self { search, vector, stems, .. } = self;
        let (mut tokens, mut landmarks, mut covered) = (0, Vec::new(), 0..0);
        let (mut cutter, start) = (Cutter::new(self.analyzer), entry.start);
        scan(&marked.text, &marked.spans, true, &mut |token| {
            let id = search.push(&token);
            if token.kind == Kind::Part {
                return;
            }
            tokens += 1;
            if !covered.contains(&token.start) {
                covered = token.start..token.start + LANDMARK_SPACING;
                landmarks.push(Landmark { position: search.position - start, offset: token.start as u32 });
            }
            cutter.feed(&token, &mut |word| vector.add_key(word.text));
            if token.kind == Kind::Word && token.role != Role::Aside {
                let term = stems.get_or(id, || vector.keys.id(&stem(token.text)));
                vector.add(term);
            }
        });
        cutter.flush(&mut |word| vector.add_key(word.text));
        landmarks.push(Landmark { position: search.position + 1 - start, offset: marked.text.len() as u32 });
        entry.tokens = tokens;
        landmarks
    }
}
