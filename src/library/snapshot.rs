//! The questions that a folder can answer.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use super::setup::Context;
use crate::document::{Document, Format, Skip};
use crate::error::{Checked, Error, Result};
use crate::folder::{DocPath, read_file};
use crate::index::{DocId, Index};
use crate::insight::duplicates::{self, Dismissed, Duplicates};
use crate::insight::keywords::{self, Keyword};
use crate::insight::links::{self, Links};
use crate::insight::outline::{self, Branch};
use crate::insight::similar::{self, Similar};
use crate::insight::suggest::{Classes, Suggestions};
use crate::insight::summary::{self, Sentence};
use crate::insight::topics::{self, Topic};
use crate::insight::{Progress, Subject, labels};
use crate::search::{self, Marker, Memo, Request, Results, Searcher};
use crate::settings::{self, Settings};
use crate::vector::Corpus;

/// The folder at one moment. Its answers depend only on the files' content and the settings.
pub struct Snapshot {
    context: Arc<Context>,
    corpus: Corpus,
    memo: Memo,
    classes: OnceLock<Checked<Classes>>,
}

/// A document to ask about: one of the folder's, or a text from elsewhere.
#[derive(Debug, Clone)]
pub struct Note {
    path: DocPath,
    /// With the hash of its bytes.
    outside: Option<Arc<(Document, u64)>>,
}

impl Note {
    /// Its path in the folder, or the name that it was given by.
    pub fn path(&self) -> &DocPath {
        &self.path
    }
}

impl From<DocPath> for Note {
    fn from(path: DocPath) -> Self {
        Self { path, outside: None }
    }
}

/// A file that is not in the index.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Skipped {
    /// Relative to the folder.
    pub path: DocPath,
    /// Why.
    #[serde(serialize_with = "as_text")]
    pub reason: Skip,
}

fn as_text<S: serde::Serializer>(reason: &Skip, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(reason)
}

impl Snapshot {
    pub(super) fn new(context: &Arc<Context>, index: Index) -> Self {
        let corpus = Corpus::new(index, Arc::clone(&context.settings), Arc::clone(&context.analyzer));
        Self { context: Arc::clone(context), corpus, memo: Memo::default(), classes: OnceLock::new() }
    }

    /// The folder, with links resolved.
    pub fn root(&self) -> &Path {
        &self.context.root
    }

    /// How many documents there are.
    pub fn documents(&self) -> usize {
        self.index().totals().documents as usize
    }

    /// How many different terms their vectors hold.
    pub fn terms(&self) -> Result<usize> {
        Ok(self.corpus.space()?.terms())
    }

    /// Every document's path, in order.
    pub fn paths(&self) -> Vec<DocPath> {
        self.index().documents_by_path().into_iter().map(|doc| self.index().path(doc)).collect()
    }

    /// The files that are not documents, by path. Pictures and the like have [`Skip::Binary`].
    pub fn skipped(&self) -> Result<Vec<Skipped>> {
        let describe = |(doc, _)| {
            let (segment, entry) = self.index().locate(doc);
            Ok(Skipped { path: self.index().path(doc), reason: segment.skip(entry)? })
        };
        let mut skipped: Vec<_> =
            self.index().entries().filter(|(_, entry)| !entry.is_document()).map(describe).collect::<Checked<_>>()?;
        skipped.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(skipped)
    }

    /// The document at a path of the file system, which is read now if it is not in the index.
    pub fn note_at(&self, file: &Path) -> Result<Note> {
        let name = self.path_in_folder(file)?;
        if let Some(path) = name.as_ref().filter(|path| self.index().document(path).is_some()) {
            return Ok(path.clone().into());
        }
        let path = name.unwrap_or_else(|| file.into());
        let read = read_file(file, Format::of(&path.extension()), &self.settings().limits, true);
        self.note_from(
            path,
            &read.map_err(|skip| Error::NotADocument { path: file.into(), reason: skip.to_string() })?.1,
        )
    }

    /// Where a path of the file system lies in the folder, if it does.
    pub fn path_in_folder(&self, file: &Path) -> Result<Option<DocPath>> {
        let real = file.canonicalize().map_err(Error::at(file))?;
        // With --follow, a file is known by the way that leads to it.
        let spelled = std::path::absolute(file).map_err(Error::at(file))?;
        let linked = || {
            let root = spelled
                .ancestors()
                .filter(|above| above.canonicalize().is_ok_and(|above| above == self.root()))
                .last()?;
            Some(DocPath::from(spelled.strip_prefix(root).ok()?))
                .filter(|path| self.index().under(path).next().is_some())
        };
        Ok(real.strip_prefix(self.root()).ok().map(DocPath::from).or_else(linked))
    }

    /// A text from elsewhere. The extension of `name` gives its format; with none, it is Markdown.
    pub fn note_from(&self, name: DocPath, bytes: &[u8]) -> Result<Note> {
        let (extension, limit) = (
            Some(name.extension()).filter(|e| !e.is_empty()).unwrap_or("md".into()),
            self.settings().limits.text_bytes,
        );
        let parsed = match Format::of(&extension) != Format::Office && bytes.len() as u64 > limit {
            true => Err(Skip::too_large(limit, "text-mib")),
            false => Document::parse(&extension, bytes, &self.context.extractor),
        };
        let document = parsed.map_err(|skip| Error::NotADocument { path: name.to_path(), reason: skip.to_string() })?;
        Ok(Note { path: name, outside: Some(Arc::new((document, xxh3_64(bytes)))) })
    }

    /// Ranked documents for a query.
    pub fn search(&self, request: &Request) -> Result<Results> {
        Ok(self.search_and_mark(request)?.0)
    }

    /// The words and phrases that say what a note is about, best first.
    pub fn keywords(&self, note: &Note, limit: usize) -> Result<Vec<Keyword>> {
        Ok(keywords::keywords(self.corpus.space()?, self.subject(note)?, limit)?)
    }

    /// The words that set a subfolder apart, best first.
    pub fn folder_keywords(&self, folder: &DocPath, limit: usize) -> Result<Vec<Keyword>> {
        let mut documents: Vec<_> =
            self.index().under(folder).filter(|doc| self.index().entry(*doc).is_document()).collect();
        documents.sort_by_key(|doc| self.index().path_bytes(*doc));
        Ok(labels::label(self.corpus.space()?, &documents, limit)?)
    }

    /// The documents most like a note, with the words that they share. Never the note itself.
    pub fn similar(&self, note: &Note, limit: usize) -> Result<Vec<Similar>> {
        self.similar_unless_cancelled(note, limit, &Progress::default())
    }

    /// Telling copies from other neighbours reads them whole, which takes long when they are huge.
    pub(crate) fn similar_unless_cancelled(
        &self,
        note: &Note,
        limit: usize,
        progress: &Progress,
    ) -> Result<Vec<Similar>> {
        similar::similar(self.corpus.space()?, self.subject(note)?, limit, progress)
    }

    /// The paths and cosines of [`Snapshot::similar`], without reading any text.
    pub fn nearest(&self, note: &Note, limit: usize) -> Result<Vec<(DocPath, f64)>> {
        let (space, subject) = (self.corpus.space()?, self.subject(note)?);
        let nearest = similar::nearest(space, subject, &subject.vector(space)?, limit)?;
        Ok(nearest.into_iter().map(|(doc, cosine)| (self.index().path(doc), cosine)).collect())
    }

    /// A note's vector: its terms with their weights.
    pub fn vector(&self, note: &Note) -> Result<BTreeMap<String, f64>> {
        let space = self.corpus.space()?;
        Ok(space.weights(&self.subject(note)?.vector(space)?)?)
    }

    /// A note's weightiest sentences, in the order written.
    pub fn summary(&self, note: &Note, limit: usize) -> Result<Vec<Sentence>> {
        Ok(summary::summary(self.corpus.space()?, self.subject(note)?, limit)?)
    }

    /// The subfolders and tags that fit a note, judged without the note itself.
    pub fn suggest(&self, note: &Note, limit: usize) -> Result<Suggestions> {
        let space = self.corpus.space()?;
        let classes = self.classes.get_or_init(|| Classes::new(space)).as_ref().map_err(|damaged| *damaged)?;
        Ok(classes.suggest(space, self.subject(note)?, limit)?)
    }

    /// The folder grouped by subject, largest group first. `count` defaults to what suits its size.
    pub fn topics(&self, count: Option<usize>, progress: &Progress) -> Result<Vec<Topic>> {
        topics::topics(self.corpus.space()?, count, progress)
    }

    /// The groups of documents whose wording overlaps by `threshold` or more; with `notes`, only
    /// the groups that hold one of them. Pairs that the user has dismissed are left out.
    pub fn duplicates(&self, notes: &[Note], threshold: f64, progress: &Progress) -> Result<Vec<Duplicates>> {
        let dismissed = Dismissed::parse(&settings::read_folder_file(self.root(), Dismissed::FILE)?);
        let outside = notes.iter().filter(|note| note.outside.is_some()).map(|note| self.subject(note));
        let members: Vec<_> =
            self.index().documents().map(|doc| Ok(Subject::Indexed(doc))).chain(outside).collect::<Result<_>>()?;
        let mut groups = duplicates::find_except(self.corpus.space()?, &members, threshold, &dismissed, progress)?;
        groups.retain(|group| {
            notes.is_empty() || group.files.iter().any(|file| notes.iter().any(|note| note.path == file.path))
        });
        Ok(groups)
    }

    /// The notes that a document links to, and those that link to it.
    pub fn links(&self, path: &DocPath) -> Result<Links> {
        Ok(links::links(self.index(), self.doc(path)?)?)
    }

    /// Every subfolder that holds documents, parents first.
    pub fn folders(&self) -> Vec<Branch> {
        outline::tree(outline::folders(self.index()))
    }

    /// Every tag, parents first.
    pub fn tags(&self) -> Result<Vec<Branch>> {
        Ok(outline::tree(
            outline::tags(self.index())?.into_iter().map(|(tag, documents)| (tag.as_str().into(), documents)),
        ))
    }

    pub(crate) fn search_and_mark(&self, request: &Request) -> Result<(Results, Marker)> {
        search::search(Searcher { corpus: &self.corpus, memo: &self.memo }, request)
    }

    /// The stored text, and the hash of the file that it came from.
    pub(crate) fn document(&self, path: &DocPath) -> Result<(Document, u64)> {
        let doc = self.doc(path)?;
        Ok((Subject::Indexed(doc).document(self.index())?.into_owned(), self.index().entry(doc).hash))
    }

    pub(crate) fn hash(&self, path: &DocPath) -> Option<u64> {
        self.index().document(path).map(|doc| self.index().entry(doc).hash)
    }

    /// Where a document of an earlier snapshot is now, if it has been moved or renamed.
    pub(crate) fn follow(&self, earlier: &Self, path: &DocPath) -> Option<DocPath> {
        let was =
            earlier.index().entry(earlier.index().document(path).filter(|_| self.index().document(path).is_none())?);
        let alike = self.index().entries().filter(|(_, entry)| entry.is_document() && { entry.hash } == { was.hash });
        let mut moved: Vec<_> =
            alike.map(|(doc, entry)| (!{ entry.stamp }.is_same_file(&{ was.stamp }), self.index().path(doc))).collect();
        moved.retain(|(_, path)| earlier.index().document(path).is_none());
        moved.into_iter().min().map(|(_, path)| path)
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.corpus.settings
    }

    fn index(&self) -> &Index {
        &self.corpus.index
    }

    fn doc(&self, path: &DocPath) -> Result<DocId> {
        self.index()
            .document(path)
            .ok_or_else(|| Error::NotADocument { path: path.to_path(), reason: "not in the index".into() })
    }

    fn subject<'a>(&self, note: &'a Note) -> Result<Subject<'a>> {
        Ok(match note.outside.as_deref() {
            Some((document, hash)) => Subject::Outside(&note.path, document, *hash),
            None => Subject::Indexed(self.doc(&note.path)?),
        })
    }
}
