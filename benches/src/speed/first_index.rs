//! The first `riffle index`, as a whole process.

use std::fs;
use std::process::Command;
use std::time::Duration;

use anyhow::Result;
use riffle::bench::{Parsed, decode};

use crate::measure::{self, Cost, timed};
use crate::stage::{Stage, size_of_folder};
use crate::table::{self, megabytes, time};

const MOST_MEMORY: u64 = 200_000_000;
const MOST_CACHE: f64 = 1.5;

/// The run of median length.
fn first_index(stage: &Stage) -> Result<Cost> {
    let mut costs = Vec::new();
    for _ in 0..super::rounds(stage, 3) {
        measure::run(&mut stage.riffle(&["index", "--forget"]))?;
        costs.push(measure::cost(&mut stage.riffle(&["index"]))?);
    }
    costs.sort_by_key(|cost| cost.wall);
    Ok(costs.swap_remove(costs.len() / 2))
}

pub fn run(stage: &Stage) -> Result<()> {
    let (cost, cache) = (first_index(stage)?, size_of_folder(&stage.scratch("cache")));
    let (mut decoding, mut parsing) = (Duration::ZERO, Duration::ZERO);
    for path in &stage.paths {
        let bytes = fs::read(stage.file(path))?;
        let (text, took) = timed(|| decode(&bytes).into_owned());
        decoding += took;
        parsing += timed(|| Parsed::new(path, text)).1;
    }
    let (share, ratio) =
        (|part: Duration| 100.0 * part.div_duration_f64(cost.cpu), cache as f64 / stage.text_bytes as f64);
    table::alone("first riffle index", &time(cost.wall));
    table::note(format!(
        "{} of processor time, of which decoding is {:.0}% and parsing markup {:.0}%",
        time(cost.cpu),
        share(decoding),
        share(parsing)
    ));
    table::within("  peak memory, mapped files included", &megabytes(cost.peak), "200 MB", cost.peak <= MOST_MEMORY);
    table::alone("  peak heap", &megabytes(cost.heap));
    table::within(
        &format!("  cache of {}, over the text", megabytes(cache)),
        &format!("{ratio:.2}x"),
        "1.5x",
        ratio <= MOST_CACHE,
    );
    Ok(())
}

pub fn beside_recoll(stage: &Stage) -> Result<()> {
    let (ours, settings) = (first_index(stage)?, stage.scratch("recoll"));
    fs::create_dir_all(&settings)?;
    fs::write(settings.join("recoll.conf"), format!("topdirs = \"{}\"\nnoaspell = 1\n", stage.folder.display()))?;
    fs::write(settings.join("mimemap"), ".md = text/plain\n.rst = text/plain\n")?;
    let recoll = || measure::cost(Command::new("recollindex").arg("-c").arg(&settings));
    let theirs = measure::is_installed("recollindex").then(recoll).transpose()?;
    table::versus_if("first riffle index", ours.wall, ("Recoll", theirs.as_ref().map(|cost| cost.wall)), Some(30.0));
    if let Some(theirs) = theirs {
        table::note(format!(
            "Recoll: {} peak, {} on disk",
            megabytes(theirs.peak),
            megabytes(size_of_folder(&settings))
        ));
    }
    Ok(())
}
