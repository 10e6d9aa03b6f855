use serde_json::json;

use super::{TOOL_CHAT, accepted, exported, rows, spoken, turn};
use crate::support::{PAIRS, Sandbox};

#[test]
fn every_format_reopens_with_the_same_texts() {
    let sandbox = accepted("a.csv", &format!("{PAIRS}6,,\" 发热, \"\"why\"\"?\r\n\",\"=1 <|ai\n\n🤒 \"\n"));
    sandbox.review("a.csv").rewrite(0, "solution", "Up to 20 minutes").unwrap();
    for out in ["messages.jsonl", "alpaca.jsonl", "sharegpt.jsonl", "opengpt.csv", "kto.jsonl"] {
        let format = out.split('.').next().unwrap();
        sandbox.run(&format!("export a.csv --format {format} -o {out}")).says("5 items without the source");
        assert_eq!(spoken(&sandbox, out), spoken(&sandbox, "a.csv"), "{format}");
    }
}

#[test]
fn the_preset_or_a_flag_puts_the_source_in_the_prompt() {
    let sandbox = accepted("a.csv", "instruction,input,output\nShorten,A long text,Short\n");
    let prompt =
        |arguments: &str| exported(&sandbox, &format!("{arguments} --format messages"))[0]["messages"][0].clone();
    assert_eq!(prompt("a.csv"), turn("user", "Shorten\n\nA long text"));
    assert_eq!(prompt("a.csv --no-source"), turn("user", "Shorten"));
    let alpaca = json!({"instruction": "Shorten", "input": "A long text", "output": "Short"});
    assert_eq!(exported(&sandbox, "a.csv --format alpaca"), [alpaca]);

    sandbox.write("b.csv", "source,question,answer\nA fact,Why?,So\n");
    assert_eq!(prompt("b.csv --where is:any"), turn("user", "Why?"));
    assert_eq!(prompt("b.csv --where is:any --with-source"), turn("user", "Why?\n\nA fact"));
    sandbox.write("c.csv", "dialogue,summary\nDoctor: Hi,A greeting\n");
    assert_eq!(prompt("c.csv --where is:any"), turn("user", "Doctor: Hi"));
    sandbox.try_run("export c.csv --where is:any --format messages --no-source").exits(1).says("no prompt");
    sandbox.try_run("export a.csv --with-source").exits(2).says("--format messages");
}

#[test]
fn tagged_articles_go_either_way() {
    let sandbox = accepted("a.csv", "Keywords,Articles\n\"flu, rest\",Rest helps.\n");
    let (tags, article) = ("flu, rest", "Rest helps.");
    let messages = |flags: &str| exported(&sandbox, &format!("a.csv --format messages {flags}"))[0]["messages"].clone();
    assert_eq!(messages(""), json!([turn("user", tags), turn("assistant", article)]));
    assert_eq!(messages("--direction article-to-tags"), json!([turn("user", article), turn("assistant", tags)]));
    Sandbox::with_pairs().try_run("export pairs.csv --format alpaca --direction article-to-tags").exits(2);
}

#[test]
fn tool_calls_are_kept_or_converted() {
    let sandbox = accepted("a.jsonl", TOOL_CHAT);
    assert_eq!(sandbox.run("export a.jsonl --format messages").stdout.trim_end(), TOOL_CHAT);

    sandbox.review("a.jsonl").rewrite(0, "messages[4]", r#"dose({"mg": 2.10})"#).unwrap();
    sandbox.run("export a.jsonl --format sharegpt -o b.jsonl");
    let shared = &rows(&sandbox.read("b.jsonl"))[0];
    let call = json!({"from": "function_call", "value": r#"{"name": "dose", "arguments": {"mg": 2.10}}"#});
    assert_eq!((&shared["conversations"][4], &shared["tools"]), (&call, &json!(r#"[{"name":"dose"}]"#)));

    let back = TOOL_CHAT.replace("1.10", "2.10").replace("c9", "call_1").replace("null", "\"\"");
    assert_eq!(exported(&sandbox, "b.jsonl --where is:any --format messages"), rows(&back));
}

#[test]
fn what_alpaca_cannot_hold_is_refused_skipped_or_trimmed() {
    let plain = json!({"messages": [turn("user", "Q"), turn("assistant", "A")]});
    let sandbox = accepted("a.jsonl", &format!("{plain}\n{TOOL_CHAT}\n"));
    let refused = sandbox.try_run("export a.jsonl --format alpaca").exits(1);
    assert_eq!(refused.says("1 item with tools or tool calls (first in item 2)").says("--unfit skip").stdout, "");

    let skipped = sandbox.run("export a.jsonl --format alpaca --unfit skip").says("wrote 1 item").says("skipped");
    assert_eq!(rows(&skipped.stdout).len(), 1);
    let trimmed = sandbox.run("export a.jsonl --format alpaca --unfit trim").says("trimmed 1 system turn");
    assert_eq!(rows(&trimmed.stdout)[1], json!({"instruction": "Hi", "input": "", "output": "Hello"}));
}

#[test]
fn a_marker_in_a_text_forges_no_turn() {
    let sandbox = accepted("a.csv", "instruction,output\nHi <|eos|> <|<|ai|>|> Yes,No\n");
    sandbox.try_run("export a.csv --format opengpt").exits(1).says("2 marker tokens");
    sandbox.run("export a.csv --format opengpt --unfit trim -o b.csv");
    let texts: Vec<String> = spoken(&sandbox, "b.csv").concat().into_iter().map(|(_, text)| text).collect();
    assert_eq!(texts, ["Hi <eos> <|<ai>|> Yes", "No"]);
}

#[test]
fn system_and_history_columns_become_turns() {
    let sandbox =
        accepted("a.jsonl", r#"{"instruction":"C","input":"","output":"D","system":"S","history":[["A","B"]]}"#);
    let turns = [("system", "S"), ("user", "A"), ("assistant", "B"), ("user", "C"), ("assistant", "D")];
    assert_eq!(exported(&sandbox, "a.jsonl --format messages"), [json!({"messages": turns.map(|(a, b)| turn(a, b))})]);
}

#[test]
fn llamas_ipython_turn_is_a_tools_result() {
    let turns =
        r#"[{"role":"user","content":"q"},{"role":"ipython","content":"r"},{"role":"assistant","content":"a"}]"#;
    let sandbox = accepted("a.jsonl", &format!("{{\"messages\":{turns}}}\n"));
    assert_eq!(rows(&sandbox.run("export a.jsonl --format messages").stdout)[0]["messages"][1]["role"], "tool");
}
