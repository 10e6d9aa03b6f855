//! Exporting from the reviewer.

use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::export::{self, Request};
use crate::model::Status;
use crate::query::Query;
use crate::tui::app::{App, Mode};
use crate::tui::command::{Context, Topic, command};
use crate::tui::dialog::{Confirm, Prompt};
use crate::tui::editor::Editor;
use crate::tui::jobs::Kind;

pub const EXPORTING: Topic = Topic {
    title: "Exporting",
    context: Context::Browse,
    commands: &[
        command("export", "X", "write the accepted items to a file; its extension sets the format", |app| {
            ask(app, false)
        })
        .on_whole_view(),
        command("export-view", "", "the same, for the accepted items in the view", |app| ask(app, true))
            .on_whole_view(),
    ],
};

fn ask(app: &mut App, view_only: bool) -> Result<()> {
    let input = app.review.dataset.path();
    let suggested = input.with_extension("reviewed").with_added_extension(input.extension().unwrap_or_default());
    app.mode = Mode::Prompt(Prompt {
        label: "Export to",
        editor: Editor::suggesting(&suggested.to_string_lossy()),
        then: Box::new(move |app, typed| {
            let out = app.settings.expand_home(typed.trim());
            if out.as_os_str().is_empty() {
                return Err(Error::new("the export needs a file name").hint("type one such as reviewed.jsonl"));
            }
            export::check_destination(&app.review, &app.review.options().review_path(), &out)?;
            match Path::exists(&out) {
                true => {
                    let question = format!("{} exists. Replace it?", out.display());
                    app.mode =
                        Mode::Confirm(Confirm { question, then: Box::new(move |app, ()| start(app, out, view_only)) });
                    Ok(())
                }
                false => start(app, out, view_only),
            }
        }),
    });
    Ok(())
}

fn start(app: &mut App, out: PathBuf, view_only: bool) -> Result<()> {
    let review = app.review.snapshot();
    let is_wanted =
        |&row: &_| review.verdict(row).status == Status::Accepted && (!view_only || app.view.position(row).is_some());
    let rows = review.rows().filter(is_wanted).collect();
    let request = Request {
        out: Some(out),
        format: None,
        query: Query::everything(),
        review_path: app.review.options().review_path(),
    };
    app.jobs.start(
        Kind::Task,
        "exporting",
        move |job| export::export_rows(&review, &request, rows, &mut std::io::sink(), &job.progress),
        |app, report| report.map(|report| app.say(report.lines().join("; "))),
    );
    Ok(())
}
