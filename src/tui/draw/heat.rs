//! Heat under a text's marks, and its legend.

use ratatui::style::Style;

use super::pen::{Pen, width};
use crate::text::ByteRange;
use crate::tui::page::Page;
use crate::tui::pane::{Block, Pane};
use crate::tui::theme::Theme;

/// The look of a cell that is `marked` in this way. A mark keeps its colours, and slants where it is hot.
pub fn under(marked: Style, block: &Block, cell: &ByteRange, theme: &Theme) -> Style {
    let started = &block.heat[..block.heat.partition_point(|(bytes, _)| bytes.start < cell.end)];
    match started.last().filter(|(bytes, _)| cell.start < bytes.end) {
        Some((_, level)) if marked == Style::new() => theme.heat()[*level],
        Some(_) => marked.italic(),
        None => marked,
    }
}

/// `attention >0.02 >0.05 >0.11`, each step in its own look, at the right of what is left of the title line.
pub fn legend(page: &Page, pane: &Pane, theme: &Theme, pen: &mut Pen) {
    let Some(heat) = page.shown_heat() else { return };
    let shows = |block: &Block| block.text.is_some_and(|text| page.item.texts[text].name == heat.text);
    let gap = heat.steps[1] - heat.steps[0];
    let decimals = if gap > 0.0 { (1.0 - gap.log10().ceil()).clamp(2.0, 6.0) as usize } else { 2 };
    let steps = heat.steps.map(|step| format!(">{step:.decimals$}"));
    let needed = width(&steps.join(" ")) + 1;
    let names = [format!("  {}", heat.column), "  heat".into(), String::new()];
    let name = names.into_iter().find(|name| needed.saturating_add(width(name)) <= pen.room());
    if let Some(name) = name.filter(|_| pane.blocks.iter().any(shows)) {
        for (step, style) in steps.iter().zip(theme.heat()).rev() {
            pen.put_right(step, style).put_right(" ", Style::new());
        }
        pen.put_right(&name, theme.muted);
    }
}
