//! A blocking client. Requests run on a thread of its own, so a busy caller never holds them up.

use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use tokio::runtime::{Builder, Handle};
use tokio::sync::oneshot;
use tokio::task::JoinHandle;

use super::transport::Transport;
use super::{Consent, Endpoint, Failure, FailureKind, Prompt, Reply};
use crate::error::{Error, Result};
use crate::progress::Progress;

/// How often a waiting caller looks whether it was cancelled.
pub(super) const CANCEL_CHECK: Duration = Duration::from_millis(20);

/// Clones share their connections, and what they learn about the server.
#[derive(Clone, Debug)]
pub struct Client {
    pub(super) transport: Arc<Transport>,
    runtime: Handle,
    /// The thread ends when the last clone drops this.
    _running: Arc<oneshot::Sender<()>>,
}

/// Dropping it closes the request's connection, which stops the server generating.
pub(super) struct Task(JoinHandle<()>);

impl Task {
    pub fn has_ended(&self) -> bool {
        self.0.is_finished()
    }
}

impl Drop for Task {
    fn drop(&mut self) {
        self.0.abort();
    }
}

enum Update {
    Text(String),
    End(Result<Reply, Failure>),
}

impl Client {
    /// Sends nothing yet.
    pub fn new(endpoint: &Endpoint, consent: &Consent) -> Result<Self> {
        consent.check_at(&endpoint.address)?;
        let transport = Arc::new(Transport::new(endpoint)?);
        let runtime = Builder::new_current_thread().enable_all().build()?;
        let handle = runtime.handle().clone();
        let (running, dropped) = oneshot::channel();
        std::thread::Builder::new().name("model".into()).spawn(move || runtime.block_on(dropped).ok())?;
        Ok(Self { transport, runtime: handle, _running: Arc::new(running) })
    }

    pub fn endpoint(&self) -> &Endpoint {
        &self.transport.endpoint
    }

    /// `on_text` gets the whole visible text so far. That text starts over if the request has to be repeated.
    pub fn complete(
        &self,
        prompt: &Prompt,
        progress: &Progress,
        on_text: &mut dyn FnMut(&str),
    ) -> Result<Reply, Failure> {
        if progress.is_cancelled() {
            return Err(Failure::cancelled());
        }
        let (transport, prompt) = (self.transport.clone(), prompt.clone());
        let (sender, updates) = mpsc::channel();
        let _task = self.spawn(async move {
            let outcome = transport.ask(&prompt, &|text| drop(sender.send(Update::Text(text.to_owned())))).await;
            sender.send(Update::End(outcome)).ok();
        });
        while !progress.is_cancelled() {
            match updates.recv_timeout(CANCEL_CHECK).map(|first| updates.try_iter().last().unwrap_or(first)) {
                Ok(Update::Text(text)) => on_text(&text),
                Ok(Update::End(outcome)) => return outcome.inspect(|reply| on_text(&reply.text)),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(Failure { error: crashed(), kind: FailureKind::Other });
                }
            }
        }
        Err(Failure::cancelled())
    }

    pub(super) fn spawn(&self, work: impl Future<Output = ()> + Send + 'static) -> Task {
        Task(self.runtime.spawn(work))
    }
}

pub(super) fn crashed() -> Error {
    Error::new("a request to the model crashed").hint("this is a bug in curate; please report it")
}
