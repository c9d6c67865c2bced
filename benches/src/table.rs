//! Prints the rows as they are measured.

use std::fmt::Display;
use std::time::Duration;

pub fn time(took: Duration) -> String {
    match took.as_secs_f64() {
        seconds @ 1.0.. => format!("{seconds:.2} s"),
        seconds @ 0.01.. => format!("{:.1} ms", seconds * 1e3),
        seconds => format!("{:.3} ms", seconds * 1e3),
    }
}

pub fn megabytes(bytes: u64) -> String {
    format!("{:.*} MB", if bytes < 1_000_000 { 2 } else { 1 }, bytes as f64 / 1e6)
}

fn line(work: &str, ours: &str, theirs: &str, ratio: &str, goal: &str, peer: &str) {
    println!("{}", format!("{work:<46}{ours:>11}{theirs:>11}{ratio:>9}  {goal:<22}{peer}").trim_end());
}

fn verdict(goal: &str, is_met: bool) -> String {
    format!("{goal} {}", if is_met { "met" } else { "MISSED" })
}

pub fn heading() {
    line("work", "riffle", "peer", "faster", "goal", "peer");
}

/// `goal` is the least ratio of the peer's time to ours.
pub fn versus(work: &str, ours: Duration, (peer, theirs): (&str, Duration), goal: Option<f64>) {
    let ratio = theirs.div_duration_f64(ours);
    let goal = goal.map_or_default(|goal| verdict(&format!("{goal}x"), ratio >= goal));
    line(work, &time(ours), &time(theirs), &format!("{ratio:.2}x"), &goal, peer);
}

/// For a peer that may not be installed.
pub fn versus_if(work: &str, ours: Duration, (peer, theirs): (&str, Option<Duration>), goal: Option<f64>) {
    match theirs {
        Some(theirs) => versus(work, ours, (peer, theirs), goal),
        None => line(work, &time(ours), "skipped", "", "", &format!("{peer} is not installed")),
    }
}

/// A figure with a limit and no peer.
pub fn within(work: &str, figure: &str, limit: &str, is_met: bool) {
    line(work, figure, "", "", &verdict(&format!("<= {limit}"), is_met), "");
}

pub fn alone(work: &str, figure: &str) {
    line(work, figure, "", "", "", "");
}

pub fn note(text: impl Display) {
    println!("    {text}");
}
