//! The model client, against servers on loopback.

mod batches;
mod failures;
mod privacy;
mod providers;

use curate::llm::{Address, Api, Client, Consent, Endpoint, Failure, Key, Prompt, Reply};
use curate::progress::Progress;
use serde_json::{Value, json};

use crate::support::Mock;
use crate::support::mock::Response;

const KEY: &str = "sk-not-a-real-key";

fn ask_with(endpoint: &Endpoint, prompt: &Prompt) -> Result<Reply, Failure> {
    Client::new(endpoint, &Consent::default()).unwrap().complete(prompt, &Progress::default(), &mut |_| {})
}

fn ask(mock: &Mock) -> Result<Reply, Failure> {
    ask_with(&mock.endpoint(), &Prompt::user("Hi"))
}

fn with_key(url: &str, api: Api) -> Endpoint {
    let mut endpoint = Endpoint::new(Address::parse(url).unwrap(), "mock");
    endpoint.key = Some(Key::new("CURATE_API_KEY", KEY, &endpoint.address).unwrap());
    endpoint.api = api;
    endpoint
}

fn delta(text: &str) -> Value {
    json!({"choices": [{"delta": {"content": text}, "finish_reason": null}]})
}

fn finish(reason: &str) -> Value {
    json!({"choices": [{"delta": {}, "finish_reason": reason}]})
}

/// An error that asks for no wait before a retry.
fn rejection(status: u16, error: Value) -> Response {
    Response::json(status, json!({"error": error})).header("retry-after-ms", "0")
}

#[test]
#[ignore = "needs llama.cpp's server, with a context under 20,000 tokens, at CURATE_TEST_ENDPOINT"]
fn a_real_server_answers_in_both_wire_formats() {
    let Ok(url) = std::env::var("CURATE_TEST_ENDPOINT") else { panic!("set CURATE_TEST_ENDPOINT") };
    for api in [Api::Openai, Api::Anthropic] {
        let mut endpoint = with_key(&url, api);
        endpoint.tuning.temperature = Some(0.0);
        endpoint.tuning.max_tokens = Some(200);
        let mut prompt = Prompt::user("What is the capital of France?");
        let reply = ask_with(&endpoint, &prompt).unwrap();
        assert!(
            reply.text.contains("Paris") && reply.prompt_tokens > Some(5) && reply.completion_tokens > Some(0),
            "{reply:?}"
        );
        if api == Api::Openai {
            prompt.schema = Some(json!({"type": "object", "properties": {"city": {"enum": ["Paris"]}}}));
            let text = ask_with(&endpoint, &prompt).unwrap().text;
            assert_eq!(serde_json::from_str::<Value>(&text).unwrap(), json!({"city": "Paris"}));
        }
        let too_long = ask_with(&endpoint, &Prompt::user("No cough. ".repeat(8000))).unwrap_err();
        assert_eq!(too_long.kind, curate::llm::FailureKind::TooLong, "{too_long:?}");
        endpoint.tuning.max_tokens = Some(2);
        assert!(ask_with(&endpoint, &prompt).unwrap_err().error.message.contains("token limit"));
    }
}
