//! What follows from having other people's sheets.

use std::collections::BTreeSet;

use crate::dataset::Row;
use crate::error::Result;
use crate::model::{Answer, Change, Edition, Item, Sheet, State};
use crate::review::{Review, Snapshot};

impl Snapshot {
    /// The changes that put the sheets' labels and classes on offer.
    pub(in crate::review) fn offering(&self, sheets: &[&Sheet]) -> Vec<Change> {
        let answers = || sheets.iter().flat_map(|sheet| &sheet.answers).map(|(_, answers)| answers);
        let mut labels = BTreeSet::from_iter(answers().flat_map(|one| &one.added_spans).map(|span| &*span.label));
        labels.retain(|label| {
            self.schema().label_from.is_none()
                && !label.is_empty()
                && self.state.labels.retired.iter().all(|old| old != label)
        });
        let known = self.classes();
        let classes = BTreeSet::from_iter(answers().filter_map(|one| one.class.as_ref()));
        let classes = classes.into_iter().filter(|class| !known.contains(class));
        classes
            .map(|class| Change::OfferedClass { class: class.clone(), added: true })
            .chain(self.listing(labels))
            .collect()
    }

    /// Those who have worked in this very file, and were not merged into it.
    pub fn local_members(&self) -> Vec<(&str, &State)> {
        let local = Vec::from_iter(self.editions().into_iter().filter(|edition| !self.state.sheets.contains(edition)));
        self.members().filter(|(name, _)| local.iter().any(|edition| edition.reviewer == *name)).collect()
    }

    /// How many of the rows each reviewer has answered.
    pub fn answered_by_each(&self, rows: &[Row]) -> Vec<(&str, usize)> {
        let ids = self.identities.ids(rows);
        let answered = |layer: &State| {
            let mut answered: roaring::RoaringBitmap =
                layer.all_answers().filter(|(_, answers)| answers.changes_row()).map(|(id, _)| id).collect();
            crate::model::Status::ALL.into_iter().for_each(|status| answered |= layer.with_status(status));
            answered.intersection_len(&ids) as usize
        };
        self.members().map(|(name, layer)| (name, answered(layer))).collect()
    }

    /// The item as each of the others wrote in it, also before they settled a dispute.
    pub(in crate::review) fn versions_by_others(&self, row: Row) -> Result<Vec<Item>> {
        let answers = self.others().map(|(_, layer)| layer.answer_to(self.id(row)));
        let mut answers = Vec::from_iter(answers.flat_map(|answer| [answer.clone().independent(), answer]));
        answers.retain(|Answer { answers, .. }| !answers.rewrites.is_empty() || answers.comment.is_some());
        answers.dedup();
        answers.iter().map(|answer| self.item_with(row, answer)).collect()
    }
}

impl Review {
    pub fn merged_sheet(&self, edition: &Edition) -> Result<Option<Sheet>> {
        self.store.as_ref().map(|store| store.sheet(edition)).transpose()
    }
}
