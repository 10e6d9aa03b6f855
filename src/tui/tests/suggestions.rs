use serde_json::{Value, json};

use super::driver::Driver;
use crate::model::{Mapping, Origin, Prediction, Span, Status};
use crate::progress::Progress;
use crate::suggest::Learner;
use crate::text::{CharRange, Offsets};

fn with_texts(texts: &[&str]) -> Driver {
    let rows: String = texts.iter().map(|text| json!({"text": text}).to_string() + "\n").collect();
    Driver::with_mapping("a.jsonl", &rows, Mapping { labels: vec!["DRUG".into()], ..Mapping::default() })
}

impl Driver {
    fn suggested(&self) -> Vec<&str> {
        let page = self.app.page().unwrap();
        page.item.spans.iter().filter(|span| page.is_suggestion(span)).map(|span| &*span.quote).collect()
    }

    fn stored(&self, row: u32) -> Vec<(String, Origin)> {
        self.app.review.item(row).unwrap().spans.into_iter().map(|span| (span.quote, span.origin)).collect()
    }

    fn predict(&mut self, row: u32, quotes: &[&str]) -> &mut Self {
        let text = self.app.review.item(row).unwrap().text("text").unwrap().text.clone();
        let span = |quote: &&str| {
            let range = text.find(quote).map(|start| (start, start + quote.len()).into()).unwrap();
            Span {
                origin: Origin::Predictions,
                ..Span::marked("text".into(), &Offsets::new(&text), "DRUG".into(), vec![range])
            }
        };
        let prediction =
            Prediction { origin: Origin::Predictions, spans: quotes.iter().map(span).collect(), is_fragments: false };
        self.app.review.set_predictions("suggested", &[(row, Some(prediction.into()))]).unwrap();
        self.app.arrange().unwrap();
        self
    }
}

#[test]
fn a_marked_phrase_is_suggested_ahead_and_accepting_confirms_it_in_one_step() {
    let mut driver = with_texts(&["Took warfarin today", "Stopped warfarin in May", "Restarted warfarin"]);
    driver.press("s").pick_words("warfarin").press("a").assert_shows("1 suggested").assert_shows("+DRUG");
    driver.press("a").assert_shows("accepted item 2 with 1 suggestion").assert_shows("kept 1 of the last 1");
    assert_eq!(driver.stored(1), [("warfarin".into(), Origin::Learned)]);
    driver.press("u");
    assert_eq!((driver.stored(1), driver.item().verdict.status), (vec![], Status::Pending));
}

#[test]
fn plain_texts_get_suggestions_with_no_labels_set_up() {
    let mut driver = Driver::with_file("a.jsonl", "{\"text\": \"Took warfarin\"}\n{\"text\": \"On warfarin\"}\n");
    assert_eq!(driver.press("s").pick_words("warfarin").press("a").suggested(), ["warfarin"]);
}

#[test]
fn the_key_bar_says_what_enter_and_backspace_would_do() {
    let mut driver = Driver::with_file("a.jsonl", r#"{"text": "tea, insulin glargine", "spans": [[5, 21, "DRUG"]]}"#);
    driver.predict(0, &["tea", "insulin"]);
    driver.app.page_mut().unwrap().span = Some(2);
    driver.press("]").assert_shows("Enter confirm").assert_shows("⌫ dismiss").assert_shows("▸+ 0–3");
    driver.press("]").assert_shows("Enter next suggestion").press("<enter><backspace>").assert_shows("Enter replace");
    driver.press("<enter>").assert_shows("replaced the span with \"insulin\"").assert_shows("⌫ remove");
}

#[test]
fn suggestions_hold_still_while_their_item_is_on_screen() {
    let mut driver = with_texts(&["warfarin, then more warfarin", "none"]);
    assert!(driver.press("s").pick_words("warfarin").press("cnoted<enter>").suggested().is_empty());
    assert_eq!(driver.press("jk").suggested(), ["warfarin"]);
}

#[test]
fn a_dismissed_suggestion_stays_gone_through_an_edit() {
    let mut driver = with_texts(&["Took warfarin and tea", "none"]);
    driver.predict(0, &["warfarin", "tea"]).press("]<backspace>").assert_shows("dismissed \"tea\"");
    assert_eq!(driver.press("e<home>She <ctrl-s>").press("jk").suggested(), ["warfarin"]);
    driver.press("<enter>").assert_shows("confirmed \"warfarin\" (9–17)");
    assert!(driver.press("<backspace>").press("jk").suggested().is_empty());
}

#[test]
fn only_suggestions_that_were_on_screen_become_spans() {
    let long = format!("warfarin{}heparin", "\n".repeat(200));
    let mut driver = with_texts(&[&long, "aspirin", "insulin"]);
    driver.predict(0, &["warfarin", "heparin"]).predict(1, &["aspirin"]).predict(2, &["insulin"]);
    driver.assert_shows("2 suggested, 1 unseen");
    driver.press("a").assert_shows("with 1 suggestion; left out 1 never on screen");
    driver.press("A").assert_shows("no pending item to accept").press("j<space>a");
    assert_eq!([0, 1, 2].map(|row| driver.stored(row).len()), [1, 0, 0]);
}

#[test]
fn the_filter_finds_suggestions_that_are_not_stored() {
    let mut driver = with_texts(&["Took warfarin", "Took nothing", "On warfarin"]);
    driver.press("s").pick_words("warfarin").press("a").press("/has:suggestion<enter>");
    assert_eq!(Vec::from_iter(driver.app.view.rows()), [2]);
}

#[test]
fn against_gold_spans_a_model_shows_its_misses_and_false_alarms() {
    let spans = json!([[0, 7, "DRUG"], [9, 16, "DRUG"], [18, 34, "DRUG"]]);
    let rows =
        [json!({"text": "x", "spans": []}), json!({"text": "aspirin, heparin, insulin glargine, tea", "spans": spans})];
    let mut driver = Driver::with_file("a.jsonl", &format!("{}\n{}\n", rows[0], rows[1]));
    driver.predict(0, &[]).predict(1, &["aspirin", "insulin", "tea"]).press("Sworst<enter>");
    driver.assert_shows("=1 agreed  −2 missed  +2 false alarms");
    driver.press("a").assert_shows("with 1 suggestion; left out 1 overlapping a span");
    assert_eq!(driver.press("k<enter>").stored(1).len(), 4);
    assert!(driver.stored(1).contains(&("insulin".into(), Origin::Predictions)));
}

#[test]
fn a_long_feature_leaves_room_for_the_counts() {
    let folder = tempfile::tempdir().unwrap();
    let features = "feature_num,case_num,feature_text\n0,0,Chest-pressure-OR-Family-history-of-myocardial-infarction-or-of-any-other-disease-of-the-heart\n";
    std::fs::write(folder.path().join("features.csv"), features).unwrap();
    let notes = folder.path().join("patient_notes.csv");
    std::fs::write(&notes, "pn_num,case_num,pn_history\n1,0,Felt chest pressure at rest\n").unwrap();
    let mut driver = Driver::open(&notes);
    driver.resize(80, 24);
    driver.assert_shows("─ Chest pressure").assert_shows("1 suggested ─");
}

#[test]
fn a_feature_is_suggested_by_its_wording_before_anything_is_marked() {
    let folder = tempfile::tempdir().unwrap();
    let features = "feature_num,case_num,feature_text\n0,0,Chest-pressure\n1,0,Fever\n";
    std::fs::write(folder.path().join("features.csv"), features).unwrap();
    let notes = folder.path().join("patient_notes.csv");
    std::fs::write(&notes, "pn_num,case_num,pn_history\n1,0,Felt chest pressure at rest\n").unwrap();
    let mut driver = Driver::open(&notes);
    assert_eq!(driver.suggested(), ["chest pressure"]);
    driver.press("N").assert_shows("accepted 2 features with 1 suggestion, 1 of them as absent");
}

#[test]
#[ignore = "needs CURATE_REAL_DATA"]
fn correcting_the_ncbi_suggestions_takes_at_most_two_keys_a_span() {
    let folder = std::path::Path::new(&std::env::var("CURATE_REAL_DATA").unwrap()).join("ncbi-disease");
    let mut teacher = Driver::open(&folder.join("train.jsonl"));
    let learner = Learner::taught_by(&[teacher.press("g").app.review.snapshot()], &Progress::default()).unwrap();
    let dev = std::fs::read_to_string(folder.join("dev.jsonl")).unwrap();
    let gold: Vec<Value> = dev.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let bare: String = gold.iter().map(|row| json!({"text": row["text"]}).to_string() + "\n").collect();
    let mapping = Mapping { labels: vec!["Disease".into()], ..Mapping::default() };
    let mut driver = Driver::with_mapping("dev.jsonl", &bare, mapping);
    let review = &driver.app.review.snapshot();
    let guessed = review.map_items(&Vec::from_iter(review.rows()), &Progress::default(), |row, item| {
        let spans = learner.guesses(review, &item);
        [(row, Some(Prediction { origin: Origin::Learned, spans, is_fragments: false }.into()))]
    });
    driver.app.review.set_predictions("suggested", &guessed.unwrap()).unwrap();
    driver.app.arrange().unwrap();
    let mut total = 0;
    for (row, gold) in (0..).zip(&gold) {
        let wanted = super::hints::ranges_of(gold);
        let extents = |driver: &Driver| Vec::from_iter(driver.item().spans.iter().map(Span::extent));
        // Suggestions that overlap a wanted span go when it is marked over them.
        let is_stray = |range: &CharRange| !wanted.iter().any(|other| other.overlaps(*range));
        while let Some(stray) = extents(&driver).iter().position(is_stray) {
            while driver.app.page().unwrap().span != Some(stray) {
                driver.press("]");
            }
            driver.press("<backspace>");
        }
        for range in &wanted {
            driver.scroll_to(*range);
            if !extents(&driver).contains(range) {
                driver.mark_exactly(*range);
            }
        }
        driver.press("a");
        let mut marked = Vec::from_iter(driver.app.review.item(row).unwrap().spans.iter().map(Span::extent));
        marked.sort();
        assert_eq!(marked, wanted);
        total += wanted.len();
    }
    let mean = driver.keys as f64 / total as f64;
    println!("{total} spans, {} keys, {mean:.3} keys a span, with scrolling and accepting each text", driver.keys);
    assert!(mean <= 2.0);
}
