//! The `riffle` program: arguments in, printed answers out.

mod args;
mod commands;
mod manual;
mod output;
mod progress;
mod report;
mod search;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::display::safe_name;
use crate::error::Error;
use crate::settings::{self, DEFAULT_CONFIG, Options};
use crate::tui;
use args::{Arguments, Command};
use commands::Session;
use output::Output;

/// Why a command stopped.
#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error(transparent)]
    Library(#[from] Error),
    #[error("{}", crate::error::plain(.0))]
    Io(#[from] io::Error),
    #[error("{0}")]
    Usage(String),
}

/// Whether anything was found.
type Outcome = Result<bool, Failure>;

/// Runs the program on the process's arguments.
pub fn main() -> ExitCode {
    let outcome = match Arguments::try_parse() {
        _ if let Some(hint) = mistyped_command() => Err(Failure::Usage(hint)),
        Ok(arguments) => run(arguments),
        Err(error) if error.use_stderr() => Err(Failure::Usage(one_line(&error))),
        Err(help) => help.print().map(|()| true).map_err(Failure::Io),
    };
    match outcome {
        Ok(is_found) => ExitCode::from(u8::from(!is_found)),
        Err(Failure::Io(error)) if error.kind() == io::ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(failure) => {
            warn(failure);
            ExitCode::from(2)
        }
    }
}

fn warn(message: impl ToString) {
    let _ = writeln!(io::stderr(), "riffle: {}", safe_name(message));
}

/// To clap, a mistyped command is the name of a folder.
fn mistyped_command() -> Option<String> {
    let word = std::env::args_os().nth(1)?.into_string().ok().filter(|word| !word.starts_with('-'))?;
    if Command::has_subcommand(&word) || word == "help" || Path::new(&word).exists() {
        return None;
    }
    let names: Vec<_> = Arguments::command().get_subcommands().map(|command| command.get_name().to_owned()).collect();
    let meant = names.into_iter().find(|name| strsim::osa_distance(name, &word) <= name.len() / 3)?;
    Some(format!("{word} is neither a folder nor a command; did you mean `riffle {meant}`?"))
}

/// clap's message and its tips, without the usage.
fn one_line(error: &clap::Error) -> String {
    let rendered = error.to_string();
    let lines = rendered.lines().take_while(|line| !line.starts_with("Usage:") && !line.starts_with("For more"));
    let message = lines.map(str::trim).filter(|line| !line.is_empty()).collect::<Vec<_>>().join(" ");
    format!("{}; see riffle --help", message.trim_start_matches("error: ").replace(" tip:", ";"))
}

fn run(arguments: Arguments) -> Outcome {
    let Arguments { command, dir, query, pick, directory, json, weighting, walk } = arguments;
    let options = Options { weighting, walk, extractor: own_program(), ..Options::default() };
    if dir.is_some() && directory.is_some() {
        return Err(Failure::Usage("name the folder once, as DIR or with -C".into()));
    }
    let folder = || choose_folder(dir.clone().or(directory.clone()), &options);
    let Some(command) = command else {
        return explore(&folder()?, &options, query.unwrap_or_default(), pick, json);
    };
    if query.is_some() || pick {
        return Err(Failure::Usage("-q and --pick belong to the explorer, and go with no command".into()));
    }
    let mut text = Vec::new();
    match command {
        Command::Config => text.extend(DEFAULT_CONFIG.bytes()),
        Command::Completions { shell } => text = manual::completions(shell).into_bytes(),
        Command::Man => manual::write_page(&mut text)?,
        Command::ExtractText { extension, seconds } => crate::document::serve_extraction(&extension, seconds)?,
        command => return Session { folder: folder()?, options, output: Output::new(json) }.run(command),
    }
    io::stdout().write_all(&text)?;
    Ok(true)
}

/// On Linux this name still works after an upgrade has replaced the file.
fn own_program() -> Option<PathBuf> {
    if cfg!(target_os = "linux") { Some("/proc/self/exe".into()) } else { std::env::current_exe().ok() }
}

fn choose_folder(named: Option<PathBuf>, options: &Options) -> Result<PathBuf, Failure> {
    if let Some(folder) = named.map_or_else(|| settings::default_folder(options), |named| Ok(Some(named)))? {
        return Ok(folder);
    }
    let here = std::env::current_dir().map_err(Error::at("."))?;
    let is_home = std::env::home_dir()
        .and_then(|home| home.canonicalize().ok())
        .is_some_and(|home| here.canonicalize().is_ok_and(|here| here == home));
    if is_home || here.parent().is_none() {
        let message = format!(
            "{} is indexed only when named: give a folder (riffle ~/notes, or -C DIR), or set `folder` in config.toml",
            here.display()
        );
        return Err(Failure::Usage(message));
    }
    Ok(".".into())
}

fn explore(folder: &Path, options: &Options, query: String, pick: bool, json: bool) -> Outcome {
    let Some(picked) = tui::explore(folder, options, query, pick)? else { return Ok(!pick) };
    let mut output = Output::new(json);
    if json {
        output.json(&serde_json::json!({ "path": picked }))?;
    } else {
        output.path(folder, &picked, b'\n')?;
    }
    output.flush()?;
    Ok(true)
}
