//! Folders, tags, links, neighbours and topics, and the way back from each.

use crate::pty::*;
use crate::support::{Notes, PROGRAM, eventually};

fn studio() -> Notes {
    Notes::new(&[
        ("pottery/kiln.md", "# Kiln\n\nFire the clay slowly. See [[Glaze]]. #craft/clay"),
        ("pottery/deep/glaze.md", "# Glaze\n\nDip the clay, then fire it."),
        ("baking/bread.md", "# Bread\n\nProof the dough slowly. [Oven](../oven.md) #food"),
        ("oven.md", "# Oven\n\nThe dough goes in hot."),
    ])
}

#[test]
fn a_folder_or_a_tag_becomes_the_scope_of_a_search() {
    let notes = studio();
    let mut tty = Tty::explore(&notes);
    tty.see("▸ pottery");
    tty.send("\x14").send(DOWN).send("\r").see("pottery/ ❯");
    tty.see("deep");
    tty.send("slowly").see("▌Kiln");
    tty.lose("Proof the");
    tty.send(ESCAPE).see("Proof the");
    tty.send("\x14\x14").see("▌▸ craft");
    tty.send("\r").see("#craft ❯ slowly");
    tty.lose("Proof the");
}

#[test]
fn back_and_forward_retrace_jumps_to_neighbours_links_and_keywords() {
    let notes = studio();
    let mut tty = Tty::explore(&notes);
    tty.send("kiln ").see("╭ pottery/kiln.md");
    tty.send("\t\t\t\r").see("╭ pottery/deep/glaze.md");
    tty.send("\x0c").see("← Kiln");
    tty.send("\r").see("→ Glaze");
    tty.send(ALT_LEFT).see("╭ pottery/deep/glaze.md");
    tty.send(ESCAPE).see("❯ kiln");
    tty.send(ALT_RIGHT).see("╭ pottery/deep/glaze.md");
    tty.see("← Kiln");
    tty.send("\x1b[Z\x1b[Z").see("add to query");
    tty.send("\r").see("❯ Glaze");
}

#[test]
fn a_topic_opens_as_a_list_of_its_documents() {
    let notes = Notes::new(&[]);
    for number in 0..3 {
        notes.write(format!("clay{number}.md"), format!("kiln glaze clay wheel{number}"));
        notes.write(format!("loaf{number}.md"), format!("dough oven crust flour{number}"));
    }
    notes.write("clay3.md", "kiln glaze clay");
    let mut tty = Tty::explore(&notes);
    tty.send(F[2]).send(F[2]).see("crust, dough, oven");
    tty.click("crust, dough").see("loaf2");
    tty.send("\r").see("crust, dough ❯");
    tty.see("╭ loaf");
    tty.lose("clay");
    tty.send(ESCAPE).see("╭ Topics");
}

#[test]
fn clicks_select_and_switch_views_and_the_wheel_moves() {
    let notes = studio();
    let mut tty = Tty::explore(&notes);
    tty.send("\x13").see("by path");
    tty.see("▌Bread");
    tty.click("Kiln").see("╭ pottery/kiln.md");
    tty.send("\x1b[<64;5;5M").see("▌Glaze");
    tty.click("Duplicates").see("No duplicates");
}

#[test]
fn the_query_names_a_new_note_and_is_remembered_once_it_led_somewhere() {
    let notes = studio();
    let start = || {
        let mut command = command(&notes, PROGRAM, &[]);
        command.env("EDITOR", script(&notes, "editor", "echo edited >> \"$1\""));
        Tty::ready(command)
    };
    let mut tty = start();
    tty.send("../raku: ideas").send(F[7]).see("edited");
    eventually("# ../raku: ideas\n\nedited\n".into(), || std::fs::read_to_string(notes.path("raku ideas.md")).unwrap());
    tty.send(CTRL_U).send("proof\r");
    eventually(true, || std::fs::read_to_string(notes.path("baking/bread.md")).unwrap().ends_with("edited\n"));
    tty.see("#foodedited");
    assert_eq!(tty.send(CTRL_C).exit_code(), 0);
    start().send("\x12").see("❯ proof");
}

#[test]
fn a_wikilink_is_sent_to_the_clipboard() {
    let notes = studio();
    let mut tty = Tty::explore(&notes);
    tty.send("oven ").see("▌Oven");
    tty.send("\x1bl").see("[[oven]]");
    assert!(tty.bytes().contains("\x1b]52;c;W1tvdmVuXV0="));
}

#[test]
fn a_new_note_leaves_filters_out_of_its_name_is_selected_and_never_shadows_another() {
    let notes = studio();
    let mut command = command(&notes, PROGRAM, &[]);
    command.env("EDITOR", script(&notes, "editor", "echo edited >> \"$1\""));
    let mut tty = Tty::ready(command);
    tty.see("▸ pottery");
    tty.send("path:baking rye bread").send(F[7]).see("╭ baking/rye bread.md");
    tty.send(CTRL_U).send("pottery/deep/釉料").send(F[7]).see("╭ pottery/deep/釉料.md");
    tty.see("│ edited");
    tty.send(CTRL_U).send("KILN").send(F[7]).see("clayedited");
    assert!(!notes.path("KILN.md").exists());
}

#[test]
fn a_cleared_query_comes_back_by_yank_and_from_the_history() {
    let notes = studio();
    let mut tty = Tty::explore(&notes);
    tty.send("proof dough").send(CTRL_U).send("\x19").see("❯ proof dough");
    tty.send(CTRL_U).send("clay").send(CTRL_U).send("dou").see("❯ dou ");
    tty.send("\x12").see("❯ proof dough");
}

#[test]
fn a_link_to_a_heading_opens_there() {
    let long = format!("# Kiln\n\n{}## Cone 6\n\nHold for ten minutes.", "Filler.\n\n".repeat(80));
    let notes = Notes::new(&[("a.md", "heron [how](kiln.md#cone-6)"), ("kiln.md", &long)]);
    let mut tty = Tty::explore(&notes);
    tty.send("heron\x0c").see("→ Kiln");
    tty.send("\r").see("│ Hold for ten minutes.");
}
