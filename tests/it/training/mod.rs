//! Exports for trainers: the formats, and the split, card and review columns that go with them.

mod bundles;
mod fine_tuning;
mod loading;
mod preferences;
mod public_layouts;

use serde_json::{Value, json};

use crate::support::Sandbox;

const TOOL_CHAT: &str = r#"{"messages":[{"role":"system","content":"Be brief"},{"role":"user","content":"Hi"},{"role":"assistant","content":"Hello"},{"role":"user","content":"Dose?"},{"role":"assistant","content":null,"tool_calls":[{"id":"c9","type":"function","function":{"name":"dose","arguments":"{\"mg\": 1.10}"}}]},{"role":"tool","tool_call_id":"c9","content":"ok"},{"role":"assistant","content":"Take one"}],"tools":[{"type":"function","function":{"name":"dose"}}]}"#;

fn rows(lines: &str) -> Vec<Value> {
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[track_caller]
fn exported(sandbox: &Sandbox, arguments: &str) -> Vec<Value> {
    rows(&sandbox.run(&format!("export {arguments}")).stdout)
}

/// A sandbox with one file, all of it accepted.
fn accepted(name: &str, contents: &str) -> Sandbox {
    let sandbox = Sandbox::with(name, contents);
    sandbox.run(&format!("accept {name} --where is:any"));
    sandbox
}

fn turn(role: &str, content: &str) -> Value {
    json!({"role": role, "content": content})
}

/// Each item's prompts and responses.
fn spoken(sandbox: &Sandbox, name: &str) -> Vec<Vec<(String, String)>> {
    let is_spoken = |(role, _): &(String, String)| role == "prompt" || role == "response";
    let items = sandbox.list(name).into_iter();
    items.map(|item| item.texts.into_iter().map(|text| (text.role, text.text)).filter(is_spoken).collect()).collect()
}
