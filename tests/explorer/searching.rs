//! Typing, reading, and files that change underneath.

use std::fs;

use crate::pty::*;
use crate::support::{Notes, PROGRAM};

fn pottery() -> Notes {
    Notes::new(&[
        ("kiln.md", "# Kiln\n\nFire the kiln slowly to cone six."),
        ("glaze.md", "# Glaze\n\nStir the glaze, and wipe the foot before the kiln."),
        ("缓存.md", "# 缓存\n\n要避免缓存雪崩，可以错开过期时间。"),
    ])
}

#[test]
fn typing_ranks_a_saved_file_shows_up_and_quitting_restores_the_terminal() {
    let notes = pottery();
    let mut tty = Tty::explore(&notes);
    tty.send("kil").see("▌Kiln");
    tty.lose("缓存");
    notes.write("new/shelf.md", "# Shelf\n\nWash each kiln shelf.");
    tty.see("Wash each kiln shelf");
    tty.see("4 documents");
    fs::remove_dir_all(notes.path("new")).unwrap();
    tty.lose("Wash each");
    assert_eq!(tty.send(CTRL_C).exit_code(), 0);
    tty.assert_restored();
}

#[test]
fn the_selection_stays_on_its_document_through_new_files_saves_and_renames() {
    let notes = pottery();
    let mut tty = Tty::explore(&notes);
    tty.send("kiln ").see("▌Kiln");
    tty.send(DOWN).see("▌Glaze");
    (0..40).for_each(|number| notes.write(format!("{number}.md"), format!("# Kiln {number}\n\nkiln kiln")));
    tty.see("43 documents");
    notes.write("../draft", "# Glaze\n\nSieve the glaze twice, far from the kiln.");
    fs::rename(notes.outside("draft"), notes.path("glaze.md")).unwrap();
    tty.see("Sieve the glaze twice, far");
    tty.see("▌Glaze");
    fs::rename(notes.path("glaze.md"), notes.path("moved.md")).unwrap();
    tty.see("╭ moved.md");
    tty.see("▌Glaze");
}

#[test]
fn the_real_cursor_sits_at_the_caret_after_wide_characters() {
    let notes = pottery();
    let mut tty = Tty::explore(&notes);
    tty.send("雪崩a").see("❯ 雪崩a");
    tty.until("at the end", |screen| screen.cursor_position() == (1, 8) && !screen.hide_cursor());
    tty.send(LEFT).send(LEFT).until("between the two", |screen| screen.cursor_position() == (1, 5));
}

#[test]
fn matches_are_marked_with_colour_or_without() {
    let notes = pottery();
    let mut tty = Tty::explore(&notes);
    tty.send("slowly ").see("hit 1/1");
    assert_eq!(
        (tty.cell("slowly to").fgcolor(), tty.cell("to cone").fgcolor()),
        (vt100::Color::Idx(5), vt100::Color::Default)
    );

    let mut plain = command(&notes, PROGRAM, &["-q", "slowly "]);
    plain.env("NO_COLOR", "1");
    let tty = Tty::ready(plain);
    tty.see("hit 1/1");
    assert!(tty.cell("slowly to").underline());
    assert!(!tty.bytes().contains("38;"));
}

#[test]
fn rescues_and_the_reasons_for_a_score_are_named() {
    let notes = pottery();
    let mut tty = Tty::explore(&notes);
    tty.send("xuebeng").see("pinyin: 雪崩");
    tty.send(CTRL_U).send("galze ").see("spelling: glaze");
    tty.send(F[6]).see("100.0");
    tty.see("idf");
    tty.send(F[5]).see(" summary ╯");
}

#[test]
fn a_huge_file_opens_at_its_match_and_scrolls_to_both_ends() {
    let lines: String = (1..=60_000)
        .map(|number| format!("Line {number} of the log{}.\n\n", if number % 25_000 == 0 { " heron" } else { "" }))
        .collect();
    let notes = Notes::new(&[("log.md", &lines)]);
    let mut tty = Tty::explore(&notes);
    tty.send("heron").see("hit 1/2");
    tty.see("│ Line 25001 of");
    tty.send(F[3]).see("│ Line 50001 of");
    tty.send(F[4]).lose("Results");
    tty.send(END).see("│ Line 60000 of");
    // Far enough to leave the window that was laid out, twice.
    for _ in 0..200 {
        let before = tty.text();
        tty.send(PAGE_UP).until("scrolled", |screen| text(screen) != before);
    }
    tty.see("│ Line 57");
    tty.send("\x1b[H").see("│ Line 1 of");
}

#[test]
fn escape_sequences_in_files_names_and_pastes_never_reach_the_terminal() {
    let notes =
        Notes::new(&[("a\x1b]0;owned\x07.md", "# T\x1b[2Jitle\n\nheron \x1b]52;c;b3duZWQ=\x07 \u{9b}31m wades")]);
    let mut tty = Tty::explore(&notes);
    tty.send("\x1b[200~heron\x07\nwades\n\x1b[201~").see("❯ heron wades");
    tty.see("hit 1/2");
    let bytes = tty.bytes();
    assert!(!bytes.contains("\x1b]") && !bytes.contains(['\x07', '\u{9b}']), "{bytes:?}");
}

#[test]
fn escape_keeps_the_query_and_right_accepts_a_completion() {
    let notes = Notes::new(&[("a.md", "kiln #pottery/firing"), ("b.md", "kiln")]);
    let mut tty = Tty::explore(&notes);
    tty.send("kiln #po").see("❯ kiln #pottery");
    tty.send(RIGHT).send(" ").until("accepted", |screen| screen.cursor_position() == (1, 17));
    tty.send("\t").see("scroll");
    tty.send(ESCAPE).lose("scroll");
    tty.see("❯ kiln #pottery");
}

#[test]
fn nothing_is_drawn_while_nothing_changes() {
    let notes = pottery();
    let tty = Tty::explore(&notes);
    // Some whole second must pass in silence, with two of the watcher's ticks in it.
    crate::support::eventually(true, || {
        let before = tty.bytes().len();
        std::thread::sleep(std::time::Duration::from_millis(1100));
        tty.bytes().len() == before
    });
}

#[test]
fn saved_settings_apply_at_once_and_a_mistake_is_named() {
    let notes = pottery();
    let mut tty = Tty::explore(&notes);
    notes.configure("config.toml", "[keys]\nhelp = \"ctrl-t\"\n[colors]\naccent = \"red\"\n");
    tty.see("^T help");
    assert_eq!(tty.cell("riffle").fgcolor(), vt100::Color::Idx(1));
    notes.configure("config.toml", "\n[weighting]\ntf = \"square\"\n");
    tty.see("config.toml:3: unknown variant `square`, expected one of `raw`");
    tty.send("\x14").see("╭ Keys");
}

#[test]
fn skipped_files_are_counted_and_listed_with_reasons() {
    let notes = Notes::new(&[("a.md", "heron"), ("bad.md", "\0\0\0"), ("photo.png", "x")]);
    let mut tty = Tty::explore(&notes);
    tty.see("1 skipped");
    tty.send("\x1bs").see("zero bytes");
    tty.see("bad.md");
    tty.see("binary files, not read: 1");
}
