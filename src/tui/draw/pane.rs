//! A pane: its texts with their marks, and its scroll bar.

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::style::Style;

use super::pen::Pen;
use super::styles::{ink_style, style_of};
use super::{footer, heat, title};
use crate::text::ByteRange;
use crate::text::layout::excerpt;
use crate::text::motion::next_grapheme;
use crate::tui::app::{App, Mode};
use crate::tui::page::Page;
use crate::tui::pane::{Block, Ink, Pane, Slot};
use crate::tui::theme::Theme;

/// In a narrower margin no label could be read.
const NARROWEST_MARGIN: u16 = 8;

pub fn draw(app: &App, page: &Page, pane: &Pane, buffer: &mut Buffer) -> Option<Position> {
    let theme = &app.settings.theme;
    for row in pane.area.rows().filter(|_| pane.area.x > 0) {
        Pen::new(buffer, row).put("│", theme.border);
    }
    title::draw(app, page, pane, buffer);
    let has_several_texts = page.blocks().filter(|(_, block)| block.text.is_some()).count() > 1;
    let mut cursor = None;
    for block in &pane.blocks {
        let is_focused = block.text == Some(page.focus);
        let (overlays, typing_at) = if is_focused { overlays(app, block) } else { Default::default() };
        draw_block(app, pane, block, is_focused && has_several_texts, &overlays, buffer);
        cursor = typing_at.and_then(|at| pane.position(block, at)).or(cursor);
    }
    if !page.has_neighbour(pane) {
        draw_scroll_bar(pane.text_area, pane.area.right(), pane.scroll, pane.lines(), theme, buffer);
    }
    if pane.slot == Slot::Main {
        footer::draw(app, page, Rect { y: pane.text_area.bottom(), height: page.footer.height, ..pane.area }, buffer);
    }
    cursor
}

/// The selection and cursor in the focused text, and where the terminal's own cursor goes.
fn overlays(app: &App, block: &Block) -> (Vec<(ByteRange, Style)>, Option<usize>) {
    let theme = &app.settings.theme;
    match &app.mode {
        Mode::Edit(editing) => (
            Vec::from_iter(editing.editor.selection().map(|range| (range, theme.selection))),
            Some(editing.editor.cursor()),
        ),
        Mode::Cursor(cursor) => {
            let selection = cursor.selection(&block.content).map(|range| (range, theme.selection));
            (
                selection
                    .into_iter()
                    .chain([(cursor.head..next_grapheme(&block.content, cursor.head), theme.cursor)])
                    .collect(),
                Some(cursor.head),
            )
        }
        Mode::Jump(jumping) => {
            (Vec::from_iter(jumping.first.as_ref().map(|first| (first.word.clone(), theme.selection))), None)
        }
        _ => (Vec::new(), None),
    }
}

fn draw_block(
    app: &App,
    pane: &Pane,
    block: &Block,
    shows_focus: bool,
    overlays: &[(ByteRange, Style)],
    buffer: &mut Buffer,
) {
    let theme = &app.settings.theme;
    let screen_row =
        |line: usize| Rect { y: pane.text_area.y + (line - pane.scroll) as u16, height: 1, ..pane.text_area };
    if let Some(heading) = block.heading.as_ref().filter(|_| pane.shows(block.top - 1) && pane.text_area.height > 0) {
        Pen::new(buffer, screen_row(block.top - 1)).fit(
            heading,
            if block.is_offer {
                theme.flagged.bold()
            } else if shows_focus {
                theme.accent
            } else {
                theme.strong
            },
        );
    }
    let plain = if block.text.is_some() || block.heading.is_some() { Style::new() } else { theme.muted };
    for row in pane.visible_rows(block) {
        let (bytes, area) = (&block.layout.rows()[row], screen_row(block.top + row));
        if shows_focus && pane.area.x > 0 {
            Pen::new(buffer, Rect { x: pane.area.x, ..area }).put("┃", theme.accent);
        }
        let marks: Vec<&(ByteRange, Ink)> =
            block.marks.iter().filter(|(range, _)| range.start < bytes.end && bytes.start < range.end).collect();
        let mut pen = Pen::new(buffer, area);
        for cell in block.layout.cells(&block.content, row) {
            let covers = |range: &ByteRange| range.start < cell.bytes.end && cell.bytes.start < range.end;
            let marked = style_of(marks.iter().copied().filter(|(range, _)| covers(range)), theme);
            let marked = heat::under(marked, block, &cell.bytes, theme);
            let style =
                overlays.iter().rfind(|(range, _)| covers(range)).map_or(plain.patch(marked), |(_, style)| *style);
            pen.cell(&cell, style);
        }
        if block.content.is_empty() && !matches!(app.mode, Mode::Edit(_)) {
            pen.put("(empty)", theme.muted);
        }
        let left = area.right() + 2;
        let margin = Rect { x: left, width: pane.area.right().saturating_sub(left + 1), ..area };
        if margin.width >= NARROWEST_MARGIN {
            draw_margin(block, bytes, theme, Pen::new(buffer, margin));
        }
    }
}

/// The labels of the spans that start on a row, in their order there.
fn draw_margin(block: &Block, row: &ByteRange, theme: &Theme, mut pen: Pen) {
    let mut labels: Vec<(usize, &str, Ink)> = block
        .margin
        .iter()
        .filter(|(at, ..)| row.contains(at))
        .map(|(at, label, ink)| (*at, label.as_str(), *ink))
        .collect();
    labels.sort_by_key(|(at, ..)| *at);
    let runs: Vec<_> = labels.chunk_by(|a, b| a.1 == b.1).collect();
    for (position, run) in runs.iter().enumerate() {
        let count = if run.len() > 1 { format!("×{}", run.len()) } else { String::new() };
        let room =
            ((usize::from(pen.room()) + 1) / (runs.len() - position)).saturating_sub(1 + count.chars().count()).max(3);
        let ink = run.iter().map(|(.., ink)| *ink).find(|ink| ink.is_current() == Some(true)).unwrap_or(run[0].2);
        let style = if ink.is_current().is_none() { theme.muted } else { ink_style(ink, theme) };
        if pen.room() >= 3 {
            pen.put(&excerpt(run[0].1, room), style).put(&count, theme.muted).skip(1);
        }
    }
}

/// Beside `text`, in the last column before `right`.
pub fn draw_scroll_bar(text: Rect, right: u16, scroll: usize, lines: usize, theme: &Theme, buffer: &mut Buffer) {
    let height = usize::from(text.height);
    let lines = lines.max(scroll + height);
    if lines > height && text.width > 1 {
        let length = (height * height / lines).max(1);
        let start = (scroll * height.saturating_sub(length)).div_ceil(lines - height);
        for cell in (Rect { x: right - 1, width: 1, ..text }).rows().skip(start).take(length) {
            Pen::new(buffer, cell).put("▕", theme.border);
        }
    }
}
