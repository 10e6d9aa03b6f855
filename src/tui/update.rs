//! From an event to a new state.

use std::time::{Duration, Instant};

use crossterm::event::{Event as Input, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseEventKind};
use ratatui::layout::Size;

use super::app::{App, Effect, Mode};
use super::command::Command;
use super::event::Event;
use super::jobs::Kind;
use super::key::Key;
use crate::error::Result;

const PROGRESS_TICK: Duration = Duration::from_millis(100);
/// Esc typed sooner than this after a waiting key is typing ahead, not a change of mind.
const PATIENCE: Duration = Duration::from_millis(150);

impl App {
    pub fn update(&mut self, event: Event) {
        match event {
            Event::Input(batch) => batch.into_iter().for_each(|input| self.receive(input)),
            Event::Job(report) => {
                let Some(then) = self.jobs.receive(report) else { return };
                let outcome = then(self);
                self.finish_step(outcome);
            }
            Event::Tick => {
                let outcome = self.save_draft_when_due();
                self.finish_step(outcome);
            }
            Event::Hangup => self.effect = Some(Effect::Quit(Ok(()))),
        }
        self.run_waiting();
    }

    pub fn resize(&mut self, size: Size) {
        self.size = size;
        let outcome = self.refresh_hints();
        self.finish_step(outcome);
        self.run_waiting();
    }

    /// How long until something needs doing although nothing happens. An idle reviewer sleeps.
    pub fn next_tick(&self) -> Option<Duration> {
        let draft = self.draft_due().map(|due| due.saturating_duration_since(Instant::now()));
        draft.or(self.jobs.activity().map(|_| PROGRESS_TICK))
    }

    /// Housekeeping that need not delay the frame.
    pub fn after_frame(&mut self) {
        if !std::mem::replace(&mut self.has_drawn, true) {
            self.reload_page();
            self.page.iter_mut().for_each(|page| page.revealed_for = None);
            self.finish_step(Ok(()));
        }
        if self.row != std::mem::replace(&mut self.cached_place, self.row) {
            self.review.cache_place();
        }
    }

    fn finish_step(&mut self, outcome: Result<()>) {
        self.report(outcome);
        let arranged = self.arrange();
        self.report(arranged);
        self.needs_drawing = true;
    }

    fn receive(&mut self, input: Input) {
        match input {
            Input::Resize(width, height) => self.resize(Size::new(width, height)),
            Input::Key(key) if key.kind == KeyEventKind::Release => {}
            Input::Key(key) if self.interrupts(key) => {}
            Input::Mouse(mouse) if mouse.kind == MouseEventKind::Moved => {}
            Input::FocusGained | Input::FocusLost => {}
            input => {
                self.waiting.push_back((input, Instant::now()));
                self.run_waiting();
            }
        }
    }

    /// Esc and Ctrl+C do not queue behind what they mean to stop.
    fn interrupts(&mut self, key: KeyEvent) -> bool {
        let is_held_up = self
            .waiting
            .front()
            .map_or(self.jobs.is_running(Kind::Task) || self.when_view_is_whole.is_some(), |(_, since)| {
                since.elapsed() > PATIENCE
            });
        let is_stop =
            key.code == KeyCode::Esc || (key.code == KeyCode::Char('c') && key.modifiers == KeyModifiers::CONTROL);
        if is_stop && is_held_up {
            self.jobs.interrupt(Kind::Task);
            self.waiting.clear();
            self.when_view_is_whole = None;
            self.say("cancelled");
            self.needs_drawing = true;
        }
        is_stop && is_held_up
    }

    fn is_view_growing(&self) -> bool {
        self.jobs.is_running(Kind::Read) || self.jobs.is_running(Kind::Filter)
    }

    fn run_waiting(&mut self) {
        let is_whole = !self.is_view_growing();
        if let Some(work) = self.when_view_is_whole.take_if(|_| is_whole) {
            let outcome = work(self);
            self.finish_step(outcome);
        }
        while self.effect.is_none()
            && self.when_view_is_whole.is_none()
            && self.waiting.front().is_some_and(|(input, _)| !self.must_wait(input))
            && let Some((input, _)) = self.waiting.pop_front()
        {
            let outcome = match input {
                Input::Key(key) => self.press(key),
                Input::Paste(text) => self.paste(&text),
                Input::Mouse(mouse) => self.mouse(mouse),
                _ => Ok(()),
            };
            let drafted = self.follow_comment();
            self.finish_step(outcome.and(drafted));
        }
    }

    /// Keys typed ahead act on the view that they were typed for, not on one half built.
    fn must_wait(&self, input: &Input) -> bool {
        let Input::Key(key) = input else { return self.jobs.is_running(Kind::Task) };
        let command = self.settings.keys.command_for(Key::from(*key), self.mode.contexts());
        self.jobs.is_running(Kind::Task) || command.is_some_and(|command| self.is_too_early_for(command))
    }

    pub fn is_too_early_for(&self, command: &Command) -> bool {
        let is_at_the_edge = self.is_resuming || self.position().is_none_or(|position| position + 1 == self.view.len());
        let leaves = matches!(command.name, "quit" | "interrupt" | "filter" | "clear");
        self.is_view_growing()
            && (command.needs_whole_view || (matches!(self.mode, Mode::Browse) && is_at_the_edge && !leaves))
    }

    fn press(&mut self, event: KeyEvent) -> Result<()> {
        self.key = event;
        let key = Key::from(event);
        let bound = |app: &Self| app.settings.keys.command_for(key, app.mode.contexts());
        let quits = bound(self).is_some_and(|command| matches!(command.name, "quit" | "interrupt"));
        if matches!(self.mode, Mode::Browse) && self.take_in_outside_changes()? && !quits {
            self.warn("another session has just changed this item; look, then press the key again");
            return Ok(());
        }
        self.message = None;
        if self.takes_character(key.character())? {
            return Ok(());
        }
        let outcome = match (bound(self), key.character(), self.mode.editor()) {
            (Some(command), ..) => (command.run)(self),
            (None, Some(c), Some(editor)) => {
                editor.insert(c.encode_utf8(&mut [0; 4]));
                Ok(())
            }
            // Esc and a quick next key arrive as one key with Alt.
            (None, ..) if key.modifiers == KeyModifiers::ALT => {
                [KeyEvent::from(key.code), KeyCode::Esc.into()]
                    .into_iter()
                    .for_each(|key| self.waiting.push_front((Input::Key(key), Instant::now())));
                Ok(())
            }
            _ => Ok(()),
        };
        self.follow_typing(key.character().is_some());
        outcome
    }

    fn paste(&mut self, text: &str) -> Result<()> {
        match self.mode.editor() {
            Some(editor) => editor.insert(text),
            None => self.say("pasted text is ignored here; press e to edit, or c to comment"),
        }
        self.follow_typing(true);
        Ok(())
    }

    fn follow_typing(&mut self, typed: bool) {
        match &mut self.mode {
            Mode::Filter(_) => self.filter_as_typed(),
            Mode::Edit(editing) => editing.note_change(),
            Mode::Pick(picker) if typed => picker.selected = 0,
            _ => {}
        }
    }
}
