//! Dividing the screen, and bringing what is on it up to date with the review.

use ratatui::layout::{Rect, Size};

use super::app::{App, Mode};
use super::page::{Page, is_for_marking};
use crate::error::Result;
use crate::model::{Role, Schema};
use crate::text::layout::Layout;

/// Below this width, a list beside two texts shows only signs and numbers.
const ROOM_FOR_TITLES: u16 = 100;
/// The pointer, the verdict and the dispute before an item's number, and the sign of a change after it.
const SIGNS_WIDTH: u16 = 4;
const ROOM_FOR_LIST: u16 = 56;
const ROOM_FOR_RISKS: u16 = 72;

pub struct Regions {
    pub header: Rect,
    pub list: Rect,
    /// Above the body: the current admission, where there are risk scores.
    pub banner: Rect,
    pub body: Rect,
    /// Grows upwards, over the body, when a message needs more than a line.
    pub message: Rect,
    pub key_bar: Rect,
}

impl Regions {
    pub fn new(Size { width, height }: Size, schema: &Schema, number_width: usize) -> Self {
        let row = |y: u16| Rect::new(0, y, width, 1).intersection(Rect::new(0, 0, width, height));
        let has_two_panes = schema.comparison.is_some() || schema.fields.iter().any(|field| field.role == Role::Source);
        let needs_room = has_two_panes || is_for_marking(schema);
        let list = match width {
            ..ROOM_FOR_LIST => 0,
            ..ROOM_FOR_RISKS if schema.risk.is_some() => 0,
            _ if schema.risk.is_some() => (width / 4).clamp(31, 40),
            _ if schema.label_from.is_some() => (width * 3 / 8).min(46),
            ..ROOM_FOR_TITLES if needs_room => number_width.max(2) as u16 + SIGNS_WIDTH,
            _ if needs_room => (width / 5).min(44),
            _ => (width * 3 / 10).min(52),
        };
        let top = if height >= 30 { 2 } else { 1 }.min(height);
        let middle = height.saturating_sub(top + 2);
        let banner = if schema.risk.is_some() && middle >= 10 { 4 } else { 0 };
        Self {
            header: row(0),
            list: Rect::new(0, top, list, middle),
            banner: Rect::new(list, top, width - list, banner),
            body: Rect::new(list, top + banner, width - list, middle - banner),
            message: row(height.saturating_sub(2)),
            key_bar: row(height.saturating_sub(1)),
        }
    }

    /// All between the header and the message.
    pub fn middle(&self) -> Rect {
        self.list.union(self.body)
    }
}

impl App {
    pub fn regions(&self) -> Regions {
        let size = Size::new(self.size.width.min(4000), self.size.height);
        Regions::new(size, self.review.schema(), self.number_width())
    }

    /// The digits in the last item's number.
    pub fn number_width(&self) -> usize {
        self.review.index.len().max(1).ilog10() as usize + 1
    }

    /// Has the item read again, although the review has not changed.
    pub fn reload_page(&mut self) {
        self.page.iter_mut().for_each(|page| page.version = -1);
    }

    pub fn arrange(&mut self) -> Result<()> {
        // Whatever was open belongs to an item that has gone, and must not land on another.
        if self.page.as_ref().is_some_and(|page| self.review.index.keys.get(page.row as usize) != Some(&page.key)) {
            (self.page, self.mode) = (None, Mode::Browse);
        }
        self.follow_item_count();
        let row = self.row.filter(|_| !matches!(self.mode, Mode::Columns(_)));
        let is_current =
            self.page.as_ref().is_some_and(|page| Some(page.row) == row && page.version == self.review.version());
        if !is_current {
            let (mut old, checker) = (self.page.take(), self.has_drawn.then_some(&self.checker));
            let loaded = row.map(|row| Page::load(&self.review, checker, &self.learning.guesser, row, &mut old));
            // What is being typed belongs to the page, which must stay even if the file has changed under it.
            let is_typing = matches!(self.mode, Mode::Edit(_)) || self.commenting.is_some();
            self.page = match (loaded.transpose(), old) {
                (Err(_), Some(old)) if is_typing && Some(old.row) == row => Some(old),
                (loaded, _) => loaded?,
            };
        }
        let regions = self.regions();
        if let Some(page) = &mut self.page {
            page.lay_out(
                regions.body,
                &self.review,
                &self.view.query,
                &self.mode,
                self.streams.get(&self.review.index.keys[page.row as usize]),
            );
            let query = &self.view.query.source;
            if page.revealed_for.replace(query.clone()).as_ref() != Some(query) {
                page.reveal_what_matters();
            }
            match &self.mode {
                Mode::Edit(editing) if editing.follows_cursor => page.reveal(page.focus, editing.editor.cursor()),
                _ => {}
            }
            page.note_seen();
        }
        self.follow_dispute(regions.middle())?;
        if self.has_drawn {
            self.keep_reading();
            self.keep_survey_fresh();
            self.keep_learning();
        }
        let position = self.position();
        self.list.arrange(regions.list, &self.review, &self.view, position, self.page.as_ref())
    }
}

/// Text wrapped to a width, line by line.
pub fn wrapped(text: &str, width: u16) -> Vec<String> {
    Layout::new(text, width.into()).rows().iter().map(|row| text[row.clone()].to_owned()).collect()
}
