//! Everything that can wake the reviewer, and the threads that listen for it.

use std::io;
use std::sync::mpsc::{self, Sender};
use std::thread;
use std::time::Duration;

use crossterm::event::{self, Event as Input};

use super::jobs::Report;

pub enum Event {
    /// All that has arrived since the last frame.
    Input(Vec<Input>),
    Job(Report),
    Tick,
    /// The terminal has gone, or the process was asked to end.
    Hangup,
}

/// Reads one batch of input and then waits to be resumed, so that it never takes keys
/// meant for `$EDITOR`, and never has to poll.
pub struct Keyboard {
    resume: Sender<()>,
}

impl Keyboard {
    pub fn start(events: Sender<Event>) -> io::Result<Self> {
        watch_signals(events.clone())?;
        let (resume, resumed) = mpsc::channel();
        thread::spawn(move || {
            while events.send(read_batch().map_or(Event::Hangup, Event::Input)).is_ok() && resumed.recv().is_ok() {}
        });
        Ok(Self { resume })
    }

    pub fn resume(&self) {
        self.resume.send(()).ok();
    }
}

fn read_batch() -> io::Result<Vec<Input>> {
    let mut batch = vec![event::read()?];
    while batch.len() < 256 && event::poll(Duration::ZERO)? {
        batch.push(event::read()?);
    }
    Ok(batch)
}

#[cfg(unix)]
fn watch_signals(events: Sender<Event>) -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    let mut signals = signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM])?;
    thread::spawn(move || signals.forever().try_for_each(|_| events.send(Event::Hangup).ok()));
    Ok(())
}

#[cfg(not(unix))]
fn watch_signals(_: Sender<Event>) -> io::Result<()> {
    Ok(())
}
