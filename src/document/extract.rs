//! Runs the PDF and office extractors in a child process, so that one that panics, hangs or
//! balloons costs only its file.

use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Document, Origins, Skip, markdown, plain};
use crate::settings::Limits;

#[derive(Serialize, Deserialize)]
pub(super) enum Extracted {
    Pages(Vec<String>),
    Markdown(String),
}

#[derive(Clone)]
pub(crate) struct Extractor {
    pub program: Option<PathBuf>,
    pub limits: Limits,
}

impl Extractor {
    pub(super) fn run(&self, extension: &str, bytes: &[u8]) -> Result<Document, Skip> {
        Ok(match self.ask_child(extension, bytes)? {
            Extracted::Markdown(text) => markdown::parse(text),
            Extracted::Pages(pages) => {
                let starts =
                    pages.iter().scan(0, |at, page| Some(std::mem::replace(at, *at + page.len() as u32 + 1))).collect();
                let mut document = plain::parse(pages.join("\n"), false);
                document.meta.origins = Origins::Pages(starts);
                document
            }
        })
    }

    fn ask_child(&self, extension: &str, bytes: &[u8]) -> Result<Extracted, Skip> {
        let seconds = self.limits.extraction_seconds;
        let mut child = Command::new(self.program.as_ref().ok_or(Skip::NoExtractor)?)
            .args(["extract-text", extension, &seconds.to_string()])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .map_err(|error| Skip::Unreadable(format!("cannot start the extractor: {error}")))?;
        let (mut stdin, stdout) = child.stdin.take().zip(child.stdout.take()).expect("both pipes were asked for");
        let (sender, receiver) = mpsc::channel();
        let (input, most) = (bytes.to_vec(), self.limits.text_bytes);
        thread::spawn(move || {
            // A child that died early is reported below, by its missing answer.
            let _ = stdin.write_all(&input);
            drop((stdin, input));
            let mut answer = Vec::new();
            let _ = stdout.take(most + 1).read_to_end(&mut answer);
            let _ = sender.send(answer);
        });
        let answer = receiver.recv_timeout(Duration::from_secs(seconds));
        let _ = (child.kill(), child.wait());
        let answer = answer.map_err(|_| Skip::TooSlow(seconds))?;
        if answer.len() as u64 > most {
            return Err(Skip::too_large(most, "text-mib"));
        }
        postcard::from_bytes(&answer).map_err(|_| Skip::Damaged("the extractor crashed or ran out of memory".into()))?
    }
}

/// The child's side: a file on standard input, its text on standard output.
pub(crate) fn serve_extraction(extension: &str, seconds: u64) -> io::Result<()> {
    // The parent stops waiting at the limit, but it may have been killed itself.
    thread::spawn(move || {
        thread::sleep(Duration::from_secs(seconds + 1));
        std::process::exit(2);
    });
    #[cfg(unix)]
    {
        use rustix::process::{Resource, Rlimit, setrlimit};
        // Refused only where a lower limit already holds.
        let _ = setrlimit(Resource::Data, Rlimit { current: Some(2 << 30), maximum: Some(2 << 30) });
        let _ = setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) });
    }
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes)?;
    io::stdout().write_all(&postcard::to_vec(&extract(extension, bytes)).map_err(io::Error::other)?)
}

#[cfg(feature = "office")]
use super::office::extract;

#[cfg(not(feature = "office"))]
fn extract(_: &str, _: Vec<u8>) -> Result<Extracted, Skip> {
    Err(Skip::NoExtractor)
}
