//! A whole `riffle search`, which must look at every file before it may trust its cache.

use anyhow::Result;
use ignore::WalkState;

use crate::measure::{self, Samples};
use crate::queries::Queries;
use crate::stage::{Stage, walker};
use crate::table;

pub fn run(stage: &Stage, queries: &Queries) -> Result<()> {
    stage.warm()?;
    let [mut english, mut chinese, mut walk, mut start] = <[Samples; 4]>::default();
    for _ in 0..super::rounds(stage, 21) {
        english.push(measure::run(&mut stage.riffle(&["search", &queries.word]))?);
        if let Some(query) = queries.chinese() {
            chinese.push(measure::run(&mut stage.riffle(&["search", query]))?);
        }
        start.push(measure::run(&mut stage.riffle(&["--version"]))?);
        walk.time(|| {
            walker(&stage.folder).build_parallel().run(|| {
                Box::new(|entry| {
                    std::hint::black_box(entry.and_then(|entry| entry.metadata()).is_ok());
                    WalkState::Continue
                })
            })
        });
    }
    // Within 1.25 times the walk.
    table::versus("riffle search, whole process", english.median(), ("walk and stat", walk.median()), Some(0.8));
    table::note(format!("the walk starts no process; `riffle --version` takes {}", table::time(start.median())));
    table::versus_if("  the same", english.median(), super::ripgrep(stage, &queries.word)?, None);
    if chinese.len() > 0 {
        table::versus("  in Chinese", chinese.median(), ("walk and stat", walk.median()), None);
    }
    Ok(())
}
