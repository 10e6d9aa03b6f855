//! A server's URL, and what it tells about the server.

use std::fmt;
use std::net::IpAddr;

use reqwest::Url;
use serde::Deserialize;

use crate::error::{Error, Result};

const AZURE_DOMAINS: [&str; 4] =
    ["openai.azure.com", "cognitiveservices.azure.com", "services.ai.azure.com", "openai.azure.us"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Api {
    Openai,
    Anthropic,
    Azure,
}

/// Shown without its query string, which may hold a secret.
#[derive(Clone, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Address(Url);

impl Address {
    pub fn parse(url: &str) -> Result<Self> {
        let parsed = Url::parse(url.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let url = parsed.ok_or_else(|| {
            Error::new("the endpoint is not an http:// or https:// URL").hint("write it like http://localhost:11434/v1")
        })?;
        if !url.username().is_empty() || url.password().is_some() {
            return Err(Error::new("the endpoint's URL holds a name or password").hint("put the key in CURATE_API_KEY"));
        }
        Ok(Self(url))
    }

    pub fn host(&self) -> &str {
        self.0.host_str().unwrap_or_default()
    }

    /// By the URL alone: a name that merely resolves to this machine could resolve elsewhere next time.
    pub fn is_loopback(&self) -> bool {
        let ip = self.host().trim_matches(['[', ']']).parse::<IpAddr>();
        self.host() == "localhost" || ip.is_ok_and(|ip| ip.to_canonical().is_loopback())
    }

    pub fn is_encrypted(&self) -> bool {
        self.0.scheme() == "https"
    }

    /// The same scheme, host and port.
    pub fn is_same_server(&self, other: &Self) -> bool {
        self.0.origin() == other.0.origin()
    }

    pub(super) fn is_in(&self, domain: &str) -> bool {
        self.host().strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
    }

    fn path(&self) -> &str {
        self.0.path().trim_end_matches('/')
    }

    pub(super) fn likely_api(&self) -> Api {
        let path = self.path();
        if path.ends_with("/messages")
            || path.split('/').any(|part| part == "anthropic")
            || self.is_in("api.anthropic.com")
        {
            Api::Anthropic
        } else if path.starts_with("/openai/deployments/") || AZURE_DOMAINS.iter().any(|domain| self.is_in(domain)) {
            Api::Azure
        } else {
            Api::Openai
        }
    }

    /// Where requests go, whether the user gave a bare host, a base URL or the whole path.
    pub(super) fn route(&self, api: Api) -> Url {
        let base = self.path();
        let rest = match api {
            Api::Anthropic if base.ends_with("/messages") => "",
            Api::Anthropic if base.ends_with("/v1") => "/messages",
            Api::Anthropic => "/v1/messages",
            _ if base.ends_with("/chat/completions") => "",
            Api::Azure if base.is_empty() => "/openai/v1/chat/completions",
            Api::Azure if base.ends_with("/openai") => "/v1/chat/completions",
            _ if base.is_empty() && self.is_in("openrouter.ai") => "/api/v1/chat/completions",
            _ if base.is_empty() => "/v1/chat/completions",
            _ => "/chat/completions",
        };
        let mut url = self.0.clone();
        url.set_path(&format!("{base}{rest}"));
        url
    }

    /// The query string's values, as sent and decoded, but for the API's version.
    pub(super) fn secrets(&self) -> impl Iterator<Item = String> {
        let sent = self.0.query().unwrap_or_default().split('&').filter_map(|pair| pair.split_once('='));
        let pairs = sent.map(|(name, value)| (name.into(), value.into())).chain(self.0.query_pairs());
        pairs.filter(|(name, _)| name != "api-version").map(|(_, value)| value.into_owned())
    }
}

impl TryFrom<String> for Address {
    type Error = String;

    fn try_from(url: String) -> Result<Self, String> {
        Self::parse(&url).map_err(|error| error.one_line())
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.0.origin().ascii_serialization(), self.path())
    }
}

impl fmt::Debug for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_this_machine_is_loopback() {
        let is_loopback = |host: &str| Address::parse(&format!("http://{host}/v1")).unwrap().is_loopback();
        for host in ["localhost", "LOCALHOST:8080", "127.0.0.1", "127.8.0.3:1", "[::1]:80", "[::ffff:127.0.0.1]"] {
            assert!(is_loopback(host), "{host}");
        }
        for host in ["localhost.example", "127.0.0.1.example", "notlocalhost", "a.example#localhost", "192.0.2.1"] {
            assert!(!is_loopback(host), "{host}");
        }
    }

    #[test]
    fn the_api_and_route_follow_from_the_url() {
        for (given, api, rest) in [
            ("http://localhost:11434", Api::Openai, "/v1/chat/completions"),
            ("https://a.example/openai/v1/", Api::Openai, "chat/completions"),
            ("https://a.example/v1/chat/completions", Api::Openai, ""),
            ("https://openrouter.ai", Api::Openai, "/api/v1/chat/completions"),
            ("https://api.anthropic.com", Api::Anthropic, "/v1/messages"),
            ("https://api.anthropic.com/v1", Api::Anthropic, "/messages"),
            ("http://localhost:8080/v1/messages", Api::Anthropic, ""),
            ("https://ward.openai.azure.com", Api::Azure, "/openai/v1/chat/completions"),
            ("https://ward.openai.azure.com/openai/v1/", Api::Azure, "chat/completions"),
        ] {
            let address = Address::parse(given).unwrap();
            assert_eq!((address.likely_api(), address.route(api).to_string()), (api, format!("{given}{rest}")));
        }
    }

    #[test]
    fn a_bad_url_is_refused_without_being_repeated() {
        for url in ["localhost:8080/secret", "file:///secret", "http://localhost:secret@a.example", "secret"] {
            assert!(!Address::parse(url).unwrap_err().to_string().contains("secret"), "{url}");
        }
    }
}
