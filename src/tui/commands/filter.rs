//! Filtering as the reviewer types.

use crate::dataset::Row;
use crate::error::{Error, Result};
use crate::model::Status;
use crate::query::{Query, QueryError};
use crate::tui::app::{App, Mode};
use crate::tui::command::{Context, Topic, command};
use crate::tui::dialog::Confirm;
use crate::tui::editor::Editor;
use crate::tui::jobs::Kind;
use crate::tui::view::{Order, View};

pub const FILTERING: Topic = Topic {
    title: "Filtering",
    context: Context::Browse,
    commands: &[
        command("filter", "/", "filter with a query", open).bar(4, "filter"),
        command("clear", "esc", "cancel this item's request, or clear the selection, or else the filter", clear)
            .bar_when(3, "clear", |app| app.view.is_filtered() || !app.selection.is_empty()),
    ],
};

pub const IN_THE_FILTER: Topic = Topic {
    title: "In the filter",
    context: Context::Filter,
    commands: &[
        command("keep", "enter", "keep the filter", keep).bar(0, "keep"),
        command("drop", "esc", "clear it", drop_filter).bar(1, "clear"),
        command("older", "up", "an earlier filter", |app| recall(app, -1))
            .bar_when(2, "earlier", |app| !app.filter_history.is_empty()),
        command("newer", "down", "a later filter", |app| recall(app, 1)),
    ],
};

pub struct Filtering {
    pub editor: Editor,
    pub error: Option<QueryError>,
    /// Half-typed queries are often wrong, so a mistake is stressed only once Enter is pressed on it.
    pub is_refused: bool,
    tried: String,
    came_from: Option<Row>,
    recalled: usize,
}

impl App {
    pub fn filter_as_typed(&mut self) {
        let Mode::Filter(filtering) = &mut self.mode else { return };
        if filtering.editor.text() == filtering.tried {
            return;
        }
        filtering.tried = filtering.editor.text().to_owned();
        let (parsed, came_from) = (self.review.query(&filtering.tried), filtering.came_from);
        (filtering.error, filtering.is_refused) = (parsed.as_ref().err().cloned(), false);
        match parsed {
            Ok(query) if query.is_empty() => self.return_unfiltered(came_from),
            Ok(query) => self.run_filter(query, None),
            Err(_) => {}
        }
    }

    /// The cursor goes to the first hit, or back to `stay_on` when that is found.
    pub fn run_filter(&mut self, query: Query, stay_on: Option<Row>) {
        // A selection that the filter hides would take the next verdict unseen.
        self.selection.clear();
        self.compared = None;
        self.view = View::filtered(query.clone(), self.review.index.len(), self.review.version(), self.order.clone());
        let (review, checker, mut query) = (self.review.snapshot(), self.checker.clone(), query);
        let (is_in_file_order, learner) = (self.order.is_none(), self.learning.guesser.learner.clone());
        self.jobs.start(
            Kind::Filter,
            "filtering",
            move |job| {
                checker.bind(&review, &mut query, &job.progress)?;
                query.bind_suggested(|| learner.rows_with_guesses(&review, &job.progress))?;
                let show = |rows: Vec<Row>| {
                    if !rows.is_empty() {
                        job.send(move |app| {
                            let moves = app.view.get(0).is_none() && stay_on.is_none();
                            app.view.extend(rows);
                            app.view.get(0).filter(|_| moves).into_iter().for_each(|row| app.go_to(row));
                            Ok(())
                        });
                    }
                };
                // In any other order, the first hit is not known until the last is.
                match is_in_file_order {
                    true => review.select_gradually(&query, &Status::ALL, &job.progress, show),
                    false => review.select(&query, &Status::ALL, &job.progress).map(show),
                }
            },
            |app, outcome| {
                // The filter may have compared the items, which this one's findings have yet to show.
                app.reload_page();
                if app.position().is_none() && matches!(app.mode, Mode::Browse | Mode::Filter(_)) {
                    app.row = None;
                    app.view.get(0).into_iter().for_each(|row| app.go_to(row));
                }
                outcome
            },
        );
    }

    pub fn apply_filter(&mut self, source: &str) -> Result<()> {
        let query = self.review.query(source).map_err(|error| Error::new(error.message).hint(error.hint))?;
        self.run_filter(query, None);
        Ok(())
    }

    /// Shows the same items in another order, from the first.
    pub fn reorder(&mut self, order: Order) {
        self.order.clone_from(&order);
        self.view.reorder(order);
        self.view.get(0).into_iter().for_each(|row| self.go_to(row));
    }

    pub fn clear_filter(&mut self) {
        self.jobs.cancel(Kind::Filter);
        let (total, order) = (self.review.index.len(), self.order.clone());
        self.view = match self.review.share() {
            Some(_) => View::of(self.review.rows_in_share(), total, order),
            None => View::everything(total, order),
        };
    }

    fn return_unfiltered(&mut self, row: Option<Row>) {
        self.clear_filter();
        row.or(self.review.place()).or(self.view.get(0)).into_iter().for_each(|row| self.go_to(row));
    }
}

fn open(app: &mut App) -> Result<()> {
    let source = app.view.query.source.clone();
    let (editor, recalled) = (Editor::suggesting(&source), app.filter_history.len());
    app.mode =
        Mode::Filter(Filtering { editor, error: None, is_refused: false, tried: source, came_from: app.row, recalled });
    Ok(())
}

fn clear(app: &mut App) -> Result<()> {
    if let Some(row) = app.row.filter(|_| app.stream_here().is_some()) {
        app.jobs.interrupt(Kind::Reply(app.review.index.keys[row as usize]));
    } else if !app.selection.is_empty() {
        app.selection.clear();
        app.say("cleared the selection");
    } else if app.view.is_filtered() {
        app.return_unfiltered(app.row);
        app.say("cleared the filter");
    } else if app.jobs.is_running(Kind::Batch) {
        app.mode = Mode::Confirm(Confirm {
            question: "Stop regenerating? What has arrived is kept.".into(),
            then: Box::new(|app, ()| {
                app.jobs.interrupt(Kind::Batch);
                Ok(())
            }),
        });
    }
    Ok(())
}

fn keep(app: &mut App) -> Result<()> {
    let Mode::Filter(filtering) = &mut app.mode else { return Ok(()) };
    filtering.is_refused = filtering.error.is_some();
    if !filtering.is_refused {
        let source = std::mem::take(&mut filtering.tried);
        app.leave_mode();
        app.filter_history.retain(|earlier| *earlier != source);
        app.filter_history.extend(Some(source).filter(|source| !source.is_empty()));
        // Run afresh, so that Enter on an unchanged `is:pending` drops what has been decided since.
        if app.view.is_filtered() && app.view.version != app.review.version() {
            app.run_filter(app.view.query.clone(), None);
        }
    }
    Ok(())
}

fn drop_filter(app: &mut App) -> Result<()> {
    if let Mode::Filter(filtering) = app.leave_mode() {
        app.return_unfiltered(filtering.came_from);
    }
    Ok(())
}

fn recall(app: &mut App, by: isize) -> Result<()> {
    if let Mode::Filter(filtering) = &mut app.mode {
        filtering.recalled = filtering.recalled.saturating_add_signed(by).min(app.filter_history.len());
        filtering.editor = Editor::one_line(app.filter_history.get(filtering.recalled).map_or("", String::as_str));
    }
    Ok(())
}
