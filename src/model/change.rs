//! What an action does to a review. Every change holds both sides, so it has an exact inverse.

use std::sync::Arc;

use roaring::RoaringBitmap;
use serde::{Deserialize, Serialize};

use super::{Candidate, Fate, Identifier, Prediction, Span, Status};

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
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rewrite {
    /// `None` leaves the file's text.
    pub text: Option<String>,
    pub removed: bool,
}

/// A random sample of some items, and the others that it speaks for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Audit {
    pub sample: RoaringBitmap,
    pub rest: RoaringBitmap,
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
    // An item written by hand: its key, and its row as a JSON object.
    Item { key: u64, row: String, added: bool },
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
            Self::Item { key, row, added } => Self::Item { key, row, added: !added },
            Self::Fate { id, position, from, to } => Self::Fate { id, position, from: to, to: from },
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
            | Self::Comment { id, .. }
            | Self::Class { id, .. } => {
                set.insert(*id);
            }
            Self::Audit { .. }
            | Self::Redact { .. }
            | Self::Predict { .. }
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
