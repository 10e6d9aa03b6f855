//! Giving sheets to other reviews, and taking theirs in.

use std::path::Path;

use roaring::RoaringBitmap;

use super::Team;
use crate::error::{Error, Result};
use crate::model::{Action, Added, Change, Edition, Identifier, Sheet, State, Verdict};
use crate::review::{Review, Snapshot};
use crate::store::{OperationKind, Sequence, Store};
use crate::text::phrase::counted;

/// What other reviews have to give.
#[derive(Clone, Debug, Default)]
pub struct Offer {
    pub sheets: Vec<Sheet>,
    /// What they redacted. The list passes only between files, never through a server.
    pub redacted: Vec<Identifier>,
}

impl Offer {
    pub fn extend(&mut self, more: Self) {
        self.sheets.extend(more.sheets);
        self.redacted.extend(more.redacted);
    }
}

/// One sheet that was new to the review.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Taken {
    pub reviewer: String,
    pub items: usize,
    /// Items that this file lacks. Their answers are kept, in case they come.
    pub strangers: usize,
}

impl Snapshot {
    /// Reads another review of the same data, and leaves it as it is.
    pub fn offer_in(&self, path: &Path) -> Result<Offer> {
        let shown = path.display();
        let empty = || Error::new(format!("{shown} holds no review")).hint("name someone's FILE.curate");
        let store = Store::open(path)?.ok_or_else(empty)?;
        store.begin_read()?;
        let read = || {
            store.check_whole()?;
            let known = self.rows_by_key();
            let (mut team, mut state) = (Team::default(), State::default());
            store.operations(1..=Sequence::MAX, |operation| team.apply(&mut state, &operation))?;
            // A dataset written wholly by hand has no rows to know it by.
            let is_by_hand = self.index.places.is_empty() && !state.added.is_empty();
            if !is_by_hand && !store.record_keys()?.iter().any(|key| known.contains_key(key)) {
                return Err(Error::new(format!(
                    "{shown} is a review of another dataset: none of its items is in {}",
                    self.dataset.table.input.name()
                ))
                .hint("everyone must review the same rows, with the same joined files"));
            }
            Ok(Offer { sheets: team.sheets(&state, &store)?, redacted: state.redactions.identifiers() })
        };
        store.finish(read())
    }

    /// The latest edition of everyone's answers that the review has.
    pub fn editions(&self) -> Vec<Edition> {
        self.team.latest(&self.state).into_iter().map(|(edition, _)| edition).collect()
    }

    /// Those from elsewhere that still stand.
    fn heard_sheets(&self, store: &Store) -> Result<Vec<Sheet>> {
        let heard = self.team.latest(&self.state).into_iter().filter(|(_, layer)| layer.is_none());
        heard.map(|(edition, _)| store.sheet(&edition)).collect()
    }

    /// The sheets that neither the review nor another of them includes.
    fn news<'s>(&self, sheets: &'s [Sheet]) -> Vec<&'s Sheet> {
        let (known, mut news) = (self.editions(), Vec::<&Sheet>::new());
        for sheet in sheets {
            let mut others = known.iter().chain(news.iter().map(|new| &new.edition));
            if !others.any(|other| other.includes(&sheet.edition)) {
                news.retain(|new| !sheet.edition.includes(&new.edition));
                news.push(sheet);
            }
        }
        news
    }

    /// The changes that add the items which others wrote by hand.
    fn adding_items(&self, sheets: &[&Sheet]) -> Result<Vec<Change>> {
        let mut added = Vec::from_iter(sheets.iter().flat_map(|sheet| &sheet.added));
        added.retain(|(key, _)| self.state.added.iter().all(|known| known.key != *key));
        added.sort_unstable();
        added.dedup_by_key(|(key, _)| *key);
        let (mut index, mut all) = (self.index.clone(), self.state.added.clone());
        for &(key, beside) in added {
            let row = self.blank_row(&index, beside.and_then(|key| self.row_with_key(key)))?;
            all.push(Added { key, beside, row });
            // Each gets an id of its own only once the last has its place.
            index = self.dataset.with_added(std::sync::Arc::unwrap_or_clone(index), &all)?.into();
        }
        Ok(all.drain(self.state.added.len()..).map(|item| Change::Item { item, added: true }).collect())
    }

    /// The changes that continue my own work from a later edition of it, made elsewhere.
    fn adopting(&self, sheet: &Sheet) -> Result<Vec<Change>> {
        let (rows, own) = (self.rows_by_key(), &self.state);
        if !sheet.edition.replaces(&self.team.edition(self.reviewer(), own))
            || !sheet.keys().all(|key| rows.contains_key(&key))
        {
            return Ok(Vec::new());
        }
        let theirs = self.layer_of(sheet, |key| rows.get(&key).copied())?;
        let mut changes = vec![Change::Adopt { from: own.adopted.clone(), to: sheet.edition.clock.clone() }];
        let mut pending = self.identities.present.clone();
        for to in Verdict::given() {
            let ids = theirs.with_verdict(to);
            pending -= &ids;
            changes.extend(own.verdict_changes(&ids, to));
        }
        changes.extend(own.verdict_changes(&pending, Verdict::default()));
        for (from, to, added) in [(&**own, &theirs, false), (&theirs, &**own, true)] {
            for (tag, ids) in from.tags() {
                let ids = to.tags().get(tag).map_or_else(|| ids.clone(), |kept| ids - kept);
                changes.extend((!ids.is_empty()).then(|| Change::Tag { ids, tag: tag.clone(), added }));
            }
        }
        let answered = RoaringBitmap::from_iter(own.all_answers().chain(theirs.all_answers()).map(|(id, _)| id));
        for (id, row) in answered.iter().filter_map(|id| Some((id, self.row(id)?))) {
            let (from, answer) = (own.answer_to(id).answers, theirs.answer_to(id));
            changes.extend(self.changes_to_become(row, &self.item_with(row, &answer)?)?);
            let to = answer.answers;
            changes.extend((from.comment != to.comment).then(|| Change::Comment {
                id,
                from: from.comment.clone(),
                to: to.comment.clone(),
            }));
            changes.extend((from.settlement != to.settlement).then(|| Change::Settle {
                id,
                from: from.settlement.clone(),
                to: to.settlement.clone(),
            }));
        }
        Ok(changes)
    }

    fn taken(&self, sheets: &[&Sheet]) -> Vec<Taken> {
        let known = self.rows_by_key();
        let taken = |sheet: &&Sheet| {
            let keys = sheet.key_set();
            let items = keys.iter().filter(|key| known.contains_key(key)).count();
            Taken { reviewer: sheet.edition.reviewer.clone(), items, strangers: keys.len() - items }
        };
        sheets.iter().map(taken).collect()
    }
}

impl Review {
    /// Everyone's latest answers. They leave the machine only through [`Snapshot::redacted_sheet`].
    pub fn sheets(&mut self) -> Result<Vec<Sheet>> {
        self.refresh()?;
        self.store.as_ref().map_or(Ok(Vec::new()), |store| self.team.sheets(&self.state, store))
    }

    /// Takes in whatever is new, as one step that undo takes back.
    pub fn merge(&mut self, offer: &Offer) -> Result<Vec<Taken>> {
        self.take_in(offer, OperationKind::Do)
    }

    /// Likewise, but for good: the next sync would only bring it again. Sheets that it replaces are deleted.
    pub fn receive(&mut self, offer: &Offer) -> Result<Vec<Taken>> {
        self.take_in(offer, OperationKind::Receive)
    }

    fn take_in(&mut self, offer: &Offer, kind: OperationKind) -> Result<Vec<Taken>> {
        self.refresh()?;
        if !self.is_started() && offer.sheets.is_empty() {
            return Ok(Vec::new());
        }
        let (mut news, mut heard) = (Vec::new(), Vec::new());
        self.append(kind, |now, store| {
            news = now.news(&offer.sheets);
            // Undo may have taken away an item that someone else has answered since.
            heard = now.heard_sheets(store)?;
            heard.retain(|old| !news.iter().any(|new| new.edition.replaces(&old.edition)));
            let mut changes = now.adding_items(&Vec::from_iter(news.iter().copied().chain(&heard)))?;
            for sheet in &news {
                store.add_sheet(sheet)?;
                changes.push(Change::Sheet { edition: sheet.edition.clone(), added: true });
            }
            let is_replaced = |old: &&Edition| news.iter().any(|new| new.edition.replaces(old));
            for old in now.state.sheets.iter().filter(is_replaced).filter(|_| kind == OperationKind::Receive) {
                store.remove_sheet(old)?;
                changes.push(Change::Sheet { edition: old.clone(), added: false });
            }
            changes.extend(now.offering(&news));
            let mut redactions = now.state.redactions.clone();
            let identifiers = Vec::from_iter(offer.redacted.iter().filter(|one| redactions.add(one)).cloned());
            let with = (!identifiers.is_empty()).then(|| format!(", with {}", counted(identifiers.len(), "redaction")));
            changes.extend((!identifiers.is_empty()).then_some(Change::Redact { identifiers, added: true }));
            if let Some(own) = now.own_among(&news).filter(|own| kind == OperationKind::Do && own.added.is_empty()) {
                changes.extend(now.on_shown_text(Action { changes: now.adopting(own)?, ..Action::default() })?.changes);
            }
            Ok(Action {
                summary: format!(
                    "merged the answers of {}{}",
                    counted(news.len(), "reviewer"),
                    with.unwrap_or_default()
                ),
                focus: None,
                changes,
            })
        })?;
        // This changes my own layer, so undo must not pass over it. Items written by hand have their ids only now.
        // A sheet that was heard before counts too, in case the last merge was cut off here.
        let standing = Vec::from_iter(news.iter().copied().chain(&heard));
        self.act(|now| {
            let changes = now.own_among(&standing).map_or(Ok(Vec::new()), |own| now.adopting(own))?;
            Ok(Action { summary: "took over your answers from elsewhere".into(), focus: None, changes })
        })?;
        Ok(self.taken(&news))
    }
}

impl Snapshot {
    /// My own later work, unless it forked.
    fn own_among<'s>(&self, sheets: &[&'s Sheet]) -> Option<&'s Sheet> {
        let own = self.team.edition(self.reviewer(), &self.state);
        sheets.iter().copied().find(|sheet| sheet.edition.replaces(&own))
    }
}
