//! The help, in columns that scroll together.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;

use super::more;
use super::pen::Pen;
use super::popups::{draw_more, frame};
use crate::tui::commands::{Help, HelpLine};
use crate::tui::theme::Theme;

pub fn draw(help: &Help, scroll: usize, screen: Rect, theme: &Theme, buffer: &mut Buffer) {
    let inside = frame("Keys", (screen.width, screen.height), screen, theme, buffer);
    // A wider screen has fewer lines to scroll through.
    let scroll = scroll.min(help.lines().saturating_sub(inside.height.into()));
    for (column, lines) in (0..).zip(&help.columns) {
        for (row, line) in inside.rows().zip(lines.iter().skip(scroll)) {
            let mut pen = Pen::new(buffer, row);
            pen.skip(column * help.column_width);
            match line {
                HelpLine::Heading(title) => pen.put(title, theme.strong),
                HelpLine::Entry(keys, about) => pen.put(keys, theme.accent).put(about, Style::new()),
            };
        }
    }
    draw_more(more(scroll, inside.height.into(), help.lines()), inside, theme, buffer);
}
