use std::sync::{Mutex, mpsc};

use serde_json::{Value, json};

use crate::support::Sandbox;
use crate::support::mock::{Ending, Mock, Response};

const ROWS: &str = "id,secret,source,instruction,solution
a,MRN-1,Ice for 20 minutes.,How long?,An hour.
b,MRN-2,Rest {{ 7*7 }} days.,What next?,Run.
c,MRN-3,See a doctor.,Who?,Nobody.
";

fn sandbox(mock: &Mock) -> Sandbox {
    let mut sandbox = Sandbox::with("a.csv", ROWS);
    sandbox.set_env("CURATE_ENDPOINT", mock.url()).set_env("CURATE_MODEL", "mock");
    sandbox
}

fn listed(sandbox: &Sandbox, file: &str) -> Vec<Value> {
    sandbox.run(&format!("list {file} --json")).stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn solutions(sandbox: &Sandbox) -> Vec<Value> {
    listed(sandbox, "a.csv").iter().map(|item| item["texts"][2]["text"].clone()).collect()
}

/// A mock that holds each reply until it is sent one.
fn held() -> (Mock, mpsc::Sender<&'static str>) {
    let (release, replies) = mpsc::channel::<&'static str>();
    let replies = Mutex::new(replies);
    (Mock::replying(move |_| replies.lock().unwrap().recv().unwrap_or_default().into()), release)
}

#[test]
fn a_candidate_is_grounded_and_replaces_nothing_until_it_is_taken() {
    let mock = Mock::replying(|_| "Twenty minutes.".into());
    let sandbox = sandbox(&mock);
    let mut terminal = sandbox.open("a.csv");
    terminal.press("twrong<enter>ctoo long<enter>akwshorter<enter>").wait_for("y takes the candidate");
    let sent = mock.requests()[0].to_string();
    for part in ["Ice for 20 minutes.", "How long?", "wrong", "too long", "shorter"] {
        assert!(sent.contains(part), "{part} is not in {sent}");
    }
    assert!(!sent.contains("MRN-1"));
    assert_eq!((solutions(&sandbox)[0].clone(), sandbox.statuses("a.csv")), (json!("An hour."), "app".into()));
    terminal.press("y").wait_for("took candidate 1");
    assert_eq!((solutions(&sandbox)[0].clone(), sandbox.statuses("a.csv")), (json!("Twenty minutes."), "ppp".into()));
    terminal.press("u").wait_for("undid: took").quit();
    assert_eq!((solutions(&sandbox)[0].clone(), sandbox.statuses("a.csv")), (json!("An hour."), "app".into()));
    assert_eq!(listed(&sandbox, "a.csv")[0]["candidates"][0]["state"], "waiting");
    assert!(
        sandbox
            .run("log a.csv --json")
            .stdout
            .lines()
            .any(|line| line.contains("\"completion_tokens\":2") && line.contains("shorter"))
    );
}

#[test]
fn earlier_candidates_stay_reachable_and_one_can_be_edited() {
    let mock = Mock::scripted(["First try.", "Second try."].map(Response::openai));
    let sandbox = sandbox(&mock);
    let mut terminal = sandbox.open("a.csv");
    terminal.press("w<enter>").wait_for("y takes").press("z").wait_for("dropped the candidate");
    terminal.press("w<enter>").wait_for("Candidate 2 of 2").press("(").wait_for("Candidate 1 of 2 · dropped");
    terminal.press("Y More.<c-s>").wait_for("took candidate 1").quit();
    assert_eq!(solutions(&sandbox)[0], "First try. More.");
    assert_eq!(sandbox.run("list a.csv --count --where has:candidate").stdout, "0\n");
}

#[test]
fn a_reply_that_arrives_after_an_edit_overwrites_nothing() {
    let (mock, release) = held();
    let sandbox = sandbox(&mock);
    let mut terminal = sandbox.open("a.csv");
    terminal.press("w<enter>").wait_for("arriving").press("e Mine.<c-s>j").wait_for("#2");
    release.send("The model's.").unwrap();
    terminal.wait_for("a candidate is waiting on item 1").press("k").wait_for("from before an edit").quit();
    sandbox.run("regenerate a.csv --where id=a --take").says("left 1 waiting");
    assert_eq!(solutions(&sandbox)[..2], ["An hour. Mine.", "Run."]);
    assert_eq!(mock.requests().len(), 1);
}

#[test]
fn a_stalled_reply_can_be_cancelled_and_leaves_no_candidate() {
    let half = Response::events([json!({"choices": [{"delta": {"content": "Half an ans"}}]})]);
    let mock = Mock::scripted([half.ending(Ending::Stalled)]);
    let sandbox = sandbox(&mock);
    sandbox.open("a.csv").press("w<enter>").wait_for("Half an ans").press("<esc>").wait_for("cancelled").quit();
    assert_eq!(listed(&sandbox, "a.csv")[0].get("candidates"), None);
}

#[test]
fn a_batch_in_the_reviewer_shows_its_cost_first() {
    let mock = Mock::replying(|_| "Better.".into());
    let sandbox = sandbox(&mock);
    let mut terminal = sandbox.open("a.csv");
    terminal.press("W<enter>").wait_for("Send 3 requests, about");
    assert!(mock.requests().is_empty());
    terminal.press("y").wait_for("stored 3 candidates").press(":take-candidates<enter>y").wait_for("took 3").quit();
    assert_eq!(solutions(&sandbox), ["Better."; 3]);
}

#[test]
fn a_batch_run_again_asks_only_for_what_is_missing() {
    let cut_off = Response::events([json!({"choices": [{"delta": {"content": "Cut"}, "finish_reason": "length"}]})]);
    let mock =
        Mock::scripted([Response::openai("One."), cut_off, Response::openai("Three."), Response::openai("Two.")]);
    let sandbox = sandbox(&mock);
    sandbox
        .try_run("regenerate a.csv --where is:any --concurrency 1")
        .exits(1)
        .says("stored 2 candidates")
        .says("item 2");
    sandbox.run("regenerate a.csv --where is:any --take").says("1 request,").says("took 3 candidates");
    assert_eq!(solutions(&sandbox), ["One.", "Two.", "Three."]);
}

#[test]
fn a_dry_run_prints_the_prompts_and_needs_no_model() {
    let sandbox = Sandbox::with("a.csv", ROWS);
    assert!(sandbox.run("regenerate a.csv --where id=b --dry-run").stdout.contains("Rest {{ 7*7 }} days."));
    assert_eq!(sandbox.files(), ["a.csv"]);
    sandbox.try_run("regenerate a.csv --where id=b").says("--endpoint");
    sandbox.open("a.csv").press("w").wait_for("no model is set").quit();
}

#[test]
fn a_whole_pair_or_one_turn_can_be_redone() {
    let mock =
        Mock::scripted(["**Instruction:** For how long?\nSolution: 20 minutes.", "Hello!"].map(Response::openai));
    let sandbox = sandbox(&mock);
    sandbox.run("regenerate a.csv --where id=a --pair --take");
    assert!(sandbox.run("export a.csv --where is:edited\\ is:any").stdout.ends_with("For how long?,20 minutes.\n"));
    sandbox.write(
        "chat.csv",
        "text\n<|user|> Hi <|eos|> <|ai|> What <|eos|> <|user|> Bye <|eos|> <|ai|> Bye <|eos|> <|eod|>\n",
    );
    sandbox.run("regenerate chat.csv --where is:any --turn 2 --take");
    let texts: Vec<Value> =
        listed(&sandbox, "chat.csv")[0]["texts"].as_array().unwrap().iter().map(|turn| turn["text"].clone()).collect();
    assert_eq!(texts, ["Hi", "Hello!", "Bye", "Bye"]);
}

#[test]
fn the_reviewer_names_another_host_and_sends_nothing_without_a_yes() {
    let sandbox = Sandbox::with("a.csv", ROWS);
    let mut terminal = sandbox.open("a.csv --endpoint https://models.invalid/v1 --model m");
    terminal.press("w<enter>").wait_for("to models.invalid").press("n").wait_for("nothing changed").quit();
    assert_eq!(sandbox.files(), ["a.csv"]);
}
