//! The `tokens` format.

use std::path::PathBuf;
use std::process::Command;

use serde::Deserialize;
use serde_json::json;

use crate::support::{Sandbox, TRAIN, real_data};

#[derive(Debug, PartialEq, Deserialize)]
struct Sequence {
    id: serde_json::Value,
    input_ids: Vec<u32>,
    token_type_ids: Vec<u32>,
    attention_mask: Vec<u32>,
    offsets: Vec<(usize, usize)>,
    labels: Vec<i8>,
}

const EXPORT: &str = "export train.csv --where is:any --format tokens --tokenizer tokenizer.json";

fn sequences(lines: &str) -> Vec<Sequence> {
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// One token a word or a run of punctuation, with truncation and padding that must be ignored.
pub fn with_tokenizer(sandbox: Sandbox) -> Sandbox {
    let tokenizer = json!({
        "version": "1.0",
        "truncation": {"max_length": 6, "strategy": "LongestFirst", "stride": 0},
        "padding": {"strategy": {"Fixed": 40}, "direction": "Right", "pad_id": 0, "pad_type_id": 0, "pad_token": "?"},
        "pre_tokenizer": {"type": "Whitespace"},
        "post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 1], "sep": ["[SEP]", 2]},
        "model": {"type": "WordLevel", "unk_token": "?", "vocab": {"?": 0, "[CLS]": 1, "[SEP]": 2, "fever": 3, "Fever": 4}},
    });
    sandbox.write("tokenizer.json", tokenizer.to_string());
    sandbox
}

#[test]
fn note_tokens_are_labelled_and_the_rest_ignored() {
    let written = with_tokenizer(Sandbox::with_notes()).run(EXPORT).says("4 sequences; the longest has 16 tokens");
    let written = sequences(&written.stdout);
    assert_eq!(written[0].input_ids, [1, 0, 0, 0, 0, 0, 3, 0, 0, 0, 0, 2, 4, 2]);
    assert_eq!(written[0].labels, [-1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, -1, -1]);
    assert_eq!(written[0].offsets[6], (17, 22));
    assert_eq!(written[1].labels[7..12], [0, 1, 0, 1, -1]);
}

#[test]
fn a_long_note_goes_into_windows_that_keep_each_span_whole() {
    let sandbox = with_tokenizer(Sandbox::with_notes());
    let written = sandbox.run(&format!("{EXPORT} --max-length 10 --stride 0")).says("2 pairs went into windows");
    let written = sequences(&written.stdout);
    assert!(written.iter().all(|sequence| sequence.input_ids.len() <= 10 && sequence.input_ids.ends_with(&[2])));
    assert!(written.iter().any(|sequence| sequence.labels.starts_with(&[-1, 1, 0, 1, -1])));

    sandbox.try_run(&format!("{EXPORT} --max-length 8 -o out.jsonl")).exits(1).says("1 span longer than a window");
    sandbox.try_run(&format!("{EXPORT} --max-length 10 --stride 9")).exits(1).says("lower --stride");
    assert!(!sandbox.path("out.jsonl").exists());
}

#[test]
fn plain_ner_has_a_sequence_for_each_text_and_label() {
    let rows = "{\"text\":\"fever on aspirin\",\"spans\":[[0,5,\"SX\"],[9,16,\"DRUG\"]]}\n{\"text\":\"rash\"}\n";
    let sandbox = with_tokenizer(Sandbox::with("ner.jsonl", rows));
    let written = sandbox.run(&EXPORT.replace("train.csv", "ner.jsonl")).says("1 item unanswered, with every label -1");
    let labels: Vec<Vec<i8>> = sequences(&written.stdout).into_iter().map(|sequence| sequence.labels).collect();
    assert_eq!(labels, [vec![-1, 1, 0, 0, -1, -1, -1], vec![-1, 0, 0, 1, -1, -1, -1], vec![-1; 5], vec![-1; 5]]);
}

#[test]
fn a_span_that_would_label_nothing_is_refused() {
    let sandbox = with_tokenizer(Sandbox::with_notes());
    for (span, message) in [("['clot'],['13 99']", "1 span not fitting"), ("[' '],['6 7']", "the tokenizer drops")] {
        sandbox.write("train.csv", TRAIN.replace("['clot'],['13 17']", span));
        sandbox.try_run(EXPORT).exits(1).says(message);
    }
}

#[test]
fn the_tokenizer_must_be_given_be_one_and_survive() {
    let sandbox = with_tokenizer(Sandbox::with_notes());
    sandbox.try_run("export train.csv --format tokens").exits(2).says("--tokenizer");
    sandbox.try_run("export train.csv --stride 4").exits(2).says("add --format tokens");
    sandbox.try_run("export train.csv --format tokens --tokenizer features.csv").exits(1).says("is not a tokenizer");
    sandbox.try_run(&format!("{EXPORT} -o tokenizer.json")).exits(1).says("it is the tokenizer");
}

#[test]
fn the_reviewer_asks_for_a_format_and_a_tokenizer() {
    let sandbox = with_tokenizer(Sandbox::with_notes());
    let mut terminal = sandbox.open("train.csv");
    terminal.wait_for("Sister had DVT");
    terminal.press("a:export-as<enter>").wait_for("Export as");
    terminal.press("tokens<enter>").wait_for("Tokenizer file");
    terminal.press("<enter>").wait_for("train.tokens.jsonl");
    terminal.press("<enter>").wait_for("wrote 1 item");
    assert_eq!(sequences(&sandbox.read("train.tokens.jsonl"))[0].labels[6], 1);
}

#[test]
#[ignore = "needs CURATE_REAL_DATA and CURATE_TOKENIZERS"]
fn tokens_agree_with_python() {
    let tools = PathBuf::from(std::env::var_os("CURATE_TOKENIZERS").expect("set CURATE_TOKENIZERS as .ci/run does"));
    for model in ["google-bert/bert-base-uncased", "FacebookAI/roberta-base"] {
        for (sandbox, items) in [(Sandbox::with_copy_of(real_data("nbme-layout")), 320), (Sandbox::with_notes(), 4)] {
            std::fs::copy(tools.join(model).join("tokenizer.json"), sandbox.path("tokenizer.json")).unwrap();
            let mut python = Command::new(tools.join("venv/bin/python"));
            python.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/reference_tokens.py"));
            let output = python.args([".", "tokenizer.json"]).current_dir(sandbox.path("")).output().unwrap();
            let expected = sequences(str::from_utf8(&output.stdout).unwrap());
            assert_eq!(expected.len(), items, "{}", String::from_utf8_lossy(&output.stderr));

            let whole = sequences(&sandbox.run(&format!("{EXPORT} --max-length 9999")).stdout);
            assert_eq!(whole.len(), items);
            std::iter::zip(&whole, &expected).for_each(|(ours, theirs)| assert_eq!(ours, theirs, "{model}"));

            let windows = sequences(&sandbox.run(&format!("{EXPORT} --max-length 256")).stdout);
            assert!(windows.iter().all(|window| window.input_ids.len() <= 256));
            assert_eq!(labelled_tokens(&windows), labelled_tokens(&expected), "{model}");
        }
    }
}

fn labelled_tokens(sequences: &[Sequence]) -> std::collections::BTreeSet<impl Ord + std::fmt::Debug + use<>> {
    let tokens = sequences.iter().flat_map(|sequence| {
        let Sequence { id, input_ids, offsets, labels, .. } = sequence;
        (0..labels.len()).map(move |at| (id.to_string(), offsets[at], input_ids[at], labels[at]))
    });
    tokens.collect()
}
