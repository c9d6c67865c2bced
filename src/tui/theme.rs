//! Styles and language. Colours come from the terminal's own palette, so they suit light and dark.

use ratatui::style::{Color, Modifier, Style};

use crate::settings::interface::{Colored, Interface, Language};

pub(super) const FAINT: Style = Style::new().add_modifier(Modifier::DIM);
pub(super) const STRONG: Style = Style::new().add_modifier(Modifier::BOLD);

/// What the environment asks of the looks.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Locale {
    pub is_chinese: bool,
    pub has_no_color: bool,
}

impl Locale {
    pub fn of_environment() -> Self {
        let set = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
        let locale = ["LC_ALL", "LC_MESSAGES", "LANG"].into_iter().find_map(set);
        Self {
            is_chinese: locale.is_some_and(|locale| locale.starts_with("zh")),
            has_no_color: set("NO_COLOR").is_some(),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Theme {
    pub accent: Style,
    pub matched: Style,
    pub heading: Style,
    pub link: Style,
    pub code: Style,
    pub warning: Style,
    pub added: Style,
    pub removed: Style,
    pub has_color: bool,
    is_chinese: bool,
}

impl Theme {
    pub fn new(interface: &Interface, locale: Locale) -> Self {
        let style = |part, default| match locale.has_no_color {
            true => Style::new(),
            false => Style::new().fg(interface.colors.get(&part).map_or(default, |color| color.0)),
        };
        // Without colour, a match must still differ from a heading.
        let emphasis = if locale.has_no_color { Modifier::BOLD | Modifier::UNDERLINED } else { Modifier::BOLD };
        Self {
            accent: style(Colored::Accent, Color::Cyan),
            matched: style(Colored::Match, Color::Magenta).add_modifier(emphasis).remove_modifier(Modifier::DIM),
            heading: style(Colored::Heading, Color::Blue).add_modifier(Modifier::BOLD),
            link: style(Colored::Link, Color::Cyan),
            code: style(Colored::Code, Color::Green),
            warning: style(Colored::Warning, Color::Red),
            added: style(Colored::Added, Color::Green),
            removed: style(Colored::Removed, Color::Red),
            has_color: !locale.has_no_color,
            is_chinese: interface.language.map_or(locale.is_chinese, |language| language == Language::Chinese),
        }
    }

    /// The words in the user's language.
    pub fn say<T>(&self, english: T, chinese: T) -> T {
        if self.is_chinese { chinese } else { english }
    }
}
