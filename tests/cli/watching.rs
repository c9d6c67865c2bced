//! A folder that is held open stays true, whatever happens to it.

use std::fs;
use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use fastrand::Rng;
use riffle::{Library, Notice, Watching};

use crate::random::{answers, difference, fresh_answers, note};
use crate::support::{Held, Notes, PATIENCE, eventually};

fn watch(notes: &Notes) -> Library {
    let library = Library::watch(&notes.root, &notes.options(), || {}).unwrap();
    assert!(library.wait(Some(PATIENCE)));
    library
}

fn paths(library: &Library) -> String {
    library.snapshot().paths().iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
}

fn rename(notes: &Notes, from: &str, to: &str) {
    fs::rename(notes.path(from), notes.path(to)).unwrap();
}

/// Many of these fail, since their source is missing or their target is in the way.
fn random_operation(notes: &Notes, random: &mut Rng) -> std::io::Result<()> {
    let mut folder = || notes.path(["a", "b", "a/c", "b/c", "a/c/d", "../away"][random.usize(..6)]);
    let (here, there) = (folder(), folder());
    let [file, other] = [&here, &there].map(|folder| folder.join(format!("n{}.md", random.usize(..5))));
    match random.usize(..20) {
        0..8 => notes.write(file, note(random)),
        8..10 => {
            notes.write(here.join(".save"), note(random));
            fs::rename(here.join(".save"), file)?;
        }
        10..12 => fs::File::options().append(true).open(file)?.write_all(b" kov")?,
        12 => fs::remove_file(file)?,
        13 => fs::rename(file, other)?,
        14 => drop(fs::copy(file, other)?),
        15..18 => fs::rename(here, there)?,
        18 => notes.write(here.join(".ignore"), ["", "n1.md", "c/"][random.usize(..3)]),
        _ => fs::remove_dir_all(here)?,
    }
    Ok(())
}

#[test]
fn after_random_operations_live_reopened_and_fresh_answers_agree() {
    for seed in 0..3 {
        let (notes, mut random) = (Notes::new(&[]), Rng::with_seed(seed));
        let library = watch(&notes);
        for _ in 0..6 {
            for _ in 0..60 {
                let _ = random_operation(&notes, &mut random);
                // Some operations fall into one burst of events, and others into its handling.
                std::thread::sleep(Duration::from_millis([0, 0, 1, 14][random.usize(..4)]));
            }
            let fresh = fresh_answers(&notes);
            eventually(None, || difference(&answers(&library), &fresh));
        }
        drop(library);
        let reopened = answers(&Library::open(&notes.root, &notes.options()).unwrap());
        assert_eq!(difference(&reopened, &fresh_answers(&notes)), None, "seed {seed}");
    }
}

#[test]
fn a_held_search_follows_saves_moves_and_deletions() {
    for arguments in [&[][..], &["--poll"]] {
        let notes = Notes::new(&[("a.md", "tide")]);
        let mut held = notes.hold(arguments);
        notes.write("b.md", "tide");
        held.expect("tide", &["a.md", "b.md"]);
        notes.write("b.md.new", "sand");
        rename(&notes, "b.md.new", "b.md");
        rename(&notes, "a.md", "c.md");
        held.expect("tide", &["c.md"]);
        held.expect("sand", &["b.md"]);
        fs::remove_file(notes.path("c.md")).unwrap();
        held.expect("tide", &[]);
    }
}

#[test]
fn the_status_says_how_changes_are_noticed() {
    let notes = Notes::new(&[]);
    assert_eq!(Library::open(&notes.root, &notes.options()).unwrap().status().watching, Watching::Off);
    assert_eq!(watch(&notes).status().watching, Watching::Events);
    notes.configure("config.toml", "[files]\npoll = true");
    assert_eq!(watch(&notes).status().watching, Watching::Polling);
}

#[test]
fn folders_moved_in_renamed_and_swapped_stay_watched() {
    let notes = Notes::new(&[("../away/deep/a.md", ""), ("old/z.md", "")]);
    let library = watch(&notes);
    rename(&notes, "../away", "in");
    eventually("in/deep/a.md old/z.md".into(), || paths(&library));
    rename(&notes, "in", "new");
    eventually("new/deep/a.md old/z.md".into(), || paths(&library));
    for (from, to) in [("new", "swap"), ("old", "new"), ("swap", "old")] {
        rename(&notes, from, to);
    }
    eventually("new/z.md old/deep/a.md".into(), || paths(&library));
    notes.write("old/deep/b.md", "");
    notes.write("new/y.md", "");
    eventually("new/y.md new/z.md old/deep/a.md old/deep/b.md".into(), || paths(&library));
    rename(&notes, "old", "../away");
    eventually("new/y.md new/z.md".into(), || paths(&library));
}

#[test]
fn a_changed_ignore_file_applies_at_once() {
    let notes = Notes::new(&[(".gitignore", "out/"), ("out/a.md", ""), ("src/b.md", "")]);
    let library = watch(&notes);
    notes.write(".gitignore", "b.md");
    eventually("out/a.md".into(), || paths(&library));
    notes.write("out/b.md", "");
    notes.write("out/c.md", "");
    eventually("out/a.md out/c.md".into(), || paths(&library));
    fs::remove_file(notes.path(".gitignore")).unwrap();
    eventually("out/a.md out/b.md out/c.md src/b.md".into(), || paths(&library));
}

#[test]
fn changed_word_lists_apply_at_once_and_a_mistake_keeps_the_last_good_settings() {
    let notes = Notes::new(&[("a.md", "乌龙奶茶 oak")]);
    let library = watch(&notes);
    let note = riffle::DocPath::from("a.md").into();
    let terms = || library.snapshot().vector(&note).unwrap().into_keys().collect::<Vec<_>>().join(" ");
    assert_eq!(terms(), "oak 乌龙 奶茶");
    notes.write(".riffle/dictionary.txt", "乌龙奶茶");
    eventually("oak 乌龙奶茶".into(), terms);
    notes.configure("stopwords.txt", "oak");
    eventually("乌龙奶茶".into(), terms);

    let is_warned = || library.status().notices.iter().any(|notice| notice.to_string().contains("config.toml:1"));
    notes.configure("config.toml", "[oops");
    eventually(true, is_warned);
    assert_eq!(terms(), "乌龙奶茶");
    notes.configure("config.toml", "");
    eventually(false, is_warned);
}

#[cfg(unix)]
#[test]
fn a_root_that_is_a_link_is_watched_wherever_it_points() {
    let notes = Notes::new(&[("a.md", "tide"), ("../other/z.md", "tide")]);
    std::os::unix::fs::symlink("notes", notes.outside("link")).unwrap();
    let mut held = notes.hold(&["-C", "../link"]);
    notes.write("b.md", "tide");
    held.expect("tide", &["a.md", "b.md"]);
    std::os::unix::fs::symlink("other", notes.outside("next")).unwrap();
    rename(&notes, "../next", "../link");
    held.expect("tide", &["z.md"]);
}

#[test]
fn a_root_that_is_deleted_and_made_again_is_watched_again() {
    let notes = Notes::new(&[("a.md", "")]);
    let library = watch(&notes);
    fs::remove_dir_all(&notes.root).unwrap();
    eventually(vec![Notice::FolderGone], || library.status().notices);
    // The quick rounds may get the same inode back before anyone has looked.
    for name in ["b.md", "c.md", "d.md", "e.md"] {
        notes.write(name, "");
        eventually(name.into(), || paths(&library));
        eventually(vec![], || library.status().notices);
        fs::remove_dir_all(&notes.root).unwrap();
        eventually(String::new(), || paths(&library));
    }
}

#[cfg(unix)]
#[test]
fn followed_links_are_watched() {
    let notes = Notes::new(&[("../away/deep/a.md", "tide"), ("../one.md", "tide")]);
    let mut held = notes.hold(&["--follow"]);
    std::os::unix::fs::symlink("../away", notes.path("in")).unwrap();
    std::os::unix::fs::symlink("../one.md", notes.path("one.md")).unwrap();
    held.expect("tide", &["in/deep/a.md", "one.md"]);
    notes.write("../away/b.md", "tide");
    held.expect("tide", &["in/b.md", "in/deep/a.md", "one.md"]);
    for text in ["sand", "reef"] {
        notes.write("../one.new", text);
        rename(&notes, "../one.new", "../one.md");
        held.expect(text, &["one.md"]);
    }
    fs::remove_file(notes.path("in")).unwrap();
    held.expect("tide", &[]);
}

#[cfg(target_os = "linux")]
#[test]
fn changes_are_found_after_the_event_queue_overflows() {
    use rustix::process::{Pid, Signal, kill_process};

    let notes = Notes::new(&[("old.md", "tide")]);
    let mut held = notes.hold(&[]);
    let queue: usize = fs::read_to_string("/proc/sys/fs/inotify/max_queued_events").unwrap().trim().parse().unwrap();
    kill_process(Pid::from_child(&held.child), Signal::STOP).unwrap();
    // Hidden files fill the queue without naming anything to look at. They take turns, since
    // equal events in a row count as one.
    let mut noise = [".x", ".y"].map(|name| fs::File::create(notes.path(name)).unwrap());
    (0..queue.min(1 << 20) + 100).for_each(|turn| noise[turn % 2].write_all(b".").unwrap());
    (0..2000).for_each(|number| notes.write(format!("{}/{number}.md", number % 20), "sand"));
    fs::remove_file(notes.path("old.md")).unwrap();
    kill_process(Pid::from_child(&held.child), Signal::CONT).unwrap();
    eventually(Some(2000), || held.ask("sand OR tide")["total"].as_u64());
    notes.write("7/late.md", "tide");
    held.expect("tide", &["7/late.md"]);
}

#[test]
fn a_file_that_is_written_without_pause_is_indexed_and_holds_up_no_other() {
    let notes = Notes::new(&[]);
    let (mut held, is_done, started) = (notes.hold(&[]), AtomicBool::new(false), Instant::now());
    let mut log = fs::File::create(notes.path("busy.log")).unwrap();
    std::thread::scope(|scope| {
        scope.spawn(|| {
            while !is_done.load(Relaxed) && started.elapsed() < PATIENCE {
                log.write_all(b"tick\n").unwrap();
                std::thread::sleep(Duration::from_millis(1));
            }
        });
        held.expect("tick", &["busy.log"]);
        notes.write("a.md", "tide");
        held.expect("tide", &["a.md"]);
        is_done.store(true, Relaxed);
    });
    log.write_all(b"finale").unwrap();
    held.expect("finale", &["busy.log"]);
}

#[cfg(target_os = "linux")]
#[test]
fn ignored_trees_take_no_watches() {
    let notes = Notes::new(&[(".gitignore", "build/"), ("src/a.md", "tide")]);
    for folder in ["build/x", ".git/objects", ".hidden/y", "excluded/z", "src/build"] {
        notes.write(format!("{folder}/b.md"), "tide");
    }
    let mut held = notes.hold(&["--exclude", "excluded"]);
    notes.write("new/build/deep/c.md", "tide");
    notes.write("new/d.md", "tide");
    held.expect("tide", &["new/d.md", "src/a.md"]);
    let descriptors = fs::read_dir(format!("/proc/{}/fdinfo", held.child.id())).unwrap();
    let facts: String = descriptors.filter_map(|entry| fs::read_to_string(entry.ok()?.path()).ok()).collect();
    assert_eq!(facts.matches("inotify wd:").count(), 3);
}

#[test]
fn a_quiet_folder_causes_no_work() {
    let notes = Notes::new(&[("a.md", "tide"), ("sub/b.md", "sand")]);
    let (sender, calls) = std::sync::mpsc::channel();
    let library = Library::watch(&notes.root, &notes.options(), move || _ = sender.send(())).unwrap();
    assert!(library.wait(Some(PATIENCE)));
    eventually(true, || {
        calls.try_iter().for_each(drop);
        fs::read(notes.path("a.md")).unwrap();
        calls.recv_timeout(Duration::from_secs(1)).is_err()
    });
}

#[cfg(unix)]
#[test]
fn a_file_that_cannot_be_read_is_tried_again_without_an_event() {
    use std::os::unix::fs::PermissionsExt;

    let notes = Notes::new(&[("a.md", "tide"), ("b.md", "tide")]);
    // A change made through a name outside the folder is reported to no watch.
    fs::hard_link(notes.path("b.md"), notes.outside("b.md")).unwrap();
    let command = notes.unprivileged();
    fs::set_permissions(notes.outside("b.md"), PermissionsExt::from_mode(0o000)).unwrap();
    let mut held = Held::new(command(&[]));
    held.expect("tide", &["a.md"]);
    fs::set_permissions(notes.outside("b.md"), PermissionsExt::from_mode(0o644)).unwrap();
    held.expect("tide", &["a.md", "b.md"]);
}
