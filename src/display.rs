//! Users' text made safe for a terminal, and small things that the commands and the explorer both show.

use std::borrow::Cow;

/// Characters that would move the cursor, start a command, or reverse the text around them.
pub(crate) fn is_unsafe(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{2028}' | '\u{2029}')
}

/// Text for one line, without its escape sequences.
pub(crate) fn safe(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unsafe) {
        return text.into();
    }
    let visible = strip_ansi_escapes::strip_str(text.replace(['\t', '\n', '\r'], " "));
    visible.replace(is_unsafe, "").into()
}

/// A file name, in which every character counts, so that unsafe ones are shown as stand-ins.
pub(crate) fn safe_name(name: impl ToString) -> String {
    name.to_string().replace(is_unsafe, "\u{FFFD}")
}

/// The text in stretches, each with whether it is marked.
pub(crate) fn stretches<'a>(text: &'a str, marks: &[std::ops::Range<usize>]) -> Vec<(&'a str, bool)> {
    let (mut all, mut at) = (Vec::new(), 0);
    for mark in marks {
        all.extend([(&text[at..mark.start], false), (&text[mark.clone()], true)]);
        at = mark.end;
    }
    all.push((&text[at..], false));
    all
}

/// `8,440`.
pub(crate) fn count(number: usize) -> String {
    indicatif::HumanCount(number as u64).to_string()
}

/// `3.2 kB`.
pub(crate) fn size(bytes: u64) -> String {
    match bytes {
        ..1000 => format!("{bytes} B"),
        1000..999_950 => format!("{:.1} kB", bytes as f64 / 1e3),
        _ => format!("{:.1} MB", bytes as f64 / 1e6),
    }
}

/// `2026-03-01`, in the local time zone.
pub(crate) fn date(seconds: i64) -> String {
    let local = |time: jiff::Timestamp| time.to_zoned_datetime(jiff::tz::TimeZone::system()).date().to_string();
    jiff::Timestamp::from_second(seconds).map_or_default(local)
}
