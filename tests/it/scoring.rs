//! `curate score`, and the exam's score in `stats`.

use serde_json::Value;

use crate::support::{Sandbox, TRAIN, real_data};

const SUBMISSION: &str = "id,location\n17_1,13 17\n16_0,13 22\n16_1,24 30\n17_0,\n";
const GOLD: &str = r#"{"text":"rash and fever","spans":[{"start":0,"end":4,"label":"SX"},{"start":9,"end":14,"label":"SX"}]}
{"text":"on aspirin","spans":[{"start":3,"end":10,"label":"DRUG"}]}
"#;

fn score(sandbox: &Sandbox, arguments: &str) -> Value {
    serde_json::from_str(&sandbox.run(&format!("score --json {arguments}")).stdout).unwrap()
}

fn counts(matches: &Value) -> [u64; 3] {
    ["tp", "fp", "fn"].map(|name| matches[name].as_u64().unwrap())
}

#[test]
fn a_submission_is_scored_by_id_whatever_its_order_and_padding() {
    let sandbox = Sandbox::with_notes();
    sandbox.write("p.csv", format!("\u{feff}{}", SUBMISSION.replace('\n', "\r\n")));
    let score = score(&sandbox, "train.csv --predictions p.csv");
    assert_eq!((counts(&score["char"]), counts(&score["exact"])), ([15, 4, 3], [2, 1, 2]));
    assert_eq!([&score["labels"][0]["label"], &score["labels"][1]["label"]], ["Fever", "Family-clot"]);
    let text = sandbox.run("score train.csv --predictions p.csv").says("scored 4 items").stdout;
    assert!(text.contains("characters  0.8108"), "{text}");
}

#[test]
fn token_probabilities_become_spans_at_the_threshold() {
    let sandbox = Sandbox::with("gold.jsonl", GOLD.replace("DRUG", "SX"));
    let rows = "tokens,probs,spans\n\
        ['[CLS]' 'rash' 'and' 'fe' '##ver' '[SEP]'],[0.9 0.8 0.5 0.6 0.6 0.9],[]\n\
        ,\"[0.1, 0.9]\",[]\n";
    sandbox.write("p.csv", rows);
    assert_eq!(counts(&score(&sandbox, "gold.jsonl --predictions p.csv")["exact"]), [3, 0, 0]);
    assert_eq!(counts(&score(&sandbox, "gold.jsonl --predictions p.csv --threshold 0.7")["exact"]), [2, 0, 1]);
    sandbox.try_run("score gold.jsonl --predictions p.csv --threshold 50").exits(2).says("from 0 to 1");
    sandbox.write("p.csv", rows.replace("0.1,", "0.1, 0.1,"));
    let refusal = sandbox.try_run("score gold.jsonl --predictions p.csv").exits(1);
    refusal.says("line 3 (item 2): \"probs\" has 3 values, but the text has 2 words");
}

#[test]
fn items_without_gold_are_left_out_and_counted() {
    let sandbox = Sandbox::with_notes();
    sandbox.write("train.csv", TRAIN.replace("[],[]", ",").replace("13 17", "13 99"));
    sandbox.write("p.csv", SUBMISSION);
    sandbox.run("reject train.csv --where id=00016_000");
    sandbox.run("score train.csv --predictions p.csv").says("left out 1 rejected, 1 unanswered, 1 with a text or span");
    assert_eq!(counts(&score(&sandbox, "train.csv --predictions p.csv")["char"]), [6, 0, 3]);
    sandbox.try_run("score train.csv --predictions p.csv --where pn_num=17").exits(1).says("nothing to score against");
}

#[test]
fn a_submission_that_does_not_fit_is_refused_at_its_first_mismatch() {
    let sandbox = Sandbox::with_notes();
    for (from, to, message) in [
        ("16_0,", "18_0,", "p.csv, line 3: train.csv has no item with id 18_0"),
        ("16_0,", "017_01,", "p.csv, line 3: id 017_01 is repeated"),
        ("17_0,\n", "", "no row for 1 item; the first is item 3 (id 00017_000)"),
        ("13 17", "13 18", "p.csv, line 2 (item 4): span 13–18 ends past the text's 17 characters"),
        ("13 17", "17 13", "is reversed"),
        ("13 17", "13-17", "p.csv, line 2: \"13-17\" is not a start and an end"),
        ("location", "guess", "p.csv holds no predictions"),
    ] {
        sandbox.write("p.csv", SUBMISSION.replace(from, to));
        assert_eq!(sandbox.try_run("score train.csv --predictions p.csv").exits(1).says(message).stdout, "");
    }
}

#[test]
fn span_lines_without_ids_pair_up_in_order_and_their_texts_are_checked() {
    let sandbox = Sandbox::with("gold.jsonl", GOLD);
    sandbox.write("p.jsonl", GOLD.replace("DRUG", "SX"));
    let score = score(&sandbox, "gold.jsonl --predictions p.jsonl");
    assert_eq!((counts(&score["char"]), counts(&score["exact"])), ([9, 7, 7], [2, 1, 1]));
    assert_eq!(score["labels"][0]["label"], "DRUG");

    let refused = |predictions: &str, message| {
        sandbox.write("p.jsonl", predictions);
        sandbox.try_run("score gold.jsonl --predictions p.jsonl").exits(1).says(message);
    };
    refused(
        &GOLD.replace("on aspirin", "on Aspirin"),
        "line 2 (item 2): the text differs from the item's \"text\" at character 3",
    );
    refused(GOLD.lines().next().unwrap(), "p.jsonl has 1 row but gold.jsonl has 2 items");
}

#[test]
fn gold_is_the_reviewed_spans_and_predictions_follow_an_edit() {
    let sandbox = Sandbox::with("gold.jsonl", GOLD);
    let mut review = sandbox.review("gold.jsonl");
    let rash = review.item(0).unwrap().spans[0].clone();
    review.replace_span(0, Some(&rash), None).unwrap();
    review.rewrite(1, "text", "now on aspirin").unwrap();
    let score = score(&sandbox, "gold.jsonl --predictions gold.jsonl");
    assert_eq!((counts(&score["char"]), counts(&score["exact"])), ([12, 4, 0], [2, 1, 0]));
}

#[test]
fn a_review_scores_its_own_exports_as_perfect() {
    let sandbox = Sandbox::with_notes();
    for format in ["nbme", "nbme-submission", "spans"] {
        sandbox.run(&format!("export train.csv --where is:any --format {format} -o p"));
        let score = score(&sandbox, "train.csv --predictions p");
        assert_eq!([&score["char"]["f1"], &score["exact"]["f1"]], [1.0, 1.0], "{format}");
    }
}

#[test]
fn stats_gives_the_share_of_features_found_in_each_finished_note() {
    let sandbox = Sandbox::with_notes();
    let found = &sandbox.stats("train.csv --where has:span")["features_found"];
    assert_eq!([&found["mean"], &found["notes"][0]["share"], &found["notes"][1]["share"]], [0.75, 1.0, 0.5]);
    sandbox.write("train.csv", TRAIN.replace("[],[]", ","));
    assert!(sandbox.run("stats train.csv").stdout.contains("100.0% of features, the mean of 1 note; 1 unfinished"));
}

#[test]
#[ignore = "needs CURATE_REAL_DATA"]
fn the_nbme_layout_submission_has_its_known_score() {
    let score = score(&Sandbox::with_copy_of(real_data("nbme-layout")), "train.csv --predictions submission.csv");
    assert_eq!(counts(&score["char"]), [8575, 1663, 1514]);
    assert!((score["char"]["f1"].as_f64().unwrap() - 0.843705).abs() < 5e-7);
}

#[test]
fn rows_pair_on_any_id_that_both_files_have() {
    let row = |id: &str, text: &str, end: usize| format!(r#"{{"note_id":"{id}",{text}"spans":[[0,{end}.0,"SX"]]}}"#);
    let sandbox =
        Sandbox::with("g.jsonl", [row("a", r#""text":"rash","#, 4), row("b", r#""text":"fever","#, 5)].join("\n"));
    sandbox.write("p.jsonl", [row("b", "", 5), row("a", "", 4)].join("\n"));
    assert_eq!(counts(&score(&sandbox, "g.jsonl --predictions p.jsonl")["exact"]), [2, 0, 0]);
}

#[test]
fn predictions_beside_the_gold_spans_are_the_ones_scored() {
    let sandbox = Sandbox::with("g.jsonl", GOLD);
    sandbox.write("p.jsonl", GOLD.replace("]}\n", "],\"model_warnings\":[],\"span_model\":\"bert\"}\n"));
    assert_eq!(counts(&score(&sandbox, "g.jsonl --predictions p.jsonl")["exact"]), [3, 0, 0]);
    for name in ["pred_spans", "y_pred", "model_spans", "predictions"] {
        sandbox.write("p.jsonl", GOLD.replace("]}\n", &format!("],\"{name}\":[[0,4,\"SX\"]]}}\n")));
        assert_eq!(counts(&score(&sandbox, "g.jsonl --predictions p.jsonl")["exact"]), [1, 1, 2], "{name}");
    }
}

#[test]
fn rows_pair_on_all_that_tells_them_apart_and_order_is_owned_up_to() {
    for keys in [[r#""doc_id":7,"sent_id":1"#, r#""doc_id":7,"sent_id":2"#], [r#""file":"a""#, r#""file":"b""#]] {
        let row = |at: usize, text: &str| format!(r#"{{{},{text}"spans":[[{at},4,"SX"]]}}"#, keys[at]);
        let sandbox = Sandbox::with("g.jsonl", [0, 1].map(|at| row(at, r#""text":"rash","#)).join("\n"));
        sandbox.write("p.jsonl", [1, 0].map(|at| row(at, "")).join("\n"));
        assert_eq!(counts(&score(&sandbox, "g.jsonl --predictions p.jsonl")["exact"]), [2, 0, 0]);
        sandbox.write("p.jsonl", "{\"spans\":[]}\n".repeat(2));
        sandbox.run("score g.jsonl --predictions p.jsonl").says("2 items took the prediction in the same place");
    }
}
