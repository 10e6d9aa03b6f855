//! Asking the model for a better item while the reviewer works on.

use std::sync::Arc;

use crate::dataset::Row;
use crate::error::{Error, ErrorKind, Result};
use crate::llm::Client;
use crate::model::Role;
use crate::regenerate::{Outcome, Plan, Request, Target, Wish};
use crate::review::Arrival;
use crate::tui::app::{App, Mode};
use crate::tui::command::{Context, Topic, command};
use crate::tui::dialog::{Answered, Confirm};
use crate::tui::editor::Editor;
use crate::tui::jobs::Kind;

pub const REGENERATING: Topic = Topic {
    title: "Regenerating",
    context: Context::Browse,
    commands: &[
        command("regenerate", "w", "ask the model for a better version, with an optional note", |app| ask(app, false))
            .bar_when(6, "regenerate", |app| {
                app.page.as_ref().is_some_and(|page| page.item.with_role(Role::Response).next().is_some())
            }),
        command("regenerate-view", "W", "the same for the selection, or every item in the view", |app| ask(app, true))
            .on_whole_view(),
        command("cancel-requests", "", "stop every request to the model", |app| {
            app.jobs.interrupt_where(|kind| matches!(kind, Kind::Reply(_) | Kind::Batch));
            Ok(())
        }),
    ],
};

pub const IN_THE_NOTE: Topic = Topic {
    title: "In the note to the model",
    context: Context::Note,
    commands: &[
        command("submit", "enter", "send it; the note may be empty", send).bar(0, "send"),
        command("redo-what", "tab", "redo the answer, the whole pair or the focused turn", next_target)
            .bar(1, "answer or pair"),
        command("cancel", "esc", "cancel", super::dialogs::cancel).bar(2, "cancel"),
    ],
};

pub struct Asking {
    pub editor: Editor,
    /// The first is the one chosen.
    targets: Vec<Target>,
    is_batch: bool,
}

impl Asking {
    pub fn label(&self) -> String {
        let what = match (self.targets[0], self.is_batch) {
            (Target::Answer, false) => "the answer".into(),
            (Target::Answer, true) => "each answer".into(),
            (Target::Pair, false) => "the whole pair".into(),
            (Target::Pair, true) => "each whole pair".into(),
            (Target::Turn(index), _) => format!("turn {}", index + 1),
        };
        format!("Redo {what}. Note to the model")
    }
}

/// A reply that is still arriving.
pub struct Stream {
    pub names: Vec<Arc<str>>,
    pub text: String,
}

fn ask(app: &mut App, is_batch: bool) -> Result<()> {
    app.settings.model.endpoint.as_ref().map_err(Clone::clone)?;
    let page = app.page()?;
    let mut targets = vec![Target::Answer, Target::Pair];
    let is_last_answer = page.item.with_role(Role::Response).next_back() == Some(page.focused());
    if let Some(turn) = page.focused().turn.as_ref().filter(|_| !is_batch && !is_last_answer) {
        targets.insert(0, Target::Turn(turn.index));
    }
    if !is_batch {
        page.workable()?;
        Request::new(&app.review, page.row, &page.item, &Wish { target: targets[0], note: None })?;
    }
    let last_note = app.review.candidates(page.row).last().and_then(|(candidate, _)| candidate.note.as_deref());
    app.mode = Mode::Ask(Asking {
        editor: Editor::suggesting(last_note.filter(|_| !is_batch).unwrap_or("")),
        targets,
        is_batch,
    });
    Ok(())
}

fn next_target(app: &mut App) -> Result<()> {
    if let Mode::Ask(asking) = &mut app.mode {
        asking.targets.rotate_left(1);
    }
    Ok(())
}

fn send(app: &mut App) -> Result<()> {
    let Mode::Ask(asking) = app.leave_mode() else { return Ok(()) };
    let wish = Wish { target: asking.targets[0], note: Some(asking.editor.text().to_owned()) };
    if asking.is_batch {
        return plan_batch(app, wish);
    }
    // The page's item has suggestions among its spans, which the model would take for the reviewer's.
    let row = app.page()?.row;
    let request = Request::new(&app.review, row, &app.review.item(row)?, &wish)?;
    with_client(app, Box::new(|app, client| stream(app, client, request)))
}

/// Goes on once the host is this machine or the user has said yes to it.
fn with_client(app: &mut App, then: Answered<Client>) -> Result<()> {
    let endpoint = app.settings.model.endpoint.clone()?;
    let host = app.settings.model.consent.needed_for(&endpoint);
    let connect = move |app: &mut App| {
        // Replies cost money, so first make sure that they can be stored.
        app.review.start()?;
        then(app, Client::new(&endpoint, &app.settings.model.consent)?)
    };
    let Some(host) = host else { return connect(app) };
    app.mode = Mode::Confirm(Confirm {
        question: format!("This sends your data off this machine, to {host}. Allow that from now on?"),
        then: Box::new(move |app, ()| app.settings.model.consent.grant(&host).and_then(|()| connect(app))),
    });
    Ok(())
}

fn stream(app: &mut App, client: Client, request: Request) -> Result<()> {
    let key = app.review.index.keys[request.row as usize];
    app.streams.insert(key, Stream { names: request.names.clone(), text: String::new() });
    app.say("asking the model; you can go on working, and Esc on this item cancels");
    app.jobs.start(
        Kind::Reply(key),
        "asking",
        move |job| {
            let mut show = |text: &str| {
                let text = text.to_owned();
                job.send(move |app| {
                    app.streams.entry(key).and_modify(|stream| stream.text = text);
                    Ok(())
                });
            };
            let place = format!("item {}", request.row + 1);
            let reply = client.complete(&request.prompt, &job.progress, &mut show).map_err(Error::from);
            reply.and_then(|reply| request.answered(reply)).map_err(|error| error.at(place))
        },
        move |app, arrival| {
            app.streams.remove(&key);
            let row = store(app, arrival?)?;
            app.say(match row == app.row {
                true => "y takes the candidate, Y edits it, z drops it, w asks again".into(),
                false => format!("a candidate is waiting on item {}", row.map_or(0, |row| row + 1)),
            });
            Ok(())
        },
    );
    Ok(())
}

fn store(app: &mut App, arrival: Arrival) -> Result<Option<Row>> {
    Ok(app.review.add_candidate(arrival)?.and_then(|done| done.row))
}

fn plan_batch(app: &mut App, wish: Wish) -> Result<()> {
    if app.jobs.is_running(Kind::Batch) {
        return Err(Error::new("a batch is running already").hint(":cancel-requests stops it"));
    }
    let rows = app.selection_or_view();
    app.start_task(
        "estimating",
        move |review, progress| Plan::new(review, &rows, wish, progress),
        |app, plan| {
            let endpoint = app.settings.model.endpoint.clone()?;
            if plan.rows.is_empty() {
                app.say(plan.describe());
                return Ok(());
            }
            app.mode = Mode::Confirm(Confirm {
                question: format!("Send {} to {} at {}?", plan.describe(), endpoint.model(), endpoint.host()),
                then: Box::new(|app, ()| with_client(app, Box::new(|app, client| run_batch(app, client, plan)))),
            });
            Ok(())
        },
    );
    Ok(())
}

fn run_batch(app: &mut App, client: Client, plan: Plan) -> Result<()> {
    let concurrency = app.settings.model.concurrency;
    app.selection.clear();
    app.say("regenerating; you can go on working, and :cancel-requests stops it");
    app.jobs.start(
        Kind::Batch,
        "regenerating",
        move |job| {
            plan.run(&client, concurrency, &job.progress, |arrival| {
                job.send(|app| store(app, arrival).map(drop).inspect_err(|_| app.jobs.interrupt(Kind::Batch)));
                Ok(())
            })
        },
        |app, outcome: Outcome| {
            let summary = outcome.describe();
            match outcome.error() {
                Some(error) if error.kind == ErrorKind::Cancelled => app.say(format!("stopped; {summary}")),
                Some(error) => return Err(error.at(summary)),
                None => app.say(format!("{summary}; filter with has:candidate, or :take-candidates takes them all")),
            }
            Ok(())
        },
    );
    Ok(())
}
