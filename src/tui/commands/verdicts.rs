//! Deciding: one item, a selection or the whole view, and taking it back.

use super::dataset_has;
use crate::dataset::Row;
use crate::error::{Error, Result};
use crate::model::{Item, Span, Status};
use crate::review::{Batch, Done, Review};
use crate::text::phrase::{counted, heading};
use crate::tui::app::{App, Mode};
use crate::tui::command::{Context, Topic, command};
use crate::tui::dialog::Confirm;
use crate::tui::page::Page;

/// The suggestions that accepting confirms, by item.
type Seen = [(Row, Vec<Span>)];

pub const DECIDING: Topic = Topic {
    title: "Deciding",
    context: Context::Browse,
    commands: &[
        command("accept", "a", "accept, with the suggestions on screen, then move on", |app| {
            decide(app, Status::Accepted)
        })
        .bar_when(1, "accept", has_item),
        command("reject", "r", "reject, then move on", |app| decide(app, Status::Rejected))
            .bar_when(1, "reject", has_item),
        command("flag", "f", "flag as unsure, then move on", |app| decide(app, Status::Flagged))
            .bar_when(10, "flag", has_item),
        command("accept-note", "N", "accept the note's pending features, then move to the next note", accept_note)
            .only_with(dataset_has::features)
            .bar_when(3, "accept note", |app| app.page.as_ref().is_some_and(|page| !page.features.is_empty())),
        command("reset", "x", "back to pending", |app| decide(app, Status::Pending)),
        command("select", "space", "select the item; a, r, f, x and t then act on the selection", select),
        command("accept-view", "A", "accept every pending item in the view", |app| decide_view(app, Status::Accepted))
            .on_whole_view()
            .bar_when(6, "accept all", is_filtered),
        command("reject-view", "R", "reject every pending item in the view", |app| decide_view(app, Status::Rejected))
            .on_whole_view()
            .bar_when(6, "reject all", is_filtered),
        command("undo", "u", "undo your last action", undo).bar(5, "undo"),
        command("redo", "U", "redo", redo),
    ],
};

pub fn has_item(app: &App) -> bool {
    app.page.is_some()
}

fn is_filtered(app: &App) -> bool {
    has_item(app) && app.view.is_filtered()
}

fn decide(app: &mut App, status: Status) -> Result<()> {
    let rows = app.targets()?;
    let was_auditing = app.review.audit_progress().is_some_and(|audit| !audit.is_complete());
    let moves_on = app.selection.is_empty() && status != Status::Pending;
    let next = app.position().and_then(|position| app.view.get(position + 1)).filter(|_| moves_on);
    let page = app.page.as_ref().filter(|_| moves_on && status == Status::Accepted);
    let seen = page.map_or(Vec::new(), |page| page.confirmable(&rows));
    let left = page.map_or(String::new(), |page| left_suggestions(page, &rows, &seen));
    let says_absent =
        app.review.schema().asks_spans && seen.is_empty() && page.is_some_and(|page| page.span_count() == 0);
    let is_unmarked = |row: &&Row| app.review.item(**row).is_ok_and(|item| !item.spans_answered);
    let marks_selection = status == Status::Accepted && !moves_on && app.review.schema().asks_spans;
    let unmarked = if marks_selection { rows.iter().filter(is_unmarked).count() } else { 0 };
    let done = decide_and_go(app, &rows, status, &seen, next)?;
    app.selection.clear();
    let mut message = done.map_or_else(|| format!("already {}", status.name()), |done| done.summary);
    if status == Status::Accepted && rows.iter().any(|&row| app.review.waiting_candidate(row).is_some()) {
        message += " without taking the candidate";
    }
    if says_absent {
        message += " with no span: recorded as absent";
    }
    if unmarked > 0 {
        message += &format!(", {unmarked} of them not annotated: recorded as absent");
    }
    message += &left;
    if moves_on && next.is_none() {
        message += if app.review.counts().pending == 0 {
            " · all done: type :export"
        } else {
            " · end of the view; n goes to the next pending item"
        };
    }
    app.say(message);
    if was_auditing {
        app.conclude_audit();
    }
    Ok(())
}

fn accept_note(app: &mut App) -> Result<()> {
    let page = app.page()?;
    if page.features.is_empty() {
        return Err(Error::new("this item is not one of a note's features").hint("a accepts it"));
    }
    let pending =
        page.features.iter().filter(|(_, item)| item.verdict.status == Status::Pending && item.unreadable.is_none());
    let rows: Vec<Row> = pending.clone().map(|(row, _)| *row).collect();
    let seen = page.confirmable(&rows);
    let is_absent = |(row, item): &&(Row, Item)| {
        item.spans.len() == page.suggested.count(*row) && seen.iter().all(|(other, _)| other != row)
    };
    let (absent, left) = (pending.filter(is_absent).count(), left_suggestions(page, &rows, &seen));
    let with =
        if seen.is_empty() { String::new() } else { format!(" with {}", counted(span_total(&seen), "suggestion")) };
    let done = decide_and_go(app, &rows, Status::Accepted, &seen, app.row_after_group())?;
    let noun = &app.review.schema().item_noun;
    app.say(done.map_or(format!("no {noun} was pending"), |_| {
        let absent = if absent > 0 { format!(", {absent} of them as absent") } else { String::new() };
        format!("accepted {}{with}{absent}{left}", counted(rows.len(), noun))
    }));
    Ok(())
}

fn span_total(seen: &Seen) -> usize {
    seen.iter().map(|(_, spans)| spans.len()).sum()
}

fn left_suggestions(page: &Page, rows: &[Row], seen: &Seen) -> String {
    let left = rows.iter().map(|&row| page.suggested.count(row)).sum::<usize>() - span_total(seen);
    let unseen: usize = rows.iter().map(|&row| page.suggested.unseen(row)).sum();
    let reasons = [(unseen, "never on screen"), (left - unseen, "overlapping a span")];
    let said = reasons.iter().filter(|(count, _)| *count > 0).map(|(count, why)| format!("{count} {why}"));
    if left == 0 { String::new() } else { format!("; left out {}", Vec::from_iter(said).join(" and ")) }
}

/// The place is stored with the verdict, so that a crash resumes after it.
fn decide_and_go(app: &mut App, rows: &[Row], status: Status, seen: &Seen, next: Option<Row>) -> Result<Option<Done>> {
    let here = app.row;
    next.into_iter().for_each(|row| app.go_to(row));
    let done = if seen.is_empty() { app.review.decide(rows, status) } else { app.review.accept_with(rows, seen) };
    done.inspect_err(|_| here.into_iter().for_each(|row| app.go_to(row)))
}

fn select(app: &mut App) -> Result<()> {
    let row = app.page()?.row;
    if !app.selection.remove(&row) {
        app.selection.insert(row);
    }
    app.say(format!("{} selected; a, r, f, x and t act on them, Esc clears", counted(app.selection.len(), "item")));
    Ok(())
}

fn decide_view(app: &mut App, status: Status) -> Result<()> {
    let rows = app.view.rows().filter(|&row| app.review.verdict(row).status == Status::Pending).collect();
    let among = match app.review.share() {
        _ if app.view.is_filtered() => format!("matching {}", app.view.query.source),
        Some(share) => format!("in {share}"),
        None => "in the whole file".into(),
    };
    app.offer_batch(rows, status, move |count| {
        format!("{} {} {among}", heading(imperative(status)), counted(count, "pending item"))
    });
    Ok(())
}

fn imperative(status: Status) -> &'static str {
    if status == Status::Accepted { "accept" } else { "reject" }
}

impl App {
    /// Freezes the set, then asks the `question` about its size.
    pub fn offer_batch(
        &mut self,
        mut rows: Vec<Row>,
        status: Status,
        question: impl FnOnce(usize) -> String + Send + 'static,
    ) {
        rows.sort_unstable();
        let then = |app: &mut App, batch: Batch| {
            confirm(app, question(batch.rows.len()), batch);
            Ok(())
        };
        self.start_task("counting", move |review, progress| review.batch(rows, status, progress), then);
    }
}

fn confirm(app: &mut App, question: String, batch: Batch) {
    let skipped = batch.skipped().map_or(String::new(), |skipped| format!(" ({skipped})"));
    if batch.rows.is_empty() {
        return app.say(format!("no pending item to {} in this view{skipped}", imperative(batch.status)));
    }
    app.mode = Mode::Confirm(Confirm {
        question: format!("{question}{skipped}?"),
        then: Box::new(move |app, ()| {
            let done = app.review.decide_in_bulk(&batch)?;
            app.say(done.map_or("nothing changed".into(), |done| format!("{}{skipped}; u undoes it", done.summary)));
            Ok(())
        }),
    });
}

pub fn undo(app: &mut App) -> Result<()> {
    replay(app, Review::undo, "undid", "nothing to undo")
}

pub fn redo(app: &mut App) -> Result<()> {
    replay(app, Review::redo, "redid", "nothing to redo")
}

fn replay(app: &mut App, run: fn(&mut Review) -> Result<Option<Done>>, verb: &str, otherwise: &str) -> Result<()> {
    let done = run(&mut app.review)?;
    app.follow_item_count();
    done.iter().filter_map(|done| done.row).for_each(|row| app.show(row));
    app.list.titles.clear();
    app.say(done.map_or(otherwise.into(), |done| format!("{verb}: {}", done.summary)));
    Ok(())
}
