//! The column picker, for a file whose columns were not recognised or were misread.

use super::general;
use crate::error::{Error, Result};
use crate::model::Role;
use crate::review::Options;
use crate::tui::app::{App, Mode};
use crate::tui::command::{Context, Topic, command};

pub const COLUMNS: Topic = Topic {
    title: "In the column picker",
    context: Context::Columns,
    commands: &[
        command("as-source", "s", "use the column as the source", |app| assign(app, Role::Source)).bar(1, "source"),
        command("as-prompt", "p", "as the prompt", |app| assign(app, Role::Prompt)).bar(1, "prompt"),
        command("as-response", "r", "as the response", |app| assign(app, Role::Response)).bar(1, "response"),
        command("as-text", "t", "as a text to read and mark", |app| assign(app, Role::Text)).bar(1, "text"),
        command("as-detail", "x backspace", "as a detail only", |app| assign(app, Role::Meta)).bar(2, "none"),
        command("next-role", "space right l", "try the next role", next_role),
        command("column-down", "j down tab", "next column", |app| step(app, 1)),
        command("column-up", "k up backtab", "previous column", |app| step(app, -1)),
        command("start", "enter", "start reviewing", start).bar(0, "start"),
        command("leave", "esc q", "leave the columns as they were", leave).bar(3, "leave"),
    ],
};

pub struct ColumnPicker {
    pub columns: Vec<(String, Role)>,
    pub selected: usize,
}

impl App {
    pub fn pick_columns(&mut self) -> Result<()> {
        let (sample, schema) = (&self.review.dataset.sample, self.review.schema());
        let role = |name: &str| schema.field(name).map_or(Role::Meta, |field| field.role);
        let mut columns: Vec<(String, Role)> = sample
            .names()
            .chain(sample.paths())
            .filter(|name| !name.is_empty())
            .map(|name| (name.to_owned(), role(name)))
            .collect();
        if schema.fields.is_empty() {
            // A first guess: the columns of prose, in their order.
            let is_prose = |(name, _): &&mut (String, Role)| {
                !sample.values(name).is_empty()
                    && sample.mostly(name, |value| value.trim().contains(' ') || !value.is_ascii())
            };
            let prose: Vec<_> = columns.iter_mut().filter(is_prose).collect();
            let roles: &[Role] = match prose.len() {
                1 => &[Role::Text],
                2 => &[Role::Prompt, Role::Response],
                _ => &[Role::Source, Role::Prompt, Role::Response],
            };
            prose.into_iter().rev().zip(roles.iter().rev()).for_each(|(column, role)| column.1 = *role);
        }
        self.mode = Mode::Columns(ColumnPicker { columns, selected: 0 });
        Ok(())
    }
}

fn with_picker(app: &mut App, work: impl FnOnce(&mut ColumnPicker)) -> Result<()> {
    if let Mode::Columns(picker) = &mut app.mode
        && !picker.columns.is_empty()
    {
        work(picker);
    }
    Ok(())
}

fn step(app: &mut App, by: isize) -> Result<()> {
    with_picker(app, |picker| picker.selected = picker.selected.saturating_add_signed(by).min(picker.columns.len() - 1))
}

fn assign(app: &mut App, role: Role) -> Result<()> {
    with_picker(app, |picker| picker.columns[picker.selected].1 = role)?;
    step(app, 1)
}

fn next_role(app: &mut App) -> Result<()> {
    with_picker(app, |picker| {
        let role = &mut picker.columns[picker.selected].1;
        *role = Role::ALL[(*role as usize + 1) % Role::ALL.len()];
    })
}

fn start(app: &mut App) -> Result<()> {
    let Mode::Columns(picker) = &app.mode else { return Ok(()) };
    if picker.columns.iter().all(|(_, role)| *role == Role::Meta) {
        return Err(
            Error::new("no column has a role yet").hint("press p on the prompt and r on the response, or t on a text")
        );
    }
    let mut options: Options = app.review.options().clone();
    options.mapping.columns = picker.columns.iter().map(|(name, role)| (*role, name.clone())).collect();
    app.reopen(options)
}

fn leave(app: &mut App) -> Result<()> {
    if app.review.dataset.unrecognised().is_some() { general::quit(app) } else { super::dialogs::cancel(app) }
}
