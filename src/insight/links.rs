//! The notes that one links to, and those that link to it.

use crate::document::Link;
use crate::error::Checked;
use crate::folder::DocPath;
use crate::index::{DocId, Field, Index, Label};
use crate::text::{Analyzer, Role, fold};

/// A note's links in both directions. Links to nothing are left out.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Links {
    /// The notes that it links to, in the order written.
    pub outgoing: Vec<Linked>,
    /// The notes that link to it, by path.
    pub incoming: Vec<Linked>,
}

/// The note at the other end of a link.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Linked {
    /// Relative to the folder.
    pub path: DocPath,
    /// From the front matter, the first heading or the file name.
    pub title: String,
    /// Of the heading that the link names, in the stored text.
    pub(crate) offset: Option<usize>,
}

fn labelled(index: &Index, label: Label) -> Checked<Vec<DocId>> {
    let (key, mut documents) = (label.key(), Vec::new());
    for part in index.parts() {
        let table = part.segment.table(Field::Label);
        if let Some(ordinal) = table.find(&key)? {
            table
                .postings(ordinal)?
                .for_each(|entry, _| documents.extend(part.is_live(entry).then_some(DocId(part.base + entry))));
        }
    }
    Ok(documents)
}

/// The document that a link's name means, seen from `from`: a file of that name before an alias,
/// and the same folder before the shortest path.
fn resolve(index: &Index, name: &str, from: DocId) -> Checked<Option<DocId>> {
    let last = DocPath::from(name.rsplit('/').next().unwrap_or(name));
    let mut named =
        [labelled(index, Label::Title(&last.text()))?, labelled(index, Label::Title(&last.stem()))?].concat();
    let folder = DocPath::parent_of(index.path_bytes(from));
    named.sort_by_key(|doc| {
        (DocPath::parent_of(index.path_bytes(*doc)) != folder, index.path_bytes(*doc).len(), index.path_bytes(*doc))
    });
    if let Some(doc) = named.iter().find(|doc| Link::names_of(&index.path(**doc).text()).iter().any(|own| own == name))
    {
        return Ok(Some(*doc));
    }
    for doc in named {
        if other_names(index, doc)?.iter().any(|own| own == name) {
            return Ok(Some(doc));
        }
    }
    Ok(None)
}

fn other_names(index: &Index, doc: DocId) -> Checked<Vec<String>> {
    let meta = index.stored(doc)?.into_meta()?;
    Ok(meta.aliases.iter().chain(&meta.title).map(|name| fold(name)).collect())
}

fn linked(index: &Index, doc: DocId, heading: &str) -> Checked<Linked> {
    let mut offset = None;
    if !heading.is_empty() {
        // `#Cone 6` and `#cone-6` have one key.
        let (marked, wanted) = (index.stored(doc)?.whole()?, Analyzer::phrase_key(heading));
        let headings = marked.blocks().filter(|block| block[0].role == Role::Heading);
        let mut ranges = headings.map(|block| block[0].start as usize..block[block.len() - 1].end as usize);
        offset =
            ranges.find(|range| Analyzer::phrase_key(&marked.text[range.clone()]) == wanted).map(|range| range.start);
    }
    Ok(Linked { path: index.path(doc), title: index.title(doc)?, offset })
}

pub(crate) fn links(index: &Index, doc: DocId) -> Checked<Links> {
    let (path, mut outgoing, mut incoming) = (index.path(doc), Vec::new(), Vec::new());
    let mut seen = foldhash::HashSet::from_iter([doc]);
    for link in index.stored(doc)?.into_meta()?.links {
        if let Some(target) =
            resolve(index, &link.name(&path.parent().text()), doc)?.filter(|target| seen.insert(*target))
        {
            outgoing.push(linked(index, target, &link.heading)?);
        }
    }
    for name in [Link::names_of(&path.text()), other_names(index, doc)?].concat() {
        for from in labelled(index, Label::LinkTo(&name))? {
            if from != doc && resolve(index, &name, from)? == Some(doc) {
                incoming.push(from);
            }
        }
    }
    incoming.sort_by_key(|from| index.path_bytes(*from));
    incoming.dedup();
    Ok(Links { outgoing, incoming: incoming.into_iter().map(|from| linked(index, from, "")).collect::<Checked<_>>()? })
}
