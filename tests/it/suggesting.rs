use serde_json::{Value, json};

use crate::support::mock::Mock;
use crate::support::{Sandbox, real_data};

const NEW: &str = "{\"id\":1,\"text\":\"On warfarin since May\"}\n{\"id\":2,\"text\":\"No drugs\"}\n";

fn listed(sandbox: &Sandbox, file: &str, field: &str) -> Value {
    let lines = sandbox.run(&format!("list {file} --json")).stdout;
    lines.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()[field].take()).collect()
}

fn warfarin(origin: &str) -> Value {
    json!([[{"in": "text", "label": "DRUG", "ranges": [[3, 11]], "text": "warfarin", "origin": origin}], []])
}

#[test]
fn suggestions_from_another_file_are_listed_but_never_exported() {
    let sandbox = Sandbox::with("new.jsonl", NEW);
    sandbox.write("done.jsonl", r#"{"text":"Took warfarin","spans":[[5,13,"DRUG"]]}"#);
    sandbox.run("suggest new.jsonl --learn-from done.jsonl").says("suggested 1 span for 2 items");
    assert_eq!(listed(&sandbox, "new.jsonl", "suggestions"), warfarin("learned"));
    assert_eq!(sandbox.run("list new.jsonl --count --where has:suggestion").stdout, "1\n");
    assert_eq!(sandbox.run("export new.jsonl --where is:any").stdout, NEW);
    sandbox.run("undo new.jsonl");
    assert_eq!(listed(&sandbox, "new.jsonl", "suggestions"), json!([[], []]));
    assert_eq!(sandbox.files(), ["done.jsonl", "new.jsonl", "new.jsonl.curate"]);
}

#[test]
fn predictions_that_do_not_fit_import_nothing() {
    let sandbox = Sandbox::with("new.jsonl", NEW);
    sandbox.write("p.jsonl", "{\"id\":1,\"spans\":[[3,11,\"DRUG\"]]}\n{\"id\":2,\"spans\":[[3,99,\"DRUG\"]]}\n");
    sandbox.try_run("suggest new.jsonl --predictions p.jsonl").exits(1).says("p.jsonl, line 2");
    assert_eq!(sandbox.files(), ["new.jsonl", "p.jsonl"]);
    sandbox.write("p.jsonl", "{\"id\":2,\"spans\":[]}\n{\"id\":1,\"spans\":[[3,11,\"DRUG\"]]}\n");
    sandbox.run("suggest new.jsonl --predictions p.jsonl");
    assert_eq!(listed(&sandbox, "new.jsonl", "suggestions"), warfarin("predictions"));
}

#[test]
fn a_model_is_asked_once_and_only_its_true_quotes_are_kept() {
    let mock = Mock::replying(|_| json!({"spans": [{"label": "DRUG", "quote": "Warfarin"}]}).to_string());
    let mut sandbox = Sandbox::with("new.jsonl", NEW);
    sandbox.set_env("CURATE_ENDPOINT", mock.url()).set_env("CURATE_MODEL", "mock");
    sandbox.try_run("suggest new.jsonl --llm").exits(2).says("--labels");
    sandbox.run("suggest new.jsonl --llm --labels DRUG,DOSE").says("1 span for 2 items; dropped 1 quote");
    sandbox.run("suggest new.jsonl --llm").says("skipping 2 already answered");
    assert_eq!((mock.requests().len(), listed(&sandbox, "new.jsonl", "suggestions")), (2, warfarin("llm")));
}

#[test]
#[ignore = "needs CURATE_REAL_DATA"]
fn an_imported_submission_scores_as_the_file_does() {
    let sandbox = Sandbox::with_copy_of(real_data("nbme-layout"));
    sandbox.run("suggest train.csv --predictions submission.csv");
    let score: Value = serde_json::from_str(&sandbox.run("score train.csv --json").stdout).unwrap();
    assert_eq!(["tp", "fp", "fn"].map(|count| score["char"][count].clone()), [8575, 1663, 1514]);
}

#[test]
fn bare_texts_with_suggestions_are_not_accepted_in_bulk_as_having_no_span() {
    let sandbox = Sandbox::with("new.jsonl", r#"{"text":"On warfarin"}"#);
    sandbox.write("p.jsonl", r#"{"spans":[[3,11,"DRUG"]]}"#);
    sandbox.run("suggest new.jsonl --predictions p.jsonl");
    sandbox.run("accept new.jsonl --where has:suggestion").says("skipped 1 not yet annotated");
}
