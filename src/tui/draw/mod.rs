//! Drawing. It reads the state and changes nothing.

mod bottom;
mod columns;
mod dispute;
mod footer;
mod header;
mod heat;
mod help;
mod hints;
mod hits;
mod key_bar;
mod list;
mod message;
mod pane;
mod pen;
mod picker;
mod popups;
mod risk;
mod stats;
mod styles;
mod title;

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Position, Rect};

use super::app::{App, Mode};
use super::jobs::Kind;
use super::screen::wrapped;
use pen::Pen;

/// Returns where the terminal's cursor belongs, if anywhere.
pub fn draw(app: &App, buffer: &mut Buffer) -> Option<Position> {
    let regions = app.regions();
    buffer.set_style(buffer.area, app.settings.theme.base);
    header::draw(app, regions.header, buffer);
    let mut cursor = None;
    match (&app.mode, &app.page) {
        (Mode::Columns(picker), _) => columns::draw(app, picker, regions.middle(), buffer),
        (Mode::Stats(stats), _) => stats::draw(stats, regions.middle(), &app.settings.theme, buffer),
        (Mode::Dispute(dispute), _) => dispute::draw(dispute, &app.settings.theme, buffer),
        (_, Some(page)) => {
            list::draw(app, page, regions.list, buffer);
            risk::draw_banner(app, page.row, regions.banner, buffer);
            for pane in &page.panes {
                cursor = pane::draw(app, page, pane, buffer).or(cursor);
            }
            if let Mode::Jump(jumping) = &app.mode {
                hints::draw(page, jumping, &app.settings.theme, buffer);
            }
        }
        (_, None) => draw_nothing(app, regions.middle(), buffer),
    }
    key_bar::draw(app, regions.key_bar.inner(Margin::new(1, 0)), buffer);
    cursor = bottom::draw(app, regions.message.inner(Margin::new(1, 0)), buffer).or(cursor);
    popups::draw(app, buffer).or(cursor).filter(|&position| buffer.area.contains(position))
}

/// Says on which side of the `shown` lines from `first` on there are more.
fn more(first: usize, shown: usize, lines: usize) -> Option<&'static str> {
    match (first > 0, first + shown < lines) {
        (true, true) => Some("more ↕"),
        (true, false) => Some("more ↑"),
        (false, true) => Some("more ↓"),
        (false, false) => None,
    }
}

/// Says why there is no item, and what to do next.
fn draw_nothing(app: &App, area: Rect, buffer: &mut Buffer) {
    let theme = &app.settings.theme;
    let (what, next) = match () {
        _ if app.row.is_some() => {
            ("This item cannot be shown.".into(), "If the file has changed, Ctrl+R reads it again.")
        }
        _ if app.jobs.is_running(Kind::Read) || app.jobs.is_running(Kind::Filter) => ("Reading…".into(), ""),
        _ if app.view.is_filtered() => {
            (format!("Nothing matches {}", app.view.query.source), "Esc clears the filter; ? shows how to write one.")
        }
        _ if !app.review.index.is_empty() => {
            ("No item falls in this share.".into(), "Groups stay whole, so a small file may need fewer shares.")
        }
        _ => ("There are no items yet.".into(), "Press o to write one."),
    };
    let area = area.inner(Margin::new(2, 0));
    let lines = [(what, theme.strong), (next.to_owned(), theme.muted)]
        .into_iter()
        .flat_map(|(text, style)| wrapped(&text, area.width).into_iter().map(move |line| (line, style)));
    for (row, (line, style)) in area.rows().skip(usize::from(area.height / 3)).zip(lines) {
        Pen::new(buffer, row).skip(row.width.saturating_sub(pen::width(&line)) / 2).put(&line, style);
    }
}
