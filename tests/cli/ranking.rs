//! The order of hits, and the reasons given for it.

use fastrand::Rng;

use crate::random::prose;
use crate::support::{Notes, column, marked};

#[test]
fn documents_with_every_word_come_before_partial_ones() {
    let notes = Notes::new(&[
        ("a.md", "# Anchor\nanchor anchor"),
        ("b.md", "Things to pack: maps, boots, a stove, matches, one anchor, spare socks and rope."),
    ]);
    let results = notes.search("anchor rope");
    assert_eq!(column(&results["hits"], "path"), ["b.md", "a.md"]);
    assert!(results["total"] == 2 && results["hits"][0]["partial"] == false && results["hits"][1]["partial"] == true);
}

#[test]
fn ties_break_by_path_and_no_two_paths_are_confused() {
    let notes = Notes::new(&[("x_y.md", "plum"), ("x-y.md", "plum"), ("x y.md", "plum"), ("¶.md", "plum")]);
    assert_eq!(notes.whole("plum"), ["x y.md", "x-y.md", "x_y.md", "¶.md"]);
    let notes = Notes::new(&[("m.md", "plum"), ("z.md", "plum")]);
    notes.run(&["index"]);
    notes.write("b.md", "plum");
    assert_eq!(notes.ranked("plum"), ["b.md", "m.md", "z.md"]);
}

#[test]
fn a_name_title_or_alias_outranks_the_body() {
    let body = "The route of a trip: plan the trip, plan the route, 7 stops, 1 route, 7 days, 1 trip plan.";
    let notes = Notes::new(&[
        ("7.1 Route.md", "North along the coast."),
        ("log.md", body),
        ("n1.md", "---\ntitle: Summer\naliases: [Trip plan]\n---\nLeave in June."),
    ]);
    assert_eq!(notes.ranked("7.1 route")[0], "7.1 Route.md");
    let hit = notes.best("trip plan");
    assert!(hit["path"] == "n1.md" && hit["title"] == "Summer", "{hit}");
}

#[test]
fn a_heading_outranks_the_body() {
    let notes = Notes::new(&[("a.md", "intro\n\n## soil\n\nmulch depth"), ("b.md", "intro\n\n## mulch\n\nsoil depth")]);
    assert_eq!(notes.ranked("mulch"), ["b.md", "a.md"]);
}

#[test]
fn repeating_a_word_does_not_buy_the_top_place() {
    let stuffed = "honey ".repeat(500);
    let notes = Notes::new(&[
        ("a.txt", &stuffed),
        ("b.md", "# Honey harvest\n\nTake honey once combs are capped."),
        ("c.md", "wax"),
    ]);
    assert_eq!(notes.ranked("honey"), ["b.md", "a.txt"]);
}

#[test]
fn words_that_stand_together_rank_higher() {
    let notes = Notes::new(&[("a.md", "solar roof wire fuse panel"), ("b.md", "roof wire fuse solar panel")]);
    assert_eq!(notes.ranked("solar panel "), ["b.md", "a.md"]);
}

#[test]
fn a_long_document_is_found_by_its_best_passage() {
    let mut random = Rng::with_seed(1);
    let mut lines: Vec<_> = (0..200).map(|_| prose(&mut random, 20)).collect();
    (lines[3], lines[190]) = ("A glacier.".into(), "Some moraine.".into());
    let scattered = lines.join("\n\n");
    lines[120] = "Each glacier drops stones as its moraine.".into();
    let notes = Notes::new(&[("a.md", &scattered), ("b.md", &lines.join("\n\n"))]);
    for number in 0..30 {
        notes.write(format!("n{number}.md"), prose(&mut random, 30));
    }
    let hit = notes.best("glacier moraine");
    assert!(hit["path"] == "b.md" && hit["line"] == 241, "{hit}");
    assert_eq!(marked(&hit), "glaciermoraine");
}

#[test]
fn links_from_other_notes_give_a_slight_lift() {
    let notes =
        Notes::new(&[("a.md", "compost heap"), ("b.md", "compost heap"), ("c.md", "[[b]]"), ("d.md", "[x](b.md)")]);
    let hits = &notes.search("compost")["hits"];
    assert_eq!(column(hits, "path"), ["b.md", "a.md"]);
    assert!(hits[0]["score"].as_f64().unwrap() < 1.1 * hits[1]["score"].as_f64().unwrap());
}

#[test]
fn explained_shares_add_up_to_the_score() {
    let long = format!("{} cheese cave {}", prose(&mut Rng::with_seed(2), 900), prose(&mut Rng::with_seed(3), 900));
    let notes = Notes::new(&[
        ("a.md", "# Cheese cave\n\nAge cheese slowly. 奶酪发酵需要时间"),
        ("b.md", "cheeses, bread and [[a]] 发酵面团"),
        ("c.md", "cave paintings"),
        ("d.md", &long),
        ("e.md", "other"),
    ]);
    for rank in ["bm25", "cosine"] {
        for query in ["cheese cave", "cheese bre", "奶酪发酵", "\"cheese cave\" OR bread"] {
            let results = notes.json(&["search", "--explain", "--rank", rank, query]);
            assert!(results["total"].as_u64() > Some(1));
            for hit in results["hits"].as_array().unwrap() {
                let sum = |field: &str| -> f64 {
                    hit["explain"].as_array().unwrap().iter().map(|term| term[field].as_f64().unwrap()).sum()
                };
                assert!((sum("score") - hit["score"].as_f64().unwrap()).abs() < 1e-5, "{rank} {query}: {hit}");
                assert!((sum("share") - 1.0).abs() < 1e-5, "{rank} {query}: {hit}");
            }
        }
    }
    let term = &notes.json(&["search", "--explain", "bread "])["hits"][0]["explain"][0];
    assert!(term["term"] == "bread" && term["tf"] == 1.0 && term["df"] == 1, "{term}");
    assert!((term["idf"].as_f64().unwrap() - 4f64.ln()).abs() < 1e-6);
}

#[test]
fn cosine_ranking_is_the_cosine_with_the_querys_vector() {
    let notes = Notes::new(&[("a.md", "oak elm elm fir"), ("b.md", "oak elm"), ("c.md", "fir yew oak")]);
    let hits = &notes.json(&["search", "--rank", "cosine", "oak elm "])["hits"];
    let similar = &notes.run_with_input(&["similar", "--json", "-"], "oak elm").rows()[0]["similar"];
    assert_eq!(column(hits, "path"), ["b.md", "a.md", "c.md"]);
    for at in 0..3 {
        assert!((hits[at]["score"].as_f64().unwrap() - similar[at]["cosine"].as_f64().unwrap()).abs() < 1e-9);
    }
}

#[test]
fn the_commonest_guess_ranks_first_and_guessed_words_gain_by_standing_together() {
    let notes = Notes::new(&[
        ("apart.md", "编译 很慢，先看 日志，再换 内核"),
        ("together.md", "内核 编译 很慢，先看 日志，再换"),
        ("rare.md", "内核 便宜"),
    ]);
    assert_eq!(notes.ranked("neihe bianyi "), ["together.md", "apart.md", "rare.md"]);
}

#[test]
fn mistyped_characters_that_occur_apart_do_not_outrank_the_homophone() {
    let notes = Notes::new(&[("meant.md", "如何避免死锁"), ("chance.md", "死记硬背太琐碎")]);
    assert_eq!(notes.whole("死琐"), ["meant.md"]);
}

#[test]
fn a_snippet_starts_where_the_words_come_together_and_shows_no_link_target_without_need() {
    let notes = Notes::new(&[("a.md", "A kiln.\n\nThen the [kiln](kiln.md) shelf &amp; post.")]);
    let hit = notes.best("kiln shelf ");
    assert_eq!((&hit["snippet"], &hit["line"]), (&"Then the kiln shelf & post.".into(), &3.into()));
}

#[test]
fn neighbours_count_once_when_the_last_word_is_both_a_word_and_a_prefix() {
    let notes = Notes::new(&[("a.md", "solar panel"), ("b.md", "panel panels panelling")]);
    let hit = &notes.json(&["search", "--explain", "solar panel"])["hits"][0];
    let pair =
        hit["explain"].as_array().unwrap().iter().find(|share| share["term"].as_str().unwrap().contains("solar "));
    assert_eq!(pair.unwrap()["tf"], 1.0);
}
