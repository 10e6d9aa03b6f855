//! What one reviewer says, and what all share, as the sum of their changes.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use foldhash::HashMap;
use roaring::RoaringBitmap;

use super::{
    Added, Answer, Answers, Audit, Candidate, Change, Clock, Edition, Fate, Item, LabelSet, Prediction, RecordId,
    Redactions, Rewrite, Span, Status, Verdict,
};

/// Cancels the span out of `opposite` if it is there, and else files it in `list`.
fn record_span(span: &Span, list: &mut Vec<Span>, opposite: &mut Vec<Span>) {
    match opposite.binary_search(span) {
        Ok(at) => drop(opposite.remove(at)),
        Err(_) => list.insert(list.partition_point(|other| other < span), span.clone()),
    }
}

/// Most of a long log is about one item at a time, and a set operation would rewrite thousands of its neighbours.
fn set_members(set: &mut RoaringBitmap, ids: &RoaringBitmap, are_members: bool) {
    match (ids.min().filter(|_| ids.len() == 1), are_members) {
        (Some(id), true) => _ = set.insert(id),
        (Some(id), false) => _ = set.remove(id),
        (None, true) => *set |= ids,
        (None, false) => *set -= ids,
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct State {
    /// By status. The first stays empty: an item that is in no other is pending.
    decided: [RoaringBitmap; 4],
    bulk: RoaringBitmap,
    tags: BTreeMap<String, RoaringBitmap>,
    answers: HashMap<RecordId, Arc<Answers>>,
    candidates: HashMap<RecordId, Vec<(Arc<Candidate>, Fate)>>,
    pub predictions: HashMap<RecordId, Arc<Prediction>>,
    dismissed: HashMap<RecordId, Vec<Span>>,
    /// How far this reviewer's work had come elsewhere, when it was taken over.
    pub adopted: Clock,
    /// The sheets that have come from other reviews.
    pub sheets: Vec<Edition>,
    pub added: Vec<Added>,
    pub labels: LabelSet,
    pub audit: Option<Arc<Audit>>,
    pub redactions: Redactions,
    /// Classes that neither the file nor its settings name.
    pub added_classes: Vec<String>,
}

impl State {
    pub fn apply(&mut self, change: &Change) {
        match change {
            Change::Verdict { ids, to, .. } => {
                for set in self.decided.iter_mut().chain([&mut self.bulk]) {
                    set_members(set, ids, false);
                }
                if to.status != Status::Pending {
                    set_members(&mut self.decided[to.status as usize], ids, true);
                }
                if to.bulk {
                    set_members(&mut self.bulk, ids, true);
                }
            }
            Change::Tag { ids, tag, added } => {
                let tagged = self.tags.entry(tag.clone()).or_default();
                set_members(tagged, ids, *added);
                if tagged.is_empty() {
                    self.tags.remove(tag);
                }
            }
            Change::Rewrite { id, name, to, .. } => self.answer(*id, |answers| {
                match *to == Rewrite::default() {
                    true => answers.rewrites.remove(name),
                    false => answers.rewrites.insert(name.clone(), to.clone()),
                };
            }),
            Change::Spans { id, removed, added } => self.answer(*id, |answers| {
                let Answers { added_spans, removed_spans, .. } = answers;
                removed.iter().for_each(|span| record_span(span, removed_spans, added_spans));
                added.iter().for_each(|span| record_span(span, added_spans, removed_spans));
            }),
            Change::Comment { id, to, .. } => self.answer(*id, |answers| answers.comment.clone_from(to)),
            Change::Candidate { id, candidate, added, .. } => {
                let candidates = self.candidates.entry(*id).or_default();
                if *added { candidates.push((candidate.clone(), Fate::Waiting)) } else { drop(candidates.pop()) }
            }
            Change::Fate { id, position, to, .. } => {
                if let Some(candidate) = self.candidates.get_mut(id).and_then(|all| all.get_mut(*position)) {
                    candidate.1 = *to;
                }
            }
            Change::Predict { id, to: Some(prediction), .. } => drop(self.predictions.insert(*id, prediction.clone())),
            Change::Predict { id, to: None, .. } => drop(self.predictions.remove(id)),
            Change::Dismiss { id, span, added } => {
                let dismissed = self.dismissed.entry(*id).or_default();
                if *added {
                    dismissed.push(span.clone())
                } else {
                    drop(dismissed.pop())
                }
                if dismissed.is_empty() {
                    self.dismissed.remove(id);
                }
            }
            // A sync may have brought it back before a redo does.
            Change::Item { item, added: true } if self.added.iter().any(|other| other.key == item.key) => {}
            Change::Item { item, added: true } => self.added.push(item.clone()),
            Change::Item { item, .. } => self.added.retain(|other| other.key != item.key),
            Change::Settle { id, to, .. } => self.answer(*id, |answers| answers.settlement.clone_from(to)),
            Change::Adopt { to, .. } => self.adopted.clone_from(to),
            Change::Sheet { edition, added: true } => self.sheets.push(edition.clone()),
            Change::Sheet { edition, .. } => self.sheets.retain(|other| other != edition),
            Change::Audit { to, .. } => self.audit.clone_from(to),
            Change::Redact { identifiers, added: true } => identifiers.iter().for_each(|one| self.redactions.hold(one)),
            Change::Redact { identifiers, .. } => identifiers.iter().for_each(|one| self.redactions.remove(one)),
            Change::Labels { to, .. } => self.labels.clone_from(to),
            Change::Class { id, to, .. } => self.answer(*id, |answers| answers.class.clone_from(to)),
            Change::OfferedClass { class, added: true } => self.added_classes.push(class.clone()),
            Change::OfferedClass { class, added: false } => self.added_classes.retain(|other| other != class),
        }
    }

    fn answer(&mut self, id: RecordId, change: impl FnOnce(&mut Answers)) {
        let answers = Arc::make_mut(self.answers.entry(id).or_default());
        change(answers);
        if *answers == Answers::default() {
            self.answers.remove(&id);
        }
    }

    pub fn set_answers(&mut self, id: RecordId, new: Answers) {
        self.answer(id, |answers| *answers = new);
    }

    /// What is left without any verdict, tag or other answer.
    pub fn without_answers(&self) -> Self {
        let Self { decided, bulk, tags, answers, .. } = Self::default();
        Self { decided, bulk, tags, answers, ..self.clone() }
    }

    pub fn answer_to(&self, id: RecordId) -> Answer {
        static NONE: LazyLock<Arc<Answers>> = LazyLock::new(Arc::default);
        Answer { verdict: self.verdict(id), answers: self.answers.get(&id).unwrap_or(&NONE).clone() }
    }

    pub fn with_verdict(&self, verdict: Verdict) -> RoaringBitmap {
        let ids = self.with_status(verdict.status);
        if verdict.bulk { ids & &self.bulk } else { ids - &self.bulk }
    }

    pub fn verdict(&self, id: RecordId) -> Verdict {
        let status = Status::ALL.into_iter().find(|&status| self.with_status(status).contains(id));
        Verdict::new(status.unwrap_or_default(), self.bulk.contains(id))
    }

    /// The ids with a status other than pending.
    pub fn with_status(&self, status: Status) -> &RoaringBitmap {
        &self.decided[status as usize]
    }

    /// The changes that give all of `ids` a verdict: one for each verdict they have now.
    pub fn verdict_changes(&self, ids: &RoaringBitmap, to: Verdict) -> Vec<Change> {
        let mut pending = ids.clone();
        let mut parts = Vec::new();
        for status in Status::ALL {
            let with_status = ids & self.with_status(status);
            pending -= &with_status;
            parts.push((&with_status & &self.bulk, Verdict::new(status, true)));
            parts.push((with_status - &self.bulk, Verdict::new(status, false)));
        }
        parts.push((pending, Verdict::default()));
        // A bulk verdict that only repeats a considered one leaves it standing.
        let differs = |from: &Verdict| from.status != to.status || (from.bulk && !to.bulk);
        let changed = parts.into_iter().filter(|(ids, from)| !ids.is_empty() && differs(from));
        changed
            .map(|(mut ids, from)| {
                ids.optimize();
                Change::Verdict { ids, from, to }
            })
            .collect()
    }

    /// For each item written by hand, the key of the file's row whose source it shares.
    pub fn sources_of_added(&self) -> BTreeMap<u64, Option<u64>> {
        let mut sources = BTreeMap::new();
        for added in &self.added {
            sources.insert(added.key, added.beside.and_then(|key| sources.get(&key).copied().unwrap_or(Some(key))));
        }
        sources
    }

    pub fn tags(&self) -> &BTreeMap<String, RoaringBitmap> {
        &self.tags
    }

    pub fn answers(&self, id: RecordId) -> Option<&Answers> {
        self.answers.get(&id).map(Arc::as_ref)
    }

    pub fn candidates(&self, id: RecordId) -> &[(Arc<Candidate>, Fate)] {
        self.candidates.get(&id).map_or(&[], Vec::as_slice)
    }

    pub fn dismissed(&self, id: RecordId) -> &[Span] {
        self.dismissed.get(&id).map_or(&[], Vec::as_slice)
    }

    pub fn all_answers(&self) -> impl Iterator<Item = (RecordId, &Answers)> {
        self.answers.iter().map(|(&id, answers)| (id, answers.as_ref()))
    }

    pub fn tags_of(&self, id: RecordId) -> impl Iterator<Item = &String> {
        self.tags.iter().filter(move |(_, ids)| ids.contains(id)).map(|(tag, _)| tag)
    }

    pub fn says_anything_of(&self, id: RecordId) -> bool {
        self.verdict(id).status != Status::Pending
            || self.answers.contains_key(&id)
            || self.tags_of(id).next().is_some()
    }

    /// Turns an item as the file has it into the item as reviewed.
    pub fn lay_over(&self, id: RecordId, item: &mut Item) {
        item.tags = self.tags_of(id).cloned().collect();
        self.answers(id).unwrap_or(&Answers::default()).lay_over(self.verdict(id), item);
    }
}
