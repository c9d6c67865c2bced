//! The speed goals, one file for each. The two sides take turns, so that noise falls on both.

mod build;
mod command;
mod duplicates;
mod edit;
pub mod explorer;
mod first_index;
mod keystroke;
mod similar;

use std::process::Command;
use std::time::Duration;

use anyhow::Result;
use clap::ValueEnum;

use crate::measure::{self, Samples};
use crate::queries::Queries;
use crate::stage::Stage;
use crate::table;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Row {
    /// The index from decoded text, beside tantivy
    Build,
    /// The first `riffle index`: time, memory and cache size
    Index,
    /// The same beside Recoll, which takes minutes
    Recoll,
    /// One keystroke's ranking, beside tantivy
    Keystroke,
    /// From a key to the finished frame, beside ripgrep
    Frame,
    /// A whole `riffle search`, beside a bare walk and stat
    Search,
    /// From launch to the first results, beside ripgrep
    Launch,
    /// Ten similar documents, beside tantivy
    Similar,
    /// All near-duplicates, beside MinHash
    Dupes,
    /// One edit to a new snapshot, beside tantivy
    Edit,
    /// A save to the screen, and typing during a bulk change
    Save,
    /// The processor's share while nothing happens
    Idle,
}

pub fn run(stage: &Stage, only: &[Row]) -> Result<()> {
    let queries = Queries::new(stage);
    table::heading();
    for row in Row::value_variants().iter().filter(|row| only.is_empty() || only.contains(row)) {
        match row {
            Row::Build => build::run(stage),
            Row::Index => first_index::run(stage),
            Row::Recoll => first_index::beside_recoll(stage),
            Row::Keystroke => keystroke::run(stage, &queries),
            Row::Frame => explorer::frames(stage, &queries, ripgrep(stage, &queries.word)?),
            Row::Search => command::run(stage, &queries),
            Row::Launch => explorer::launch(stage, &queries, ripgrep(stage, &queries.word)?, 2.0),
            Row::Similar => similar::run(stage),
            Row::Dupes => duplicates::run(stage),
            Row::Edit => edit::run(stage),
            Row::Save => explorer::save(stage, &queries),
            Row::Idle => explorer::idle(stage),
        }?;
    }
    Ok(())
}

/// How often to repeat work that grows with the folder: `most` times, but fewer in a huge one.
fn rounds(stage: &Stage, most: usize) -> usize {
    (most * 50_000 / stage.paths.len()).clamp(1, most)
}

/// The peer's name, and its time if it is installed.
pub type Ripgrep = (&'static str, Option<Duration>);

/// The median time of `rg -li`. Three runs at least, so that the one that fills the page cache does not count.
pub fn ripgrep(stage: &Stage, word: &str) -> Result<Ripgrep> {
    let mut times = Samples::default();
    for _ in (0..rounds(stage, 11).max(3)).filter(|_| measure::is_installed("rg")) {
        // ripgrep stops at the first match when it sees that it prints to /dev/null.
        let mut command = Command::new("rg");
        times.time(|| command.args(["--no-config", "-li", word]).arg(&stage.folder).output())?;
    }
    Ok(("rg -li", (times.len() > 0).then(|| times.median())))
}
