//! Reading a server's error, whether it came as an HTTP status or inside a stream.

use std::time::Duration;

use jiff::Timestamp;
use jiff::fmt::rfc2822::DateTimeParser;
use reqwest::header::HeaderMap;
use serde_json::Value;

use super::failure::{Fault, Remedy};
use super::{Endpoint, FailureKind};

const LONGEST_QUOTE: usize = 300;
const LONGEST_WAIT: Duration = Duration::from_secs(120);
const TOO_LONG: [&str; 7] = [
    "context_length_exceeded",
    "exceed_context_size_error",
    "maximum context length",
    "prompt is too long",
    "context size",
    "context window",
    "maximum model length",
];
const MONEY_CODES: [&str; 6] = ["insufficient_quota", "credit", "spend", "usage_limit", "usage limit", "billing"];
/// Anthropic says these with a 400 and no code.
const MONEY_MESSAGES: [&str; 2] = ["credit balance", "api usage limits"];
const SCHEMA_WORDS: [&str; 4] = ["schema", "grammar", "response_format", "output_config"];

pub(super) const SHORTEN: &str = "shorten the text, or use a model with a larger context";

/// The error in an event, or in a body that came with HTTP 200.
pub(super) fn error_in(event: &Value) -> Option<&Value> {
    let nested = [&event["error"], &event["choices"][0]["error"]].into_iter().find(|error| !error.is_null());
    nested.or((event["object"] == "error" || event["type"] == "error").then_some(event))
}

pub(super) fn of_response(endpoint: &Endpoint, status: u16, headers: &HeaderMap, body: &str) -> Fault {
    // A redirect's body repeats where it leads, query string and all.
    let body = if (300..400).contains(&status) { "a redirect, which is never followed" } else { body };
    let body = serde_json::from_str(body).unwrap_or_else(|_| Value::from(body));
    let error = error_in(&body).unwrap_or(&body);
    let fault = classify(endpoint, status, error, format!("answered {status}"));
    match asked_wait(headers, Timestamp::now()) {
        _ if !matches!(fault.remedy, Remedy::Retry(_)) => fault,
        Some(wait) if wait > LONGEST_WAIT => {
            let hint = format!("it asks for a wait of {}; try again then", indicatif::HumanDuration(wait));
            Fault::new(FailureKind::StopsBatch, fault.failure.error.message, hint)
        }
        wait => fault.with(Remedy::Retry(wait)),
    }
}

pub(super) fn of_event(endpoint: &Endpoint, error: &Value) -> Fault {
    let codes = codes(error);
    let names = |words: &[&str]| mentions(&codes, words);
    let status = match error["code"].as_u64().and_then(|code| u16::try_from(code).ok()) {
        Some(status @ 400..600) => status,
        _ if names(&["authentication", "permission", "invalid_api_key"]) => 401,
        _ if names(&["rate_limit"]) => 429,
        _ if names(&["invalid_request", "content_filter"]) => 400,
        _ => 500,
    };
    classify(endpoint, status, error, "reported an error".into())
}

fn mentions(text: &str, words: &[&str]) -> bool {
    words.iter().any(|word| text.contains(word))
}

fn codes(error: &Value) -> String {
    let fields = [&error["type"], &error["code"], &error["details"]["error_code"]];
    fields.map(|code| code.as_str().unwrap_or_default()).join(" ").to_lowercase()
}

/// A server's words, fit for one line of a message.
pub(super) fn quote(endpoint: &Endpoint, words: &str) -> String {
    let line = endpoint.without_secrets(words).split_whitespace().collect::<Vec<_>>().join(" ");
    match line.char_indices().nth(LONGEST_QUOTE) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line,
    }
}

fn classify(endpoint: &Endpoint, status: u16, error: &Value, what: String) -> Fault {
    use FailureKind::{Other, StopsBatch, TooLong};
    let words = error.as_str().or(error["message"].as_str()).map_or_else(|| error.to_string(), str::to_owned);
    let message = format!("{} {what}: {}", endpoint.host(), quote(endpoint, &words));
    let fault = |kind, hint: &str| Fault::new(kind, message.trim_end_matches([':', ' ', '.']), hint);
    let codes = codes(error);
    let complaint = format!("{codes} {} {words}", error["param"]).to_lowercase();
    let says = |words: &[&str]| mentions(&complaint, words);
    match status {
        300..400 => fault(StopsBatch, "if you trust where it leads, give that URL as the endpoint"),
        _ if status == 402 || mentions(&codes, &MONEY_CODES) || says(&MONEY_MESSAGES) => {
            fault(StopsBatch, "check the account's credit and spending limits")
        }
        401 | 403 if endpoint.key.is_none() => fault(
            StopsBatch,
            "no key is set for this server; set CURATE_ENDPOINT with CURATE_API_KEY, or key_env in its profile",
        ),
        401 | 403 => fault(StopsBatch, "check the key, and that it may use this model"),
        404 | 405 | 407 => {
            fault(StopsBatch, &format!("check the model's name, --api and the URL, {}", endpoint.address))
        }
        429 => fault(Other, "lower --concurrency, or try again later").with(Remedy::Retry(None)),
        _ if status == 413 || says(&TOO_LONG) => fault(TooLong, SHORTEN),
        400 | 422 if endpoint.tuning.temperature.is_some() && says(&["temperature"]) => {
            fault(StopsBatch, "leave the temperature unset for this model")
        }
        _ if says(&["content_filter"]) => fault(Other, "the provider's filter refuses this text; try another model"),
        // llama.cpp answers 500 to a schema that it cannot use.
        _ if matches!(status, 400 | 422) || (status >= 500 && says(&SCHEMA_WORDS)) => {
            fault(Other, "check the model's name and settings").with(Remedy::Rephrase(complaint.clone()))
        }
        408 | 409 | 500.. => fault(Other, "check the server, or try again later").with(Remedy::Retry(None)),
        _ => fault(Other, "check the endpoint and the model's settings"),
    }
}

fn asked_wait(headers: &HeaderMap, now: Timestamp) -> Option<Duration> {
    let header = |name: &str| headers.get(name)?.to_str().ok().map(str::trim);
    let number =
        |name, per_second: f64| Duration::try_from_secs_f64(header(name)?.parse::<f64>().ok()? / per_second).ok();
    number("retry-after-ms", 1000.0).or_else(|| number("retry-after", 1.0)).or_else(|| {
        let date = DateTimeParser::new().parse_timestamp(header("retry-after")?).ok()?;
        Some(Duration::try_from(date.duration_since(now)).unwrap_or_default())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wait_is_read_from_milliseconds_then_seconds_or_a_date() {
        let wait = |headers: &[(&str, &str)]| {
            let headers = headers.iter().map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap())).collect();
            asked_wait(&headers, "2026-08-03T10:00:00Z".parse().unwrap()).map(|wait| wait.as_millis())
        };
        assert_eq!(wait(&[("retry-after", "9"), ("retry-after-ms", "250")]), Some(250));
        assert_eq!(wait(&[("retry-after", "9"), ("retry-after-ms", "soon")]), Some(9000));
        assert_eq!(wait(&[("retry-after", "Mon, 03 Aug 2026 10:00:30 GMT")]), Some(30_000));
        assert_eq!(wait(&[("retry-after", "Mon, 03 Aug 2026 09:00:00 GMT")]), Some(0));
        assert_eq!(wait(&[("retry-after", "-1")]), None);
    }
}
