//! The cache is private, disposable, and never the cause of a wrong answer.

use std::fs::{self, File};
use std::path::PathBuf;

use fastrand::Rng;
use riffle::Library;

use crate::NOTHING;
use crate::random::{answers, difference, fresh_answers, note, prose};
use crate::support::{Notes, Ran, eventually, tree};

fn folder(count: usize) -> Notes {
    let (mut random, notes) = (Rng::with_seed(31), Notes::new(&[]));
    (0..count).for_each(|number| notes.write(format!("n{number}.md"), note(&mut random)));
    notes
}

fn reopened(notes: &Notes) -> Vec<String> {
    answers(&Library::open(&notes.root, &notes.options()).unwrap())
}

fn contents(notes: &Notes) -> Vec<(PathBuf, Vec<u8>)> {
    notes.cache_files().into_iter().filter_map(|path| Some((path.clone(), fs::read(path).ok()?))).collect()
}

/// A file that was indexed just after it was written is read once more, so it takes a few runs.
fn settled(notes: &Notes) -> Vec<(PathBuf, Vec<u8>)> {
    eventually(true, || {
        let before = contents(notes);
        notes.run(&["index"]);
        before == contents(notes)
    });
    contents(notes)
}

fn restore(notes: &Notes, saved: &[(PathBuf, Vec<u8>)]) {
    fs::remove_dir_all(notes.outside("cache")).unwrap();
    saved.iter().for_each(|(path, bytes)| notes.write(path, bytes));
}

fn is_on_disk(notes: &Notes, word: &str) -> bool {
    contents(notes).iter().any(|(_, bytes)| bytes.windows(word.len()).any(|window| window == word.as_bytes()))
}

#[test]
fn an_unchanged_folder_is_answered_from_the_cache_alone() {
    let notes = folder(20);
    let saved = settled(&notes);
    assert_eq!(Library::start(&notes.root, &notes.options()).unwrap().snapshot().documents(), 20);
    assert!(!notes.ranked("bok").is_empty());
    assert!(contents(&notes) == saved);
}

#[cfg(unix)]
#[test]
fn an_edit_that_keeps_size_and_time_is_seen() {
    let notes = Notes::new(&[("a.md", "north")]);
    settled(&notes);
    let time = fs::metadata(notes.path("a.md")).unwrap().modified().unwrap();
    for text in ["south", "marsh", "cliff"] {
        notes.write("a.md", text);
        File::options().write(true).open(notes.path("a.md")).unwrap().set_modified(time).unwrap();
        assert_eq!(notes.whole(text), ["a.md"]);
    }
}

#[test]
fn any_damage_to_any_cache_file_is_repaired_without_a_word() {
    let notes = folder(30);
    settled(&notes);
    notes.write("n1.md", "bok dap");
    let (saved, expected) = (settled(&notes), notes.run(&["search", "--json", "bok dap"]).out);
    assert!(saved.len() >= 3);
    for (path, bytes) in &saved {
        let flipped = |at: usize| [&bytes[..at], &[!bytes[at]], &bytes[at + 1..]].concat();
        let (middle, last) = (bytes.len() / 2, bytes.len() - 1);
        let cut = [0, middle, last].map(|length| bytes[..length].to_vec());
        let other = [vec![0; bytes.len()], [bytes, &b"more"[..]].concat()];
        for damaged in [0, middle, last].map(flipped).into_iter().chain(cut).chain(other).map(Some).chain([None]) {
            restore(&notes, &saved);
            damaged.map_or_else(|| fs::remove_file(path), |bytes| fs::write(path, bytes)).unwrap();
            let ran = notes.run(&["search", "--json", "bok dap"]);
            assert_eq!((ran.out.as_str(), ran.err.as_str()), (expected.as_str(), ""), "{}", path.display());
        }
    }
}

#[test]
fn damage_to_any_page_of_a_large_segment_never_changes_an_answer() {
    let (notes, mut random) = (folder(20), Rng::with_seed(32));
    (0..12).for_each(|number| notes.write(format!("long{number}.md"), prose(&mut random, 200)));
    let (saved, expected) = (settled(&notes), fresh_answers(&notes));
    let (path, bytes) = saved.iter().max_by_key(|(_, bytes)| bytes.len()).unwrap();
    assert!(bytes.len() > 16 * 4096);
    for page in (0..bytes.len()).step_by(4096) {
        restore(&notes, &saved);
        let mut damaged = bytes.clone();
        damaged[page..].iter_mut().take(4096).step_by(7).for_each(|byte| *byte ^= 0x55);
        fs::write(path, damaged).unwrap();
        assert_eq!(difference(&reopened(&notes), &expected), None, "at byte {page}");
    }
}

#[test]
fn a_kill_while_writing_leaves_a_cache_that_opens() {
    let (notes, mut random) = (folder(60), Rng::with_seed(33));
    for round in 0..12 {
        (0..20).for_each(|_| notes.write(format!("n{}.md", random.usize(..60)), prose(&mut random, 60)));
        let mut child = notes.command(&["index"]).spawn().unwrap();
        // Each round lets the cache change a little further before the kill.
        let (mut listing, mut changes) = (tree(&notes.outside("cache")), 0);
        while changes <= round % 4 && child.try_wait().unwrap().is_none() {
            let now = tree(&notes.outside("cache"));
            changes += usize::from(now != listing);
            listing = now;
        }
        child.kill().unwrap();
        child.wait().unwrap();
        if round % 3 == 2 {
            assert_eq!(difference(&reopened(&notes), &fresh_answers(&notes)), None, "round {round}");
        }
    }
    notes.write("last.md", "text");
    notes.run(&["index"]);
    assert!(!notes.cache_files().iter().any(|path| path.extension().is_some_and(|kind| kind == "partial")));
}

#[test]
fn rival_processes_all_answer_rightly() {
    let notes = Notes::new(&[]);
    let mut held = notes.hold(&[]);
    for round in 1..=8 {
        notes.write(format!("{round}.md"), "beacon");
        notes.write("churn.md", format!("round {round}"));
        let others = [&["index", "--rebuild"][..], &["index"], &["index", "--hidden"], &["index", "--forget"]];
        let others = others.map(|arguments| notes.command(arguments).spawn().unwrap());
        let searches = [(); 3].map(|()| notes.command(&["search", "--json", "beacon"]).spawn().unwrap());
        for (number, child) in searches.into_iter().chain(others).enumerate() {
            let ran = Ran::from(child.wait_with_output().unwrap());
            assert_eq!((ran.code, ran.err.as_str()), (Some(0), ""), "process {number}");
            assert!(number >= 3 || ran.rows()[0]["total"] == round, "{ran:?}");
        }
        eventually(Some(round), || held.ask("beacon")["total"].as_u64());
    }
    drop(held);
    assert_eq!(difference(&reopened(&notes), &fresh_answers(&notes)), None);
}

#[test]
fn a_deleted_notes_words_leave_the_disk() {
    let notes = folder(40);
    notes.write("secret.md", "qwxjzvk");
    notes.run(&["index", "--hidden"]);
    notes.run(&["index"]);
    assert!(is_on_disk(&notes, "wxjzvk"));
    fs::remove_file(notes.path("secret.md")).unwrap();
    assert_eq!(notes.ranked("qwx"), NOTHING);
    assert!(!is_on_disk(&notes, "wxjzvk"));
}

#[test]
fn a_deleted_notes_words_leave_the_disk_while_the_folder_stays_open() {
    let notes = folder(40);
    notes.write("secret.md", "qwxjzvk");
    let _held = notes.hold(&[]);
    eventually(true, || is_on_disk(&notes, "wxjzvk"));
    fs::remove_file(notes.path("secret.md")).unwrap();
    eventually(false, || is_on_disk(&notes, "wxjzvk"));
}

#[test]
fn the_cache_does_not_grow_with_edits() {
    let (notes, mut random) = (folder(40), Rng::with_seed(34));
    let mut size_after = |edits| {
        let library = Library::open(&notes.root, &notes.options()).unwrap();
        for _ in 0..edits {
            let path = format!("n{}.md", random.usize(..40));
            notes.write(&path, prose(&mut random, 40));
            library.refresh_path(&path.as_str().into());
        }
        drop(library);
        contents(&notes).iter().map(|(_, bytes)| bytes.len()).sum::<usize>()
    };
    let (early, late) = (size_after(100), size_after(700));
    assert!(late < 3 * early, "{early} bytes became {late}");
}

#[cfg(unix)]
#[test]
fn only_its_owner_can_read_the_cache() {
    let notes = folder(3);
    Ran::of(notes.program("sh").args(["-c", "umask 0; exec \"$0\" index", crate::support::PROGRAM]));
    assert!(!notes.cache_files().is_empty());
    for path in tree(&notes.outside("cache")) {
        let mode = std::os::unix::fs::MetadataExt::mode(&fs::metadata(&path).unwrap());
        assert_eq!(mode & 0o077, 0, "{}", path.display());
    }
}

#[test]
fn without_a_writable_cache_it_works_from_memory_and_says_so() {
    let notes = Notes::new(&[("a.md", "beacon"), ("../cache", "a file stands in the way")]);
    let ran = notes.run(&["search", "-l", "beacon"]);
    assert!(ran.code == Some(0) && ran.out == "a.md\n" && ran.err.matches("from memory").count() == 1, "{ran:?}");
    assert!(notes.json(&["index"])["cache"].is_null());
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_half_way_leaves_nothing_behind() {
    let notes = folder(30);
    let script = "trap '' XFSZ; ulimit -f 2; exec \"$0\" search -l bok";
    let ran = Ran::of(notes.program("sh").args(["-c", script, crate::support::PROGRAM]));
    assert!(ran.code == Some(0) && ran.err.contains("from memory"), "{ran:?}");
    assert!(notes.cache_files().len() <= 1, "{:?}", notes.cache_files());
    assert_eq!(notes.run(&["search", "-l", "bok"]).out, ran.out);
}

#[test]
fn forgetting_removes_every_cache_of_the_folder_and_no_other() {
    let notes = Notes::new(&[("a.md", "qwxjzvk"), ("../other/b.md", "zvkqjxw")]);
    for arguments in [&["index"][..], &["index", "--hidden"], &["index", "-C", "../other"], &["index", "--forget"]] {
        assert_eq!(notes.run(arguments).code, Some(0));
    }
    assert!(!is_on_disk(&notes, "wxjzvk") && is_on_disk(&notes, "vkqjxw"));
    assert_eq!(notes.run(&["index", "--forget"]).code, Some(0));
}

#[test]
fn the_cache_of_a_folder_that_is_gone_is_cleared_away() {
    let notes = Notes::new(&[("../other/b.md", "zvkqjxw")]);
    notes.run(&["index", "-C", "../other"]);
    assert!(is_on_disk(&notes, "vkqjxw"));
    fs::remove_dir_all(notes.outside("other")).unwrap();
    eventually(false, || notes.run(&["index"]).code != Some(0) || is_on_disk(&notes, "vkqjxw"));
}

#[test]
fn a_cache_inside_the_folder_is_not_indexed() {
    let notes = Notes::new(&[("a.md", "beacon")]);
    let options = riffle::Options { cache_dir: Some(notes.path("store/riffle")), ..notes.options() };
    let library = Library::open(&notes.root, &options).unwrap();
    library.tidy();
    library.refresh();
    assert!(!tree(&notes.path("store/riffle")).is_empty());
    assert_eq!((library.snapshot().documents(), library.snapshot().skipped().unwrap()), (1, vec![]));
}
