//! A prompt as a request's body, in the form that this server takes.

use serde_json::{Value, json};

use super::{Api, Endpoint, Prompt};

/// Anthropic's API has no default.
const ANTHROPIC_MAX_TOKENS: u32 = 4096;

/// What a server has refused. Servers do not say what they support, so this is learned by asking.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Refused {
    schema: bool,
    stream_options: bool,
    max_tokens: bool,
}

impl Refused {
    /// Leaves out one more part of the body that met with this complaint, if there is one to blame.
    pub fn learn(&mut self, body: &Value, complaint: &str) -> bool {
        let has = |field| body.get(field).is_some();
        let blamed = if has("max_tokens") && !self.max_tokens && complaint.contains("max_completion_tokens") {
            &mut self.max_tokens
        } else if has("stream_options") && complaint.contains("stream_options") {
            &mut self.stream_options
        } else if has("response_format") || has("output_config") {
            &mut self.schema
        } else {
            return false;
        };
        *blamed = true;
        true
    }

    pub fn add(&mut self, other: Self) {
        self.schema |= other.schema;
        self.stream_options |= other.stream_options;
        self.max_tokens |= other.max_tokens;
    }
}

pub(super) fn body(endpoint: &Endpoint, prompt: &Prompt, refused: Refused) -> Value {
    let is_anthropic = endpoint.api == Api::Anthropic;
    let turns = prompt.parts().filter(|&(role, _)| !(is_anthropic && role == "system"));
    let messages: Vec<Value> = turns.map(|(role, text)| json!({"role": role, "content": text})).collect();
    let mut body = json!({"model": endpoint.model(), "messages": messages, "stream": true});
    let mut set = |field: &str, value: Option<Value>| value.into_iter().for_each(|value| body[field] = value);
    let schema = prompt.schema.clone().filter(|_| !refused.schema).map(strict);
    let max_tokens = endpoint.tuning.max_tokens;
    set("temperature", endpoint.tuning.temperature.map(Value::from));
    if is_anthropic {
        set("system", prompt.system.as_deref().map(Value::from));
        set("max_tokens", Some(max_tokens.unwrap_or(ANTHROPIC_MAX_TOKENS).into()));
        set("output_config", schema.map(|schema| json!({"format": {"type": "json_schema", "schema": schema}})));
    } else {
        // OpenAI refuses the old name, and Ollama ignores the new one.
        let is_renamed = refused.max_tokens || endpoint.api == Api::Azure || endpoint.address.is_in("api.openai.com");
        set(if is_renamed { "max_completion_tokens" } else { "max_tokens" }, max_tokens.map(Value::from));
        set("stream_options", (!refused.stream_options).then(|| json!({"include_usage": true})));
        let named = schema.map(|schema| json!({"name": "reply", "strict": true, "schema": schema}));
        set("response_format", named.map(|named| json!({"type": "json_schema", "json_schema": named})));
    }
    // Left on, it cuts the middle out of a long prompt.
    let no_compression = json!([{"id": "context-compression", "enabled": false}]);
    set("plugins", endpoint.address.is_in("openrouter.ai").then_some(no_compression));
    body
}

/// Strict mode wants every object closed, and all its fields required.
fn strict(mut schema: Value) -> Value {
    let Some(keywords) = schema.as_object_mut() else { return schema };
    for (keyword, value) in keywords.iter_mut() {
        let inner: Vec<&mut Value> = match (keyword.as_str(), value) {
            ("properties" | "$defs" | "definitions", Value::Object(named)) => named.values_mut().collect(),
            ("anyOf" | "oneOf" | "prefixItems", Value::Array(listed)) => listed.iter_mut().collect(),
            ("items", items) => vec![items],
            _ => continue,
        };
        inner.into_iter().for_each(|inner| *inner = strict(inner.take()));
    }
    if let Some(Value::Object(fields)) = keywords.get("properties") {
        let required = fields.keys().cloned().collect();
        keywords.extend([("required".into(), required), ("additionalProperties".into(), false.into())]);
    }
    schema
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::llm::Address;

    fn body_for(url: &str) -> Value {
        let mut endpoint = Endpoint::new(Address::parse(url).unwrap(), "m");
        endpoint.tuning.max_tokens = Some(50);
        body(&endpoint, &Prompt::user("Hi"), Refused::default())
    }

    #[test]
    fn openai_gets_the_new_name_for_the_token_limit() {
        let body = body_for("https://api.openai.com/v1");
        assert_eq!((body.get("max_tokens"), &body["max_completion_tokens"]), (None, &json!(50)));
    }

    #[test]
    fn only_openrouter_is_told_not_to_compress() {
        let plugins = &body_for("https://openrouter.ai/api/v1")["plugins"];
        assert_eq!(plugins, &json!([{"id": "context-compression", "enabled": false}]));
        assert_eq!(body_for("http://localhost").get("plugins"), None);
    }
}
