//! The hits of `*` and `:replace`, lined up in their context.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;

use super::more;
use super::pen::{Pen, width};
use super::popups::{draw_more, frame};
use crate::text::phrase::number;
use crate::tui::app::App;
use crate::tui::commands::Hits;

pub fn draw(app: &App, found: &Hits, screen: Rect, buffer: &mut Buffer) {
    let theme = &app.settings.theme;
    let ticked = found.lines.iter().filter(|hit| hit.ticked).count();
    let title = format!("{}: {} of {} ticked", found.title, number(ticked), number(found.lines.len()));
    let inside = frame(&title, (screen.width, found.lines.len().min(999) as u16 + 2), screen, theme, buffer);
    let height = usize::from(inside.height);
    let first = found.selected.saturating_sub(height / 2).min(found.lines.len().saturating_sub(height));
    let digits = app.number_width();
    let colour_of = |label| theme.label(app.page.as_ref().map_or(0, |page| page.colour_of(label)));
    let colour = found.label.as_deref().map_or(theme.removed, colour_of);
    // A change may be in the spacing alone, so that is shown as it is.
    let shown = |text: &str| text.chars().take(40).collect::<String>().replace("\r\n", "↵").replace(['\r', '\n'], "↵");
    let widest = found
        .lines
        .iter()
        .skip(first)
        .take(height)
        .map(|hit| width(&shown(&hit.excerpt.found)) + hit.new.as_deref().map_or(0, |new| width(&shown(new)) + 3));
    let widest = widest.max().unwrap_or(0);
    for (row, (position, hit)) in inside.rows().zip(found.lines.iter().enumerate().skip(first)) {
        let (sign, sign_style) = theme.status(app.review.verdict(hit.row).status);
        let context = if hit.ticked { Style::new() } else { theme.muted };
        let mut pen = Pen::new(buffer, row);
        let tick = format!(
            "{}[{}] {:>digits$}",
            if position == found.selected { "▸" } else { " " },
            if hit.ticked { "x" } else { " " },
            hit.row + 1
        );
        pen.put(&tick, if position == found.selected { theme.current_row } else { context })
            .put(sign, sign_style)
            .skip(1);
        if let Some(remark) = hit.remark {
            pen.put_right(&format!("  {remark}"), theme.flagged);
        }
        let left = inside.width.saturating_sub(width(&tick) + 2 + widest) / 2;
        pen.put_ending(&hit.excerpt.before, left, context);
        let (old, strong) = (shown(&hit.excerpt.found), |style| if hit.ticked { style } else { theme.strong });
        match &hit.new {
            None => pen.put(&old, strong(colour)),
            Some(new) => pen
                .put("[", theme.muted)
                .put(&old, strong(colour))
                .put("→", theme.muted)
                .put(&shown(new), strong(theme.added))
                .put("]", theme.muted),
        };
        pen.put(&hit.excerpt.after, context);
    }
    draw_more(more(first, height, found.lines.len()), inside, theme, buffer);
}
