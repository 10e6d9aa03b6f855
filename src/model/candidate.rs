//! New text that a model offers for an item. It replaces nothing until someone takes it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Item;
use crate::hash;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Candidate {
    /// The name of each text it would replace, and its new content.
    pub texts: Vec<(Arc<str>, String)>,
    /// [`Item::text_hash`] when the model was asked.
    pub based_on: u64,
    pub note: Option<String>,
    pub model: String,
    pub prompt_tokens: Option<u64>,
    pub completion_tokens: Option<u64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Fate {
    #[default]
    Waiting,
    Taken,
    Dropped,
}

impl Candidate {
    /// Whether the item has been edited since the model was asked.
    pub fn is_stale(&self, item: &Item) -> bool {
        self.based_on != item.text_hash()
    }
}

impl Item {
    pub fn text_hash(&self) -> u64 {
        let reviewed = self.kept_texts().filter(|text| text.role != super::Role::Meta);
        reviewed.fold(0, |hash, text| hash::seeded(text.text.as_bytes(), hash))
    }
}
