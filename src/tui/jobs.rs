//! Work on other threads. There is one job of each kind, and a newer one replaces an older.

use std::sync::Arc;
use std::sync::mpsc::Sender;

use super::app::App;
use super::event::Event;
use crate::error::Result;
use crate::progress::Progress;
use crate::review::Snapshot;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Read,
    Filter,
    Survey,
    Learn,
    GuessAhead,
    /// Something the reviewer asked for and waits on.
    Task,
    /// A request to the model, for the item with this key.
    Reply(u64),
    Batch,
}

impl Kind {
    /// Nobody waits for it, so it shows no progress.
    fn is_quiet(self) -> bool {
        matches!(self, Self::Survey | Self::Learn | Self::GuessAhead)
    }
}

type Then = Box<dyn FnOnce(&mut App) -> Result<()> + Send>;

pub struct Report {
    job: Arc<Progress>,
    is_last: bool,
    then: Then,
}

/// A job's side of the channel.
pub struct Reporter {
    pub progress: Arc<Progress>,
    events: Sender<Event>,
}

impl Reporter {
    /// Runs `then` on the main thread, unless the job has been replaced by then.
    pub fn send(&self, then: impl FnOnce(&mut App) -> Result<()> + Send + 'static) {
        self.report(false, Box::new(then));
    }

    fn report(&self, is_last: bool, then: Then) {
        self.events.send(Event::Job(Report { job: self.progress.clone(), is_last, then })).ok();
    }
}

struct Job {
    kind: Kind,
    doing: &'static str,
    progress: Arc<Progress>,
}

pub struct Jobs {
    running: Vec<Job>,
    events: Sender<Event>,
}

impl Jobs {
    pub fn new(events: Sender<Event>) -> Self {
        Self { running: Vec::new(), events }
    }

    pub fn start<T: Send + 'static>(
        &mut self,
        kind: Kind,
        doing: &'static str,
        work: impl FnOnce(&Reporter) -> T + Send + 'static,
        then: impl FnOnce(&mut App, T) -> Result<()> + Send + 'static,
    ) {
        self.cancel(kind);
        let reporter = Reporter { progress: Arc::default(), events: self.events.clone() };
        self.running.push(Job { kind, doing, progress: reporter.progress.clone() });
        std::thread::spawn(move || {
            let outcome = work(&reporter);
            reporter.report(true, Box::new(|app| then(app, outcome)));
        });
    }

    pub fn cancel(&mut self, kind: Kind) {
        self.running.extract_if(.., |job| job.kind == kind).for_each(|job| job.progress.cancel());
    }

    /// Asks a job to stop but still hears how it ended, as it may have been too late.
    pub fn interrupt(&self, kind: Kind) {
        self.interrupt_where(|other| other == kind);
    }

    pub fn interrupt_where(&self, is_meant: impl Fn(Kind) -> bool) {
        self.running.iter().filter(|job| is_meant(job.kind)).for_each(|job| job.progress.cancel());
    }

    pub fn is_running(&self, kind: Kind) -> bool {
        self.running.iter().any(|job| job.kind == kind)
    }

    #[cfg(test)]
    pub fn are_all_done(&self) -> bool {
        self.running.is_empty()
    }

    /// `reading 40%`, for the newest job.
    pub fn activity(&self) -> Option<String> {
        self.running.iter().rfind(|job| !job.kind.is_quiet()).map(|job| match job.kind {
            Kind::Reply(_) => job.doing.to_owned(),
            _ => format!("{} {}%", job.doing, job.progress.percent()),
        })
    }

    /// What to do about a report; nothing if its job was replaced.
    pub fn receive(&mut self, report: Report) -> Option<Then> {
        let position = self.running.iter().position(|job| Arc::ptr_eq(&job.progress, &report.job))?;
        if report.is_last {
            self.running.remove(position);
        }
        Some(report.then)
    }
}

impl App {
    /// Work that the reviewer waits on and may cancel, done on the review as it is now.
    pub fn start_task<T: Send + 'static>(
        &mut self,
        doing: &'static str,
        work: impl FnOnce(Snapshot, &Progress) -> Result<T> + Send + 'static,
        then: impl FnOnce(&mut App, T) -> Result<()> + Send + 'static,
    ) {
        let review = self.review.snapshot();
        self.jobs.start(Kind::Task, doing, |job| work(review, &job.progress), |app, outcome| then(app, outcome?));
    }
}
