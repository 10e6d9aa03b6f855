//! One class for a whole item.

use crate::support::Sandbox;

const REVIEWS: &str = "id,text,sentiment\n1,fine,good\n2,awful,bad\n3,unsure,\n";

#[test]
fn a_class_is_an_edit_that_queries_exports_and_undo_all_see() {
    let sandbox = Sandbox::with("r.csv", REVIEWS);
    let mut review = sandbox.review("r.csv");
    assert_eq!((review.schema().preset.as_str(), review.classes().join(",")), ("classification", "good,bad".into()));
    assert!(review.classify(&[0], "good").unwrap().is_none());
    review.classify(&[0, 2], "mixed").unwrap();
    assert_eq!(review.classes(), ["good", "bad", "mixed"]);
    for (query, count) in
        [("label:mixed", 2), ("sentiment=mixed", 2), ("mixed", 2), ("label:good", 0), ("is:edited", 2)]
    {
        assert_eq!(sandbox.list(&format!("r.csv --where {query}")).len(), count, "{query}");
    }
    let exported = sandbox.run("export r.csv --where is:any").stdout;
    assert_eq!(exported, "id,text,sentiment\n1,fine,mixed\n2,awful,bad\n3,unsure,mixed\n");
    review.undo().unwrap();
    assert_eq!(review.classes(), ["good", "bad"]);
    assert_eq!(sandbox.run("export r.csv --where is:any").stdout, REVIEWS);
}

#[test]
fn bulk_accept_skips_items_with_no_class() {
    let sandbox = Sandbox::with("r.csv", REVIEWS);
    sandbox.run("accept r.csv --where is:any").says("skipped 1 not yet annotated");
    assert_eq!(sandbox.statuses("r.csv"), "aap");
}

#[test]
fn a_number_stays_a_number_even_where_a_row_had_none() {
    let rows = "{\"text\":\"a\",\"label\":1}\n{\"text\":\"b\",\"label\":null}\n{\"text\":\"c\"}\n{\"text\":\"d\",\"label\":-1}\n";
    let sandbox = Sandbox::with("r.jsonl", rows);
    sandbox.review("r.jsonl").classify(&[0, 1, 2], "0").unwrap();
    assert_eq!(sandbox.run("export r.jsonl --where is:any").stdout.matches("\"label\":0}").count(), 3);
    assert_eq!(sandbox.list("r.jsonl --where label:1").len(), 0);
}

#[test]
fn classes_alone_add_a_column_and_are_remembered() {
    let sandbox = Sandbox::with("r.csv", "text\nfine\nawful\n");
    sandbox.run("accept r.csv --classes good,bad --where is:any").says("skipped 2");
    let mut review = sandbox.review("r.csv");
    assert_eq!(review.classes(), ["good", "bad"]);
    review.classify(&[1], "bad").unwrap();
    assert_eq!(sandbox.run("export r.csv --where is:any").stdout, "text,label\nfine,\nawful,bad\n");
}

#[test]
fn a_column_that_cannot_hold_the_class_is_refused() {
    let sandbox = Sandbox::with("r.csv", REVIEWS);
    sandbox.try_run("list r.csv --class sentimnt").exits(2).says("did you mean \"sentiment\"");
    sandbox.try_run("list r.csv --class text").exits(2).says("cannot hold the class");
}

#[test]
fn a_changed_row_can_take_its_earlier_class() {
    let sandbox = Sandbox::with("r.csv", REVIEWS);
    sandbox.review("r.csv").classify(&[0], "bad").unwrap();
    sandbox.write("r.csv", REVIEWS.replace("fine", "not fine"));
    let mut review = sandbox.review("r.csv");
    assert_eq!(review.item(0).unwrap().class.unwrap(), "good");
    review.take_earlier(0).unwrap();
    assert_eq!(review.item(0).unwrap().class.unwrap(), "bad");
}
