//! Following the evidence and the findings.

use super::dataset_has;
use super::heat;
use crate::checks::Checker;
use crate::error::{Error, Result};
use crate::tui::app::App;
use crate::tui::command::{Context, Topic, command};
use crate::tui::jobs::Kind;

pub const EVIDENCE: Topic = Topic {
    title: "Evidence and findings",
    context: Context::Browse,
    commands: &[
        command("next-sentence", ".", "next sentence of the response, and the passage that supports it", |app| {
            step(app, 1)
        })
        .only_with(dataset_has::source)
        .bar_when(7, "evidence", |app| app.page.as_ref().is_some_and(|page| page.triage.evidence.sentences.len() > 1)),
        command("previous-sentence", ",", "previous sentence", |app| step(app, -1)).only_with(dataset_has::source),
        command("findings", "!", "show only the items that a check has flagged", |app| app.apply_filter("check:any"))
            .bar(8, "findings"),
        command("twin", "T", "go to the item that this one repeats", go_to_twin)
            .bar_when(3, "twin", |app| app.page.as_ref().is_some_and(|page| page.triage.twin.is_some())),
        command("heat", "H", "show per-token weights as heat on the text, or as numbers", heat::toggle)
            .only_with(heat::is_offered)
            .bar_when(7, "heat", heat::is_offered),
    ],
};

impl App {
    /// Looks for duplicates in the background, so that they show on their items unasked.
    pub fn keep_survey_fresh(&mut self) {
        let is_due = self.review.index.is_complete
            && self.surveyed_at != Some(self.review.version())
            && !self.jobs.is_running(Kind::Survey);
        if !is_due || !Checker::is_quick_on(&self.review) || self.review.schema().fields.is_empty() {
            return;
        }
        self.surveyed_at = Some(self.review.version());
        let (review, checker) = (self.review.snapshot(), self.checker.clone());
        let survey = move |job: &crate::tui::jobs::Reporter| {
            checker.needs_survey(&review).then(|| checker.survey(&review, &job.progress))
        };
        // Whatever stops a survey also stops the item from being read, which is reported.
        self.jobs.start(Kind::Survey, "checking", survey, |app, surveyed| {
            surveyed.iter().flatten().for_each(|()| app.reload_page());
            Ok(())
        });
    }
}

fn step(app: &mut App, by: isize) -> Result<()> {
    let page = app.page_mut()?;
    let triage = &mut page.triage;
    let count = triage.evidence.sentences.len();
    if count == 0 {
        return Err(Error::new("this item has no response to find in a source").hint("--source COL names the source"));
    }
    let position = match triage.sentence.filter(|_| triage.is_stepping) {
        Some(position) => (position as isize + by).rem_euclid(count as isize) as usize,
        None if by > 0 => 0,
        None => count - 1,
    };
    (triage.sentence, triage.is_stepping, page.shows_diff) = (Some(position), true, false);
    let sentence = triage.evidence.sentences[position].clone();
    let verdict = match (&sentence.passage, sentence.is_unsupported) {
        (Some(_), true) => "the source does not support it; the nearest passage is highlighted",
        (None, true) => "nothing in the source supports it",
        (Some(_), false) => "its passage is highlighted",
        (None, false) if triage.evidence.is_other_language => "it is in another language than the source",
        (None, false) => "there is nothing in it to look for",
    };
    if let Some(text) = page.item.texts.iter().position(|text| text.name == sentence.text) {
        [sentence.bytes.end.saturating_sub(1), sentence.bytes.start].into_iter().for_each(|at| page.reveal(text, at));
    }
    page.reveal_passage();
    app.say(format!("sentence {} of {count}: {verdict}", position + 1));
    Ok(())
}

fn go_to_twin(app: &mut App) -> Result<()> {
    let page = app.page()?;
    let (from, twin) = (page.row, page.triage.twin.as_ref().and_then(|(row, _)| *row));
    app.show(twin.ok_or_else(|| Error::new("this item repeats no other in the file"))?);
    app.say(format!("came from item {0}; :{0} goes back", from + 1));
    Ok(())
}
