//! Moving between items and within one.

use crate::dataset::Row;
use crate::error::Result;
use crate::model::Status;
use crate::text::phrase::number;
use crate::tui::app::App;
use crate::tui::command::{Context, Topic, command};

pub const MOVING: Topic = Topic {
    title: "Moving",
    context: Context::Browse,
    commands: &[
        command("next", "j down", "next item", |app| app.step(1)),
        command("previous", "k up", "previous item", |app| app.step(-1)),
        command("first", "g home", "first item in the view", |app| app.step(isize::MIN)),
        command("last", "G end", "last item in the view", |app| app.step(isize::MAX)).on_whole_view(),
        command("next-group", "J", "next note, source or admission", next_group)
            .bar_when(8, "next note", |app| app.review.schema().label_from.is_some()),
        command("previous-group", "K", "previous note, source or admission", previous_group),
        command("next-pending", "n", "next pending item", next_pending).on_whole_view(),
        command("focus-next", "tab right", "focus the next text", |app| move_focus(app, 1)).bar_when(
            9,
            "focus",
            has_several_texts,
        ),
        command("focus-previous", "backtab left", "focus the previous text", |app| move_focus(app, -1)),
        command("page-down", "pagedown ctrl-d ctrl-f", "scroll the focused text down", |app| app.scroll_page(1))
            .bar_when(7, "scroll", can_scroll),
        command("page-up", "pageup ctrl-u ctrl-b", "scroll the focused text up", |app| app.scroll_page(-1)),
        command("line-down", "ctrl-e", "scroll down a line", |app| scroll(app, |_| 1)),
        command("line-up", "ctrl-y", "scroll up a line", |app| scroll(app, |_| -1)),
    ],
};

impl App {
    pub fn step(&mut self, by: isize) -> Result<()> {
        let position = self.position().unwrap_or(0).saturating_add_signed(by).min(self.view.len().saturating_sub(1));
        match self.view.get(position) {
            Some(row) if Some(row) == self.row && by == 1 => self.say("this is the last item"),
            Some(row) => self.go_to(row),
            None => {}
        }
        Ok(())
    }

    /// Goes to a row, clearing the filter if that hides it. It never leaves the share.
    pub fn show(&mut self, row: Row) {
        if let Some(share) = self.review.share().filter(|_| !self.review.is_in_share(row)) {
            return self.warn(format!("item {} is not in {share}", number(row as usize + 1)));
        }
        if self.view.position(row).is_none() {
            self.clear_filter();
        }
        self.go_to(row);
    }

    /// Scrolls by a screen, less a line to read on from.
    pub fn scroll_page(&mut self, direction: isize) -> Result<()> {
        scroll(self, |height| direction * (height as isize - 1).max(1))
    }

    /// The first row after the current group.
    pub fn row_after_group(&self) -> Option<Row> {
        let (row, position) = self.row.zip(self.position())?;
        self.view.between(position + 1, self.view.len()).find(|&other| !self.in_same_group(row, other))
    }

    fn in_same_group(&self, a: Row, b: Row) -> bool {
        self.review.index.group(a).is_some_and(|group| self.review.index.group(b) == Some(group))
    }
}

fn next_group(app: &mut App) -> Result<()> {
    match app.row_after_group() {
        Some(row) => app.go_to(row),
        None => app.say(format!("this is the last {}", app.review.schema().group_noun)),
    }
    Ok(())
}

fn previous_group(app: &mut App) -> Result<()> {
    let (row, position) = (app.page()?.row, app.position().unwrap_or(0));
    let mut before = app.view.between(0, position).rev().skip_while(|&other| app.in_same_group(row, other));
    let first = before
        .next()
        .map(|last| before.by_ref().take_while(|&other| app.in_same_group(last, other)).last().unwrap_or(last));
    drop(before);
    app.go_to(first.or(app.view.get(0)).unwrap_or(row));
    Ok(())
}

fn next_pending(app: &mut App) -> Result<()> {
    let after = app.position().map_or(0, |position| position + 1);
    let is_pending = |&row: &Row| app.review.verdict(row).status == Status::Pending;
    let found = app.view.between(after, app.view.len()).chain(app.view.between(0, after)).find(is_pending);
    match found {
        Some(row) => app.go_to(row),
        None => app.say("nothing in this view is pending"),
    }
    Ok(())
}

fn has_several_texts(app: &App) -> bool {
    app.page.as_ref().is_some_and(|page| page.blocks().filter(|(_, block)| block.text.is_some()).count() > 1)
}

fn can_scroll(app: &App) -> bool {
    app.page.as_ref().and_then(|page| page.block(page.focus)).is_some_and(|(pane, _)| pane.lines() > pane.height())
}

fn move_focus(app: &mut App, by: isize) -> Result<()> {
    let page = app.page_mut()?;
    let texts: Vec<usize> = page.blocks().filter_map(|(_, block)| block.text).collect();
    let current = texts.iter().position(|&text| text == page.focus).unwrap_or(0);
    let focus = texts[(current as isize + by).rem_euclid(texts.len() as isize) as usize];
    page.focus = focus;
    if let Some(pane) = page.pane_of(focus)
        && let Some((top, bottom)) = pane.block(focus).map(|block| (block.top, block.bottom()))
        && pane.blocks.len() > 1
    {
        pane.reveal(bottom - 1, 0);
        pane.reveal(top.saturating_sub(1), 0);
    }
    Ok(())
}

fn scroll(app: &mut App, lines: impl FnOnce(usize) -> isize) -> Result<()> {
    let page = app.page_mut()?;
    if let Some(pane) = page.pane_of(page.focus) {
        pane.scroll_by(lines(pane.height()));
    }
    Ok(())
}
