//! Learning what others have redacted from their answers, as the list itself never goes through a server.

use std::sync::{Arc, LazyLock};

use super::Offer;
use crate::error::Result;
use crate::model::{Identifier, IdentifierKind, Item, Placeholder, Redactions, Sheet, State};
use crate::review::Snapshot;

/// Whether someone's version of an item has a placeholder, and not the identifier.
fn is_redacted_in(version: &Item, identifier: &Identifier) -> bool {
    let mut only = Redactions::default();
    only.add(identifier);
    version.texts.iter().any(|text| identifier.kind.count_in(&text.text) > identifier.kind.count_in(text.as_in_file()))
        && version.texts.iter().all(|text| only.find(&text.text, Placeholder::Plain).is_empty())
}

impl Snapshot {
    /// Adds to the offer what its sheets, or those that the review has, show to be redacted. `find` gives an item's
    /// identifiers.
    pub fn infer_redactions(&self, offer: &mut Offer, find: fn(&Item) -> Vec<Identifier>) -> Result<()> {
        let rows = LazyLock::new(|| self.rows_by_key());
        let edits_text = |sheet: &&Sheet| sheet.answers.iter().any(|(_, answers)| answers.has_splices());
        let offered =
            offer.sheets.iter().filter(edits_text).map(|sheet| self.layer_of(sheet, |key| rows.get(&key).copied()));
        let offered = offered.collect::<Result<Vec<State>>>()?;
        let others = Vec::from_iter(offered.iter().chain(self.others().map(|(_, layer)| layer)));
        let mentions_placeholder =
            |text: &str| IdentifierKind::ALL.iter().any(|kind| text.contains(kind.placeholder()));
        let marked = others.iter().flat_map(|layer| layer.all_answers()).filter(|(_, answers)| {
            answers
                .rewrites
                .values()
                .flat_map(|rewrite| &rewrite.splices)
                .any(|splice| mentions_placeholder(&splice.text))
        });
        for id in roaring::RoaringBitmap::from_iter(marked.map(|(id, _)| id)) {
            let Some(row) = self.row(id) else { continue };
            let in_file = self.item_in_file(row)?;
            let version = |layer: &State| {
                let (mut item, answer) = (in_file.clone(), layer.answer_to(id));
                answer.answers.lay_over(answer.verdict, &mut item);
                item
            };
            let theirs = Vec::from_iter(others.iter().map(|layer| version(layer)));
            let found = find(&in_file).into_iter();
            offer.redacted.extend(found.filter(|one| theirs.iter().any(|version| is_redacted_in(version, one))));
        }
        Ok(())
    }

    /// As it will be once these are redacted too.
    pub fn also_hiding(&self, identifiers: &[Identifier]) -> Self {
        let mut after = self.clone();
        identifiers.iter().for_each(|one| _ = Arc::make_mut(&mut after.state).redactions.add(one));
        after
    }
}
