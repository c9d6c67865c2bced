//! Times riffle beside its peers, and scores its ranking. Memory and idle figures need Linux's /proc.

mod features;
mod generate;
mod measure;
mod peer;
mod pipe;
mod queries;
mod ranking;
mod scale;
mod speed;
mod stage;
mod table;
mod terminal;

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, Parser};

use stage::Stage;

#[derive(Parser)]
#[command(about)]
enum Command {
    /// Print each speed goal as a ratio, with the peers run side by side
    Speed {
        #[command(flatten)]
        target: Target,
        /// Measure only these rows
        #[arg(long, value_delimiter = ',', value_name = "ROW")]
        only: Vec<speed::Row>,
    },
    /// Time every feature through the library, the commands and `search -`
    Features(Target),
    /// Generate this many notes in a temporary folder, and time the program on them
    Scale {
        count: usize,
        #[command(flatten)]
        program: Program,
    },
    /// Write seeded notes in English and Chinese, of about 1 kB each
    Generate {
        /// A folder that is empty or does not exist
        dir: PathBuf,
        count: usize,
    },
    /// Print nDCG@10 on labelled collections
    Ranking {
        /// Holds docs.jsonl (id, title, text), queries.jsonl (id, text) and qrels.tsv (query, document, grade)
        #[arg(required = true)]
        dir: Vec<PathBuf>,
    },
}

#[derive(Args)]
struct Target {
    /// Any folder of documents. It is copied, and only the copy is used
    folder: PathBuf,
    #[command(flatten)]
    program: Program,
}

#[derive(Args)]
struct Program {
    /// The program to time
    #[arg(long, value_name = "BINARY", default_value = concat!(env!("CARGO_MANIFEST_DIR"), "/../target/release/riffle"))]
    riffle: PathBuf,
}

fn main() -> Result<()> {
    match Command::parse() {
        Command::Speed { target, only } => speed::run(&Stage::copy_of(&target.folder, &target.program.riffle)?, &only),
        Command::Features(target) => features::run(&Stage::copy_of(&target.folder, &target.program.riffle)?),
        Command::Scale { count, program } => scale::run(&Stage::generated(count, &program.riffle)?),
        Command::Generate { dir, count } => generate::run(&dir, count),
        Command::Ranking { dir } => dir.iter().try_for_each(|dir| ranking::run(dir)),
    }
}
