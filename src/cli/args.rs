//! The command line's grammar. Help, completions and the man page all come from it.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueHint};

use crate::insight::duplicates::DEFAULT_THRESHOLD;
use crate::search::Sort;
use crate::settings::{WalkOptions, WeightingOptions};

const EXAMPLES: &str = "\
Examples:
  riffle ~/notes                       explore a folder
  riffle ~/notes -q 缓存雪崩           start with a query
  vim \"$(riffle --pick)\"               choose a file for another command
  riffle search -C ~/notes red kiln    print the best matches
  riffle similar draft.md              find the notes that belong with a draft
  riffle dupes                         list copies and near-copies

Exit status: 0, 1 when nothing is found, 2 for an error.";

const SYNTAX: &str = "\
Query syntax:
  red kiln          documents with every word come first; the last word is a prefix
  \"red kiln\"        this phrase, as written
  -broken           not this word (put -- before a query that starts with one)
  kiln OR oven      either
  path:work  ext:md,pdf  title:kiln  tag:pottery  #pottery
  modified:7d  modified:>1y  modified:2026-03  modified:2026-01..2026-06

Examples:
  riffle search 缓存雪崩怎么解决
  riffle search --explain 'kiln -broken #pottery'
  riffle search -0 -n 100 kiln | xargs -0 wc -w
  vim -q <(riffle search --quickfix kiln)";

/// Explore a folder of documents: ranked search as you type, keywords, similar documents and
/// near-duplicates, in Chinese and English
#[derive(Parser)]
#[command(name = "riffle", version, after_help = EXAMPLES, max_term_width = 100)]
pub(super) struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    /// The folder to explore [default: the `folder` setting, else the current folder]
    #[arg(value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub dir: Option<PathBuf>,
    /// Start with this query
    #[arg(short, long, allow_hyphen_values = true)]
    pub query: Option<String>,
    /// Enter prints the selected path and exits
    #[arg(long)]
    pub pick: bool,
    /// The folder to work on
    #[arg(short = 'C', long = "directory", global = true, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub directory: Option<PathBuf>,
    /// Print one line of JSON for each query, document or group
    #[arg(long, global = true)]
    pub json: bool,
    #[command(flatten, next_help_heading = "Weighting")]
    pub weighting: WeightingOptions,
    #[command(flatten, next_help_heading = "Files")]
    pub walk: WalkOptions,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Print the documents that best match a query
    #[command(after_help = SYNTAX)]
    Search(Search),
    /// Print what documents, or subfolders, are about
    Keywords(PerFile),
    /// Print the most similar documents, by exact cosine
    Similar(PerFile),
    /// Print groups of copies, near-copies, contained notes and templates
    Dupes {
        #[command(flatten)]
        files: PerFile,
        /// The share of wording from which two documents are near-duplicates
        #[arg(long, default_value_t = DEFAULT_THRESHOLD, value_parser = threshold, value_name = "OVERLAP")]
        threshold: f64,
    },
    /// Print the weightiest sentences of documents
    Summary(PerFile),
    /// Print the subfolders and tags that fit documents; it moves nothing
    Suggest(PerFile),
    /// Group the folder by subject
    Topics {
        /// Print only the N largest
        #[arg(short = 'n', long, value_name = "N")]
        limit: Option<usize>,
        /// How many groups to make [default: about the square root of the number of documents, up to 60]
        #[arg(short = 'k', long, value_name = "K", value_parser = clap::value_parser!(u16).range(1..=1000))]
        groups: Option<u16>,
    },
    /// Print the TF-IDF vectors of documents
    Vectors(PerFile),
    /// Bring the index up to date, and list the files that were skipped
    Index {
        /// Build it from nothing
        #[arg(long, conflicts_with = "forget")]
        rebuild: bool,
        /// Remove the folder's cache
        #[arg(long)]
        forget: bool,
    },
    /// Print every setting with its default, as a config.toml
    Config,
    /// Print a completion script for a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Print the man page
    Man,
    /// The child process that reads PDF and office files
    #[command(hide = true)]
    ExtractText { extension: String, seconds: u64 },
}

#[derive(Args)]
pub(super) struct Search {
    /// The query; - answers each line of standard input, and keeps watching the folder
    #[arg(required = true, value_name = "QUERY")]
    pub words: Vec<String>,
    /// How many hits
    #[arg(short = 'n', long, default_value_t = 10, value_name = "N")]
    pub limit: usize,
    /// The order of hits
    #[arg(long, default_value = "relevance", value_name = "ORDER")]
    pub sort: Sort,
    /// Show each term's tf, df, idf and share of the score
    #[arg(long)]
    pub explain: bool,
    /// Print only paths
    #[arg(short = 'l', long, conflicts_with_all = ["json", "quickfix", "explain"])]
    pub paths: bool,
    /// Print only paths, each followed by a NUL byte
    #[arg(short = '0', long, conflicts_with_all = ["json", "quickfix", "explain"])]
    pub null: bool,
    /// Print path:line:text, for an editor's quickfix list
    #[arg(long, conflicts_with_all = ["json", "explain"])]
    pub quickfix: bool,
}

#[derive(Args)]
pub(super) struct PerFile {
    /// Files inside or outside the folder, or - for standard input [default: every document]
    #[arg(value_name = "FILE", value_hint = ValueHint::AnyPath)]
    pub files: Vec<PathBuf>,
    /// How many items to list
    #[arg(short = 'n', long, value_name = "N")]
    pub limit: Option<usize>,
}

fn threshold(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|share| *share > 0.0 && *share <= 1.0).ok_or("expected a number above 0 and at most 1")
}
