//! Tags and comments.

use std::time::Instant;

use crate::error::Result;
use crate::review::Draft;
use crate::text::phrase::{counted, number};
use crate::tui::app::{App, Mode};
use crate::tui::command::{Context, Topic, command};
use crate::tui::dialog::{Choice, Picker, Prompt};
use crate::tui::editor::Editor;

use super::edit::DRAFT_DELAY;
use super::verdicts::has_item;

const COMMENT: &str = "Comment";

/// Offered after the tags in use, so that the usual reasons are spelled one way.
const COMMON_TAGS: [&str; 6] = ["wrong", "unsupported", "incomplete", "vague", "duplicate", "unsafe"];

pub const NOTES: Topic = Topic {
    title: "Tags and comments",
    context: Context::Browse,
    commands: &[
        command("tag", "t", "add a tag, such as a reason to reject, or take one off", tag)
            .bar_when(11, "tag", has_item),
        command("comment", "c", "write or change the comment", comment).bar_when(12, "comment", has_item),
    ],
};

fn tag(app: &mut App) -> Result<()> {
    let rows = app.targets()?;
    let mut tags = app.review.tag_counts();
    let unused: Vec<_> = COMMON_TAGS
        .iter()
        .filter(|common| tags.iter().all(|(tag, _)| tag != *common))
        .map(|tag| (tag.to_string(), 0))
        .collect();
    tags.extend(unused);
    let on_all = |tag: &String| {
        app.review.state.tags().get(tag).is_some_and(|ids| rows.iter().all(|&row| ids.contains(app.review.id(row))))
    };
    let choices = tags.into_iter().map(|(name, count)| Choice {
        detail: if on_all(&name) { "✓ take it off" } else { "" }.into(),
        aside: if count > 0 { number(count) } else { String::new() },
        name,
    });
    let title = if rows.len() > 1 { format!("Tag {}", counted(rows.len(), "item")) } else { "Tag".into() };
    let choices = choices.collect();
    let then = move |app: &mut App, tag: String| {
        app.review.toggle_tag(&rows, &tag).map(|done| app.tell(done, "nothing changed"))
    };
    app.mode = Mode::Pick(Picker::new(title, choices, |_| Some("new tag"), Box::new(then)));
    Ok(())
}

fn comment(app: &mut App) -> Result<()> {
    app.write_comment(None)
}

/// The comment being typed.
pub struct Commenting {
    key: u64,
    pub draft_due: Option<Instant>,
}

impl App {
    /// Opens the current item's comment, or a `draft` of it.
    pub fn write_comment(&mut self, draft: Option<&str>) -> Result<()> {
        let page = self.page()?;
        let (row, key) = (page.row, page.key);
        let mut editor = Editor::one_line(page.item.comment.as_deref().unwrap_or(""));
        draft.into_iter().for_each(|draft| editor.replace_all(draft));
        let then = move |app: &mut App, comment: String| {
            let done = app.review.comment(row, &comment).inspect_err(|_| {
                // What cannot be saved stays in the prompt.
                if app.review.row_with_key(key) == Some(row) {
                    app.write_comment(Some(&comment)).ok();
                }
            })?;
            app.tell(done, "the comment is unchanged");
            Ok(())
        };
        self.mode = Mode::Prompt(Prompt { label: COMMENT, editor, then: Box::new(then) });
        self.commenting = Some(Commenting { key, draft_due: draft.map(|_| Instant::now() + DRAFT_DELAY) });
        Ok(())
    }

    fn comment_editor(&self) -> Option<&Editor> {
        if let Mode::Prompt(Prompt { label: COMMENT, editor, .. }) = &self.mode { Some(editor) } else { None }
    }

    /// After each key: a draft falls due while the prompt is open, and goes when it has closed.
    pub fn follow_comment(&mut self) -> Result<()> {
        let is_open = self.comment_editor().is_some();
        match &mut self.commenting {
            Some(commenting) if is_open => {
                commenting.draft_due.get_or_insert_with(|| Instant::now() + DRAFT_DELAY);
                Ok(())
            }
            _ => self.save_comment_draft(),
        }
    }

    pub fn save_comment_draft(&mut self) -> Result<()> {
        let Some(Commenting { key, .. }) = self.commenting.take() else { return Ok(()) };
        self.commenting = self.comment_editor().map(|_| Commenting { key, draft_due: None });
        let typed = self.comment_editor().filter(|editor| editor.is_modified()).map(|editor| editor.text().to_owned());
        let draft = typed.map(|text| Draft { key, name: Draft::COMMENT.into(), text, candidate: None });
        self.review.set_draft(key, Draft::COMMENT, draft)
    }
}
