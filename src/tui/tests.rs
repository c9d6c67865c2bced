//! The model, workers and view together, with no terminal.

use std::fs;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::layout::Rect;
use ratatui::style::Style;

use super::ask::Answer;
use super::keys::{BINDINGS, Keymap, Section};
use super::model::Model;
use super::render::wrap;
use super::theme::{Locale, Theme};
use super::view;
use super::work::{Reply, Workers};
use crate::settings::interface::{Interface, Key};
use crate::settings::{DEFAULT_CONFIG, Settings};
use crate::{Library, Options};

const PIECES: [&str; 36] = [
    "kiln ",
    "glaze ",
    "缓存",
    "雪崩",
    "。",
    "\n",
    "\n\n",
    "# ",
    "> ",
    "- ",
    "1. ",
    "**",
    "`",
    "\n```rust\n",
    "\n```\n",
    "|a|b|\n|-|-:|\n|kiln|",
    "[[1]]",
    "[x](2.md)",
    "![i](http://kiln.example/a)",
    "#tag/sub ",
    "\t",
    "\x1b[31m",
    "❤️",
    "e\u{301}",
    "<b>",
    "<div>\n",
    "&amp;",
    "\n---\n",
    "[^n]",
    "\n[^n]: ",
    "[ ] ",
    "ｶﾞ",
    "\u{202e}",
    "\n[r]: http://glaze.example\n",
    "[kiln][r]",
    "    ",
];

fn text(random: &mut fastrand::Rng, pieces: usize) -> String {
    (0..pieces).map(|_| PIECES[random.usize(..PIECES.len())]).collect()
}

fn random_event(random: &mut fastrand::Rng, keys: &[Key], screen: Rect) -> Event {
    let key = |code, modifiers| Event::Key(KeyEvent::new(code, modifiers));
    match random.u32(..20) {
        0 => Event::Resize(random.u16(..260), random.u16(..75)),
        1 if random.bool() => Event::Resize(random.u16(..12), random.u16(..8)),
        1 => Event::Paste(text(random, 2)),
        2..=4 => Event::Mouse(MouseEvent {
            kind: [MouseEventKind::Down(MouseButton::Left), MouseEventKind::ScrollUp, MouseEventKind::ScrollDown]
                [random.usize(..3)],
            column: random.u16(..=screen.width),
            row: random.u16(..=screen.height),
            modifiers: KeyModifiers::NONE,
        }),
        5 | 6 => {
            key(KeyCode::Char(random.choice(['k', 'g', ' ', '缓', '"', '#', '-', ':']).unwrap()), KeyModifiers::NONE)
        }
        7 => key(
            [KeyCode::Left, KeyCode::Right, KeyCode::Home, KeyCode::End, KeyCode::Backspace][random.usize(..5)],
            KeyModifiers::NONE,
        ),
        8 => key(KeyCode::Char('u'), KeyModifiers::CONTROL),
        _ => random.choice(keys).map(|chosen| key(chosen.code, chosen.modifiers)).unwrap(),
    }
}

#[test]
fn random_keys_clicks_sizes_and_file_changes_never_panic() {
    let keymap = Keymap::new(&Interface::default());
    let keys: Vec<_> = BINDINGS.iter().flat_map(|binding| keymap.keys(binding.command)).copied().collect();
    for seed in 0..std::env::var("RIFFLE_SEEDS").map_or(4, |seeds| seeds.parse().unwrap()) {
        let (mut random, scratch) = (fastrand::Rng::with_seed(seed), tempfile::tempdir().unwrap());
        let root = scratch.path().join("notes");
        fs::create_dir_all(root.join("sub/deep")).unwrap();
        let change = |random: &mut fastrand::Rng| {
            let name = format!(
                "{}{}.{}",
                ["", "sub/", "sub/deep/"][random.usize(..3)],
                random.u32(..6),
                ["md", "md", "txt", "html"][random.usize(..4)]
            );
            // A few seeds and lengths, so that some files are copies and some are too long for one page.
            let (mut content, length) =
                (fastrand::Rng::with_seed(random.u64(..8)), [0, 30, 34, 200, 200, 20_000][random.usize(..6)]);
            let _ = if random.u32(..4) == 0 {
                fs::remove_file(root.join(name))
            } else {
                fs::write(root.join(name), text(&mut content, length))
            };
        };
        (0..30).for_each(|_| change(&mut random));
        let options = Options {
            cache_dir: Some(scratch.path().join("cache")),
            config_dir: Some(scratch.path().into()),
            ..Options::default()
        };
        let library = Arc::new(Library::open(&root, &options).unwrap());
        let (sender, answers) = mpsc::channel();
        let reply: Reply = Arc::new(move |answer| _ = sender.send(answer));
        let mut workers = Workers::new(&library, &reply);
        let locale = Locale { is_chinese: seed % 2 == 1, has_no_color: seed % 3 == 0 };
        let mut model =
            Model::new(Rect::new(0, 0, 100, 30), "~/笔记".into(), Interface::default(), locale, String::new(), false);
        let mut pages = 0;
        for step in 0..600 {
            let is_new = step == 0 || random.u32(..25) == 0;
            if is_new {
                change(&mut random);
                library.refresh();
                let (documents, status) = (library.snapshot().documents(), library.status());
                model.receive(Answer::Folder { is_new, documents, status, interface: Interface::default() });
            }
            model.handle(random_event(&mut random, &keys, model.screen));
            workers.ask(model.settle(), is_new);
            // Sometimes the answers keep up, and sometimes the keys run ahead.
            let patience = Duration::from_millis(random.u64(..4));
            while let Ok(answer) = answers.recv_timeout(patience) {
                assert!(!matches!(answer, Answer::Failed(_)), "seed {seed}");
                pages += usize::from(matches!(answer, Answer::Page(_)));
                model.receive(answer);
                workers.ask(model.settle(), false);
            }
            // The terminal may shrink before the model hears of it.
            let shrink = if random.u32(..20) == 0 { 9 } else { 1 };
            let mut terminal =
                Terminal::new(TestBackend::new(model.screen.width / shrink, model.screen.height / shrink)).unwrap();
            let frame = terminal.draw(|frame| view::draw(frame, &model, 0)).unwrap();
            assert!(
                frame.buffer.content.iter().all(|cell| !cell.symbol().contains(crate::display::is_unsafe)),
                "seed {seed}"
            );
        }
        assert!(pages > 0, "seed {seed} never showed a document");
    }
}

#[test]
fn wrapping_keeps_every_character_and_never_passes_the_edge() {
    let mut random = fastrand::Rng::with_seed(8);
    for _ in 0..500 {
        let pieces = ["缓存", "，", "（", "word ", "averyveryverylongword", " ", "。", "-"];
        let source: String = (0..random.usize(..60)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let width = random.usize(2..40);
        let lines = wrap::paragraph(&source, Style::new(), width);
        assert!(lines.iter().all(|line| line.width() <= width), "{source:?} at {width}");
        assert_eq!(lines.iter().map(ToString::to_string).collect::<String>().replace(' ', ""), source.replace(' ', ""));
    }
}

#[test]
fn a_row_of_chinese_never_starts_with_its_punctuation() {
    let lines = wrap::paragraph("缓存雪崩，可以错开", Style::new(), 8);
    assert_eq!(lines.iter().map(ToString::to_string).collect::<Vec<_>>(), ["缓存雪", "崩，可以", "错开"]);
}

#[test]
fn no_key_has_two_commands_in_one_view() {
    let keymap = Keymap::new(&Interface::default());
    for binding in BINDINGS {
        let views = if binding.section == Section::Everywhere {
            vec![Section::Search, Section::Duplicates]
        } else {
            vec![binding.section]
        };
        for (key, view) in keymap.keys(binding.command).iter().flat_map(|key| views.iter().map(move |view| (key, view)))
        {
            assert_eq!(keymap.command(*key, *view), Some(binding.command), "{key}");
        }
    }
}

#[test]
fn the_reference_lists_every_key_of_the_table() {
    let reference = include_str!("../../docs/reference.md");
    for binding in BINDINGS {
        let keys = binding.default_keys.split(' ').map(|key| format!("`{key}`")).collect::<Vec<_>>().join(", ");
        let is_its_row = |line: &str| {
            line.starts_with(&format!("| {keys} |")) && line.ends_with(&format!("| {} |", binding.english))
        };
        assert!(reference.lines().any(is_its_row), "docs/reference.md lacks {keys}: {}", binding.english);
    }
}

#[test]
fn the_printed_defaults_are_the_defaults() {
    let scratch = tempfile::tempdir().unwrap();
    let load = || {
        Settings::load(scratch.path(), &Options { config_dir: Some(scratch.path().into()), ..Options::default() })
            .unwrap()
    };
    let defaults = load();
    fs::write(scratch.path().join("config.toml"), DEFAULT_CONFIG.replace("\n# ", "\n")).unwrap();
    let printed = load();

    assert_eq!((printed.rank, &printed.walk, printed.limits), (defaults.rank, &defaults.walk, defaults.limits));
    assert_eq!(crate::settings::Weighting { max_terms: usize::MAX, ..printed.weighting }, defaults.weighting);
    assert_eq!(Theme::new(&printed.interface, Locale::default()), Theme::new(&defaults.interface, Locale::default()));
    let keymap = Keymap::new(&defaults.interface);
    for binding in BINDINGS {
        assert_eq!(printed.interface.keys[&binding.command].0, keymap.keys(binding.command));
    }
}
