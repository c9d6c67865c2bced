//! Whole screens. After a change on purpose, `INSTA_UPDATE=always cargo test` records them again.

use std::time::{Duration, SystemTime};

use crate::pty::*;
use crate::support::{Notes, PROGRAM, tree};

const KILN: &str = "---\ntags: [pottery]\n---\n# Kiln firing\n\nFire the kiln *slowly* to **cone six**, and see [[Glaze]].\n\n\
    > Never open a hot kiln.\n\n- [x] load\n- [ ] fire\n  1. candle\n\n| Stage | Hours |\n|---|--:|\n| bisque | 9 |\n\n```\nramp 60\n```\n";
const CACHE: &str = "# 缓存\n\n## 缓存雪崩\n\n大量的键同时过期，请求会直接落到数据库上。要避免缓存雪崩，可以错开过期时间，也可以提前预热。\n";

fn notes() -> Notes {
    let notes = Notes::new(&[
        ("pottery/Kiln.md", KILN),
        ("pottery/Glaze.md", "# Glaze\n\nStir the glaze, and wipe the foot before the kiln."),
        ("backend/缓存.md", CACHE),
        ("backend/缓存 (1).md", &CACHE.replace("直接", "全部")),
        ("backend/限流.md", "# 限流\n\n限制请求的速度，防止雪崩压垮数据库。"),
    ]);
    let three_days_ago = SystemTime::now() - Duration::from_secs(80 * 3600);
    for file in tree(&notes.root).into_iter().filter(|path| path.is_file()) {
        std::fs::File::open(file).unwrap().set_modified(three_days_ago).unwrap();
    }
    notes
}

/// Waits for the recorded screen, since its panes fill one by one, and then compares.
#[track_caller]
fn assert_screen(name: &str, tty: &Tty) {
    let file = format!("{}/tests/explorer/snapshots/explorer__screens__{name}.snap", env!("CARGO_MANIFEST_DIR"));
    let recorded = std::fs::read_to_string(file).unwrap_or_default();
    for _ in 0..if recorded.is_empty() { 100 } else { 1000 } {
        if tty.text().trim().lines().count() > 3 && recorded.trim_end().ends_with(tty.text().trim()) {
            break;
        }
        std::thread::sleep(Duration::from_millis(20));
    }
    insta::with_settings!({ omit_expression => true }, { insta::assert_snapshot!(name, tty.text()) });
}

fn start(notes: &Notes, query: &str, language: &str, (columns, rows): (u16, u16)) -> Tty {
    assert_eq!(notes.run(&["index"]).code, Some(0));
    let mut command = command(notes, PROGRAM, &["-q", query]);
    command.env("LANG", language);
    Tty::spawn(command, columns, rows)
}

#[test]
fn browsing_at_80x24() {
    assert_screen("browsing", &start(&notes(), "", "C", (80, 24)));
}

#[test]
fn markdown_at_160x45() {
    assert_screen("markdown", &start(&notes(), "kiln fir", "C", (160, 45)));
}

#[test]
fn chinese_at_80x24() {
    assert_screen("chinese", &start(&notes(), "缓存雪崩", "zh_CN.UTF-8", (80, 24)));
}

#[test]
fn small_at_60x15() {
    assert_screen("small", &start(&notes(), "雪崩", "C", (60, 15)));
}

#[test]
fn help_at_120x40() {
    let notes = notes();
    let mut tty = start(&notes, "zzzz", "C", (120, 40));
    tty.see("Nothing matches");
    assert_screen("help", tty.send(F[1]));
}

#[test]
fn an_empty_folder_says_what_to_do() {
    assert_screen("empty", &start(&Notes::new(&[]), "", "C", (80, 24)));
}
