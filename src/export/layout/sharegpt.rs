//! ShareGPT's `conversations`, with tool calls as LLaMA-Factory writes them.

use serde_json::json;

use super::conversation::list;
use super::findings::{Finding, Findings};
use super::message::{Call, Speaker};
use super::reader::Reader;
use super::{Entry, Layout, write_line};
use crate::error::Result;
use crate::format::{Value, json};

const OUT_OF_TURN: Finding = Finding::remark("item", "whose turns do not alternate, which some trainers skip");

pub struct ShareGpt(pub Reader);

impl Layout for ShareGpt {
    fn write(&self, entry: &Entry, out: &mut Vec<u8>, findings: &mut Findings) -> Result<()> {
        let Some(chat) = self.0.example(entry, findings).map(|chat| chat.with_input_in_prompt()) else { return Ok(()) };
        chat.count_extras(entry, findings);
        let mut turns = Vec::new();
        for message in &chat.messages {
            if message.calls.is_empty() || !message.text.is_empty() {
                turns.push((["system", "human", "gpt", "observation"][message.speaker as usize], message.text.clone()));
            }
            match &message.calls[..] {
                [] => {}
                [only] => turns.push(("function_call", call(only))),
                several => turns.push(("function_call", list(several.iter().map(call)).as_str().into())),
            }
        }
        let opening = usize::from(chat.messages[0].speaker == Speaker::System);
        let is_in_turn =
            |pair: &[(&str, String)]| matches!(pair, [("human" | "observation", _), ("gpt" | "function_call", _)]);
        findings.add(&OUT_OF_TURN, (!turns[opening..].chunks(2).all(is_in_turn)).into(), entry.row);
        let turns = turns.iter().map(|(from, value)| json!({"from": from, "value": value}).to_string());
        let mut members = vec![("conversations", list(turns))];
        // In every row or in none, as loaders take the columns from the first rows.
        if entry.review.columns().any(|column| ["tools", "functions"].contains(&column)) || !chat.tools.is_empty() {
            let tools = list(chat.tools.iter().map(|tool| json::on_one_line(tool).into_owned()));
            members.push(("tools", Value::Text(tools.as_str().to_owned().into())));
        }
        write_line(out, members)
    }
}

fn call(Call { name, arguments, .. }: &Call) -> String {
    let arguments = if json::is_unquoted_value(arguments) { arguments.clone() } else { json::quote(arguments) };
    format!(r#"{{"name": {}, "arguments": {arguments}}}"#, json::quote(name))
}
