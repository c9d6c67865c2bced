//! All near-duplicates. riffle starts from its index; MinHash is handed the word pairs.

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};
use riffle::bench::{Parsed, TokenKind};
use riffle::{DEFAULT_THRESHOLD, DuplicateKind, Progress};
use serde::Deserialize;

use crate::measure::{self, Samples};
use crate::stage::Stage;
use crate::table;

#[derive(Deserialize)]
struct MinHash {
    seconds: f64,
    /// Each document that has a match, with one of its matches and their true overlap.
    matches: Vec<(usize, usize, f64)>,
}

pub fn run(stage: &Stage) -> Result<()> {
    let (library, mut ours, mut groups) = (stage.library()?, Samples::default(), Vec::new());
    for _ in 0..super::rounds(stage, 3) {
        stage.forget_queries(&library)?;
        groups = ours.time(|| library.snapshot().duplicates(&[], DEFAULT_THRESHOLD, &Progress::default()))?;
    }
    let theirs = minhash(stage)?;
    let seconds = theirs.as_ref().map(|found| Duration::from_secs_f64(found.seconds));
    table::versus_if("all near-duplicates", ours.median(), ("rensa MinHash", seconds), Some(2.0));
    let Some(MinHash { matches, .. }) = theirs else { return Ok(()) };

    let mut groups_of = HashMap::<_, Vec<_>>::new();
    for (number, group) in groups.iter().enumerate().filter(|(_, group)| group.kind != DuplicateKind::Contained) {
        group.files.iter().for_each(|file| groups_of.entry(&file.path).or_default().push(number));
    }
    let of = |number: usize| groups_of.get(&stage.paths[number]).map_or(&[][..], Vec::as_slice);
    let real: Vec<_> = matches.iter().filter(|(.., overlap)| *overlap >= DEFAULT_THRESHOLD).collect();
    let agreed = real.iter().filter(|(a, b, _)| of(*a).iter().any(|group| of(*b).contains(group))).count();
    table::note(format!(
        "riffle groups {} documents; MinHash matches {}, and {} of them truly",
        groups_of.len(),
        matches.len(),
        real.len()
    ));
    table::note(format!("{agreed} of those share a group with their match; riffle also asks for a cosine of 0.5"));
    Ok(())
}

fn minhash(stage: &Stage) -> Result<Option<MinHash>> {
    if !measure::is_installed("python3")
        || !Command::new("python3").args(["-c", "import rensa"]).output()?.status.success()
    {
        return Ok(None);
    }
    let words = stage.scratch("words.txt");
    let mut file = BufWriter::new(File::create(&words)?);
    for (path, text) in stage.texts() {
        let mut line = String::new();
        stage.analysis.tokens(&Parsed::new(path, text.clone()).readable(), |token, kind| {
            if matches!(kind, TokenKind::Word | TokenKind::Character) {
                line.extend([token, " "]);
            }
        });
        writeln!(file, "{line}")?;
    }
    file.flush()?;
    let mut python = Command::new("python3");
    let output =
        python.args(["-c", include_str!("minhash.py")]).arg(words).arg(DEFAULT_THRESHOLD.to_string()).output()?;
    ensure!(output.status.success(), "MinHash failed: {}", String::from_utf8_lossy(&output.stderr));
    Ok(Some(serde_json::from_slice(&output.stdout)?))
}
