//! The query's syntax. Every string parses: what is unfinished or odd is ignored or taken as text.

use std::ops::Range;

use super::dates;

pub(crate) const FILTER_NAMES: [&str; 5] = ["path", "ext", "title", "tag", "modified"];
const OPENING_QUOTES: [char; 6] = ['"', '“', '”', '＂', '「', '『'];
const CLOSING_QUOTES: [char; 6] = ['"', '“', '”', '＂', '」', '』'];

/// Alternatives joined by OR. A query is a list of these.
pub(super) type Clause<'a> = Vec<Atom<'a>>;

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Atom<'a> {
    pub is_negated: bool,
    /// Whether the user may still be typing it.
    pub is_open: bool,
    pub term: Term<'a>,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Term<'a> {
    Words(&'a str),
    Phrase(&'a str),
    Title(&'a str),
    Filter(Filter<'a>),
}

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Filter<'a> {
    Path(&'a str),
    Extensions(&'a str),
    Tag(&'a str),
    /// Seconds since 1970.
    Modified(Range<i64>),
}

pub(super) fn parse(query: &str) -> Vec<Clause<'_>> {
    let (mut clauses, mut joins) = (Vec::<Clause>::new(), false);
    let mut rest = query.trim_start();
    while !rest.is_empty() {
        let atom = take_atom(&mut rest);
        rest = rest.trim_start();
        match (atom, clauses.last_mut()) {
            (Some(Atom { term: Term::Words("OR"), is_negated: false, .. }), Some(_)) => joins = true,
            (Some(atom), Some(clause)) if std::mem::take(&mut joins) => clause.push(atom),
            (Some(atom), _) => clauses.push(vec![atom]),
            (None, _) => {}
        }
    }
    clauses
}

/// Always takes at least one character.
fn take_atom<'a>(rest: &mut &'a str) -> Option<Atom<'a>> {
    // `--force` and `->` are text.
    let excluded = rest.strip_prefix(['-', '－']).filter(|after| {
        after.starts_with(|c: char| c.is_alphanumeric() || "#＃".contains(c) || OPENING_QUOTES.contains(&c))
    });
    let whole = excluded.unwrap_or(rest);
    let filter = FILTER_NAMES.iter().find_map(|name| {
        let after = whole.split_at_checked(name.len()).filter(|(written, _)| written.eq_ignore_ascii_case(name))?.1;
        Some((*name, after.strip_prefix([':', '：'])?))
    });
    let body = filter.map_or(whole, |(_, value)| value);
    let quoted = body.strip_prefix(OPENING_QUOTES);
    let (value, after) = match quoted {
        Some(inside) => inside.split_once(CLOSING_QUOTES).map_or((inside, None), |(value, after)| (value, Some(after))),
        None => {
            // The quote of 3.5" opens nothing.
            let opens = |at: usize, c: char| {
                OPENING_QUOTES.contains(&c) && !(c == '"' && body[..at].ends_with(|c: char| c.is_ascii_alphanumeric()))
            };
            let end = body.char_indices().find(|(at, c)| c.is_whitespace() || opens(*at, *c));
            end.map_or((body, None), |(at, _)| (&body[..at], Some(&body[at..])))
        }
    };
    *rest = after.unwrap_or_default();
    let is_open = after.is_none() && !value.ends_with(char::is_whitespace);
    let tag = value
        .strip_prefix(['#', '＃'])
        .filter(|tag| tag.contains(char::is_alphabetic) && !tag.starts_with(['#', '!', '[']));
    let term = match filter.map(|(name, _)| name) {
        _ if value.trim().is_empty() => return None,
        Some("path") => Term::Filter(Filter::Path(value)),
        Some("ext") => Term::Filter(Filter::Extensions(value)),
        Some("title") => Term::Title(value),
        Some("tag") => Term::Filter(Filter::Tag(value.trim_start_matches(['#', '＃']))),
        Some(_) => match dates::parse(value, &jiff::ZonedDateTime::now()) {
            Some(range) => Term::Filter(Filter::Modified(range)),
            None if is_open && dates::may_become_one(value) => return None,
            None => Term::Words(&whole[..whole.len() - rest.len()]),
        },
        None if quoted.is_some() => Term::Phrase(value),
        None => tag.map_or(Term::Words(value), |tag| Term::Filter(Filter::Tag(tag))),
    };
    Some(Atom { is_negated: excluded.is_some(), is_open: is_open && excluded.is_none(), term })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_input_panics_or_loops() {
        let pieces = [
            "\"",
            "“",
            "」",
            "-",
            " ",
            "OR",
            "tag",
            "modified",
            "ſ",
            ":",
            "：",
            "#",
            "..",
            ">",
            "=",
            "9",
            "d",
            "锁",
            "\u{301}",
            "\t",
            "2026-",
            "99999999999",
        ];
        let mut random = fastrand::Rng::with_seed(4);
        for _ in 0..20_000 {
            let query: String = (0..random.usize(0..9)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            assert!(parse(&query).iter().all(|clause| !clause.is_empty()), "{query:?}");
        }
    }

    #[test]
    fn typing_on_never_changes_the_finished_part_of_a_query() {
        let atoms = [
            "kiln",
            "\"red kiln\"",
            "“乐观锁”",
            "-broken",
            "-\"a b\"",
            "path:\"my notes\"",
            "ext：md",
            "#a/b",
            "title:x",
            "modified:2026-01..2026-03",
            "缓存",
            "OR",
        ];
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..300 {
            let chosen: Vec<_> = (0..5).map(|_| atoms[random.usize(..atoms.len())]).collect();
            let query = chosen.join(" ") + " ";
            let whole = parse(&query).concat();
            for (end, _) in query.char_indices() {
                let typed = parse(&query[..end]).concat();
                let finished = typed.len().saturating_sub(1);
                assert_eq!(typed[..finished], whole[..finished], "{:?}", &query[..end]);
            }
        }
    }
}
