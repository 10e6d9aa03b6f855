//! Who has answers in a review. Each reviewer has a layer of their own; the rest of the state is shared.

mod disputes;
mod merge;
mod merged;
mod redactions;
mod settle;
mod splices;

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashMap;

use crate::dataset::Row;
use crate::error::Result;
use crate::model::{Change, Clock, Edition, Sheet, State, Verdict};
use crate::review::Snapshot;
use crate::store::{Operation, Store};

pub use merge::{Offer, Taken};

type Member = (String, Option<Arc<State>>);

#[derive(Clone, Debug, Default)]
pub struct Team {
    pub me: String,
    /// The layers of the others who have worked in this file.
    colleagues: BTreeMap<String, Arc<State>>,
    /// Of everyone who has, by the operations that they made here.
    clocks: BTreeMap<String, Clock>,
    /// The latest sheets from elsewhere, each with its answers to today's rows.
    heard: Vec<(Edition, Arc<State>)>,
    /// By name. `None` stands for my layer, which must not be held twice or each change would copy it.
    members: Vec<Member>,
    /// My layer, in a snapshot whose state is the whole team's.
    pub(in crate::review) own: Option<Arc<State>>,
}

impl Team {
    pub fn new(me: String) -> Self {
        Self { me, ..Self::default() }
    }

    /// `state` is my layer and all that is shared.
    pub fn apply(&mut self, state: &mut State, operation: &Operation) {
        let Operation { reviewer, sitting, sequence, action, .. } = operation;
        for change in &action.changes {
            match change.is_shared() || *reviewer == self.me {
                true => state.apply(change),
                false => Arc::make_mut(self.colleagues.entry(reviewer.clone()).or_default()).apply(change),
            }
        }
        let is_news = action.changes.iter().any(|change| !change.is_shared());
        if is_news && !action.changes.iter().any(|change| matches!(change, Change::Adopt { .. })) {
            self.clocks.entry(reviewer.clone()).or_default().0.insert(*sitting, *sequence);
        }
    }

    /// Everyone who has worked in this file.
    fn locals<'t>(&'t self, state: &'t State) -> impl Iterator<Item = (Edition, &'t State)> {
        let layers = self.colleagues.iter().map(|(name, layer)| (name, &**layer)).chain([(&self.me, state)]);
        layers
            .map(|(name, layer)| (self.edition(name, layer), layer))
            .filter(|(edition, _)| !edition.clock.0.is_empty())
    }

    pub fn edition(&self, reviewer: &str, layer: &State) -> Edition {
        let clock = self.clocks.get(reviewer).cloned().unwrap_or_default().joined(&layer.adopted);
        Edition { reviewer: reviewer.to_owned(), clock }
    }

    /// The editions that no other replaces: those made here, with their layers, and those from elsewhere.
    pub fn latest<'t>(&'t self, state: &'t State) -> Vec<(Edition, Option<&'t State>)> {
        let local = self.locals(state).map(|(edition, layer)| (edition, Some(layer)));
        let all = Vec::from_iter(local.chain(state.sheets.iter().map(|edition| (edition.clone(), None))));
        let is_outdated = |position: usize, edition: &Edition| {
            all.iter().any(|(other, _)| other.replaces(edition))
                || all[..position].iter().any(|(other, _)| other == edition)
        };
        let mut latest =
            Vec::from_iter((0..all.len()).filter(|&at| !is_outdated(at, &all[at].0)).map(|at| all[at].clone()));
        latest.sort_by_cached_key(|(edition, _)| (edition.reviewer.clone(), edition.id()));
        latest
    }

    /// Everyone's latest answers, as another review takes them.
    pub fn sheets(&self, state: &State, store: &Store) -> Result<Vec<Sheet>> {
        let keys = store.record_keys()?;
        let sources = state.sources_of_added();
        let sheet = |(edition, layer): (Edition, Option<&State>)| {
            let Some(layer) = layer else { return store.sheet(&edition) };
            let mut sheet = Sheet::of(edition, layer, &keys);
            if !sources.is_empty() {
                let answered = sheet.key_set();
                sheet
                    .added
                    .extend(sources.iter().filter(|(key, _)| answered.contains(key)).map(|(&key, &row)| (key, row)));
            }
            Ok(sheet)
        };
        self.latest(state).into_iter().map(sheet).collect()
    }
}

/// The same work may have been done or merged on two machines. It counts once, whichever machine looks.
fn without_repeats(members: Vec<Member>, own: &State) -> Vec<Member> {
    let mut kept = Vec::<Member>::new();
    for (name, layer) in members {
        let is_same = |(other, theirs): &&mut Member| {
            *other == name && say_the_same(layer.as_deref().unwrap_or(own), theirs.as_deref().unwrap_or(own))
        };
        match kept.iter_mut().find(is_same) {
            Some(same) if layer.is_none() => same.1 = None,
            Some(_) => {}
            None => kept.push((name, layer)),
        }
    }
    kept
}

fn say_the_same(a: &State, b: &State) -> bool {
    let said = |layer: &State, id| {
        let answer = layer.answer_to(id);
        (answer.fingerprint(), answer.answers.comment.clone(), answer.independent().fingerprint())
    };
    Verdict::given().all(|verdict| a.with_verdict(verdict) == b.with_verdict(verdict))
        && a.tags() == b.tags()
        && a.all_answers().chain(b.all_answers()).all(|(id, _)| said(a, id) == said(b, id))
}

impl Snapshot {
    fn rows_by_key(&self) -> HashMap<u64, Row> {
        self.index.keys.iter().copied().zip(0..).collect()
    }

    /// Brings the members up to date with the log. `rematch` says that the rows have changed.
    pub(in crate::review) fn gather_team(&mut self, store: &Store, rematch: bool) -> Result<()> {
        self.disputes = Arc::default();
        let (mut heard, mut members, mut rows) = (Vec::new(), Vec::<(String, _)>::new(), None);
        for (edition, layer) in self.team.latest(&self.state) {
            let known = self.team.heard.iter().find(|(other, _)| *other == edition && !rematch);
            let layer = match (layer, known) {
                (Some(_), _) => self.team.colleagues.get(&edition.reviewer).cloned(),
                (None, Some((_, layer))) => Some(layer.clone()),
                (None, None) => {
                    let rows = rows.get_or_insert_with(|| self.rows_by_key());
                    Some(Arc::new(self.layer_of(&store.sheet(&edition)?, |key| rows.get(&key).copied())?))
                }
            };
            heard.extend(
                layer.clone().filter(|_| self.state.sheets.contains(&edition)).map(|layer| (edition.clone(), layer)),
            );
            members.push((edition.reviewer, layer));
        }
        let mut members = without_repeats(members, &self.state);
        for namesakes in members.chunk_by_mut(|a, b| a.0 == b.0) {
            (1..).zip(namesakes).skip(1).for_each(|(count, (name, _))| *name += &format!(" ({count})"));
        }
        let team = Arc::make_mut(&mut self.team);
        (team.heard, team.members) = (heard, members);
        Ok(())
    }

    /// Whether my own operation may have changed who the members are.
    pub(in crate::review) fn team_has_news(&self, operation: &Operation) -> bool {
        let is_member = self.team.members.iter().any(|(_, layer)| layer.is_none());
        let has_namesake = self.team.heard.iter().any(|(edition, _)| edition.reviewer == self.team.me);
        !is_member
            || has_namesake
            || operation
                .action
                .changes
                .iter()
                .any(|change| matches!(change, Change::Sheet { .. } | Change::Adopt { .. }))
    }

    pub fn reviewer(&self) -> &str {
        &self.team.me
    }

    /// Everyone with answers, by name. Where one name's work forked, the second is `name (2)`.
    pub fn members(&self) -> impl Iterator<Item = (&str, &State)> + Clone {
        let own = self.team.own.as_ref().unwrap_or(&self.state);
        self.team.members.iter().map(move |(name, layer)| (name.as_str(), &**layer.as_ref().unwrap_or(own)))
    }

    /// Everyone but me.
    pub fn others(&self) -> impl Iterator<Item = (&str, &State)> {
        self.team.members.iter().filter_map(|(name, layer)| Some((name.as_str(), &**layer.as_ref()?)))
    }
}
