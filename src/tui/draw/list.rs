//! The list at the left.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;

use super::pen::Pen;
use crate::dataset::Row;
use crate::model::{Item, Status};
use crate::text::phrase::{heading, unhyphenated};
use crate::tui::app::App;
use crate::tui::page::{Digit, Page};
use crate::tui::team::DISPUTE_SIGN;

pub fn draw(app: &App, page: &Page, area: Rect, buffer: &mut Buffer) {
    let theme = &app.settings.theme;
    let mut lines = area.rows();
    let noun = if page.features.is_empty() { "item" } else { &app.review.schema().item_noun };
    let has_scores = app.review.schema().risk.is_some();
    if let Some(title) = lines.next() {
        let mut pen = Pen::new(buffer, title);
        match has_scores {
            true => super::risk::draw_list_title(app, &mut pen, area),
            false => _ = pen.skip(1).put(&format!("{}s", heading(noun)), theme.muted),
        }
        if page.features.iter().any(|(_, item)| item.spans_answered) {
            let (found, all) = (
                page.features.iter().filter(|(row, item)| item.spans.len() > page.suggested.count(*row)).count(),
                page.features.len(),
            );
            pen.put_right(&format!(" {found} of {all} found, {}% ", (found * 100 + all / 2) / all), theme.muted);
        }
    }
    let digits = app.number_width();
    for (position, (line, &row)) in lines.zip(&app.list.rows).enumerate() {
        let is_current = row == page.row;
        if is_current {
            buffer.set_style(line, theme.current_row);
        }
        let own = |style: Style| if is_current { Style::new() } else { style };
        let status = app.review.verdict(row).status;
        let (sign, sign_style) = if app.review.is_unreadable(row) && status == Status::Pending {
            ("?", theme.error)
        } else {
            theme.status(status)
        };
        let pointer = match (app.selection.contains(&row), is_current) {
            (true, _) => "●",
            (_, true) => "▸",
            _ => " ",
        };
        let is_quiet = status == Status::Rejected || app.view.position(row).is_none();
        let text_style = own(if is_quiet { theme.muted } else { Style::new() });
        let mut pen = Pen::new(buffer, line);
        pen.put(pointer, own(theme.accent)).put(sign, own(sign_style));
        pen.put(if app.shows_dispute(row) { DISPUTE_SIGN } else { " " }, own(theme.flagged));
        if usize::from(pen.room()) > digits + 1 {
            pen.put_right(" ", Style::new());
        }
        match page.features.iter().find(|(other, _)| *other == row) {
            Some((_, item)) => {
                let wording = unhyphenated(item.own_label.as_deref().unwrap_or(item.title()));
                let digit = page.digits.iter().position(|digit| *digit == Digit::Feature(row));
                pen.put(&digit.map_or("  ".into(), |digit| format!("{} ", digit + 1)), own(theme.muted));
                pen.put_right(&format!(" {}", span_summary(item, page.suggested.count(row))), own(theme.muted))
                    .fit(&wording, text_style);
            }
            None if has_scores => super::risk::draw_listed(app, position, &mut pen, area, own),
            None => {
                pen.put(&format!("{:>digits$}", row + 1), own(theme.muted));
                pen.put(change_sign(app, row), own(theme.flagged));
                if pen.room() > 4 {
                    pen.fit(app.list.titles.get(&row).map_or("", String::as_str), text_style);
                }
            }
        }
    }
}

fn change_sign(app: &App, row: Row) -> &'static str {
    match app.review.answers(row) {
        _ if app.review.waiting_candidate(row).is_some() => "~",
        Some(answers) if answers.changes_row() => "*",
        _ => " ",
    }
}

/// A count, `absent` once someone has said so, and nothing before. Suggestions follow a plus.
fn span_summary(item: &Item, suggested: usize) -> String {
    match item.spans.len() - suggested {
        0 if suggested > 0 => format!("+{suggested}"),
        count if suggested > 0 => format!("{count}+{suggested}"),
        0 if item.verdict.status == Status::Accepted => "absent".into(),
        0 if item.spans_answered => "0".into(),
        0 => String::new(),
        count => count.to_string(),
    }
}
