//! The keys of prompts, pickers and questions.

use crate::error::Result;
use crate::tui::app::{App, Mode};
use crate::tui::command::{Context, Topic, command};

pub const PROMPT: Topic = Topic {
    title: "In a prompt",
    context: Context::Prompt,
    commands: &[
        command("submit", "enter ctrl-s", "go ahead", submit).bar(0, "done"),
        command("cancel", "esc", "cancel", cancel).bar(1, "cancel"),
    ],
};

pub const PICKER: Topic = Topic {
    title: "In a list of choices",
    context: Context::Picker,
    commands: &[
        command("submit", "enter", "take the highlighted choice; typing narrows the list", submit).bar(0, "choose"),
        command("choice-down", "down tab ctrl-n", "next choice", |app| move_choice(app, 1)).bar(1, "next"),
        command("choice-up", "up backtab ctrl-p", "previous choice", |app| move_choice(app, -1)),
        command("cancel", "esc", "cancel", cancel).bar(2, "cancel"),
    ],
};

pub const CONFIRM: Topic = Topic {
    title: "Asked to confirm",
    context: Context::Confirm,
    commands: &[
        command("submit", "y Y", "yes", submit).bar(0, "yes"),
        command("cancel", "n N esc q", "no", cancel).bar(1, "no"),
    ],
};

fn submit(app: &mut App) -> Result<()> {
    match app.leave_mode() {
        Mode::Prompt(prompt) => (prompt.then)(app, prompt.editor.text().to_owned()),
        Mode::Confirm(confirm) => (confirm.then)(app, ()),
        Mode::Pick(picker) => match picker.chosen() {
            Some(choice) => (picker.then)(app, choice.name),
            None => {
                app.warn(format!("nothing matches \"{}\"", picker.editor.text()));
                Ok(())
            }
        },
        _ => Ok(()),
    }
}

pub fn cancel(app: &mut App) -> Result<()> {
    if let Mode::Confirm(_) = app.leave_mode() {
        app.say("nothing changed");
    }
    Ok(())
}

fn move_choice(app: &mut App, by: isize) -> Result<()> {
    if let Mode::Pick(picker) = &mut app.mode {
        picker.selected = (picker.selected as isize + by).rem_euclid(picker.matching().len().max(1) as isize) as usize;
    }
    Ok(())
}
