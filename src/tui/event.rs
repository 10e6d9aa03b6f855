//! Everything that can wake the reviewer, and the threads that listen for it.

use std::collections::VecDeque;
use std::io;
use std::sync::mpsc::{self, Receiver, Sender};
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

/// Hands over events with input first, so that a key never queues behind a burst of job results.
pub struct Inbox {
    events: Receiver<Event>,
    reports: VecDeque<Report>,
}

impl Inbox {
    pub fn new(events: Receiver<Event>) -> Self {
        Self { events, reports: VecDeque::new() }
    }

    /// Waits no longer than `patience`, and then gives a tick.
    pub fn next(&mut self, patience: Option<Duration>) -> Event {
        for event in self.events.try_iter() {
            match event {
                Event::Job(report) => self.reports.push_back(report),
                urgent => return urgent,
            }
        }
        match (self.reports.pop_front(), patience) {
            (Some(report), _) => Event::Job(report),
            (None, Some(patience)) => self.events.recv_timeout(patience).unwrap_or(Event::Tick),
            (None, None) => self.events.recv().unwrap_or(Event::Hangup),
        }
    }

    /// The job results that have arrived.
    pub fn into_reports(self) -> Vec<Event> {
        let late = self.events.try_iter().filter(|event| matches!(event, Event::Job(_)));
        self.reports.into_iter().map(Event::Job).chain(late).collect()
    }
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
