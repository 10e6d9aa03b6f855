use crate::support::Sandbox;

#[test]
fn an_edit_does_not_replace_another_sessions_unasked() {
    let sandbox = Sandbox::with_pairs();
    let mut terminal = sandbox.open("pairs.csv");
    terminal.press("e mine").wait_for("mine");
    sandbox.review("pairs.csv").rewrite(0, "solution", "Theirs").unwrap();
    terminal.press("<c-s>").wait_for("another session changed this text");
    assert_eq!(sandbox.list("pairs.csv")[0].text("solution"), "Theirs");
    terminal.press("<c-s>").wait_for("edited solution").quit();
    assert!(sandbox.list("pairs.csv")[0].text("solution").ends_with(" mine"));
}

#[test]
fn a_verdict_is_not_given_to_text_that_was_never_on_screen() {
    let sandbox = Sandbox::with_pairs();
    let mut terminal = sandbox.open("pairs.csv");
    terminal.wait_for("45 minutes");
    sandbox.review("pairs.csv").rewrite(0, "solution", "Theirs").unwrap();
    terminal.press("a").wait_for("has just changed this item").wait_for("Theirs").quit();
    assert_eq!(sandbox.statuses("pairs.csv"), "ppppp");
}

#[test]
fn what_is_typed_for_an_item_that_has_gone_lands_on_no_other() {
    for (keys, submit) in [("o", "lost<c-s>"), ("oQ<c-s><esc>", "r"), ("oQ<c-s><esc>c", "lost<enter>")] {
        let sandbox = Sandbox::with_pairs();
        let before = sandbox.list("pairs.csv");
        let mut terminal = sandbox.open("pairs.csv");
        let is_waiting = if keys == "o" {
            "write it"
        } else if keys.ends_with('c') {
            "Comment:"
        } else {
            "a accept"
        };
        terminal.press("o").wait_for("6 of 6").press(&keys[1..]).wait_for(is_waiting);
        while sandbox.run("undo pairs.csv").stderr.contains("undid") {}
        terminal.press(submit).wait_for("another session").kill();
        assert_eq!(sandbox.list("pairs.csv"), before, "{keys}");
    }
}

#[test]
fn a_draft_is_recovered_only_once_its_writer_has_gone() {
    let sandbox = Sandbox::with_pairs();
    let mut first = sandbox.open("pairs.csv");
    first.press("e mine").wait_until("the draft", |_| !sandbox.review("pairs.csv").drafts().unwrap().is_empty());
    let screen = sandbox.open("./pairs.csv").wait_for("a accept").screen();
    assert!(!screen.contains("mine"), "{screen}");
    sandbox.open("pairs.csv").press("e<esc>").quit();
    first.kill();
    sandbox.open("pairs.csv").wait_for("recovered the edit").wait_for("mine");
}
