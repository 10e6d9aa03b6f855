//! Settling a dispute. A text that several items share, such as a note, is settled for all of them at once.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::dataset::Row;
use crate::error::Result;
use crate::model::{Answer, Change, Item, Settlement, Status, Verdict};
use crate::review::{Done, Review, Snapshot};
use crate::text::Offsets;
use crate::text::diff::Diff;
use crate::text::phrase::counted;

/// Texts by name, as they are to read.
type Wordings = Vec<(Arc<str>, String)>;

/// Gives an item these texts, and moves its spans with them. Returns whether any differed.
fn reword(item: &mut Item, wordings: &Wordings) -> bool {
    let mut differed = false;
    for (name, new) in wordings {
        let Some(text) = item.texts.iter_mut().find(|text| text.name == *name && text.text != *new) else { continue };
        let old = std::mem::replace(&mut text.text, new.clone());
        let (diff, from, to) = (Diff::new(&old, new), Offsets::new(&old), Offsets::new(new));
        let spans = std::mem::take(&mut item.spans).into_iter();
        item.spans = spans
            .filter_map(|span| if span.within == *name { span.followed(&diff, &from, &to) } else { Some(span) })
            .collect();
        text.original.get_or_insert_with(|| old.clone());
        differed = true;
    }
    differed
}

impl Snapshot {
    /// The changes that make `wanted` my answer, standing for those of the present answers that `is_seen`.
    fn settling(&self, row: Row, wanted: &Item, is_seen: impl Fn(&Answer) -> bool) -> Result<Vec<Change>> {
        let (id, own) = (self.id(row), self.state.answer_to(self.id(row)));
        let mut settled = Vec::new();
        for (name, answer) in self.answers_to(row).into_iter().filter(|(_, answer)| is_seen(answer)) {
            settled.push(answer.fingerprint_by(name));
            settled.extend(answer.answers.settlement.iter().flat_map(|earlier| &earlier.settled));
        }
        settled.sort_unstable();
        settled.dedup();
        let from = own.answers.settlement.clone();
        let to = Some(Arc::new(Settlement { settled, independent: own.independent() }));
        let mut changes = self.changes_to_become(row, wanted)?;
        changes.extend(self.state.verdict_changes(&[id].into(), wanted.verdict));
        changes.push(Change::Settle { id, from, to });
        Ok(changes)
    }

    /// How each shared text that someone edited is to read, for every item that has it: as already settled on
    /// another of them, or else as `taken` has it.
    fn shared_wordings(&self, row: Row, taken: &Item) -> Result<BTreeMap<Row, Wordings>> {
        let (answers, mut all) = (self.answers_to(row), BTreeMap::<Row, Wordings>::new());
        let is_edited = |name: &str| answers.iter().any(|(_, answer)| answer.answers.rewrites.contains_key(name));
        for text in taken.texts.iter().filter(|text| is_edited(&text.name)) {
            let sharing = self.rows_sharing(row, text);
            let settled = sharing.iter().filter(|&&other| other != row).find_map(|&other| {
                let is_settled = self.standing_answers(other).iter().any(|(_, one)| one.answers.settlement.is_some());
                Some((other, self.agreed_answer(other).filter(|_| is_settled)?))
            });
            let settled = settled.map(|(other, answer)| self.item_with(other, &answer)).transpose()?;
            let wording = &settled.as_ref().and_then(|item| item.text(&text.name)).unwrap_or(text).text;
            sharing
                .into_iter()
                .for_each(|other| all.entry(other).or_default().push((text.name.clone(), wording.clone())));
        }
        Ok(all)
    }

    /// The team's answer on these texts, if someone gave theirs on another wording and nothing else divides them.
    fn agreed_once_reworded(&self, row: Row, wordings: &Wordings) -> Result<Option<Item>> {
        let (mut items, mut differed) = (Vec::new(), false);
        for (_, answer) in self.standing_answers(row) {
            let mut item = self.item_with(row, &answer)?;
            differed |= reword(&mut item, wordings);
            items.push(item);
        }
        // An edit reaches every item that shares the text, so there it is no answer without a verdict.
        let is_bystander = |item: &Item| {
            let mut blank = self.item_with(row, &Answer::default()).unwrap_or_default();
            reword(&mut blank, wordings);
            item.verdict.status == Status::Pending && item.reads_like(&blank)
        };
        items.retain(|item| !is_bystander(item));
        items.sort_by_key(|item| (item.verdict.status == Status::Pending, item.verdict.bulk));
        let agrees = |first: &&Item| {
            let statuses = [first.verdict.status, Status::Pending];
            items.iter().all(|other| statuses.contains(&other.verdict.status) && other.reads_like(first))
        };
        Ok(items.first().filter(|_| differed).filter(agrees).cloned())
    }
}

impl Review {
    /// Makes one of the answers mine, and lets it stand for all that were `seen`. Later corrections do too.
    pub fn settle_dispute(&mut self, row: Row, whose: &str, taken: &Answer, seen: &[Answer]) -> Result<Option<Done>> {
        self.act(|now| {
            let mut wanted = now.item_with(row, taken)?;
            let status = Some(taken.verdict.status).filter(|&status| status != Status::Pending);
            wanted.verdict = Verdict::new(status.unwrap_or(Status::Accepted), false);
            let mut wordings = now.shared_wordings(row, &wanted)?;
            let is_moved = reword(&mut wanted, &wordings.remove(&row).unwrap_or_default());
            let is_seen = |answer: &Answer| seen.iter().any(|one| one.fingerprint() == answer.fingerprint());
            let mut changes = now.settling(row, &wanted, is_seen)?;
            let labels = wanted.spans.iter().map(|span| &span.label);
            changes.extend(
                now.listing(labels.filter(|&label| wanted.own_label.as_ref() != Some(label)).map(String::as_str)),
            );
            let mut followers = 0;
            for (&other, wordings) in &wordings {
                if let Some(agreed) = now.agreed_once_reworded(other, wordings)? {
                    changes.extend(now.settling(other, &agreed, |_| true)?);
                    followers += 1;
                } else if now.verdict(other).status == Status::Pending && now.is_edited(other) {
                    // My own edit, if it lost, must not come back with the next item that I accept.
                    let mut own = now.item(other)?;
                    reword(&mut own, wordings);
                    changes.extend(now.changes_to_become(other, &own)?);
                }
            }
            let mut action = now.action_on(row, &format!("took {whose}'s answer for"), changes);
            if is_moved {
                action.summary += ", on the shared text as already settled";
            }
            if followers > 0 {
                action.summary += &format!(", and its text for {}", counted(followers, "other item"));
            }
            Ok(action)
        })
    }
}
