//! One reviewer's answers, in the form that passes between reviews.
//!
//! A sheet never changes, and a later one replaces an earlier one whole. So reviews that have heard the same sheets
//! agree, in whatever order and however often they heard them.

use std::collections::BTreeMap;

use foldhash::HashSet;
use roaring::RoaringBitmap;
use serde::{Deserialize, Serialize};

use super::{Answers, Change, RecordId, State, Verdict};
use crate::hash;

/// The last operation of each sitting that the answers include. If neither of two clocks includes the other,
/// the work forked, and both sheets are kept.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Clock(pub BTreeMap<i64, i64>);

impl Clock {
    pub fn includes(&self, other: &Self) -> bool {
        other.0.iter().all(|(sitting, last)| self.0.get(sitting) >= Some(last))
    }

    pub fn joined(mut self, other: &Self) -> Self {
        for (&sitting, &last) in &other.0 {
            self.0.entry(sitting).and_modify(|own| *own = last.max(*own)).or_insert(last);
        }
        self
    }
}

/// Whose answers, and as of when.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Edition {
    pub reviewer: String,
    pub clock: Clock,
}

impl Edition {
    pub fn id(&self) -> i64 {
        hash::stable(self).cast_signed()
    }

    /// Whether this is the other, or a later edition of it.
    pub fn includes(&self, other: &Self) -> bool {
        self.reviewer == other.reviewer && self.clock.includes(&other.clock)
    }

    pub fn replaces(&self, other: &Self) -> bool {
        self.includes(other) && self != other
    }
}

/// Items are named by key. The answers are [portable](Answers::portable), so it holds none of the file's text.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sheet {
    pub edition: Edition,
    pub verdicts: Vec<(Verdict, Vec<u64>)>,
    pub tags: Vec<(String, Vec<u64>)>,
    pub answers: Vec<(u64, Answers)>,
    /// Items written by hand: a key each, and that of the row whose source it shares.
    pub added: Vec<(u64, Option<u64>)>,
}

impl Sheet {
    /// `keys` has each record's key, by id.
    pub fn of(edition: Edition, state: &State, keys: &[u64]) -> Self {
        let key = |id: RecordId| keys.get(id as usize).copied();
        let keys_of = |ids: &RoaringBitmap| Vec::from_iter(ids.iter().filter_map(key));
        let portable = |(id, answers)| Some((key(id)?, Answers::portable(answers)));
        let mut answers = Vec::from_iter(state.all_answers().filter_map(portable));
        answers.sort_by_key(|(key, _)| *key);
        Self {
            edition,
            verdicts: Verdict::given().map(|verdict| (verdict, keys_of(&state.with_verdict(verdict)))).collect(),
            tags: state.tags().iter().map(|(tag, ids)| (tag.clone(), keys_of(ids))).collect(),
            answers,
            added: Vec::new(),
        }
    }

    /// Every item that it says anything of. A key may come more than once.
    pub fn keys(&self) -> impl Iterator<Item = u64> {
        let lists = self.verdicts.iter().map(|(_, keys)| keys).chain(self.tags.iter().map(|(_, keys)| keys));
        lists.flatten().copied().chain(self.answers.iter().map(|(key, _)| *key))
    }

    pub fn key_set(&self) -> HashSet<u64> {
        self.keys().collect()
    }

    /// Without the items that `id_of` does not know.
    pub fn verdicts_and_tags(&self, id_of: impl Fn(u64) -> Option<RecordId>) -> State {
        let ids = |keys: &[u64]| RoaringBitmap::from_iter(keys.iter().filter_map(|&key| id_of(key)));
        let mut state = State::default();
        for (to, keys) in &self.verdicts {
            state.apply(&Change::Verdict { ids: ids(keys), from: Verdict::default(), to: *to });
        }
        for (tag, keys) in &self.tags {
            state.apply(&Change::Tag { ids: ids(keys), tag: tag.clone(), added: true });
        }
        state
    }
}
