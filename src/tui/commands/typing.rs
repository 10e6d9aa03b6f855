//! The keys of any box that takes text. With Shift, a motion selects.

use crossterm::event::KeyModifiers;

use crate::error::Result;
use crate::text::motion::{next_grapheme, previous_grapheme, previous_word_start};
use crate::text::words::words;
use crate::tui::app::App;
use crate::tui::command::{Context, Topic, command};
use crate::tui::editor::Editor;

pub const TYPING: Topic = Topic {
    title: "Typing",
    context: Context::Typing,
    commands: &[
        command("left", "left", "left; with Shift, any motion selects", |app| {
            app.move_typing_cursor(previous_grapheme)
        }),
        command("right", "right", "right", |app| app.move_typing_cursor(next_grapheme)),
        command("word-left", "ctrl-left alt-left alt-b", "left a word", |app| {
            app.move_typing_cursor(previous_word_start)
        }),
        command("word-right", "ctrl-right alt-right alt-f", "right a word", |app| app.move_typing_cursor(word_end)),
        command("line-start", "home ctrl-a", "to the start of the line", |app| app.move_typing_cursor(line_start)),
        command("line-end", "end ctrl-e", "to the end of the line", |app| app.move_typing_cursor(line_end)),
        command("text-start", "ctrl-home", "to the start of the text", |app| app.move_typing_cursor(|_, _| 0)),
        command("text-end", "ctrl-end", "to the end of the text", |app| app.move_typing_cursor(|text, _| text.len())),
        command("delete-back", "backspace ctrl-h", "delete backwards", |app| delete(app, previous_grapheme)),
        command("delete", "delete ctrl-d", "delete forwards", |app| delete(app, next_grapheme)),
        command("delete-word", "ctrl-w alt-backspace", "delete the word before", |app| {
            delete(app, previous_word_start)
        }),
        command("delete-to-start", "ctrl-u", "delete to the start of the line", |app| delete(app, line_start)),
        command("delete-to-end", "ctrl-k", "delete to the end of the line", |app| delete(app, line_end)),
        command("select-all", "ctrl-l", "select all of it", |app| with_editor(app, Editor::select_all)).bar_when(
            4,
            "select all",
            is_editing,
        ),
        command("copy", "alt-c", "copy the selection, or all of it, to the clipboard", super::copy::copy),
        command("undo-typing", "ctrl-z", "undo typing", |app| with_editor(app, Editor::undo))
            .bar_when(3, "undo", is_editing),
        command("redo-typing", "ctrl-y", "redo typing", |app| with_editor(app, Editor::redo)),
    ],
};

fn is_editing(app: &App) -> bool {
    app.mode.contexts().contains(&Context::Editor)
}

fn with_editor(app: &mut App, work: impl FnOnce(&mut Editor)) -> Result<()> {
    app.mode.editor().map(work);
    Ok(())
}

impl App {
    pub fn type_text(&mut self, text: &str) -> Result<()> {
        with_editor(self, |editor| editor.insert(text))
    }

    pub fn move_typing_cursor(&mut self, motion: impl FnOnce(&str, usize) -> usize) -> Result<()> {
        let selecting = self.key.modifiers.contains(KeyModifiers::SHIFT);
        with_editor(self, |editor| editor.move_to(motion(editor.text(), editor.cursor()), selecting))
    }
}

fn delete(app: &mut App, motion: fn(&str, usize) -> usize) -> Result<()> {
    with_editor(app, |editor| editor.delete_to(motion(editor.text(), editor.cursor())))
}

fn word_end(text: &str, at: usize) -> usize {
    words(&text[at..]).next().map_or(text.len(), |word| at + word.end)
}

fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind('\n').map_or(0, |end| end + 1)
}

fn line_end(text: &str, at: usize) -> usize {
    text[at..].find('\n').map_or(text.len(), |end| at + end)
}
