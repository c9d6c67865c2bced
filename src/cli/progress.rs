//! A progress bar on standard error, for work that takes long enough to need one.

use std::io::IsTerminal;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

/// Runs `work`, showing what `steps` reports meanwhile. Nothing shows for quick work, or off a terminal.
pub(super) fn with_bar<T>(
    label: &'static str,
    steps: impl Fn() -> (usize, usize) + Send,
    work: impl FnOnce() -> T,
) -> T {
    if !std::io::stderr().is_terminal() {
        return work();
    }
    let (running, finished) = mpsc::channel::<()>();
    thread::scope(|scope| {
        scope.spawn(move || {
            let is_still_running = |milliseconds| {
                finished.recv_timeout(Duration::from_millis(milliseconds)) == Err(mpsc::RecvTimeoutError::Timeout)
            };
            if !is_still_running(250) {
                return;
            }
            let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}%").expect("a valid template");
            let bar = ProgressBar::new(1).with_style(style).with_message(label);
            while is_still_running(50) {
                let (done, total) = steps();
                bar.set_length(total.max(1) as u64);
                bar.set_position(done as u64);
            }
            bar.finish_and_clear();
        });
        let answer = work();
        drop(running);
        answer
    })
}
