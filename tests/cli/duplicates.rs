//! `riffle dupes`.

use std::assert_matches;

use fastrand::Rng;
use riffle::{DEFAULT_THRESHOLD, Error, Library, Progress};

use crate::NOTHING;
use crate::random::{prose, word, words};
use crate::support::{Notes, column};

/// Each group as `kind: path path`, with the paths after a container sorted.
fn groups(notes: &Notes, arguments: &[&str]) -> Vec<String> {
    let describe = |group: serde_json::Value| {
        let mut paths = column(&group["files"], "path");
        paths[usize::from(group["kind"] == "contained")..].sort();
        format!("{}: {}", group["kind"].as_str().unwrap(), paths.join(" "))
    };
    notes.rows(&[&["dupes"], arguments].concat()).into_iter().map(describe).collect()
}

fn with_unrelated_notes(random: &mut Rng) -> Notes {
    let notes = Notes::new(&[]);
    (0..200).for_each(|number| notes.write(format!("other/{number}.md"), prose(random, 30)));
    notes
}

fn log(day: &str, entry: &str) -> String {
    format!(
        "# Journal {day}\n\n## The one thing that matters most this morning\n{entry}\n\n## Meetings and people to call back\n\n\
         ## What I learned before the evening\n\n- [ ] water the plants\n- [ ] clear the inbox\n- [ ] lock the shed"
    )
}

#[test]
fn short_copies_count_but_empty_or_different_notes_do_not() {
    let notes = Notes::new(&[
        ("a.md", "Renew the passport."),
        ("b.md", "Renew the passport."),
        ("c.md", "取件"),
        ("d.md", "交费"),
        ("e.md", ""),
        ("f.md", ""),
        ("g.md", "\n"),
        ("h.md", "\n"),
    ]);
    assert_eq!(groups(&notes, &[]), ["identical: a.md b.md"]);
    let copy = &notes.json(&["dupes"])["files"][1];
    assert!(copy["match"] == "a.md" && copy["overlap"] == 1.0 && copy["cosine"].as_f64() > Some(0.999_999), "{copy}");
}

#[test]
fn a_few_changed_characters_make_a_near_copy_unless_the_threshold_is_raised() {
    let notes = Notes::new(&[
        ("a.md", "明天早上八点在北门集合，带好雨衣和午饭，傍晚坐末班车回学校写报告。"),
        ("b.md", "明天早上九点在北门集合，记得带好雨衣和午饭，傍晚坐末班车回学校写报告。"),
    ]);
    assert_eq!(groups(&notes, &[]), ["near: a.md b.md"]);
    assert_eq!(groups(&notes, &["--threshold", "0.95"]), NOTHING);
}

#[test]
fn the_same_words_in_another_order_are_no_copy() {
    let mut text: Vec<_> = (0..20).map(word).collect();
    let notes = Notes::new(&[("a.md", &text.join(" "))]);
    text.reverse();
    notes.write("b.md", text.join(" "));
    assert_eq!(groups(&notes, &[]), NOTHING);
}

#[test]
fn other_line_ends_wrapping_encodings_and_formats_are_near() {
    let text = "本周五下午停电检修，请各部门提前保存文件。\n恢复时间另行通知。\n";
    let notes = Notes::new(&[
        ("a.txt", text),
        ("c.md", &text.replace("提前", "**提\n前**")),
        ("d.html", &format!("<p>{text}</p>")),
    ]);
    notes.write("b.txt", encoding_rs::GBK.encode(&text.replace('\n', "\r\n")).0);
    assert_eq!(groups(&notes, &[]), ["near: a.txt b.txt c.md d.html"]);
}

#[test]
fn a_note_pasted_into_a_longer_one_is_contained() {
    let mut random = Rng::with_seed(1);
    let part = prose(&mut random, 40);
    let whole = format!("{}\n{part}\n{}", prose(&mut random, 50), prose(&mut random, 60));
    assert_eq!(groups(&Notes::new(&[("a.md", &part), ("z.md", &whole)]), &[]), ["contained: z.md a.md"]);
}

#[test]
fn daily_logs_and_their_blank_are_one_template_group_and_nothing_else() {
    for lengths in [2..5, 5..15, 40..120, 2..120] {
        let mut random = Rng::with_seed(2);
        let (notes, mut paths) = (with_unrelated_notes(&mut random), vec!["blank.md".to_owned()]);
        notes.write("blank.md", log("{{date}}", ""));
        for day in 1..=30 {
            let length = random.usize(lengths.clone());
            paths.push(format!("log{day:02}.md"));
            notes.write(&paths[day], log(&format!("2025-06-{day:02}"), &prose(&mut random, length)));
        }
        assert_eq!(groups(&notes, &[]), [format!("template: {}", paths.join(" "))], "entries of {lengths:?} words");
    }
}

#[test]
fn a_copy_of_one_log_is_still_a_copy() {
    let mut random = Rng::with_seed(3);
    let notes = with_unrelated_notes(&mut random);
    for day in 1..=6 {
        notes.write(format!("{day}.md"), log("", &prose(&mut random, 4)));
    }
    notes.write("6b.md", std::fs::read_to_string(notes.path("6.md")).unwrap() + "\n");
    assert_eq!(groups(&notes, &[]), ["near: 6.md 6b.md", "template: 1.md 2.md 3.md 4.md 5.md 6.md 6b.md"]);
}

#[test]
fn successive_drafts_are_one_near_group() {
    for (rewritten, added) in [(6, 0), (0, 15), (8, 25), (20, 5)] {
        let mut random = Rng::with_seed(4);
        let (notes, mut essay) = (with_unrelated_notes(&mut random), words(&mut random, 300, 5000));
        for draft in 1..=8 {
            notes.write(format!("{draft}.md"), essay.join(" "));
            for _ in 0..rewritten {
                let at = random.usize(..essay.len());
                essay[at] = word(random.usize(..5000));
            }
            let at = random.usize(..essay.len());
            essay.splice(at..at, words(&mut random, added, 5000));
        }
        assert_eq!(groups(&notes, &[]), ["near: 1.md 2.md 3.md 4.md 5.md 6.md 7.md 8.md"], "{rewritten} {added}");
    }
}

#[test]
fn thousands_of_copies_are_one_group_that_names_each_once() {
    let notes = Notes::new(&[]);
    (0..5000).for_each(|number| notes.write(format!("{number}.md"), "Bring the ladder back."));
    let group = notes.json(&["dupes"]);
    assert!(group["kind"] == "identical" && group["files"].as_array().unwrap().len() == 5000);
}

#[cfg(unix)]
#[test]
fn links_to_one_file_are_not_copies() {
    let notes = Notes::new(&[("a.md", "Bring the ladder back.")]);
    std::fs::hard_link(notes.path("a.md"), notes.path("hard.md")).unwrap();
    std::os::unix::fs::symlink("a.md", notes.path("soft.md")).unwrap();
    assert_eq!(groups(&notes, &[]), NOTHING);
    assert_eq!(groups(&notes, &["--follow"]), NOTHING);
}

#[test]
fn one_file_is_checked_against_the_rest_also_from_outside() {
    let [first, second, third] = [5, 6, 7].map(|seed| prose(&mut Rng::with_seed(seed), 40));
    let notes = Notes::new(&[("a.md", &first), ("b.md", &first), ("c.md", &second), ("d.md", &third)]);
    notes.write("../draft.md", second + "One more line.");
    assert_eq!(groups(&notes, &["../draft.md"]), ["near: ../draft.md c.md"]);
    assert_eq!(groups(&notes, &["b.md"]), ["identical: a.md b.md"]);
    assert_eq!(groups(&notes, &["d.md"]), NOTHING);
}

#[test]
fn dismissed_pairs_are_left_out() {
    let [first, second] = [8, 9].map(|seed| prose(&mut Rng::with_seed(seed), 40));
    let edited = format!("{second} more");
    let notes = Notes::new(&[("a.md", &first), ("b%.md", &first), ("c.md", &second), ("笔记.md", &edited)]);
    assert_eq!(groups(&notes, &[]).len(), 2);
    notes.write(".riffle/not-duplicates.txt", "笔记.md\tc.md\r\n");
    assert_eq!(groups(&notes, &[]), ["identical: a.md b%.md"]);
    notes.write(".riffle/not-duplicates.txt", "笔记.md\tc.md\na.md\tb%25.md\n");
    assert_eq!(groups(&notes, &[]), NOTHING);
}

#[test]
fn short_drafts_that_change_much_each_time_are_no_template() {
    let (mut random, notes) = (Rng::with_seed(11), Notes::new(&[]));
    for family in 0..40 {
        let (mut essay, (drafts, changes)) = (words(&mut random, 50, 100_000), [(4, 4), (8, 3)][family % 2]);
        for draft in 0..drafts {
            notes.write(format!("{family}/{draft}.md"), essay.join(" "));
            (0..changes).for_each(|_| essay[random.usize(..50)] = word(random.usize(..100_000)));
        }
    }
    let found = groups(&notes, &[]);
    assert!(found.len() == 40 && found.iter().all(|group| group.starts_with("near")), "{found:#?}");
    assert_eq!(found.iter().map(|group| group.matches(".md").count()).sum::<usize>(), 20 * 4 + 20 * 8);
}

#[test]
fn a_crowd_of_short_forms_filled_from_few_words_is_a_template() {
    let (mut random, notes) = (Rng::with_seed(12), Notes::new(&[]));
    for number in 0..150 {
        let (tool, action) = (word(random.usize(..40)), word(100 + number));
        let form = format!(
            "# {action}\n\nThis command is another name for {tool} {action}. Read the manual page of the original program: man {tool}"
        );
        notes.write(format!("{number}.md"), form);
    }
    let found = groups(&notes, &["--threshold", "0.5"]);
    assert!(!found.is_empty() && found.iter().all(|group| group.starts_with("template")), "{found:#?}");
}

#[test]
fn word_pairs_run_on_through_thousands_of_paragraphs() {
    let all: Vec<_> = (0..2500).map(word).collect();
    let notes = Notes::new(&[("apart.txt", &all.join("\n\n")), ("together.txt", &all.join(" "))]);
    assert_eq!(notes.json(&["dupes"])["files"][1]["overlap"], 1.0);
}

#[test]
fn work_on_the_whole_folder_reports_its_steps_and_can_be_cancelled() {
    let notes = with_unrelated_notes(&mut Rng::with_seed(30));
    let folder = Library::open(&notes.root, &notes.options()).unwrap().snapshot();
    let duplicates = |progress: &Progress| folder.duplicates(&[], DEFAULT_THRESHOLD, progress).map(drop);
    let topics = |progress: &Progress| folder.topics(None, progress).map(drop);
    for work in [&duplicates as &dyn Fn(&Progress) -> _, &topics] {
        let progress = Progress::default();
        work(&progress).unwrap();
        assert_matches!(progress.steps(), (1.., _));
        progress.cancel();
        assert_matches!(work(&progress), Err(Error::Cancelled));
    }
}
