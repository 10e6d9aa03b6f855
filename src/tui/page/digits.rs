//! What the keys 1 to 9 do on this item.

use super::Page;
use crate::dataset::Row;
use crate::review::Snapshot;

/// What a digit key stands for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Digit {
    Label(String),
    Class(String),
    Feature(Row),
}

impl Digit {
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Label(name) | Self::Class(name) => Some(name),
            Self::Feature(_) => None,
        }
    }
}

impl Page {
    /// The dataset's main question has the first digits.
    pub(super) fn digits(&self, review: &Snapshot) -> Vec<Digit> {
        let mut digits: Vec<Digit> = self.features.iter().map(|(row, _)| Digit::Feature(*row)).collect();
        let labels = self.labels.iter().cloned().map(Digit::Label);
        let classes = review.classes().into_iter().filter(|_| review.schema().risk.is_none()).map(Digit::Class);
        digits.extend::<Vec<_>>(if review.schema().asks_spans {
            labels.chain(classes).collect()
        } else {
            classes.chain(labels).collect()
        });
        digits.truncate(9);
        digits
    }
}
