//! `riffle search`.

use std::io::{self, BufRead, Read};
use std::path::Path;
use std::time::Duration;

use super::args::Search;
use super::output::{FAINT, MATCH, Output, STRONG};
use super::{Outcome, warn};
use crate::display::{count, safe, stretches};
use crate::error::{Error, Result};
use crate::library::Library;
use crate::search::{Hit, Request, Results};
use crate::settings::Options;
use crate::text::{Analyzer, is_han};

/// How long a query on standard input waits for a change that is being indexed.
const PATIENCE: Duration = Duration::from_secs(1);

fn reads_input(search: &Search) -> bool {
    search.words == ["-"]
}

pub(super) fn open(search: &Search, folder: &Path, options: &Options) -> Result<Library> {
    if reads_input(search) || search.words.iter().any(|word| word.contains(is_han)) {
        Analyzer::preload();
    }
    if reads_input(search) { Library::watch(folder, options, || {}) } else { Library::start(folder, options) }
}

pub(super) fn run(search: &Search, library: &Library, folder: &Path, output: &mut Output) -> Outcome {
    let ask = |query: String| {
        let (limit, sort, explain, snippets) =
            (search.limit, search.sort, search.explain, !search.paths && !search.null);
        let request = Request { limit, sort, explain, snippets, ..Request::new(query) };
        library.answer(|snapshot| snapshot.search(&request))
    };
    if !reads_input(search) {
        let results = ask(search.words.join(" "))?;
        print(search, &results, folder, output)?;
        return Ok(results.total > 0);
    }
    let (mut input, mut is_found, mut refusal) = (io::stdin().lock(), false, None);
    while let Some(query) = next_line(&mut input, library.snapshot().settings().limits.query_characters)? {
        library.wait(Some(PATIENCE));
        match ask(query.clone()) {
            Ok(results) => {
                is_found |= results.total > 0;
                print(search, &results, folder, output)?;
            }
            // Whoever holds this open gets a line for every line, and may go on asking.
            Err(error @ Error::QueryTooLong { .. }) => {
                if output.is_json {
                    output.json(
                        &serde_json::json!({ "query": query, "total": 0, "hits": [], "error": error.to_string() }),
                    )?;
                }
                refusal.replace(error).into_iter().for_each(warn);
            }
            Err(error) => return Err(error.into()),
        }
        output.flush()?;
    }
    refusal.map_or(Ok(is_found), |error| Err(error.into()))
}

/// A line of any length, of which only enough is kept to tell that it passes the limit.
fn next_line(input: &mut impl BufRead, most_characters: usize) -> io::Result<Option<String>> {
    let mut line = Vec::new();
    if input.take((most_characters as u64 + 2).saturating_mul(4)).read_until(b'\n', &mut line)? == 0 {
        return Ok(None);
    }
    if !line.ends_with(b"\n") {
        input.skip_until(b'\n')?;
    }
    Ok(Some(String::from_utf8_lossy(&line).trim_start_matches('\u{FEFF}').trim_end_matches(['\n', '\r']).to_owned()))
}

fn print(search: &Search, results: &Results, folder: &Path, output: &mut Output) -> io::Result<()> {
    if output.is_json {
        return output.json(results);
    }
    if search.paths || search.null {
        return results
            .hits
            .iter()
            .try_for_each(|hit| output.path(folder, &hit.path, if search.null { 0 } else { b'\n' }));
    }
    if search.quickfix {
        return results.hits.iter().try_for_each(|hit| {
            output.path(folder, &hit.path, b':')?;
            output.line(format!(
                "{}:{}",
                hit.line,
                safe(if hit.snippet.is_empty() { &hit.title } else { &hit.snippet })
            ))
        });
    }
    for rescue in &results.rescues {
        output
            .line(output.paint(FAINT, &format!("{} → {} ({})", rescue.typed, rescue.found.join(", "), rescue.kind)))?;
    }
    for (rank, hit) in results.hits.iter().enumerate() {
        if rank == results.whole {
            output.line(output.paint(FAINT, "─ partial matches ─"))?;
        }
        print_hit(hit, output)?;
    }
    match results.total {
        0 => warn("nothing found"),
        total if total > results.hits.len() => {
            let shown = format!(
                "{} of {} + {} partial; -n shows more",
                results.hits.len(),
                count(results.whole),
                count(total - results.whole)
            );
            output.line(output.paint(FAINT, &shown))?;
        }
        _ => {}
    }
    Ok(())
}

fn print_hit(hit: &Hit, output: &mut Output) -> io::Result<()> {
    let place = hit.page.map_or(format!(":{}", hit.line), |page| format!(" page {page}"));
    output.line(format!(
        "{}{}  {}",
        output.paint_path(&hit.path),
        output.paint(FAINT, &place),
        output.paint(STRONG, &hit.title)
    ))?;
    let paint = |(text, is_marked)| output.paint(if is_marked { MATCH } else { Default::default() }, text);
    let snippet: String = stretches(&hit.snippet, &hit.marks).into_iter().map(paint).collect();
    if !snippet.is_empty() {
        output.line(format!("    {snippet}"))?;
    }
    if let Some(shares) = &hit.explain {
        output.line(output.paint(FAINT, "       tf      df     idf   score  share"))?;
        for s in shares {
            output.line(format!(
                "    {:5.1} {:7} {:7.3} {:7.3} {:5.1}%  {}",
                s.tf,
                s.df,
                s.idf,
                s.score,
                100.0 * s.share,
                safe(&s.term)
            ))?;
        }
        output.line(output.paint(FAINT, &format!("{:33.3}", hit.score)))?;
    }
    Ok(())
}
