//! The reviewer. One channel carries keys and job results, `update` changes state, and drawing only reads.

mod app;
mod command;
mod commands;
mod dialog;
mod dispute;
mod draw;
mod editor;
mod event;
mod hints;
mod jobs;
mod key;
mod keymap;
mod list;
mod mouse;
mod page;
mod pane;
mod screen;
mod team;
mod terminal;
mod theme;
mod update;
mod view;

#[cfg(test)]
mod tests;

use std::path::PathBuf;
use std::sync::mpsc;

#[cfg(test)]
pub use command::key_reference;
pub use keymap::Keymap;
pub use theme::{Colours, Theme};

use crate::error::Result;
use crate::review::Review;
use app::{App, Effect};
use event::{Event, Inbox, Keyboard};
use terminal::Terminal;

#[derive(Clone, Default)]
pub struct Settings {
    pub theme: Theme,
    pub keys: Keymap,
    /// The command line of the user's own editor.
    pub editor: String,
    pub share: Option<crate::review::Share>,
    pub home: Option<PathBuf>,
    pub checker: crate::checks::Checker,
    pub model: crate::llm::Setup,
}

impl Settings {
    /// A typed path, with `~/` meaning what it does in a shell.
    fn expand_home(&self, typed: &str) -> PathBuf {
        typed.strip_prefix("~/").zip(self.home.as_ref()).map_or_else(|| typed.into(), |(rest, home)| home.join(rest))
    }
}

/// Runs until the reviewer quits, and returns lines to leave on the terminal.
pub fn run(review: Review, settings: Settings) -> Result<Vec<String>> {
    let (sender, events) = mpsc::channel();
    let mut app = App::new(review, settings, sender.clone())?;
    let mut terminal = Terminal::enter()?;
    let keyboard = Keyboard::start(sender)?;
    let mut inbox = Inbox::new(events);
    let outcome = event_loop(&mut app, &mut terminal, &mut inbox, &keyboard);
    drop(terminal);
    // Replies that have arrived are stored before leaving.
    app.waiting.clear();
    inbox.into_reports().into_iter().for_each(|event| app.update(event));
    let farewell = app.close();
    outcome.and(farewell)
}

fn event_loop(app: &mut App, terminal: &mut Terminal, inbox: &mut Inbox, keyboard: &Keyboard) -> Result<()> {
    app.resize(terminal.size()?);
    let mut keyboard_is_paused = false;
    loop {
        while let Some(effect) = app.effect.take() {
            match effect {
                Effect::Quit(outcome) => return outcome,
                Effect::Copy(text) => terminal::copy(&text)?,
                Effect::Suspend => terminal.step_aside(terminal::stop_process)?,
                Effect::Outside(work) => {
                    let outcome = terminal.step_aside(|| work(app))?;
                    app.report(outcome);
                }
            }
            app.resize(terminal.size()?);
        }
        if std::mem::take(&mut keyboard_is_paused) {
            keyboard.resume();
        }
        while std::mem::take(&mut app.needs_drawing) {
            terminal.draw(app)?;
            app.after_frame();
        }
        let event = inbox.next(app.next_tick());
        keyboard_is_paused = matches!(event, Event::Input(_));
        app.update(event);
    }
}
