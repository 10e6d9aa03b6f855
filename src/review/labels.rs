//! The labels on offer.

use super::Snapshot;
use crate::model::{Change, LabelSet};

impl Snapshot {
    /// In the order of their digit keys, which new labels never disturb.
    pub fn labels(&self) -> Vec<String> {
        let LabelSet { listed, retired } = &self.state.labels;
        let mut labels = listed.clone();
        for label in self.schema().labels.iter().chain(&self.index.labels) {
            if !labels.contains(label) && !retired.contains(label) {
                labels.push(label.clone());
            }
        }
        labels
    }

    /// The change that puts a label on offer, if it is not.
    pub(super) fn listing(&self, label: &str) -> Option<Change> {
        let (from, mut listed) = (self.state.labels.clone(), self.labels());
        listed.iter().all(|known| known != label).then(|| {
            listed.push(label.to_owned());
            Change::Labels { to: LabelSet { listed, retired: from.retired.clone() }, from }
        })
    }
}
