//! The column picker.

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};
use ratatui::style::Style;

use super::pen::{Pen, width};
use crate::model::Role;
use crate::tui::app::App;
use crate::tui::commands::ColumnPicker;

const ROLE_WIDTH: u16 = 10;

pub fn draw(app: &App, picker: &ColumnPicker, area: Rect, buffer: &mut Buffer) {
    let theme = &app.settings.theme;
    let mut rows = area.inner(Margin::new(1, 0)).rows().skip(1);
    let lead = [
        ("Which column is what?", theme.strong),
        ("Give a role to each column you want to review, then press Enter.", theme.muted),
        ("", theme.base),
    ];
    for ((text, style), row) in lead.into_iter().zip(&mut rows) {
        Pen::new(buffer, row).fit(text, style);
    }
    let name_width =
        picker.columns.iter().map(|(name, _)| width(name)).fold(width("Column"), u16::max).min(area.width / 3);
    let mut pen = Pen::new(buffer, rows.next().unwrap_or_default());
    pen.skip(2).column("Column", name_width, theme.muted).skip(2);
    pen.column("Role", ROLE_WIDTH, theme.muted).put("Example", theme.muted);
    let first = (picker.selected + 1).saturating_sub(usize::from(area.height).saturating_sub(2 + lead.len()).max(1));
    for (row, (position, (name, role))) in rows.zip(picker.columns.iter().enumerate().skip(first)) {
        let is_selected = position == picker.selected;
        let own = |style| if is_selected { Style::new() } else { style };
        if is_selected {
            buffer.set_style(row, theme.current_row);
        }
        let (role, role_style) = if *role == Role::Meta { ("none", theme.muted) } else { (role.name(), theme.accent) };
        let example = app.review.dataset.sample.values(name).first().map_or("", String::as_str);
        let mut pen = Pen::new(buffer, row);
        pen.put(if is_selected { "▸ " } else { "  " }, Style::new()).column(name, name_width, theme.strong).skip(2);
        pen.column(role, ROLE_WIDTH, own(role_style)).fit(example, Style::new());
    }
}
