//! `config.toml` and the word lists, the user's and the folder's.

use crate::support::{Notes, Ran, column};
use crate::vectors::terms;

#[test]
fn options_beat_the_folders_settings_which_beat_the_users() {
    let notes = Notes::new(&[("a.txt", "oak oak oak oak")]);
    let weight = |more: &[&str]| notes.json(&[&["vectors"], more].concat())["weights"]["oak"].as_f64().unwrap();
    notes.configure("config.toml", "[weighting]\ntf = \"raw\"\nnorm = \"none\"");
    assert_eq!(weight(&[]), 4.0);
    notes.write(".riffle/config.toml", "[weighting]\ntf = \"length\"");
    assert_eq!(weight(&[]), 1.0);
    assert!((weight(&["--tf", "log"]) - 1.0 - 4f64.ln()).abs() < 1e-12);
}

#[test]
fn the_folder_setting_is_the_default_folder() {
    let notes = Notes::new(&[("../home/diary/a.md", "oak"), ("b.md", "oak")]);
    notes.configure("config.toml", "folder = \"~/diary\"");
    assert_eq!(notes.ranked("oak"), ["a.md"]);
    assert_eq!(column(&notes.json(&["search", "-C", ".", "oak"])["hits"], "path"), ["b.md"]);
}

#[test]
fn the_printed_defaults_are_valid_and_change_nothing() {
    let notes = Notes::new(&[("a.md", "oak oak elm"), ("b.md", "elm")]);
    let (before, printed) = (notes.rows(&["vectors"]), notes.run(&["config"]).out);
    let is_setting = |line: &&str| line.split_once(" = ").is_some_and(|(key, _)| !key.trim().contains(' '));
    let lines = printed.lines().map(|line| line.strip_prefix('#').filter(is_setting).unwrap_or(line));
    let uncommented = lines.collect::<Vec<_>>().join("\n");
    assert!(uncommented.lines().any(|line| line.trim().starts_with("tf = ")));
    notes.configure("config.toml", uncommented);
    assert_eq!(notes.rows(&["vectors", "-C", "."]), before);
}

#[test]
fn a_mistake_names_its_file_and_line() {
    for (name, text, parts) in [
        ("config.toml", "\n[weighting]\ntf = \"cubic\"", &["config.toml:3", "cubic", "bm25"][..]),
        ("config.toml", "[files]\r\nhiden = true", &["config.toml:2", "hiden", "hidden"]),
        ("config.toml", "# 注释\n[limits\n", &["config.toml:2"]),
        ("config.toml", "[weighting]\nmax-df = 1.5", &["config.toml:2"]),
        ("config.toml", "[files]\n\nexclude = [\"{a\"]", &["config.toml:3", "{a"]),
        ("dictionary.txt", "云原生 5 n\n\n微服务 3.5x", &["dictionary.txt:3"]),
    ] {
        let (own, users) = (Notes::new(&[(&format!(".riffle/{name}"), text)]), Notes::new(&[]));
        users.configure(name, text);
        own.run(&["index"]).assert_refused(parts);
        users.run(&["index"]).assert_refused(parts);
    }
}

#[cfg(unix)]
#[test]
fn a_folders_settings_cannot_widen_what_is_read() {
    let config = "folder = \"..\"\n[files]\nhidden = true\nno-ignore = true\nfollow = true\n\
                  exclude = [\"!private.md\", \"!.hidden.md\", \"drafts\"]\n[limits]\ntext-mib = 100";
    let notes = Notes::new(&[(".riffle/config.toml", config), (".ignore", "ignored.md")]);
    for path in ["a.md", ".hidden.md", "ignored.md", "private.md", "drafts/b.md", "../away/c.md"] {
        notes.write(path, "oak");
    }
    notes.write("big.md", "oak ".repeat(300_000));
    std::os::unix::fs::symlink("../away", notes.path("link")).unwrap();
    notes.configure("config.toml", "[files]\nexclude = [\"private.md\"]\n[limits]\ntext-mib = 1");
    let Ran { out, err, .. } = notes.run(&["search", "-l", "oak"]);
    assert_eq!(out, "a.md\n");
    assert!(
        ["files.hidden", "files.no-ignore", "files.follow", "text-mib"].iter().all(|name| err.contains(name)),
        "{err}"
    );
}

#[cfg(unix)]
#[test]
fn a_folders_settings_are_not_read_through_a_link() {
    let notes = Notes::new(&[("../elsewhere/config.toml", "secret words")]);
    std::os::unix::fs::symlink("../elsewhere", notes.path(".riffle")).unwrap();
    notes.run(&["index"]).assert_refused(&["link"]);
}

#[test]
fn the_users_and_the_folders_word_lists_both_apply_at_once() {
    let notes = Notes::new(&[("a.md", "蓝莓芝士蛋糕的配方，桂花乌龙奶茶的成本, recipes today")]);
    assert!(terms(&notes, &["a.md"]).contains(&"蛋糕".into()));
    notes.configure("dictionary.txt", "蓝莓芝士蛋糕 20 n\n");
    notes.configure("stopwords.txt", "# mine\nRecipes\ntoday\n");
    notes.write(".riffle/dictionary.txt", "桂花乌龙奶茶\n");
    notes.write(".riffle/stopwords.txt", "成本\n");
    assert_eq!(terms(&notes, &["a.md"]), ["桂花乌龙奶茶", "蓝莓芝士蛋糕", "配方"]);
    assert_eq!(notes.whole("蛋糕"), ["a.md"]);
    assert_eq!(notes.whole("成本"), ["a.md"]);
}

#[test]
fn settings_are_read_in_any_encoding_and_with_any_line_end() {
    let list = "# 这是我们团队自己的词典，每行一个词\r\n桂花乌龙奶茶\r\n";
    for bytes in
        [encoding_rs::GBK.encode(list).0.into(), crate::files::utf16(list), format!("\u{FEFF}{list}").into_bytes()]
    {
        let notes = Notes::new(&[("a.md", "桂花乌龙奶茶 oak")]);
        notes.configure("dictionary.txt", bytes);
        notes.configure("config.toml", crate::files::utf16("[weighting]\r\nnorm = \"none\"\r\n"));
        assert_eq!(notes.json(&["vectors"])["weights"]["桂花乌龙奶茶"], 1.0);
    }
}
