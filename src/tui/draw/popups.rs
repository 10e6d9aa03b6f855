//! Boxes over the screen: the help and lists of choices.

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Position, Rect};
use ratatui::style::Style;
use ratatui::widgets::{Block, BorderType, Widget};

use super::pen::{self, Pen, width};
use crate::tui::app::{App, Mode};
use crate::tui::commands::{HELP_KEY_WIDTH, HELP_WIDTH, HelpLine};
use crate::tui::dialog::Picker;
use crate::tui::theme::Theme;

const MOST_CHOICES: u16 = 10;

pub fn draw(app: &App, buffer: &mut Buffer) -> Option<Position> {
    let theme = &app.settings.theme;
    let screen = Rect { y: 1, height: buffer.area.height.saturating_sub(2), ..buffer.area };
    match &app.mode {
        Mode::Help { scroll } => draw_help(&app.help_lines(), *scroll, screen, theme, buffer),
        Mode::Hits(found) => super::hits::draw(app, found, screen, buffer),
        Mode::Pick(picker) => return Some(draw_picker(picker, screen, theme, buffer)),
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
    Pen::new(buffer, area.inner(Margin::new(2, 0))).put(&format!(" {title} "), theme.strong);
    area.inner(Margin::new(2, 1))
}

fn draw_help(lines: &[HelpLine], scroll: usize, screen: Rect, theme: &Theme, buffer: &mut Buffer) {
    let inside = frame("Keys", (HELP_WIDTH, screen.height), screen, theme, buffer);
    for (row, line) in inside.rows().zip(lines.iter().skip(scroll)) {
        let mut pen = Pen::new(buffer, row);
        match line {
            HelpLine::Entry(keys, about) => {
                pen.column(keys, HELP_KEY_WIDTH, theme.accent).skip(1).put(about, Style::new())
            }
            HelpLine::Prose(line) => pen.put(line, Style::new()),
            HelpLine::Heading(title) => pen.put(title, theme.strong),
        };
    }
    if scroll + usize::from(inside.height) < lines.len() {
        Pen::new(buffer, Rect { y: inside.bottom(), ..inside }).put_right(" more ↓ ", theme.muted);
    }
}

fn draw_picker(picker: &Picker, screen: Rect, theme: &Theme, buffer: &mut Buffer) -> Position {
    let choices = picker.matching();
    let shown = (choices.len() as u16).clamp(1, MOST_CHOICES);
    let has_details = choices.iter().any(|choice| choice.detail.len() > 20);
    let inside = frame(
        &picker.title,
        (if has_details || choices.is_empty() { 88 } else { 52 }, shown + 3),
        screen,
        theme,
        buffer,
    );
    let mut rows = inside.rows();
    let typing = rows.next_back().unwrap_or_default();
    let name_width = choices.iter().map(|choice| width(&choice.name)).max().unwrap_or(0).min(inside.width * 2 / 3);
    let selected = picker.selected.min(choices.len().saturating_sub(1));
    let first = (selected + 2).saturating_sub(inside.height.into());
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
        pen.put(if is_selected { "▸ " } else { "  " }, Style::new()).put_right(&format!(" {} ", choice.aside), muted);
        pen.column(&choice.name, name_width, Style::new()).skip(2).fit(&choice.detail, muted);
    }
    Pen::new(buffer, typing).put("> ", theme.accent).input(&picker.editor, theme, |_| Style::new())
}
