//! `riffle search -`, held open as an editor's plug-in would hold it.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, ChildStdout, Stdio};
use std::time::Duration;

use anyhow::{Context, Result};
use serde::Deserialize;

use crate::measure::timed;
use crate::stage::Stage;

#[derive(Deserialize)]
pub struct Answer {
    pub total: usize,
    pub hits: Vec<Hit>,
}

#[derive(Deserialize)]
pub struct Hit {
    pub title: String,
}

pub struct Pipe {
    child: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

impl Pipe {
    /// Returns once the folder is checked and jieba is loaded.
    pub fn open(stage: &Stage) -> Result<Self> {
        let mut child =
            stage.riffle(&["search", "--json", "-"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let (input, output) = child.stdin.take().zip(child.stdout.take()).context("no pipes")?;
        let mut this = Self { child, input, output: BufReader::new(output) };
        this.ask("中文")?;
        Ok(this)
    }

    pub fn ask(&mut self, query: &str) -> Result<(Answer, Duration)> {
        let (line, mut answer) = (format!("{query}\n"), String::new());
        let (read, took) =
            timed(|| self.input.write_all(line.as_bytes()).and_then(|()| self.output.read_line(&mut answer)));
        Ok((read.map(|_| serde_json::from_str(&answer))??, took))
    }
}

impl Drop for Pipe {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
