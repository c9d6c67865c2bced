//! Building an index in memory from the same decoded text, taken as plain, with the same analysis.

use std::hint::black_box;

use anyhow::{Result, ensure};
use rayon::prelude::*;

use crate::measure::Samples;
use crate::peer::{Peer, threads};
use crate::stage::{Stage, Text};
use crate::table;

/// About what the library puts in one segment.
const BATCH_BYTES: u64 = 10 << 20;

pub fn run(stage: &Stage) -> Result<()> {
    let (texts, analysis) = (stage.texts(), stage.analysis);
    // Loads jieba, for both sides.
    analysis.tokens("中文", |_, _| {});
    let size = stage.text_bytes / stage.text_bytes.div_ceil(BATCH_BYTES).next_multiple_of(threads() as u64).max(1);
    let (mut batches, mut start, mut filled) = (Vec::new(), 0, 0);
    for (at, (_, text)) in texts.iter().enumerate() {
        filled += text.len() as u64;
        if filled > size || at + 1 == texts.len() {
            batches.push(&texts[start..=at]);
            (start, filled) = (at + 1, 0);
        }
    }
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads()).build()?;
    let [mut ours, mut theirs, mut shared] = <[Samples; 3]>::default();
    for _ in 0..super::rounds(stage, 7) {
        let tokenize = |(_, text): &Text| analysis.tokens(text, |token, _| _ = black_box(token));
        shared.time(|| pool.install(|| texts.par_iter().for_each(tokenize)));
        let built: usize = ours.time(|| pool.install(|| batches.par_iter().map(|batch| analysis.index(batch)).sum()));
        let peer = theirs.time(|| Peer::build(analysis, texts, None))?;
        ensure!(built == peer.documents(), "the two indexes hold different documents");
    }
    let other_bytes: usize = texts.iter().map(|(_, text)| text.bytes().filter(|byte| !byte.is_ascii()).count()).sum();
    let goal = if 20 * other_bytes as u64 <= stage.text_bytes { 3.0 } else { 2.0 };
    table::versus("build the index from decoded text", ours.median(), ("tantivy", theirs.median()), Some(goal));
    table::note(format!("cutting the text into tokens, which both sides do, takes {}", table::time(shared.median())));
    Ok(())
}
