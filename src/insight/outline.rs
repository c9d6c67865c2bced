//! The folder's subfolders and tags, with the documents in each.

use std::collections::BTreeMap;

use crate::error::Checked;
use crate::folder::DocPath;
use crate::index::{DocId, Index, Label};
use crate::text::fold;

/// Each subfolder with the documents directly in it, in order of path.
pub(crate) fn folders(index: &Index) -> BTreeMap<DocPath, Vec<DocId>> {
    let mut folders = BTreeMap::<&[u8], Vec<_>>::new();
    for doc in index.documents_by_path() {
        folders.entry(DocPath::parent_of(index.path_bytes(doc))).or_default().push(doc);
    }
    folders
        .into_iter()
        .map(|(folder, documents)| (DocPath::from_bytes(folder), documents))
        .filter(|(folder, _)| !folder.is_root())
        .collect()
}

/// Each tag, as its first document writes it, with its documents in order of path.
pub(crate) fn tags(index: &Index) -> Checked<Vec<(String, Vec<DocId>)>> {
    let start = Label::Tag("").key();
    let as_written = |(key, mut documents): (&str, Vec<DocId>)| {
        documents.sort_by_key(|doc| index.path_bytes(*doc));
        let tag = &key[start.len()..];
        let written = index.stored(documents[0])?.into_meta()?.tags.into_iter().find(|written| fold(written) == tag);
        Ok((written.unwrap_or_else(|| tag.into()), documents))
    };
    index.labelled(&start)?.into_iter().map(as_written).collect()
}

/// A subfolder or a tag, with the number of documents in it and below it.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Branch {
    /// Its levels, parted by `/`.
    pub path: DocPath,
    /// How many documents it holds, at any depth.
    pub documents: usize,
}

/// Every level of the names, parents first, each counting the documents below it once.
pub(crate) fn tree(leaves: impl IntoIterator<Item = (DocPath, Vec<DocId>)>) -> Vec<Branch> {
    let mut branches = BTreeMap::<Vec<Vec<u8>>, Vec<DocId>>::new();
    for (path, documents) in leaves {
        let levels: Vec<_> = path.as_bytes().split(|b| *b == b'/').map(<[u8]>::to_vec).collect();
        (1..=levels.len()).for_each(|depth| branches.entry(levels[..depth].to_vec()).or_default().extend(&documents));
    }
    let branch = |(levels, mut documents): (Vec<Vec<u8>>, Vec<DocId>)| {
        documents.sort_unstable();
        documents.dedup();
        Branch { path: DocPath::from_bytes(&levels.join(&b'/')), documents: documents.len() }
    };
    branches.into_iter().map(branch).collect()
}
