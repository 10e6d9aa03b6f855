use curate::model::{Candidate, Status};
use curate::review::Arrival;
use serde_json::json;

use super::{accepted, exported, rows, turn};
use crate::support::{PAIRS, Sandbox};

#[test]
fn an_accepted_edit_or_regeneration_is_paired_with_what_it_replaced() {
    let sandbox = Sandbox::with("a.csv", format!("{PAIRS}6,,Unanswered?,\n"));
    let mut review = sandbox.review("a.csv");
    for row in [0, 2, 3, 5] {
        review.rewrite(row, "solution", "Better").unwrap();
    }
    review.rewrite(2, "instruction", "Another question?").unwrap();
    let candidate = Candidate { texts: vec![("solution".into(), "Eight".into())], ..Candidate::default() };
    review.add_candidate(Arrival { key: review.index.keys[1], row: 1, candidate, prompt: String::new() }).unwrap();
    review.take_candidate(1, 0, None).unwrap();
    review.decide(&[0, 1, 2, 4, 5], Status::Accepted).unwrap();
    drop(review);

    let done = sandbox.run("export a.csv --format dpo").says("wrote 2 items").says("1 item whose prompt was changed");
    let pair = |prompt, chosen, rejected| json!({"prompt": [turn("user", prompt)], "chosen": [turn("assistant", chosen)], "rejected": [turn("assistant", rejected)]});
    let expected = [
        pair("How long should I ice it?", "Better", "Up to 45 minutes"),
        pair("How many tablets?", "Eight", "At most 8 tablets"),
    ];
    assert_eq!(rows(&done.stdout), expected);
}

#[test]
fn only_the_first_changed_answer_of_a_chat_is_paired() {
    let turns =
        ["Q1", "A1", "Q2", "A2", "Q3", "A3"].map(|text| turn(if text < "B" { "assistant" } else { "user" }, text));
    let sandbox = accepted("a.jsonl", &json!({"messages": turns}).to_string());
    for name in ["messages[3]", "messages[5]"] {
        sandbox.review("a.jsonl").rewrite(0, name, "New").unwrap();
    }
    let pair = json!({"prompt": turns[..3], "chosen": [turn("assistant", "New")], "rejected": [turns[3]]});
    assert_eq!(exported(&sandbox, "a.jsonl --format dpo"), [pair]);
}

#[test]
fn a_redaction_makes_no_pair_and_leaks_into_none() {
    let sandbox =
        accepted("a.csv", "question,answer\nWho?,Write to ana@example.org\nWhere?,Ask ana@example.org today\n");
    sandbox.review("a.csv").rewrite(1, "answer", "Ask the clinic").unwrap();
    sandbox.review("a.csv").comment(1, "was ana@example.org").unwrap();
    sandbox.run("redact a.csv --where is:any");
    let pairs = exported(&sandbox, "a.csv --format dpo --with-review");
    assert_eq!((pairs.len(), &pairs[0]["rejected"]), (1, &json!([turn("assistant", "Ask [EMAIL] today")])));
    assert_eq!(pairs[0]["comment"], "was [EMAIL]");
}

#[test]
fn a_preference_is_exported_as_reviewed() {
    let sandbox = accepted("a.jsonl", r#"{"prompt":"The sky is","chosen":" green","rejected":" blue"}"#);
    sandbox.review("a.jsonl").classify(&[0], "rejected").unwrap();
    let swapped = json!({"prompt": "The sky is", "chosen": " blue", "rejected": " green"});
    assert_eq!(exported(&sandbox, "a.jsonl --format dpo"), [swapped]);
    assert_eq!(exported(&sandbox, "a.jsonl --format alpaca")[0]["output"], " blue");

    let [asked, good, bad] = [turn("user", "Q"), turn("assistant", "Good"), turn("assistant", "Bad")];
    sandbox.write("b.jsonl", json!({"chosen": [asked, good], "rejected": [asked, bad]}).to_string());
    let pair = json!({"prompt": [asked], "chosen": [good], "rejected": [bad]});
    assert_eq!(exported(&sandbox, "b.jsonl --where is:any --format dpo"), [pair]);

    sandbox.write("c.csv", "prompt,response_a,response_b\nQ,One,Two\n");
    sandbox.run("export c.csv --where is:any --format messages").says("wrote 0 items").says("neither was chosen");
}

#[test]
fn kto_labels_follow_the_verdicts_and_the_inputs_own_labels() {
    let labels = |sandbox: &Sandbox, file: &str| {
        Vec::from_iter(
            exported(sandbox, &format!("{file} --format kto")).iter().map(|row| row["label"].as_bool().unwrap()),
        )
    };
    let sandbox = Sandbox::with_pairs();
    sandbox.run("reject pairs.csv --where id=1");
    sandbox.run("accept pairs.csv --where id=2");
    assert_eq!(labels(&sandbox, "pairs.csv"), [false, true]);
    assert_eq!(labels(&sandbox, "pairs.csv --where is:any"), [false, true]);

    let sandbox = accepted("a.csv", "prompt,completion,label\nQ,Bad,False\nQ,Good,True\n");
    assert_eq!(labels(&sandbox, "a.csv"), [false, true]);
    let fine_tuning = exported(&sandbox, "a.csv --format alpaca");
    assert_eq!(fine_tuning, [json!({"instruction": "Q", "input": "", "output": "Good"})]);
}
