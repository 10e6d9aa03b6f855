//! Which model to ask, where, and with what key.

use std::fmt;
use std::time::Duration;

use super::{Address, Api};
use crate::error::{Error, Result};

/// Variables that hold one provider's key, and that provider's domain.
const PROVIDER_KEYS: [(&str, &str); 2] =
    [("OPENAI_API_KEY", "api.openai.com"), ("ANTHROPIC_API_KEY", "api.anthropic.com")];
/// Anything shorter is a placeholder, and hiding it would garble messages.
const SHORTEST_SECRET: usize = 5;

#[derive(Clone, Debug)]
pub struct Endpoint {
    pub address: Address,
    pub api: Api,
    pub key: Option<Key>,
    pub tuning: Tuning,
    model: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Tuning {
    pub temperature: Option<f64>,
    pub max_tokens: Option<u32>,
    /// The longest silence from the server, not the longest reply.
    pub timeout: Duration,
}

impl Default for Tuning {
    fn default() -> Self {
        Self { temperature: None, max_tokens: None, timeout: Duration::from_secs(300) }
    }
}

impl Endpoint {
    /// With no key, and the API that the URL suggests.
    pub fn new(address: Address, model: impl Into<String>) -> Self {
        Self { api: address.likely_api(), address, key: None, tuning: Tuning::default(), model: model.into() }
    }

    pub fn host(&self) -> &str {
        self.address.host()
    }

    pub fn model(&self) -> &str {
        &self.model
    }

    /// Servers repeat what they were sent in their errors.
    pub(super) fn without_secrets(&self, text: &str) -> String {
        let secrets = self.key.iter().map(|key| key.0.clone()).chain(self.address.secrets());
        secrets
            .filter(|secret| secret.len() >= SHORTEST_SECRET)
            .fold(text.to_owned(), |text, secret| text.replace(&secret, "[hidden]"))
    }
}

#[derive(Clone, PartialEq, Eq)]
pub struct Key(pub(super) String);

impl Key {
    /// The value of an environment variable, as the key for this address.
    pub fn new(variable: &str, value: &str, address: &Address) -> Result<Self> {
        if let Some((name, domain)) = PROVIDER_KEYS.iter().find(|(name, _)| name.eq_ignore_ascii_case(variable))
            && Self::provider_variable(address) != Some(name)
        {
            return Err(Error::new(format!("{name} goes only to https://{domain}, not to {address}"))
                .hint("keep this server's key in a variable of its own"));
        }
        let value = value.trim();
        if !value.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(Error::new(format!("{variable} holds a space or a character that no key has"))
                .hint("copy the key again"));
        }
        Ok(Self(value.to_owned()))
    }

    /// The variable for the provider's key, if the address is that provider's own.
    pub fn provider_variable(address: &Address) -> Option<&'static str> {
        PROVIDER_KEYS.iter().find(|(_, domain)| address.is_encrypted() && address.is_in(domain)).map(|(name, _)| *name)
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("[hidden]")
    }
}
