//! Talking to the person at the command line. Data goes to stdout, and all of this to stderr.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::error::Result;
use crate::progress::Progress;
use crate::text::layout::inert;

/// Quicker work shows no bar.
const BAR_DELAY: Duration = Duration::from_millis(400);

/// Messages quote the user's data, so they are made inert.
pub fn say(message: impl AsRef<str>) {
    writeln!(io::stderr(), "{}", inert(message.as_ref())).ok();
}

/// Prints lines of text that may quote the user's data.
pub fn print_lines(lines: impl IntoIterator<Item = String>) -> Result<()> {
    let mut out = data_out();
    lines.into_iter().try_for_each(|line| writeln!(out, "{}", inert(&line)))?;
    Ok(out.flush()?)
}

pub fn print_json(value: &serde_json::Value) -> Result<()> {
    let mut out = data_out();
    writeln!(out, "{value}")?;
    Ok(out.flush()?)
}

/// Standard output: exact bytes for a pipe or a file, inert text for a terminal.
pub fn data_out() -> Box<dyn Write> {
    match io::stdout().is_terminal() {
        true => Box::new(BufWriter::new(Inert)),
        false => Box::new(BufWriter::with_capacity(64 << 10, io::stdout().lock())),
    }
}

struct Inert;

impl Write for Inert {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        io::stdout().write_all(inert(&String::from_utf8_lossy(bytes)).as_bytes()).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}

pub fn with_progress<T>(what: &'static str, work: impl FnOnce(&Progress) -> T) -> T {
    showing("{msg} {bar:30} {pos}%", what, work)
}

/// For work that cannot tell how far it has come.
pub fn while_busy<T>(what: &'static str, work: impl FnOnce() -> T) -> T {
    showing("{msg} {spinner} {elapsed}", what, |_| work())
}

fn showing<T>(template: &str, what: &'static str, work: impl FnOnce(&Progress) -> T) -> T {
    let progress = &Progress::default();
    if !io::stderr().is_terminal() {
        return work(progress);
    }
    let (finished, wait) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let is_running = |patience| wait.recv_timeout(patience) == Err(RecvTimeoutError::Timeout);
            if is_running(BAR_DELAY) {
                let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
                let bar = ProgressBar::new(100).with_style(style).with_message(what);
                while is_running(Duration::from_millis(80)) {
                    bar.set_position(progress.percent());
                    bar.tick();
                }
                bar.finish_and_clear();
            }
        });
        let _finished = finished;
        work(progress)
    })
}
