//! Taking, editing and dropping what the model offered.

use std::sync::Arc;

use crate::error::{Error, Result};
use crate::model::Candidate;
use crate::text::phrase::counted;
use crate::tui::app::{App, Mode};
use crate::tui::command::{Context, Topic, command};
use crate::tui::dialog::Confirm;

pub const CANDIDATES: Topic = Topic {
    title: "Candidates",
    context: Context::Browse,
    commands: &[
        command("take", "y", "take the candidate on screen; the item becomes pending", take)
            .bar_when(0, "take", shows_one),
        command("edit-candidate", "Y", "edit it, and take it on saving", edit).bar_when(0, "edit it", shows_one),
        command("drop", "z", "drop it, and any others waiting", drop_it).bar_when(0, "drop", shows_one),
        command("earlier-candidate", "(", "show the candidate before, even if it was dropped", |app| step(app, -1))
            .bar_when(7, "candidates", |app| {
                app.row.is_some_and(|row| app.review.candidates(row).len() > usize::from(shows_one(app)))
            }),
        command("later-candidate", ")", "show the one after", |app| step(app, 1)),
        command("take-candidates", "", "take every candidate waiting in the selection or the view", take_all)
            .on_whole_view(),
    ],
};

fn shows_one(app: &App) -> bool {
    shown(app).is_ok()
}

fn shown(app: &App) -> Result<(usize, Arc<Candidate>)> {
    let page = app.page()?;
    let position = page.candidate.filter(|_| app.stream_here().is_none());
    let shown =
        position.and_then(|position| Some((position, app.review.candidates(page.row).get(position)?.0.clone())));
    shown.ok_or_else(|| Error::new("there is no candidate on screen").hint("w asks the model for one"))
}

impl App {
    pub fn stream_here(&self) -> Option<&super::Stream> {
        self.streams.get(&self.review.index.keys[self.row? as usize])
    }

    pub fn take_candidate(&mut self, position: usize, edited: Option<(&str, &str)>) -> Result<()> {
        let row = self.page()?.row;
        let done = self.review.take_candidate(row, position, edited)?;
        self.page_mut()?.candidate = None;
        self.say(
            done.map_or("the item has this text already".into(), |done| format!("{}; a accepts it", done.summary)),
        );
        Ok(())
    }
}

fn take(app: &mut App) -> Result<()> {
    app.take_candidate(shown(app)?.0, None)
}

fn edit(app: &mut App) -> Result<()> {
    let (position, candidate) = shown(app)?;
    let page = app.page_mut()?;
    let focused = candidate.texts.iter().find(|(name, _)| *name == page.focused().name);
    let Some((name, text)) = focused.or(candidate.texts.last()) else { return Ok(()) };
    page.focus = page.item.texts.iter().position(|text| text.name == *name).unwrap_or(page.focus);
    app.edit(Some(text))?;
    if let Mode::Edit(editing) = &mut app.mode {
        editing.candidate = Some(position);
    }
    Ok(())
}

fn drop_it(app: &mut App) -> Result<()> {
    shown(app)?;
    let row = app.page()?.row;
    let done = app.review.drop_candidates(row)?;
    app.page_mut()?.candidate = None;
    app.say(done.map_or(String::new(), |done| format!("{}; ( shows it again", done.summary)));
    Ok(())
}

fn step(app: &mut App, by: isize) -> Result<()> {
    let count = app.review.candidates(app.page()?.row).len();
    let last = count
        .checked_sub(1)
        .ok_or_else(|| Error::new("this item has no candidates").hint("w asks the model for one"))?;
    let page = app.page_mut()?;
    page.candidate = Some(page.candidate.map_or(last, |shown| shown.saturating_add_signed(by).min(last)));
    Ok(())
}

fn take_all(app: &mut App) -> Result<()> {
    let mut rows = app.selection_or_view();
    rows.retain(|&row| app.review.waiting_candidate(row).is_some());
    if rows.is_empty() {
        return Err(Error::new("no candidate is waiting in this view").hint("W asks the model for some"));
    }
    app.mode = Mode::Confirm(Confirm {
        question: format!("Take {}? The items become pending.", counted(rows.len(), "candidate")),
        then: Box::new(move |app, ()| {
            app.list.titles.clear();
            app.review.take_candidates(&rows).map(|summary| app.say(summary))
        }),
    });
    Ok(())
}
