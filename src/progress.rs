//! How far long work has come, and a way to stop it.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use crate::error::{Error, Result};

#[derive(Debug, Default)]
pub struct Progress {
    done: AtomicU64,
    total: AtomicU64,
    cancelled: AtomicBool,
}

impl Progress {
    pub fn start(&self, total: u64) {
        self.done.store(0, Relaxed);
        self.total.store(total, Relaxed);
    }

    /// Fails once the work is cancelled, so `?` unwinds it.
    pub fn advance(&self, amount: u64) -> Result<()> {
        self.done.fetch_add(amount, Relaxed);
        if self.is_cancelled() { Err(Error::cancelled()) } else { Ok(()) }
    }

    /// The same, from a worker that has just had a whole piece of work. With every core busy, a key would
    /// otherwise wait for the end of its time slice.
    pub fn advance_and_yield(&self, amount: u64) -> Result<()> {
        std::thread::yield_now();
        self.advance(amount)
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }

    pub fn percent(&self) -> u64 {
        (self.done.load(Relaxed) * 100).checked_div(self.total.load(Relaxed)).unwrap_or(0).min(100)
    }
}
