//! The one key table. It drives the keys, the footer, the help screen and the reference.

use crate::settings::interface::{Command, Interface, Key};
use Command::*;

/// Where a key works.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Section {
    Everywhere,
    Search,
    Duplicates,
}

pub(super) struct Binding {
    pub command: Command,
    pub section: Section,
    pub default_keys: &'static str,
    pub english: &'static str,
    pub chinese: &'static str,
}

const fn bind(
    section: Section,
    command: Command,
    default_keys: &'static str,
    english: &'static str,
    chinese: &'static str,
) -> Binding {
    Binding { command, section, default_keys, english, chinese }
}

#[rustfmt::skip]
pub(super) const BINDINGS: &[Binding] = &[
    bind(Section::Everywhere, Up, "up ctrl-p", "select the item above", "选择上一项"),
    bind(Section::Everywhere, Down, "down ctrl-n", "select the item below", "选择下一项"),
    bind(Section::Everywhere, PageUp, "pageup", "a page up", "上一页"),
    bind(Section::Everywhere, PageDown, "pagedown", "a page down", "下一页"),
    bind(Section::Everywhere, First, "ctrl-home", "to the top", "到开头"),
    bind(Section::Everywhere, Last, "ctrl-end", "to the end", "到末尾"),
    bind(Section::Everywhere, NextPane, "tab", "next pane", "下一个窗格"),
    bind(Section::Everywhere, PreviousPane, "shift-tab", "previous pane", "上一个窗格"),
    bind(Section::Everywhere, NextView, "f2", "Search, Duplicates, Topics", "切换搜索、重复、主题"),
    bind(Section::Everywhere, Accept, "enter", "edit, add the keyword, or go there", "编辑、添加关键词或跳转"),
    bind(Section::Everywhere, Escape, "esc", "step back; cancels --pick", "退回一步；取消 --pick"),
    bind(Section::Everywhere, Back, "alt-left ctrl-o", "back to before a jump", "后退"),
    bind(Section::Everywhere, Forward, "alt-right", "forward again", "前进"),
    bind(Section::Everywhere, NextMatch, "f3 ctrl-g", "next match or difference", "下一处匹配或差异"),
    bind(Section::Everywhere, PreviousMatch, "alt-g shift-f3", "previous match or difference", "上一处匹配或差异"),
    bind(Section::Everywhere, ScrollUp, "shift-up", "scroll the preview up", "向上滚动预览"),
    bind(Section::Everywhere, ScrollDown, "shift-down", "scroll the preview down", "向下滚动预览"),
    bind(Section::Everywhere, Zoom, "f4 alt-z", "zoom the preview", "放大预览"),
    bind(Section::Everywhere, CopyPath, "alt-c", "copy the path", "复制路径"),
    bind(Section::Everywhere, CopyLink, "alt-l", "copy a [[wikilink]]", "复制 [[双链]]"),
    bind(Section::Everywhere, ClearQuery, "ctrl-u", "clear the query", "清空查询"),
    bind(Section::Everywhere, Skipped, "alt-s", "list the skipped files", "列出跳过的文件"),
    bind(Section::Everywhere, Help, "f1", "list the keys", "按键帮助"),
    bind(Section::Everywhere, Suspend, "ctrl-z", "suspend", "挂起"),
    bind(Section::Everywhere, Quit, "ctrl-c ctrl-q", "quit", "退出"),
    bind(Section::Search, Summary, "f5", "show the summary", "显示摘要"),
    bind(Section::Search, Explain, "f6", "why this result", "为什么是这个结果"),
    bind(Section::Search, Sort, "ctrl-s", "sort by relevance, date or path", "按相关度、日期或路径排序"),
    bind(Section::Search, Browse, "ctrl-t", "folders and tags", "文件夹和标签"),
    bind(Section::Search, Links, "ctrl-l", "links and backlinks", "链接和反向链接"),
    bind(Section::Search, OlderQuery, "ctrl-r alt-up", "an earlier query that holds this", "上一条查询"),
    bind(Section::Search, NewerQuery, "alt-down", "a later query", "下一条查询"),
    bind(Section::Search, NewNote, "f7 alt-n", "new note named after the query", "以查询为名新建笔记"),
    bind(Section::Duplicates, Trash, "delete f8", "move the file to .trash/", "把文件移到 .trash/"),
    bind(Section::Duplicates, Undo, "f9 alt-u", "undo the last move or mark", "撤销上一次移动或标记"),
    bind(Section::Duplicates, Dismiss, "ctrl-x", "mark the pair as not duplicates", "标记这一对不是重复"),
    bind(Section::Duplicates, Looser, "left", "ask for less overlap", "降低重合度阈值"),
    bind(Section::Duplicates, Stricter, "right", "ask for more overlap", "提高重合度阈值"),
];

/// The keys of each command, and what it does.
pub(crate) fn default_keys() -> Vec<(&'static str, &'static str)> {
    BINDINGS.iter().map(|binding| (binding.default_keys, binding.english)).collect()
}

/// The table with the user's changes. A key that the user has bound is taken from its default command.
pub(super) struct Keymap(Vec<(&'static Binding, Vec<Key>)>);

impl Keymap {
    pub fn new(interface: &Interface) -> Self {
        let is_taken = |key: &Key| interface.keys.values().any(|keys| keys.0.contains(key));
        let keys = |binding: &Binding| match interface.keys.get(&binding.command) {
            Some(own) => own.0.clone(),
            None => binding
                .default_keys
                .split(' ')
                .map(|key| key.parse().expect("the table is tested"))
                .filter(|key| !is_taken(key))
                .collect(),
        };
        Self(BINDINGS.iter().map(|binding| (binding, keys(binding))).collect())
    }

    pub fn command(&self, key: Key, section: Section) -> Option<Command> {
        let applies = |binding: &Binding| binding.section == section || binding.section == Section::Everywhere;
        self.0
            .iter()
            .find(|(binding, keys)| applies(binding) && keys.contains(&key))
            .map(|(binding, _)| binding.command)
    }

    pub fn keys(&self, command: Command) -> &[Key] {
        self.0.iter().find(|(binding, _)| binding.command == command).map_or(&[], |(_, keys)| keys)
    }

    /// The first key of a command, as shown; empty if it has none.
    pub fn name(&self, command: Command) -> String {
        self.keys(command).first().map_or_default(Key::to_string)
    }

    pub fn names(&self, command: Command) -> String {
        self.keys(command).iter().map(Key::to_string).collect::<Vec<_>>().join(" ")
    }
}
