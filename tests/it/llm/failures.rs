//! Replies that do not count, and what is tried again.

use std::time::Duration;

use curate::llm::FailureKind::{self, Cancelled, Other, StopsBatch, TooLong};

use super::*;
use crate::support::mock::Ending;

#[track_caller]
fn assert_fails(response: Response, kind: FailureKind, words: &str, requests: usize) {
    let mock = Mock::scripted([response]);
    let failure = ask(&mock).unwrap_err();
    assert_eq!((failure.kind, mock.requests().len()), (kind, requests), "{failure:?}");
    assert!(failure.error.to_string().contains(words), "{failure:?}");
}

#[test]
fn only_a_normal_stop_with_text_counts() {
    for (reason, words) in
        [("length", "--max-tokens"), ("content_filter", "filter"), ("abort", "abort"), ("odd", "odd")]
    {
        assert_fails(Response::events([delta("Take"), finish(reason), finish("stop")]), Other, words, 1);
    }
    assert_fails(Response::events([delta("<think>hm</think> "), finish("stop")]), Other, "empty", 1);
    let refusal = json!({"choices": [{"delta": {"refusal": "I cannot"}}]});
    assert_fails(Response::events([delta("Take"), refusal, finish("stop")]), Other, "refused: I cannot", 1);
}

#[test]
fn a_prompt_that_is_too_long_is_known_in_each_providers_words() {
    for body in [
        json!({"error": {"code": "context_length_exceeded", "message": "no"}}),
        json!({"error": {"code": 400, "type": "exceed_context_size_error", "message": "no"}}),
        json!({"object": "error", "message": "This model's maximum context length is 4096 tokens"}),
        json!({"type": "error", "error": {"type": "invalid_request_error", "message": "prompt is too long"}}),
    ] {
        assert_fails(Response::json(400, body.clone()), TooLong, "shorten", 1);
        assert_fails(Response::events([body]), TooLong, "shorten", 1);
    }
}

#[test]
fn keys_and_money_stop_a_batch_without_a_retry() {
    for status in [401, 402, 403, 404] {
        assert_fails(rejection(status, json!("No entry")), StopsBatch, "No entry", 1);
    }
    for error in [
        json!({"type": "insufficient_quota"}),
        json!({"code": "insufficient_quota"}),
        json!({"code": "credit_balance_exhausted"}),
        json!({"code": "project_spend_limit_exceeded"}),
        json!({"code": "organization_usage_limit_exceeded"}),
    ] {
        assert_fails(rejection(429, error), StopsBatch, "spending limits", 1);
    }
    let no_credit = json!({"error": {"code": 402, "message": "No credit"}});
    assert_fails(Response::json(200, no_credit.clone()), StopsBatch, "No credit", 1);
    assert_fails(Response::events([delta("Take"), finish("stop"), no_credit]), StopsBatch, "No credit", 1);
    assert_fails(Response::json(429, json!({})).header("retry-after", "7200"), StopsBatch, "2 hours", 1);
    assert_fails(Response::raw(200, "text/html", "<p>Sign in"), StopsBatch, "check the endpoint", 1);
}

#[test]
fn a_refused_temperature_is_reported_and_not_dropped() {
    let mock = Mock::scripted([rejection(400, json!({"param": "temperature", "message": "Unsupported value"}))]);
    let mut endpoint = mock.endpoint();
    endpoint.tuning.temperature = Some(0.2);
    assert!(ask_with(&endpoint, &Prompt::user("Hi")).unwrap_err().error.to_string().contains("temperature unset"));
}

#[test]
fn passing_trouble_is_retried_a_few_times() {
    for status in [408, 409, 429, 500, 503] {
        assert_fails(rejection(status, json!({"code": status, "message": "Busy"})), Other, "Busy", 4);
    }
}

#[test]
fn a_reply_that_breaks_off_is_asked_for_again_from_its_start() {
    for broken in [
        Response::events([delta("Take")]),
        Response::events([delta("Take"), json!("data: [DONE]")]),
        Response::events([delta("Take")]).ending(Ending::Dropped),
        Response::events([delta("Take"), finish("error")]),
        Response::events([delta("Take"), json!({"error": {"type": "server_error"}}), finish("stop")]),
        Response::events([delta("Take"), json!("data: {\"choi"), finish("stop")]),
    ] {
        assert_eq!(ask(&Mock::scripted([broken, Response::openai("Rest.")])).unwrap().text, "Rest.");
    }
}

#[test]
fn a_stall_times_out() {
    let mock = Mock::scripted([Response::events([delta("Take")]).ending(Ending::Stalled)]);
    let mut endpoint = mock.endpoint();
    endpoint.tuning.timeout = Duration::from_millis(200);
    assert!(ask_with(&endpoint, &Prompt::user("Hi")).unwrap_err().error.to_string().contains("--timeout"));
}

#[test]
fn a_stall_can_be_cancelled() {
    let mock = Mock::scripted([Response::events([delta("Take")]).ending(Ending::Stalled)]);
    let progress = Progress::default();
    let outcome = mock.client().complete(&Prompt::user("Hi"), &progress, &mut |_| progress.cancel());
    assert_eq!(outcome.unwrap_err().kind, Cancelled);
}

#[test]
fn a_server_that_cannot_be_reached_stops_a_batch() {
    // The calling end of a connection holds a port that is ours and on which nothing listens.
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let held = std::net::TcpStream::connect(listener.local_addr().unwrap()).unwrap();
    let url = format!("http://{}/v1?token={KEY}", held.local_addr().unwrap());
    let failure = ask_with(&with_key(&url, Api::Openai), &Prompt::user("Hi")).unwrap_err();
    assert_eq!(failure.kind, StopsBatch);
    assert!(failure.error.message.starts_with("cannot reach") && !failure.error.message.contains(KEY), "{failure:?}");
}
