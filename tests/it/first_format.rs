//! A review written by version 0.1.0, which every later version must read. Its samples are model-written.
//!
//! `tests/fixtures/first.csv.curate` is never regenerated. If a test here fails, people's reviews have stopped
//! opening: add a migration. A new stored format gets a fixture of its own beside this one.

use std::collections::HashSet;
use std::path::Path;

use curate::review::{Options, Review};

use crate::support::Sandbox;

fn fixture() -> Sandbox {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    let mut sandbox = Sandbox::with_copy_of(&folder);
    sandbox.write("first.csv.curate", std::fs::read(folder.join("first.csv.curate")).unwrap());
    sandbox.set_env("CURATE_REVIEWER", "first");
    sandbox
}

#[test]
fn it_opens_whole() {
    let sandbox = fixture();
    for (command, expected) in [
        ("list first.csv --json", "first.list.jsonl"),
        ("log first.csv --json", "first.log.jsonl"),
        ("export first.csv --where is:any --with-review", "first.export.csv"),
    ] {
        assert_eq!(sandbox.run(command).stdout, sandbox.read(expected), "{command}");
    }
    let options = Options { input: sandbox.path("first.csv"), reviewer: "first".into(), ..Options::default() };
    let review = Review::open(options).unwrap();
    assert_eq!(review.drafts().unwrap()[0].text, "No. Cool it under");
    let changes = review.log().unwrap().into_iter().flat_map(|operation| operation.action.changes);
    let kinds: HashSet<_> = changes.map(|change| std::mem::discriminant(&change)).collect();
    assert_eq!(kinds.len(), 18);
}

#[test]
fn it_can_be_undone_to_the_start() {
    let sandbox = fixture();
    assert!((0..40).any(|_| sandbox.run("undo first.csv").stderr.contains("nothing to undo")));
    assert_eq!(sandbox.statuses("first.csv"), "pppppp");
    assert_eq!(sandbox.run("export first.csv --where is:any").stdout, sandbox.read("first.csv"));
}
