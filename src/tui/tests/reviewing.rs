use super::driver::{Driver, sample};
use crate::model::Status;

fn many_rows(count: usize) -> String {
    let row = |number| format!("Question {number}?,\"{} {}\"\n", ["even", "odd"][number % 2], "word ".repeat(40));
    "instruction,solution\n".to_owned() + &(1..=count).map(row).collect::<String>()
}

#[test]
fn verdicts_under_a_pending_filter_skip_no_row() {
    let mut driver = Driver::with_file("a.csv", &many_rows(5));
    driver.press("/is:pending<enter>aaa");
    let statuses: Vec<Status> = (0..5).map(|row| driver.app.review.verdict(row).status).collect();
    assert_eq!(statuses, [Status::Accepted, Status::Accepted, Status::Accepted, Status::Pending, Status::Pending]);
}

#[test]
fn keys_typed_ahead_wait_for_the_whole_file_and_the_filter() {
    let mut driver = Driver::with_file("a.csv", &many_rows(20_000));
    assert!(!driver.app.review.index.is_complete);
    driver.assert_shows("Question 1?").press("/odd<enter>Ry").assert_shows("rejected 10,000 items");
    assert_eq!(driver.app.review.counts().rejected, 10_000);
    driver.press("<esc>G").assert_shows("Question 20000?");
}

#[test]
fn a_bulk_verdict_on_an_empty_view_changes_nothing() {
    let mut driver = Driver::with_file("a.csv", &many_rows(3));
    driver.press("/nowhere<enter>").assert_shows("Nothing matches nowhere").press("Ry");
    assert!(!driver.app.review.is_started());
}

#[test]
fn a_bad_query_stays_open_with_its_hint() {
    let mut driver = Driver::with_file("a.csv", &many_rows(3));
    driver.press("/solutoin:x<enter>").assert_shows("did you mean \"solution\"?").assert_shows("/solutoin:x");
}

#[test]
fn undo_returns_to_the_item_even_outside_the_filter() {
    let mut driver = Driver::with_file("a.csv", &many_rows(4));
    driver.press("jr/odd<enter>u").assert_shows("undid: rejected item 2");
    assert_eq!(driver.app.row, Some(1));
}

#[test]
fn leaving_the_editor_loses_nothing_unasked() {
    let mut driver = Driver::with_file("a.csv", "instruction,solution\nq,old\n");
    driver.press("e!<esc>").assert_shows("Save your changes?").press("<esc>?<esc>y");
    assert_eq!(driver.item().texts[1].text, "old!?");
    assert_eq!(driver.press("e!<esc>n").item().texts[1].text, "old!?");
}

#[test]
fn a_marker_typed_into_a_turn_is_refused_and_the_editor_stays_open() {
    let mut driver = Driver::with_file("a.csv", "text\n<|user|> Hi <|eos|> <|ai|> Hello <|eos|> <|eod|>\n");
    driver.press("e").send(vec![crossterm::event::Event::Paste(" <|user|> x".into())]);
    driver.press("<ctrl-s>").assert_shows("leave out markers").assert_shows("Hello <|user|> x");
    assert!(!driver.item().is_edited());
}

#[test]
fn an_edit_cannot_leave_a_blank_row() {
    let mut driver = Driver::with_file("a.csv", "instruction,solution\n,old\n");
    driver.press("e<ctrl-u><ctrl-s>").assert_shows("nothing would be left");
}

#[test]
fn editing_a_note_moves_the_spans_of_all_its_features() {
    let mut driver = Driver::open(&sample("notes/train.csv"));
    driver.press("e<ctrl-home>Seen today. <ctrl-s>");
    for (_, feature) in &driver.app.page().unwrap().features {
        assert!(feature.texts.iter().any(|text| text.text.starts_with("Seen today.")));
        assert_eq!(feature.all_problems(), [""; 0]);
    }
}

#[test]
fn the_palette_takes_a_number_or_a_command_with_its_answer() {
    let mut driver = Driver::with_file("a.csv", &many_rows(30));
    driver.press(":12<enter>:tag too long<enter>");
    assert_eq!((driver.app.row, &driver.item().tags[..]), (Some(11), &["too long".to_owned()][..]));
    let out = driver.folder.path().join("out.jsonl");
    driver.press(&format!("a:export {}<enter>", out.display())).assert_shows("wrote 1 item");
    assert!(std::fs::read_to_string(out).unwrap().contains("Question 12?"));
}

#[test]
fn an_admissions_notes_follow_one_another() {
    let mut driver = Driver::with_file("notes.csv", "ROW_ID,HADM_ID,TEXT\n1,100,first\n2,200,other\n3,100,second\n");
    assert_eq!(driver.press("j").item().title(), "second");
}

#[test]
fn a_chosen_focus_stays_from_item_to_item() {
    let mut driver = Driver::with_file("a.csv", "instruction,solution\nWho?,A nurse\nWhen?,Today\nWhere?,Here\n");
    driver.press("<tab>ae<ctrl-l>Why?<ctrl-s>").assert_shows("edited instruction of item 2");
    driver.press("<tab>ae<ctrl-l>There<ctrl-s>").assert_shows("edited solution of item 3");
}

#[test]
fn what_is_being_typed_stays_though_its_row_can_no_longer_be_read() {
    let mut driver = Driver::with_file("a.csv", "instruction,solution\nWho?,A nurse\n");
    driver.press("e, kept");
    std::fs::write(driver.app.review.dataset.path(), "instruction,solution\nWhy?,So\nWho?,A nurse\n").unwrap();
    // As when a job ends.
    driver.app.reload_page();
    driver.press("!").assert_shows("A nurse, kept!");
    driver.press("<ctrl-r><ctrl-s>").assert_shows("edited solution of item 2");
}
