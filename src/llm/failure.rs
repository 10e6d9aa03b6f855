//! Why a request gave no reply, and what to do next.

use std::time::Duration;

use crate::error::Error;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    pub error: Error,
    pub kind: FailureKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FailureKind {
    /// The prompt does not fit the model; a shorter one may.
    TooLong,
    /// Every other request would fail too: a bad key, no credit, no server.
    StopsBatch,
    Cancelled,
    Other,
}

impl Failure {
    pub(super) fn cancelled() -> Self {
        Self { error: Error::cancelled(), kind: FailureKind::Cancelled }
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        failure.error
    }
}

/// One failed attempt.
#[derive(Debug)]
pub(super) struct Fault {
    pub failure: Failure,
    pub remedy: Remedy,
}

#[derive(Debug, PartialEq)]
pub(super) enum Remedy {
    None,
    /// Ask again, after the time the server named, if it named one.
    Retry(Option<Duration>),
    /// The server refused the request's form, in these words (in lower case).
    Rephrase(String),
}

impl Fault {
    pub fn new(kind: FailureKind, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { failure: Failure { error: Error::new(message).hint(hint), kind }, remedy: Remedy::None }
    }

    /// A reply that broke off.
    pub fn dropped(message: impl Into<String>) -> Self {
        Self::new(FailureKind::Other, message, "check the server's log, then try again").with(Remedy::Retry(None))
    }

    pub fn with(self, remedy: Remedy) -> Self {
        Self { remedy, ..self }
    }
}
