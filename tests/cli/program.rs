//! Exit status, messages and forms of output.

use std::io::Read;

use crate::support::{Notes, Ran, column};

const COMMANDS: [&[&str]; 8] = [
    &["search", "plum"],
    &["keywords"],
    &["similar"],
    &["dupes"],
    &["summary"],
    &["suggest"],
    &["topics"],
    &["vectors"],
];

fn fruit() -> Notes {
    Notes::new(&[("a.md", "# Jam\n\nplum plum plum"), ("sub/b c.md", "one\ntwo\nplum and pear")])
}

#[test]
fn the_exit_status_tells_found_from_not_found() {
    let notes = fruit();
    assert_eq!(notes.run(&["search", "plum"]).code, Some(0));
    assert_eq!(notes.run(&["dupes"]).code, Some(1));
    let ran = notes.run(&["search", "--json", "zzzzzz"]);
    let row = &ran.rows()[0];
    assert!(ran.code == Some(1) && row["query"] == "zzzzzz" && row["total"] == 0 && row["hits"].is_array(), "{ran:?}");
}

#[test]
fn every_command_finds_nothing_in_an_empty_folder() {
    let notes = Notes::new(&[]);
    for command in COMMANDS {
        assert_eq!(notes.run(command).code, Some(1), "{command:?}");
    }
    assert_eq!(notes.json(&["index"])["documents"], 0);
}

#[test]
fn a_mistake_gets_one_line_that_names_it() {
    let notes = fruit();
    for (arguments, parts) in [
        (&["search", "-C", "absent", "x"][..], &["absent"][..]),
        (&["search", "-C", "a.md", "x"], &["a.md"]),
        (&["search", "--colour", "x"], &["--colour"]),
        (&["search"], &["QUERY"]),
        (&["search", "-n", "few", "x"], &["few"]),
        (&["vectors", "--tf", "cubic"], &["cubic", "bm25"]),
        (&["vectors", "--min-df", "1.5"], &["1.5"]),
        (&["dupes", "--threshold", "2"], &["--threshold"]),
        (&["keywords", "absent.md"], &["absent.md"]),
        (&["similar", "sub"], &["sub", "folder"]),
        (&["index", "--exclude", "{a"], &["{a"]),
        (&["index", "--rebuild", "--forget"], &["--forget"]),
    ] {
        notes.run(arguments).assert_refused(parts);
    }
}

#[test]
fn the_home_folder_is_indexed_only_when_named() {
    let notes = fruit();
    let at_home = |arguments| Ran::of(notes.command(arguments).env("HOME", &notes.root));
    at_home(&["search", "plum"]).assert_refused(&["only when named"]);
    assert_eq!(at_home(&["search", "-C", ".", "plum"]).code, Some(0));
}

#[test]
fn paths_are_relative_to_the_folder_and_files_to_the_shell() {
    let notes = fruit();
    let ran = Ran::of(notes.command(&["keywords", "--json", "-C", "..", "b c.md"]).current_dir(notes.path("sub")));
    assert_eq!(ran.rows()[0]["path"], "sub/b c.md");
}

#[test]
fn a_limit_shortens_the_list_but_not_the_total() {
    let results = fruit().json(&["search", "-n", "1", "plum"]);
    assert!(results["total"] == 2 && column(&results["hits"], "title") == ["Jam"], "{results}");
}

#[test]
fn paths_print_in_forms_that_other_programs_take() {
    let notes = fruit();
    assert_eq!(notes.run(&["search", "-l", "plum"]).out, "a.md\nsub/b c.md\n");
    assert_eq!(notes.run(&["search", "-0", "plum"]).out, "a.md\0sub/b c.md\0");
    assert_eq!(notes.run(&["search", "-l", "-C", "sub", "plum"]).out, "sub/b c.md\n");
    let line = notes.run(&["search", "--quickfix", "pear"]).out;
    assert!(line.starts_with("sub/b c.md:3:") && line.ends_with("plum and pear\n"), "{line}");
    notes.write("-rf.md", "quince");
    assert_eq!(notes.run(&["search", "-l", "quince"]).out, "./-rf.md\n");
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let notes = Notes::new(&[("a.md", &(0..20_000).map(crate::random::word).collect::<Vec<_>>().join(" "))]);
    let mut child = notes.command(&["vectors"]).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
    let ran = Ran::from(child.wait_with_output().unwrap());
    assert_eq!((ran.code, ran.err.as_str()), (Some(0), ""));
}

#[test]
fn each_line_of_standard_input_gets_one_answer() {
    let input = format!("plum\r\n\n{}\npear", "x".repeat(50_000));
    let ran = fruit().run_with_input(&["search", "--json", "-"], &input);
    let rows: Vec<serde_json::Value> = ran.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(Vec::from_iter(rows.iter().map(|row| row["total"].as_u64().unwrap())), [2, 2, 0, 1]);
    assert!(rows[0]["query"] == "plum" && rows[2]["error"].is_string() && ran.code == Some(2));
}

#[test]
fn help_completions_and_the_manual_name_every_command_and_build_no_index() {
    let notes = fruit();
    for arguments in
        [&["--help"][..], &["man"], &["completions", "bash"], &["completions", "zsh"], &["completions", "fish"]]
    {
        let ran = notes.run(arguments);
        assert!(ran.code == Some(0) && COMMANDS.iter().all(|command| ran.out.contains(command[0])), "{arguments:?}");
    }
    assert_eq!(notes.run(&["man"]).out.matches("\\-\\-hidden").count(), 1, "a shared option is described once");
    assert!(notes.cache_files().is_empty());
}

#[cfg(unix)]
#[test]
fn escape_sequences_never_reach_the_output() {
    let nasty = "\x1b]0;owned\x07\x1b[2J\u{9b}31m\u{202e}\x08";
    let text = format!("---\ntags: [\"t{nasty}\"]\n---\n# plum {nasty} jam\n\nplum{nasty}pear is ripe {nasty} today.");
    let notes = Notes::new(&[(&format!("d{nasty}/a{nasty}.md"), &text), (&format!("d{nasty}/b\r.md"), &text)]);
    notes.write(format!("{nasty}.ipynb"), format!("{{\"cells\": \"{nasty}\"}}"));
    let others: [&[&str]; 3] = [&["index"], &["search", "--explain", "plum", nasty], &["keywords", nasty]];
    let mut all: Vec<_> =
        COMMANDS.into_iter().chain(others).flat_map(|c| [c.to_vec(), [c, &["--json"]].concat()]).collect();
    all.extend([vec!["search", "-l", "plum"], vec!["search", "--quickfix", "plum"], vec!["--tf", nasty]]);
    for arguments in all {
        let Ran { out, err, .. } = notes.run(&arguments);
        let printed = out + &err;
        assert!(!printed.is_empty(), "{arguments:?}");
        assert!(
            !printed.contains(|c: char| c.is_control() && c != '\n' || c == '\u{202e}'),
            "{arguments:?}: {printed:?}"
        );
    }
}

#[cfg(unix)]
#[test]
fn long_work_shows_a_progress_bar_on_a_terminal_only() {
    use std::sync::{Arc, Mutex};

    let notes = Notes::new(&[]);
    let mut random = fastrand::Rng::with_seed(1);
    let text = crate::random::prose(&mut random, 500);
    for number in 0..300 {
        notes.write(format!("{number}.md"), format!("{text} {number}"));
    }
    // The output is never read, so the work lasts until the bar has been seen.
    let mut command = portable_pty::CommandBuilder::new("sh");
    command.args(["-c", "\"$0\" vectors | sleep 60", crate::support::PROGRAM]);
    command.cwd(&notes.root);
    command.env("TERM", "xterm");
    notes.environment().into_iter().for_each(|(name, value)| command.env(name, value));
    let terminal = portable_pty::native_pty_system().openpty(Default::default()).unwrap();
    let mut child = terminal.slave.spawn_command(command).unwrap();
    let (mut screen, shown) = (terminal.master.try_clone_reader().unwrap(), Arc::new(Mutex::new(Vec::new())));
    let collected = Arc::clone(&shown);
    std::thread::spawn(move || {
        let mut bytes = [0; 4096];
        while let Ok(length @ 1..) = screen.read(&mut bytes) {
            collected.lock().unwrap().extend(&bytes[..length]);
        }
    });
    crate::support::eventually(true, || shown.lock().unwrap().contains(&b'%'));
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(notes.run(&["index", "--rebuild"]).err, "");
}
