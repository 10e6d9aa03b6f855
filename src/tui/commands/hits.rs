//! A list of places in their context, of which some can be dropped before the rest are changed.

use super::dialogs;
use crate::dataset::Row;
use crate::error::Result;
use crate::progress::Progress;
use crate::review::{Excerpt, Plan, Snapshot};
use crate::tui::app::{App, Mode};
use crate::tui::command::{Context, PINNED, Topic, command};

pub const IN_THE_HITS: Topic = Topic {
    title: "In the list of hits",
    context: Context::Hits,
    commands: &[
        command("apply-hits", "enter y", "mark or replace the hits that are ticked, as one step", apply)
            .bar(0, "apply ticked"),
        command("toggle-hit", "space x", "drop the hit, or take it back", toggle).bar(1, "drop"),
        command("toggle-hits", "a", "tick all, or none", toggle_all).bar(3, "all or none"),
        command("hit-down", "j down", "next hit", |app| app.step_hits(1)).bar(2, "next"),
        command("hit-up", "k up", "previous hit", |app| app.step_hits(-1)),
        command("hits-down", "pagedown ctrl-d", "down ten", |app| app.step_hits(10)),
        command("hits-up", "pageup ctrl-u", "up ten", |app| app.step_hits(-10)),
        command("cancel", "esc q n", "change nothing", dialogs::cancel).bar(PINNED, "cancel"),
    ],
};

pub struct HitLine {
    pub row: Row,
    pub excerpt: Excerpt,
    /// What is to replace the hit.
    pub new: Option<String>,
    pub remark: Option<&'static str>,
    pub ticked: bool,
}

/// Given the positions of the ticked lines.
type Planner = dyn Fn(&Snapshot, &[usize], &Progress) -> Result<Plan> + Send + Sync;

pub struct Hits {
    pub title: String,
    /// The label whose colour the hits take.
    pub label: Option<String>,
    pub lines: Vec<HitLine>,
    pub selected: usize,
    pub plan: std::sync::Arc<Planner>,
}

impl App {
    pub fn step_hits(&mut self, by: isize) -> Result<()> {
        if let Mode::Hits(found) = &mut self.mode {
            found.selected = found.selected.saturating_add_signed(by).min(found.lines.len() - 1);
        }
        Ok(())
    }
}

fn toggle(app: &mut App) -> Result<()> {
    if let Mode::Hits(found) = &mut app.mode {
        found.lines[found.selected].ticked ^= true;
    }
    app.step_hits(1)
}

fn toggle_all(app: &mut App) -> Result<()> {
    if let Mode::Hits(found) = &mut app.mode {
        let ticked = found.lines.iter().any(|line| !line.ticked);
        found.lines.iter_mut().for_each(|line| line.ticked = ticked);
    }
    Ok(())
}

/// The list stays if this fails, so that the hit at fault can be dropped.
fn apply(app: &mut App) -> Result<()> {
    let Mode::Hits(found) = &app.mode else { return Ok(()) };
    let ticked: Vec<usize> = (0..found.lines.len()).filter(|&position| found.lines[position].ticked).collect();
    let plan = found.plan.clone();
    app.start_task(
        "applying",
        move |review, progress| plan(&review, &ticked, progress),
        |app, plan| {
            let done = app.review.carry_out(plan)?;
            app.leave_mode();
            app.list.titles.clear();
            app.say(done.map_or("nothing changed".into(), |done| format!("{}; u undoes them all", done.summary)));
            Ok(())
        },
    );
    Ok(())
}
