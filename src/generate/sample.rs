//! What a model is asked to make, and the columns it is written in.

use serde::Deserialize;
use serde_json::{Value, json};

pub const REFERENCES: &str = "\nReferences:\n- ";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Pairs,
    /// Pairs with an input, and no source.
    Tasks,
    Conversations,
    Articles,
    Tags,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Sample {
    Pair {
        instruction: String,
        input: String,
        solution: String,
    },
    /// The user and the assistant in turn, the user first.
    Conversation(Vec<String>),
    /// An article, or a set of tags.
    Text(String),
}

impl Kind {
    /// The layout to reply in, in words for every server and as a schema for those that enforce one.
    pub(super) fn layout(self) -> (String, Value) {
        let object = |keys: &[&str]| {
            let properties: serde_json::Map<_, _> =
                keys.iter().map(|key| (key.to_string(), json!({"type": "string"}))).collect();
            json!({"type": "object", "properties": properties})
        };
        let list = |key: &str, of: Value| json!({"type": "object", "properties": {key: {"type": "array", "items": of, "minItems": 1}}});
        let (example, item) = match self {
            Self::Pairs => (r#"{"instruction": "…", "solution": "…"}"#, object(&["instruction", "solution"])),
            Self::Tasks => {
                (r#"{"instruction": "…", "input": "…", "output": "…"}"#, object(&["instruction", "input", "output"]))
            }
            Self::Conversations => (
                r#"{"exchanges": [{"user": "…", "assistant": "…"}]}"#,
                list("exchanges", object(&["user", "assistant"])),
            ),
            Self::Articles => (r#"{"article": "…"}"#, object(&["article"])),
            Self::Tags => (r#"{"tags": "first, second, third"}"#, object(&["tags"])),
        };
        (format!("Reply with JSON alone, in this shape: {{\"items\": [{example}]}}"), list("items", item))
    }

    /// Named so that the file opens with no flags.
    pub(super) fn columns(self) -> &'static [&'static str] {
        match self {
            Self::Pairs => &["source", "url", "instruction", "solution"],
            Self::Tasks => &["instruction", "input", "output"],
            Self::Conversations => &["source", "url", "messages"],
            Self::Articles | Self::Tags => &["keywords", "article"],
        }
    }

    /// A value for each of [`Kind::columns`], or `None` if the sample is of another kind.
    pub(super) fn cells(self, sample: Sample, source: &str, url: &str) -> Option<Vec<Value>> {
        let cited = |answer: String| {
            if url.is_empty() || answer.contains(url) { answer } else { format!("{answer}{REFERENCES}{url}") }
        };
        let joined = |instruction: String, input: String| {
            if input.is_empty() { instruction } else { format!("{instruction}\n\n{input}") }
        };
        Some(match (self, sample) {
            (Self::Pairs, Sample::Pair { instruction, input, solution }) => {
                vec![json!(source), json!(url), json!(joined(instruction, input)), json!(cited(solution))]
            }
            (Self::Tasks, Sample::Pair { instruction, input, solution }) => {
                vec![json!(instruction), json!(input), json!(solution)]
            }
            (Self::Conversations, Sample::Conversation(mut turns)) => {
                let last = cited(turns.pop()?);
                let turns = turns.into_iter().chain([last]).zip(["user", "assistant"].into_iter().cycle());
                vec![
                    json!(source),
                    json!(url),
                    turns.map(|(content, role)| json!({"role": role, "content": content})).collect(),
                ]
            }
            (Self::Conversations, Sample::Pair { instruction, input, solution }) => {
                return self.cells(Sample::Conversation(vec![joined(instruction, input), solution]), source, url);
            }
            (Self::Articles, Sample::Text(article)) => vec![json!(source), json!(article)],
            (Self::Tags, Sample::Text(tags)) => vec![json!(tags), json!("")],
            _ => return None,
        })
    }
}
