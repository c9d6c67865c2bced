//! The documents that pass a filter or lie in a scope.

use fixedbitset::FixedBitSet;

use super::matching::Searcher;
use super::query::Filter;
use super::request::Scope;
use crate::error::Checked;
use crate::folder::DocPath;
use crate::index::{DocId, Index, Label};
use crate::text::fold;

fn set_of(index: &Index, documents: impl Iterator<Item = DocId>) -> FixedBitSet {
    let mut set = FixedBitSet::with_capacity(index.capacity());
    set.extend(documents.map(DocId::index));
    set
}

pub(super) fn documents(searcher: Searcher, filter: &Filter, is_open: bool) -> Checked<FixedBitSet> {
    let index = &searcher.corpus.index;
    let passing = |test: &dyn Fn(DocId) -> bool| set_of(index, index.documents().filter(|doc| test(*doc)));
    Ok(match filter {
        Filter::Path(part) => {
            // With a slash in front of each path, `path:/work` means the folder at the top.
            let part = fold(&part.replace('\\', "/"));
            let part = part.strip_prefix('.').filter(|rest| rest.starts_with('/')).unwrap_or(&part);
            passing(&|doc| {
                let path = fold(&DocPath::text_of(index.path_bytes(doc)));
                path.contains(part) || part.strip_prefix('/').is_some_and(|top| path.starts_with(top))
            })
        }
        Filter::Extensions(list) => {
            let list = fold(list);
            let wanted: Vec<_> = list
                .split(',')
                .map(|extension| extension.trim_start_matches(['*', '.']))
                .filter(|e| !e.is_empty())
                .collect();
            passing(&|doc| wanted.is_empty() || wanted.contains(&DocPath::extension_of(index.path_bytes(doc)).as_str()))
        }
        Filter::Modified(range) => passing(&|doc| range.contains(&index.entry(doc).stamp.modified_seconds())),
        Filter::Tag(tag) => {
            let exact = tagged(index, tag, false)?;
            // Half a tag stands for the tags that it starts, until it is a tag itself.
            if is_open && exact.is_clear() { tagged(index, tag, true)? } else { exact }
        }
    })
}

/// The documents with a tag, or with one nested below it.
fn tagged(index: &Index, tag: &str, is_prefix: bool) -> Checked<FixedBitSet> {
    let wanted = Label::Tag(tag.trim_end_matches('/')).key();
    let is_wanted = |key: &str| is_prefix || key[wanted.len()..].bytes().next().is_none_or(|next| next == b'/');
    Ok(set_of(
        index,
        index.labelled(&wanted)?.into_iter().filter(|(key, _)| is_wanted(key)).flat_map(|(_, documents)| documents),
    ))
}

pub(super) fn in_scope(index: &Index, scope: &Scope) -> Checked<Option<FixedBitSet>> {
    Ok(Some(match scope {
        Scope::Everything => return Ok(None),
        Scope::Folder(folder) => set_of(index, index.under(folder)),
        Scope::Tag(tag) => tagged(index, tag, false)?,
        Scope::Documents(paths) => set_of(index, paths.iter().filter_map(|path| index.find(path))),
    }))
}
