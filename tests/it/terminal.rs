//! Starting, stopping and being killed: nothing is lost, and the terminal is given back.

use insta::assert_snapshot;

use crate::support::{Sandbox, Terminal};

#[test]
fn looking_around_leaves_no_file_and_is_resumed() {
    let sandbox = Sandbox::with_pairs();
    sandbox.open("pairs.csv").press("jj").wait_for("3 of 5").quit();
    assert_eq!(sandbox.files(), ["pairs.csv"]);
    sandbox.open("pairs.csv").wait_for("3 of 5").quit();
}

#[test]
fn a_killed_review_resumes_at_the_same_item_with_nothing_lost() {
    let sandbox = Sandbox::with_pairs();
    sandbox.open("pairs.csv").press("ae!<c-s>rf").wait_for("flagged item 3").kill();
    assert_eq!(sandbox.statuses("pairs.csv"), "arfpp");
    assert_eq!(sandbox.list("pairs.csv")[1].text("solution"), "At most 8 tablets!");
    sandbox.open("pairs.csv").wait_for("4 of 5").press("u").wait_for("undid: flagged item 3").quit();
}

#[test]
fn an_unsaved_edit_is_recovered_after_a_kill() {
    let sandbox = Sandbox::with_pairs();
    let is_drafted = |_: &Terminal| {
        sandbox.review("pairs.csv").drafts().unwrap().pop().is_some_and(|draft| draft.text.ends_with("daily"))
    };
    sandbox.open("pairs.csv").press("je daily").wait_until("the draft", is_drafted).kill();
    assert!(!sandbox.list("pairs.csv")[1].edited);

    sandbox.open("pairs.csv").wait_for("recovered the edit").press("<c-s>").wait_for("edited solution").quit();
    assert_eq!(sandbox.list("pairs.csv")[1].text("solution"), "At most 8 tablets daily");
    assert_eq!(sandbox.review("pairs.csv").drafts().unwrap().pop(), None);
}

#[test]
fn a_signal_restores_the_terminal_and_keeps_the_edit_in_hand() {
    for signal in ["TERM", "HUP", "INT", "QUIT"] {
        let sandbox = Sandbox::with_pairs();
        sandbox.open("pairs.csv").press("e or so").wait_for("or so").signal(signal).exit_code();
        sandbox.open("pairs.csv").wait_for("recovered the edit").wait_for("or so");
    }
}

#[test]
fn quitting_says_where_the_work_is() {
    let screen = Sandbox::with_pairs().open("pairs.csv").press("ar").quit().screen();
    assert_snapshot!(screen.trim(), @"1 accepted, 1 rejected, 0 flagged, 3 pending; saved in pairs.csv.curate");
}

#[test]
fn a_fault_found_after_the_first_screen_restores_the_terminal() {
    let rows = "What helps a fever?,Drink water\n".repeat(100_000);
    let sandbox = Sandbox::with("big.csv", format!("instruction,solution\n{rows}Why?,\"Because\n"));
    let mut terminal = sandbox.open("big.csv");
    assert_eq!(terminal.wait_for("What helps a fever?").exit_code(), 1);
    terminal.wait_for("line 100002");
}

#[test]
fn pasted_text_is_never_taken_for_keys() {
    let sandbox = Sandbox::with_pairs();
    let mut terminal = sandbox.open("pairs.csv");
    terminal.paste("a rare fever\rq").press("e").paste(" a\rq").press("<c-s>").wait_for("edited solution").quit();
    assert_eq!(sandbox.statuses("pairs.csv"), "ppppp");
    assert_eq!(sandbox.list("pairs.csv")[0].text("solution"), "Up to 45 minutes a\nq");
}

#[test]
fn without_a_terminal_the_reviewer_says_what_to_use() {
    assert_snapshot!(Sandbox::with_pairs().try_run("pairs.csv").exits(1).stderr, @r"
    error: the reviewer needs a terminal
      hint: over SSH, use ssh -t; in a script, use curate stats, list, accept or export
    ");
}
