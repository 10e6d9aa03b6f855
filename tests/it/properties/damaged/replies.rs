//! What a model or its server sends.

use curate::generate::{Kind, Sample, read_reply};
use curate::llm::{Api, Client, Consent, Prompt};
use curate::progress::Progress;
use curate::suggest::Question;
use proptest::prelude::*;

use super::super::config;
use super::{damaged, explained, seeds};
use crate::support::mock::Response;
use crate::support::{Mock, Sandbox};

proptest! {
    #[test]
    fn no_sample_is_ever_empty(reply in damaged(seeds::REPLIES)) {
        let kinds = [Kind::Pairs, Kind::Tags, Kind::Articles];
        for sample in kinds.into_iter().flat_map(|kind| read_reply(&reply, kind)) {
            let parts = match sample {
                Sample::Pair { instruction, solution, .. } => vec![instruction, solution],
                Sample::Conversation(turns) => turns,
                Sample::Text(text) => vec![text],
            };
            prop_assert!(parts.iter().all(|part| !part.trim().is_empty()));
        }
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn a_quote_is_dropped_or_is_in_the_text(reply in damaged(seeds::QUOTES)) {
        let review = Sandbox::with("data", r#"{"text": "né rash", "spans": [[0, 2, "SX"]]}"#).review("data");
        let question = Question::about(&review, &review.item(0).unwrap()).unwrap();
        for span in explained(question.answered(&reply)).into_iter().flat_map(|quoted| quoted.prediction.spans) {
            prop_assert!(["né", "rash", "né rash"].contains(&span.quote.as_str()), "{span:?}");
        }
    }
}

/// A broken stream is asked for again after a wait, so many are tried at once.
const STREAMS_AT_ONCE: u32 = 48;

fn read_stream(stream: String, is_split: bool) {
    let api = if stream.contains("message_") { Api::Anthropic } else { Api::Openai };
    let response = Response::raw(200, "text/event-stream", stream);
    let mock = Mock::scripted([if is_split { response.byte_by_byte() } else { response }, Response::raw(401, "", "")]);
    let mut endpoint = mock.endpoint();
    endpoint.api = api;
    let client = Client::new(&endpoint, &Consent::default()).unwrap();
    match client.complete(&Prompt::user("hi"), &Progress::default(), &mut |_| {}) {
        Ok(reply) => assert!(!reply.text.trim().is_empty()),
        Err(failure) => assert!(failure.error.hint.is_some_and(|hint| !hint.contains("bug in curate"))),
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: config().cases.div_ceil(STREAMS_AT_ONCE), ..config() })]

    #[test]
    fn a_stream_gives_a_reply_or_a_reason(
        streams in prop::collection::vec((damaged(seeds::STREAMS), any::<bool>()), STREAMS_AT_ONCE as usize),
    ) {
        std::thread::scope(|scope| {
            for (stream, is_split) in streams {
                scope.spawn(move || read_stream(stream, is_split));
            }
        });
    }
}
