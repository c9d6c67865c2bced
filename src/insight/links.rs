//! The notes that one links to, and those that link to it.

use crate::document::Link;
use crate::error::Checked;
use crate::folder::DocPath;
use crate::index::{DocId, Field, Index, Label};
use crate::text::fold;

/// A note's links in both directions. Links to nothing are left out.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Links {
    /// The notes that it links to, in the order written, each with its title.
    pub outgoing: Vec<(DocPath, String)>,
    /// The notes that link to it, by path, each with its title.
    pub incoming: Vec<(DocPath, String)>,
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
    let meta = index.stored(doc)?.meta;
    Ok(meta.aliases.iter().chain(&meta.title).map(|name| fold(name)).collect())
}

pub(crate) fn links(index: &Index, doc: DocId) -> Checked<Links> {
    let (path, mut outgoing, mut incoming) = (index.path(doc), Vec::new(), Vec::new());
    let mut seen = foldhash::HashSet::from_iter([doc]);
    for link in index.stored(doc)?.meta.links {
        outgoing.extend(resolve(index, &link.name(&path.parent().text()), doc)?.filter(|target| seen.insert(*target)));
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
    let describe = |documents: Vec<DocId>| {
        documents.into_iter().map(|doc| Ok((index.path(doc), index.title(doc)?))).collect::<Checked<_>>()
    };
    Ok(Links { outgoing: describe(outgoing)?, incoming: describe(incoming)? })
}
