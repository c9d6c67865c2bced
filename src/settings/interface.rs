//! The explorer's settings: language, colours and keys.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use ratatui::style::Color;
use serde::Deserialize;

use super::config::Config;

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Interface {
    /// None follows the locale.
    pub language: Option<Language>,
    pub mouse: bool,
    pub colors: Colors,
    /// Commands whose keys the user has replaced.
    pub keys: BTreeMap<Command, Keys>,
}

impl Interface {
    pub(super) fn new(user: &Config, folder: &Config) -> Self {
        Self {
            language: folder.language.or(user.language),
            mouse: user.mouse.or(folder.mouse).unwrap_or(true),
            colors: user.colors.iter().chain(&folder.colors).map(|(part, color)| (*part, *color)).collect(),
            keys: user.keys.clone(),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
pub(crate) enum Language {
    #[serde(rename = "en")]
    English,
    #[serde(rename = "zh")]
    Chinese,
}

pub(crate) type Colors = BTreeMap<Colored, NamedColor>;

/// The parts of the screen that have a colour.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Colored {
    Accent,
    Match,
    Heading,
    Link,
    Code,
    Warning,
    Added,
    Removed,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct NamedColor(pub Color);

impl TryFrom<String> for NamedColor {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        name.parse().map(Self).map_err(|_| {
            format!(
                "unknown colour `{name}`, expected black, red, green, yellow, blue, magenta, cyan, gray, white, \
                 one of those after `light-`, reset, \"0\" to \"255\", or \"#rrggbb\""
            )
        })
    }
}

/// Everything that a key can do.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Command {
    Up,
    Down,
    PageUp,
    PageDown,
    First,
    Last,
    NextPane,
    PreviousPane,
    NextView,
    Accept,
    Escape,
    Back,
    Forward,
    NextMatch,
    PreviousMatch,
    ScrollUp,
    ScrollDown,
    Zoom,
    Summary,
    Explain,
    Sort,
    Browse,
    Links,
    ClearQuery,
    OlderQuery,
    NewerQuery,
    NewNote,
    CopyPath,
    CopyLink,
    Trash,
    Undo,
    Dismiss,
    Looser,
    Stricter,
    Skipped,
    Help,
    Suspend,
    Quit,
}

/// One key, or a list of them.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(try_from = "toml::Value")]
pub(crate) struct Keys(pub Vec<Key>);

impl TryFrom<toml::Value> for Keys {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Self, String> {
        let key = |value: &toml::Value| value.as_str().ok_or("expected a key in quotes, or a list of them")?.parse();
        value
            .as_array()
            .map_or(std::slice::from_ref(&value), Vec::as_slice)
            .iter()
            .map(key)
            .collect::<Result<_, _>>()
            .map(Self)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Key {
    pub code: KeyCode,
    pub modifiers: KeyModifiers,
}

/// Each named key as it is written in settings and as it is shown.
const NAMED_KEYS: [(KeyCode, &str, &str); 15] = [
    (KeyCode::Up, "up", "↑"),
    (KeyCode::Down, "down", "↓"),
    (KeyCode::Left, "left", "←"),
    (KeyCode::Right, "right", "→"),
    (KeyCode::PageUp, "pageup", "PgUp"),
    (KeyCode::PageDown, "pagedown", "PgDn"),
    (KeyCode::Home, "home", "Home"),
    (KeyCode::End, "end", "End"),
    (KeyCode::Tab, "tab", "Tab"),
    (KeyCode::Enter, "enter", "Enter"),
    (KeyCode::Esc, "esc", "Esc"),
    (KeyCode::Delete, "delete", "Del"),
    (KeyCode::Insert, "insert", "Ins"),
    (KeyCode::Backspace, "backspace", "Bksp"),
    (KeyCode::Char(' '), "space", "Space"),
];
const MODIFIERS: [(KeyModifiers, &str, &str); 3] = [
    (KeyModifiers::CONTROL, "ctrl-", "^"),
    (KeyModifiers::ALT, "alt-", "Alt-"),
    (KeyModifiers::SHIFT, "shift-", "Shift-"),
];

impl From<KeyEvent> for Key {
    fn from(event: KeyEvent) -> Self {
        match event.code {
            KeyCode::BackTab => Self { code: KeyCode::Tab, modifiers: event.modifiers | KeyModifiers::SHIFT },
            KeyCode::Char(c) => Self { code: KeyCode::Char(c.to_ascii_lowercase()), modifiers: event.modifiers },
            code => Self { code, modifiers: event.modifiers },
        }
    }
}

impl FromStr for Key {
    type Err = String;

    fn from_str(written: &str) -> Result<Self, String> {
        let lower = written.to_lowercase().replacen('+', "-", usize::from(!written.ends_with('+')) * 3);
        let (mut rest, mut modifiers) = (lower.as_str(), KeyModifiers::NONE);
        while let Some((modifier, prefix, _)) = MODIFIERS.iter().find(|(_, prefix, _)| rest.starts_with(prefix)) {
            modifiers |= *modifier;
            rest = &rest[prefix.len()..];
        }
        let named = NAMED_KEYS.iter().find(|(_, name, _)| *name == rest).map(|(code, ..)| *code);
        let function = || rest.strip_prefix('f')?.parse().ok().filter(|n| (1..=24).contains(n)).map(KeyCode::F);
        // Typing always edits the query, so a character needs Ctrl or Alt.
        let is_typing = |code: &KeyCode| matches!(code, KeyCode::Char(_));
        let code = named.or_else(function).or_else(|| rest.parse().ok().map(KeyCode::Char));
        let code =
            code.filter(|code| !is_typing(code) || modifiers.intersects(KeyModifiers::CONTROL | KeyModifiers::ALT));
        if modifiers == KeyModifiers::CONTROL && matches!(code, Some(KeyCode::Char('i' | 'm' | '['))) {
            return Err(format!("terminals send `{written}` as tab, enter or esc; bind that instead"));
        }
        code.map(|code| Self { code, modifiers }).ok_or_else(|| {
            let names = NAMED_KEYS.map(|(_, name, _)| name).join(", ");
            format!("unknown key `{written}`, expected ctrl- or alt- with a character, f1 to f24, or one of {names}")
        })
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (_, _, shown) in MODIFIERS.iter().filter(|(modifier, ..)| self.modifiers.contains(*modifier)) {
            f.write_str(shown)?;
        }
        match (NAMED_KEYS.iter().find(|(code, ..)| *code == self.code), self.code) {
            (Some((_, _, shown)), _) => f.write_str(shown),
            (_, KeyCode::Char(c)) => write!(f, "{}", c.to_uppercase()),
            (_, code) => write!(f, "{code}"),
        }
    }
}
