//! Finding JSON in a reply.

use serde_json::Value;

/// The values that follow one another from the first line that starts one, which passes over a fence or a preamble.
pub fn json_in(reply: &str) -> Vec<Value> {
    let first = reply.len() - reply.trim_start().len();
    let start = reply
        .match_indices(['{', '['])
        .map(|(at, _)| at)
        .find(|&at| reply[..at].trim_end_matches(' ').ends_with(['\n', ':']) || at == first);
    start
        .map(|start| serde_json::Deserializer::from_str(&reply[start..]).into_iter().map_while(Result::ok).collect())
        .unwrap_or_default()
}
