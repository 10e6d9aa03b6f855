//! What an earlier round's review teaches the next: accepted items to follow, and reasons to reject to avoid.

use crate::dataset::Row;
use crate::error::{Error, Result};
use crate::metrics::Tally;
use crate::model::{Role, Status};
use crate::progress::Progress;
use crate::review::Snapshot;
use crate::text::layout::excerpt;
use crate::text::phrase::heading;

const SHOWN: usize = 3;
const POOL: usize = 200;
const MOST_REASONS: usize = 8;
const LONGEST_EXAMPLE: usize = 3000;

#[derive(Clone, Debug, Default)]
pub struct Examples {
    accepted: Vec<String>,
    pub(super) reject_reasons: Vec<String>,
    /// The latest round among the decided items; 0 for seeds written by hand.
    pub round: u64,
}

/// An example's reference is not the new document's.
fn uncited(answer: &str) -> &str {
    answer.rsplit_once(super::sample::REFERENCES).map_or(answer, |(before, _)| before)
}

impl Examples {
    pub fn of(review: &Snapshot, seed: u64, progress: &Progress) -> Result<Self> {
        let with = |status| review.rows().filter(|&row| review.verdict(row).status == status).collect::<Vec<Row>>();
        let mut accepted = with(Status::Accepted);
        // Items that someone read come before those accepted in bulk.
        accepted.sort_by_cached_key(|&row| (review.verdict(row).bulk, review.lot(row, seed)));
        let read = accepted.partition_point(|&row| !review.verdict(row).bulk);
        accepted.truncate(if read >= SHOWN { read } else { POOL }.min(POOL));
        let mut accepted = review.map_items(&accepted, progress, |_, item| {
            let shown = item
                .kept_texts()
                .filter(|text| !matches!(text.role, Role::Meta | Role::Source) && !text.text.is_empty());
            let lines = shown.map(|text| {
                format!(
                    "{}: {}",
                    heading(text.turn.as_ref().map_or(&text.column, |turn| turn.speaker.as_str())),
                    uncited(&text.text)
                )
            });
            Some(lines.collect::<Vec<_>>().join("\n"))
        })?;
        let shortest = accepted.iter().map(String::len).min().unwrap_or(0);
        accepted.retain(|example| example.len() <= LONGEST_EXAMPLE.max(shortest));

        let mut reasons = Tally::default();
        let given =
            review.map_items(&with(Status::Rejected), progress, |_, item| item.tags.into_iter().chain(item.comment))?;
        given.iter().for_each(|reason| reasons.add(&excerpt(reason, 200), 1));
        let reject_reasons: Vec<String> =
            reasons.commonest_first().iter().take(MOST_REASONS).map(|(reason, _)| (*reason).to_owned()).collect();
        if accepted.is_empty() && reject_reasons.is_empty() {
            return Err(Error::new(format!(
                "{} has no accepted item to learn from",
                review.dataset.table.input.name()
            ))
            .hint("review it first"));
        }
        let decided: Vec<Row> = review.rows().filter(|&row| review.verdict(row).status != Status::Pending).collect();
        let rounds = review.map_items(&decided, progress, |_, item| item.value("round")?.trim().parse::<u64>().ok())?;
        Ok(Self { accepted, reject_reasons, round: rounds.into_iter().max().unwrap_or(0) })
    }

    /// A few, different for each request.
    pub(super) fn draw(&self, request: u64) -> Vec<String> {
        fastrand::Rng::with_seed(request).choose_multiple(self.accepted.iter().cloned(), SHOWN)
    }

    /// A paragraph for the prompt; empty without examples.
    pub(super) fn guidance(&self, drawn: &[String]) -> String {
        let mut guidance = String::new();
        if !drawn.is_empty() {
            guidance += "\nA reviewer accepted these. Match their style and quality, but take no facts from them:\n";
            guidance.extend(drawn.iter().map(|example| format!("<example>\n{example}\n</example>\n")));
        }
        if !self.reject_reasons.is_empty() {
            guidance += "\nThe reviewer rejected others for these reasons. Avoid them:\n";
            guidance.extend(self.reject_reasons.iter().map(|reason| format!("- {reason}\n")));
        }
        guidance
    }
}
