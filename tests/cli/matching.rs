//! Which documents a word finds, and what is marked in them.

use fastrand::Rng;
use riffle::{Library, Request};

use crate::NOTHING;
use crate::support::{Notes, marked};

#[test]
fn a_word_in_every_document_is_found() {
    let notes = Notes::new(&[("a.md", "walnut"), ("b.md", "walnut tree")]);
    assert_eq!(notes.whole("walnut"), ["a.md", "b.md"]);
}

#[test]
fn only_the_last_word_is_a_prefix_and_only_until_a_space_follows() {
    let notes = Notes::new(&[("a.md", "first\n\n\nThe lighthouse keeper went swimming."), ("b.md", "light meals")]);
    assert_eq!(notes.whole("lighth"), ["a.md"]);
    assert_eq!(notes.best("lighth")["line"], 4);
    assert_eq!(notes.whole("light"), ["a.md", "b.md"]);
    assert_eq!(notes.whole("light "), ["b.md"]);
    assert_eq!(notes.whole("light keeper"), NOTHING);
    assert_eq!(notes.whole("swimmi"), ["a.md"], "a prefix may run past the stem");
}

#[test]
fn forms_of_a_word_match() {
    let notes = Notes::new(&[("a.md", "Two bridges were painted."), ("b.md", "a bride in pain")]);
    assert_eq!(notes.whole("painting bridge "), ["a.md"]);
    assert_eq!(marked(&notes.best("painting ")), "painted");
}

#[test]
fn search_covers_names_code_link_targets_front_matter_and_stop_words() {
    let text = "---\nclient: Okapi\n---\nSee [it](https://tapir.example/ibex).\n\n```\nlet lemur = 1;\n```\nthe end";
    let notes = Notes::new(&[("zoo/gazelle.md", text), ("b.md", "nothing else")]);
    for query in ["gazelle ", "okapi ", "tapir ", "ibex ", "lemur ", "the "] {
        assert_eq!(notes.whole(query), ["zoo/gazelle.md"], "{query}");
    }
}

#[test]
fn stop_words_and_question_words_are_not_required() {
    let notes = Notes::new(&[("a.md", "prune roses; 护照续签材料"), ("b.md", "how to be; 为什么会这样，怎么回事")]);
    assert_eq!(notes.whole("how to prune the roses"), ["a.md"]);
    assert_eq!(notes.whole("护照怎么续签"), ["a.md"]);
    assert_eq!(notes.ranked("续签护照为什么这么慢")[0], "a.md");
    assert_eq!(notes.whole("为什么"), ["b.md"]);
}

#[test]
fn chinese_is_found_across_and_inside_dictionary_words() {
    let notes = Notes::new(&[("a.md", "南京博物馆门票预约"), ("b.md", "博物馆离南京很远，票在门口买")]);
    assert_eq!(notes.whole("博物"), ["a.md", "b.md"]);
    assert_eq!(notes.ranked("\"京博物馆\""), ["a.md"]);
    let hit = notes.best("票预");
    assert_eq!((hit["path"].as_str(), marked(&hit).as_str()), (Some("a.md"), "票预"));
}

#[test]
fn any_stretch_of_chinese_is_a_whole_hit_and_is_marked() {
    let pieces: Vec<_> =
        "研究 生命 起源 的 了 和尚 未 结婚 乒乓球 拍卖 完 为什么 怎么 下雨天 留客 是 不 頭腦 發展 乾燥 後面 一个 著名"
            .split(' ')
            .collect();
    let (mut random, notes) = (Rng::with_seed(11), Notes::new(&[]));
    let texts: Vec<Vec<char>> =
        (0..20).map(|_| (0..14).flat_map(|_| pieces[random.usize(..pieces.len())].chars()).collect()).collect();
    for (number, text) in texts.iter().enumerate() {
        notes.write(format!("{number}.md"), String::from_iter(text));
    }
    let folder = Library::open(&notes.root, &notes.options()).unwrap().snapshot();
    for _ in 0..400 {
        let number = random.usize(..texts.len());
        let start = random.usize(..texts[number].len());
        let stretch: String = texts[number][start..].iter().take(random.usize(1..8)).collect();
        for query in [stretch.clone(), format!("\"{stretch}\"")] {
            let mut request = Request::new(&query);
            request.limit = 100;
            let hits = folder.search(&request).unwrap().hits;
            let hit = hits.iter().find(|hit| hit.path.to_string() == format!("{number}.md"));
            let hit = hit.unwrap_or_else(|| panic!("{query} misses {}", String::from_iter(&texts[number])));
            assert!(!hit.partial && !hit.rescued, "{query}: {hit:?}");
            let marks: Vec<_> = hit.marks.iter().map(|mark| &hit.snippet[mark.clone()]).collect();
            // Outside quotes, stop words may go unmarked.
            let is_covered = marks.iter().any(|mark| query == stretch || mark.contains(&stretch));
            let is_exact = marks.concat().chars().all(|c| stretch.contains(c));
            assert!(is_covered && is_exact, "{query}: {marks:?} in {}", hit.snippet);
        }
    }
}

#[test]
fn simplified_and_traditional_find_each_other_and_are_shown_as_written() {
    let notes = Notes::new(&[("a.md", "圖書館開放時間"), ("b.md", "电脑维修记录")]);
    assert_eq!(notes.whole("开放时间"), ["a.md"]);
    assert_eq!(marked(&notes.best("图书馆")), "圖書館");
    assert_eq!(notes.whole("電腦維修"), ["b.md"]);
}

#[test]
fn chinese_joins_over_wraps_and_markup_but_not_over_punctuation() {
    let notes = Notes::new(&[
        ("bold.md", "安装**太阳**能板"),
        ("link.md", "安装[太阳](sun.md)能板"),
        ("stop.md", "晒晒太阳。能睡好觉"),
        ("wrap.md", "屋顶装了太\n阳能板"),
    ]);
    assert_eq!(notes.whole("\"太阳能\""), ["bold.md", "link.md", "wrap.md"]);
}

#[test]
fn width_and_spaces_around_latin_do_not_matter() {
    let notes = Notes::new(&[("a.md", "更换 USB 接口"), ("b.md", "更换ＵＳＢ接口"), ("c.md", "水管接口")]);
    assert_eq!(notes.whole("usb接口"), ["a.md", "b.md"]);
    assert_eq!(notes.whole("ＵＳＢ　接口"), ["a.md", "b.md"]);
}

#[test]
fn case_accents_and_ligatures_fold_without_shifting_marks() {
    let notes = Notes::new(&[("a.md", "Malmö ofﬁce İzmir Straße tram"), ("b.md", "MALMO\u{308} cafe\u{301} bus")]);
    assert_eq!(notes.whole("malmo"), ["a.md", "b.md"]);
    for (query, written) in [("tram", "tram"), ("bus", "bus"), ("office", "ofﬁce"), ("strasse", "Straße")] {
        assert_eq!(marked(&notes.best(query)), written);
    }
    assert_eq!(marked(&notes.best("café")), "cafe\u{301}");
}

#[test]
fn japanese_and_korean_match_inside_a_run() {
    let notes =
        Notes::new(&[("ja.md", "あしたはパンケーキをたべます"), ("ko.md", "도서관에서 공부합니다"), ("x.md", "ハン")]);
    assert_eq!(marked(&notes.best("ケーキ")), "ケーキ");
    assert_eq!(notes.whole("ｹｰｷ"), ["ja.md"]);
    assert_eq!(notes.whole("たべ"), ["ja.md"]);
    assert_eq!(notes.whole("パン"), ["ja.md"], "voicing marks are no accents");
    assert_eq!(marked(&notes.best("도서관 ")), "도서관");
    assert_eq!(notes.whole("합니다"), ["ko.md"]);
}

#[test]
fn identifiers_match_whole_and_by_their_parts() {
    let notes = Notes::new(&[
        ("a.md", "`loadTicketQueue` fails, see WEB-204; vue.js 2.7.16 opens conf/site.yaml in C++"),
        ("b.md", "raise open_ticket_limit"),
        ("c.md", "web page 204 of the web; 16 vue files, 7 js, 2 yaml, site conf; plan C; a thicket queue"),
    ]);
    assert_eq!(notes.whole("ticket "), ["a.md", "b.md"]);
    assert_eq!(notes.whole("open_ticket_limit"), ["b.md"]);
    assert_eq!(notes.whole("C++"), ["a.md"]);
    for query in ["loadticketqueue", "loadTicketQ", "WEB-204", "vue.js", "2.7.16 conf/site.yaml"] {
        assert_eq!(notes.ranked(query)[0], "a.md", "{query}");
    }
}

#[test]
fn pinyin_finds_the_folders_own_words() {
    let notes = Notes::new(&[("a.md", "清理缓存的方法"), ("b.md", "重庆的音乐节"), ("c.md", "绿色蔬菜")]);
    for (query, path, written) in [
        ("huancun", "a.md", "缓存"),
        ("huanc", "a.md", "缓存"),
        ("qingli huancun", "a.md", "清理缓存"),
        ("qinglihuancun", "a.md", "清理缓存"),
        ("huan cun", "a.md", "缓存"),
        ("chongqing", "b.md", "重庆"),
        ("yinyue", "b.md", "音乐"),
        ("lvse", "c.md", "绿色"),
    ] {
        let hit = notes.best(query);
        assert!(hit["path"] == path && hit["partial"] == false && marked(&hit).starts_with(written), "{query}: {hit}");
    }
}

#[test]
fn a_wrong_homophone_finds_the_word_and_says_so() {
    let notes = Notes::new(&[("a.md", "线程池的大小"), ("b.md", "周末去爬山")]);
    assert_eq!(notes.whole("线城"), ["a.md"]);
    assert!(notes.run(&["search", "线城"]).out.contains("线城 → 线程"));
}

#[test]
fn a_literal_hit_outranks_pinyin() {
    let notes = Notes::new(&[("a.md", "# 牙膏\n牙膏 牙膏"), ("b.md", "A long note that names Yagao only once.")]);
    assert_eq!(notes.ranked("yagao ")[0], "b.md");
}

#[test]
fn only_a_word_that_the_folder_lacks_is_corrected() {
    let notes = Notes::new(&[("a.md", "Wedding photography prices"), ("b.md", "stone"), ("c.md", "store")]);
    assert_eq!(marked(&notes.best("photogarphy ")), "photography");
    assert!(notes.run(&["search", "photogarphy "]).out.contains("photogarphy → photography"));
    assert_eq!(notes.ranked("stone "), ["b.md"]);
}

#[test]
fn synonyms_rank_below_the_word_itself() {
    let notes = Notes::new(&[
        (".riffle/synonyms.txt", "sofa, couch\n土豆，马铃薯\n"),
        ("a.md", "couch couch"),
        ("b.md", "a green sofa for the hall"),
        ("c.md", "马铃薯的种植"),
    ]);
    assert_eq!(notes.ranked("sofa "), ["b.md", "a.md"]);
    assert_eq!(notes.whole("土豆"), ["c.md"]);
}
