//! The labels on offer, and changing them across the dataset.

use super::{Done, Plan, Review, Snapshot};
use crate::dataset::Row;
use crate::error::{Error, Result, nearest_name};
use crate::model::{Action, Change, LabelSet, Span};
use crate::progress::Progress;
use crate::text::phrase::counted;

/// A new name for a label, and where it is used.
#[derive(Clone, Debug)]
pub struct Renaming {
    pub old: String,
    pub new: String,
    /// The new name is in use already.
    pub is_merge: bool,
    pub spans: usize,
    rows: Vec<Row>,
}

impl Snapshot {
    /// In the order of their digit keys, which new labels never disturb.
    pub fn labels(&self) -> Vec<String> {
        self.labels_with(&self.state.labels)
    }

    pub(super) fn labels_with(&self, LabelSet { listed, retired }: &LabelSet) -> Vec<String> {
        let mut labels = listed.clone();
        for label in self.schema().labels.iter().chain(&self.index.labels) {
            if !labels.contains(label) && !retired.contains(label) {
                labels.push(label.clone());
            }
        }
        labels
    }

    /// The change that puts labels on offer, if any is not.
    pub(super) fn listing<'l>(&self, labels: impl IntoIterator<Item = &'l str>) -> Option<Change> {
        let (from, mut listed) = (self.state.labels.clone(), self.labels());
        let known = listed.len();
        for label in labels {
            if listed.iter().all(|other| other != label) {
                listed.push(label.to_owned());
            }
        }
        (listed.len() > known).then(|| Change::Labels { to: LabelSet { listed, retired: from.retired.clone() }, from })
    }

    pub fn find_renaming(&self, old: &str, new: &str, progress: &Progress) -> Result<Renaming> {
        check_name(new)?;
        let uses = self.map_items(&self.rows().collect::<Vec<_>>(), progress, |row, item| {
            // A feature's wording is its joined file's to change.
            let spans =
                item.spans.iter().filter(|span| span.label == old && item.own_label.as_deref() != Some(old)).count();
            (spans > 0).then_some((row, spans))
        })?;
        let labels = self.labels();
        if uses.is_empty() && labels.iter().all(|label| label != old) {
            let own = self
                .schema()
                .label_from
                .as_ref()
                .map(|column| format!("these labels come from \"{column}\"; edit that"));
            let hint = own.unwrap_or_else(|| nearest_name(old, &labels));
            return Err(Error::usage(format!("there is no label \"{old}\" to rename")).hint(hint));
        }
        Ok(Renaming {
            old: old.to_owned(),
            new: new.to_owned(),
            is_merge: labels.iter().any(|label| label == new),
            spans: uses.iter().map(|(_, spans)| spans).sum(),
            rows: uses.into_iter().map(|(row, _)| row).collect(),
        })
    }
}

fn check_name(label: &str) -> Result<()> {
    if label.trim().is_empty() {
        Err(Error::usage("a label needs a name").hint("type one, such as DRUG"))
    } else {
        Ok(())
    }
}

impl Review {
    pub fn add_label(&mut self, label: &str) -> Result<Option<Done>> {
        check_name(label)?;
        self.act(|now| {
            Ok(Action {
                summary: format!("added the label \"{label}\""),
                focus: None,
                changes: Vec::from_iter(now.listing([label])),
            })
        })
    }
}

impl Snapshot {
    /// A renamed label keeps its digit key. Two spans that a merge makes the same become one.
    pub fn plan_renaming(&self, renaming: Renaming, progress: &Progress) -> Result<Plan> {
        self.plan(progress, move |now, progress| {
            let Renaming { old, new, is_merge, spans, rows } = &renaming;
            if old == new {
                return Ok(Action::default());
            }
            let mut changes = now.map_items(rows, progress, |row, item| {
                let has_old = |span: &Span| span.label == *old;
                let renamed: Vec<Span> = item
                    .spans
                    .iter()
                    .filter(|span| has_old(span))
                    .map(|span| Span { label: new.clone(), ..span.clone() })
                    .collect();
                now.span_change(row, &item, has_old, &renamed)
            })?;
            let from = now.state.labels.clone();
            let mut to =
                LabelSet { listed: now.labels(), retired: [&from.retired[..], std::slice::from_ref(old)].concat() };
            match to.listed.iter().position(|label| label == old).filter(|_| !is_merge) {
                Some(position) => to.listed[position].clone_from(new),
                None => to.listed.retain(|label| label != old),
            }
            changes.extend(now.relabelled_predictions(old, new));
            changes.push(Change::Labels { from, to });
            let verb = if *is_merge { ["merged", "into"] } else { ["renamed", "to"] };
            let mut summary = format!("{} \"{old}\" {} \"{new}\" on {}", verb[0], verb[1], counted(*spans, "span"));
            let by_others =
                now.others().flat_map(|(_, layer)| layer.all_answers()).flat_map(|(_, one)| &one.added_spans);
            if let left @ 1.. = by_others.filter(|span| span.label == *old).count() {
                summary += &format!(", but not on {} that others marked", counted(left, "span"));
            }
            Ok(Action { summary, focus: None, changes })
        })
    }
}
