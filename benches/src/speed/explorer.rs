//! What a person at the explorer waits for.

use std::time::{Duration, Instant};
use std::{fs, thread};

use anyhow::{Context, Result};

use super::Ripgrep;
use crate::measure::{Samples, cpu_so_far};
use crate::pipe::Pipe;
use crate::queries::Queries;
use crate::stage::Stage;
use crate::table::{self, time};
use crate::terminal::{Colors, Explorer};

const DOWN: &str = "\x1b[B";
const CLEAR: &str = "\x15";
/// A fast keyboard's repeat.
const REPEAT: Duration = Duration::from_millis(15);

fn paste(text: &str) -> String {
    format!("\x1b[200~{text}\x1b[201~")
}

/// An explorer that has checked the folder and filled its panes.
pub fn at_rest(stage: &Stage, query: &str, colors: Colors) -> Result<Explorer> {
    stage.warm()?;
    let mut explorer = Explorer::launch(stage, query, colors)?;
    explorer.shows("Results")?;
    explorer.settles();
    Ok(explorer)
}

pub fn launch(stage: &Stage, queries: &Queries, peer: Ripgrep, goal: f64) -> Result<()> {
    stage.warm()?;
    for (work, query) in [("launch to first results", queries.word.as_str()), ("  with no query", "")] {
        let hits = Pipe::open(stage)?.ask(query)?.0.hits;
        // As much of the best title as surely fits, and is not just the query.
        let mut starts = hits.iter().map(|hit| hit.title.chars().take(10).collect::<String>());
        let title = starts.find(|start| !query.contains(start)).context("no result to wait for")?;
        let mut times = Samples::default();
        for _ in 0..11 {
            let mut explorer = Explorer::launch(stage, query, Colors::On)?;
            times.push(explorer.shows(&title)? - explorer.launched);
        }
        table::versus_if(work, times.median(), peer, Some(goal));
    }
    Ok(())
}

pub fn frames(stage: &Stage, queries: &Queries, peer: Ripgrep) -> Result<()> {
    let mut explorer = at_rest(stage, "", Colors::Off)?;
    let (mut typing, mut moving) = (Samples::default(), Samples::default());
    for phrase in queries.phrases.iter().take(20) {
        for key in phrase.chars() {
            explorer.answers(&key.to_string())?.inspect(|took| typing.push(*took));
        }
        for _ in 0..3 {
            explorer.answers(DOWN)?.inspect(|took| moving.push(*took));
        }
        explorer.answers(CLEAR)?;
    }
    table::versus_if("key to finished frame, p99", typing.percentile(99), peer, Some(5.0));
    table::versus_if(&format!("  median of {} keys", typing.len()), typing.median(), peer, None);
    table::versus_if("  arrow key, median", moving.median(), peer, None);

    let largest =
        stage.paths.iter().max_by_key(|path| stage.file(path).metadata().map_or(0, |metadata| metadata.len()));
    let largest = largest.map(|path| ("selecting the largest file", format!("path:\"{path}\"")));
    for (name, query) in queries.awkward.iter().chain(&largest) {
        explorer.answers(&paste(query))?.inspect(|took| table::versus_if(&format!("  {name}"), *took, peer, None));
        explorer.answers(CLEAR)?;
    }
    if let Some((_, query)) = &largest {
        explorer.press(&paste(query))?;
        thread::sleep(2 * REPEAT);
        let other = format!("{CLEAR}{}", paste(&format!("path:\"{}\"", stage.sample(1)[0])));
        explorer.answers(&other)?.inspect(|took| table::versus_if("  leaving it before it is done", *took, peer, None));
        explorer.answers(CLEAR)?;
    }
    for _ in 0..stage.paths.len().saturating_sub(2).min(100) {
        explorer.press(DOWN)?;
        thread::sleep(REPEAT);
    }
    explorer.answers(DOWN)?.inspect(|took| table::versus_if("  the last of a held-down arrow", *took, peer, None));

    let (mut explorer, mut colored) = (at_rest(stage, "", Colors::On)?, Samples::default());
    for phrase in queries.phrases.iter().take(20) {
        explorer.answers(&format!("{CLEAR}{}", paste(phrase)))?.inspect(|took| colored.push(*took));
    }
    table::alone("  with code coloured, slowest of 20", &time(colored.percentile(100)));
    Ok(())
}

pub fn save(stage: &Stage, queries: &Queries) -> Result<()> {
    let (mut explorer, mut times) = (at_rest(stage, "zqsaved", Colors::On)?, Samples::default());
    for round in 0..20 {
        let (title, saved) = (format!("Version {round} here"), Instant::now());
        fs::write(stage.folder.join("riffle-bench-save.md"), format!("# {title}\n\nzqsaved\n"))?;
        times.push(explorer.shows(&title)? - saved);
        explorer.settles();
    }
    let slowest = times.percentile(100);
    table::within("a save to the screen, slowest of 20", &time(slowest), "100 ms", slowest.as_millis() < 100);
    table::alone("  median", &time(times.median()));

    // Frames keep coming while the files land, so what is timed is the one that shows the query.
    let files: Vec<_> = stage.sample(2000).into_iter().map(|path| (stage.file(path), stage.text(path))).collect();
    let writer = thread::spawn(|| files.into_iter().try_for_each(|(file, text)| fs::write(file, text + "\n")));
    let mut times = Samples::default();
    for round in 0..30 {
        let query = format!("{} {round}", queries.word);
        let pressed = explorer.press(&format!("{CLEAR}{}", paste(&query)))?;
        times.push(explorer.shows(&query)?.saturating_duration_since(pressed));
        thread::sleep(REPEAT);
    }
    writer.join().expect("writing does not panic")?;
    table::alone("  echo during a bulk change, slowest of 30", &time(times.percentile(100)));
    Ok(())
}

pub fn idle(stage: &Stage) -> Result<()> {
    const WATCHED: Duration = Duration::from_secs(5);
    let explorer = at_rest(stage, "", Colors::On)?;
    let cpu = || explorer.process().and_then(cpu_so_far);
    thread::sleep(Duration::from_secs(1));
    let before = cpu();
    thread::sleep(WATCHED);
    match cpu().zip(before).map(|(after, before)| 100.0 * after.saturating_sub(before).div_duration_f64(WATCHED)) {
        Some(percent) => {
            table::within("idle, share of one processor", &format!("{percent:.3}%"), "0.5%", percent <= 0.5)
        }
        None => table::alone("idle, share of one processor", "skipped"),
    }
    Ok(())
}
