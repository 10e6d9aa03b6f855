//! Talking to a language model: the only code that uses the network.
//!
//! A [`Client`] cannot be made without [`Consent`] for its [`Endpoint`], so no caller can forget to ask.

mod address;
mod answer;
mod batch;
mod client;
mod consent;
mod each;
mod endpoint;
mod failure;
mod json;
mod prompt;
mod reasoning;
mod rejection;
mod request;
mod tokens;
mod transport;

pub use address::{Address, Api};
pub use answer::Reply;
pub use client::Client;
pub use consent::Consent;
pub use each::Failures;
pub use endpoint::{Endpoint, Key, Tuning};
pub use failure::{Failure, FailureKind};
pub use json::json_in;
pub use prompt::{Message, Prompt, Speaker};
pub use tokens::estimate_tokens;

use crate::error::{Error, Result};

/// What the user chose, or the reason there is no model to ask.
#[derive(Clone, Debug)]
pub struct Setup {
    pub endpoint: Result<Endpoint>,
    pub consent: Consent,
    pub concurrency: usize,
}

impl Default for Setup {
    fn default() -> Self {
        let unset = Error::new("no model is set").hint(
            "pass --endpoint URL --model NAME, set CURATE_ENDPOINT and CURATE_MODEL, or add a profile to config.toml",
        );
        Self { endpoint: Err(unset), consent: Consent::default(), concurrency: 4 }
    }
}
