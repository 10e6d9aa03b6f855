//! What is asked of a model.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::estimate_tokens;

/// What a chat template adds around each message.
const TOKENS_PER_MESSAGE: usize = 4;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Prompt {
    pub system: Option<String>,
    pub messages: Vec<Message>,
    /// A JSON Schema for the reply. A server may refuse or ignore it, so the text should describe the layout too.
    pub schema: Option<serde_json::Value>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Message {
    pub speaker: Speaker,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Speaker {
    User,
    Assistant,
}

impl Prompt {
    pub fn user(text: impl Into<String>) -> Self {
        Self { messages: vec![Message { speaker: Speaker::User, text: text.into() }], ..Self::default() }
    }

    pub fn estimated_tokens(&self) -> usize {
        self.parts().map(|(_, text)| estimate_tokens(text) + TOKENS_PER_MESSAGE).sum()
    }

    /// Each role and text that is sent. A final assistant turn is not: servers refuse it or continue it.
    pub(super) fn parts(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let end = self.messages.iter().rposition(|message| message.speaker == Speaker::User).map_or(0, |last| last + 1);
        let turns = self.messages[..end].iter().map(|message| match message.speaker {
            Speaker::User => ("user", message.text.as_str()),
            Speaker::Assistant => ("assistant", message.text.as_str()),
        });
        self.system.iter().map(|text| ("system", text.as_str())).chain(turns)
    }
}

impl fmt::Display for Prompt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let schema = self.schema.iter().map(|schema| format!("[schema]\n{schema}"));
        let parts: Vec<String> = self.parts().map(|(role, text)| format!("[{role}]\n{text}")).chain(schema).collect();
        f.write_str(&parts.join("\n\n"))
    }
}
