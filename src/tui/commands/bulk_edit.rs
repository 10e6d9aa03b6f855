//! Changing the text of many items at once: redacting and replacing.

use std::sync::Arc;

use super::hits::{HitLine, Hits};
use crate::checks::identifiers;
use crate::dataset::Row;
use crate::error::Result;
use crate::progress::Progress;
use crate::review::{Replacement, Snapshot};
use crate::text::layout::excerpt;
use crate::text::phrase::counted;
use crate::text::substitution::Substitution;
use crate::tui::app::{App, Mode};
use crate::tui::command::{Context, Topic, command};
use crate::tui::dialog::{Answered, Confirm, Prompt};
use crate::tui::editor::Editor;

pub const BULK_EDITING: Topic = Topic {
    title: "Redacting and replacing",
    context: Context::Browse,
    commands: &[
        command("redact", "", "replace the identifiers of the item or selection with placeholders", |app| {
            redact(app, app.targets()?)
        })
        .on_whole_view(),
        command("redact-view", "", "the same for every item in the view", |app| redact(app, app.view.rows().collect()))
            .on_whole_view(),
        command("replace", "", "replace a regex in the view or selection, after a preview", |app| {
            replace(app, Vec::new())
        })
        .on_whole_view(),
        command("replace-in-focused", "", "the same in the focused text's column, which may be the source", |app| {
            let page = app.page()?;
            let column = page.item.text(&page.focused().name).map(|text| text.column.to_string());
            replace(app, Vec::from_iter(column))
        })
        .on_whole_view(),
    ],
};

fn redact(app: &mut App, mut rows: Vec<Row>) -> Result<()> {
    rows.sort_unstable();
    let searched = counted(rows.len(), "item");
    app.start_task(
        "counting",
        move |review, progress| review.plan_redaction(&rows, identifiers, progress),
        move |app, plan| {
            if plan.is_empty() {
                app.say(format!("found no identifier in {searched}; names and addresses are not looked for"));
                return Ok(());
            }
            app.mode = Mode::Confirm(Confirm {
                question: format!("Redact {}?", plan.extent()),
                then: Box::new(move |app, ()| {
                    let done = app.review.redact(&plan)?;
                    app.selection.clear();
                    app.list.titles.clear();
                    app.say(done.map_or("nothing changed".into(), |done| format!("{}; u undoes it", done.summary)));
                    Ok(())
                }),
            });
            Ok(())
        },
    );
    Ok(())
}

/// Asks for a line until `read` takes it, so that a mistake can be corrected and need not be typed again.
fn ask<T: 'static>(
    app: &mut App,
    label: &'static str,
    typed: &str,
    read: impl Fn(&str) -> Result<T> + 'static,
    then: Answered<T>,
) {
    let answered = move |app: &mut App, typed: String| match read(&typed) {
        Ok(value) => then(app, value),
        Err(error) => {
            let again = move |app: &mut App, ()| {
                ask(app, label, &typed, read, then);
                Ok(())
            };
            app.mode = Mode::Confirm(Confirm {
                question: format!("{}. Correct it?", error.one_line()),
                then: Box::new(again),
            });
            Ok(())
        }
    };
    app.mode = Mode::Prompt(Prompt { label, editor: Editor::one_line(typed), then: Box::new(answered) });
}

fn replace(app: &mut App, within: Vec<String>) -> Result<()> {
    let ask_replacement = move |app: &mut App, regex: regex::Regex| {
        let pattern = excerpt(regex.as_str(), 40);
        let read = move |replacement: &str| Substitution::new(regex.clone(), replacement);
        let then = move |app: &mut App, substitution| preview(app, pattern, substitution, within);
        ask(app, "With ($1 is a group)", "", read, Box::new(then));
        Ok(())
    };
    ask(app, "Replace regex", "", Substitution::pattern, Box::new(ask_replacement));
    Ok(())
}

fn preview(app: &mut App, pattern: String, substitution: Substitution, within: Vec<String>) -> Result<()> {
    let rows = app.selection_or_view();
    let elsewhere = if within.is_empty() { "; :replace-in-focused reaches a source" } else { "" };
    app.start_task(
        "finding",
        move |review, progress| review.find_replacements(&rows, &substitution, &within, progress),
        move |app, found| {
            match found {
                found if found.is_empty() => app.say(format!("no match of /{pattern}/ would change{elsewhere}")),
                found => app.mode = Mode::Hits(listed(format!("Replace /{pattern}/"), found)),
            }
            Ok(())
        },
    );
    Ok(())
}

fn listed(title: String, found: Vec<Replacement>) -> Hits {
    let line = |one: &Replacement| HitLine {
        row: one.row,
        excerpt: one.excerpt.clone(),
        new: Some(one.new.clone()),
        remark: None,
        ticked: true,
    };
    let lines = found.iter().map(line).collect();
    let plan = move |review: &Snapshot, ticked: &[usize], progress: &Progress| {
        review.plan_replacing(ticked.iter().map(|&position| found[position].clone()).collect(), progress)
    };
    Hits { title, label: None, lines, selected: 0, plan: Arc::new(plan) }
}
