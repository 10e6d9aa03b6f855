//! Auditing a view: read a random sample, hear the defect rate, and perhaps accept the rest.

use crate::error::{Error, Result};
use crate::model::Status;
use crate::text::phrase::counted;
use crate::tui::app::{App, Mode};
use crate::tui::dialog::Prompt;
use crate::tui::editor::Editor;

/// The fewest that can show a defect rate of 6% or less.
const USUAL_SIZE: &str = "60";

/// Goes on with an unfinished audit, or starts one.
pub fn audit(app: &mut App) -> Result<()> {
    match app.review.audit_progress().filter(|result| !result.is_complete()) {
        Some(result) if !app.view.is_filtered() => {
            show_sample(app, format!("going on with the audit: {}; :new-audit starts another", result.describe()))
        }
        _ if app.view.query.source.starts_with("is:sampled") && app.review.audit_progress().is_some() => {
            app.say(app.review.audit_progress().map_or(String::new(), |result| result.describe()));
            app.conclude_audit();
            Ok(())
        }
        _ => new_audit(app),
    }
}

pub fn new_audit(app: &mut App) -> Result<()> {
    app.mode = Mode::Prompt(Prompt {
        label: "Audit this view. Sample size (and seed)",
        editor: Editor::suggesting(USUAL_SIZE),
        then: Box::new(|app, typed| {
            let numbers: Result<Vec<u64>, _> = typed.split_whitespace().map(str::parse).collect();
            let (size, seed) = match numbers.as_deref() {
                Ok(&[size]) => (size, 1),
                Ok(&[size, seed]) => (size, seed),
                _ => {
                    return Err(
                        Error::new(format!("\"{typed}\" is not a sample size")).hint("type a number, such as 60")
                    );
                }
            };
            let done = app.review.start_audit(&app.view.rows().collect::<Vec<_>>(), size as usize, seed)?;
            show_sample(
                app,
                done.map_or(String::new(), |done| format!("{}; decide each, and the result follows", done.summary)),
            )
        }),
    });
    Ok(())
}

fn show_sample(app: &mut App, message: String) -> Result<()> {
    app.apply_filter("is:sampled is:pending")?;
    app.say(message);
    Ok(())
}

impl App {
    /// States the result when the last sampled item has just been decided.
    pub fn conclude_audit(&mut self) {
        let is_complete = self.review.audit_progress().is_some_and(|result| result.is_complete());
        let Some(result) = is_complete.then(|| self.review.audit_result()).flatten() else { return };
        let finding = result.describe();
        self.say(finding.clone());
        if !result.rest.is_empty() {
            self.offer_batch(result.rest, Status::Accepted, move |count| {
                format!("{finding}. Accept the other {}", counted(count, "item"))
            });
        }
    }
}
