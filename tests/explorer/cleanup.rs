//! The Duplicates view and the trash.

use std::fs;

use crate::pty::*;
use crate::support::{Notes, PROGRAM};

const TEXT: &str = "Wedge the clay for five minutes, centre it with wet hands,\nthen pull the wall upward in three slow passes and trim the rim.\n";

fn copies() -> (Notes, String) {
    let edited = TEXT.replace("three", "four");
    (Notes::new(&[("a.md", TEXT), ("a copy.md", &edited), ("other.md", "Oil the chain.")]), edited)
}

/// With the copy selected and its difference shown.
fn at_the_copy(mut tty: Tty) -> Tty {
    tty.send(F[2]).see("- a copy.md");
    tty
}

fn read(notes: &Notes, path: &str) -> Option<String> {
    fs::read_to_string(notes.path(path)).ok()
}

#[test]
fn a_copy_moves_to_the_trash_after_a_question_and_undo_brings_it_back() {
    let (notes, edited) = copies();
    let mut tty = at_the_copy(Tty::explore(&notes));
    assert!(tty.cell("four").inverse() && !tty.cell("slow").inverse());
    tty.send(DELETE).see("1 of its 24 words (5%) are in no other copy");
    tty.send("n").lose("Move to");
    assert!(!notes.path(".trash").exists());

    tty.send(DELETE).see("a.md stays");
    tty.send("\r").see("No duplicates");
    assert_eq!((read(&notes, "a copy.md"), read(&notes, ".trash/a copy.md")), (None, Some(edited.clone())));
    tty.send(F[9]).see("▌  a copy.md");
    assert_eq!((read(&notes, "a copy.md"), read(&notes, ".trash/a copy.md")), (Some(edited), None));
}

#[test]
fn neither_the_trash_nor_undo_overwrites_a_file() {
    let (notes, edited) = copies();
    notes.write(".trash/a copy.md", "older");
    let mut tty = at_the_copy(Tty::explore(&notes));
    tty.send(DELETE).send("y").see("Moved to .trash/a copy 2.md");
    notes.write("a copy.md", "newer");
    tty.send(F[9]).see("exists again");
    let contents = [".trash/a copy.md", ".trash/a copy 2.md", "a copy.md"].map(|path| read(&notes, path).unwrap());
    assert_eq!(contents, ["older", &edited, "newer"]);
}

#[test]
fn nothing_moves_if_either_file_has_changed_since_it_was_shown() {
    for changed in ["a.md", "a copy.md"] {
        let (notes, _) = copies();
        let mut tty = at_the_copy(Tty::explore(&notes));
        tty.send(DELETE).see("Move to .trash/?");
        notes.write(changed, format!("{TEXT}Important."));
        tty.send("\r").see(&format!("{changed} has changed since it was shown"));
        assert!(notes.path("a copy.md").exists() && !notes.path(".trash").exists());
    }
}

#[test]
fn nothing_moves_through_a_link() {
    let (notes, _) = copies();
    fs::rename(notes.path("a.md"), notes.outside("real.md")).unwrap();
    std::os::unix::fs::symlink(notes.outside("real.md"), notes.path("a.md")).unwrap();
    let mut tty = at_the_copy(Tty::ready(command(&notes, PROGRAM, &["--follow"])));
    tty.send(DELETE).send("\r").see("a.md is reached through a link");
    assert!(notes.path("a copy.md").exists());

    let (notes, _) = copies();
    std::os::unix::fs::symlink(notes.outside("home"), notes.path(".trash")).unwrap();
    at_the_copy(Tty::explore(&notes)).send(DELETE).send("\r").see(".trash is reached through a link");
    assert!(notes.path("a copy.md").exists());
}

#[test]
fn notes_on_one_template_are_never_offered_for_removal() {
    let notes = Notes::new(&[]);
    for (day, own) in [
        "mended the garden fence",
        "booked flights to Oslo",
        "practised cello scales daily",
        "filed last year's taxes",
        "painted our hallway green",
    ]
    .iter()
    .enumerate()
    {
        notes.write(format!("{day}.md"), format!("{TEXT}\n{own}\n"));
    }
    let mut tty = Tty::explore(&notes);
    tty.send(F[2]).see("template");
    tty.see("change 1/1");
    tty.send(DELETE).see("are not removed");
    assert!(!tty.text().contains("Move to"));
}

#[test]
fn the_threshold_and_edits_change_the_groups_and_a_dismissed_pair_stays_away() {
    let (notes, _) = copies();
    let mut tty = at_the_copy(Tty::explore(&notes));
    tty.send(&RIGHT.repeat(8)).see("No duplicates");
    tty.see("≥ 1.00");
    tty.send(&LEFT.repeat(8)).see("▌  a copy.md");
    notes.write("other copy.md", "Oil the chain.");
    tty.see("identical");
    tty.see("▌  a copy.md");
    tty.send("\x18").lose("a copy.md");
    assert_eq!(read(&notes, ".riffle/not-duplicates.txt").unwrap(), "a copy.md\ta.md\n");
    assert_eq!(notes.rows(&["dupes"]).len(), 1);
    tty.send(F[9]).see("▌  a copy.md");
    assert_eq!(read(&notes, ".riffle/not-duplicates.txt").unwrap(), "");
    // The question waits for the difference of the file that was just selected.
    tty.send(&format!("{UP}{DELETE}")).see("a copy.md stays");
}
