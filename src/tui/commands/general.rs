//! The palette, and leaving.

use crossterm::event::KeyCode;

use super::{dialogs, edit, help};
use crate::dataset::Row;
use crate::error::{Error, Result, nearest_name};
use crate::text::phrase::number;
use crate::tui::app::{App, Effect, Mode};
use crate::tui::command::{self, Command, Context, PINNED, Topic, command};
use crate::tui::dialog::{Choice, Picker};

pub const GENERAL: Topic = Topic {
    title: "General",
    context: Context::Browse,
    commands: &[
        command("palette", ":", "run any command by name, or go to an item by number", palette).bar(13, "commands"),
        command("help", "?", "show the keys", help::open).bar(PINNED + 1, "keys"),
        command("copy", "alt-c", "copy the focused text to the clipboard", super::copy::copy),
        command("columns", "", "choose which column is what", App::pick_columns),
        command("reload", "ctrl-r", "read the file again after it has changed", |app| {
            app.reopen(app.review.options().clone())
        }),
        command("quit", "q", "quit; everything is saved already", quit).bar(PINNED, "quit"),
    ],
};

pub const ANYWHERE: Topic = Topic {
    title: "Anywhere",
    context: Context::Anywhere,
    commands: &[
        command("interrupt", "ctrl-c", "cancel what is open, or else quit", interrupt),
        command("suspend", "ctrl-z", "go to the shell; fg comes back", |app| {
            app.effect = Some(Effect::Suspend);
            app.save_draft()
        }),
    ],
};

pub fn quit(app: &mut App) -> Result<()> {
    app.effect = Some(Effect::Quit(Ok(())));
    Ok(())
}

fn interrupt(app: &mut App) -> Result<()> {
    match app.mode {
        Mode::Browse | Mode::Columns(_) => quit(app),
        Mode::Edit(_) => edit::leave(app),
        _ => dialogs::cancel(app),
    }
}

fn palette_commands() -> impl Iterator<Item = &'static Command> {
    // Commands with no key can be reached only from here, and export is the one most looked for.
    let all = || {
        command::available(&[Context::Browse]).map(|(_, command)| command).filter(|command| command.name != "palette")
    };
    let is_first = |command: &&Command| command.name.starts_with("export");
    all().filter(is_first).chain(all().filter(move |command| !is_first(command)))
}

fn palette(app: &mut App) -> Result<()> {
    let choices = palette_commands().map(|command| Choice {
        name: command.name.into(),
        detail: command.about.into(),
        aside: app.settings.keys.shown(Context::Browse, command).into_iter().next().unwrap_or_default(),
    });
    let describe = |typed: &str| match typed.split_once(' ') {
        Some((name, _)) => palette_commands().find(|command| command.name == name).map(|command| command.about),
        None => typed.parse::<Row>().ok().map(|_| "go to this item"),
    };
    app.mode = Mode::Pick(Picker::new("Command", choices.collect(), describe, Box::new(run_typed)));
    Ok(())
}

/// `12`, `export`, or `export out.csv`, where the rest answers the command's question.
fn run_typed(app: &mut App, typed: String) -> Result<()> {
    let (name, answer) = typed.split_once(' ').unwrap_or((&typed, ""));
    let command = palette_commands().find(|command| command.name == name);
    if command.map_or(!app.review.index.is_complete, |command| app.is_too_early_for(command)) {
        app.when_view_is_whole = Some(Box::new(move |app| run_typed(app, typed)));
        return Ok(());
    }
    let Some(command) = command else {
        let unknown = || {
            Error::new(format!("unknown command \"{name}\""))
                .hint(nearest_name(name, palette_commands().map(|command| command.name)))
        };
        let row =
            name.parse::<Row>().map_err(|_| unknown())?.checked_sub(1).filter(|row| app.review.rows().contains(row));
        let row = row.ok_or_else(|| {
            Error::new(format!("there is no item {name}"))
                .hint(format!("the last is {}", number(app.review.index.len())))
        })?;
        app.show(row);
        return Ok(());
    };
    (command.run)(app)?;
    if let Some(editor) = app.mode.editor().filter(|_| !answer.trim().is_empty()) {
        editor.replace_all(answer.trim());
        app.filter_as_typed();
        let is_enter = |command: &&Command| command.usual_keys().any(|key| key.code == KeyCode::Enter);
        let enter = command::available(app.mode.contexts()).map(|(_, command)| command).find(is_enter);
        enter.map_or(Ok(()), |enter| (enter.run)(app))?;
    }
    Ok(())
}
