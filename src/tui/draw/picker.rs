//! A list of choices, over the line that narrows it.

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::style::Style;

use super::more;
use super::pen::{Pen, width};
use super::popups::{draw_more, frame};
use crate::tui::dialog::Picker;
use crate::tui::theme::Theme;

/// Columns and rows. A list of bare names, such as tags, leaves the item in sight; one that explains each is for reading.
const FOR_NAMES: (u16, usize) = (52, 10);
const FOR_READING: (u16, usize) = (100, 24);

pub fn draw(picker: &Picker, screen: Rect, theme: &Theme, buffer: &mut Buffer) -> Position {
    let choices = picker.matching();
    let is_for_reading = choices.is_empty() || choices.iter().any(|choice| choice.detail.len() > 20);
    let (wide, most) = if is_for_reading { FOR_READING } else { FOR_NAMES };
    let inside = frame(&picker.title, (wide, choices.len().clamp(1, most) as u16 + 3), screen, theme, buffer);
    let mut rows = inside.rows();
    let typing = rows.next_back().unwrap_or_default();
    let shown = usize::from(inside.height.saturating_sub(1));
    let name_width = choices.iter().map(|choice| width(&choice.name)).max().unwrap_or(0).min(inside.width * 2 / 3);
    let selected = picker.selected.min(choices.len().saturating_sub(1));
    let first = (selected + 1).saturating_sub(shown);
    if choices.is_empty() {
        Pen::new(buffer, rows.next().unwrap_or_default()).skip(2).put("nothing matches", theme.muted);
    }
    for (row, (position, choice)) in rows.zip(choices.iter().enumerate().skip(first)) {
        let is_selected = position == selected;
        let muted = if is_selected { Style::new() } else { theme.muted };
        if is_selected {
            buffer.set_style(row, theme.current_row);
        }
        let mut pen = Pen::new(buffer, row);
        pen.put(if is_selected { "▸ " } else { "  " }, Style::new());
        if !choice.aside.is_empty() {
            pen.put_right(&format!("  {} ", choice.aside), Style::new());
        }
        pen.column(&choice.name, name_width, Style::new()).skip(2).fit(&choice.detail, muted);
    }
    draw_more(more(first, shown, choices.len()), inside, theme, buffer);
    Pen::new(buffer, typing).put("> ", theme.accent).input(&picker.editor, theme, |_| Style::new())
}
