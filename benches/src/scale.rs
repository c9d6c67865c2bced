//! The real program on a folder of any size, up to the million notes that it allows.

use std::fs;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use crate::measure::{self, Samples};
use crate::pipe::Pipe;
use crate::queries::{Queries, keystrokes};
use crate::speed::{Ripgrep, explorer, ripgrep};
use crate::stage::{Stage, size_of_folder};
use crate::table::{self, megabytes, time};
use crate::terminal::Colors;

const MOST_HEAP: u64 = 1_000_000_000;
const NEXT_VIEW: &str = "\x1bOQ";

pub fn run(stage: &Stage) -> Result<()> {
    let queries = Queries::new(stage);
    // The goal is 100 times at a million, and the peer's time grows with the folder.
    let goal = (stage.paths.len() as f64 / 10_000.0).max(2.0);
    table::heading();
    let cost = measure::cost(&mut stage.riffle(&["index"]))?;
    table::alone("first riffle index", &time(cost.wall));
    table::alone("  processor time", &time(cost.cpu));
    table::within("  peak heap", &megabytes(cost.heap), "1 GB", cost.heap <= MOST_HEAP);
    table::alone("  cache", &megabytes(size_of_folder(&stage.scratch("cache"))));
    let peer = ripgrep(stage, &queries.word)?;
    explorer::launch(stage, &queries, peer, goal)?;
    type_and_edit(stage, &queries, peer, goal)?;
    explorer::frames(stage, &queries, peer)?;
    for (name, view) in [("dupes", 1), ("topics", 2)] {
        let cost = measure::cost(&mut stage.riffle(&[name, "--json"]))?;
        table::alone(&format!("riffle {name}"), &time(cost.wall));
        table::alone("  peak heap", &megabytes(cost.heap));
        if cost.wall > Duration::from_secs(1) {
            table::alone("  from leaving its view until all is quiet", &time(cancel(stage, view, cost.wall / 2)?));
        }
    }
    Ok(())
}

fn type_and_edit(stage: &Stage, queries: &Queries, peer: Ripgrep, goal: f64) -> Result<()> {
    let (mut pipe, mut typing, mut editing) = (Pipe::open(stage)?, Samples::default(), Samples::default());
    for typed in queries.phrases.iter().flat_map(|phrase| keystrokes(phrase)) {
        typing.push(pipe.ask(typed)?.1);
    }
    table::versus_if("a key through `search -`, p99", typing.percentile(99), peer, Some(goal));
    table::versus_if(&format!("  median of {} keys", typing.len()), typing.median(), peer, None);
    for (round, path) in stage.sample(21).into_iter().enumerate() {
        let (word, saved) = (format!("\"zqedit{round}q\""), Instant::now());
        fs::write(stage.file(path), format!("{}\n{word}\n", stage.text(path)))?;
        while pipe.ask(&word)?.0.total == 0 {
            ensure!(saved.elapsed() < Duration::from_secs(10), "the edit to {path} is not found");
        }
        editing.push(saved.elapsed());
    }
    table::alone("an edit, until a query finds it, median", &time(editing.median()));
    Ok(())
}

/// Opens a view, sees its progress, and leaves it part of the way through.
fn cancel(stage: &Stage, view: usize, after: Duration) -> Result<Duration> {
    const VIEWS: usize = 3;
    let mut explorer = explorer::at_rest(stage, "", Colors::Off)?;
    let opened = explorer.press(&NEXT_VIEW.repeat(view))?;
    explorer.shows("working…")?;
    std::thread::sleep(after.saturating_sub(opened.elapsed()));
    let left = explorer.press(&NEXT_VIEW.repeat(VIEWS - view))?;
    explorer.settles();
    Ok(left.elapsed())
}
