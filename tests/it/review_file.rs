//! The review file: shared, moved, damaged or from a later version.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;

use insta::assert_snapshot;
use rusqlite::Connection;

use crate::support::Sandbox;

const REVIEW: &str = "pairs.csv.curate";

fn started() -> Sandbox {
    let sandbox = Sandbox::with_pairs();
    sandbox.run("accept pairs.csv --where id=1");
    sandbox
}

/// What a write says, having left the review as it was.
fn refusal(sandbox: &Sandbox) -> String {
    let before = fs::read(sandbox.path(REVIEW)).unwrap();
    let message = sandbox.try_run("reject pairs.csv --where is:any").exits(1).stderr;
    assert_eq!(fs::read(sandbox.path(REVIEW)).unwrap(), before);
    message
}

#[test]
fn it_is_one_file_that_only_its_owner_can_read() {
    let sandbox = started();
    assert_eq!(sandbox.files(), ["pairs.csv", REVIEW]);
    assert_eq!(fs::metadata(sandbox.path(REVIEW)).unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn it_can_be_kept_elsewhere() {
    let sandbox = Sandbox::with_pairs();
    sandbox.run("accept pairs.csv --where id=1 --review mine");
    assert_eq!(sandbox.statuses("pairs.csv --review mine"), "apppp");
    assert_eq!(sandbox.statuses("pairs.csv"), "ppppp");
}

#[test]
fn writers_that_start_together_all_count() {
    let sandbox = Sandbox::with_pairs();
    let start = |id| sandbox.command(&format!("accept pairs.csv --where id={id}")).stderr(Stdio::piped()).spawn();
    for writer in [1, 2, 3, 4, 5].map(start) {
        let output = writer.unwrap().wait_with_output().unwrap();
        assert!(output.status.success(), "{output:?}");
    }
    assert_eq!(sandbox.statuses("pairs.csv"), "aaaaa");
}

#[test]
fn a_verdict_given_while_a_bulk_question_is_open_stands() {
    let sandbox = Sandbox::with_pairs();
    let mut terminal = sandbox.open("pairs.csv");
    terminal.press("aA").wait_for("Accept 4 pending items");
    sandbox.run("reject pairs.csv --where id=3");
    terminal.press("y").wait_for("accepted 3 items").quit();
    assert_eq!(sandbox.statuses("pairs.csv"), "aaraa");
}

#[test]
fn reading_works_while_another_program_holds_the_write_lock() {
    let sandbox = started();
    let other = Connection::open(sandbox.path(REVIEW)).unwrap();
    other.execute_batch("BEGIN IMMEDIATE").unwrap();
    sandbox.run("export pairs.csv").says("wrote 1 item");
}

#[test]
fn one_from_a_newer_version_is_refused() {
    let sandbox = started();
    Connection::open(sandbox.path(REVIEW)).unwrap().execute_batch("PRAGMA user_version = 1000").unwrap();
    assert_snapshot!(refusal(&sandbox), @r"
    error: pairs.csv.curate was written by a newer curate
      hint: upgrade curate to open it
    ");
}

#[test]
fn a_damaged_one_is_named_and_left_alone() {
    let sandbox = started();
    let whole = fs::read(sandbox.path(REVIEW)).unwrap();
    sandbox.write(REVIEW, &whole[..whole.len() / 2]);
    assert_snapshot!(refusal(&sandbox), @r"
    error: pairs.csv.curate is damaged (database disk image is malformed)
      hint: restore it from a backup, or move it aside to start again
    ");
    sandbox.write(REVIEW, "notes to self");
    assert_snapshot!(refusal(&sandbox), @r"
    error: pairs.csv.curate is not a curate review, or is damaged
      hint: restore it from a backup, or name another with --review PATH
    ");
}
