//! What the reviewer is typing, so that being killed does not lose it.

use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Review;
use crate::dataset::Row;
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

/// A text that was handed to the user's own editor.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct OutsideEdit {
    pub key: u64,
    pub name: Arc<str>,
    pub folder: PathBuf,
}

impl Review {
    /// Noted in the cache, so that it starts no review, and no review from elsewhere can name a folder.
    pub fn set_outside_edit(&mut self, edit: Option<&OutsideEdit>) {
        self.typing = edit.and_then(|edit| self.options.cache.hold(self.draft_lock(edit.key, &edit.name)));
        self.options.cache.save_bookmark(&self.outside_edit_name(), &edit);
    }

    /// One whose process was killed.
    pub fn abandoned_outside_edit(&self) -> Option<OutsideEdit> {
        let edit: OutsideEdit = self.options.cache.load_bookmark::<Option<_>>(&self.outside_edit_name())??;
        (!self.options.cache.is_held(self.draft_lock(edit.key, &edit.name))).then_some(edit)
    }

    fn outside_edit_name(&self) -> PathBuf {
        self.place_name().with_added_extension("editor")
    }

    /// Where the file has changed a draft's row, the draft goes to the row's new version.
    pub fn follow_changed_drafts(&mut self) -> Result<()> {
        for draft in self.abandoned_drafts()? {
            let Some(store) = self.store.as_ref().filter(|_| self.row_with_key(draft.key).is_none()) else { continue };
            let old = store.record_keys()?.iter().position(|key| *key == draft.key);
            let replaces_it =
                |&row: &Row| self.identities.earlier_versions(self.id(row)).any(|id| old == Some(id as usize));
            if let Some(key) = self.rows().find(replaces_it).map(|row| self.index.keys[row as usize]) {
                self.set_draft(key, &draft.name, Some(Draft { key, ..draft.clone() }))?;
                self.set_draft(draft.key, &draft.name, None)?;
            }
        }
        Ok(())
    }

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
