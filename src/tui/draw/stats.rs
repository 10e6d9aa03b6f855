//! The overview screen: charts in as many columns as fit.

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};
use ratatui::style::Style;

use super::pen::{Pen, width};
use crate::metrics::Chart;
use crate::tui::commands::Stats;
use crate::tui::theme::Theme;

const NARROWEST_CHART: u16 = 46;
const TALLEST_CURVES: u16 = 21;
const ROOM_FOR_BOTH: u16 = 34;

pub fn draw(stats: &Stats, area: Rect, theme: &Theme, buffer: &mut Buffer) {
    let mut area = area.inner(Margin::new(1, 0));
    let lead = u16::from(!stats.summary.is_empty()) * 2;
    Pen::new(buffer, area).fit(&stats.summary, Style::new());
    (area.y, area.height) = (area.y + lead, area.height.saturating_sub(lead));

    // On a short screen the curves give way once the reviewer moves on to the other charts.
    if let Some(risk) = stats.risk.as_ref().filter(|_| stats.selected.0 == 0 || area.height >= ROOM_FOR_BOTH) {
        let lines = risk.lines(area.width.into(), area.height.saturating_sub(4).min(TALLEST_CURVES).into());
        super::risk::draw_report(&lines, area, theme, buffer);
        let used = (lines.len() as u16 + 1).min(area.height);
        (area.y, area.height) = (area.y + used, area.height - used);
    }

    // Each chart goes under the shortest column so far.
    let mut heights = vec![0; usize::from((area.width / NARROWEST_CHART).clamp(1, 3))];
    let places: Vec<(usize, usize)> = Vec::from_iter(stats.charts.iter().map(|chart| {
        let column = (0..heights.len()).min_by_key(|&column| heights[column]).unwrap_or(0);
        heights[column] += chart.bars.len() + 2;
        (column, heights[column] - chart.bars.len() - 2)
    }));
    let ((chart, bar), height) = (stats.selected, usize::from(area.height));
    let top = places[chart].1;
    let scroll = (top + stats.charts[chart].bars.len() + 1)
        .saturating_sub(height)
        .min(top)
        .max((top + bar + 2).saturating_sub(height));
    let column_width = (area.width + 3) / heights.len() as u16;
    for (position, (chart, (column, top))) in stats.charts.iter().zip(places).enumerate() {
        let row = |line: usize| {
            let y = (top + line).checked_sub(scroll).filter(|&y| y < height)?;
            Some(Rect::new(area.x + column as u16 * column_width, area.y + y as u16, column_width.saturating_sub(3), 1))
        };
        draw_chart(chart, (position == stats.selected.0).then_some(bar), row, theme, buffer);
    }
    if heights.iter().any(|&bottom| bottom > scroll + height + 1) {
        Pen::new(buffer, Rect { y: area.bottom(), height: 1, ..area }).put_right("more ↓", theme.muted);
    }
}

fn draw_chart(
    chart: &Chart,
    selected: Option<usize>,
    row: impl Fn(usize) -> Option<Rect>,
    theme: &Theme,
    buffer: &mut Buffer,
) {
    if let Some(title) = row(0) {
        Pen::new(buffer, title).fit(&chart.title, if selected.is_some() { theme.accent } else { theme.strong });
    }
    let figure_width = chart.bars.iter().map(|bar| width(&bar.figure)).max().unwrap_or(0);
    for (position, bar) in chart.bars.iter().enumerate() {
        let Some(area) = row(position + 1) else { continue };
        let (is_selected, label_width) = (selected == Some(position), (area.width * 2 / 5).min(26));
        if is_selected {
            buffer.set_style(Rect { width: label_width + 2, ..area }, theme.current_row);
        }
        let mut pen = Pen::new(buffer, area);
        pen.put(if is_selected { "▸ " } else { "  " }, Style::new())
            .column(&bar.label, label_width, Style::new())
            .skip(1);
        let cells = pen.room().saturating_sub(figure_width + 1);
        let colour = bar.status.map_or(theme.accent, |status| theme.status(status).1);
        pen.put(&bar.drawn(chart.scale, cells.into()), colour)
            .skip(u16::from(bar.size > 0.0))
            .put(&bar.figure, theme.muted);
    }
}
