//! The mouse scrolls, picks an item and drags a span. Nothing needs it.

use crossterm::event::{MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::Position;

use super::app::{App, Mode};
use super::commands::Cursor;
use crate::error::Result;

const WHEEL_LINES: isize = 3;

impl App {
    pub fn mouse(&mut self, event: MouseEvent) -> Result<()> {
        let place = Position::new(event.column, event.row);
        match event.kind {
            MouseEventKind::ScrollDown => self.wheel(place, 1),
            MouseEventKind::ScrollUp => self.wheel(place, -1),
            MouseEventKind::Down(MouseButton::Left) => self.click(place),
            MouseEventKind::Drag(MouseButton::Left) => self.drag(place),
            MouseEventKind::Up(MouseButton::Left) => match &self.mode {
                Mode::Cursor(cursor) if cursor.is_dragging => self.mark_selection(),
                _ => Ok(()),
            },
            _ => Ok(()),
        }
    }

    fn wheel(&mut self, place: Position, direction: isize) -> Result<()> {
        let is_on_list = self.regions().list.contains(place);
        match &mut self.mode {
            Mode::Help { .. } => return self.scroll_help(direction * WHEEL_LINES),
            Mode::Stats(_) => return self.step_bars(direction),
            Mode::Dispute(_) => return self.scroll_dispute(direction * WHEEL_LINES),
            Mode::Hits(_) => return self.step_hits(direction),
            Mode::Browse if is_on_list => return self.step(direction),
            mode => {
                if let Mode::Edit(editing) = mode {
                    editing.follows_cursor = false;
                }
                let panes = self.page.iter_mut().flat_map(|page| &mut page.panes);
                panes.filter(|pane| pane.area.contains(place)).for_each(|pane| pane.scroll_by(direction * WHEEL_LINES));
            }
        }
        self.refresh_hints()
    }

    fn click(&mut self, place: Position) -> Result<()> {
        let list = self.regions().list;
        let listed = place.y.checked_sub(list.y + 1).and_then(|line| self.list.rows.get(usize::from(line)));
        if let Some(&row) = listed.filter(|_| list.contains(place) && matches!(self.mode, Mode::Browse)) {
            self.show(row);
            return Ok(());
        }
        let Some(page) = &mut self.page else { return Ok(()) };
        let under = page.blocks().find(|(pane, block)| {
            pane.area.contains(place) && place.y < pane.text_area.bottom() && pane.line_at(place.y) <= block.bottom()
        });
        let Some((text, at)) = under.and_then(|(pane, block)| Some((block.text?, pane.offset(block, place)))) else {
            return Ok(());
        };
        match &mut self.mode {
            Mode::Edit(editing) if text == page.focus => editing.editor.move_to(at, false),
            Mode::Cursor(cursor) if text == page.focus => (cursor.head, cursor.anchor) = (at, None),
            Mode::Browse => {
                page.focus = text;
                page.caret = Some((text, at)).filter(|_| !page.shows_diff);
                page.span = page.caret.and_then(|_| page.span_at(at)).or(page.span);
            }
            _ => {}
        }
        Ok(())
    }

    fn drag(&mut self, place: Position) -> Result<()> {
        let Some(page) = &mut self.page else { return Ok(()) };
        let Some(at) = page.block(page.focus).map(|(pane, block)| pane.offset(block, place)) else { return Ok(()) };
        match (&mut self.mode, page.caret) {
            (Mode::Edit(editing), _) => editing.editor.move_to(at, true),
            (Mode::Cursor(cursor), _) => {
                (cursor.anchor, cursor.head, cursor.is_dragging) = (cursor.anchor.or(Some(cursor.head)), at, true);
            }
            (Mode::Browse, Some((text, start)))
                if text == page.focus && start != at && !page.shows_diff && page.workable().is_ok() =>
            {
                self.mode = Mode::Cursor(Cursor { anchor: Some(start), is_dragging: true, ..Cursor::at(at) });
            }
            _ => return Ok(()),
        }
        page.reveal(page.focus, at);
        Ok(())
    }
}
