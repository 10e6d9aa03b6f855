//! The turns that a model is trained on, and cutting them down to what a format holds.

use super::Entry;
use super::findings::{Finding, Findings};
use super::message::{Message, Speaker};
use crate::format::Value;
use crate::model::Status;

const INCOMPLETE: Finding = Finding::unusable("item", "with no prompt or no answer", "complete or reject such items");
const REJECTED_INCOMPLETE: Finding = Finding::passed_over("rejected with no prompt or no answer");
const ATTACHMENTS: Finding = Finding::unfit("attachment", "such as an image");
const UNWEIGHTED: Finding =
    Finding::unusable("item", "with a turn of weight 0", "use --format messages, which keeps weights");
const REASONING: Finding = Finding::remark("turn", "without its reasoning, which --format messages keeps");
const TOOL_USE: Finding = Finding::unfit("item", "with tools or tool calls");
const ONLY_TOOL_USE: Finding =
    Finding::unusable("item", "with a tool call before any answer", "use --format messages or sharegpt");

pub struct Conversation {
    pub messages: Vec<Message>,
    /// The source, if it belongs in the prompt and has not yet been put there.
    pub input: String,
    /// The JSON of each function on offer.
    pub tools: Vec<String>,
}

impl Conversation {
    /// `None` without a prompt and an answer.
    pub fn complete(self, entry: &Entry, findings: &mut Findings) -> Option<Self> {
        let has = |speaker| self.messages.iter().any(|message| message.speaker == speaker && !message.is_empty());
        let is_complete = has(Speaker::Assistant) && (has(Speaker::User) || !self.input.is_empty());
        let fault = if entry.item.verdict.status == Status::Rejected { &REJECTED_INCOMPLETE } else { &INCOMPLETE };
        findings.add(fault, (!is_complete).into(), entry.row);
        is_complete.then_some(self)
    }

    /// With the source after the first prompt, as trainers join Alpaca's `instruction` and `input`.
    pub fn with_input_in_prompt(mut self) -> Self {
        let first = self.messages.iter_mut().find(|message| message.speaker == Speaker::User);
        if let Some(first) = first.filter(|_| !self.input.is_empty()) {
            match first.attachments {
                0 => first.append(&std::mem::take(&mut self.input)),
                // Its parts stay as they are written, so the source is a turn of its own.
                _ => {
                    let at = self.messages.iter().take_while(|message| message.speaker != Speaker::User).count();
                    self.messages.insert(at + 1, Message::new(Speaker::User, std::mem::take(&mut self.input)));
                }
            }
        }
        self
    }

    /// Counts what only OpenAI's shape can hold.
    pub fn count_extras(&self, entry: &Entry, findings: &mut Findings) {
        findings.add(&ATTACHMENTS, self.messages.iter().map(|message| message.attachments).sum(), entry.row);
        findings.add(&REASONING, self.messages.iter().filter(|message| message.has_reasoning).count(), entry.row);
        findings.add(&UNWEIGHTED, self.messages.iter().any(|message| message.is_unweighted).into(), entry.row);
    }

    /// For a format that holds only words.
    pub fn without_tools(mut self, entry: &Entry, findings: &mut Findings) -> Option<Self> {
        self.count_extras(entry, findings);
        let uses_tool = |message: &Message| message.speaker == Speaker::Tool || !message.calls.is_empty();
        let has_tools = !self.tools.is_empty() || self.messages.iter().any(uses_tool);
        findings.add(&TOOL_USE, has_tools.into(), entry.row);
        // What follows a call rests on its result, and would teach a model to make results up.
        self.messages.truncate(self.messages.iter().take_while(|message| !uses_tool(message)).count());
        if has_tools {
            self.cut_after_last_answer();
            if self.messages.is_empty() {
                findings.add(&ONLY_TOOL_USE, 1, entry.row);
                return None;
            }
        }
        self.complete(entry, findings)
    }

    /// Returns how many turns went.
    pub fn cut_after_last_answer(&mut self) -> usize {
        let after = self.messages.iter().rev().take_while(|message| message.speaker != Speaker::Assistant).count();
        self.messages.truncate(self.messages.len() - after);
        after
    }

    /// The `tools` member of a row in OpenAI's shape.
    pub fn openai_tools(&self) -> Option<(&'static str, Value<'static>)> {
        let tools = self.tools.iter().map(|function| format!(r#"{{"type":"function","function":{function}}}"#));
        (!self.tools.is_empty()).then(|| ("tools", list(tools)))
    }
}

pub fn list(elements: impl IntoIterator<Item = String>) -> Value<'static> {
    Value::Json(format!("[{}]", Vec::from_iter(elements).join(",")).into())
}

pub fn openai_list(messages: &[Message]) -> Value<'static> {
    list(messages.iter().map(Message::to_openai))
}
