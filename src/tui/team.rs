//! What the reviewer is told of the others. Their answers stay hidden while an item is pending, or agreement
//! would mean nothing.

use super::app::{App, Tone};
use crate::dataset::Row;
use crate::model::{State, Status};
use crate::review::Snapshot;
use crate::text::phrase::counted;

pub const DISPUTE_SIGN: &str = "≠";

impl App {
    /// Filtering by `is:disputed` is asking to see.
    pub fn shows_dispute(&self, row: Row) -> bool {
        let is_asked_for = self.view.query.wants_disputed() && self.view.position(row).is_some();
        (is_asked_for || self.review.verdict(row).status != Status::Pending) && self.review.is_disputed(row)
    }

    pub fn has_answered(&self) -> bool {
        has_answers(&self.review.state)
    }

    /// What to say on opening a review in which others have answers.
    pub fn introduce_team(&self) -> Option<String> {
        let review = &self.review;
        let others = Vec::from_iter(review.others().filter(|(_, layer)| has_answers(layer)).map(|(name, _)| name));
        let (last, rest) = others.split_last().filter(|_| review.index.is_complete)?;
        let names = if rest.is_empty() { last.to_string() } else { format!("{} and {last}", rest.join(", ")) };
        let disputes = match review.disputed_rows().len() {
            0 => "no disputes".into(),
            count => format!("{}: press =", counted(count, "dispute")),
        };
        let mut line = format!("you are {} · {names} answered here · {disputes}", review.reviewer());
        // Answers that were merged in are someone's who works elsewhere.
        let worked_here = review
            .editions()
            .into_iter()
            .find(|edition| !review.state.sheets.contains(edition) && others.contains(&edition.reviewer.as_str()));
        if let Some(name) = worked_here.filter(|_| !self.has_answered()).map(|edition| edition.reviewer) {
            let quote = if name.contains(char::is_whitespace) { "\"" } else { "" };
            line += &format!(" · to go on as {name}, reopen with --reviewer {quote}{name}{quote}");
        }
        Some(line)
    }
}

fn has_answers(layer: &State) -> bool {
    Status::ALL.into_iter().any(|status| !layer.with_status(status).is_empty())
        || layer.all_answers().next().is_some()
        || !layer.tags().is_empty()
}

/// One reviewer's tags and comment on an item.
pub fn remarks(review: &Snapshot, layer: &State, row: Row) -> Option<String> {
    let id = review.id(row);
    let comment = layer.answers(id).and_then(|answers| answers.comment.as_ref()).map(|comment| format!("“{comment}”"));
    let parts = Vec::from_iter(layer.tags_of(id).map(|tag| format!("#{tag}")).chain(comment));
    (!parts.is_empty()).then(|| review.redacted(&parts.join(" ")).into_owned())
}

/// For the footer.
pub fn notes(review: &Snapshot, row: Row) -> Vec<(Tone, String)> {
    let id = review.id(row);
    if review.verdict(row).status == Status::Pending {
        return Vec::new();
    }
    let said = review.others().filter(|(_, layer)| layer.says_anything_of(id)).map(|(name, layer)| {
        let answer = layer.answer_to(id);
        let answers = &answer.answers;
        let parts = [
            answer.is_given().then(|| answer.verdict.status.name().to_owned()),
            answers.class.as_ref().map(|class| format!("as {class}")),
            (!answers.rewrites.is_empty()).then(|| "edited".into()),
            answers.changes_spans().then(|| "changed spans".into()),
            answers.settlement.as_ref().map(|_| "settled".into()),
            remarks(review, layer, row),
        ];
        format!("{name}:\u{a0}{}", Vec::from_iter(parts.into_iter().flatten()).join(", "))
    });
    let said = Some(Vec::from_iter(said).join(" · ")).filter(|said| !said.is_empty()).map(|said| (Tone::Quiet, said));
    let disputed = review.is_disputed(row).then(|| format!("{DISPUTE_SIGN} Disputed: press = to compare"));
    disputed.map(|note| (Tone::Warning, note)).into_iter().chain(said).collect()
}
