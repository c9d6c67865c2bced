//! The ten most similar documents: exact for riffle, and by 25 chosen terms for tantivy.

use anyhow::Result;

use crate::measure::{Overlap, Samples, timed};
use crate::stage::Stage;
use crate::table;

pub fn run(stage: &Stage) -> Result<()> {
    let (library, peer) = (stage.library()?, stage.peer()?);
    library.tidy();
    let (snapshot, sample) = (library.snapshot(), stage.sample(300));
    let (first, weighing) = timed(|| snapshot.nearest(&sample[0].clone().into(), 10));
    first?;
    let (mut ours, mut theirs, mut overlap) = (Samples::default(), Samples::default(), Overlap::default());
    for path in sample {
        let (note, address) = (path.clone().into(), peer.address(stage.paths.partition_point(|other| other < path))?);
        let nearest = ours.time(|| snapshot.nearest(&note, 10))?;
        let alike = peer.numbers(&theirs.time(|| peer.similar(address))?)?;
        overlap.add(
            &nearest.iter().map(|(path, _)| path).collect::<Vec<_>>(),
            &alike.iter().map(|number| &stage.paths[*number]).collect::<Vec<_>>(),
        );
    }
    table::versus("ten similar documents, median", ours.median(), ("tantivy MoreLikeThis", theirs.median()), Some(1.0));
    table::versus("  p99", ours.percentile(99), ("tantivy MoreLikeThis", theirs.percentile(99)), None);
    table::alone("  the first of a snapshot, with idf and norms", &table::time(weighing));
    table::note(format!("the two tens overlap by {:.0}%", overlap.percent()));
    Ok(())
}
