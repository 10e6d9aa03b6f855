//! Writing an item by hand: the editor opens on each of its empty texts in turn.

use crate::error::Result;
use crate::model::Role;
use crate::tui::app::{App, Mode};
use crate::tui::page::title;

pub fn add_item(app: &mut App) -> Result<()> {
    let row = app.review.add_item(app.row)?;
    app.follow_item_count();
    app.show(row);
    app.write_next_text()
}

impl App {
    pub fn write_next_text(&mut self) -> Result<()> {
        self.arrange()?;
        let page = self.page_mut()?;
        let is_unwritten =
            |text: &crate::model::Text| text.text.is_empty() && !matches!(text.role, Role::Meta | Role::Source);
        let Some(next) = page.item.texts.iter().position(is_unwritten) else {
            self.say("written; a accepts it, o starts another");
            return Ok(());
        };
        page.focus = next;
        self.edit(None)?;
        if let Mode::Edit(editing) = &mut self.mode {
            editing.is_new_item = true;
        }
        self.say(format!("{}: write it, then press Ctrl+S", title(self.page()?.focused(), self.review.schema())));
        Ok(())
    }

    /// Takes back an item in which nothing was written.
    pub fn abandon_if_unwritten(&mut self) -> Result<()> {
        if self.row.is_some_and(|row| self.review.answers(row).is_none()) && self.review.undo_adding()? {
            self.follow_item_count();
            self.say("added nothing");
        }
        Ok(())
    }

    /// Keeps the view right when an item has been added, or its adding undone.
    pub fn follow_item_count(&mut self) {
        let rows = self.review.rows();
        if self.view.total != rows.len() && !matches!(self.mode, Mode::Columns(_)) {
            (self.order, self.sorted_by) = (self.usual_order(), None);
            self.clear_filter();
            self.selection.retain(|row| rows.contains(row));
            self.row = None;
            let place = self.review.place().filter(|&row| self.review.is_in_share(row));
            let last = rows.rev().find(|&row| self.review.is_in_share(row));
            place.or(last).into_iter().for_each(|row| self.go_to(row));
        }
    }
}
