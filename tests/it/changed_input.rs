//! Decisions follow their rows when the input changes.

use crate::support::{PAIRS, Sandbox};

fn reviewed() -> Sandbox {
    let sandbox = Sandbox::with_pairs();
    sandbox.open("pairs.csv").press("tvague<enter>arf").quit();
    sandbox
}

/// Rewrites the file with these of its lines; the header is line 0.
fn keep_lines(sandbox: &Sandbox, order: &[usize]) {
    let lines: Vec<&str> = PAIRS.split_inclusive('\n').collect();
    sandbox.write("pairs.csv", order.iter().map(|&line| lines[line]).collect::<String>());
}

#[test]
fn sorted_rows_keep_their_decisions() {
    let sandbox = reviewed();
    keep_lines(&sandbox, &[0, 5, 4, 3, 2, 1]);
    sandbox.run("stats pairs.csv").says("4 moved, 0 new, 0 missing, 0 changed");
    assert_eq!(sandbox.statuses("pairs.csv"), "ppfra");
    sandbox.open("pairs.csv").wait_for("4 moved").wait_for("2 of 5").quit();
}

#[test]
fn appended_rows_are_pending_even_if_they_repeat_a_decided_one() {
    let sandbox = reviewed();
    keep_lines(&sandbox, &[0, 1, 2, 3, 4, 5, 1]);
    sandbox.run("stats pairs.csv").says("0 moved, 1 new, 0 missing, 0 changed");
    assert_eq!(sandbox.statuses("pairs.csv"), "arfppp");
}

#[test]
fn a_missing_row_has_its_decision_when_it_returns() {
    let sandbox = reviewed();
    keep_lines(&sandbox, &[0, 1, 2]);
    sandbox.run("reset pairs.csv --where is:any").says("0 moved, 0 new, 3 missing, 0 changed");
    sandbox.write("pairs.csv", PAIRS);
    assert_eq!(sandbox.statuses("pairs.csv"), "ppfpp");
}

#[test]
fn a_corrected_row_is_pending_and_offers_its_earlier_work() {
    let sandbox = reviewed();
    sandbox.write("pairs.csv", PAIRS.replace("45", "20"));
    sandbox.run("stats pairs.csv").says("0 moved, 0 new, 0 missing, 1 changed");
    sandbox.open("pairs.csv").press("gp").wait_for("took the earlier work").quit();
    assert_eq!(sandbox.statuses("pairs.csv"), "prfpp");
    assert_eq!(sandbox.list("pairs.csv")[0].tags, ["vague"]);
}

#[test]
fn without_ids_a_corrected_row_is_one_missing_and_one_new() {
    let sandbox = Sandbox::with("a.csv", "text\nfever\ncogh\n");
    sandbox.run("accept a.csv --where is:any");
    sandbox.write("a.csv", "text\nfever\ncough\n");
    sandbox.run("stats a.csv").says("0 moved, 1 new, 1 missing, 0 changed");
    assert_eq!(sandbox.statuses("a.csv"), "ap");
}

#[test]
fn saving_the_file_another_way_changes_nothing() {
    let sandbox = reviewed();
    sandbox.write("pairs.csv", format!("\u{feff}{}", PAIRS.replace(',', ";").replace('\n', "\r\n")));
    assert_eq!(sandbox.run("stats pairs.csv").stderr, "");
    assert_eq!(sandbox.statuses("pairs.csv"), "arfpp");
}

#[test]
fn a_renumbered_pandas_index_is_no_change() {
    let sandbox = Sandbox::with("a.csv", ",text\n0,fever\n1,cough\n");
    sandbox.run("accept a.csv --where fever");
    sandbox.write("a.csv", ",text\n0,cough\n1,fever\n");
    assert_eq!(sandbox.statuses("a.csv"), "pa");
}

#[test]
fn a_corrected_note_reopens_all_its_features() {
    let sandbox = Sandbox::with_samples();
    sandbox.run("accept notes/train.csv --where is:any");
    sandbox.write("notes/patient_notes.csv", sandbox.read("notes/patient_notes.csv").replace("resloved", "resolved"));
    sandbox.run("stats notes/train.csv").says("9 changed");
    assert_eq!(sandbox.statuses("notes/train.csv --where pn_num=1"), "p".repeat(9));
}

#[test]
fn a_file_cut_short_or_overwritten_while_open_is_never_shown_or_exported_wrongly() {
    for now in [&PAIRS[..PAIRS.find("2,Take").unwrap()], "", &PAIRS.replace("week", "year")] {
        let sandbox = Sandbox::with_pairs();
        let mut terminal = sandbox.open("pairs.csv");
        terminal.press("aaa").wait_for("accepted item 3").press("g").wait_for("1 of 5");
        sandbox.write("pairs.csv", now);
        terminal.press("Xout.csv<enter>").wait_for("changed while it was open");
        assert!(!terminal.press("jj").wait_for("3 of 5").screen().contains("year"));
        sandbox.write("pairs.csv", PAIRS);
        terminal.press("<c-r>").wait_for("About a week").quit();
        assert_eq!(sandbox.statuses("pairs.csv"), "aaapp");
        assert_eq!(sandbox.files(), ["pairs.csv", "pairs.csv.curate"]);
    }
}

#[test]
fn verdicts_given_after_the_file_was_replaced_go_to_the_rows_that_were_shown() {
    let sandbox = Sandbox::with_pairs();
    let mut terminal = sandbox.open("pairs.csv");
    terminal.press("a").wait_for("accepted item 1");
    std::fs::rename(sandbox.path("pairs.csv"), sandbox.path("old.csv")).unwrap();
    keep_lines(&sandbox, &[0, 5, 4, 3, 2, 1]);
    terminal.press("r").wait_for("rejected item 2").press("<c-r>").wait_for("4 moved").quit();
    assert_eq!(sandbox.statuses("pairs.csv"), "pppra");
}
