//! A cursor in the text, for marking exact characters.
//!
//! A selection is an anchor and a head, and holds the graphemes under both: in `no |chest pain`,
//! `v` `e` selects `chest`. With no anchor, Enter marks the word under the head.

use super::dialogs;
use super::spans::Purpose;
use crate::error::{Error, Result};
use crate::text::ByteRange;
use crate::text::motion::*;
use crate::text::words::words;
use crate::tui::app::{App, Mode};
use crate::tui::command::{Context, PINNED, Topic, command};
use crate::tui::pane::Block;

pub const CURSOR: Topic = Topic {
    title: "With the cursor in the text",
    context: Context::Cursor,
    commands: &[
        command("anchor", "v space", "start the selection, or drop it", toggle_anchor).bar(1, "select"),
        command("mark", "enter", "mark the selection, or the word under the cursor", App::mark_selection)
            .bar(0, "mark"),
        command("mark-as", "1 2 3 4 5 6 7 8 9", "mark it with that label", |app| {
            mark_for(app, Purpose::New(Some(app.label_of_digit()?)))
        }),
        command("mark-fragment", "+", "add it to the current span as a fragment", |app| {
            mark_for(app, Purpose::Fragment(app.page()?.span_or_error()?.clone()))
        })
        .bar_when(6, "fragment", super::spans::has_span),
        command("unmark", "backspace delete x", "remove the span under the cursor", unmark).bar(4, "remove"),
        command("copy", "y", "copy the selection to the clipboard", super::copy::copy),
        command("swap-ends", "o", "go to the selection's other end", swap_ends)
            .bar_when(1, "other end", |app| matches!(app.mode, Mode::Cursor(Cursor { anchor: Some(_), .. }))),
        command("cursor-left", "h left", "left", |app| go(app, previous_grapheme)),
        command("cursor-right", "l right", "right", |app| go(app, next_grapheme)),
        command("cursor-down", "j down", "down", |app| go_rows(app, 1)),
        command("cursor-up", "k up", "up", |app| go_rows(app, -1)),
        command("cursor-page-down", "pagedown ctrl-d", "down ten rows", |app| go_rows(app, 10)),
        command("cursor-page-up", "pageup ctrl-u", "up ten rows", |app| go_rows(app, -10)),
        command("next-word", "w ctrl-right", "start of the next word", |app| go(app, next_word_start)).bar(2, "word"),
        command("previous-word", "b ctrl-left", "start of the word before", |app| go(app, previous_word_start))
            .bar(3, "back"),
        command("word-end", "e", "end of the word", |app| go(app, next_word_end)).bar(2, "word end"),
        command("row-start", "0 home ^", "start of the row", |app| go_in_row(app, |_, row| row.start)),
        command("row-end", "$ end", "end of the row", |app| {
            go_in_row(app, |text, row| row.start + last_grapheme(text[row].trim_end()))
        }),
        command("top", "g", "start of the text (gg works too)", |app| go(app, |_, _| 0)),
        command("bottom", "G", "end of the text", |app| go(app, |text, _| last_grapheme(text.trim_end()))),
        command("find", "f", "to the next character typed", |app| await_character(app, find_forward)).bar(5, "find"),
        command("find-back", "F", "back to the character typed", |app| await_character(app, find_backward)),
        command("find-again", ";", "repeat the find", find_again),
        command("leave", "esc q", "put the cursor away", leave).bar(PINNED, "done"),
    ],
};

type Find = fn(&str, usize, char) -> usize;

#[derive(Clone, Debug, Default)]
pub struct Cursor {
    pub head: usize,
    pub anchor: Option<usize>,
    pub is_dragging: bool,
    pub purpose: Purpose,
    /// The column that `j` and `k` return to after a short row.
    pub(in crate::tui) column: Option<usize>,
    pub(in crate::tui) awaiting: Option<Find>,
    pub(in crate::tui) last_find: Option<(Find, char)>,
}

impl Cursor {
    pub fn at(head: usize) -> Self {
        Self { head, ..Self::default() }
    }

    pub fn selection(&self, text: &str) -> Option<ByteRange> {
        self.anchor.map(|anchor| anchor.min(self.head)..next_grapheme(text, anchor.max(self.head)))
    }

    /// What Enter marks, without the spaces at its ends.
    fn to_mark(&self, text: &str) -> Option<ByteRange> {
        let range = self.selection(text).or_else(|| words(text).find(|word| word.contains(&self.head)));
        let range = range.unwrap_or(self.head..next_grapheme(text, self.head));
        let (start, end) =
            (range.end - text[range.clone()].trim_start().len(), range.start + text[range].trim_end().len());
        (start < end).then_some(start..end)
    }
}

impl App {
    /// Starts where it was left, or on the current span, or at the top of what is on screen.
    pub fn open_cursor(&mut self) -> Result<()> {
        let page = self.page_mut()?;
        if page.workable()?.text.trim().is_empty() {
            return Err(Error::new("this text is empty").hint("Tab moves to another"));
        }
        page.shows_diff = false;
        self.arrange()?;
        let page = self.page_mut()?;
        let Some((pane, block)) = page.block(page.focus) else { return Ok(()) };
        let left_at =
            page.caret.filter(|&(text, at)| text == page.focus && pane.position(block, at).is_some()).map(|(_, at)| at);
        let top = block.layout.rows().get(pane.visible_rows(block).start).map_or(0, |row| row.start);
        let head = left_at.unwrap_or(top).min(last_grapheme(&block.content));
        page.reveal(page.focus, head);
        self.mode = Mode::Cursor(Cursor::at(head));
        Ok(())
    }

    /// Lets a mode that is waiting for any character have it before the keys do.
    pub fn takes_character(&mut self, character: Option<char>) -> Result<bool> {
        if let (Mode::Jump(_), Some(letter @ 'a'..='z')) = (&self.mode, character) {
            return self.type_hint_letter(letter).map(|()| true);
        }
        let Mode::Cursor(cursor) = &mut self.mode else { return Ok(false) };
        let Some(find) = cursor.awaiting.take() else { return Ok(false) };
        cursor.last_find = character.map(|character| (find, character));
        find_again(self).map(|()| true)
    }

    pub fn mark_selection(&mut self) -> Result<()> {
        let Mode::Cursor(cursor) = &mut self.mode else { return Ok(()) };
        cursor.is_dragging = false;
        let cursor = cursor.clone();
        let range = cursor.to_mark(&self.page()?.focused().text);
        let range = range.ok_or_else(|| {
            Error::new("there is only space here").hint("move onto a word, or press v and select some")
        })?;
        leave(self)?;
        self.mark(range, cursor.purpose)
    }
}

fn move_head(app: &mut App, to: impl FnOnce(&Block, &mut Cursor) -> usize) -> Result<()> {
    let (Mode::Cursor(cursor), Some(page)) = (&mut app.mode, &mut app.page) else { return Ok(()) };
    if let Some((_, block)) = page.block(page.focus) {
        cursor.head = to(block, cursor).min(last_grapheme(&block.content));
    }
    page.reveal(page.focus, cursor.head);
    Ok(())
}

fn go(app: &mut App, motion: impl FnOnce(&str, usize) -> usize) -> Result<()> {
    go_in_block(app, |block, head| motion(&block.content, head))
}

fn go_in_row(app: &mut App, motion: fn(&str, ByteRange) -> usize) -> Result<()> {
    go_in_block(app, |block, head| motion(&block.content, block.layout.rows()[block.layout.row_of(head)].clone()))
}

fn go_in_block(app: &mut App, motion: impl FnOnce(&Block, usize) -> usize) -> Result<()> {
    move_head(app, |block, cursor| {
        cursor.column = None;
        motion(block, cursor.head)
    })
}

fn go_rows(app: &mut App, by: isize) -> Result<()> {
    move_head(app, |block, cursor| {
        let (row, column) = block.layout.position(&block.content, cursor.head);
        let row = row.saturating_add_signed(by).min(block.layout.rows().len() - 1);
        let (at, bytes) =
            (block.layout.offset(&block.content, row, *cursor.column.get_or_insert(column)), &block.layout.rows()[row]);
        if at == bytes.end && !bytes.is_empty() { previous_grapheme(&block.content, at) } else { at }
    })
}

fn toggle_anchor(app: &mut App) -> Result<()> {
    move_head(app, |_, cursor| {
        cursor.anchor = cursor.anchor.xor(Some(cursor.head));
        cursor.head
    })
}

fn swap_ends(app: &mut App) -> Result<()> {
    move_head(app, |_, cursor| {
        cursor.anchor.as_mut().map_or(cursor.head, |anchor| std::mem::replace(anchor, cursor.head))
    })
}

fn await_character(app: &mut App, find: Find) -> Result<()> {
    app.say("type the character to go to");
    move_head(app, |_, cursor| {
        cursor.awaiting = Some(find);
        cursor.head
    })
}

fn find_again(app: &mut App) -> Result<()> {
    let Mode::Cursor(Cursor { last_find: Some((find, character)), .. }) = app.mode else { return Ok(()) };
    go(app, |text, head| find(text, head, character))
}

fn mark_for(app: &mut App, purpose: Purpose) -> Result<()> {
    if let Mode::Cursor(cursor) = &mut app.mode {
        cursor.purpose = purpose;
    }
    app.mark_selection()
}

fn unmark(app: &mut App) -> Result<()> {
    let Mode::Cursor(Cursor { head, .. }) = app.mode else { return Ok(()) };
    leave(app)?;
    let page = app.page_mut()?;
    page.span = Some(page.span_at(head).ok_or_else(|| Error::new("there is no span under the cursor"))?);
    app.remove_span()
}

fn leave(app: &mut App) -> Result<()> {
    if let (Mode::Cursor(cursor), Some(page)) = (&app.mode, &mut app.page) {
        page.caret = Some((page.focus, cursor.head));
    }
    dialogs::cancel(app)
}
