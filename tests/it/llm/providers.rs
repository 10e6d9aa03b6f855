//! What each provider expects, and how it streams.

use curate::llm::{FailureKind, Message, Speaker};

use super::*;
use crate::support::mock::Ending;

fn chat() -> Prompt {
    let mut prompt = Prompt { system: Some("Be brief.".into()), ..Prompt::user("Hi") };
    prompt.messages.push(Message { speaker: Speaker::Assistant, text: "The old answer".into() });
    prompt
}

fn structured() -> Prompt {
    let item = json!({"type": "object", "properties": {"q": {"type": "string"}}});
    let schema = json!({"type": "object", "properties": {"items": {"type": "array", "items": item}}});
    Prompt { schema: Some(schema), ..Prompt::user("Hi") }
}

#[test]
fn openai_gets_no_temperature_or_final_assistant_turn_and_reports_usage() {
    let usage = json!({"model": "mock-2", "choices": [], "usage": {"prompt_tokens": 9, "completion_tokens": 2}});
    let mock =
        Mock::scripted([Response::events([delta("Rest"), delta("."), finish("stop"), usage, json!("data: [DONE]")])]);
    let reply = ask_with(&with_key(&mock.url(), Api::Openai), &chat()).unwrap();
    assert_eq!(
        reply,
        Reply { text: "Rest.".into(), model: "mock-2".into(), prompt_tokens: Some(9), completion_tokens: Some(2) }
    );
    let request = &mock.received()[0];
    assert_eq!((&*request.path, &request.headers["authorization"]), ("/v1/chat/completions", &format!("Bearer {KEY}")));
    let messages = json!([{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Hi"}]);
    assert_eq!(
        request.body,
        json!({"model": "mock", "messages": messages, "stream": true, "stream_options": {"include_usage": true}})
    );
}

#[test]
fn a_schema_is_made_strict() {
    let mock = Mock::replying(|_| "{}".into());
    ask_with(&mock.endpoint(), &structured()).unwrap();
    let format = &mock.requests()[0]["response_format"]["json_schema"];
    let item = &format["schema"]["properties"]["items"]["items"];
    assert_eq!((&format["name"], &format["strict"]), (&json!("reply"), &json!(true)));
    assert_eq!((&item["required"], &item["additionalProperties"]), (&json!(["q"]), &json!(false)));
}

#[test]
fn what_a_server_refuses_is_left_out_and_remembered() {
    let mock = Mock::responding(|request| {
        let complaints = [
            ("max_tokens", 400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."),
            ("stream_options", 422, "stream_options: extra inputs are not permitted"),
            ("response_format", 500, "JSON schema conversion failed"),
        ];
        let complaint = complaints.into_iter().find(|(field, ..)| request.body.get(field).is_some());
        complaint
            .map_or(Response::openai("Rest."), |(_, status, message)| rejection(status, json!({"message": message})))
    });
    let mut endpoint = mock.endpoint();
    endpoint.tuning.max_tokens = Some(50);
    let client = Client::new(&endpoint, &Consent::default()).unwrap();
    for requests in [4, 5] {
        client.complete(&structured(), &Progress::default(), &mut |_| {}).unwrap();
        assert_eq!(mock.requests().len(), requests);
    }
    assert_eq!(mock.requests()[4]["max_completion_tokens"], 50);
}

#[test]
fn a_schema_is_not_blamed_for_another_fault() {
    let bad = rejection(400, json!({"message": "bad text"}));
    let mock = Mock::scripted([bad.clone(), bad, Response::openai("{}")]);
    let client = mock.client();
    let outcomes = [(); 2].map(|()| client.complete(&structured(), &Progress::default(), &mut |_| {}).is_ok());
    assert_eq!(outcomes, [false, true]);
    assert!(mock.requests()[2].get("response_format").is_some());
}

#[test]
fn azure_keeps_its_query_and_sends_chunks_that_hold_no_text() {
    let filtered = json!({"choices": [{"finish_reason": null, "content_filter_results": {}}]});
    let first = json!({"model": "", "choices": [], "prompt_filter_results": []});
    let mock = Mock::scripted([Response::events([first, delta("Rest."), filtered.clone(), finish("stop"), filtered])]);
    let mut endpoint = with_key(&mock.url().replace("/v1", "/?api-version=preview"), Api::Azure);
    endpoint.tuning.max_tokens = Some(50);
    let reply = ask_with(&endpoint, &chat()).unwrap();
    assert_eq!((&*reply.text, &*reply.model), ("Rest.", "mock"));
    let request = &mock.received()[0];
    assert_eq!(request.path, "/openai/v1/chat/completions?api-version=preview");
    assert_eq!((&*request.headers["api-key"], request.headers.get("authorization")), (KEY, None));
    assert_eq!((request.body.get("max_tokens"), &request.body["max_completion_tokens"]), (None, &json!(50)));
}

#[test]
fn anthropic_is_retried_when_overloaded_and_only_its_text_counts() {
    let usage = json!({"input_tokens": 7, "cache_read_input_tokens": 3, "output_tokens": 1});
    let stream = Response::events([
        json!({"type": "message_start", "message": {"model": "mock-2", "usage": usage}}),
        json!({"type": "ping"}),
        json!("event: novelty\ndata: not JSON"),
        json!({"type": "content_block_delta", "delta": {"type": "thinking_delta", "thinking": "hm"}}),
        json!({"type": "content_block_delta", "delta": {"type": "text_delta", "text": "Rest."}}),
        json!({"type": "message_delta", "delta": {"stop_reason": "stop_sequence"}, "usage": {"output_tokens": 5}}),
        json!({"type": "message_stop"}),
    ]);
    let overloaded = json!({"type": "overloaded_error", "message": "Overloaded"});
    let in_stream = Response::events([json!({"type": "error", "error": overloaded})]);
    let mock = Mock::scripted([rejection(529, overloaded), in_stream, stream.ending(Ending::Stalled)]);
    let reply = ask_with(&with_key(&mock.url(), Api::Anthropic), &chat()).unwrap();
    assert_eq!(
        reply,
        Reply { text: "Rest.".into(), model: "mock-2".into(), prompt_tokens: Some(10), completion_tokens: Some(5) }
    );
    let request = &mock.received()[2];
    assert_eq!(
        (&*request.path, &*request.headers["x-api-key"], &*request.headers["anthropic-version"]),
        ("/v1/messages", KEY, "2023-06-01")
    );
    let messages = json!([{"role": "user", "content": "Hi"}]);
    assert_eq!(
        request.body,
        json!({"model": "mock", "messages": messages, "stream": true, "system": "Be brief.", "max_tokens": 4096})
    );
}

#[test]
fn ollama_gets_max_tokens_and_its_silent_cut_is_a_failure() {
    let usage = json!({"choices": [], "usage": {"prompt_tokens": 4096}});
    let mock = Mock::scripted([Response::events([delta("Rest."), finish("stop"), usage])]);
    let mut endpoint = mock.endpoint();
    (endpoint.tuning.max_tokens, endpoint.tuning.temperature) = (Some(50), Some(0.2));
    let failure = ask_with(&endpoint, &Prompt::user("The ankle is swollen. ".repeat(2000))).unwrap_err();
    assert_eq!(failure.kind, FailureKind::TooLong);
    assert!(failure.error.to_string().contains("OLLAMA_CONTEXT_LENGTH"));
    assert_eq!((&mock.requests()[0]["max_tokens"], &mock.requests()[0]["temperature"]), (&json!(50), &json!(0.2)));
}

#[test]
fn a_stream_split_at_every_byte_shows_its_answer_and_no_reasoning() {
    let stream = Response::events([
        json!(format!("\u{feff}data: {}\r\n\r", delta("<thi"))),
        json!(": OPENROUTER PROCESSING"),
        json!({"choices": [{"delta": {"reasoning": "hm", "reasoning_content": "hm", "content": null}}]}),
        delta("nk>hm</th"),
        delta("ink>\n38 °C "),
        delta("发烧 🤒"),
        finish("stop"),
    ]);
    let mock = Mock::scripted([stream.byte_by_byte()]);
    let mut shown = Vec::new();
    let reply = mock.client().complete(&chat(), &Progress::default(), &mut |text| shown.push(text.to_owned())).unwrap();
    assert_eq!((&*reply.text, shown.last()), ("38 °C 发烧 🤒", Some(&reply.text)));
    assert!(shown.iter().all(|text| reply.text.starts_with(text)), "{shown:?}");

    let mock = Mock::scripted([Response::anthropic("38 °C 🤒").byte_by_byte()]);
    assert_eq!(ask_with(&with_key(&mock.url(), Api::Anthropic), &chat()).unwrap().text, "38 °C 🤒");
}

#[test]
fn a_server_that_does_not_stream_is_understood() {
    let whole = json!({"choices": [{"message": {"content": "hm</think>Rest."}, "finish_reason": "stop"}]});
    assert_eq!(ask(&Mock::scripted([Response::json(200, whole)])).unwrap().text, "Rest.");
}
