//! `curate check`, `check:NAME`, and users' own checks.

use curate::model::Status;
use curate::progress::Progress;
use serde_json::{Value, json};

use crate::support::Sandbox;

const PAIRS: &str = "instruction,solution\nDose?,Café: 20 mg.\nRest?,Sleep well.\nDose?,Café: 20 mg.\n";

fn with_check(name: &str, query: &str) -> Sandbox {
    let sandbox = Sandbox::with("pairs.csv", PAIRS);
    let check = format!("[[check]]\nname = '{name}'\nquery = '{query}'\nreason = 'gives a dose'\n");
    sandbox.write("mine.toml", format!("inherits = 'pairs'\n{check}"));
    sandbox
}

#[test]
fn strict_fails_until_the_findings_are_rejected() {
    let sandbox = Sandbox::with("pairs.csv", PAIRS);
    assert!(sandbox.run("check pairs.csv").stdout.contains("duplicate: 1 item\n  #3 repeats #1 · Dose?"));
    sandbox.try_run("check pairs.csv --strict").exits(1).says("1 item not rejected");
    sandbox.run("check pairs.csv --strict --where rest");
    sandbox.run("reject pairs.csv --where check:any");
    assert_eq!(sandbox.statuses("pairs.csv"), "ppr");
    let summary: Value = serde_json::from_str(&sandbox.run("check pairs.csv --strict --json").stdout).unwrap();
    assert_eq!(summary["checks"]["duplicate"], json!({"items": 1, "not_rejected": 0, "examples": []}));
}

#[test]
fn checks_combine_with_other_terms_in_every_command() {
    let sandbox = Sandbox::with("pairs.csv", PAIRS);
    let exported = sandbox.run("export pairs.csv --where 'is:any -check:duplicate'").stdout;
    assert_eq!(exported, "instruction,solution\nDose?,Café: 20 mg.\nRest?,Sleep well.\n");
    assert_eq!(sandbox.stats("pairs.csv --where 'check:DUPLICATE or rest'")["items"], 2);
}

#[test]
fn mistakes_in_asking_for_a_check_are_named() {
    let sandbox = Sandbox::with("pairs.csv", PAIRS);
    sandbox.try_run("list pairs.csv --where check:duplicat").exits(2).says("did you mean \"duplicate\"");
    sandbox.try_run("list pairs.csv --where check:test-overlap").exits(2).says("--against");
    sandbox.try_run("check pairs.csv --against ./pairs.csv").exits(2).says("the dataset itself");
    sandbox.try_run("check pairs.csv --against absent.csv").exits(1).says("absent.csv");
    sandbox.try_run("check pairs.csv --similarity 80").exits(2).says("0.5 to 1");
}

#[test]
fn selecting_by_a_check_that_was_not_run_is_an_error() {
    let sandbox = Sandbox::with("pairs.csv", PAIRS);
    let review = sandbox.review("pairs.csv");
    for source in ["check:duplicate", "-check:duplicate"] {
        let error = review.select(&review.query(source).unwrap(), &Status::ALL, &Progress::default()).unwrap_err();
        assert!(error.message.contains("has not been run"));
    }
}

#[test]
fn an_own_check_marks_its_matches_in_code_points() {
    let sandbox = with_check("dose", r"response:/\d+ mg/");
    let listed = sandbox.run("list pairs.csv --preset mine.toml --json --where check:dose").stdout;
    let listed: Vec<Value> = listed.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let marks = json!([{"in": "solution", "ranges": [[6, 11]], "text": "20 mg"}]);
    assert_eq!(listed.len(), 2);
    assert_eq!(listed[0]["findings"], json!([{"check": "dose", "reason": "gives a dose", "marks": marks}]));
    assert_eq!(listed[1]["findings"][1]["twin"], 1);
    assert!(!sandbox.run("list pairs.csv --json").stdout.contains("findings"));
    assert!(sandbox.run("list pairs.csv --json --findings").stdout.contains("\"findings\":[]"));
}

#[test]
fn a_faulty_own_check_is_named_with_its_preset() {
    for (name, query, message) in [
        ("dose", "solutoin:mg", "mine.toml, check \"dose\""),
        ("dose", " ", "the query is empty"),
        ("dose", "check:dose", "names a check"),
        ("empty", "mg", "already a check"),
        ("a dose", "mg", "cannot name a check"),
    ] {
        assert_ne!(with_check(name, query).try_run("check pairs.csv --preset mine.toml").says(message).code, Some(0));
    }
    let sandbox = Sandbox::with("pairs.csv", PAIRS);
    sandbox.write("mine.toml", "inherits = 'pair'");
    sandbox.try_run("check pairs.csv --preset mine.toml").says("did you mean \"pairs\"");
}
