//! A review as a person does it, key by key, on the real binary.

use crate::support::{PAIRS, Sandbox};

const CHAT: &str = r#"{"messages": [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Is it flu?"}, {"role": "assistant", "content": "Perhaps."}]}
"#;

#[test]
fn a_review_from_first_key_to_reopened_export() {
    let sandbox = Sandbox::with_pairs();
    let mut terminal = sandbox.open("pairs.csv");
    terminal.wait_for("Ice a sprain for 20 minutes.").wait_for("Up to 45 minutes");
    terminal.press("e<c-w><c-w>20 minutes, no more<c-s>").wait_for("edited solution of item 1");
    terminal.press("a").wait_for("accepted item 1");
    terminal.press("tvague<enter>").wait_for("tagged item 2");
    terminal.press("r").wait_for("rejected item 2");
    terminal.press("cask a nurse<enter>").wait_for("commented on item 3");
    terminal.press("f").wait_for("flagged item 3");
    terminal.press("vwve<enter>").wait_for("marked \"water\" (6–11)");
    terminal.press("a:export<enter>").wait_for("pairs.reviewed.csv");
    terminal.press("<enter>").wait_for("wrote 2 items to pairs.reviewed.csv").quit();

    assert_eq!(sandbox.statuses("pairs.csv"), "arfap");
    let items = sandbox.list("pairs.csv");
    assert_eq!(items[0].text("solution"), "Up to 20 minutes, no more");
    assert_eq!(items[1].tags, ["vague"]);
    assert_eq!(items[2].comment.as_deref(), Some("ask a nurse"));
    assert_eq!(sandbox.read("pairs.csv"), PAIRS);

    assert_eq!(sandbox.contents("pairs.reviewed.csv"), [items[0].content(), items[3].content()]);
    sandbox.open("pairs.reviewed.csv").wait_for("1 of 2").wait_for("20 minutes, no more").quit();
}

#[test]
fn the_bundled_samples_open_with_no_flags() {
    let sandbox = Sandbox::with_samples();
    sandbox.open("samples.csv").wait_for("1 of 40").wait_for("A sprain happens").wait_for("I twisted").quit();
    sandbox.open("notes/train.csv").wait_for("feature 1 of 9").wait_for("HPI: 54 yo M").quit();
}

#[test]
fn the_diff_shows_the_words_that_went() {
    let sandbox = Sandbox::with_pairs();
    let mut terminal = sandbox.open("pairs.csv");
    terminal.press("e<c-w><c-w>20 minutes<c-s>").wait_for("edited solution");
    assert!(!terminal.screen().contains("45"));
    terminal.press("d").wait_for("showing changes").wait_for("45");
    terminal.press("d").wait_for("showing the edited text");
    assert!(!terminal.screen().contains("45"));
}

#[test]
fn leaving_the_editor_asks_before_discarding() {
    let sandbox = Sandbox::with_pairs();
    let mut terminal = sandbox.open("pairs.csv");
    terminal.press("e?<esc>").wait_for("Save your changes?").press("n").wait_for("discarded");
    terminal.press("e!<esc>y").wait_for("edited solution").quit();
    assert_eq!(sandbox.list("pairs.csv")[0].text("solution"), "Up to 45 minutes!");
}

#[test]
fn an_outside_editor_changes_the_text_and_keeps_its_line_ends() {
    let mut sandbox = Sandbox::with("a.csv", "instruction,solution\nHow long?,\"Rest.\r\nIce for 45 minutes.\"\n");
    sandbox.write("editor.sh", r#"edited=$(sed s/45/20/ "$1"); echo "$edited" > "$1""#);
    sandbox.set_env("EDITOR", "sh editor.sh");
    sandbox.open("a.csv").press("E").wait_for("edited solution").wait_for("Ice for 20").quit();
    assert_eq!(sandbox.list("a.csv")[0].text("solution"), "Rest.\r\nIce for 20 minutes.");
}

#[test]
fn an_outside_editor_that_fails_changes_nothing() {
    let mut sandbox = Sandbox::with_pairs();
    sandbox.write("editor.sh", r#"exit 1"#);
    sandbox.set_env("EDITOR", "sh editor.sh");
    sandbox.open("pairs.csv").press("E").wait_for("the editor ended with").quit();
    assert!(!sandbox.list("pairs.csv")[0].edited);
}

#[test]
fn a_chat_shows_as_turns_that_can_be_edited_and_removed() {
    let sandbox = Sandbox::with("chat.jsonl", CHAT);
    let mut terminal = sandbox.open("chat.jsonl");
    assert!(!terminal.wait_for("Perhaps.").screen().contains("content"));
    terminal.press("e Rest.<c-s><tab>D").wait_for("removed turn 1").press("a").quit();
    let expected = CHAT.replace(r#"{"role": "system", "content": "Be brief."}, "#, "").replace("ps.", "ps. Rest.");
    assert_eq!(sandbox.run("export chat.jsonl").stdout, expected);
}

#[test]
fn marks_count_code_points() {
    for (text, keys, range) in [
        ("🤒 has fever", "Gbve", (6, 11)),
        ("👩\u{200d}⚕\u{fe0f} saw rash", "llllllve", (9, 13)),
        ("No cough.\r\nHas fever.", "jwve", (15, 20)),
        ("cafe\u{301} rash", "ve", (0, 5)),
        ("cafe\u{301} rash", "wve", (6, 10)),
    ] {
        let sandbox = Sandbox::with("a.csv", format!("text\n\"{text}\"\n"));
        sandbox.open("a.csv").press(&format!("v{keys}<enter>")).quit();
        assert_eq!(sandbox.list("a.csv")[0].spans[0].ranges, [range], "{text:?}");
    }
}

#[test]
fn a_span_is_marked_once_follows_an_edit_and_can_be_removed() {
    let row = r#"{"text":"Ptt has rash","spans":[{"start":8,"end":12,"label":"SX"}]}"#;
    let sandbox = Sandbox::with("a.jsonl", row);
    let mut terminal = sandbox.open("a.jsonl");
    terminal.press("vG<enter>").wait_for("already marked \"rash\"");
    terminal.press("e<home><right><delete><c-s>").wait_for("edited text");
    let ranges: Vec<_> = sandbox.list("a.jsonl")[0].spans.iter().map(|span| span.ranges.clone()).collect();
    assert_eq!(ranges, [[(7, 11)]]);
    terminal.press("<backspace>").wait_for("removed \"rash\"").quit();
    assert_eq!(sandbox.list("a.jsonl")[0].spans, []);
}

#[test]
fn control_characters_in_a_text_never_reach_the_terminal() {
    let sandbox = Sandbox::with("a.csv", "text\nBP\t120 \x1b[2Jred\0end\n");
    sandbox.open("a.csv").wait_for("[2Jred").wait_for("120").wait_for("end").quit();
}

#[test]
fn the_filter_narrows_as_it_is_typed() {
    let sandbox = Sandbox::with_pairs();
    let mut terminal = sandbox.open("pairs.csv");
    terminal.press("/tablets").wait_for("2 matches").press(" food").wait_for("1 match").wait_for("With food");
    terminal.press("<esc>").wait_for("1 of 5");
    terminal.press("/is:pendng<enter>").wait_for("did you mean \"pending\"?");
}

#[test]
fn deciding_under_a_pending_filter_skips_no_item() {
    let sandbox = Sandbox::with_pairs();
    sandbox.open("pairs.csv").press("/is:pending").wait_for("5 matches").press("<enter>arar").quit();
    assert_eq!(sandbox.statuses("pairs.csv"), "ararp");
}

#[test]
fn a_verdict_acts_on_the_selection() {
    let sandbox = Sandbox::with_pairs();
    let mut terminal = sandbox.open("pairs.csv");
    terminal.press("<space>jj<space>j").wait_for("2 selected").press("r").wait_for("rejected 2 items").quit();
    assert_eq!(sandbox.statuses("pairs.csv"), "rprpp");
}

#[test]
fn a_bulk_verdict_shows_its_count_and_is_undone_after_a_restart() {
    let sandbox = Sandbox::with_pairs();
    let mut terminal = sandbox.open("pairs.csv");
    terminal.press("aA").wait_for("Accept 4 pending items in the whole file?").press("n").wait_for("nothing changed");
    terminal.press("/tablets<enter>R").wait_for("Reject 2 pending items matching tablets?").press("y").quit();
    assert_eq!(sandbox.statuses("pairs.csv"), "arppr");
    sandbox.open("pairs.csv").press("u").wait_for("undid: rejected 2 items").quit();
    assert_eq!(sandbox.statuses("pairs.csv"), "apppp");
    sandbox.open("pairs.csv").press("U").wait_for("redid: rejected 2 items").quit();
    assert_eq!(sandbox.statuses("pairs.csv"), "arppr");
}

#[test]
fn a_bulk_verdict_on_an_empty_view_changes_nothing() {
    let sandbox = Sandbox::with_pairs();
    sandbox.open("pairs.csv").press("/zebra<enter>R").wait_for("no pending item to reject").quit();
    assert_eq!(sandbox.files(), ["pairs.csv"]);
}

#[test]
fn the_reviewer_will_not_export_over_the_input() {
    let sandbox = Sandbox::with_pairs();
    sandbox.open("pairs.csv").press("aXpairs.csv<enter>").wait_for("it is the input").quit();
    assert_eq!(sandbox.read("pairs.csv"), PAIRS);
}

#[test]
fn unknown_columns_open_a_picker_whose_choice_is_remembered() {
    let sandbox = Sandbox::with("a.csv", "antwort,frage\nEine Woche lang,Wie lange dauert es?\n");
    sandbox.open("a.csv").wait_for("antwort").press("rp<enter>").wait_for("1 of 1").quit();
    let item = &sandbox.list("a.csv")[0];
    assert_eq!([item.text("prompt"), item.text("response")], ["Wie lange dauert es?", "Eine Woche lang"]);
}
