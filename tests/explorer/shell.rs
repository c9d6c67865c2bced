//! Living with a shell: the editor, --pick, job control and signals.

use std::fs;

use rustix::process::Signal;

use crate::pty::*;
use crate::support::{Notes, PROGRAM, eventually};

fn notes() -> Notes {
    Notes::new(&[("-a b; $(c).md", "first\n\nsecond\n\na heron wades"), ("other.md", "nothing")])
}

#[test]
fn the_editor_gets_its_arguments_the_line_and_every_key_and_its_save_shows() {
    let notes = notes();
    let editor = script(
        &notes,
        "vim",
        "printf '%s\\n' \"$@\" > ../arguments; echo ready; read -r typed; echo \" $typed\" >> \"$3\"",
    );
    let mut command = command(&notes, PROGRAM, &[]);
    command.env("VISUAL", format!("{editor} '--an option'"));
    command.env("EDITOR", "false");
    let mut tty = Tty::ready(command);
    // Enter follows the query at once, before its results can be in.
    tty.send("heron\r").see("ready");
    tty.assert_restored();
    assert_eq!(
        fs::read_to_string(notes.outside("arguments")).unwrap(),
        format!("--an option\n+5\n{}\n", notes.path("-a b; $(c).md").display())
    );
    tty.send("and then flies\n").see("│ a heron wades and then flies");
    tty.send(" ").see("❯ heron ");
}

#[test]
fn an_editor_that_cannot_start_is_named_and_the_explorer_goes_on() {
    let notes = notes();
    let mut command = command(&notes, PROGRAM, &["-q", "heron"]);
    command.env("EDITOR", "no-such-editor");
    let mut tty = Tty::ready(command);
    tty.send("\r").see("cannot start no-such-editor");
    tty.send(CTRL_U).send("nothing").see("▌other");
}

#[test]
fn a_web_page_opens_in_the_systems_viewer() {
    let notes = Notes::new(&[("page.html", "<p>heron</p>")]);
    script(&notes, "xdg-open", "echo \"$1\" > \"$HOME/opened\"");
    let mut command = command(&notes, PROGRAM, &[]);
    command.env("PATH", notes.root.parent().unwrap());
    let mut tty = Tty::ready(command);
    tty.send("\r");
    if cfg!(target_os = "linux") {
        eventually(Some(format!("{}\n", notes.path("page.html").display())), || {
            fs::read_to_string(notes.outside("opened")).ok()
        });
    }
}

#[test]
fn pick_prints_only_the_path_inside_a_command_substitution_and_escape_cancels() {
    let notes = notes();
    let shell = "picked=$(\"$RIFFLE\" --pick); echo \"<$?:$picked>\"; cat \"$picked\"";
    let mut tty = Tty::ready(command(&notes, "sh", &["-c", shell]));
    tty.send("heron\r").see("<0:./-a b; $(c).md>\nfirst");
    let mut tty = Tty::ready(command(&notes, "sh", &["-c", shell]));
    tty.send(ESCAPE).see("<1:>");
}

#[test]
fn suspending_gives_the_shell_its_terminal_and_fg_repaints() {
    let notes = notes();
    let mut tty = Tty::spawn(command(&notes, "sh", &["-i"]), 100, 30);
    tty.send("\"$RIFFLE\"\n").see("watching");
    tty.send("heron").see("hit 1/1");
    tty.send("\x1a").see("Stopped");
    tty.send("echo $((6 * 7))\n").see("42");
    tty.send("fg\n").see("hit 1/1");
    tty.send(CTRL_U).send("nothing").see("▌other");
}

#[test]
fn a_signal_restores_the_terminal() {
    for (signal, code) in [(Signal::TERM, 143), (Signal::INT, 130), (Signal::HUP, 129)] {
        let notes = notes();
        let mut tty = Tty::explore(&notes);
        tty.signal(signal);
        assert_eq!(tty.exit_code(), code);
        tty.assert_restored();
    }
}

#[test]
fn closing_the_terminal_ends_the_program() {
    use std::io::Read;
    let notes = notes();
    let pair = portable_pty::native_pty_system().openpty(Default::default()).unwrap();
    let mut child = pair.slave.spawn_command(command(&notes, PROGRAM, &[])).unwrap();
    let (mut reader, mut seen) = (pair.master.try_clone_reader().unwrap(), Vec::new());
    while !String::from_utf8_lossy(&seen).contains("Results") {
        let mut bytes = [0; 4096];
        let length = reader.read(&mut bytes).unwrap();
        assert!(length > 0);
        seen.extend(&bytes[..length]);
    }
    drop((reader, pair));
    eventually(true, || child.try_wait().unwrap().is_some());
}

#[test]
fn resizing_lays_the_panes_out_again() {
    let notes = notes();
    let tty = Tty::explore(&notes);
    tty.resize(60, 15);
    tty.lose("Keywords");
    tty.resize(3, 2);
    tty.resize(160, 45);
    tty.until("three columns", |screen| {
        text(screen).lines().nth(2).is_some_and(|line| line.contains("Results") && line.contains("Keywords"))
    });
}

#[test]
fn with_no_terminal_it_points_to_the_search_command() {
    notes().run(&[]).assert_refused(&["needs a terminal", "riffle search"]);
}
