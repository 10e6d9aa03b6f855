//! Writing on one row of the screen. All text goes through here, so none can overflow or reach the terminal raw.

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::style::Style;

use crate::text::layout::{self, Cell, excerpt};
use crate::tui::editor::Editor;
use crate::tui::theme::Theme;

pub struct Pen<'b> {
    buffer: &'b mut Buffer,
    /// What is left of the row.
    room: Rect,
}

pub fn width(text: &str) -> u16 {
    layout::cells(text, 0..text.len(), usize::MAX).map(|cell| cell.width).sum::<usize>().try_into().unwrap_or(u16::MAX)
}

/// Blanks an area.
pub fn clear(buffer: &mut Buffer, area: Rect, style: Style) {
    for position in area.intersection(buffer.area).positions() {
        buffer[position].reset();
        buffer[position].set_style(style);
    }
}

impl<'b> Pen<'b> {
    pub fn new(buffer: &'b mut Buffer, row: Rect) -> Self {
        let room = Rect { height: row.height.min(1), ..row }.intersection(buffer.area);
        Self { buffer, room: if room.is_empty() { Rect::default() } else { room } }
    }

    pub fn room(&self) -> u16 {
        self.room.width
    }

    pub fn skip(&mut self, cells: u16) -> &mut Self {
        let cells = cells.min(self.room.width);
        (self.room.x, self.room.width) = (self.room.x + cells, self.room.width - cells);
        self
    }

    pub fn cell(&mut self, cell: &Cell, style: Style) -> &mut Self {
        let width = u16::try_from(cell.width).unwrap_or(u16::MAX);
        if width <= self.room.width {
            self.buffer.set_stringn(self.room.x, self.room.y, &cell.glyph, cell.width, style);
        }
        self.skip(width)
    }

    /// As much as fits.
    pub fn put(&mut self, text: &str, style: Style) -> &mut Self {
        for cell in layout::cells(text, 0..text.len(), usize::MAX) {
            if self.cell(&cell, style).room() == 0 {
                break;
            }
        }
        self
    }

    /// All the room that is left.
    pub fn fill(&mut self, glyph: &str, style: Style) -> &mut Self {
        self.put(&glyph.repeat(self.room().into()), style)
    }

    /// With `…` if it does not fit.
    pub fn fit(&mut self, text: &str, style: Style) -> &mut Self {
        self.put(&excerpt(text, self.room().into()), style)
    }

    /// Within a column this wide, and then moves past it.
    pub fn column(&mut self, text: &str, cells: u16, style: Style) -> &mut Self {
        let shown = excerpt(text, cells.into());
        self.put(&shown, style).skip(cells.saturating_sub(width(&shown)))
    }

    /// The end of a text, flush right in a column this wide.
    pub fn put_ending(&mut self, text: &str, cells: u16, style: Style) -> &mut Self {
        let total = usize::from(width(text));
        let hidden = total.saturating_sub(cells.into());
        let mut shown =
            layout::cells(text, 0..text.len(), usize::MAX).skip_while(|cell| cell.column < hidden).peekable();
        self.skip(cells - shown.peek().map_or(0, |first| total.saturating_sub(first.column) as u16));
        shown.fold(self, |pen, cell| pen.cell(&cell, style))
    }

    /// At the right end, which is then no longer room.
    pub fn put_right(&mut self, text: &str, style: Style) -> &mut Self {
        if let Some(left) = self.room.width.checked_sub(width(text)) {
            Pen { buffer: self.buffer, room: self.room }.skip(left).put(text, style);
            self.room.width = left;
        }
        self
    }

    /// A line being typed, scrolled to keep its cursor in sight. Returns where that is.
    pub fn input(&mut self, editor: &Editor, theme: &Theme, style_at: impl Fn(usize) -> Style) -> Position {
        let (text, selection) = (editor.text(), editor.selection().unwrap_or_default());
        let cells = || layout::cells(text, 0..text.len(), usize::MAX);
        let before: usize = cells().take_while(|cell| cell.bytes.end <= editor.cursor()).map(|cell| cell.width).sum();
        let hidden = (before + 1).saturating_sub(self.room().into());
        let mut cursor = self.room.as_position();
        for cell in cells().skip_while(|cell| cell.column < hidden) {
            self.cell(
                &cell,
                if selection.contains(&cell.bytes.start) { theme.selection } else { style_at(cell.bytes.start) },
            );
            if cell.bytes.end <= editor.cursor() {
                cursor = self.room.as_position();
            }
        }
        cursor
    }
}
