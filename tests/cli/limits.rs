//! Each limit refuses clearly, and what lies below it fits in bounded memory and time.

use crate::files::assert_skipped;
use crate::support::{Notes, PROGRAM, Ran};

/// Caps the heap and the processor time, which a loaded machine does not stretch. Quadratic work on
/// these inputs would take hours.
fn capped(notes: &Notes, mebibytes: usize, arguments: &[&str]) -> Ran {
    let script = format!("ulimit -d {}; ulimit -t 120; exec \"$0\" --json \"$@\"", mebibytes << 10);
    // Each thread's stack counts towards the cap.
    Ran::of(notes.program("sh").args(["-c", &script, PROGRAM]).args(arguments).env("RAYON_NUM_THREADS", "2"))
}

#[test]
fn a_file_above_its_limit_is_listed_without_being_read() {
    let notes = Notes::new(&[("a.md", "text")]);
    for (path, size) in [("big.log", (32 << 20) + 1), ("huge.md", 8 << 30), ("big.pdf", (256 << 20) + 1)] {
        notes.write(path, "text ".repeat(2000));
        std::fs::File::options().write(true).open(notes.path(path)).unwrap().set_len(size).unwrap();
    }
    let report = &capped(&notes, 200, &["index"]).rows()[0];
    assert_skipped(report, &[("big.log", "32 MiB"), ("huge.md", "text-mib"), ("big.pdf", "256 MiB")]);
    capped(&notes, 200, &["keywords", "huge.md"]).assert_refused(&["huge.md", "too large"]);
}

#[test]
fn the_size_limit_is_a_setting_and_exact() {
    let notes = Notes::new(&[("fits.txt", &" ".repeat(1 << 20)), ("over.txt", &" ".repeat((1 << 20) + 1))]);
    notes.configure("config.toml", "[limits]\ntext-mib = 1");
    assert_skipped(&notes.json(&["index"]), &[("over.txt", "1 MiB")]);
    notes.run_with_input(&["keywords", "-"], &" ".repeat(2 << 20)).assert_refused(&["too large"]);
    notes.configure("config.toml", "[limits]\ntext-mib = 2");
    assert_skipped(&notes.json(&["index"]), &[]);
}

#[test]
fn a_single_line_of_thirty_megabytes_is_searched() {
    let line = "uncharacteristically interdisciplinary counterrevolutionary ".repeat(500_000) + "needle";
    let hit = &capped(&Notes::new(&[("a.md", &line)]), 600, &["search", "needle"]).rows()[0]["hits"][0];
    assert!(
        hit["line"] == 1 && hit["snippet"].as_str().is_some_and(|text| text.len() < 1000 && text.contains("needle"))
    );
}

#[test]
fn deep_nesting_and_endless_runs_are_read() {
    let notes = Notes::new(&[]);
    let runs =
        [">", "> ", "[", "[[", "![", "(", "*a ", "- ", "`` `", "<div>", "&", "#", "#a/", "a://", "x", "aB", "\u{301}"];
    for (number, run) in runs.iter().enumerate() {
        notes.write(format!("{number}.md"), format!("needle\n\n{} end", run.repeat(100_000)));
    }
    notes.write("a.html", format!("needle {}", "<div><b><table>".repeat(100_000)));
    notes.write(
        "tags.md",
        format!("---\ntags: {0}\ntitle: \"{0}\naliases: {1}\n---\nneedle", "[".repeat(100_000), "{a: ".repeat(100_000)),
    );
    notes.write("a.ipynb", format!("{{\"cells\": [], \"metadata\": {}", "[".repeat(100_000)));
    assert_eq!(capped(&notes, 600, &["search", "-n", "100", "needle"]).rows()[0]["total"], runs.len() + 2);
    for command in ["keywords", "summary"] {
        assert_eq!(capped(&notes, 600, &[command]).rows().len(), runs.len() + 2);
    }
}

#[cfg(feature = "office")]
#[test]
fn an_archive_that_unpacks_to_gigabytes_costs_only_itself() {
    use std::io::{Cursor, Write};

    // Compressing gigabytes takes too long, so one compressed chapter is copied many times.
    let chapter =
        format!("<html xmlns='http://www.w3.org/1999/xhtml'><body><p>{}</p></body></html>", "a".repeat(16 << 20));
    let mut source = zip::ZipArchive::new(Cursor::new(crate::office::archive(&[("chapter", &chapter)]))).unwrap();
    let (mut book, mut items, mut spine) = (zip::ZipWriter::new(Cursor::new(Vec::new())), String::new(), String::new());
    for number in 0..200 {
        book.raw_copy_file_rename(source.by_index(0).unwrap(), format!("{number}.xhtml")).unwrap();
        items += &format!("<item id='c{number}' href='{number}.xhtml' media-type='application/xhtml+xml'/>");
        spine += &format!("<itemref idref='c{number}'/>");
    }
    for (name, content) in crate::office::book_parts(&items, &spine) {
        book.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        book.write_all(content.as_bytes()).unwrap();
    }
    let notes = Notes::new(&[("a.md", "text")]);
    notes.write("bomb.epub", book.finish().unwrap().into_inner());
    let report = &capped(&notes, 400, &["index"]).rows()[0];
    assert_skipped(report, &[("bomb.epub", "")]);
    assert_eq!(report["documents"], 1);
}

#[test]
fn a_query_is_answered_up_to_its_limit_and_refused_above() {
    let notes = Notes::new(&[("a.md", &"a b 锁 死锁 ".repeat(300))]);
    for piece in ["锁", "a ", "a OR ", "\"a b\"", "-a", "sisuo", "x"] {
        let query: String = piece.chars().cycle().take(4096).collect();
        assert_eq!(capped(&notes, 400, &["search", "--", &query]).rows()[0]["query"], query);
    }
    capped(&notes, 400, &["search", &"锁".repeat(4097)]).assert_refused(&["4097", "4096", "query-characters"]);
    notes.configure("config.toml", "[limits]\nquery-characters = 5000");
    assert_eq!(capped(&notes, 400, &["search", &"锁".repeat(4097)]).rows().len(), 1);
}
