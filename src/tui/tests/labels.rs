use super::driver::{Driver, sample};
use crate::model::{Mapping, State, Status};

const ROWS: &str = r#"{"text":"Fever and chest pain","spans":[{"start":0,"end":5,"label":"SX"},{"start":10,"end":20,"label":"SYMPTOM"}]}
{"text":"no FEVER, not feverish","spans":[]}
{"text":"hay fever","spans":[{"start":0,"end":9,"label":"SX"}]}
{"text":"a fever, fever","spans":[{"start":2,"end":7,"label":"SYMPTOM"},{"start":2,"end":7,"label":"SX"}]}"#;

fn spans(driver: &Driver, row: u32) -> Vec<String> {
    let mut spans: Vec<String> = driver
        .app
        .review
        .item(row)
        .unwrap()
        .spans
        .iter()
        .map(|span| format!("{} {}", span.label, span.quote))
        .collect();
    spans.sort();
    spans
}

#[test]
fn everywhere_finds_whole_words_in_any_case_and_is_one_undo() {
    let mut driver = Driver::with_file("a.jsonl", ROWS);
    driver.press("*").assert_shows("2 of 3 ticked").assert_shows("in a span").press("jj <enter>");
    assert_eq!(spans(&driver, 1), ["SX FEVER"]);
    assert_eq!(spans(&driver, 2), ["SX hay fever"]);
    assert_eq!(spans(&driver, 3), ["SX fever", "SYMPTOM fever"]);
    assert_eq!(*driver.press("u").app.review.state, State::default());
}

#[test]
fn everywhere_keeps_a_feature_to_its_own_case() {
    let rows = "id,case_num,pn_num,feature_num,pn_history,feature_text,location
a,0,1,1,has fever,Fever,['4 9']\nb,0,1,2,has fever,Cough,[]\nc,0,2,1,fever too,Fever,[]\nd,1,3,9,fever here,Fever,[]\n";
    let mut driver = Driver::with_file("train.csv", rows);
    driver.press("*<enter>");
    assert_eq!([1, 2, 3].map(|row| spans(&driver, row).len()), [0, 1, 0]);
}

#[test]
fn a_merge_leaves_one_of_two_equal_spans_and_can_be_undone() {
    let mut driver = Driver::with_file("a.jsonl", ROWS);
    driver.press(":merge-label SYMPTOM<enter>SX<enter>").assert_shows("Merge SYMPTOM into SX on 2 spans?").press("y");
    assert_eq!((spans(&driver, 3), driver.app.review.labels()), (vec!["SX fever".to_owned()], vec!["SX".to_owned()]));
    assert_eq!(*driver.press("u").app.review.state, State::default());
}

#[test]
fn a_renamed_label_keeps_its_digit_and_a_new_one_takes_the_next() {
    let mut driver = Driver::with_file("a.jsonl", ROWS);
    driver
        .press(":rename-label SX<enter>FINDING<enter>y:new-label DRUG<enter>")
        .assert_shows("1 FINDING  2 SYMPTOM  3 DRUG");
    assert_eq!(spans(driver.press("Ldrug<enter>"), 0), ["DRUG Fever", "SYMPTOM chest pain"]);
}

#[test]
fn one_key_accepts_a_note_and_records_what_is_absent() {
    let mut driver = Driver::open(&sample("notes/train.csv"));
    driver
        .press("J")
        .assert_shows("8 of 9 found, 89%")
        .press("N")
        .assert_shows("accepted 9 features, 1 of them as absent");
    assert_eq!(driver.app.review.counts().of(Status::Accepted), 9);
    driver.press("K").assert_shows("absent");
}

#[test]
fn a_digit_marks_for_that_feature_and_a_span_can_move_to_another() {
    let mut driver = Driver::open(&sample("notes/train.csv"));
    driver.press("J8");
    let page = driver.app.page().unwrap();
    let crate::tui::app::Mode::Jump(jumping) = &driver.app.mode else { panic!("no hints") };
    let hint = jumping
        .hints
        .iter()
        .find(|hint| &page.item.texts[hint.text].text[hint.word.clone()] == "hydrochlorothiazide")
        .unwrap();
    driver.press(&format!("{}a", hint.letters.clone()));
    assert_eq!(spans(&driver, 16), ["Takes-thiazide-diuretic hydrochlorothiazide"]);
    driver.press("Lmale<enter>");
    assert_eq!((spans(&driver, 16).len(), spans(&driver, 9)[0].as_str()), (0, "Male hydrochlorothiazide"));
}

#[test]
fn the_features_of_a_note_follow_one_another_in_a_shuffled_file() {
    let rows = "pn_num,feature_num,pn_history,feature_text\n1,1,one,A\n2,1,two,A\n1,2,one,B\n2,2,two,B\n";
    let mut driver = Driver::with_file("train.csv", rows);
    assert_eq!(["j", "j", "K", "J"].map(|key| driver.press(key).app.row.unwrap()), [2, 1, 0, 1]);
}

#[test]
fn a_note_repeated_in_a_flat_file_is_edited_in_all_of_its_rows() {
    let mut driver =
        Driver::with_file("train.csv", "pn_num,feature_num,pn_history,feature_text\n1,1,one,A\n1,2,one,B\n2,1,one,A\n");
    driver.press("e!<ctrl-s>");
    assert_eq!([0, 1, 2].map(|row| driver.app.review.is_edited(row)), [true, true, false]);
}

#[test]
fn digits_give_the_item_its_class() {
    let mapping = Mapping { classes: vec!["urgent".into(), "routine".into()], ..Mapping::default() };
    let mut driver = Driver::with_mapping("a.csv", "text\nchest pain\n", mapping);
    assert_eq!(driver.press("2").assert_shows("1 urgent  2▸routine").item().class.as_deref(), Some("routine"));
}
