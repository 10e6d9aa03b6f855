//! What an export wrote, and what it left out.

use std::path::PathBuf;
use std::sync::Arc;

use super::{Format, relations};
use crate::dataset::Row;
use crate::error::Result;
use crate::format::json;
use crate::model::{Item, Role, Status, Text};
use crate::progress::Progress;
use crate::review::{Counts, Snapshot};
use crate::text::phrase::{counted, number};
use crate::text::words::word_count;

#[derive(Clone, Debug)]
pub struct Report {
    pub(super) format: Format,
    pub(super) out: Vec<PathBuf>,
    pub(super) rows: Vec<Row>,
    pub(super) companions: Vec<PathBuf>,
    /// What the format has to say.
    pub(super) remarks: Vec<String>,
    written: Counts,
    all: Counts,
    edited: usize,
    with_new_spans: usize,
    spans_to_recheck: usize,
    /// Pending items that were left out although someone edited or marked them.
    pending_with_work: usize,
    unreadable_left_out: usize,
    disputed: usize,
}

/// A table takes bad spans along as they are. The other formats say what they did with them.
fn remark_on_problems(review: &Snapshot, rows: &[Row], format: Format, progress: &Progress) -> Result<Option<String>> {
    if !review.schema().asks_spans || !format.is_table() {
        return Ok(None);
    }
    let faulty = review.map_items(rows, progress, |row, item| (!item.all_problems().is_empty()).then_some(row))?;
    let count = counted(faulty.len(), "item");
    Ok((!faulty.is_empty())
        .then(|| format!("wrote {count} with a problem, such as a span that does not fit: see has:problem")))
}

/// Some sets repeat an answer inside another column, such as Alpaca's `text`, which a trainer may read.
fn column_with_old_text(item: &Item) -> Option<Arc<str>> {
    let old = item.texts.iter().filter_map(|text| text.original.as_deref().filter(|old| word_count(old) >= 3));
    let old = Vec::from_iter(old.map(|old| (old, json::quote(old))));
    let repeats = |other: &&Text| {
        old.iter().any(|(old, quoted)| other.text.contains(old) || other.text.contains(&quoted[1..quoted.len() - 1]))
    };
    item.with_role(Role::Meta).filter(|other| !other.is_edited()).find(repeats).map(|other| other.column.clone())
}

/// `stale` has a column for each item.
fn remark_on_copies(review: &Snapshot, stale: &[Arc<str>]) -> Option<String> {
    let items = counted(stale.len(), "edited item");
    stale.first().map(|column| format!("\"{}\" still has the old text in {items}", review.redacted_name(column)))
}

impl Report {
    pub(super) fn new(
        review: &Snapshot,
        rows: &[Row],
        format: Format,
        out: Option<PathBuf>,
        progress: &Progress,
    ) -> Result<Self> {
        let is_written = |row: &Row| rows.binary_search(row).is_ok();
        let (altered, left): (Vec<Row>, Vec<Row>) = review.altered_rows().into_iter().partition(is_written);
        let edited: Vec<Row> = altered.iter().copied().filter(|&row| review.is_edited(row)).collect();
        let after_edits = review.map_items(&edited, progress, |_, item| {
            let to_recheck = item.kept_spans().filter(|span| span.recheck).count();
            [(to_recheck, format.is_table().then(|| column_with_old_text(&item)).flatten())]
        })?;
        let (to_recheck, stale): (Vec<usize>, Vec<_>) = after_edits.into_iter().unzip();
        let problems = remark_on_problems(review, rows, format, progress)?;
        let copies = remark_on_copies(review, &Vec::from_iter(stale.into_iter().flatten()));
        Ok(Self {
            format,
            out: Vec::from_iter(out),
            rows: rows.to_vec(),
            companions: Vec::new(),
            remarks: Vec::from_iter(
                problems.into_iter().chain(copies).chain(relations::remark(review, rows, format, progress)?),
            ),
            written: review.counts_of(rows),
            all: review.counts(),
            edited: edited.len(),
            with_new_spans: altered
                .iter()
                .filter(|&&row| review.answers(row).is_some_and(|answers| answers.changes_spans()))
                .count(),
            spans_to_recheck: to_recheck.iter().sum(),
            pending_with_work: left
                .iter()
                .filter(|&&row| review.is_in_share(row) && review.verdict(row).status == Status::Pending)
                .count(),
            disputed: if review.is_team_view() { review.disputed_rows().len() } else { 0 },
            unreadable_left_out: review
                .index
                .unreadable
                .keys()
                .filter(|&row| review.is_in_share(*row) && !is_written(row))
                .count(),
        })
    }

    pub fn lines(&self) -> Vec<String> {
        let some = |count: usize, what: &str| (count > 0).then(|| format!("{} {what}", number(count)));
        let bracketed =
            |parts: Vec<String>| if parts.is_empty() { String::new() } else { format!(" ({})", parts.join(", ")) };
        let not_accepted = Status::ALL
            .into_iter()
            .filter(|&status| status != Status::Accepted)
            .map(|status| some(self.written.of(status), status.name()));
        let details = not_accepted
            .chain([some(self.edited, "edited"), some(self.with_new_spans, "with changed spans")])
            .flatten();
        let paths: Vec<_> = self.out.iter().map(|out| out.to_string_lossy()).collect();
        let place = if paths.is_empty() { String::new() } else { format!(" to {}", paths.join(", ")) };
        let mut lines = vec![format!(
            "wrote {}{place} as {}{}",
            counted(self.written.items, "item"),
            self.format.name(),
            bracketed(details.collect())
        )];
        lines.extend(self.companions.iter().map(|path| format!("wrote {} to go with it", path.display())));
        lines.extend(self.remarks.iter().cloned());

        let left_out = Status::ALL.into_iter().filter_map(|status| {
            let with_work = some(self.pending_with_work, "with edits or spans").filter(|_| status == Status::Pending);
            let disputed = if status == Status::Pending { self.disputed } else { 0 };
            Some(
                some(self.all.of(status) - self.written.of(status) - disputed, status.name())?
                    + &bracketed(Vec::from_iter(with_work)),
            )
        });
        let left_out: Vec<String> = left_out.chain(some(self.disputed, "disputed")).collect();
        if !left_out.is_empty() {
            let unreadable = some(self.unreadable_left_out, "of them unreadable")
                .map_or(String::new(), |count| format!("; {count}"));
            lines.push(format!("left out {}{unreadable}", left_out.join(", ")));
        }
        if self.spans_to_recheck > 0 {
            lines.push(format!("{} changed in an edit and had no second look", counted(self.spans_to_recheck, "span")));
        }
        if self.disputed > 0 && self.written.items == 0 {
            lines.push("settle disputes with = in the reviewer, or export your own answers with --own".into());
        } else if self.all.accepted == 0 && self.written.items == 0 {
            lines.push("only accepted items are exported, and none is accepted yet".into());
        }
        lines
    }
}
