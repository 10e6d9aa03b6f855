//! Reading a random sample of a view, to learn how far the rest can be trusted.

use super::{Done, Review, Snapshot};
use crate::dataset::Row;
use crate::error::{Error, Result};
use crate::hash;
use crate::model::{Action, Audit, Change, Status};
use crate::text::phrase::{counted, number};

/// How an audit stands.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct AuditResult {
    pub size: usize,
    /// Sampled items with a verdict of their own. One decided in bulk has not been read.
    pub read: usize,
    /// Rejected, flagged, or accepted only after a correction.
    pub bad: usize,
    /// The audited items outside the sample that are still pending.
    pub rest: Vec<Row>,
}

impl AuditResult {
    pub fn is_complete(&self) -> bool {
        self.read == self.size
    }

    /// The exact (Clopper–Pearson) 95% interval of the defect rate.
    pub fn interval(&self) -> (f64, f64) {
        let lower = if self.bad == 0 { 0.0 } else { rate_at_which(self.bad - 1, self.read, 0.975) };
        (lower, if self.bad == self.read { 1.0 } else { rate_at_which(self.bad, self.read, 0.025) })
    }

    /// Rounded outwards, so that it never claims too much.
    pub fn describe(&self) -> String {
        let (bad, read) = (number(self.bad), number(self.read));
        if !self.is_complete() {
            return format!("{read} of {} read, {bad} bad so far", number(self.size));
        }
        let (lower, upper) = self.interval();
        let scale = if upper < 0.02 { 10.0 } else { 1.0 };
        let (lower, upper) = ((lower * 100.0 * scale).floor() / scale, (upper * 100.0 * scale).ceil() / scale);
        let range = if self.bad == 0 { format!("at most {upper}%") } else { format!("between {lower}% and {upper}%") };
        format!("{bad} of {read} bad: {range} in this view, at 95% confidence")
    }
}

/// The defect rate under which `bad` or fewer of `read` has this probability.
fn rate_at_which(bad: usize, read: usize, probability: f64) -> f64 {
    let at_most_bad = |rate: f64| {
        // In logarithms, as the first term underflows for a large sample.
        let terms = (0..=bad).scan(read as f64 * (1.0 - rate).ln(), |term, count| {
            let next = *term + ((read - count) as f64 / (count + 1) as f64 * rate / (1.0 - rate)).ln();
            Some(std::mem::replace(term, next).exp())
        });
        terms.sum::<f64>()
    };
    let halve = |(low, high): (f64, f64), _| match (low + high) / 2.0 {
        middle if at_most_bad(middle) > probability => (middle, high),
        middle => (low, middle),
    };
    (0..50).fold((0.0, 1.0), halve).1
}

impl Snapshot {
    pub fn is_sampled(&self, row: Row) -> bool {
        self.state.audit.as_ref().is_some_and(|audit| audit.sample.contains(self.id(row)))
    }

    /// How far the sample has been read, without listing the rest.
    pub fn audit_progress(&self) -> Option<AuditResult> {
        let mut result = AuditResult::default();
        for row in self.state.audit.as_ref()?.sample.iter().filter_map(|id| self.row(id)) {
            let verdict = self.verdict(row);
            let is_read = verdict.status != Status::Pending && !verdict.bulk;
            let was_corrected = self.answers(row).is_some_and(|answers| answers.changes_row());
            result.size += 1;
            result.read += usize::from(is_read);
            result.bad += usize::from(is_read && (verdict.status != Status::Accepted || was_corrected));
        }
        Some(result).filter(|result| result.size > 0)
    }

    pub fn audit_result(&self) -> Option<AuditResult> {
        let rest = self.state.audit.as_ref()?.rest.iter().filter_map(|id| self.row(id));
        let mut rest: Vec<Row> = rest.filter(|&row| self.verdict(row).status == Status::Pending).collect();
        rest.sort_unstable();
        Some(AuditResult { rest, ..self.audit_progress()? })
    }

    /// A place in a random order that depends on the seed and the item's content, not on the file's order.
    pub fn lot(&self, row: Row, seed: u64) -> u64 {
        hash::seeded(&self.index.keys[row as usize].to_le_bytes(), seed)
    }
}

impl Review {
    /// Draws the sample from the pending ones of `rows`, in place of any earlier audit.
    pub fn start_audit(&mut self, rows: &[Row], size: usize, seed: u64) -> Result<Option<Done>> {
        self.act(|now| {
            let mut pending: Vec<Row> = rows
                .iter()
                .copied()
                .filter(|&row| now.verdict(row).status == Status::Pending && !now.is_unreadable(row))
                .collect();
            if pending.is_empty() || size == 0 {
                return Err(Error::new("there is nothing to sample")
                    .hint("an audit needs pending items, and a size of at least 1"));
            }
            pending.sort_by_cached_key(|&row| now.lot(row, seed));
            let (sample, rest) = pending.split_at(size.min(pending.len()));
            let audit = Audit { sample: now.identities.ids(sample), rest: now.identities.ids(rest) };
            Ok(Action {
                summary: format!(
                    "sampled {} of {} with seed {seed}",
                    number(sample.len()),
                    counted(pending.len(), "pending item")
                ),
                focus: None,
                changes: vec![Change::Audit { from: now.state.audit.clone(), to: Some(audit.into()) }],
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn result(bad: usize, read: usize) -> AuditResult {
        AuditResult { size: read, read, bad, rest: Vec::new() }
    }

    #[test]
    fn a_clean_sample_still_leaves_room_for_defects() {
        assert_eq!(result(0, 60).describe(), "0 of 60 bad: at most 6% in this view, at 95% confidence");
    }

    /// The expected values are those of SciPy's `binomtest(k, n).proportion_ci()`.
    #[test]
    fn the_interval_is_the_exact_one() {
        for (bad, read, expected) in
            [(3, 60, (0.0104323, 0.1392432)), (10, 10, (0.6915029, 1.0000000)), (900, 5000, (0.1694402, 0.1909347))]
        {
            let (lower, upper) = result(bad, read).interval();
            assert!(
                (lower - expected.0).abs() < 1e-6 && (upper - expected.1).abs() < 1e-6,
                "{bad} of {read}: {lower} {upper}"
            );
        }
    }
}
