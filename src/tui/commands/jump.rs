//! Marking a span by jump hints: two letters for its first word, one for its last.

use super::cursor::Cursor;
use super::dialogs;
use super::spans::Purpose;
use crate::error::{Error, Result};
use crate::text::motion::previous_grapheme;
use crate::tui::app::{App, Mode};
use crate::tui::command::{Context, PINNED, Topic, command};
use crate::tui::hints::{self, Hint};

pub const HINTS: Topic = Topic {
    title: "With hints on the words",
    context: Context::Hints,
    commands: &[
        command("one-word", "enter", "mark just the first word", one_word).bar_when(0, "just this word", has_first),
        command("peek", "space", "hide the hints to read what is under them, or show them again", peek).bar(2, "peek"),
        command("further", "tab", "put the letters on the next 26 words", further).bar_when(1, "further", has_first),
        command("exact", ".", "go on with the cursor, for exact characters", exact).bar_when(
            2,
            "exact characters",
            has_first,
        ),
        command("hints-label", "1 2 3 4 5 6 7 8 9", "use that label", relabel),
        command("hints-down", "pagedown ctrl-d", "scroll down", |app| scroll(app, 1))
            .bar_when(3, "scroll", |app| !has_first(app)),
        command("hints-up", "pageup ctrl-u", "scroll up", |app| scroll(app, -1)),
        command("start-again", "backspace", "start again", start_again).bar(4, "start again"),
        command("cancel", "esc", "cancel", dialogs::cancel).bar(PINNED, "cancel"),
    ],
};

pub struct Jumping {
    pub purpose: Purpose,
    /// Those that fit the letters typed so far.
    pub hints: Vec<Hint>,
    pub first: Option<Hint>,
    pub is_peeking: bool,
    page: usize,
}

fn has_first(app: &App) -> bool {
    matches!(&app.mode, Mode::Jump(Jumping { first: Some(_), .. }))
}

impl App {
    pub fn start_jumping(&mut self, purpose: Purpose) -> Result<()> {
        self.arrange()?;
        let page = self.page_mut()?;
        if page.item.unreadable.is_some() {
            page.workable()?;
        }
        page.shows_diff = false;
        self.arrange()?;
        let mut hints = hints::for_first_word(self.page()?);
        if let Purpose::Fragment(span) = &purpose {
            let texts = &self.page()?.item.texts;
            hints.retain(|hint| texts[hint.text].name == span.within);
        }
        if hints.is_empty() {
            self.leave_mode();
            return Err(Error::new("there is no word on screen to mark").hint("v marks any characters"));
        }
        self.mode = Mode::Jump(Jumping { purpose, hints, first: None, is_peeking: false, page: 0 });
        Ok(())
    }

    /// The words on screen change with its size and scrolling.
    pub fn refresh_hints(&mut self) -> Result<()> {
        if has_first(self) { Ok(()) } else { start_again(self) }
    }

    pub fn type_hint_letter(&mut self, letter: char) -> Result<()> {
        let (Mode::Jump(jumping), Some(page)) = (&mut self.mode, &mut self.page) else { return Ok(()) };
        jumping.is_peeking = false;
        let typed = |hint: &Hint| Some(Hint { letters: hint.letters.strip_prefix(letter)?.to_owned(), ..hint.clone() });
        let fitting: Vec<Hint> = jumping.hints.iter().filter_map(typed).collect();
        match (fitting.as_slice(), &jumping.first) {
            ([], _) => self.warn(format!("no hint goes on with {letter}")),
            ([last], Some(_)) => return finish(self, last.word.end),
            ([first], None) if first.letters.is_empty() => {
                page.focus = first.text;
                jumping.hints = hints::for_last_word(first, &page.focused().text, 0);
                jumping.first = Some(first.clone());
            }
            _ => jumping.hints = fitting,
        }
        Ok(())
    }
}

fn finish(app: &mut App, end: usize) -> Result<()> {
    let Mode::Jump(Jumping { purpose, first: Some(first), .. }) = app.leave_mode() else { return Ok(()) };
    let page = app.page_mut()?;
    page.caret = Some((first.text, first.word.start));
    let range = hints::balanced(&page.focused().text, first.word.start..end);
    app.mark(range, purpose)
}

fn one_word(app: &mut App) -> Result<()> {
    let Mode::Jump(Jumping { first: Some(first), .. }) = &app.mode else { return Ok(()) };
    finish(app, first.word.end)
}

fn peek(app: &mut App) -> Result<()> {
    if let Mode::Jump(jumping) = &mut app.mode {
        jumping.is_peeking ^= true;
    }
    Ok(())
}

fn further(app: &mut App) -> Result<()> {
    let (Mode::Jump(jumping), Some(page)) = (&mut app.mode, &mut app.page) else { return Ok(()) };
    let Some(first) = &jumping.first else { return Ok(()) };
    let onward = |number: usize| {
        Some((number, hints::for_last_word(first, &page.focused().text, number))).filter(|(_, hints)| !hints.is_empty())
    };
    (jumping.page, jumping.hints) = onward(jumping.page + 1).or_else(|| onward(0)).unwrap_or_default();
    jumping.hints.iter().rev().for_each(|hint| page.reveal(hint.text, hint.word.start));
    Ok(())
}

fn exact(app: &mut App) -> Result<()> {
    let Mode::Jump(Jumping { first: Some(first), purpose, .. }) = &app.mode else { return Ok(()) };
    let head = previous_grapheme(&app.page()?.focused().text, first.word.end);
    app.mode = Mode::Cursor(Cursor { anchor: Some(first.word.start), purpose: purpose.clone(), ..Cursor::at(head) });
    Ok(())
}

fn relabel(app: &mut App) -> Result<()> {
    let label = app.label_of_digit()?;
    if let Mode::Jump(Jumping { purpose: purpose @ Purpose::New(_), .. }) = &mut app.mode {
        *purpose = Purpose::New(Some(label));
    }
    Ok(())
}

fn scroll(app: &mut App, direction: isize) -> Result<()> {
    app.scroll_page(direction)?;
    app.refresh_hints()
}

fn start_again(app: &mut App) -> Result<()> {
    let Mode::Jump(Jumping { purpose, .. }) = &app.mode else { return Ok(()) };
    app.start_jumping(purpose.clone())
}
