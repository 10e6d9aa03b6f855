//! The `nbme`, `nbme-submission` and `spans` formats.

use curate::model::Span;
use curate::text::Offsets;

use crate::support::{Listed, Sandbox, TRAIN, real_data};

/// Marks the first two characters of a text of the first item.
fn mark(sandbox: &Sandbox, file: &str, name: &str) {
    let mut review = sandbox.review(file);
    let text = review.item(0).unwrap().text(name).unwrap().clone();
    let span = Span::marked(text.name, &Offsets::new(&text.text), "odd".into(), vec![(0, 2).into()]);
    review.replace_span(0, None, Some(span)).unwrap();
}

/// Each span with the text it lies in, whatever that is called.
fn marks(items: Vec<Listed>) -> Vec<impl PartialEq + std::fmt::Debug> {
    let of_item = |item: &Listed| {
        let text = |name: &str| item.texts.iter().find(|text| text.name == name).unwrap().text.clone();
        let spans = item.spans.iter();
        Vec::from_iter(spans.map(|span| (text(&span.within), span.ranges.clone(), span.label.clone())))
    };
    items.iter().map(of_item).collect()
}

#[test]
fn nbme_is_train_csv_again_however_the_review_was_stored() {
    let sandbox = Sandbox::with_notes();
    sandbox.run("export train.csv --where is:any -o flat.jsonl");
    for input in ["train.csv", "flat.jsonl"] {
        let out = format!("{input}.out/train.csv");
        sandbox.write(&out, "");
        sandbox
            .run(&format!("export {input} --where is:any --format nbme -o {out}"))
            .says("patient_notes.csv to go with it");
        assert_eq!(sandbox.read(&out), TRAIN);
        assert_eq!(marks(sandbox.list(&out)), marks(sandbox.list("train.csv")));
    }
}

#[test]
fn an_edited_note_ships_without_replacing_the_original() {
    let sandbox = Sandbox::with_notes();
    let notes = sandbox.read("patient_notes.csv");
    sandbox.run("export train.csv --where is:any -o flat.jsonl");
    let mut rows: Vec<String> = sandbox.read("flat.jsonl").lines().map(str::to_owned).collect();
    rows[3] = rows[3].replace("\"pn_history\":\"", "\"pn_history\":\"x");
    sandbox.write("torn.jsonl", rows.join("\n"));
    sandbox
        .try_run("export torn.jsonl --where is:any --format nbme -o torn.csv")
        .exits(1)
        .says("items 3 and 4 have pn_num 00017");
    sandbox.review("flat.jsonl").rewrite(3, "pn_history", "His mother had a clot").unwrap();
    sandbox.try_run("export flat.jsonl --where is:any --format nbme").exits(2).says("-o FILE");
    sandbox.run("export flat.jsonl --where is:any --format nbme -o out.csv").says("out.patient_notes.csv");
    assert_eq!(marks(sandbox.list("out.csv")), marks(sandbox.list("flat.jsonl")));
    assert_eq!(sandbox.read("patient_notes.csv"), notes);
}

#[test]
fn a_submission_lists_each_items_fragments() {
    let written = Sandbox::with_notes().run("export train.csv --where is:any --format nbme-submission").stdout;
    assert_eq!(written, "id,location\n00016_000,17 22\n00016_001,24 30;35 38\n00017_000,\n00017_001,13 17\n");
}

#[test]
fn unanswered_is_not_exported_as_absent() {
    let sandbox = Sandbox::with_notes();
    sandbox.write("train.csv", TRAIN.replace("[],[]", ","));
    let export =
        |format| sandbox.run(&format!("export train.csv --where is:any --format {format}")).says("1 item unanswered");
    assert_eq!(export("nbme").stdout, sandbox.read("train.csv"));
    assert_eq!(export("spans").stdout.matches("\"spans\"").count(), 3);
}

#[test]
fn what_a_format_cannot_hold_is_refused_with_a_count_and_nothing_is_written() {
    let sandbox = Sandbox::with_notes();
    mark(&sandbox, "train.csv", "pn_history");
    let refused = sandbox.try_run("export train.csv --where is:any --format nbme").exits(1);
    assert_eq!(
        refused.says("nbme cannot hold 1 span outside the note or with a label").says("--format spans").stdout,
        ""
    );

    sandbox.write("train.csv", TRAIN.replace("['13 17']", "13 17"));
    sandbox
        .try_run("export train.csv --where is:any --format spans")
        .exits(1)
        .says("1 item whose spans cannot be read");
    sandbox.run("export train.csv --where 'is:any -has:problem' --format spans").says("wrote 3 items");
    Sandbox::with_pairs().try_run("export pairs.csv --format nbme").exits(2).says("not features of patient notes");
}

#[test]
fn a_span_that_does_not_fit_is_kept_or_refused_but_never_dropped() {
    let sandbox = Sandbox::with_notes();
    sandbox.write("train.csv", TRAIN.replace("13 17", "13 99"));
    let export = |format| sandbox.try_run(&format!("export train.csv --where is:any --format {format}"));
    for format in ["nbme", "spans"] {
        assert!(export(format).exits(0).says("1 span not fitting the text, written as stated").stdout.contains("99"));
    }
    export("nbme-submission").exits(1).says("cannot hold 1 span not fitting the text (first in item 4)");
}

#[test]
fn spans_are_objects_with_their_text_and_fragments() {
    let sandbox = Sandbox::with_notes();
    sandbox.run("export train.csv --where is:any --format spans -o out.jsonl");
    let span = r#"{"start":24,"end":38,"label":"Family-clot","text":"Sister DVT","ranges":[[24,30],[35,38]]}"#;
    assert!(sandbox.read("out.jsonl").contains(span));
    assert_eq!(marks(sandbox.list("out.jsonl")), marks(sandbox.list("train.csv")));
    assert_eq!(sandbox.list("out.jsonl")[0].text("text"), "🤒 No cough.\r\nHas fever. Sister had DVT");
}

#[test]
fn spans_keeps_an_items_class() {
    let sandbox = Sandbox::with("in.csv", "text,urgency\nIt hurts.,high\n");
    let written = sandbox.run("export in.csv --class urgency --where is:any --format spans").stdout;
    assert_eq!(written, "{\"id\":1,\"text\":\"It hurts.\",\"urgency\":\"high\",\"spans\":[]}\n");
}

#[test]
fn pairs_and_chats_reopen_from_spans_with_their_texts_in_their_roles() {
    let chat = r#"{"conversations":[{"from":"human","value":"Dose?"},{"from":"gpt","value":"5 mg"}]}"#;
    for (contents, flags, marked) in [
        ("source,instruction,solution\nIce it.,How?,With ice\n", "", "solution"),
        ("text,instruction,solution\nIce it.,How?,With ice\n", "", "text"),
        ("q,a\nHow?,With ice\n", "--prompt q --response a", "q"),
        ("dialogue,summary\nIt hurts.,Pain\n", "", "summary"),
        ("body,text\nIt hurts.,other\n", "--text body", "text"),
        ("text\n<|user|> Dose? <|eos|> <|ai|> 5 mg <|eos|> <|eod|>\n", "", "text[1]"),
        (chat, "", "conversations[1]"),
    ] {
        let sandbox = Sandbox::with("in", contents);
        sandbox.run(&format!("accept in --where is:any {flags}"));
        mark(&sandbox, "in", marked);
        sandbox.run("export in --format spans -o out.jsonl");
        let texts =
            |file| Vec::from_iter(sandbox.list(file)[0].content().0.into_iter().map(|text| (text.role, text.text)));
        assert_eq!(texts("out.jsonl"), texts("in"));
        assert_eq!(marks(sandbox.list("out.jsonl")), marks(sandbox.list("in")));
        let score = sandbox.run("score in --predictions out.jsonl").stdout;
        assert!(score.contains("exact spans 1.0000"), "{score}");
    }
}

#[test]
#[ignore = "needs CURATE_REAL_DATA"]
fn the_nbme_layout_exports_with_every_span_intact() {
    let sandbox = Sandbox::with_copy_of(real_data("nbme-layout"));
    sandbox.run("export train.csv --where is:any --format spans -o spans.jsonl");
    let spans: Vec<_> = sandbox.list("spans.jsonl").into_iter().flat_map(|item| item.spans).collect();
    assert_eq!((spans.len(), spans.iter().filter(|span| span.ranges.len() > 1).count()), (635, 28));
    assert_eq!(marks(sandbox.list("spans.jsonl")), marks(sandbox.list("train.csv")));

    sandbox.run("export train.csv --where is:any -o flat.jsonl");
    for input in ["train.csv", "flat.jsonl"] {
        let written = sandbox.run(&format!("export {input} --where is:any --format nbme")).stdout;
        assert!(written.lines().eq(sandbox.read("train.csv").lines()), "{input}");
    }
}
