//! Phrases, exclusions, alternatives, filters and sorting.

use std::fs::File;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use crate::NOTHING;
use crate::support::{Notes, column};

const DAY: Duration = Duration::from_secs(86_400);

fn write_dated(notes: &Notes, path: &str, text: &str, time: SystemTime) {
    notes.write(path, text);
    File::options().write(true).open(notes.path(path)).unwrap().set_modified(time).unwrap();
}

fn teas() -> Notes {
    Notes::new(&[
        ("home/black.txt", "black tea, green cup #drink"),
        ("shop/green.md", "# Sencha\n\ngreen tea #drink/hot"),
        ("shop/old stock.md", "---\ntags: [Drinks]\n---\nstale green tea, once sencha"),
        ("urn.md", "coffee urn `#drink`\n\n```\n#drink\n```"),
    ])
}

#[test]
fn a_phrase_is_strict() {
    let notes = teas();
    for query in ["\"green tea\"", "“green tea”", "＂green tea＂", "「green tea」", "\"green te"] {
        assert_eq!(notes.search(query)["total"], 2, "{query}");
        assert_eq!(notes.whole(query), ["shop/green.md", "shop/old stock.md"], "{query}");
    }
    assert_eq!(notes.ranked("\"cup green\""), NOTHING);
}

#[test]
fn a_phrase_may_be_all_stop_words() {
    let notes = Notes::new(&[("a.md", "It is what it is."), ("b.md", "What is it? Is it?")]);
    assert_eq!(notes.ranked("\"what it is\""), ["a.md"]);
}

#[test]
fn exclusions_are_strict() {
    let notes = teas();
    assert_eq!(notes.ranked("tea -stale -black"), ["shop/green.md"]);
    assert_eq!(notes.ranked("tea -\"green tea\""), ["home/black.txt"]);
    assert_eq!(notes.ranked("tea －path:shop"), ["home/black.txt"]);
    assert_eq!(notes.ranked("tea -#drink"), ["shop/old stock.md"]);
    assert_eq!(notes.ranked("-tea"), ["urn.md"]);
    assert_eq!(notes.whole("tea -sta").len(), 3, "an exclusion is never a prefix");
}

#[test]
fn or_takes_either_side() {
    let notes = teas();
    assert_eq!(notes.whole("black OR coffee"), ["home/black.txt", "urn.md"]);
    assert_eq!(notes.whole("tea black OR coffee"), ["home/black.txt"]);
    assert_eq!(notes.whole("ext:txt OR title:sencha"), ["home/black.txt", "shop/green.md"]);
    assert_eq!(notes.whole("black or coffee"), NOTHING);
}

#[test]
fn filters_narrow_by_path_extension_and_title() {
    let notes = teas();
    assert_eq!(notes.ranked("tea path:home"), ["home/black.txt"]);
    assert_eq!(notes.ranked("tea PATH：Home"), ["home/black.txt"]);
    assert_eq!(notes.ranked("path:\"old stock\""), ["shop/old stock.md"]);
    assert_eq!(notes.ranked("green ext:txt"), ["home/black.txt"]);
    assert_eq!(notes.whole("tea ext:.TXT,md").len(), 3);
    assert_eq!(notes.ranked("title:sencha"), ["shop/green.md"]);
    assert_eq!(notes.ranked("tea path:cellar"), NOTHING);
}

#[test]
fn a_tag_matches_those_nested_below_it_and_code_holds_none() {
    let notes = teas();
    for query in ["#drink", "tag:drink", "tag:#DRINK ", "＃drink", "tag：drink"] {
        assert_eq!(notes.whole(query), ["home/black.txt", "shop/green.md"], "{query}");
    }
    assert_eq!(notes.ranked("#drink/hot"), ["shop/green.md"]);
    assert_eq!(notes.ranked("tag:drinks"), ["shop/old stock.md"]);
    assert_eq!(notes.ranked("#hot "), NOTHING);
}

#[test]
fn modified_takes_dates() {
    let notes = Notes::new(&[]);
    // The last second of 2019, the first of 2020, and 15 March 2020.
    for (path, seconds) in [("a.md", 1_577_836_799), ("b.md", 1_577_836_800), ("c.md", 1_584_273_600)] {
        write_dated(&notes, path, "tea", UNIX_EPOCH + Duration::from_secs(seconds));
    }
    for (value, expected) in [
        ("2019", &["a.md"][..]),
        ("2020-03", &["c.md"]),
        ("2020-01-01", &["b.md"]),
        ("２０２０/１/１", &["b.md"]),
        (">2020-01-01", &["c.md"]),
        (">=2020", &["b.md", "c.md"]),
        ("<2020", &["a.md"]),
        ("2019-12..2020-02", &["a.md", "b.md"]),
        ("2020-02..", &["c.md"]),
    ] {
        assert_eq!(notes.whole(&format!("tea modified:{value}")), expected, "{value}");
    }
}

#[test]
fn modified_takes_ages() {
    let notes = Notes::new(&[]);
    for (path, days) in [("a.md", 0), ("b.md", 10), ("c.md", 500)] {
        write_dated(&notes, path, "tea", SystemTime::now() - DAY * days);
    }
    assert_eq!(notes.ranked("modified:7d"), ["a.md"]);
    assert_eq!(notes.ranked("modified:2w"), ["a.md", "b.md"]);
    assert_eq!(notes.ranked("modified:>1y"), ["c.md"]);
    assert_eq!(notes.ranked("modified:3d..1mo"), ["b.md"]);
}

#[test]
fn a_colon_that_names_no_filter_is_text() {
    let notes = Notes::new(&[("a.md", "error: disk full at 10:45, see std::fs"), ("b.md", "other")]);
    for query in ["error:disk", "10:45", "std::fs"] {
        assert_eq!(notes.whole(query), ["a.md"], "{query}");
    }
}

#[test]
fn unfinished_syntax_changes_nothing() {
    let notes = teas();
    for query in ["coffee \"", "coffee -", "coffee OR", "coffee path:", "coffee #", "coffee modified:2", "(coffee"] {
        assert_eq!(notes.whole(query), ["urn.md"], "{query}");
    }
}

#[test]
fn hits_sort_by_relevance_date_or_path() {
    let notes = Notes::new(&[]);
    for (path, text, days) in [("a.md", "tea cup lid", 5), ("b.md", "tea tea tea", 9), ("c.md", "tea tea cup", 1)] {
        write_dated(&notes, path, text, SystemTime::now() - DAY * days);
    }
    let sorted = |order| column(&notes.json(&["search", "--sort", order, "tea"])["hits"], "path");
    assert_eq!(sorted("relevance"), ["b.md", "c.md", "a.md"]);
    assert_eq!(sorted("date"), ["c.md", "a.md", "b.md"]);
    assert_eq!(sorted("path"), ["a.md", "b.md", "c.md"]);
}
