//! Many requests, a bounded number at a time.

use std::collections::HashMap;
use std::sync::{Arc, mpsc};

use tokio::sync::Semaphore;

use super::client::{CANCEL_CHECK, Task, crashed};
use super::{Client, Failure, FailureKind, Prompt, Reply};
use crate::error::{Error, Result};
use crate::progress::Progress;

type Ended = (usize, Result<Reply, Failure>);

impl Client {
    /// Calls `on_end` on this thread as each request ends, and advances `progress` by one.
    ///
    /// A failure that stops the batch is returned, not passed to `on_end`. Replies that had arrived by then, or by
    /// the time of a cancel, are still delivered. Prompts are taken one round ahead, so that the next requests start
    /// while `on_end` is busy.
    pub fn batch<T>(
        &self,
        prompts: impl Iterator<Item = (T, Prompt)>,
        concurrency: usize,
        progress: &Progress,
        mut on_end: impl FnMut(T, Result<Reply, Failure>) -> Result<()>,
    ) -> Result<()> {
        let concurrency = concurrency.clamp(1, Semaphore::MAX_PERMITS);
        let slots = Arc::new(Semaphore::new(concurrency));
        let (sender, ended) = mpsc::channel::<Ended>();
        let mut prompts = prompts.enumerate().fuse();
        let mut open: HashMap<usize, (T, Task)> = HashMap::new();
        let mut deliver = |open: &mut HashMap<usize, (T, Task)>, number, outcome| {
            open.remove(&number).map_or(Ok(()), |(tag, _)| on_end(tag, outcome))?;
            // A cancel is noticed by the loop, which first delivers what has arrived.
            progress.advance(1).ok();
            Ok::<(), Error>(())
        };
        let reason = loop {
            while open.len() < 2 * concurrency
                && !progress.is_cancelled()
                && let Some((number, (tag, prompt))) = prompts.next()
            {
                open.insert(number, (tag, self.queue(number, prompt, slots.clone(), sender.clone())));
            }
            if progress.is_cancelled() {
                break Error::cancelled();
            }
            if open.is_empty() {
                return Ok(());
            }
            let any_has_ended = open.values().any(|(_, task)| task.has_ended());
            match ended.recv_timeout(CANCEL_CHECK) {
                Ok((_, Err(failure))) if failure.kind == FailureKind::StopsBatch => break failure.error,
                Ok((number, outcome)) => deliver(&mut open, number, outcome)?,
                Err(_) if any_has_ended => break crashed(),
                Err(_) => {}
            }
        };
        slots.close();
        for (number, outcome) in ended.try_iter().filter(|(_, outcome)| !stops_batch(outcome)) {
            deliver(&mut open, number, outcome)?;
        }
        Err(reason)
    }

    fn queue(&self, number: usize, prompt: Prompt, slots: Arc<Semaphore>, ended: mpsc::Sender<Ended>) -> Task {
        let transport = self.transport.clone();
        self.spawn(async move {
            let Ok(_slot) = slots.acquire().await else { return };
            let outcome = transport.ask(&prompt, &|_| {}).await;
            if stops_batch(&outcome) {
                // Here and not in the caller, or the freed slot would start another request first.
                slots.close();
            }
            ended.send((number, outcome)).ok();
        })
    }
}

fn stops_batch(outcome: &Result<Reply, Failure>) -> bool {
    outcome.as_ref().is_err_and(|failure| failure.kind == FailureKind::StopsBatch)
}
