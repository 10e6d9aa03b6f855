//! What one reviewer's edits, redactions and undos do to the others'.

use curate::model::{Answers, Identifier, IdentifierKind, Item, Placeholder, Redactions, Span, Status};
use curate::progress::Progress;
use curate::review::{Offer, Options, Review};
use curate::text::Offsets;

use crate::support::Sandbox;

const ROWS: &str = "id,instruction,solution\n1,Q1,Untouched wheeze. Call 617-555-0142 tody\n2,Q2,A2\n";

fn open(sandbox: &Sandbox, file: &str, reviewer: &str) -> Review {
    let options = Options { input: sandbox.path(file), reviewer: reviewer.into(), ..Options::default() };
    let mut review = Review::open(options).unwrap();
    review.finish_reading(&Progress::default()).unwrap();
    review
}

/// Two reviewers in one file.
fn pair() -> (Sandbox, Review, Review) {
    let sandbox = Sandbox::with("a.csv", ROWS);
    let [first, second] = ["first", "second"].map(|name| open(&sandbox, "a.csv", name));
    (sandbox, first, second)
}

fn solution(review: &Review, row: u32) -> String {
    review.as_team().item(row).unwrap().value("solution").unwrap().to_owned()
}

#[test]
fn an_edit_passes_through_reviews_that_lack_its_row_without_the_rest_of_its_text() {
    let (sandbox, mut first, _) = pair();
    first.rewrite(0, "solution", "Untouched wheeze. Call 617-555-0142 today").unwrap();
    sandbox.write("a.csv", "id,instruction,solution\n2,Q2,A2\n");
    sandbox.write("b.csv", sandbox.read("a.csv"));
    sandbox.run("merge b.csv a.csv.curate").says("1 that this file lacks");
    let sheets = sandbox.review("b.csv").sheets().unwrap();
    assert!(!format!("{sheets:?}").contains("wheeze"));
    sandbox.write("b.csv", ROWS);
    assert_eq!(solution(&sandbox.review("b.csv"), 0), "Untouched wheeze. Call 617-555-0142 today");
}

#[test]
fn a_sheet_is_redacted_alike_with_and_without_its_row() {
    let (_sandbox, mut first, _) = pair();
    let (base, text) = (first.item(1).unwrap(), "A2 or 617 555 0142 for a rash");
    first.rewrite(1, "solution", text).unwrap();
    let span = Span::marked("solution".into(), &Offsets::new(text), "sign".into(), vec![(25, 29).into()]);
    first.replace_span(1, None, Some(span)).unwrap();
    let answers: Answers = first.sheets().unwrap().remove(0).answers.remove(0).1;
    let mut redactions = Redactions::default();
    redactions.add(&Identifier { kind: IdentifierKind::Phone, text: "617-555-0142".into() });
    for at_hand in [&base, &Item::default()] {
        let mut item = base.clone();
        answers.redacted(&redactions, at_hand).rebuilt(&base).unwrap().lay_over(Default::default(), &mut item);
        assert_eq!((item.value("solution"), &*item.spans[0].quote), (Some("A2 or [PHONE] for a rash"), "rash"));
    }
}

#[test]
fn an_edit_that_does_not_fit_the_copy_leaves_the_item_unanswered() {
    let row = |extra| format!("{{\"instruction\":\"Q\",\"solution\":\"A\",\"extra\":{extra}}}\n");
    let sandbox = Sandbox::with("a.jsonl", row(r#"["a","call 617-555-0142"]"#));
    sandbox.write("b.jsonl", row(r#"[ "a", "call 617-555-0142" ]"#));
    sandbox.run("redact a.jsonl --where is:any");
    sandbox.run("accept a.jsonl --where is:any");
    let sheets = sandbox.review("a.jsonl").sheets().unwrap();
    open(&sandbox, "b.jsonl", "second").merge(&Offer { sheets, redacted: Vec::new() }).unwrap();
    assert_eq!(sandbox.statuses("b.jsonl --reviewer second"), "p");
}

#[test]
fn redacting_does_not_dispute_someone_elses_edit() {
    let (sandbox, mut first, _) = pair();
    first.rewrite(0, "solution", "Ring 617-555-0142").unwrap();
    first.decide(&[0], Status::Accepted).unwrap();
    sandbox.run("redact a.csv --where is:any --reviewer second");
    assert_eq!(sandbox.run("export a.csv").stdout, "id,instruction,solution\n1,Q1,Ring [PHONE]\n");
}

#[test]
fn undo_leaves_a_label_that_was_added_since() {
    let (_sandbox, mut first, mut second) = pair();
    first.add_label("DRUG").unwrap();
    second.add_label("DOSE").unwrap();
    first.undo().unwrap();
    assert_eq!(first.labels(), ["DOSE"]);
    first.redo().unwrap();
    assert_eq!(first.labels(), ["DOSE", "DRUG"]);
}

#[test]
fn undo_leaves_an_item_that_someone_else_has_answered() {
    let (_sandbox, mut first, mut second) = pair();
    let row = first.add_item(None).unwrap();
    second.refresh().unwrap();
    second.rewrite(row, "solution", "Rest").unwrap();
    assert!(first.undo().unwrap().unwrap().summary.contains("stays"));
    assert_eq!((solution(&first, row), first.undo().unwrap()), ("Rest".into(), None));
}

#[test]
fn undo_leaves_a_redaction_that_someone_else_made_too() {
    let sandbox = Sandbox::with("a.csv", ROWS);
    sandbox.run("redact a.csv --where is:any --reviewer first");
    sandbox.run("undo a.csv --reviewer first");
    sandbox.run("redact a.csv --where is:any --reviewer second");
    sandbox.run("redo a.csv --reviewer first");
    sandbox.run("undo a.csv --reviewer first");
    assert_eq!(sandbox.review("a.csv").redacted("617-555-0142"), "[PHONE]");
}

#[test]
fn numbered_placeholders_stay_distinct_when_an_earlier_redaction_is_undone() {
    let [a, b, c] =
        ["1111111", "2222222", "3333333"].map(|text| Identifier { kind: IdentifierKind::Record, text: text.into() });
    let mut redactions = Redactions::default();
    redactions.add(&a);
    redactions.add(&b);
    redactions.remove(&a);
    redactions.add(&c);
    assert_eq!(redactions.apply("2222222 and 3333333", Placeholder::Numbered), "[MRN-2] and [MRN-3]");
}

#[test]
fn the_count_of_disputes_follows_each_action_and_its_undo() {
    let (_sandbox, mut first, mut second) = pair();
    first.decide(&[0, 1], Status::Accepted).unwrap();
    second.decide(&[0], Status::Rejected).unwrap();
    let before = second.snapshot();
    assert_eq!(second.disputed_rows(), [0]);
    second.decide(&[1], Status::Rejected).unwrap();
    assert_eq!((second.disputed_rows(), before.disputed_rows()), (vec![0, 1], vec![0]));
    second.undo().unwrap();
    assert_eq!(second.disputed_rows(), [0]);
    first.decide(&[0], Status::Rejected).unwrap();
    second.refresh().unwrap();
    assert!(second.disputed_rows().is_empty());
}

#[test]
fn renaming_a_label_counts_the_spans_of_others_that_keep_it() {
    let (sandbox, mut first, _) = pair();
    let span = Span::marked("solution".into(), &Offsets::new("A2"), "old".into(), vec![(0, 2).into()]);
    first.replace_span(1, None, Some(span)).unwrap();
    sandbox.run("relabel a.csv old new --reviewer second").says("not on 1 span that others marked");
}
