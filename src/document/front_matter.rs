//! The block of properties at the top of a note. Each entry is read on its own, so that one line
//! of bad YAML costs nothing else.

use std::ops::Range;

use super::plain::push_text;
use super::{Meta, tidy_title};
use crate::text::{Role, Span};

/// The lines between the fences, and where the body starts.
fn block(text: &str) -> Option<(Range<usize>, usize)> {
    let mut lines = text.split_inclusive('\n').scan(0, |at, line| {
        *at += line.len();
        Some((*at - line.len()..*at, line.trim_end()))
    });
    let (opening, fence) =
        lines.find(|(_, line)| !line.is_empty()).filter(|(_, line)| matches!(*line, "---" | "+++"))?;
    let (closing, _) = lines.find(|(_, line)| *line == fence || *line == "...")?;
    // A note may simply start with a horizontal rule.
    let first = text[opening.end..closing.start].lines().find(|line| !line.trim().is_empty() && !line.starts_with('#'));
    first.is_some_and(|line| key_of(line).is_some()).then_some((opening.end..closing.start, closing.end))
}

pub(crate) fn body_start(text: &str) -> usize {
    block(text).map_or(0, |(_, body)| body)
}

/// The key of `key: value`, and the offset of the value.
fn key_of(line: &str) -> Option<(&str, usize)> {
    let (at, separator) = line.match_indices([':', '=', '：']).next()?;
    let key = line[..at].trim().trim_start_matches("- ").trim_matches(['"', '\'']);
    let is_key = !key.is_empty() && key.len() <= 60 && key.chars().all(|c| c.is_alphanumeric() || " _-.".contains(c));
    (is_key && !line[at..].starts_with("://")).then_some((key, at + separator.len()))
}

/// Reads the front matter into `meta` and `spans`, and says where the body starts.
pub(super) fn parse(text: &str, meta: &mut Meta, spans: &mut Vec<Span>) -> usize {
    let Some((block, body)) = block(text) else { return 0 };
    let mut entries: Vec<(String, Range<usize>)> = Vec::new();
    let mut at = block.start;
    for line in text[block].split_inclusive('\n') {
        let (key, end) = (key_of(line), at + line.len());
        let value = at + key.map_or(0, |(_, offset)| offset);
        push_text(spans, value..end, Role::Property, true);
        match (key.filter(|_| !line.starts_with([' ', '\t', '-'])), entries.last_mut()) {
            (Some((key, _)), _) => entries.push((key.to_lowercase(), value..end)),
            (None, Some((_, value))) => value.end = end,
            (None, None) => {}
        }
        at = end;
    }
    for (key, value) in entries {
        let value = text[value].trim_start_matches(' ');
        match key.as_str() {
            "title" | "标题" => meta.title = tidy_title(&scalar(value)),
            "aliases" | "alias" | "别名" => {
                meta.aliases.extend(list(value, false).iter().filter_map(|alias| tidy_title(alias)))
            }
            "tags" | "tag" | "标签" => {
                meta.tags.extend(list(value, true).iter().filter_map(|tag| tidy_title(tag.trim_start_matches('#'))));
            }
            _ => {}
        }
    }
    body
}

fn scalar(value: &str) -> String {
    // To YAML a `#` starts a comment; in an unquoted title or tag, people mean it.
    let is_plain = !value.starts_with(['"', '\'', '|', '>']);
    let parsed = if is_plain { None } else { serde_saphyr::from_str(value).ok() };
    parsed.unwrap_or_else(|| value.trim().to_owned())
}

fn list(value: &str, may_use_spaces: bool) -> Vec<String> {
    if let Ok(items) = serde_saphyr::from_str::<Vec<String>>(value)
        && !items.is_empty()
        && items.iter().all(|item| !item.is_empty())
    {
        return items.iter().flat_map(|item| item.split('，')).map(str::to_owned).collect();
    }
    let value = scalar(value);
    let is_comma = |c| ",，、;；\n".contains(c);
    let by_spaces = may_use_spaces && !value.contains(is_comma);
    let items = value.split(|c| is_comma(c) || by_spaces && c == ' ');
    let items = items.map(|item| item.trim().trim_start_matches("- ").trim_matches(['[', ']', '"', '\'', ' ']));
    items.filter(|item| !matches!(*item, "null" | "~" | "-")).map(str::to_owned).collect()
}
