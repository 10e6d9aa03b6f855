//! Going through the disputes, and settling them.

use crossterm::event::KeyCode;
use ratatui::layout::Rect;

use super::dataset_has;
use super::verdicts::{redo, undo};
use crate::dataset::Row;
use crate::error::{Error, Result};
use crate::text::phrase::counted;
use crate::tui::app::{App, Mode};
use crate::tui::command::{Context, PINNED, Topic, command};
use crate::tui::dialog::Confirm;
use crate::tui::dispute::{Difference, Dispute};

const FILTER: &str = "is:disputed";

pub const DISPUTES: Topic = Topic {
    title: "Disputes",
    context: Context::Browse,
    commands: &[command("dispute", "=", "compare the answers to this item, or to the next disputed one", open)
        .only_with(dataset_has::team)
        .on_whole_view()
        .bar_when(0, "compare", |app| app.row.is_some_and(|row| app.shows_dispute(row)))],
};

pub const IN_A_DISPUTE: Topic = Topic {
    title: "In a dispute",
    context: Context::Dispute,
    commands: &[
        command("take-answer", "1 2 3 4 5 6 7 8 9", "take that answer, then go to the next dispute", take_by_digit)
            .on_whole_view()
            .bar(0, "take"),
        command("take-chosen", "enter", "the same for the highlighted answer", take_chosen).on_whole_view(),
        command("correct-answer", "e", "take the highlighted answer, and stay to correct it", correct)
            .bar(1, "take and correct"),
        command("next-answer", "tab right l", "highlight the next answer", |app| choose(app, 1)).bar(2, "choose"),
        command("previous-answer", "backtab left h", "highlight the one before", |app| choose(app, -1)),
        command("next-dispute", "j =", "next dispute, leaving this one open", |app| skip(app, true))
            .on_whole_view()
            .bar(5, "skip"),
        command("previous-dispute", "k", "previous dispute", |app| skip(app, false)).on_whole_view(),
        command("next-difference", "n", "scroll to the next difference, or back to the first", next_difference)
            .bar_when(3, "difference", |app| shown(app).is_some_and(|one| !one.differences_below().is_empty())),
        command("answers-down", "pagedown space ctrl-d ctrl-f", "scroll down", |app| page(app, 1)).bar_when(
            6,
            "scroll",
            |app| shown(app).is_some_and(|one| one.sheet.lines.len() > one.height()),
        ),
        command("answers-up", "pageup ctrl-u ctrl-b", "scroll up", |app| page(app, -1)),
        command("answers-line-down", "down ctrl-e", "scroll down a line", |app| app.scroll_dispute(1)),
        command("answers-line-up", "up ctrl-y", "scroll up a line", |app| app.scroll_dispute(-1)),
        command("answers-top", "g home", "scroll to the top", |app| app.scroll_dispute(isize::MIN)),
        command("answers-end", "G end", "scroll to the end", |app| app.scroll_dispute(isize::MAX)),
        command("undo", "u", "undo your last action", undo).bar(4, "undo"),
        command("redo", "U", "redo", redo),
        command("close", "esc q", "back to the item", super::dialogs::cancel).bar(PINNED, "close"),
    ],
};

impl App {
    /// Opens the screen where the filter asks for it, and keeps it on the current item.
    pub fn follow_dispute(&mut self, area: Rect) -> Result<()> {
        self.compared.take_if(|row| Some(*row) != self.row);
        let is_open = matches!(self.mode, Mode::Dispute(_));
        let is_due = matches!(self.mode, Mode::Browse) && self.view.query.wants_disputed() && self.compared.is_none();
        if !is_open && !is_due {
            return Ok(());
        }
        let page = self.page.as_ref().filter(|page| self.shows_dispute(page.row));
        match (&mut self.mode, page) {
            (_, None) => self.mode = Mode::Browse,
            (Mode::Dispute(dispute), Some(page)) if (dispute.row, dispute.version) == (page.row, page.version) => {
                dispute.lay_out(area)
            }
            (_, Some(page)) => {
                (self.compared, self.mode) = (self.row, Mode::Browse);
                self.mode = Mode::Dispute(Dispute::load(&self.review, page, area)?.into());
            }
        }
        Ok(())
    }

    pub fn scroll_dispute(&mut self, lines: isize) -> Result<()> {
        dispute(self).map(|dispute| dispute.scroll_by(lines))
    }

    /// The nearest other dispute in the view that may be shown, going round at the end.
    fn other_dispute(&self, forwards: bool) -> Option<Row> {
        let (here, length) = (self.position().unwrap_or(0), self.view.len());
        let others = self.review.disputed_rows().into_iter().filter(|&row| Some(row) != self.row);
        let placed = others.filter_map(|row| Some(((self.view.position(row)? + length - here) % length, row)));
        let placed = placed.filter(|&(_, row)| self.shows_dispute(row));
        if forwards { placed.min() } else { placed.max() }.map(|(_, row)| row)
    }

    fn compare(&mut self, row: Row) -> Result<()> {
        self.go_to(row);
        self.compared = self.row;
        self.leave_mode();
        self.arrange()?;
        let regions = self.regions();
        self.mode = Mode::Dispute(Dispute::load(&self.review, self.page()?, regions.middle())?.into());
        Ok(())
    }
}

fn shown(app: &App) -> Option<&Dispute> {
    if let Mode::Dispute(dispute) = &app.mode { Some(dispute) } else { None }
}

fn dispute(app: &mut App) -> Result<&mut Dispute> {
    if let Mode::Dispute(dispute) = &mut app.mode { Ok(dispute) } else { Err(Error::new("no dispute is open")) }
}

fn open(app: &mut App) -> Result<()> {
    if let Some(row) = app.row.filter(|&row| app.shows_dispute(row)).or_else(|| app.other_dispute(true)) {
        return app.compare(row);
    }
    match app.review.disputed_rows().len() {
        0 if app.review.others().next().is_none() => {
            app.say("nobody else has answers here; curate merge brings them in")
        }
        0 => app.say("nothing is disputed"),
        // Someone with no answers of their own has come to adjudicate.
        _ if !app.has_answered() => app.apply_filter(FILTER)?,
        count => {
            let place = if app.view.is_filtered() { "outside this view or in items" } else { "in items" };
            app.mode = Mode::Confirm(Confirm {
                question: format!(
                    "{} {place} that you have not answered. Show the answers?",
                    counted(count, "dispute")
                ),
                then: Box::new(|app, ()| app.apply_filter(FILTER)),
            });
        }
    }
    Ok(())
}

/// Leaves the screen, and returns what was done.
fn take(app: &mut App, position: usize) -> Result<String> {
    let Mode::Dispute(dispute) = &app.mode else { return Ok(String::new()) };
    let side = dispute.sides.get(position).ok_or_else(|| {
        Error::new(format!("there is no answer {}", position + 1)).hint(format!("the last is {}", dispute.sides.len()))
    })?;
    let done = app.review.settle_dispute(dispute.row, &side.names.join(" and "), &side.answer, &dispute.seen)?;
    app.leave_mode();
    // If that is undone, the screen is to open again.
    app.compared = None;
    app.list.titles.clear();
    Ok(done.map_or_else(String::new, |done| done.summary))
}

fn take_and_go(app: &mut App, position: usize) -> Result<()> {
    let summary = take(app, position)?;
    if let Some(row) = app.row.filter(|&row| app.review.is_disputed(row)) {
        app.warn(format!("{summary}, but another answer has just come in"));
        return app.compare(row);
    }
    let next = app.other_dispute(true);
    app.say(match (next, app.review.disputed_rows().len()) {
        (Some(_), _) => summary,
        (None, 0) => format!("{summary} · no dispute is left"),
        (None, count) => format!("{summary} · {} elsewhere: press =", counted(count, "dispute")),
    });
    next.map_or(Ok(()), |row| app.compare(row))
}

fn take_by_digit(app: &mut App) -> Result<()> {
    let KeyCode::Char(digit @ '1'..='9') = app.key.code else { return Ok(()) };
    take_and_go(app, digit as usize - '1' as usize)
}

fn take_chosen(app: &mut App) -> Result<()> {
    let chosen = dispute(app)?.selected;
    take_and_go(app, chosen)
}

fn correct(app: &mut App) -> Result<()> {
    let Dispute { selected, difference, .. } = dispute(app)?;
    let (chosen, difference) = (*selected, difference.clone());
    let summary = take(app, chosen)?;
    app.arrange()?;
    let page = app.page_mut()?;
    let how = match difference {
        Some(Difference::Edit(name)) => {
            page.focus = page.item.texts.iter().position(|text| text.name == name).unwrap_or(page.focus);
            if page.focused().removed { "D puts the turn back" } else { app.edit(None).map(|()| "Ctrl+S saves")? }
        }
        Some(Difference::Spans) => {
            page.reveal_span();
            "s marks a span, ⌫ removes one, = goes on"
        }
        None => "correct it as any item; = goes on",
    };
    app.say(format!("{summary}; {how}"));
    Ok(())
}

fn choose(app: &mut App, by: isize) -> Result<()> {
    let dispute = dispute(app)?;
    dispute.selected = (dispute.selected as isize + by).rem_euclid(dispute.sides.len() as isize) as usize;
    Ok(())
}

fn skip(app: &mut App, forwards: bool) -> Result<()> {
    match app.other_dispute(forwards) {
        Some(row) => app.go_to(row),
        None => app.say("this is the only dispute in the view"),
    }
    Ok(())
}

fn next_difference(app: &mut App) -> Result<()> {
    let dispute = dispute(app)?;
    let next = dispute.differences_below().first().or(dispute.sheet.differences.first());
    dispute.scroll_to(next.copied().unwrap_or(0));
    Ok(())
}

fn page(app: &mut App, direction: isize) -> Result<()> {
    let lines = dispute(app)?.height().saturating_sub(2).max(1);
    app.scroll_dispute(direction * lines as isize)
}
