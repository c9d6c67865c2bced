//! Every feature through the library, as a command, and through `riffle search -`.

use anyhow::{Context, Result, ensure};
use riffle::{DEFAULT_THRESHOLD, DocPath, Note, Progress, Request, Snapshot};

use crate::measure::{self, Samples, timed};
use crate::pipe::Pipe;
use crate::queries::{Queries, keystrokes};
use crate::stage::Stage;
use crate::table::{megabytes, time};

/// Above this many documents, the commands are not run over every one of them.
const MOST_FOR_ALL: usize = 50_000;

type Ask = fn(&Snapshot, &Note) -> riffle::Result<()>;
type AskOfFolder<'a> = &'a dyn Fn() -> riffle::Result<()>;

const PER_DOCUMENT: [(&str, Ask); 5] = [
    ("keywords", |snapshot, note| snapshot.keywords(note, 10).map(drop)),
    ("similar", |snapshot, note| snapshot.similar(note, 10).map(drop)),
    ("summary", |snapshot, note| snapshot.summary(note, 3).map(drop)),
    ("suggest", |snapshot, note| snapshot.suggest(note, 3).map(drop)),
    ("vectors", |snapshot, note| snapshot.vector(note).map(drop)),
];

fn line(feature: &str, cells: &[String]) {
    println!("{feature:<36}{}", cells.iter().map(|cell| format!("{cell:>14}")).collect::<String>());
}

fn heading(feature: &str, names: &[&str]) {
    println!();
    line(feature, &names.iter().map(|name| name.to_string()).collect::<Vec<_>>());
}

pub fn run(stage: &Stage) -> Result<()> {
    stage.warm()?;
    search(stage, &Queries::new(stage))?;
    per_document(stage)?;
    whole_folder(stage)
}

fn search(stage: &Stage, queries: &Queries) -> Result<()> {
    let library = stage.library()?;
    let snapshot = library.snapshot();
    let mut pipe = Pipe::open(stage)?;
    let mut ask = |query: &str| -> Result<_> {
        let ((results, direct), (answer, piped)) = (timed(|| snapshot.search(&Request::new(query))), pipe.ask(query)?);
        // The program may find more, since it also reads PDF and office files.
        ensure!(answer.total >= results?.total, "`search -` finds less than the library for {query}");
        Ok((direct, piped))
    };
    // Loads jieba.
    ask("中文")?;
    heading("search, with snippets", &["library", "search -", "command"]);
    let command = |query: &str| measure::run(&mut stage.riffle(&["search", "--", query]));
    for (name, query) in [("one word", queries.word.clone())].iter().chain(&queries.awkward) {
        let (direct, piped) = ask(query)?;
        line(name, &[direct, piped, command(query)?].map(time));
    }
    let (mut direct, mut piped) = (Samples::default(), Samples::default());
    for typed in queries.phrases.iter().take(100).flat_map(|phrase| keystrokes(phrase)) {
        let took = ask(typed)?;
        direct.push(took.0);
        piped.push(took.1);
    }
    for (name, percent) in [("typing, median", 50), ("typing, p99", 99)] {
        line(name, &[direct.percentile(percent), piped.percentile(percent)].map(time));
    }
    Ok(())
}

fn per_document(stage: &Stage) -> Result<()> {
    let (library, sample) = (stage.library()?, stage.sample(200));
    let size = |path: &&DocPath| stage.file(path).metadata().map_or(0, |metadata| metadata.len());
    let largest = stage.paths.iter().max_by_key(size).context("no documents")?;
    heading("for a document", &["library, first", "median", "p99", "largest file", "command", "command, all"]);
    for (name, ask) in PER_DOCUMENT {
        stage.forget_queries(&library)?;
        let (snapshot, mut times) = (library.snapshot(), Samples::default());
        let of = |path: &DocPath| {
            let (answer, took) = timed(|| ask(&snapshot, &path.clone().into()));
            answer.map(|()| took)
        };
        let first = of(sample[0])?;
        for path in &sample {
            times.push(of(path)?);
        }
        let one = measure::run(stage.riffle(&[name, "--json"]).arg(stage.file(sample[0])))?;
        let all = (stage.paths.len() <= MOST_FOR_ALL).then(|| measure::run(&mut stage.riffle(&[name, "--json"])));
        let cells =
            [first, times.median(), times.percentile(99), of(largest)?, one].into_iter().chain(all.transpose()?);
        line(name, &cells.map(time).collect::<Vec<_>>());
    }
    Ok(())
}

fn whole_folder(stage: &Stage) -> Result<()> {
    let (library, path) = (stage.library()?, &stage.paths[0]);
    let (snapshot, progress) = (library.snapshot(), Progress::default());
    let features: [(&str, bool, AskOfFolder); 7] = [
        ("index", true, &|| {
            library.refresh();
            Ok(())
        }),
        ("dupes", true, &|| snapshot.duplicates(&[], DEFAULT_THRESHOLD, &progress).map(drop)),
        ("topics", true, &|| snapshot.topics(None, &progress).map(drop)),
        ("a subfolder's keywords", false, &|| snapshot.folder_keywords(&path.parent(), 10).map(drop)),
        ("folders", false, &|| {
            std::hint::black_box(snapshot.folders());
            Ok(())
        }),
        ("tags", false, &|| snapshot.tags().map(drop)),
        ("a document's links", false, &|| snapshot.links(path).map(drop)),
    ];
    heading("for the folder", &["library", "command", "its heap"]);
    for (name, is_command, ask) in features {
        let (answer, took) = timed(ask);
        answer?;
        let mut cells = vec![time(took)];
        if is_command {
            let cost = measure::cost(&mut stage.riffle(&[name, "--json"]))?;
            cells.extend([time(cost.wall), megabytes(cost.heap)]);
        }
        line(name, &cells);
    }
    Ok(())
}
