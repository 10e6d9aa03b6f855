use super::driver::{Driver, sample};
use crate::model::{Status, Verdict};

fn numbered_rows(count: usize) -> String {
    let row = |number| format!("{},Ask {number}?,Say {number}.,{}\n", ["a", "b"][number % 2], (number * 7) % count);
    "batch,instruction,solution,score\n".to_owned() + &(0..count).map(row).collect::<String>()
}

impl Driver {
    /// The text drawn on a background.
    fn highlighted(&self, style: ratatui::style::Style) -> String {
        self.buffer().content().iter().filter(|cell| Some(cell.bg) == style.bg).map(|cell| cell.symbol()).collect()
    }
}

#[test]
fn the_source_opens_at_the_evidence_and_a_wrong_number_is_marked() {
    let filler = "The clinic has a car park and a small cafe.\n".repeat(80);
    let source = format!("Rest helps a sprain to heal.\n{filler}Hold ice on the ankle for up to 20 minutes.\n{filler}");
    let row = serde_json::json!({"source": source, "instruction": "What helps?", "solution": "Rest helps a sprain heal. Hold ice on the ankle for 45 minutes."});
    let mut driver = Driver::with_file("a.jsonl", &row.to_string());
    let theme = driver.app.settings.theme.clone();
    assert!(driver.highlighted(theme.passage).contains("up to 20 minutes"), "{}", driver.screen());
    assert!(driver.highlighted(theme.finding).starts_with("45"));
    driver.assert_shows("! 45").press(".").assert_shows("sentence 1 of 2");
    assert!(driver.highlighted(theme.passage).contains("Rest helps a sprain to heal."));
}

#[test]
fn a_near_duplicate_is_shown_against_its_twin() {
    let words: String = (0..60).map(|number| format!("word{number} ")).collect();
    let mut driver =
        Driver::with_file("a.csv", &format!("instruction,solution\nSay it,{words}one.\nSay it,{words}two.\n"));
    let here = driver.press("/check:near-duplicate<enter>").assert_shows("against item").app.row;
    assert!(driver.press("T").app.row < here);
}

#[test]
fn an_audit_states_the_rate_and_accepts_only_the_rest_of_its_view() {
    let mut driver = Driver::with_file("a.csv", &numbered_rows(400));
    driver.press("/batch=a<enter>%<enter>").assert_shows("sampled 60 of 200").press(&"a".repeat(60));
    driver.assert_shows("0 of 60 bad: at most 6% in this view").assert_shows("Accept the other 140 items?").press("y");
    let review = &driver.app.review;
    let with = |verdict| review.rows().filter(|&row| review.verdict(row) == verdict && row % 2 == 0).count();
    assert_eq!([false, true].map(|bulk| with(Verdict::new(Status::Accepted, bulk))), [60, 140]);
    assert_eq!(review.counts().pending, 200);
}

#[test]
fn a_corrected_item_counts_as_bad_and_one_decided_in_bulk_is_not_read() {
    let mut driver = Driver::with_file("a.csv", &numbered_rows(50));
    driver.press("%4<enter>rex<ctrl-s>aaAy");
    assert_eq!(driver.app.review.audit_progress().unwrap().describe(), "3 of 4 read, 2 bad so far");
}

#[test]
fn a_sort_holds_through_filters_and_verdicts() {
    let mut driver = Driver::with_file("a.csv", &numbered_rows(20));
    let scores = |driver: &Driver| driver.app.view.rows().map(|row| row * 7 % 20).collect::<Vec<_>>();
    assert_eq!(scores(driver.press("S-score<enter>"))[..3], [19, 18, 17]);
    assert_eq!(scores(driver.press("/batch=a<enter>a"))[..3], [18, 16, 14]);
    assert_eq!(driver.app.row.unwrap() * 7 % 20, 16);
    assert_eq!(scores(driver.press("Sfile<enter>"))[..3], [0, 14, 8]);
}

#[test]
fn each_bar_filters_to_exactly_the_items_it_counts() {
    let mut driver = Driver::open(&sample("samples.csv"));
    driver.press("twrong<enter>raai").assert_shows("Reasons to reject").assert_shows("Findings");
    let crate::tui::app::Mode::Stats(stats) = &driver.app.mode else { panic!("no charts") };
    let sizes: Vec<f64> = stats.charts.iter().flat_map(|chart| &chart.bars).map(|bar| bar.size).collect();
    for (position, size) in sizes.into_iter().enumerate() {
        driver.press(&format!("<esc><esc>i{}<enter>", "j".repeat(position)));
        assert_eq!(driver.app.view.len() as f64, size, "{}", driver.app.view.query.source);
    }
    driver.press("<esc>ibtopic<enter>").assert_shows("Accepted, by topic").assert_shows("67% of 3");
}
