//! Public datasets with known answers.

use std::collections::BTreeMap;

use crate::support::{Sandbox, real_data};

const OPENGPT: &str = "prepared_generated_data_for_example_project.csv";

#[track_caller]
fn assert_reopens(sandbox: &Sandbox, input: &str, export: &str) {
    assert_eq!(sandbox.contents(export), sandbox.contents(&format!("{input} --where is:accepted")));
}

#[test]
#[ignore = "needs CURATE_REAL_DATA"]
fn opengpt_is_reviewed_exported_and_reopened() {
    let sandbox = Sandbox::with_copy_of(real_data("opengpt"));
    let items = sandbox.list(OPENGPT);
    assert_eq!(items.len(), 306);
    assert!(items.iter().all(|item| !item.text("source").is_empty()));
    assert_eq!(sandbox.run(&format!("export {OPENGPT} --where is:any")).stdout, sandbox.read(OPENGPT));

    let mut terminal = sandbox.open(OPENGPT);
    assert!(!terminal.wait_for("1 of 306").screen().contains("<|"));
    terminal.press("e<c-home>Checked: <c-s>v<enter>").wait_for("marked \"Checked\"");
    terminal.press("atvague<enter>rcunsure<enter>fA").wait_for("Accept 303 pending items");
    terminal.press("yXkept.csv<enter>").wait_for("wrote 304 items").quit();
    sandbox.run(&format!("export {OPENGPT} -o kept.jsonl"));

    assert!(sandbox.list("kept.csv")[0].text("response").starts_with("Checked: "));
    assert_reopens(&sandbox, OPENGPT, "kept.csv");
    assert_reopens(&sandbox, OPENGPT, "kept.jsonl");
    sandbox.open("kept.csv").wait_for("1 of 304").quit();
}

#[test]
#[ignore = "needs CURATE_REAL_DATA"]
fn the_nbme_layout_is_reviewed_exported_and_reopened() {
    let sandbox = Sandbox::with_copy_of(real_data("nbme-layout"));
    let spans = |file: &str| sandbox.list(file).into_iter().flat_map(|item| item.spans).collect::<Vec<_>>();
    let imported = spans("train.csv");
    assert_eq!(imported.len(), 635);
    assert_eq!(imported.iter().filter(|span| span.ranges.len() > 1).count(), 28);

    let mut terminal = sandbox.open("train.csv");
    terminal.press("e<c-home>Seen today. <c-s>vgg<enter>").wait_for("marked \"Seen\" (0–4)");
    terminal.press("aA").wait_for("Accept 319 pending items");
    terminal.press("yXkept.csv<enter>").wait_for("wrote 320 items").quit();
    sandbox.run("export train.csv -o flat.jsonl");

    assert_eq!(spans("kept.csv").len(), 636);
    assert_eq!(sandbox.stats("kept.csv")["with_problems"], 0);
    assert_reopens(&sandbox, "train.csv", "kept.csv");
    assert_reopens(&sandbox, "train.csv", "flat.jsonl");
    sandbox.open("kept.csv").wait_for("Seen today.").quit();
}

#[test]
#[ignore = "needs CURATE_REAL_DATA"]
fn each_csv_spectrum_file_equals_its_json() {
    type Rows = Vec<BTreeMap<String, String>>;
    let sandbox = Sandbox::with_copy_of(real_data("csv-spectrum/csvs"));
    assert_eq!(sandbox.files().len(), 11);
    for name in sandbox.files() {
        let json = real_data("csv-spectrum/json").join(&name).with_extension("json");
        let expected: Rows = serde_json::from_slice(&std::fs::read(json).unwrap()).unwrap();
        let column = expected[0].keys().next().unwrap();
        let exported = sandbox.run(&format!("export {name} --text {column} --where is:any --format json")).stdout;
        assert_eq!(serde_json::from_str::<Rows>(&exported).unwrap(), expected, "{name}");
    }
}
