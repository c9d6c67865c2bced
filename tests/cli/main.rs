//! The commands and the library, on real files and through the real program.

#[path = "../support/mod.rs"]
mod support;

mod cache;
mod duplicates;
mod files;
mod insight;
#[cfg(target_os = "linux")]
mod limits;
mod matching;
#[cfg(feature = "office")]
mod office;
mod oracle;
mod parsers;
mod program;
mod random;
mod ranking;
mod settings;
mod syntax;
mod vectors;
mod watching;

const NOTHING: [&str; 0] = [];
