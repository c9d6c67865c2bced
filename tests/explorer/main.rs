//! The real program in a real pseudo-terminal.
#![cfg(unix)]

mod browsing;
mod cleanup;
mod pty;
mod screens;
mod searching;
mod shell;
#[path = "../support/mod.rs"]
mod support;
