//! Boxes over the screen.

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Position, Rect};
use ratatui::style::Color;
use ratatui::widgets::{Block, BorderType, Widget};

use super::pen::{self, Pen};
use super::{help, hits, picker};
use crate::tui::app::{App, Mode};
use crate::tui::theme::Theme;

pub fn draw(app: &App, buffer: &mut Buffer) -> Option<Position> {
    let theme = &app.settings.theme;
    let screen = Rect { y: 1, height: buffer.area.height.saturating_sub(2), ..buffer.area };
    match &app.mode {
        Mode::Help { scroll } => help::draw(&app.help(), *scroll, screen, theme, buffer),
        Mode::Hits(found) => hits::draw(app, found, screen, buffer),
        Mode::Pick(picker) => return Some(picker::draw(picker, screen, theme, buffer)),
        _ => {}
    }
    None
}

/// Draws a box at the bottom middle of `screen`, and returns its inside.
pub fn frame(title: &str, (wide, high): (u16, u16), screen: Rect, theme: &Theme, buffer: &mut Buffer) -> Rect {
    let (wide, high) = (wide.min(screen.width), high.min(screen.height));
    let area =
        Rect::new(screen.x + (screen.width - wide) / 2, screen.bottom() - high, wide, high).intersection(buffer.area);
    // A wide character that straddled the edge would break the border.
    pen::clear(buffer, Rect { x: area.x.saturating_sub(1), width: area.width + 2, ..area }, theme.base);
    Block::bordered().border_type(BorderType::Rounded).border_style(theme.border).render(area, buffer);
    // Or it would take the border's faint colour.
    let plain = theme.base.fg(theme.base.fg.unwrap_or(Color::Reset));
    Pen::new(buffer, area.inner(Margin::new(2, 0))).put(&format!(" {title} "), plain.patch(theme.strong));
    area.inner(Margin::new(2, 1))
}

/// On the bottom border of a box, if some of its lines are out of sight.
pub fn draw_more(more: Option<&str>, inside: Rect, theme: &Theme, buffer: &mut Buffer) {
    if let Some(more) = more {
        Pen::new(buffer, Rect { y: inside.bottom(), ..inside }).put_right(&format!(" {more} "), theme.muted);
    }
}
