//! Syntax colours. A grammar can take a long time on first use, so colours are worked out behind
//! the page and remembered.

use std::ops::Range;
use std::sync::{Arc, LazyLock, Mutex};

use ratatui::style::{Color, Style};
use syntect::easy::ScopeRangeIterator;
use syntect::parsing::{ParseState, Scope, ScopeStack, SyntaxSet};

use crate::tui::theme::FAINT;

const REMEMBERED: usize = 512;
/// Grammars are regular expressions, which choke on minified code.
const LONGEST_LINE: usize = 500;

/// A language, by name or extension, and the code.
pub(in crate::tui) type Block = (String, String);
type Colors = Arc<[(Range<usize>, Style)]>;

#[derive(Default)]
pub(in crate::tui) struct Highlighter(Mutex<foldhash::HashMap<Block, Colors>>);

impl Highlighter {
    pub fn known(&self, block: &Block) -> Option<Colors> {
        self.0.lock().unwrap().get(block).cloned()
    }

    pub fn learn(&self, block: Block) {
        let colors: Colors = colors(&block.0, &block.1).unwrap_or_default().into();
        let mut known = self.0.lock().unwrap();
        if known.len() > REMEMBERED {
            known.clear();
        }
        known.insert(block, colors);
    }
}

fn colors(language: &str, code: &str) -> Option<Vec<(Range<usize>, Style)>> {
    static SYNTAXES: LazyLock<SyntaxSet> = LazyLock::new(SyntaxSet::load_defaults_newlines);
    static STYLES: LazyLock<Vec<(Scope, Style)>> = LazyLock::new(|| {
        let color = |color| Style::new().fg(color);
        let styles = [
            ("comment", FAINT),
            ("string", color(Color::Green)),
            ("markup.inserted", color(Color::Green)),
            ("markup.deleted", color(Color::Red)),
            ("constant", color(Color::Red)),
            ("keyword.operator", Style::new()),
            ("keyword", color(Color::Blue)),
            ("storage", color(Color::Blue)),
            ("entity.name", color(Color::Cyan)),
            ("support", color(Color::Cyan)),
            ("variable.function", color(Color::Cyan)),
        ];
        styles.into_iter().filter_map(|(name, style)| Some((Scope::new(name).ok()?, style))).collect()
    });
    let language = match language {
        "shell" | "console" | "zsh" => "sh",
        "ts" | "typescript" | "jsx" | "tsx" => "js",
        other => other,
    };
    let (mut state, mut stack) = (ParseState::new(SYNTAXES.find_syntax_by_token(language)?), ScopeStack::new());
    let (mut colors, mut start) = (Vec::new(), 0);
    for line in code.split_inclusive('\n').take_while(|line| line.len() <= LONGEST_LINE) {
        for (range, operation) in ScopeRangeIterator::new(&state.parse_line(line, &SYNTAXES).ok()?, line) {
            stack.apply(operation).ok()?;
            let style = stack
                .as_slice()
                .iter()
                .rev()
                .find_map(|scope| STYLES.iter().find(|(kind, _)| kind.is_prefix_of(*scope)));
            colors.extend(
                style.filter(|_| !range.is_empty()).map(|(_, style)| (start + range.start..start + range.end, *style)),
            );
        }
        start += line.len();
    }
    Some(colors)
}
