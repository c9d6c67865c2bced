//! Which files are read, and text as people really save it.

use std::collections::BTreeMap;

use encoding_rs::{BIG5, GB18030, GBK, SHIFT_JIS, WINDOWS_1252};
use serde_json::Value;

use crate::NOTHING;
use crate::support::{Notes, column, marked};

pub fn utf16(text: &str) -> Vec<u8> {
    format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

/// Checks that just these files are listed, each with a reason that holds the given words.
#[track_caller]
pub fn assert_skipped(report: &Value, expected: &[(&str, &str)]) {
    let listed: BTreeMap<_, _> =
        column(&report["skipped"], "path").into_iter().zip(column(&report["skipped"], "reason")).collect();
    let is_listed = |(path, reason): &(&str, &str)| listed.get(*path).is_some_and(|given| given.contains(reason));
    assert!(listed.len() == expected.len() && expected.iter().all(is_listed), "{listed:#?}");
}

#[test]
fn text_is_read_in_each_encoding() {
    let (notes, text) = (Notes::new(&[]), "会议通知：请各位同事下周一上午到三楼参加培训。");
    notes.write("big5.txt", BIG5.encode("會議通知：請各位同事下週一上午到三樓參加培訓。").0);
    notes.write("bom.txt", format!("\u{FEFF}{text}"));
    notes.write("gb18030.txt", GB18030.encode(&format!("{text}𠮷")).0);
    notes.write("gbk.txt", GBK.encode(text).0);
    notes.write("utf16be.txt", utf16(text).chunks(2).flat_map(|unit| [unit[1], unit[0]]).collect::<Vec<_>>());
    notes.write("utf16le.txt", utf16(&format!("Notice\r\n{text}")));
    notes.write("cut.txt", &text.as_bytes()[..text.len() - 1]);
    notes.write("ja.txt", SHIFT_JIS.encode("あしたの午後は図書室でべんきょうします。").0);
    notes.write("fr.txt", WINDOWS_1252.encode("La réunion de février aura lieu à côté de l’église.").0);
    assert_eq!(notes.whole("参加培训").len(), 7, "{:?}", notes.whole("参加培训"));
    assert_eq!(notes.whole("べんきょう"), ["ja.txt"]);
    assert_eq!(marked(&notes.best("fevrier")), "février");
}

#[test]
fn lines_are_counted_alike_with_any_line_end_a_bom_and_an_upper_case_extension() {
    for end in ["\n", "\r\n", "\r"] {
        let text = "\u{FEFF}---\ntitle: Night train\ntags: rail, sleep\n---\n\n\nBoards at ten.\n".replace('\n', end);
        let hit = Notes::new(&[("TRIP.MD", &text)]).best("tag:sleep boards");
        assert!(hit["title"] == "Night train" && hit["line"] == 7, "{end:?}: {hit}");
    }
}

#[test]
fn tags_are_read_in_every_form() {
    let forms = [
        "tags: [rail, sleep]",
        "tags:\n  - rail\n  - sleep",
        "tags:\n- \"#sleep\"",
        "tags: rail sleep",
        "Tags: #rail #sleep",
        "tag: 'rail, sleep'",
        "tags: [2024, no, sleep]",
        "标签：铁路，sleep",
        "title: a: b: [\ntags: [sleep",
    ];
    let notes = Notes::new(&[("toml.md", "+++\ntags = [\"rail\", \"sleep\"]\n+++\n")]);
    for (number, form) in forms.iter().enumerate() {
        notes.write(format!("{number}.md"), format!("---\n{form}\n---\nbody"));
    }
    assert_eq!(notes.whole("tag:sleep ").len(), forms.len() + 1, "{:?}", notes.whole("tag:sleep "));
}

#[test]
fn a_title_comes_from_front_matter_a_heading_or_the_name() {
    for (text, title) in [
        ("---\ntitle: \"Say \\\"when\\\"\"\n---\n# Other\nbody", "Say \"when\""),
        ("---\ntitle: C#: a tour\n---\nbody", "C#: a tour"),
        ("---\ntitle: >\n  Two\n  lines\n---\nbody", "Two lines"),
        ("---\ntitle:\n---\n# A *bold* `plan`\nbody", "A bold plan"),
        ("Underlined\n===\nbody", "Underlined"),
        ("# Salt &amp; pepper\nbody", "Salt & pepper"),
        ("body\n\n```\n# comment\n```", "name"),
    ] {
        assert_eq!(Notes::new(&[("name.md", text)]).best("body")["title"], title);
    }
}

#[test]
fn a_leading_rule_or_unclosed_front_matter_loses_no_text() {
    let notes = Notes::new(&[("a.md", "---\n**todo**: { finch\n---\nwren"), ("b.md", "---\ntitle: finch\n\nwren")]);
    assert_eq!(notes.whole("finch wren"), ["a.md", "b.md"]);
}

#[test]
fn any_text_file_is_read_and_binaries_are_only_counted() {
    let notes = Notes::new(&[("LICENSE", "wren"), ("a.org", "* wren"), ("b.rs", "fn wren() {}"), ("c.diary", "wren")]);
    for path in ["photo.PNG", "program", "fake.md"] {
        notes.write(path, b"\x7f\0\0\0\x01wren\0\0");
    }
    assert_eq!(notes.whole("wren"), ["LICENSE", "a.org", "b.rs", "c.diary"]);
    let report = notes.json(&["index"]);
    assert_skipped(&report, &[("fake.md", "binary")]);
    assert!(report["documents"] == 4 && report["binaries"] == 2, "{report}");
}

#[test]
fn a_stray_zero_byte_does_not_cost_a_note() {
    assert_eq!(Notes::new(&[("a.md", "Pasted from a form:\0 one wren.")]).whole("pasted wren"), ["a.md"]);
}

#[test]
fn a_web_page_is_its_text() {
    let page = "<!doctype html>\n<title>Bird list</title>\n<style>.hawk {}</style><script>if (a<b) hawk()</script>\n\
                <!-- hawk -->\n<ul><li>one<li>two</ul>\n<p class=hawk>A na&iuml;ve <b>wr</b>en &#x9e1f;";
    let notes = Notes::new(&[("a.html", page)]);
    let hit = notes.best("\"naive wren\"");
    assert!(hit["title"] == "Bird list" && hit["line"] == 6, "{hit}");
    assert_eq!(notes.whole("鸟 one two "), ["a.html"]);
    assert_eq!(notes.ranked("hawk OR doctype "), NOTHING);
}

#[test]
fn a_notebook_is_its_cells() {
    let notebook = r##"{"cells": [
        {"cell_type": "markdown", "source": ["# Survey\n", "\u9e1f\u7c7b counts"]},
        {"cell_type": "code", "outputs": [{"data": {"image/png": "hawk"}}],
         "source": "plot(wrens)"}
    ], "nbformat": 4}"##;
    let notes = Notes::new(&[("a.ipynb", notebook), ("bad.ipynb", "{\"cells\": [")]);
    assert_eq!(notes.best("鸟类")["title"], "Survey");
    assert_eq!(notes.best("wrens")["line"], 4);
    assert_eq!(notes.ranked("hawk OR nbformat "), NOTHING);
    assert_skipped(&notes.json(&["index"]), &[("bad.ipynb", "damaged")]);
}

#[test]
fn the_folders_own_ignore_files_count_and_options_lift_them() {
    let notes =
        Notes::new(&[("../.gitignore", "*"), ("../.git/HEAD", ""), (".gitignore", "out/"), ("sub/.ignore", "c.md")]);
    for path in ["a.md", "out/b.md", "sub/c.md", ".dot/d.md", ".git/e.md", ".trash/f.md", ".riffle/g.md"] {
        notes.write(path, "wren");
    }
    let found = |options: &[&str]| notes.run(&[&["search", "-l", "--sort", "path", "wren"], options].concat()).out;
    assert_eq!(found(&[]), "a.md\n");
    assert_eq!(found(&["--hidden"]), ".dot/d.md\na.md\n");
    assert_eq!(found(&["--hidden", "--no-ignore"]), ".dot/d.md\na.md\nout/b.md\nsub/c.md\n");
    assert_eq!(found(&["--no-ignore", "--exclude", "a.*", "--exclude", "/out"]), "sub/c.md\n");
}

#[cfg(target_os = "linux")]
#[test]
fn names_that_are_not_utf8_stay_apart_and_print_exactly() {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;

    let notes = Notes::new(&[]);
    let names = [b"a\xfe.md", b"a\xff.md"].map(|name| OsStr::from_bytes(name));
    names.iter().for_each(|name| notes.write(name, "wren"));
    assert_eq!(notes.command(&["search", "-0", "wren"]).output().unwrap().stdout, b"a\xfe.md\0a\xff.md\0");
    let ran = crate::support::Ran::of(notes.command(&["similar", "--json"]).arg(names[0]));
    assert_eq!(column(&ran.rows()[0]["similar"], "path"), ["a\u{FFFD}.md"]);
}

#[cfg(unix)]
#[test]
fn links_lead_outside_only_with_follow_and_each_real_file_counts_once() {
    let notes = Notes::new(&[("a.md", "wren"), ("../away/b.md", "wren")]);
    for (link, target) in [
        ("out", "../away"),
        ("out2", "../away"),
        ("again.md", "a.md"),
        ("circle", "."),
        ("../away/back", "../notes"),
        ("dead.md", "absent"),
    ] {
        std::os::unix::fs::symlink(target, notes.path(link)).unwrap();
    }
    assert_eq!(notes.whole("wren"), ["a.md"]);
    assert_skipped(&notes.json(&["index"]), &[("out", "--follow"), ("out2", "--follow"), ("dead.md", "nowhere")]);
    assert_eq!(notes.run(&["search", "--follow", "-l", "--sort", "path", "wren"]).out, "a.md\nout/b.md\n");
    assert_eq!(column(&notes.json(&["similar", "--follow", "out/b.md"])["similar"], "path"), ["a.md"]);
}

#[cfg(unix)]
#[test]
fn a_pipe_is_listed_and_never_read() {
    let notes = Notes::new(&[("a.md", "wren")]);
    assert!(notes.program("mkfifo").arg("pipe.md").status().unwrap().success());
    assert_skipped(&notes.json(&["index"]), &[("pipe.md", "pipe")]);
    notes.run(&["keywords", "pipe.md"]).assert_refused(&["pipe.md"]);
}

#[cfg(unix)]
#[test]
fn what_cannot_be_read_is_listed_until_it_can() {
    let notes = Notes::new(&[("a.md", "wren"), ("b.md", "wren"), ("shut/c.md", "wren")]);
    let command = notes.unprivileged();
    let index_with = |mode| {
        for path in ["b.md", "shut"] {
            std::fs::set_permissions(notes.path(path), std::os::unix::fs::PermissionsExt::from_mode(mode)).unwrap();
        }
        crate::support::Ran::of(&mut command(&["index", "--json"])).rows().remove(0)
    };
    let (closed, open) = (index_with(0o000), index_with(0o755));
    assert_skipped(&closed, &[("b.md", "unreadable"), ("shut", "unreadable")]);
    assert_skipped(&open, &[]);
    assert!(closed["documents"] == 1 && open["documents"] == 3);
}
