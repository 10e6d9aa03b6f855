//! Storing what a model offers, and taking or dropping it.

use std::sync::Arc;

use super::{Done, Review, Snapshot};
use crate::dataset::Row;
use crate::error::{Error, Result};
use crate::model::{Action, Candidate, Change, Fate, Verdict};
use crate::store::OperationKind;
use crate::text::phrase::{counted, number};

/// A model's reply for an item, ready to store.
#[derive(Clone, Debug)]
pub struct Arrival {
    /// The item is found by its key, as the file may have been read again meanwhile.
    pub key: u64,
    pub row: Row,
    pub candidate: Candidate,
    pub prompt: String,
}

impl Snapshot {
    /// Oldest first.
    pub fn candidates(&self, row: Row) -> &[(Arc<Candidate>, Fate)] {
        self.state.candidates(self.id(row))
    }

    /// The position of the newest candidate that is neither taken nor dropped.
    pub fn waiting_candidate(&self, row: Row) -> Option<usize> {
        self.candidates(row).iter().rposition(|(_, fate)| *fate == Fate::Waiting)
    }

    /// `chosen` is taken, if there is one, and every other waiting candidate is dropped.
    fn fate_changes(&self, row: Row, chosen: Option<usize>) -> impl Iterator<Item = Change> {
        self.candidates(row).iter().enumerate().filter_map(move |(position, &(_, from))| {
            let to = if chosen == Some(position) { Fate::Taken } else { Fate::Dropped };
            (from != to && (from == Fate::Waiting || to == Fate::Taken)).then(|| Change::Fate {
                id: self.id(row),
                position,
                from,
                to,
            })
        })
    }

    fn taking(&self, row: Row, position: usize, edited: Option<(&str, &str)>) -> Result<Vec<Change>> {
        let (candidate, _) =
            self.candidates(row).get(position).ok_or_else(|| Error::new("there is no such candidate"))?;
        let mut changes: Vec<Change> = self.fate_changes(row, Some(position)).collect();
        for (name, text) in &candidate.texts {
            let text = edited.filter(|(edited, _)| *edited == &**name).map_or(text.as_str(), |(_, text)| text);
            changes.extend(self.rewrite_changes(row, name, text)?);
        }
        // Nobody has approved the new text yet.
        changes.extend(self.state.verdict_changes(&[self.id(row)].into(), Verdict::default()));
        Ok(changes)
    }
}

impl Review {
    /// Undo passes over this: it is not the reviewer's action, and it was paid for.
    pub fn add_candidate(&mut self, arrival: Arrival) -> Result<Option<Done>> {
        let Arrival { key, row, candidate, prompt } = arrival;
        let row =
            Some(row).filter(|&row| self.index.keys.get(row as usize) == Some(&key)).or_else(|| self.row_with_key(key));
        let row = row.ok_or_else(|| Error::new("a candidate came for a row that the file no longer has"))?;
        let verb = format!("{} offered a candidate for", candidate.model);
        self.append(OperationKind::Receive, |now, _| {
            Ok(now.action_on(
                row,
                &verb,
                vec![Change::Candidate { id: now.id(row), candidate: Arc::new(candidate), prompt, added: true }],
            ))
        })
    }

    /// `edited` is the reviewer's own version of one of its texts.
    pub fn take_candidate(&mut self, row: Row, position: usize, edited: Option<(&str, &str)>) -> Result<Option<Done>> {
        self.act(|now| {
            Ok(now.action_on(row, &format!("took candidate {} for", position + 1), now.taking(row, position, edited)?))
        })
    }

    /// Takes the newest waiting candidate of each, as one step. One that would replace a later edit is left waiting.
    pub fn take_candidates(&mut self, rows: &[Row]) -> Result<String> {
        let waiting = |now: &Snapshot| {
            rows.iter().filter_map(|&row| Some((row, now.waiting_candidate(row)?))).collect::<Vec<_>>()
        };
        let done = self.act(|now| {
            let (mut changes, mut taken) = (Vec::new(), Vec::new());
            for (row, position) in waiting(now) {
                if !now.candidates(row)[position].0.is_stale(&now.item(row)?)
                    && let Ok(more) = now.taking(row, position, None)
                {
                    changes.extend(more);
                    taken.push(row);
                }
            }
            Ok(Action {
                summary: format!("took {}", counted(taken.len(), "candidate")),
                focus: taken.first().map(|&row| now.id(row)),
                changes,
            })
        })?;
        let summary = done.map_or("took 0 candidates".into(), |done| done.summary);
        Ok(match waiting(self).len() {
            0 => summary,
            left => {
                format!("{summary}; left {} waiting that would replace a later edit or break the file", number(left))
            }
        })
    }

    pub fn drop_candidates(&mut self, row: Row) -> Result<Option<Done>> {
        self.act(|now| Ok(now.action_on(row, "dropped the candidate for", now.fate_changes(row, None).collect())))
    }
}
