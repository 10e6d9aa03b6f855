//! Building a reply from a server's events, and judging whether it counts.

use serde_json::Value;

use super::failure::{Fault, Remedy};
use super::rejection::{self, quote};
use super::{Api, Endpoint, FailureKind, Prompt, reasoning, tokens};

/// A whole answer that ended normally, without the model's reasoning.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reply {
    pub text: String,
    /// As the server names it, which is often more exact than what was asked for.
    pub model: String,
    pub prompt_tokens: Option<u64>,
    pub completion_tokens: Option<u64>,
}

pub(super) struct Answer<'a> {
    endpoint: &'a Endpoint,
    so_far: Reply,
    refusal: String,
    stop_reason: Option<String>,
    /// Anthropic counts fresh, newly cached and cached tokens apart.
    input_tokens: [Option<u64>; 3],
    /// The server has said that nothing more will come.
    pub is_closed: bool,
}

impl<'a> Answer<'a> {
    pub fn new(endpoint: &'a Endpoint) -> Self {
        let so_far = Reply { model: endpoint.model().to_owned(), ..Reply::default() };
        Self { endpoint, so_far, refusal: String::new(), stop_reason: None, input_tokens: [None; 3], is_closed: false }
    }

    pub fn visible(&self) -> &str {
        reasoning::answer_so_far(&self.so_far.text)
    }

    pub fn has_stopped(&self) -> bool {
        self.stop_reason.is_some()
    }

    /// Takes in a server-sent event.
    pub fn read_event(&mut self, name: &str, data: &str) -> Result<(), Fault> {
        let data = data.trim();
        match serde_json::from_str::<Value>(data) {
            parsed if name == "error" => {
                let event = parsed.unwrap_or_else(|_| data.into());
                return Err(rejection::of_event(self.endpoint, rejection::error_in(&event).unwrap_or(&event)));
            }
            Ok(event) => self.read(&event)?,
            Err(_) if data == "[DONE]" => self.is_closed = true,
            // Skipping one of these would leave a hole in the text.
            Err(_) if !data.is_empty() && matches!(name, "message" | "content_block_delta") => {
                return Err(Fault::dropped(format!("part of the reply from {} is not JSON", self.endpoint.host())));
            }
            Err(_) => {}
        }
        Ok(())
    }

    /// Takes in an event's data, or the whole reply of a server that does not stream.
    pub fn read(&mut self, event: &Value) -> Result<(), Fault> {
        if let Some(error) = rejection::error_in(event) {
            return Err(rejection::of_event(self.endpoint, error));
        }
        match self.endpoint.api {
            Api::Anthropic => self.read_anthropic(event),
            Api::Openai | Api::Azure => self.read_openai(event),
        }
        Ok(())
    }

    fn read_openai(&mut self, event: &Value) {
        let choice = &event["choices"][0];
        let said = choice.get("delta").unwrap_or(&choice["message"]);
        self.add_text(&said["content"]);
        self.refusal.push_str(said["refusal"].as_str().unwrap_or_default());
        self.note(&event["model"], &choice["finish_reason"]);
        self.so_far.prompt_tokens = event["usage"]["prompt_tokens"].as_u64().or(self.so_far.prompt_tokens);
        self.so_far.completion_tokens = event["usage"]["completion_tokens"].as_u64().or(self.so_far.completion_tokens);
    }

    fn read_anthropic(&mut self, event: &Value) {
        match event["type"].as_str().unwrap_or_default() {
            "message" => {
                self.add_text(&event["content"]);
                self.note(&event["model"], &event["stop_reason"]);
                self.count_anthropic(&event["usage"]);
            }
            "message_start" => {
                self.note(&event["message"]["model"], &Value::Null);
                self.count_anthropic(&event["message"]["usage"]);
            }
            "content_block_delta" if event["delta"]["type"] == "text_delta" => self.add_text(&event["delta"]["text"]),
            "message_delta" => {
                self.note(&Value::Null, &event["delta"]["stop_reason"]);
                self.count_anthropic(&event["usage"]);
            }
            "message_stop" => self.is_closed = true,
            _ => {}
        }
    }

    /// Content is a string, or a list of blocks of which some are thinking.
    fn add_text(&mut self, content: &Value) {
        let blocks = content.as_array().into_iter().flatten().filter(|block| block["type"] == "text");
        self.so_far.text.extend(content.as_str().into_iter().chain(blocks.filter_map(|block| block["text"].as_str())));
    }

    fn note(&mut self, model: &Value, stop_reason: &Value) {
        if let Some(model) = model.as_str().filter(|model| !model.is_empty()) {
            model.clone_into(&mut self.so_far.model);
        }
        // A later chunk can turn a normal stop into a bad one, but never the other way.
        if let Some(reason) = stop_reason.as_str().filter(|reason| !reason.is_empty())
            && self.stop_reason.as_deref().is_none_or(is_normal)
        {
            self.stop_reason = Some(reason.to_owned());
        }
    }

    /// Each count is a running total, and replaces the one before.
    fn count_anthropic(&mut self, usage: &Value) {
        let names = ["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"];
        for (count, name) in self.input_tokens.iter_mut().zip(names) {
            *count = usage[name].as_u64().or(*count);
        }
        self.so_far.prompt_tokens = self.input_tokens.into_iter().flatten().reduce(u64::saturating_add);
        self.so_far.completion_tokens = usage["output_tokens"].as_u64().or(self.so_far.completion_tokens);
    }

    pub fn finish(self, prompt: &Prompt) -> Result<Reply, Fault> {
        self.check_stop()?;
        if let Some(read) = self.so_far.prompt_tokens.filter(|&read| tokens::was_cut(prompt, read)) {
            let (host, sent) = (self.endpoint.host(), prompt.estimated_tokens());
            let message = format!("{host} read only {read} of the prompt's roughly {sent} tokens");
            let hint = "give the server a larger context (for Ollama, OLLAMA_CONTEXT_LENGTH), or shorten the text";
            return Err(Fault::new(FailureKind::TooLong, message, hint));
        }
        match reasoning::answer(&self.so_far.text).to_owned() {
            text if text.is_empty() => Err(Fault::new(FailureKind::Other, "the model's reply is empty", "ask again")),
            text => Ok(Reply { text, ..self.so_far }),
        }
    }

    fn check_stop(&self) -> Result<(), Fault> {
        let fault = |message: &str, hint| Fault::new(FailureKind::Other, message, hint);
        let reword = "reword the request, or try another model";
        Err(match self.stop_reason.as_deref() {
            _ if !self.refusal.is_empty() => {
                fault(&format!("the model refused: {}", quote(self.endpoint, &self.refusal)), reword)
            }
            Some(reason) if is_normal(reason) => return Ok(()),
            None => Fault::dropped(format!("the reply from {} ended before it was complete", self.endpoint.host())),
            Some("length" | "max_tokens") => {
                fault("the reply was cut off at the token limit", "raise --max-tokens or the server's context size")
            }
            Some("model_context_window_exceeded") => {
                Fault::new(FailureKind::TooLong, "the reply did not fit the model's context", rejection::SHORTEN)
            }
            Some("refusal") => fault("the model refused", reword),
            Some("content_filter") => fault("the provider's content filter stopped the reply", reword),
            Some(reason) => {
                let message = format!("the reply stopped early, with the reason \"{}\"", quote(self.endpoint, reason));
                Fault::dropped(message).with(if reason == "error" { Remedy::Retry(None) } else { Remedy::None })
            }
        })
    }
}

fn is_normal(stop_reason: &str) -> bool {
    matches!(stop_reason, "stop" | "end_turn" | "stop_sequence")
}
