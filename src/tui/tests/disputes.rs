use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::driver::Driver;
use crate::model::{Span, Status};
use crate::progress::Progress;
use crate::review::{Options, Review, Share};
use crate::text::Offsets;
use crate::tui::app::Mode;

const PAIRS: &str = "id,instruction,solution\n1,Q1,Take 5 mg daily\n2,Q2,A2\n3,Q3,A3\n4,Q4,A4\n";

/// People with one data file, and review files named at will.
struct Team(TempDir, PathBuf);

impl Team {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = TempDir::new().unwrap();
        files.iter().for_each(|(name, content)| std::fs::write(folder.path().join(name), content).unwrap());
        let input = folder.path().join(files[0].0);
        Self(folder, input)
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn in_file(&self, name: &str, file: &str) -> Review {
        open(&self.1, name, self.path(file))
    }

    fn review(&self, name: &str) -> Review {
        self.in_file(name, "review")
    }

    fn driver(&self, name: &str) -> Driver {
        Driver::over(TempDir::new().unwrap(), self.review(name), None)
    }

    fn merge(&self, review: &mut Review, file: &str) {
        review.merge(&review.offer_in(&self.path(file)).unwrap()).unwrap();
    }
}

fn open(input: &Path, name: &str, review: PathBuf) -> Review {
    let options = Options { input: input.into(), review: Some(review), reviewer: name.into(), ..Options::default() };
    let mut review = Review::open(options).unwrap();
    review.finish_reading(&Progress::default()).unwrap();
    review
}

/// They differ on item 1 by an edit and on item 2 by verdict, and agree on item 3.
fn ana_and_ben() -> Team {
    let team = Team::with(&[("a.csv", PAIRS)]);
    let (mut ana, mut ben) = (team.review("ana"), team.review("ben"));
    ana.rewrite(0, "solution", "Take 50 mg daily").unwrap();
    ana.decide(&[0, 1, 2], Status::Accepted).unwrap();
    ben.decide(&[0, 2], Status::Accepted).unwrap();
    ben.decide(&[1], Status::Rejected).unwrap();
    ben.comment(1, "too vague").unwrap();
    ben.toggle_tag(&[1], "woolly").unwrap();
    team
}

fn take(review: &mut Review, row: u32, whose: &str) {
    review.refresh().unwrap();
    let answers = review.answers_to(row);
    let taken = answers.iter().find(|(name, _)| *name == whose).unwrap().1.clone();
    let seen = Vec::from_iter(answers.into_iter().map(|(_, answer)| answer));
    review.settle_dispute(row, whose, &taken, &seen).unwrap();
}

fn mark(review: &mut Review, row: u32, words: &str) {
    let item = review.item(row).unwrap();
    let text = item.text("pn_history").unwrap();
    let (offsets, at) = (Offsets::new(&text.text), text.text.find(words).unwrap());
    let ranges = vec![offsets.chars(&(at..at + words.len()))];
    let span = Span::marked(text.name.clone(), &offsets, item.own_label.clone().unwrap(), ranges);
    review.replace_span(row, None, Some(span)).unwrap();
}

#[test]
fn nothing_of_the_others_shows_until_i_have_answered() {
    let team = ana_and_ben();
    let mut cy = team.driver("cy");
    cy.assert_shows("you are cy · ana and ben answered here · 2 disputes: press =").assert_shows("--reviewer ana");
    for keys in ["j", "k", "ji", "<esc>t", "<esc>"] {
        let screen = cy.press(keys).screen();
        for secret in ["≠", "ana", "ben", "vague\u{201d}", "woolly", "50 mg", "isputed"] {
            assert!(!screen.contains(secret), "{secret} after {keys} in\n{screen}");
        }
    }
    for query in ["is:accepted", "is:rejected", "is:edited", "has:comment", "50"] {
        assert_eq!(cy.press(&format!("/{query}<enter>")).app.view.len(), 0, "{query}");
        cy.press("<esc>");
    }
    cy.press(":2<enter>ak").assert_shows("ana:\u{a0}accepted · ben:\u{a0}rejected, #woolly “too vague”");
    cy.assert_shows("≠ Disputed").assert_shows("✓≠2");
    cy.press("x=").assert_shows("edits differ");
}

#[test]
fn a_dispute_in_an_item_that_i_have_yet_to_answer_is_shown_only_after_a_yes() {
    let team = ana_and_ben();
    team.driver("cy")
        .press("Ga=")
        .assert_shows("2 disputes in items that you have not")
        .press("y")
        .assert_shows("1▸ana");
}

#[test]
fn an_adjudicator_works_through_the_filter_and_exports_the_teams_answers() {
    let team = ana_and_ben();
    let mut cy = team.driver("cy");
    cy.press("/is:disputed<enter>").assert_shows("Take 550 mg").press("3").assert_shows("there is no answer 3");
    cy.press("1").assert_shows("verdicts differ").assert_shows("│ #woolly “too vague”");
    cy.press("u").assert_shows("edits differ").press("12").assert_shows("no dispute is left");
    cy.press("u").assert_shows("verdicts differ").press("<esc>");
    assert!(matches!(cy.app.mode, Mode::Browse));
    cy.press(&format!(":export {}<enter>", team.path("out.csv").display())).assert_shows("1 disputed");
    let written = std::fs::read_to_string(team.path("out.csv")).unwrap();
    assert_eq!(written, "id,instruction,solution\n1,Q1,Take 50 mg daily\n3,Q3,A3\n");
}

#[test]
fn a_correction_stands_for_everyone() {
    let team = ana_and_ben();
    let mut ben = team.driver("ben");
    ben.press("=e.<ctrl-s>");
    assert_eq!(ben.app.review.disputed_rows(), [1]);
    assert_eq!(ben.app.review.as_team().item(0).unwrap().value("solution"), Some("Take 50 mg daily."));
}

#[test]
fn equal_answers_share_a_column_and_any_size_will_do() {
    let team = ana_and_ben();
    team.review("cy").decide(&[1], Status::Rejected).unwrap();
    let mut cy = team.driver("cy");
    cy.press("=").assert_shows("2 ben, cy");
    for (width, height) in [(0, 0), (1, 3), (3, 5), (20, 7), (31, 9), (200, 60)] {
        cy.resize(width, height);
        ["<tab>", "n", "<pagedown>", "G", "j"].into_iter().for_each(|keys| drop(cy.press(keys).screen()));
    }
    cy.assert_shows("2 ben, cy");
}

#[test]
fn a_long_text_opens_at_its_first_difference() {
    let long = Vec::from_iter((0..300).map(|line| format!("line {line}"))).join("\n");
    let team = Team::with(&[("a.csv", &format!("instruction,solution\nQ,\"{long}\"\n"))]);
    let edited = long.replace("line 100", "line 100\nmore\nlines").replace("line 250", "row 250");
    team.review("ana").rewrite(0, "solution", &edited).unwrap();
    team.review("ben").decide(&[0], Status::Accepted).unwrap();
    let mut ben = team.driver("ben");
    ben.press("=").assert_shows("more").assert_shows("1 difference below");
    assert!(ben.screen().lines().any(|line| line.matches("line 110").count() == 2), "{}", ben.screen());
    ben.press("n").assert_shows("linerow 250");
}

#[test]
fn a_settlement_travels_through_a_merge_and_a_change_of_mind_reopens_it() {
    let team = ana_and_ben();
    let (mut ana, mut cy) = (team.review("ana"), team.in_file("cy", "cy"));
    team.merge(&mut cy, "review");
    take(&mut cy, 0, "ana");
    take(&mut cy, 1, "ana");
    team.merge(&mut ana, "cy");
    assert!(ana.disputed_rows().is_empty());
    assert_eq!(ana.as_team().counts().accepted, 3);
    // To the very answer that Ben gave, and that was overruled.
    ana.decide(&[1], Status::Rejected).unwrap();
    team.merge(&mut cy, "review");
    assert_eq!((ana.disputed_rows(), cy.disputed_rows()), (vec![1], vec![1]));
}

#[test]
fn two_settlements_made_at_once_stay_disputed_until_a_third() {
    let team = ana_and_ben();
    let [mut cy, _] = [("cy", "ana"), ("di", "ben")].map(|(name, whose)| {
        let mut review = team.in_file(name, name);
        team.merge(&mut review, "review");
        take(&mut review, 1, whose);
        review
    });
    team.merge(&mut cy, "di");
    assert!(cy.is_disputed(1));
    take(&mut cy, 1, "di");
    assert_eq!(cy.as_team().verdict(1).status, Status::Rejected);
}

#[test]
fn a_notes_text_is_settled_once_for_all_its_features() {
    for (first, second, note) in
        [("ana", "ben", "Patient has cough, fever, rash"), ("ben", "ana", "Pt has cough, fever, rash")]
    {
        let team = Team::with(&[
            (
                "train.csv",
                "id,case_num,pn_num,feature_num,annotation,location\na,0,1,0,[],[]\nb,0,1,1,[],[]\nc,0,1,2,[],[]\n",
            ),
            ("features.csv", "feature_num,case_num,feature_text\n0,0,Cough\n1,0,Fever\n2,0,Rash\n"),
            ("patient_notes.csv", "pn_num,case_num,pn_history\n1,0,\"Pt has cough, fever, rash\"\n"),
        ]);
        let (mut ana, mut ben, mut cy) = (team.review("ana"), team.review("ben"), team.review("cy"));
        ana.rewrite(0, "pn_history", "Patient has cough, fever, rash").unwrap();
        for (review, words) in [(&mut ana, ["cough", "fever", "rash"]), (&mut ben, ["has cough", "fever,", "rash"])] {
            (0..).zip(words).for_each(|(row, words)| mark(review, row, words));
            review.decide(&[0, 1, 2], Status::Accepted).unwrap();
        }
        take(&mut cy, 0, first);
        assert_eq!(cy.disputed_rows(), [1]);
        take(&mut cy, 1, second);
        let out = team.path("out");
        std::fs::create_dir(&out).unwrap();
        team.driver("cy").press(&format!(":export {}<enter>", out.join("train.csv").display())).assert_shows("wrote 3");
        let exported = open(&out.join("train.csv"), "x", out.join("review"));
        let items = Vec::from_iter(exported.rows().map(|row| exported.item(row).unwrap()));
        assert!(items.iter().all(|item| item.all_problems().is_empty() && item.value("pn_history") == Some(note)));
        let quotes = Vec::from_iter(items.iter().map(|item| &*item.spans[0].quote));
        assert_eq!(quotes, if first == "ana" { ["cough", "fever,", "rash"] } else { ["has cough", "fever", "rash"] });
    }
}

#[test]
fn the_reviewer_keeps_to_its_share() {
    let rows = String::from_iter((0..40).map(|row| format!("Q{row},A\n")));
    let team = Team::with(&[("a.csv", &format!("instruction,solution\n{rows}"))]);
    let share = Share { shard: "2/4".parse().unwrap(), overlap: Default::default() };
    let mut ana = Driver::over(TempDir::new().unwrap(), team.review("ana"), Some(share));
    let mine = ana.app.review.rows_in_share();
    ana.assert_shows(&format!("share 2/4 · 1 of {}", mine.len())).assert_shows(&format!(" {} left", mine.len()));
    for keys in ["/is:any<enter>", "<esc>", ":sort -length<enter>", ":sort file<enter>", "<ctrl-r>"] {
        ana.press(keys);
        assert_eq!(ana.app.selection_or_view(), mine, "{keys}");
    }
    let outside = (0..40).find(|row| !mine.contains(row)).unwrap();
    ana.press(&format!(":{}<enter>", outside + 1)).assert_shows("is not in share 2/4");
    ana.press("g").press(&"a".repeat(mine.len())).assert_shows("all done");
}
