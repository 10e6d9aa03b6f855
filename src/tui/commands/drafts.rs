//! Keeping what is being typed on disk, and offering it again after a kill.

use std::time::Instant;

use super::outside_editor;
use crate::error::Result;
use crate::model::Text;
use crate::review::Draft;
use crate::text::line_ends::with_plain_line_ends;
use crate::tui::app::{App, Mode};

impl App {
    pub fn draft_due(&self) -> Option<Instant> {
        if let Mode::Edit(editing) = &self.mode { editing.draft_due } else { self.commenting.as_ref()?.draft_due }
    }

    pub fn save_draft_when_due(&mut self) -> Result<()> {
        if self.draft_due().is_some_and(|due| due <= Instant::now()) { self.save_draft() } else { Ok(()) }
    }

    pub fn save_draft(&mut self) -> Result<()> {
        self.save_comment_draft()?;
        let (Mode::Edit(editing), Some(page)) = (&mut self.mode, &self.page) else { return Ok(()) };
        (editing.drafted, editing.draft_due) = (editing.editor.text().to_owned(), None);
        let (key, name) = (page.key, page.focused().name.clone());
        let draft = Draft { key, name: name.clone(), text: editing.drafted.clone(), candidate: editing.candidate };
        self.review.set_draft(key, &name, editing.editor.is_modified().then_some(draft))
    }

    pub fn recover_draft(&mut self) -> Result<()> {
        outside_editor::recover(self)?;
        self.review.follow_changed_drafts()?;
        for draft in self.review.abandoned_drafts()? {
            let Some(row) = self.review.row_with_key(draft.key) else { continue };
            if &*draft.name == Draft::COMMENT && self.review.item(row)?.comment.as_deref() != Some(draft.text.trim()) {
                self.go_to(row);
                self.arrange()?;
                self.warn("recovered the comment you were writing: Enter saves it");
                return self.write_comment(Some(&draft.text));
            }
            let is_unsaved = |text: &Text| {
                text.name == draft.name && with_plain_line_ends(&text.text) != draft.text && !text.removed
            };
            let Some(text) = self.review.item(row)?.texts.iter().position(is_unsaved) else { continue };
            self.go_to(row);
            self.arrange()?;
            self.page_mut()?.focus = text;
            self.edit(Some(&draft.text))?;
            if let Mode::Edit(editing) = &mut self.mode {
                editing.candidate = draft.candidate;
            }
            self.warn("recovered the edit you were making: Ctrl+S saves it");
            break;
        }
        Ok(())
    }
}
