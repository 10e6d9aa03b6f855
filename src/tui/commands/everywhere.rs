//! `*`: a span's text everywhere, previewed before it is marked.

use super::dialogs;
use super::spans::has_span;
use crate::error::Result;
use crate::model::{Span, Status};
use crate::review::Hit;
use crate::text::layout::excerpt;
use crate::tui::app::{App, Mode};
use crate::tui::command::{Context, PINNED, Topic, command};
use crate::tui::jobs::Kind;

pub const EVERYWHERE: Topic = Topic {
    title: "Marking everywhere",
    context: Context::Browse,
    commands: &[command("everywhere", "*", "find the current span's text everywhere and offer to mark it", find)
        .on_whole_view()
        .bar_when(8, "everywhere", has_span)],
};

pub const IN_THE_HITS: Topic = Topic {
    title: "In the list of hits",
    context: Context::Hits,
    commands: &[
        command("mark-hits", "enter y", "mark the hits that are ticked, as one step", mark).bar(0, "mark ticked"),
        command("toggle-hit", "space x", "drop the hit, or take it back", toggle).bar(1, "drop"),
        command("toggle-hits", "a", "tick all, or none", toggle_all).bar(3, "all or none"),
        command("hit-down", "j down", "next hit", |app| app.step_hits(1)).bar(2, "next"),
        command("hit-up", "k up", "previous hit", |app| app.step_hits(-1)),
        command("hits-down", "pagedown ctrl-d", "down ten", |app| app.step_hits(10)),
        command("hits-up", "pageup ctrl-u", "up ten", |app| app.step_hits(-10)),
        command("cancel", "esc q n", "mark none", dialogs::cancel).bar(PINNED, "cancel"),
    ],
};

pub struct Hits {
    pub span: Span,
    /// Each with whether it is to be marked.
    pub hits: Vec<(Hit, bool)>,
    pub selected: usize,
}

impl App {
    pub fn step_hits(&mut self, by: isize) -> Result<()> {
        if let Mode::Hits(found) = &mut self.mode {
            found.selected = found.selected.saturating_add_signed(by).min(found.hits.len() - 1);
        }
        Ok(())
    }
}

fn find(app: &mut App) -> Result<()> {
    let page = app.page()?;
    let (review, row, span) = (app.review.snapshot(), page.row, page.span_or_error()?.clone());
    let wanted = span.clone();
    app.jobs.start(
        Kind::Task,
        "finding",
        move |job| review.find_everywhere(row, &wanted, &job.progress),
        |app, hits| {
            let is_wanted = |hit: &Hit| !hit.overlaps && app.review.verdict(hit.row).status != Status::Rejected;
            let hits: Vec<(Hit, bool)> =
                hits?.into_iter().map(|hit| (is_wanted(&hit), hit)).map(|(ticked, hit)| (hit, ticked)).collect();
            match hits.is_empty() {
                true => app.say(format!("\"{}\" is marked wherever it occurs", excerpt(&span.quote, 40))),
                false => app.mode = Mode::Hits(Hits { span, hits, selected: 0 }),
            }
            Ok(())
        },
    );
    Ok(())
}

fn toggle(app: &mut App) -> Result<()> {
    if let Mode::Hits(found) = &mut app.mode {
        found.hits[found.selected].1 ^= true;
    }
    app.step_hits(1)
}

fn toggle_all(app: &mut App) -> Result<()> {
    if let Mode::Hits(found) = &mut app.mode {
        let ticked = found.hits.iter().any(|(_, ticked)| !ticked);
        found.hits.iter_mut().for_each(|hit| hit.1 = ticked);
    }
    Ok(())
}

fn mark(app: &mut App) -> Result<()> {
    let Mode::Hits(found) = &app.mode else { return Ok(()) };
    let ticked: Vec<Hit> = found.hits.iter().filter(|(_, ticked)| *ticked).map(|(hit, _)| hit.clone()).collect();
    let done = app.review.mark_hits(app.page()?.row, &ticked)?;
    app.leave_mode();
    app.say(done.map_or("marked nothing".into(), |done| format!("{}; u undoes them all", done.summary)));
    Ok(())
}
