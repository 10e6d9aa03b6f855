//! The answers side by side.

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};
use ratatui::style::Style;

use super::pen::{Pen, clear, width};
use super::styles::ink_style;
use crate::text::layout::excerpt;
use crate::text::phrase::{counted, number, unhyphenated};
use crate::tui::dispute::{Dispute, Line, Sheet};
use crate::tui::pane::Block;
use crate::tui::team::DISPUTE_SIGN;
use crate::tui::theme::Theme;

pub fn draw(dispute: &Dispute, theme: &Theme, buffer: &mut Buffer) {
    let sheet = &dispute.sheet;
    let mut rows = Rect { height: sheet.area.height - sheet.body.height, ..sheet.area }.rows();
    rows.next()
        .into_iter()
        .for_each(|row| draw_heading(dispute, theme, Pen::new(buffer, row.inner(Margin::new(1, 0)))));
    rows.next().into_iter().for_each(|row| draw_rule(sheet, row, "", (false, true), theme, buffer));
    for (line, row) in rows.enumerate() {
        in_columns(sheet, row, theme, buffer, |side, pen| draw_head(dispute, side, line, theme, pen));
    }
    let is_split = |line: &Line| match line {
        Line::Title(section) | Line::Text(section, _) => dispute.sections[*section].versions.len() > 1,
        Line::RemarksTitle | Line::Remarks(_) => true,
    };
    let mut was_split = true;
    for (position, (line, row)) in sheet.lines.iter().skip(dispute.scroll).zip(sheet.body.rows()).enumerate() {
        let joints = (std::mem::replace(&mut was_split, is_split(line)), is_split(line));
        match line {
            // The top line always names the text under it.
            Line::Title(section) | Line::Text(section, _) if position == 0 || matches!(line, Line::Title(_)) => {
                let more = if matches!(line, Line::Title(_)) { "" } else { " ↑" };
                draw_rule(sheet, row, &(dispute.sections[*section].title.clone() + more), joints, theme, buffer)
            }
            Line::Remarks(line) if position > 0 => in_columns(sheet, row, theme, buffer, |side, pen| {
                pen.put(sheet.remarks[side].get(*line).map_or("", String::as_str), Style::new());
            }),
            Line::Text(section, rows) => {
                let versions = &dispute.sections[*section].versions;
                let draw = |side: usize, pen: &mut Pen| {
                    if let Some((version, &Some(row))) = versions.get(side).zip(rows.get(side)) {
                        draw_text(&version.block, row, theme, pen);
                    }
                };
                match joints.1 {
                    true => in_columns(sheet, row, theme, buffer, draw),
                    false => draw(0, Pen::new(buffer, row).skip(2)),
                }
            }
            _ => draw_rule(sheet, row, "Remarks", joints, theme, buffer),
        }
    }
    super::pane::draw_scroll_bar(sheet.body, sheet.area.right(), dispute.scroll, sheet.lines.len(), theme, buffer);
}

fn draw_heading(dispute: &Dispute, theme: &Theme, mut pen: Pen) {
    let (hidden, below) = (dispute.sides.len() - dispute.sheet.shown.len(), dispute.differences_below().len());
    let asides = [
        (hidden > 0).then(|| format!("{} more: Tab", number(hidden))),
        (below > 0).then(|| format!("{} below", counted(below, "difference"))),
        Some(format!("{} to settle", number(dispute.left))),
    ];
    pen.put_right(&format!("  {}", Vec::from_iter(asides.into_iter().flatten()).join(" · ")), theme.muted);
    pen.put(&format!("{DISPUTE_SIGN} #{}", number(dispute.row as usize + 1)), theme.flagged.bold());
    if let Some(feature) = dispute.sides.first().and_then(|side| side.item.own_label.as_ref()) {
        let room = pen.room().saturating_sub(16).max(pen.room() / 2);
        pen.skip(1).put(&excerpt(&unhyphenated(feature), room.into()), theme.strong);
    }
    pen.put(" · ", theme.muted).fit(&format!("{} differ", dispute.subject()), theme.flagged);
}

fn draw_head(dispute: &Dispute, position: usize, line: usize, theme: &Theme, pen: &mut Pen) {
    let (sheet, side) = (&dispute.sheet, &dispute.sides[position]);
    let (sign, style) = theme.status(side.item.verdict.status);
    let remarks = &sheet.remarks[position];
    match line.checked_sub(1 + sheet.summary_lines) {
        None if line == 0 => {
            let is_selected = position == dispute.selected;
            let [key, names] = if is_selected { [theme.current_row.bold(); 2] } else { [theme.accent, theme.strong] };
            pen.put(&format!("{}{}", position + 1, if is_selected { "▸" } else { " " }), key)
                .fit(&side.names.join(", "), names);
            pen.fill(" ", names)
        }
        None => pen
            .put(if line == 1 { sign } else { " " }, style)
            .skip(1)
            .put(sheet.summaries[position].get(line - 1).map_or("", String::as_str), style),
        Some(line) if line + 1 == sheet.remark_lines && remarks.len() > sheet.remark_lines => {
            pen.fit("… End for all", theme.muted)
        }
        Some(line) => pen.put(remarks.get(line).map_or("", String::as_str), Style::new()),
    };
}

/// Draws the borders on a row, and gives each side a pen for its part.
fn in_columns(sheet: &Sheet, row: Rect, theme: &Theme, buffer: &mut Buffer, draw: impl Fn(usize, &mut Pen)) {
    for (column, side) in (0..).zip(sheet.shown.clone()) {
        let area = Rect { x: row.x + column * sheet.column_width, width: sheet.column_width.saturating_sub(1), ..row };
        draw(side, Pen::new(buffer, area).put(if column > 0 { "│" } else { " " }, theme.border).skip(1));
    }
}

/// `joints` says whether there are columns above it, and below.
fn draw_rule(sheet: &Sheet, row: Rect, title: &str, joints: (bool, bool), theme: &Theme, buffer: &mut Buffer) {
    let joint = ["─", "┬", "┴", "┼"][usize::from(joints.0) * 2 + usize::from(joints.1)];
    Pen::new(buffer, row).fill("─", theme.border);
    for column in 1..sheet.shown.len() as u16 {
        Pen::new(buffer, row).skip(column * sheet.column_width).put(joint, theme.border);
    }
    if !title.is_empty() {
        let width = (width(title) + 2).min(row.width.saturating_sub(1));
        clear(buffer, Rect { x: row.x + 1, width, ..row }, theme.base);
        Pen::new(buffer, row).skip(1).put(&format!(" {title} "), theme.strong);
    }
}

fn draw_text(block: &Block, row: usize, theme: &Theme, pen: &mut Pen) {
    let bytes = &block.layout.rows()[row];
    let marks =
        Vec::from_iter(block.marks.iter().filter(|(range, _)| range.start < bytes.end && bytes.start < range.end));
    for cell in block.layout.cells(&block.content, row) {
        let top = marks.iter().rfind(|(range, _)| range.start < cell.bytes.end && cell.bytes.start < range.end);
        pen.cell(&cell, top.map_or(Style::new(), |(_, ink)| ink_style(*ink, theme)));
    }
}
