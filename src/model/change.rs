//! What an action does to a review. Every change holds both sides, so it has an exact inverse.

use std::sync::Arc;

use roaring::RoaringBitmap;
use serde::{Deserialize, Serialize};

use super::{Candidate, Clock, Edition, Fate, Identifier, Prediction, Rewrite, Settlement, Span, Status};

/// An item's number within one review. It follows the item's content, not its row.
pub type RecordId = u32;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Verdict {
    pub status: Status,
    /// Given to a whole view at once, so nobody need have read the item.
    pub bulk: bool,
}

impl Verdict {
    pub fn new(status: Status, bulk: bool) -> Self {
        Self { status, bulk: bulk && status != Status::Pending }
    }

    /// All but pending, each in bulk and then not.
    pub fn given() -> impl Iterator<Item = Self> {
        Status::ALL.into_iter().skip(1).flat_map(|status| [true, false].map(|bulk| Self::new(status, bulk)))
    }
}

/// A random sample of some items, and the others that it speaks for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Audit {
    pub sample: RoaringBitmap,
    pub rest: RoaringBitmap,
}

/// An item written by hand.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Added {
    pub key: u64,
    /// The key of the row whose source it shares.
    pub beside: Option<u64>,
    /// A JSON object with empty texts.
    pub row: String,
}

/// The labels on offer, once the reviewer has changed them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct LabelSet {
    /// In the order of their digit keys.
    pub listed: Vec<String>,
    /// Labels of the file or preset that were renamed away.
    pub retired: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Change {
    Verdict { ids: RoaringBitmap, from: Verdict, to: Verdict },
    Rewrite { id: RecordId, name: Arc<str>, from: Rewrite, to: Rewrite },
    Spans { id: RecordId, removed: Vec<Span>, added: Vec<Span> },
    Tag { ids: RoaringBitmap, tag: String, added: bool },
    Comment { id: RecordId, from: Option<String>, to: Option<String> },
    Labels { from: LabelSet, to: LabelSet },
    Audit { from: Option<Arc<Audit>>, to: Option<Arc<Audit>> },
    // `None` leaves the file's class.
    Class { id: RecordId, from: Option<String>, to: Option<String> },
    OfferedClass { class: String, added: bool },
    // The prompt is for the log; the state does not keep it.
    Candidate { id: RecordId, candidate: Arc<Candidate>, prompt: String, added: bool },
    Fate { id: RecordId, position: usize, from: Fate, to: Fate },
    Item { item: Added, added: bool },
    Settle { id: RecordId, from: Option<Arc<Settlement>>, to: Option<Arc<Settlement>> },
    Sheet { edition: Edition, added: bool },
    // The changes beside it bring the reviewer's layer up to this clock.
    Adopt { from: Clock, to: Clock },
    Redact { identifiers: Vec<Identifier>, added: bool },
    Predict { id: RecordId, from: Option<Arc<Prediction>>, to: Option<Arc<Prediction>> },
    // A span that is not to be suggested again.
    Dismiss { id: RecordId, span: Span, added: bool },
}

impl Change {
    pub fn inverse(self) -> Self {
        match self {
            Self::Verdict { ids, from, to } => Self::Verdict { ids, from: to, to: from },
            Self::Rewrite { id, name, from, to } => Self::Rewrite { id, name, from: to, to: from },
            Self::Spans { id, removed, added } => Self::Spans { id, removed: added, added: removed },
            Self::Tag { ids, tag, added } => Self::Tag { ids, tag, added: !added },
            Self::Comment { id, from, to } => Self::Comment { id, from: to, to: from },
            Self::Audit { from, to } => Self::Audit { from: to, to: from },
            Self::Labels { from, to } => Self::Labels { from: to, to: from },
            Self::Class { id, from, to } => Self::Class { id, from: to, to: from },
            Self::OfferedClass { class, added } => Self::OfferedClass { class, added: !added },
            Self::Candidate { id, candidate, prompt, added } => {
                Self::Candidate { id, candidate, prompt, added: !added }
            }
            Self::Redact { identifiers, added } => Self::Redact { identifiers, added: !added },
            Self::Predict { id, from, to } => Self::Predict { id, from: to, to: from },
            Self::Dismiss { id, span, added } => Self::Dismiss { id, span, added: !added },
            Self::Item { item, added } => Self::Item { item, added: !added },
            Self::Settle { id, from, to } => Self::Settle { id, from: to, to: from },
            Self::Sheet { edition, added } => Self::Sheet { edition, added: !added },
            Self::Adopt { from, to } => Self::Adopt { from: to, to: from },
            Self::Fate { id, position, from, to } => Self::Fate { id, position, from: to, to: from },
        }
    }

    /// Whether it holds for every reviewer, and not only for its author.
    pub fn is_shared(&self) -> bool {
        use Change::*;
        match self {
            Verdict { .. }
            | Rewrite { .. }
            | Spans { .. }
            | Tag { .. }
            | Comment { .. }
            | Class { .. }
            | Dismiss { .. }
            | Settle { .. }
            | Adopt { .. }
            | Audit { .. } => false,
            Labels { .. }
            | OfferedClass { .. }
            | Candidate { .. }
            | Fate { .. }
            | Item { .. }
            | Redact { .. }
            | Predict { .. }
            | Sheet { .. } => true,
        }
    }

    /// Adds the items this change concerns to a set.
    pub fn add_ids_to(&self, set: &mut RoaringBitmap) {
        match self {
            Self::Verdict { ids, .. } | Self::Tag { ids, .. } => *set |= ids,
            Self::Candidate { id, .. }
            | Self::Fate { id, .. }
            | Self::Rewrite { id, .. }
            | Self::Spans { id, .. }
            | Self::Dismiss { id, .. }
            | Self::Settle { id, .. }
            | Self::Comment { id, .. }
            | Self::Class { id, .. } => {
                set.insert(*id);
            }
            Self::Audit { .. }
            | Self::Redact { .. }
            | Self::Predict { .. }
            | Self::Sheet { .. }
            | Self::Adopt { .. }
            | Self::Item { .. }
            | Self::Labels { .. }
            | Self::OfferedClass { .. } => {}
        }
    }
}

/// One thing a reviewer did: one transaction, one line of the log, one undo.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Action {
    /// In the past tense, and free of the dataset's text: `accepted 12 items`.
    pub summary: String,
    /// The item that undo returns to.
    pub focus: Option<RecordId>,
    pub changes: Vec<Change>,
}

impl Action {
    pub fn inverse(self) -> Self {
        Self { changes: self.changes.into_iter().rev().map(Change::inverse).collect(), ..self }
    }
}
