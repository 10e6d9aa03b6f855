//! The top line: where you are, and how far the review has come.

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};

use super::pen::{Pen, width};
use crate::model::Status;
use crate::review::Counts;
use crate::text::layout::excerpt;
use crate::text::phrase::number;
use crate::tui::app::{App, Mode};
use crate::tui::theme::Theme;

const STATE_WIDTH: usize = " editing".len();

pub fn draw(app: &App, area: Rect, buffer: &mut Buffer) {
    let theme = &app.settings.theme;
    let mut pen = Pen::new(buffer, area.inner(Margin::new(1, 0)));
    let (name, place) = (app.review.dataset.table.input.name(), place(app));
    let wanted = width(&name).saturating_add(width(&place));
    if !matches!(app.mode, Mode::Columns(_)) {
        let counts = app.review.counts();
        let (state, style) = match app.jobs.activity() {
            Some(activity) => (activity, theme.flagged),
            None if matches!(app.mode, Mode::Edit(_)) => ("editing".into(), theme.flagged),
            None if app.file_has_changed => ("file changed: Ctrl+R".into(), theme.error),
            None if app.review.is_started() => ("saved".into(), theme.muted),
            None => (String::new(), theme.muted),
        };
        // The counts stay put as the state changes, unless the name needs that room.
        let kept = if wanted <= area.width / 2 { STATE_WIDTH } else { 0 };
        pen.put_right(&format!("{:>kept$}", format!(" {state}").trim_end()), style)
            .put_right(&format!("  {} left", number(counts.pending)), theme.muted);
        for status in [Status::Flagged, Status::Rejected, Status::Accepted] {
            let (sign, style) = theme.status(status);
            if status != Status::Flagged || counts.flagged > 0 {
                pen.put_right(&format!("  {} {sign}", number(counts.of(status))), style);
            }
        }
        // The bar says what the counts say, so it gives way to the name and the place.
        let spare = pen.room().saturating_sub(wanted.saturating_add(2)).min(area.width / 5);
        draw_bar(&mut pen, counts, [24, 12, 8].into_iter().find(|&cells| cells <= spare).map_or(0, usize::from), theme);
        pen.put_right(" ", theme.base);
    }
    let name_room = pen.room().saturating_sub(width(&place)).max(pen.room() / 3);
    pen.put(&excerpt(&name, name_room.into()), theme.strong).skip(1).fit(place.trim_start(), theme.muted);
}

fn draw_bar(pen: &mut Pen, counts: Counts, cells: usize, theme: &Theme) {
    let mut drawn = cells;
    let mut decided = counts.items;
    for status in [Status::Pending, Status::Flagged, Status::Rejected, Status::Accepted] {
        decided -= counts.of(status);
        let edge = (decided * cells).div_ceil(counts.items.max(1));
        let (glyph, style) =
            if status == Status::Pending { ("─", theme.border) } else { ("━", theme.status(status).1) };
        pen.put_right(&glyph.repeat(drawn - edge), style);
        drawn = edge;
    }
}

fn place(app: &App) -> String {
    let mut parts = Vec::new();
    let more = if app.review.index.is_complete { "" } else { "+" };
    match (&app.page, app.position()) {
        (Some(page), _) if !page.features.is_empty() && !app.view.is_filtered() => {
            let schema = app.review.schema();
            parts.extend(page.group_name(schema).map(|name| format!("{} {name}", schema.group_noun)));
            parts.push(format!("{} {} of {}", schema.item_noun, page.feature_position() + 1, page.features.len()));
        }
        (_, Some(position)) => parts.push(format!("{} of {}{more}", number(position + 1), number(app.view.len()))),
        _ => {}
    }
    if app.view.is_filtered() {
        parts.insert(0, excerpt(&app.view.query.source, usize::from(app.size.width / 5)));
    }
    parts.splice(..0, app.review.share().map(|share| share.to_string()));
    parts.extend(app.sorted_by.as_ref().map(|order| format!("by {order}")));
    parts.extend((!app.selection.is_empty()).then(|| format!("{} selected", number(app.selection.len()))));
    parts.iter().map(|part| format!(" · {part}")).collect()
}
