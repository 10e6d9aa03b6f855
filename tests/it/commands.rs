//! Reading and deciding from a script.

use std::process::Stdio;

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::support::Sandbox;

/// Accepted, rejected, flagged, pending, pending.
fn half_reviewed() -> Sandbox {
    let sandbox = Sandbox::with_pairs();
    sandbox.open("pairs.csv").press("arf").quit();
    sandbox
}

#[test]
fn stats_show_what_was_detected_and_the_progress() {
    let sandbox = half_reviewed();
    assert_snapshot!(sandbox.run("stats pairs.csv").stdout, @r"
    file        pairs.csv (csv, preset pairs)
    source      source
    prompt      instruction
    response    solution
    id          id
    items       5

    Progress
      pending                                2 · 40% ■■■■■■■■■■■■
      accepted                               1 · 20% ■■■■■■
      rejected                               1 · 20% ■■■■■■
      flagged                                1 · 20% ■■■■■■

    Findings
      unsupported-number                           1 ■■■■■■■■■■■■■■■■■■■■■■■■■■■■

    Words in the prompt (median 5)
      1–4                                          2 ■■■■■■■■■■■■■■■■■■■
      5–9                                          3 ■■■■■■■■■■■■■■■■■■■■■■■■■■■■

    Words in the response (median 3)
      1–4                                          5 ■■■■■■■■■■■■■■■■■■■■■■■■■■■■

    Words in the source (median 6)
      5–9                                          5 ■■■■■■■■■■■■■■■■■■■■■■■■■■■■
    ");
    let stats = sandbox.stats("pairs.csv --where tablets");
    let counts = ["items", "pending", "accepted", "rejected", "flagged", "edited", "unreadable"];
    assert_eq!(counts.map(|name| stats[name].as_u64().unwrap()), [2, 1, 0, 1, 0, 0, 0]);
}

#[test]
fn list_prints_lines_a_count_or_json() {
    let sandbox = half_reviewed();
    assert_snapshot!(sandbox.run("list pairs.csv").stdout, @r"
    1  accepted  How long should I ice it?
    2  rejected  How many tablets?
    3  flagged   How long is a cold?
    4  pending   What helps a fever?
    5  pending   When do I take them?
    ");
    assert_eq!(sandbox.run("list pairs.csv --count --where is:pending").stdout, "2\n");
    assert_snapshot!(sandbox.run("list pairs.csv --json --where id=3").stdout, @r#"{"row":3,"id":"3","status":"flagged","edited":false,"texts":[{"name":"source","role":"source","text":"A cold lasts about a week."},{"name":"instruction","role":"prompt","text":"How long is a cold?"},{"name":"solution","role":"response","text":"About a week"}],"spans":[],"suggestions":[],"tags":[],"comment":null,"bulk":false}"#);
}

#[test]
fn queries_pick_items() {
    let sandbox = half_reviewed();
    for (query, rows) in [
        ("TABLETS", &[2, 5][..]),
        ("solution:tablets", &[2]),
        ("\"a week\" or fever", &[3, 4]),
        (r"/\d+ minutes/", &[1]),
        ("id>3 -food", &[4]),
        ("words(response)<3", &[4, 5]),
        ("not (is:pending or is:flagged)", &[1, 2]),
        ("by:tester", &[1, 2, 3]),
    ] {
        let found: Vec<_> = sandbox.list(&format!("pairs.csv --where '{query}'")).iter().map(|item| item.row).collect();
        assert_eq!(found, rows, "{query}");
    }
}

#[test]
fn only_a_status_named_positively_reaches_decided_items() {
    for (command, statuses) in [
        ("accept --where id>0", "arfaa"),
        ("reject --where tablets", "arfpr"),
        ("reject --where -is:flagged", "arfrr"),
        ("reject --where 'not is:pending'", "arfpp"),
        ("accept --where is:flagged", "arapp"),
        ("reject --where 'is:flagged or how'", "arrpp"),
        ("reject --where is:any", "rrrrr"),
        ("reset --where id<3", "ppfpp"),
        ("reset --where is:any", "ppppp"),
    ] {
        let sandbox = half_reviewed();
        sandbox.run(&format!("{command} pairs.csv"));
        assert_eq!(sandbox.statuses("pairs.csv"), statuses, "{command}");
    }
}

#[test]
fn commands_that_change_nothing_start_no_review() {
    let sandbox = Sandbox::with_pairs();
    sandbox.run("reject pairs.csv --where zebra").says("rejected 0 items");
    for command in ["stats", "list", "log", "undo", "redo", "export"] {
        sandbox.run(&format!("{command} pairs.csv"));
    }
    assert_eq!(sandbox.files(), ["pairs.csv"]);
}

#[test]
fn bulk_accept_skips_items_that_nobody_has_annotated() {
    let rows = "{\"text\":\"No rash\",\"spans\":[]}\n{\"text\":\"Has a rash\"}\n";
    let sandbox = Sandbox::with("a.jsonl", rows);
    sandbox.run("accept a.jsonl --where is:any").says("skipped 1 not yet annotated");
    assert_eq!(sandbox.statuses("a.jsonl"), "ap");
}

#[test]
fn undo_and_redo_are_in_the_log() {
    let sandbox = Sandbox::with_pairs();
    sandbox.run("accept pairs.csv --where tablets");
    sandbox.run("reject pairs.csv --where is:any");
    sandbox.run("undo pairs.csv").says("undid: rejected 5 items");
    assert_eq!(sandbox.statuses("pairs.csv"), "pappa");
    sandbox.run("redo pairs.csv").says("redid: rejected 5 items");
    assert_eq!(sandbox.statuses("pairs.csv"), "rrrrr");

    let entry = |line: &str| {
        let entry: Value = serde_json::from_str(line).unwrap();
        json!([entry["kind"], entry["reviewer"], entry["items"]])
    };
    assert_eq!(
        sandbox.run("log pairs.csv --json").stdout.lines().map(entry).collect::<Value>(),
        json!([["do", "tester", 2], ["do", "tester", 5], ["undo", "tester", 5], ["redo", "tester", 5]])
    );
    assert!(sandbox.run("log pairs.csv").stdout.ends_with("tester  redo: rejected 5 items in bulk\n"));
}

#[test]
fn a_new_action_ends_what_could_be_redone() {
    let sandbox = half_reviewed();
    sandbox.run("undo pairs.csv");
    sandbox.run("accept pairs.csv --where id=5");
    sandbox.run("redo pairs.csv").says("nothing to redo");
    assert_eq!(sandbox.statuses("pairs.csv"), "arppa");
}

#[test]
fn column_flags_are_remembered() {
    let sandbox = Sandbox::with("a.csv", "frage,antwort\nWie lange?,Eine Woche\n");
    sandbox.run("accept a.csv --prompt frage --response antwort --where is:any");
    assert_eq!(sandbox.list("a.csv")[0].text("response"), "Eine Woche");
}

#[test]
fn wrong_usage_exits_with_2() {
    let sandbox = Sandbox::with_pairs();
    for arguments in ["", "accept pairs.csv", "accept pairs.csv --where ' '", "export pairs.csv --format pdf"] {
        sandbox.try_run(arguments).exits(2);
    }
    assert_eq!(sandbox.files(), ["pairs.csv"]);
}

#[test]
fn a_closed_pipe_is_not_a_failure() {
    let sandbox = half_reviewed();
    for command in ["list", "list --json", "stats", "log", "export", "export --format jsonl"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = sandbox.command(&format!("{command} pairs.csv")).stdout(Stdio::from(writer)).output().unwrap();
        assert!(output.status.success(), "{command}: {output:?}");
    }
}

#[test]
fn a_mistyped_command_or_a_folder_of_tables_leads_to_the_right_name() {
    let sandbox = Sandbox::with("data/a.csv", "instruction,solution\nWho?,A nurse\n");
    for line in ["exprot", "exprot data/a.csv", "exprot data/a.csv -o out.csv"] {
        sandbox.try_run(line).exits(2).says("did you mean \"export\"?");
    }
    sandbox.try_run("stats data").exits(1).says("name that file, such as data");
}

#[test]
fn a_search_while_the_file_is_first_read_finds_what_a_later_one_does() {
    let row = |id: usize| format!("{id},Why {}?,{}\n", ["so", "FEVER", "not"][id % 3], "word ".repeat(40));
    let sandbox = Sandbox::with("a.csv", format!("id,instruction,solution\n{}", String::from_iter((0..3000).map(row))));
    sandbox.run("replace a.csv so fever --in instruction --where id=2997");
    sandbox.run("replace a.csv FEVER so --where id=2998");
    let review = sandbox.review("a.csv");
    for (query, count) in
        [("fever", 1000), ("id>2995 prompt:fever", 1), ("fever or prompt:not", 2000), ("-fever", 2000)]
    {
        let later = review.select(&review.query(query).unwrap(), &curate::model::Status::ALL, &Default::default());
        assert_eq!((sandbox.list(&format!("a.csv --where '{query}'")).len(), later.unwrap().len()), (count, count));
    }
}
