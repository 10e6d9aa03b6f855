//! What the reviewer is typing, so that being killed does not lose it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Review;
use crate::error::Result;
use crate::hash;

const DRAFTS: &str = "drafts";

/// An edit that was neither saved nor discarded.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Draft {
    pub key: u64,
    pub name: Arc<str>,
    pub text: String,
    /// The candidate that it is an edit of.
    pub candidate: Option<usize>,
}

impl Draft {
    /// Stands for the item's comment where a text's name would be.
    pub const COMMENT: &str = "\0comment";
}

impl Review {
    /// This reviewer's, the latest first.
    pub fn drafts(&self) -> Result<Vec<Draft>> {
        let stored = self.store.as_ref().map(|store| store.setting(&self.drafts_name())).transpose()?;
        Ok(stored.flatten().unwrap_or_default())
    }

    /// Those that no running process is typing.
    pub fn abandoned_drafts(&self) -> Result<Vec<Draft>> {
        let mut drafts = self.drafts()?;
        drafts.retain(|draft| !self.options.cache.is_held(self.draft_lock(draft.key, &draft.name)));
        Ok(drafts)
    }

    fn drafts_name(&self) -> String {
        format!("{DRAFTS} {}", self.options.reviewer)
    }

    fn draft_lock(&self, key: u64, name: &str) -> u64 {
        let review = self.options.review_path();
        let folder = std::path::absolute(&review).and_then(|path| path.with_file_name("").canonicalize());
        hash::value(&(folder.ok(), review.file_name(), &self.options.reviewer, key, name))
    }

    /// Sets or clears the draft of one text, and leaves those that other processes are typing.
    pub fn set_draft(&mut self, key: u64, name: &str, draft: Option<Draft>) -> Result<()> {
        let lock = self.draft_lock(key, name);
        self.typing = draft.as_ref().and_then(|_| self.options.cache.hold(lock));
        let is_it = |other: &Draft| other.key == key && &*other.name == name;
        if self.drafts()?.into_iter().find(is_it) == draft || (draft.is_none() && self.options.cache.is_held(lock)) {
            return Ok(());
        }
        let setting = self.drafts_name();
        self.transaction(|_, store| {
            let others = store.setting::<Vec<Draft>>(&setting)?.into_iter().flatten().filter(|other| !is_it(other));
            store.set_setting(&setting, &draft.into_iter().chain(others).collect::<Vec<_>>())
        })
    }
}
