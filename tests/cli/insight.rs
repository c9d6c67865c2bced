//! Keywords, similar documents, summaries, filing, topics and links.

use riffle::Library;
use serde_json::json;

use crate::support::{Notes, column};

fn keywords(notes: &Notes, path: &str) -> Vec<String> {
    column(&notes.json(&["keywords", path])["keywords"], "text").iter().map(|text| text.to_lowercase()).collect()
}

fn hobbies() -> Notes {
    Notes::new(&[
        ("garden/beans.md", "Sow beans in warm soil and water the seedlings. #plants"),
        ("garden/beds.md", "Dig compost into the soil before the seedlings go out. #plants"),
        ("garden/weeds.md", "Hoe the soil, water well and spread compost. #plants"),
        ("music/chords.md", "Tune the guitar and practise chords slowly. #practice"),
        ("music/scales.md", "Practise scales on the guitar with a metronome. #practice"),
        ("music/strings.md", "New guitar strings need a tune before chords ring. #practice"),
    ])
}

#[test]
fn keywords_are_written_words_and_never_stems_markup_or_numbers() {
    let text = "---\ncreated: 2024-02-11\n---\n# Libraries\n\nLibraries lend. [Renewing](https://town.example/loan/x.gif) \
                at libraries is **free** - 350 libraries agree.";
    let found = keywords(&Notes::new(&[("a.md", text), ("b.md", "Soup is hot.")]), "a.md");
    assert_eq!(found[0], "libraries");
    for junk in ["librari", "https", "example", "gif", "created", "at", "-", "2024", "350", "**free**"] {
        assert!(!found.iter().any(|keyword| keyword.split(' ').any(|word| word == junk)), "{junk} in {found:?}");
    }
}

#[test]
fn phrases_are_keywords_and_filler_is_not() {
    let notes = Notes::new(&[
        ("en.md", "A heat pump warms the house. The heat pump is quiet, and a heat pump is cheap to run."),
        ("zh.md", "垃圾分类指南。我们通过一个活动进行垃圾分类，垃圾分类很重要。"),
        ("other.md", "我们通过一个活动进行募捐。"),
    ]);
    assert_eq!(keywords(&notes, "en.md")[0], "heat pump");
    let found = keywords(&notes, "zh.md");
    assert!(found.contains(&"垃圾分类".into()), "{found:?}");
    assert!(
        !found.iter().any(|text| ["我们", "通过", "一个", "进行"].iter().any(|filler| text.contains(filler))),
        "{found:?}"
    );
}

#[test]
fn an_embedded_picture_is_neither_keyword_nor_searched() {
    let notes =
        Notes::new(&[("a.md", "floorplan ![](data:image/gif;base64,R0lGODlh/QABAIAAA+AAAP/zebra/yH5BAEAAA==)")]);
    assert_eq!(keywords(&notes, "a.md"), ["floorplan"]);
    assert_eq!(notes.search("zebra")["total"], 0);
}

#[test]
fn a_subfolder_has_keywords_of_its_own() {
    let notes = hobbies();
    let found = keywords(&notes, "music");
    assert!(found[..3].contains(&"guitar".into()) && !found.contains(&"soil".into()), "{found:?}");
}

#[test]
fn shared_rare_words_make_documents_similar() {
    let notes = Notes::new(&[
        ("a.md", "熊猫喜欢竹子，主要生活在四川"),
        ("b.md", "四川的火锅以麻辣闻名"),
        ("c.md", "竹子生长很快，是熊猫的食物"),
        ("d.md", "股票市场今日下跌"),
    ]);
    let similar = &notes.json(&["similar", "a.md"])["similar"];
    assert_eq!(column(similar, "path"), ["c.md", "b.md"]);
    assert_eq!(similar[1]["shared"], json!(["四川"]));
}

#[test]
fn an_empty_note_gets_a_reason_in_place_of_neighbours() {
    let notes = Notes::new(&[("a.md", ""), ("b.md", ""), ("c.md", "soil")]);
    assert_eq!(notes.json(&["similar", "a.md"])["similar"], json!([]));
    let ran = notes.run(&["similar", "a.md"]);
    assert!(ran.code == Some(1) && ran.out.contains("no words"), "{ran:?}");
}

#[test]
fn a_text_from_outside_or_from_standard_input_is_compared_and_not_indexed() {
    let notes = hobbies();
    notes.write("../draft.md", "Buy a metronome.");
    assert_eq!(column(&notes.json(&["similar", "../draft.md"])["similar"], "path"), ["music/scales.md"]);
    let row = &notes.run_with_input(&["similar", "--json", "-"], "Buy a metronome.").rows()[0];
    assert_eq!(column(&row["similar"], "path"), ["music/scales.md"]);
    assert_eq!(notes.json(&["index"])["documents"], 6);
}

#[test]
fn a_summary_is_the_weightiest_sentences_in_order_without_repeats() {
    let english = "Well, here it is.\n\nBees gather nectar and bees store honey.\n\nSo it goes. \
                   Bees gather nectar and bees store honey.\n\nIn winter the bees eat honey inside the hive.";
    let notes = Notes::new(&[
        ("en.md", english),
        ("zh.md", "好的。蜜蜂采集花蜜酿成蜂蜜！\n\n就是这样。冬天蜜蜂在蜂巢里吃蜂蜜。"),
    ]);
    assert_eq!(
        notes.json(&["summary", "-n", "2", "en.md"])["sentences"],
        json!([
            {"line": 3, "text": "Bees gather nectar and bees store honey."},
            {"line": 7, "text": "In winter the bees eat honey inside the hive."},
        ])
    );
    let chinese = &notes.json(&["summary", "-n", "2", "zh.md"])["sentences"];
    assert_eq!(column(chinese, "text"), ["蜜蜂采集花蜜酿成蜂蜜！", "冬天蜜蜂在蜂巢里吃蜂蜜。"]);
}

#[test]
fn filing_suggests_a_folder_and_a_tag_without_counting_the_note_itself() {
    let notes = hobbies();
    notes.write("inbox/new.md", "The seedlings love compost. #unsorted");
    let row = notes.json(&["suggest", "inbox/new.md"]);
    assert_eq!(column(&row["folders"], "folder"), ["garden"]);
    assert_eq!(column(&row["tags"], "tag"), ["plants"]);
    assert!(notes.path("inbox/new.md").exists());
}

#[test]
fn topics_group_by_subject_the_same_way_each_time() {
    let notes = hobbies();
    let topics = notes.rows(&["topics", "-k", "2"]);
    assert_eq!(topics.len(), 2);
    for (folder, keyword) in [("garden/", "soil"), ("music/", "guitar")] {
        let topic =
            topics.iter().find(|topic| topic["keywords"].as_array().unwrap().contains(&json!(keyword))).unwrap();
        let paths = topic["paths"].as_array().unwrap();
        assert!(paths.len() == 3 && paths.iter().all(|path| path.as_str().unwrap().starts_with(folder)), "{topic}");
    }
    notes.run(&["index", "--rebuild"]);
    assert_eq!(notes.rows(&["topics", "-k", "2"]), topics);
}

#[test]
fn links_resolve_by_name_path_and_alias_in_both_directions() {
    let notes = Notes::new(&[
        (
            "a.md",
            "[[Big Plan#Goals|the plan]] [x](sub/my%20list.md) [[budget]] [[Missing]] `[[d]]` [w](https://x.example/d.md)",
        ),
        ("sub/Big Plan.md", "text"),
        ("sub/my list.md", "[back](../a.md)"),
        ("c.md", "---\naliases: Budget\n---\n"),
        ("d.md", "text"),
    ]);
    let folder = Library::open(&notes.root, &notes.options()).unwrap().snapshot();
    let paths = |links: Vec<riffle::Linked>| links.iter().map(|link| link.path.to_string()).collect::<Vec<_>>();
    let links = |path: &str| folder.links(&path.into()).unwrap();
    assert_eq!(paths(links("a.md").outgoing), ["sub/Big Plan.md", "sub/my list.md", "c.md"]);
    assert_eq!(paths(links("a.md").incoming), ["sub/my list.md"]);
    assert_eq!(paths(links("c.md").incoming), ["a.md"]);
    assert!(links("d.md").incoming.is_empty());
}

#[test]
fn an_english_credit_does_not_outrank_the_subject_of_a_chinese_note() {
    let note = "Harbour Pictures\n\n堆肥需要翻动，堆肥需要水分，落叶和菜叶都能放进堆肥，夏天两个月就能腐熟。";
    let notes = Notes::new(&[("a.md", note), ("b.md", "周末去爬山")]);
    assert_eq!(notes.json(&["keywords", "a.md"])["keywords"][0]["text"], "堆肥");
}
