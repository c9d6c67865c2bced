//! A new note, named after the query.

use super::{Effect, Model};
use crate::search::FILTER_NAMES;
use crate::{DocPath, Scope};

/// What no file system takes, and what would break a wikilink.
const NOT_IN_NAMES: &str = "/\\:*?\"<>|#[]^";

impl Model {
    pub(super) fn new_note(&mut self) -> Option<Effect> {
        let (folder, title) = self.folder_and_title();
        let name = title.replace(|c| NOT_IN_NAMES.contains(c), " ").split_whitespace().collect::<Vec<_>>().join(" ");
        let name = name.trim_start_matches(['.', '-', ' ']);
        let name = name[..name.floor_char_boundary(200)].trim_end_matches(['.', ' ']);
        if name.is_empty() {
            self.tell(
                self.looks
                    .theme
                    .say("Type the new note's name as the query first.", "请先在查询框里输入新笔记的名字。"),
            );
            return None;
        }
        // A second note of one name would take over the first one's links.
        let is_namesake = |path: &DocPath| {
            path.extension() == "md"
                && path.stem().to_lowercase() == name.to_lowercase()
                && folder.holds(path.as_bytes())
        };
        let existing = self.results.results.hits.iter().map(|hit| &hit.path).find(|path| is_namesake(path)).cloned();
        Some(Effect::NewNote {
            path: existing.unwrap_or_else(|| folder.to_path().join(format!("{name}.md")).as_path().into()),
            title,
        })
    }

    /// The query without its filters, and the folder that it or the scope names.
    fn folder_and_title(&self) -> (DocPath, String) {
        let known = |name: &str| {
            self.outline
                .folders
                .branches
                .iter()
                .map(|branch| &branch.path)
                .find(|path| path.text() == name.trim_matches('/'))
        };
        let (mut folder, mut words) =
            (if let Scope::Folder(folder) = &self.results.scope { Some(folder) } else { None }, Vec::new());
        for word in self.query.text().split_whitespace() {
            match word.split_once([':', '：']).filter(|(name, _)| FILTER_NAMES.contains(name)) {
                Some(("path", value)) => folder = known(value).or(folder),
                None if !word.starts_with(['#', '-']) || word == "-" => words.push(word),
                _ => {}
            }
        }
        let title = words.join(" ").replace(['"', '“', '”'], "");
        let placed = title.rsplit_once('/').and_then(|(above, name)| Some((known(above)?, name)));
        let (folder, title) = placed.map_or((folder, title.as_str()), |(above, name)| (Some(above), name));
        (folder.cloned().unwrap_or_default(), title.trim_end_matches(".md").into())
    }
}
