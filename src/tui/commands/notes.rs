//! Tags and comments.

use crate::error::Result;
use crate::text::phrase::{counted, number};
use crate::tui::app::{App, Mode};
use crate::tui::command::{Context, Topic, command};
use crate::tui::dialog::{Choice, Picker, Prompt};
use crate::tui::editor::Editor;

use super::verdicts::has_item;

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
    let page = app.page()?;
    let row = page.row;
    app.mode = Mode::Prompt(Prompt {
        label: "Comment",
        editor: Editor::one_line(page.item.comment.as_deref().unwrap_or("")),
        then: Box::new(move |app, comment| {
            app.review.comment(row, &comment).map(|done| app.tell(done, "the comment is unchanged"))
        }),
    });
    Ok(())
}
