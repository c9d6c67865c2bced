//! The man page and the completion scripts, from the grammar and the key table.

use std::io;

use clap::{Arg, Command, CommandFactory};
use clap_complete::Shell;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};

use super::args::Arguments;

const ENVIRONMENT: [(&str, &str); 5] = [
    ("VISUAL, EDITOR", "The editor that Enter opens, with any arguments."),
    ("NO_COLOR", "Turns colours off."),
    ("LC_ALL, LC_MESSAGES, LANG", "A value that starts with zh puts the explorer in Chinese."),
    (
        "XDG_CONFIG_HOME",
        "Below it, riffle/ may hold config.toml, dictionary.txt, stopwords.txt and synonyms.txt. So may DIR/.riffle/. `riffle config` prints the defaults.",
    ),
    ("XDG_CACHE_HOME", "Below it, riffle/ holds the index of each folder, and its query history."),
];

pub(super) fn completions(shell: Shell) -> String {
    let whole = Arguments::command();
    // The zsh script takes the first word for DIR even when it is a command, and then completes nothing.
    let arguments = whole.get_arguments().filter(|argument| shell != Shell::Zsh || !argument.is_positional()).cloned();
    let commands = whole.get_subcommands().filter(|command| !command.is_hide_set()).cloned();
    let (mut command, mut script) =
        (Command::new("riffle").version(env!("CARGO_PKG_VERSION")).args(arguments).subcommands(commands), Vec::new());
    clap_complete::generate(shell, &mut command, "riffle", &mut script);
    String::from_utf8_lossy(&script).replace("\":: :_riffle_commands\"", "\":: :{_riffle_commands; _files -/}\"")
}

/// One page, with a section for each command.
pub(super) fn write_page(out: &mut Vec<u8>) -> io::Result<()> {
    // Once built, each command holds the global options to which its own refer.
    let mut command = Arguments::command().disable_help_subcommand(true);
    command.build();
    let page = Man::new(command.clone());
    page.render_title(out)?;
    page.render_name_section(out)?;
    let mut roff = Roff::new();
    roff.control("SH", ["SYNOPSIS"]);
    verbatim(&mut roff, "riffle [DIR] [-q QUERY] [--pick] [OPTIONS]\nriffle COMMAND [-C DIR] [--json] [OPTIONS]");
    roff.control("SH", ["DESCRIPTION"]).text([roman("With no command, riffle opens the explorer on DIR.")]);
    verbatim(&mut roff, &command.get_after_help().unwrap_or_default().to_string());
    roff.to_writer(out)?;
    page.render_options_section(out)?;

    let is_shared = |argument: &Arg| argument.is_global_set() || argument.get_id() == "help";
    for sub in command.get_subcommands().filter(|sub| !sub.is_hide_set()) {
        let (mut roff, mut options) = (Roff::new(), Vec::new());
        roff.control("SH", [format!("RIFFLE {}", sub.get_name().to_uppercase()).as_str()]);
        verbatim(&mut roff, &sub.clone().render_usage().to_string());
        roff.control("PP", []).text([roman(format!("{}.", sub.get_about().unwrap_or_default()))]);
        verbatim(&mut roff, &sub.get_after_help().unwrap_or_default().to_string());
        roff.to_writer(out)?;
        Man::new(sub.clone().mut_args(|own| if is_shared(&own) { own.hide(true) } else { own }))
            .render_options_section(&mut options)?;
        out.extend(String::from_utf8_lossy(&options).replacen(".SH OPTIONS\n", "", 1).bytes());
    }

    let mut roff = Roff::new();
    for (title, rows) in [("KEYS", crate::tui::default_keys()), ("ENVIRONMENT", ENVIRONMENT.into())] {
        roff.control("SH", [title]);
        for (name, meaning) in rows {
            roff.control("TP", []).text([bold(name)]).text([roman(meaning)]);
        }
    }
    roff.to_writer(out)
}

fn verbatim(roff: &mut Roff, text: &str) {
    roff.control("PP", []).control("nf", []);
    text.lines().for_each(|line| _ = roff.text([roman(line)]));
    roff.control("fi", []);
}
