//! Risk scores: admissions and their chunks in the list, and the current admission above the text.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;

use super::pen::{Pen, width};
use crate::dataset::Row;
use crate::metrics::{Line, Stroke};
use crate::review::Admission;
use crate::text::phrase::{heading, number};
use crate::tui::app::App;
use crate::tui::theme::Theme;

const LEVELS: [&str; 7] = ["▁", "▂", "▃", "▄", "▅", "▆", "▇"];
const NAME_WIDTH: u16 = 8;

fn admission_of(app: &App, row: Row) -> Option<(&str, &Admission, usize)> {
    let mut all = app.list.admissions.iter();
    all.find_map(|(name, admission)| Some((name.as_str(), admission, admission.rows.binary_search(&row).ok()?)))
}

/// Rounding must not carry a score across the half that decides the prediction.
fn figure(probability: f64) -> String {
    format!("{:.2}", if probability < 0.5 { probability.min(0.49) } else { probability })
}

fn level(probability: f64) -> &'static str {
    LEVELS[((probability * LEVELS.len() as f64) as usize).min(LEVELS.len() - 1)]
}

fn risk_style(probability: f64, theme: &Theme) -> Style {
    if probability >= 0.5 { theme.flagged } else { theme.accent }
}

fn gauge(pen: &mut Pen, probability: f64, cells: u16, theme: &Theme) {
    let full = (probability * f64::from(cells)).round() as u16;
    pen.put(&"━".repeat(full.into()), risk_style(probability, theme));
    pen.put(&"─".repeat(cells.saturating_sub(full).into()), theme.border);
}

/// The name has whatever the columns at its right leave.
fn name_width(list: Rect) -> u16 {
    list.width.saturating_sub(23).max(NAME_WIDTH)
}

pub fn draw_list_title(app: &App, pen: &mut Pen, list: Rect) {
    let (schema, style) = (app.review.schema(), app.settings.theme.muted);
    pen.skip(1).column(&heading(&schema.group_noun), name_width(list) + 1, style).put(" label risk  ", style);
    pen.fit(&schema.item_noun, style);
}

/// What follows the verdict's sign on a line of the list. An admission is named on the first of its lines.
pub fn draw_listed(app: &App, line: usize, pen: &mut Pen, list: Rect, own: impl Fn(Style) -> Style) {
    let (theme, rows) = (&app.settings.theme, &app.list.rows);
    let Some((name, admission, position)) = admission_of(app, rows[line]) else {
        pen.fit(app.list.titles.get(&rows[line]).map_or("", String::as_str), own(theme.muted));
        return;
    };
    let is_same = |other: Option<&Row>| other.is_some_and(|row| admission.rows.binary_search(row).is_ok());
    let continues = is_same(line.checked_sub(1).and_then(|above| rows.get(above)));
    if continues {
        pen.skip(name_width(list) + 11);
    } else {
        let (sign, style) = if admission.is_mispredicted() { ("≠", theme.rejected) } else { (" ", Style::new()) };
        pen.column(name, name_width(list), own(Style::new())).skip(2);
        pen.put(&u8::from(admission.label).to_string(), own(theme.strong));
        pen.put(if admission.is_corrected() { "*" } else { " " }, own(theme.flagged));
        pen.put(sign, own(style)).skip(1).put(&figure(admission.score), own(style)).skip(1);
    }
    let bracket =
        ["─", "┌", "└", "│"][usize::from(position + 1 < admission.rows.len()) + 2 * usize::from(position > 0)];
    let probability = app.review.probability(rows[line]);
    pen.put(bracket, own(theme.border)).skip(1).put(&figure(probability), own(theme.muted)).skip(1);
    pen.put(level(probability), own(risk_style(probability, theme)));
}

pub fn draw_banner(app: &App, row: Row, area: Rect, buffer: &mut Buffer) {
    let (theme, schema) = (&app.settings.theme, app.review.schema());
    let [title, risk, chunk, rule] = area.rows().collect::<Vec<_>>()[..] else { return };
    for line in [title, risk, chunk].into_iter().filter(|_| area.x > 0) {
        Pen::new(buffer, line).put("│", theme.border);
    }
    Pen::new(buffer, rule).put(if area.x > 0 { "├" } else { "─" }, theme.border).fill("─", theme.border);
    let Some((name, admission, position)) = admission_of(app, row) else { return };
    let inside = |line: Rect| Rect { x: line.x + 2, width: line.width.saturating_sub(3), ..line };

    let mut pen = Pen::new(buffer, inside(title));
    pen.fit(&format!("{} {name}", heading(&schema.group_noun)), theme.strong).put(" · label ", theme.muted);
    pen.put(&u8::from(admission.label).to_string(), theme.strong);
    if admission.is_corrected() {
        pen.put(&format!(", was {}", u8::from(admission.label_in_file)), theme.flagged);
    }
    pen.put_right(&format!(" c = {}", app.review.chunk_scale), theme.muted);

    let cells = (area.width / 4).min(30);
    let item_noun = heading(&schema.item_noun);
    let lead = width(&item_noun).max(4) + 1;
    let mut pen = Pen::new(buffer, inside(risk));
    pen.column("Risk", lead, theme.muted).put(&figure(admission.score), theme.strong).skip(1);
    gauge(&mut pen, admission.score, cells, theme);
    match admission.is_mispredicted() {
        true => pen.skip(2).fit(&format!("≠ the model says {}", u8::from(!admission.label)), theme.rejected),
        false => pen.skip(2).fit("= the model agrees", theme.accepted),
    };

    let probability = app.review.probability(row);
    let mut pen = Pen::new(buffer, inside(chunk));
    pen.column(&item_noun, lead, theme.muted).put(&figure(probability), Style::new()).skip(1);
    gauge(&mut pen, probability, cells, theme);
    pen.skip(2).put(&format!("{} of {}", number(position + 1), number(admission.rows.len())), theme.muted);
}

/// The figures and curves.
pub fn draw_report(lines: &[Line], area: Rect, theme: &Theme, buffer: &mut Buffer) {
    for (line, row) in lines.iter().zip(area.rows()) {
        let mut pen = Pen::new(buffer, row);
        for (piece, stroke) in line {
            let style = match stroke {
                Stroke::Plain => Style::new(),
                Stroke::Title => theme.strong,
                Stroke::Quiet => theme.muted,
                Stroke::Now => theme.accent,
                Stroke::Before => theme.flagged,
            };
            pen.put(piece, style);
        }
    }
}
