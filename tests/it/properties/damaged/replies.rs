//! What a model or its server sends.

use curate::generate::{Kind, Sample, read_reply};
use curate::llm::{Api, Client, Consent, Prompt};
use curate::progress::Progress;
use proptest::prelude::*;

use super::super::config;
use super::{damaged, seeds};
use crate::support::Mock;
use crate::support::mock::Response;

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

/// A broken stream is asked for again after a wait, so many are tried at once.
const STREAMS_AT_ONCE: usize = 48;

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
    #![proptest_config(ProptestConfig { cases: 1, ..config() })]

    #[test]
    fn a_stream_gives_a_reply_or_a_reason(
        streams in prop::collection::vec((damaged(seeds::STREAMS), any::<bool>()), STREAMS_AT_ONCE),
    ) {
        std::thread::scope(|scope| {
            for (stream, is_split) in streams {
                scope.spawn(move || read_stream(stream, is_split));
            }
        });
    }
}
