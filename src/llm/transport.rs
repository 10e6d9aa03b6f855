//! HTTP: sending a request, reading its stream, and trying again.

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use backon::{BackoffBuilder, ExponentialBuilder};
use eventsource_stream::{EventStreamError, Eventsource};
use futures_util::{StreamExt, stream};
use reqwest::header::{CONTENT_TYPE, HeaderMap, HeaderValue};
use reqwest::{Response, redirect};
use serde_json::Value;

use super::answer::Answer;
use super::failure::{Fault, Remedy};
use super::request::{self, Refused};
use super::{Api, Endpoint, Failure, FailureKind, Prompt, Reply, rejection};
use crate::error::{Error, Result};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const BACKOFF: ExponentialBuilder = ExponentialBuilder::new()
    .with_min_delay(Duration::from_millis(250))
    .with_factor(2.5)
    .with_max_times(3)
    .with_jitter();
/// Far beyond any real reply; it ends one that never would.
const LARGEST_BODY: usize = 64 << 20;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// Told the visible text whenever it changes.
type Watcher<'a> = &'a (dyn Fn(&str) + Sync);

#[derive(Debug)]
pub(super) struct Transport {
    pub endpoint: Endpoint,
    http: reqwest::Client,
    refused: Mutex<Refused>,
}

impl Transport {
    pub fn new(endpoint: &Endpoint) -> Result<Self> {
        // Fails only if it is installed already.
        #[expect(deprecated, reason = "ring lacks post-quantum key exchange, but builds far faster than aws-lc")]
        rustls::crypto::ring::default_provider().install_default().ok();
        let mut http = reqwest::Client::builder()
            .user_agent(concat!("curate/", env!("CARGO_PKG_VERSION")))
            .default_headers(headers(endpoint)?)
            .redirect(redirect::Policy::none())
            .connect_timeout(CONNECT_TIMEOUT)
            .read_timeout(endpoint.tuning.timeout);
        if endpoint.address.is_loopback() {
            let here = [SocketAddr::from((Ipv4Addr::LOCALHOST, 0)), SocketAddr::from((Ipv6Addr::LOCALHOST, 0))];
            http = http.no_proxy().resolve_to_addrs("localhost", &here);
            if !endpoint.address.is_encrypted() {
                // A local model must work on a machine that has no certificates.
                http = http.tls_certs_only([]);
            }
        }
        let http = http.build().map_err(|error| {
            Error::new(format!("cannot set up the connection: {}", root_cause(&error)))
                .hint("check that the system's CA certificates are installed")
        })?;
        Ok(Self { endpoint: endpoint.clone(), http, refused: Mutex::default() })
    }

    fn refused(&self) -> MutexGuard<'_, Refused> {
        self.refused.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub async fn ask(&self, prompt: &Prompt, watcher: Watcher<'_>) -> Result<Reply, Failure> {
        let mut delays = BACKOFF.with_jitter_seed(fastrand::u64(..)).build();
        let mut refused = *self.refused();
        loop {
            let body = request::body(&self.endpoint, prompt, refused);
            let fault = match self.attempt(&body, watcher).await.and_then(|answer| answer.finish(prompt)) {
                Ok(reply) => {
                    // Only a success proves that the right part was blamed.
                    self.refused().add(refused);
                    return Ok(reply);
                }
                Err(fault) => fault,
            };
            match fault.remedy {
                Remedy::Rephrase(complaint) if refused.learn(&body, &complaint) => {}
                Remedy::Retry(asked) => {
                    let delay = delays.next().ok_or(fault.failure)?;
                    tokio::time::sleep(asked.map_or(delay, |asked| asked.mul_f64(1.0 + fastrand::f64() / 10.0))).await;
                }
                _ => return Err(fault.failure),
            }
        }
    }

    async fn attempt(&self, body: &Value, watcher: Watcher<'_>) -> Result<Answer<'_>, Fault> {
        let request = self.http.post(self.endpoint.address.route(self.endpoint.api)).body(body.to_string());
        let response = request.send().await.map_err(|error| self.broken(error))?;
        let (status, headers) = (response.status(), response.headers().clone());
        if !status.is_success() {
            let body = self.whole_body(response).await.unwrap_or_default();
            return Err(rejection::of_response(&self.endpoint, status.as_u16(), &headers, &body));
        }
        let mut answer = Answer::new(&self.endpoint);
        let media_type = headers.get(CONTENT_TYPE).and_then(|value| value.to_str().ok()).unwrap_or_default();
        if media_type.starts_with("application/json") || media_type.starts_with("text/html") {
            let whole = serde_json::from_str(&self.whole_body(response).await?).map_err(|_| {
                let message = format!("{} did not answer as a model's server does", self.endpoint.address);
                Fault::new(FailureKind::StopsBatch, message, "check the endpoint's URL and --api")
            })?;
            answer.read(&whole)?;
        } else {
            self.read_stream(response, &mut answer, watcher).await?;
        }
        Ok(answer)
    }

    async fn whole_body(&self, mut response: Response) -> Result<String, Fault> {
        let mut body = Vec::new();
        while let Some(bytes) = response.chunk().await.map_err(|error| self.broken(error))? {
            body.extend_from_slice(&bytes);
            self.check_size(body.len())?;
        }
        Ok(String::from_utf8_lossy(&body).into_owned())
    }

    async fn read_stream(
        &self,
        response: Response,
        answer: &mut Answer<'_>,
        watcher: Watcher<'_>,
    ) -> Result<(), Fault> {
        let mut size = 0;
        let chunks = response.bytes_stream().map(move |bytes| {
            let bytes = bytes.map_err(|error| self.broken(error))?;
            // The event parser panics on a byte order mark.
            let mark = bytes.iter().zip(BYTE_ORDER_MARK.iter().skip(size)).take_while(|(a, b)| a == b).count();
            size += bytes.len();
            self.check_size(size).map(|()| bytes.slice(mark..))
        });
        // The last event may lack its blank line.
        let mut events = std::pin::pin!(chunks.chain(stream::iter([Ok("\n\n".into())])).eventsource());
        let mut shown = 0;
        while !answer.is_closed {
            match events.next().await {
                Some(Ok(event)) => answer.read_event(&event.event, &event.data)?,
                None => break,
                // All that is missing is the count of tokens.
                Some(Err(EventStreamError::Transport(_))) if answer.has_stopped() => break,
                Some(Err(EventStreamError::Transport(fault))) => return Err(fault),
                Some(Err(_)) => {
                    return Err(Fault::dropped(format!("the reply from {} is garbled", self.endpoint.host())));
                }
            }
            if std::mem::replace(&mut shown, answer.visible().len()) != shown {
                watcher(answer.visible());
            }
        }
        Ok(())
    }

    fn check_size(&self, size: usize) -> Result<(), Fault> {
        match size > LARGEST_BODY {
            true => Err(Fault::new(FailureKind::Other, "the reply does not end", "set --max-tokens")),
            false => Ok(()),
        }
    }

    fn broken(&self, error: reqwest::Error) -> Fault {
        let (address, error) = (&self.endpoint.address, error.without_url());
        let cause = self.endpoint.without_secrets(&root_cause(&error));
        if error.is_connect() {
            let hint = "check that the server is running, and the endpoint's URL";
            Fault::new(FailureKind::StopsBatch, format!("cannot reach {address}: {cause}"), hint)
                .with(Remedy::Retry(None))
        } else if error.is_timeout() {
            let message = format!("{} sent nothing for {:?}", address.host(), self.endpoint.tuning.timeout);
            Fault::new(FailureKind::Other, message, "if the model is only slow, raise --timeout")
        } else {
            Fault::dropped(format!("the connection to {} broke: {cause}", address.host()))
        }
    }
}

fn headers(endpoint: &Endpoint) -> Result<HeaderMap> {
    let mut headers = HeaderMap::new();
    headers.insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
    if endpoint.api == Api::Anthropic {
        headers.insert("anthropic-version", HeaderValue::from_static("2023-06-01"));
    }
    if let Some(key) = &endpoint.key {
        let (name, scheme) = match endpoint.api {
            Api::Openai => ("authorization", "Bearer "),
            Api::Azure => ("api-key", ""),
            Api::Anthropic => ("x-api-key", ""),
        };
        let mut value = HeaderValue::try_from(format!("{scheme}{}", key.0))
            .map_err(|_| Error::new("the key cannot be sent in a header").hint("copy the key again"))?;
        value.set_sensitive(true);
        headers.insert(name, value);
    }
    Ok(headers)
}

fn root_cause(error: &dyn std::error::Error) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}
