//! One turn of a chat, read from OpenAI's or ShareGPT's shape and written in OpenAI's.

use serde_json::{Value as Json, json};

use crate::error::{Error, Result};

use crate::format::{Record, json};
use crate::model::{Role, Turn};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Speaker {
    System,
    User,
    Assistant,
    Tool,
}

impl Speaker {
    /// `None` for a name such as `doctor`.
    pub fn of(turn: &Turn, role: Role) -> Option<Self> {
        match turn.speaker.to_lowercase().as_str() {
            _ if turn.is_system() => Some(Self::System),
            "user" | "human" => Some(Self::User),
            "tool" | "function" | "observation" | "ipython" => Some(Self::Tool),
            _ => (role == Role::Response).then_some(Self::Assistant),
        }
    }

    fn role(self) -> &'static str {
        ["system", "user", "assistant", "tool"][self as usize]
    }
}

#[derive(Clone, Debug)]
pub struct Call {
    pub id: Option<String>,
    pub name: String,
    /// JSON, unless a model wrote it badly.
    pub arguments: String,
}

#[derive(Clone, Debug)]
pub struct Message {
    pub speaker: Speaker,
    pub text: String,
    pub calls: Vec<Call>,
    /// The id of the call that this is the result of.
    answers: Option<String>,
    /// Parts that are not text, such as images.
    pub attachments: usize,
    /// Marked with `"weight": 0`, so that no model learns to say it.
    pub is_unweighted: bool,
    pub has_reasoning: bool,
    /// The turn's own JSON, if that is already in OpenAI's shape.
    written: Option<String>,
}

impl Message {
    pub fn new(speaker: Speaker, text: impl Into<String>) -> Self {
        let text = text.into();
        Self {
            speaker,
            text,
            calls: Vec::new(),
            answers: None,
            attachments: 0,
            is_unweighted: false,
            has_reasoning: false,
            written: None,
        }
    }

    pub fn read(speaker: Speaker, raw: &str) -> Result<Self> {
        let record = json::object(raw)?;
        let mut message = Self::new(speaker, "");
        let content_key = ["content", "value", "text"].into_iter().find(|key| record.cell(key).is_some());
        match content_key.and_then(|key| Some((written(&record, key)?, record.text(key)?))) {
            Some((parts, _)) if parts.starts_with('[') => {
                let parts = json::elements(parts)?.into_iter().map(json::object).collect::<Result<Vec<_>>>()?;
                let texts: Vec<&str> = parts.iter().filter_map(|part| part.text("text")).collect();
                (message.text, message.attachments) = (texts.join("\n\n"), parts.len() - texts.len());
            }
            Some((_, text)) => message.text = text.into(),
            None => {}
        }
        let role = record.text("role");
        let value = std::mem::take(&mut message.text);
        let mut calls = written(&record, "tool_calls").map(json::elements).transpose()?.unwrap_or_default();
        calls.extend(written(&record, "function_call"));
        match role.or(record.text("from")) {
            Some("function_call") if value.trim_start().starts_with('[') => calls.extend(json::elements(value.trim())?),
            Some("function_call") => calls.push(value.trim()),
            _ => message.text.clone_from(&value),
        }
        message.calls = calls.into_iter().map(Call::read).collect::<Result<_>>()?;
        message.is_unweighted = record.text("weight").is_some_and(|weight| weight.parse() == Ok(0.0));
        let mut reasoning =
            ["reasoning_content", "reasoning", "thinking"].into_iter().filter_map(|key| record.text(key));
        message.has_reasoning = reasoning.any(|text| !text.is_empty());
        let is_openai = role.is_some_and(|role| [speaker.role(), "developer", "function"].contains(&role));
        message.written = (is_openai && content_key.is_none_or(|key| key == "content")).then(|| raw.to_owned());
        Ok(message)
    }

    pub fn is_empty(&self) -> bool {
        self.text.trim().is_empty() && self.calls.is_empty() && self.attachments == 0
    }

    pub fn append(&mut self, more: &str) {
        self.text += if self.text.is_empty() { "" } else { "\n\n" };
        self.text += more;
        self.written = None;
    }

    pub fn to_openai(&self) -> String {
        if let Some(written) = &self.written {
            return json::on_one_line(written).into_owned();
        }
        let mut message = json!({"role": self.speaker.role(), "content": self.text});
        if !self.calls.is_empty() {
            let call = |Call { id, name, arguments }: &Call| json!({"id": id, "type": "function", "function": {"name": name, "arguments": arguments}});
            message["tool_calls"] = self.calls.iter().map(call).collect();
        }
        if let Some(id) = &self.answers {
            message["tool_call_id"] = Json::from(id.as_str());
        }
        if self.is_unweighted {
            message["weight"] = 0.into();
        }
        message.to_string()
    }
}

impl Call {
    fn read(raw: &str) -> Result<Self> {
        let outer = json::object(raw)?;
        let function = json::object(written(&outer, "function").unwrap_or(raw))?;
        Ok(Self {
            id: outer.text("id").map(str::to_owned),
            name: function.text("name").ok_or_else(|| Error::new("a tool call has no name"))?.into(),
            arguments: function.text("arguments").unwrap_or("{}").into(),
        })
    }
}

/// A member's JSON as it stands, unless it is null.
pub fn written<'r>(record: &Record<'r>, key: &str) -> Option<&'r str> {
    record.cell(key).map(|cell| &record.raw[cell.at.clone()]).filter(|raw| *raw != "null")
}

/// OpenAI ties a result to its call by an id, and ShareGPT by their order.
pub fn link_calls(messages: &mut [Message]) {
    let (mut waiting, mut made) = (std::collections::VecDeque::new(), 0);
    for message in messages {
        match message.speaker {
            Speaker::Tool => message.answers = waiting.pop_front(),
            _ => waiting.clear(),
        }
        for call in &mut message.calls {
            made += 1;
            waiting.push_back(call.id.get_or_insert_with(|| format!("call_{made}")).clone());
        }
    }
}
