//! From a changed file to an index that shows the change.

use std::fs;

use anyhow::{Result, ensure};
use riffle::Request;

use crate::measure::Samples;
use crate::peer::Peer;
use crate::stage::Stage;
use crate::table;

pub fn run(stage: &Stage) -> Result<()> {
    let (library, directory) = (stage.library()?, stage.scratch("tantivy"));
    fs::create_dir_all(&directory)?;
    let mut on_disk = Peer::build(stage.analysis, stage.texts(), Some(&directory))?;
    let mut in_memory = Peer::build(stage.analysis, stage.texts(), None)?;
    let [mut ours, mut disk, mut memory] = <[Samples; 3]>::default();
    for (round, path) in stage.sample(50).into_iter().enumerate() {
        let (number, word) =
            (stage.paths.partition_point(|other| other < path), format!("zqedit{} ", "q".repeat(round)));
        let text = format!("{}\n\n{word}\n", stage.text(path));
        fs::write(stage.file(path), &text)?;
        ours.time(|| library.refresh_path(path));
        disk.time(|| on_disk.edit(number, &text))?;
        memory.time(|| in_memory.edit(number, &text))?;
        let hits = library.snapshot().search(&Request::new(&word))?.hits;
        ensure!(hits.first().is_some_and(|hit| hit.path == *path), "riffle does not find the edit to {path}");
        ensure!(on_disk.numbers(&on_disk.search(&word)?)?.first() == Some(&number), "tantivy does not find the edit");
    }
    table::versus("one edit to a new snapshot", ours.median(), ("tantivy commit and reload", disk.median()), Some(5.0));
    table::versus("  the same", ours.median(), ("tantivy with no disk", memory.median()), None);
    table::note("riffle reads and parses the file within this time, and writes its cache after it");
    Ok(())
}
