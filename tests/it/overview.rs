use serde_json::json;

use crate::support::Sandbox;

const ROWS: &str = "id,round,instruction,solution
1,1,What is a sprain?,A stretched ligament in a joint.
2,1,What is a strain?,A pulled muscle.
3,2,Why rest?,To heal.
4,2,How long?,Two days or a little more than that.
";

#[test]
fn stats_shows_whether_the_rounds_improve() {
    let sandbox = Sandbox::with("a.csv", ROWS);
    sandbox.run("reject a.csv --where id=1");
    sandbox.run("accept a.csv --where is:pending");
    let stats = sandbox.stats("a.csv");
    assert_eq!([1, 2].map(|round| stats["acceptance"]["round"][round.to_string()]["accepted"].clone()), [1, 2]);
    assert_eq!((&stats["openings"], &stats["decided_in_bulk"]), (&json!({"what is a": 2}), &json!(4)));
    let text = sandbox.run("stats a.csv").stdout;
    assert!(text.contains("Accepted, by round") && text.contains("50% of 2") && text.contains("100% of 2"), "{text}");
    sandbox.try_run("stats a.csv --by rond").exits(2).says("did you mean \"round\"");
}

#[test]
fn list_sorts_by_length_or_repeatably_at_random() {
    let sandbox = Sandbox::with("a.csv", ROWS);
    let rows =
        |order: &str| sandbox.list(&format!("a.csv --sort {order}")).iter().map(|item| item.row).collect::<Vec<_>>();
    assert_eq!((rows("length"), rows("-round")), (vec![3, 2, 1, 4], vec![3, 4, 1, 2]));
    assert_eq!(rows("random:3"), rows("random:3"));
}

#[test]
fn the_rest_is_accepted_only_once_the_sample_is_read() {
    let sandbox = Sandbox::with("a.csv", ROWS);
    sandbox.run("audit a.csv -n 2").says("sampled 2 of 4");
    sandbox.try_run("audit a.csv --accept-rest").exits(1).says("has not all been read");
    sandbox.open("a.csv").press("%ar").wait_for("1 of 2 bad").press("n").quit();
    sandbox.run("audit a.csv --accept-rest").says("accepted 2 items in bulk");
    assert_eq!(sandbox.run("list a.csv --count --where is:bulk").stdout, "2\n");
}
