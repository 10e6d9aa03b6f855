//! Redacting. The review remembers each identifier and hides it whenever an item is read, so that it
//! cannot return with a candidate, an old version or a new row. The texts that hold it are rewritten too.

use std::borrow::Cow;
use std::sync::Arc;

use super::{Done, Review, Snapshot};
use crate::dataset::Row;
use crate::error::Result;
use crate::model::{Action, Change, Identifier, Item, Placeholder};
use crate::progress::Progress;
use crate::text::phrase::{counted, number};

/// What redacting some items would do.
pub struct Redaction {
    identifiers: Vec<Identifier>,
    /// The items asked for in which something was found.
    asked: Vec<Row>,
    /// The other items that hold one of the same identifiers.
    others: usize,
    changes: Vec<Change>,
    planned_at: super::plan::Moment,
}

impl Redaction {
    pub fn is_empty(&self) -> bool {
        self.identifiers.is_empty()
    }

    /// `3 identifiers in 2 items, and their repeats in 5 more`
    pub fn extent(&self) -> String {
        let (identifiers, items) = (counted(self.identifiers.len(), "identifier"), counted(self.asked.len(), "item"));
        match self.others {
            0 => format!("{identifiers} in {items}"),
            others => format!("{identifiers} in {items}, and repeats in {} more", number(others)),
        }
    }

    fn action(&self, now: &Snapshot) -> Action {
        let remembered =
            (!self.is_empty()).then(|| Change::Redact { identifiers: self.identifiers.clone(), added: true });
        Action {
            summary: format!("redacted {}", self.extent()),
            focus: self.asked.first().map(|&row| now.id(row)),
            changes: remembered.into_iter().chain(self.changes.iter().cloned()).collect(),
        }
    }
}

impl Snapshot {
    /// A text with the review's redactions applied. Items are read with them applied already; this is for
    /// all else that leaves: an earlier version (`review.redacted(text.as_in_file())`), a candidate, a note.
    pub fn redacted<'t>(&self, text: &'t str) -> Cow<'t, str> {
        self.state.redactions.apply(text, Placeholder::Plain)
    }

    /// A column's name with the redactions applied. Names must stay distinct.
    pub fn redacted_name<'t>(&self, name: &'t str) -> Cow<'t, str> {
        self.state.redactions.apply(name, Placeholder::Numbered)
    }

    /// Whether a column tells items apart or joins them, so that its values must stay distinct.
    pub fn is_key(&self, column: &str) -> bool {
        let keys = self.dataset.joins.iter().flat_map(|join| &join.key).flat_map(|(own, joined)| [own, joined]);
        keys.chain(&self.schema().id).chain(&self.schema().group).any(|key| key == column)
    }

    pub fn hide_redacted(&self, item: &mut Item) {
        self.state.redactions.mask(item, |column| self.is_key(column));
    }

    /// `find` gives an item's identifiers. Those of these rows, which are in order, go from every row.
    pub fn plan_redaction(
        &self,
        rows: &[Row],
        find: fn(&Item) -> Vec<Identifier>,
        progress: &Progress,
    ) -> Result<Redaction> {
        let found = self.map_items(rows, progress, |row, item| {
            // The team's export holds the others' edits and comments too.
            let found = self.versions_by_others(row).map(|others| {
                let all = others.iter().chain([&item]).flat_map(find);
                Vec::from_iter(all.filter(|found| self.redacted(&found.text) == found.text).map(|found| (row, found)))
            });
            (!found.as_ref().is_ok_and(Vec::is_empty)).then_some(found)
        })?;
        let found: Vec<_> = found.into_iter().collect::<Result<_>>()?;
        let (mut asked, identifiers): (Vec<Row>, _) = found.into_iter().flatten().unzip();
        asked.dedup();
        self.redaction_of(identifiers, asked, progress)
    }

    fn redaction_of(
        &self,
        mut identifiers: Vec<Identifier>,
        asked: Vec<Row>,
        progress: &Progress,
    ) -> Result<Redaction> {
        let mut after = self.clone();
        let redactions = &mut Arc::make_mut(&mut after.state).redactions;
        identifiers.retain(|identifier| redactions.add(identifier));
        let mut changed =
            after.storing_masks(&Vec::from_iter(self.rows().filter(|_| !identifiers.is_empty())), progress)?;
        changed.iter_mut().filter(|(row, _)| self.is_settled_by_others(*row)).for_each(|(_, changes)| changes.clear());
        Ok(Redaction {
            others: changed.iter().filter(|(row, _)| asked.binary_search(row).is_err()).count(),
            changes: changed.into_iter().flat_map(|(_, changes)| changes).collect(),
            planned_at: self.moment(),
            identifiers,
            asked,
        })
    }

    /// The changes that make these items' stored texts and spans the ones that are shown.
    fn storing_masks(&self, rows: &[Row], progress: &Progress) -> Result<Vec<(Row, Vec<Change>)>> {
        self.rewrite_each(rows, progress, Self::stored_item, |_, item| {
            self.hide_redacted(item);
            Ok(())
        })
    }

    /// A row that came after a redaction is only shown redacted. An edit or a span counts in the text
    /// as shown, so that text is stored first.
    pub(super) fn on_shown_text(&self, mut action: Action) -> Result<Action> {
        if self.state.redactions.is_empty() || matches!(action.changes.first(), Some(Change::Redact { .. })) {
            return Ok(action);
        }
        let counts_in_text = |change: &Change| match change {
            Change::Rewrite { id, from, to, .. } if from.text != to.text => self.row(*id),
            Change::Spans { id, .. } => self.row(*id),
            _ => None,
        };
        let mut rows: Vec<Row> = action.changes.iter().filter_map(counts_in_text).collect();
        rows.sort_unstable();
        rows.dedup();
        let first = self.storing_masks(&rows, &Progress::default())?;
        action.changes.splice(..0, first.into_iter().flat_map(|(_, changes)| changes));
        Ok(action)
    }
}

impl Review {
    pub fn redact(&mut self, plan: &Redaction) -> Result<Option<Done>> {
        self.act(|now| match now.moment() == plan.planned_at {
            true => Ok(plan.action(now)),
            false => {
                Ok(now.redaction_of(plan.identifiers.clone(), plan.asked.clone(), &Progress::default())?.action(now))
            }
        })
    }
}
