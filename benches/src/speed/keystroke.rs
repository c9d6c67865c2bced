//! Ranking the ten best after each key. Every query is typed into a snapshot that remembers nothing.

use anyhow::Result;
use riffle::Request;

use crate::measure::{Overlap, Samples};
use crate::queries::{Queries, keystrokes};
use crate::stage::Stage;
use crate::table;

pub fn run(stage: &Stage, queries: &Queries) -> Result<()> {
    let (library, peer) = (stage.library()?, stage.peer()?);
    // Each side types the whole query in turn, and gives its last answer.
    let type_in = |keys: &[&str], [ours, theirs]: &mut [Samples; 2]| -> Result<_> {
        stage.forget_queries(&library)?;
        let (snapshot, mut hits, mut best) = (library.snapshot(), Vec::new(), Vec::new());
        for typed in keys {
            let mut request = Request::new(*typed);
            request.snippets = false;
            hits = ours.time(|| snapshot.search(&request))?.hits;
        }
        for typed in keys {
            best = theirs.time(|| peer.search(typed))?;
        }
        let best: Vec<_> = peer.numbers(&best)?.into_iter().map(|number| stage.paths[number].clone()).collect();
        Ok((hits.into_iter().map(|hit| hit.path).collect::<Vec<_>>(), best))
    };
    // The peer's index is in memory, so ours gets its pages mapped and jieba loaded first.
    library.tidy();
    type_in(&["中文"], &mut Default::default())?;

    let (mut times, mut overlap) = (Default::default(), Overlap::default());
    for phrase in &queries.phrases {
        let (ours, theirs) = type_in(&keystrokes(phrase).collect::<Vec<_>>(), &mut times)?;
        overlap.add(&ours, &theirs);
    }
    let [ours, theirs] = times;
    table::versus("one keystroke's ranking, p99", ours.percentile(99), ("tantivy", theirs.percentile(99)), Some(2.0));
    table::versus("  median", ours.median(), ("tantivy", theirs.median()), None);
    table::note(format!("{} keys; the ten best of finished queries overlap by {:.0}%", ours.len(), overlap.percent()));
    for (name, query) in &queries.awkward {
        let mut times = Default::default();
        for _ in 0..9 {
            type_in(&[query], &mut times)?;
        }
        table::versus(&format!("  {name}"), times[0].median(), ("tantivy", times[1].median()), None);
    }
    Ok(())
}
