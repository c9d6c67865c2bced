//! The document that a question is about.

use std::borrow::Cow;

use crate::document::Document;
use crate::error::Checked;
use crate::folder::DocPath;
use crate::index::{DocId, Index};
use crate::vector::{Space, Vector};

#[derive(Clone, Copy)]
pub(crate) enum Subject<'a> {
    Indexed(DocId),
    /// With the name that it was given by, and the hash of its bytes.
    Outside(&'a DocPath, &'a Document, u64),
}

impl<'a> Subject<'a> {
    pub fn doc(self) -> Option<DocId> {
        match self {
            Self::Indexed(doc) => Some(doc),
            Self::Outside(..) => None,
        }
    }

    pub fn path(self, index: &Index) -> DocPath {
        match self {
            Self::Indexed(doc) => index.path(doc),
            Self::Outside(path, ..) => path.clone(),
        }
    }

    pub fn vector(self, space: Space) -> Checked<Vector> {
        match self {
            Self::Indexed(doc) => space.vector(doc),
            Self::Outside(_, document, _) => space.vector_of(document),
        }
    }

    /// The cosine with every document, by `DocId`; zero with itself.
    pub fn cosines(self, space: Space, vector: &Vector) -> Checked<Vec<f64>> {
        match self {
            Self::Indexed(doc) => space.cosines_with_others(doc, vector),
            Self::Outside(..) => space.cosines(vector),
        }
    }

    pub fn document(self, index: &Index) -> Checked<Cow<'a, Document>> {
        match self {
            Self::Indexed(doc) => {
                let stored = index.stored(doc)?;
                Ok(Cow::Owned(Document { marked: stored.whole()?, meta: stored.into_meta()? }))
            }
            Self::Outside(_, document, _) => Ok(Cow::Borrowed(document)),
        }
    }

    /// The whole of any ordinary document. Of a huge one, whole paragraphs from evenly spaced
    /// places, which say what it is about at a cost that does not grow with it.
    pub fn sample(self, index: &Index) -> Checked<Cow<'a, Document>> {
        const PLACES: usize = 32;
        const STRETCH: usize = 8 << 10;
        let Some(doc) = self.doc() else { return self.document(index) };
        let stored = index.stored(doc)?;
        if stored.len() <= PLACES * STRETCH {
            return Ok(Cow::Owned(Document { marked: stored.whole()?, meta: stored.into_meta()? }));
        }
        let (mut sample, mut lines) = (Document::default(), Vec::new());
        for start in (0..PLACES).map(|place| place * (stored.len() / PLACES)) {
            let excerpt = stored.excerpt(start..start + STRETCH)?;
            let text = &excerpt.marked.text;
            let boundary = |c: char| !c.is_alphanumeric();
            let from = if start == 0 {
                0
            } else {
                text.find("\n\n").filter(|at| *at < STRETCH / 2).or_else(|| text.find(boundary)).unwrap_or(0)
            };
            let to = text
                .rfind("\n\n")
                .filter(|at| *at > STRETCH / 2)
                .or_else(|| text.rfind(boundary))
                .unwrap_or(text.len())
                .max(from);
            let shift = sample.marked.text.len();
            for (number, mut span) in excerpt.marked.spans_within(from..to).enumerate() {
                span.opens_block |= number == 0;
                sample.marked.spans.push(span.moved_by(shift));
            }
            let line_starts = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1));
            for (line, at) in (excerpt.lines_before + 1..).zip(line_starts).filter(|(_, at)| *at <= to) {
                lines.push((
                    (shift + at.saturating_sub(from)) as u32,
                    stored.origins.line(excerpt.offset + at).unwrap_or(line),
                ));
            }
            sample.marked.text.extend([&text[from..to], "\n"]);
        }
        sample.meta = crate::document::Meta { origins: crate::document::Origins::Lines(lines), ..stored.into_meta()? };
        Ok(Cow::Owned(sample))
    }
}
