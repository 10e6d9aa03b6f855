//! The write path. One action is one transaction, and memory changes only after it commits.
//!
//! Each transaction first takes in what other processes have appended, so two can share a review.

use std::sync::Arc;

use jiff::Timestamp;

use super::identities::Identities;
use super::{Review, Snapshot};
use crate::dataset::Row;
use crate::error::{Error, Result};
use crate::model::{Action, Change};
use crate::store::{Operation, OperationKind, Sequence, Store};

pub(super) const MAPPING: &str = "mapping";

/// A change that is safely stored.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Done {
    pub summary: String,
    /// The item concerned.
    pub row: Option<Row>,
}

impl Snapshot {
    fn apply(&mut self, operation: &Operation) {
        Arc::make_mut(&mut self.team).apply(Arc::make_mut(&mut self.state), operation);
        Arc::make_mut(&mut self.history).record(operation, operation.reviewer == self.team.me);
        self.recount_disputes(operation);
    }

    /// Whether there was anything new.
    fn catch_up(&mut self, store: &Store, rematch: bool) -> Result<bool> {
        let rematch = rematch || store.record_count()? != self.identities.stored;
        if rematch {
            self.set_identities(Identities::of(&self.index, Some(store))?);
        }
        let last = self.history.last;
        store.operations(last + 1..=Sequence::MAX, |operation| self.apply(&operation))?;
        let rows = self.index.len();
        self.place_added(store)?;
        let rematch = rematch || self.index.len() != rows;
        if rematch || self.history.last != last {
            self.gather_team(store, rematch)?;
        }
        Ok(rematch || self.history.last != last)
    }
}

impl Review {
    /// Takes in what other processes have done. Returns whether there was anything.
    pub fn refresh(&mut self) -> Result<bool> {
        self.load(false)
    }

    pub(super) fn load(&mut self, index_is_new: bool) -> Result<bool> {
        if self.store.is_none() {
            self.store = Store::open(&self.options.review_path())?;
        }
        let Some(store) = &self.store else {
            if index_is_new {
                self.now.set_identities(Identities::of(&self.index, None)?);
            }
            return Ok(false);
        };
        store.begin_read()?;
        store.finish(self.now.catch_up(store, index_is_new))
    }

    /// Runs `work` under the write lock, with the store up to date on the rows, mapping and bookmark.
    pub(super) fn transaction<T>(&mut self, work: impl FnOnce(&Snapshot, &Store) -> Result<T>) -> Result<T> {
        debug_assert!(!self.is_team_view(), "the team's view is only for reading");
        if self.options.review.is_none() && self.dataset.table.input.is_stream {
            return Err(crate::error::Error::usage("piped data has no file to keep its review beside")
                .hint("run again with --review PATH"));
        }
        let mapping = (!self.mapping_is_stored).then(|| self.portable_mapping()).transpose()?;
        let store = match &mut self.store {
            Some(store) => store,
            none => none.insert(Store::create(&self.options.review_path())?),
        };
        store.begin_write()?;
        let outcome = self.now.catch_up(store, false).and_then(|_| {
            self.now.identities.save(&self.now.index, store)?;
            mapping.iter().try_for_each(|mapping| store.set_setting(MAPPING, mapping))?;
            self.bookmark.iter().try_for_each(|bookmark| bookmark.save(store, &self.now.team.me))?;
            work(&self.now, store)
        });
        let value = store.finish(outcome)?;
        self.mapping_is_stored = true;
        if !self.identities.is_saved() {
            Arc::make_mut(&mut self.now.identities).mark_saved();
        }
        Ok(value)
    }

    /// Makes sure that the review exists and can be written.
    pub fn start(&mut self) -> Result<()> {
        self.transaction(|_, _| Ok(()))
    }

    /// Stores the user's column choices now, if they are new.
    pub fn remember_mapping(&mut self) -> Result<()> {
        if self.mapping_is_stored { Ok(()) } else { self.start() }
    }

    /// Stores and applies the action that `plan` makes of the review as it then stands. `None` if it changes nothing.
    pub(super) fn act(&mut self, plan: impl Fn(&Snapshot) -> Result<Action>) -> Result<Option<Done>> {
        let plan = |now: &Snapshot| now.on_shown_text(plan(now)?);
        // Rows mean what they did when the caller looked, unless another process has taken an added item back.
        let added = self.index.keys[self.index.places.len()..].to_vec();
        let plan =
            |now: &Snapshot| match now.index.keys[now.index.places.len()..].starts_with(&added) {
                true => plan(now),
                false => Err(Error::new("another session has just removed an added item")
                    .hint("nothing was changed; look again")),
            };
        self.refresh()?;
        let planned = plan(&self.now)?;
        if planned.changes.is_empty() {
            return Ok(None);
        }
        let planned_at = (self.history.last, self.identities.stored);
        self.append(OperationKind::Do, |now, _| {
            if (now.history.last, now.identities.stored) == planned_at { Ok(planned) } else { plan(now) }
        })
    }

    pub(super) fn append(
        &mut self,
        kind: OperationKind,
        plan: impl FnOnce(&Snapshot, &Store) -> Result<Action>,
    ) -> Result<Option<Done>> {
        let (reviewer, sitting) = (self.options.reviewer.clone(), self.sitting);
        let appended = self.transaction(|now, store| {
            let operation = Operation {
                sequence: now.history.last + 1,
                time: Timestamp::now(),
                reviewer,
                sitting,
                kind,
                action: plan(now, store)?,
            };
            (!operation.action.changes.is_empty()).then(|| store.append(&operation).map(|()| operation)).transpose()
        })?;
        let Some(operation) = appended else { return Ok(None) };
        self.now.apply(&operation);
        if operation.action.changes.iter().any(|change| matches!(change, Change::Item { .. })) {
            // Gives the item its row, and stores that, so it is not later taken for a change in the file.
            self.start()?;
            self.load(true)?;
        } else if self.team_has_news(&operation) {
            self.store.iter().try_for_each(|store| self.now.gather_team(store, false))?;
        }
        Ok(Some(Done { summary: operation.action.summary, row: operation.action.focus.and_then(|id| self.row(id)) }))
    }

    /// Every operation, oldest first.
    pub fn log(&self) -> Result<Vec<Operation>> {
        let mut log = Vec::new();
        self.store
            .iter()
            .try_for_each(|store| store.operations(1..=self.history.last, |operation| log.push(operation)))?;
        Ok(log)
    }
}
