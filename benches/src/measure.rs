//! Clocks, percentiles, and what a child process costs.

use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};
use std::{fs, thread};

use anyhow::{Context, Result, ensure};
use wait4::Wait4;

pub fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let started = Instant::now();
    let outcome = std::hint::black_box(work());
    (outcome, started.elapsed())
}

#[derive(Default)]
pub struct Samples(Vec<Duration>);

impl Samples {
    pub fn push(&mut self, took: Duration) {
        self.0.push(took);
    }

    pub fn time<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let (outcome, took) = timed(work);
        self.push(took);
        outcome
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// By nearest rank.
    pub fn percentile(&self, percent: usize) -> Duration {
        let mut sorted = self.0.clone();
        sorted.sort();
        sorted.get((sorted.len() * percent).div_ceil(100).saturating_sub(1)).copied().unwrap_or_default()
    }

    pub fn median(&self) -> Duration {
        self.percentile(50)
    }
}

/// Runs a command to its end. Status 1 only means that nothing was found.
pub fn run(command: &mut Command) -> Result<Duration> {
    let (status, took) = timed(|| silence(command).status());
    let status = status.with_context(|| format!("cannot run {command:?}"))?;
    ensure!(matches!(status.code(), Some(0 | 1)), "{command:?} ended with {status}");
    Ok(took)
}

fn silence(command: &mut Command) -> &mut Command {
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null())
}

pub struct Cost {
    pub wall: Duration,
    pub cpu: Duration,
    /// The most resident bytes, mapped files included.
    pub peak: u64,
    /// The most resident bytes that no file backs.
    pub heap: u64,
}

/// Like `run`, for work that is long enough to have its memory sampled. The kernel's own figure
/// for a child would include this process's memory from before the `exec`.
pub fn cost(command: &mut Command) -> Result<Cost> {
    let started = Instant::now();
    let child = silence(command).spawn().with_context(|| format!("cannot run {command:?}"))?;
    let (status_file, is_over) = (format!("/proc/{}/status", child.id()), AtomicBool::new(false));
    thread::scope(|scope| {
        let sampler = scope.spawn(|| {
            let (mut peak, mut heap) = (0, 0);
            while !is_over.load(Relaxed) {
                let status = fs::read_to_string(&status_file).unwrap_or_default();
                let bytes =
                    |name| Some(status.split_once(name)?.1.split_whitespace().next()?.parse::<u64>().ok()? << 10);
                (peak, heap) = (peak.max(bytes("VmHWM:").unwrap_or(0)), heap.max(bytes("RssAnon:").unwrap_or(0)));
                thread::sleep(Duration::from_millis(5));
            }
            (peak, heap)
        });
        let (usage, wall) = (child.wait4(), started.elapsed());
        is_over.store(true, Relaxed);
        let (usage, (peak, heap)) = (usage?, sampler.join().expect("the sampler does not panic"));
        ensure!(matches!(usage.status.code(), Some(0 | 1)), "{command:?} ended with {}", usage.status);
        Ok(Cost { wall, cpu: usage.rusage.utime + usage.rusage.stime, peak, heap })
    })
}

/// The time that a running process's present threads have spent on a processor.
pub fn cpu_so_far(process: u32) -> Option<Duration> {
    let of_thread = |thread: fs::DirEntry| {
        fs::read_to_string(thread.path().join("schedstat")).ok()?.split(' ').next()?.parse::<u64>().ok()
    };
    let threads = fs::read_dir(format!("/proc/{process}/task")).ok()?;
    Some(Duration::from_nanos(threads.flatten().filter_map(of_thread).sum()))
}

pub fn is_installed(program: &str) -> bool {
    std::env::var_os("PATH").is_some_and(|all| std::env::split_paths(&all).any(|dir| dir.join(program).is_file()))
}

/// How far two sides agree, summed over many answers.
#[derive(Default)]
pub struct Overlap {
    shared: usize,
    possible: usize,
}

impl Overlap {
    pub fn add<T: PartialEq>(&mut self, ours: &[T], theirs: &[T]) {
        self.shared += ours.iter().filter(|item| theirs.contains(item)).count();
        self.possible += ours.len().max(theirs.len());
    }

    pub fn percent(&self) -> f64 {
        100.0 * self.shared as f64 / self.possible.max(1) as f64
    }
}
