//! The hits of `*`, lined up in their context.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;

use super::pen::{Pen, width};
use super::popups::frame;
use crate::text::layout::excerpt;
use crate::text::phrase::number;
use crate::tui::app::App;
use crate::tui::commands::Hits;

pub fn draw(app: &App, found: &Hits, screen: Rect, buffer: &mut Buffer) {
    let theme = &app.settings.theme;
    let ticked = found.hits.iter().filter(|(_, ticked)| *ticked).count();
    let (quote, label) = (excerpt(&found.span.quote, 24), excerpt(&found.span.label, 24));
    let title = format!("Mark \"{quote}\" as {label}: {} of {} ticked", number(ticked), number(found.hits.len()));
    let inside = frame(&title, (150, found.hits.len().min(999) as u16 + 2), screen, theme, buffer);
    let height = usize::from(inside.height);
    let first = found.selected.saturating_sub(height / 2).min(found.hits.len().saturating_sub(height));
    let digits = app.review.index.len().max(1).ilog10() as usize + 1;
    let colour = theme.label(app.page.as_ref().map_or(0, |page| page.colour_of(&found.span.label)));
    for (row, (position, (hit, ticked))) in inside.rows().zip(found.hits.iter().enumerate().skip(first)) {
        let (sign, sign_style) = theme.status(app.review.verdict(hit.row).status);
        let context = if *ticked { Style::new() } else { theme.muted };
        let mut pen = Pen::new(buffer, row);
        let tick = format!(
            "{}[{}] {:>digits$}",
            if position == found.selected { "▸" } else { " " },
            if *ticked { "x" } else { " " },
            hit.row + 1
        );
        pen.put(&tick, if position == found.selected { theme.current_row } else { theme.muted })
            .put(sign, sign_style)
            .skip(1);
        if hit.overlaps {
            pen.put_right(" in a span", theme.flagged);
        }
        let left = inside.width.saturating_sub(width(&tick) + 2 + width(&quote)) / 2;
        pen.put_ending(&hit.before, left, context)
            .put(&excerpt(&hit.span.quote, 40), if *ticked { colour } else { theme.strong });
        pen.put(&hit.after, context);
    }
}
