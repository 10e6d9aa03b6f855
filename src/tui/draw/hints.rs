//! Hint letters, drawn over the text so that none of it moves.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;

use super::pen::{self, Pen, width};
use crate::text::layout::excerpt;
use crate::text::motion::previous_grapheme;
use crate::text::phrase::unhyphenated;
use crate::tui::commands::{Jumping, Purpose};
use crate::tui::hints::Hint;
use crate::tui::page::Page;
use crate::tui::theme::Theme;

/// Where a hint's letters go: at the start of its word or, for a span's end, just after it if there is a gap.
fn place(page: &Page, hint: &Hint, next: Option<&Hint>, is_end: bool) -> Option<Rect> {
    let (pane, block) = page.block(hint.text)?;
    let start = pane.position(block, hint.word.start)?;
    let next = next
        .filter(|next| next.text == hint.text)
        .and_then(|next| pane.position(block, next.word.start))
        .filter(|next| next.y == start.y);
    let room = next.map_or(pane.text_area.right() + 1, |next| next.x).saturating_sub(start.x);
    let at = Rect::new(start.x, start.y, room.min(hint.letters.len() as u16), 1);
    if !is_end {
        return Some(at);
    }
    let last = previous_grapheme(&block.content, hint.word.end);
    let end = pane.position(block, last)?;
    let has_gap = block.content[hint.word.end..].chars().next().is_none_or(|c| !c.is_alphanumeric());
    Some(Rect { x: end.x + if has_gap { width(&block.content[last..hint.word.end]) } else { 0 }, y: end.y, ..at })
}

pub fn draw(page: &Page, jumping: &Jumping, theme: &Theme, buffer: &mut Buffer) {
    for (position, hint) in jumping.hints.iter().enumerate() {
        let Some(area) = place(page, hint, jumping.hints.get(position + 1), jumping.first.is_some()) else { continue };
        // Half of a wide character cannot stay.
        let covers_half =
            buffer.cell((area.right().saturating_sub(1), area.y)).is_some_and(|cell| width(cell.symbol()) > 1);
        pen::clear(buffer, Rect { width: area.width + u16::from(covers_half), ..area }, theme.base);
        // Neighbours differ, as on ideographs the hints touch.
        Pen::new(buffer, area).put(
            &hint.letters,
            if position % 2 == 0 || jumping.first.is_some() { theme.hint } else { theme.other_hint },
        );
    }
}

/// Says what to type, and then spells out the ends on offer, as their hints may hide them.
pub fn draw_guide(page: &Page, jumping: &Jumping, theme: &Theme, mut pen: Pen) {
    let name = match &jumping.purpose {
        Purpose::New(label) => {
            label.clone().or(page.item.own_label.as_deref().map(unhyphenated)).unwrap_or_else(|| "Span".into())
        }
        _ => "Fragment".into(),
    };
    pen.put(&excerpt(&name, usize::from(pen.room() / 3)), theme.accent).put(": ", theme.accent);
    if jumping.first.is_none() {
        pen.fit("type the letters on its first word", Style::new());
        return;
    }
    pen.put("ends at ", Style::new());
    for hint in &jumping.hints {
        let word = &page.item.texts[hint.text].text[hint.word.clone()];
        if width(word) + 2 > pen.room() {
            break;
        }
        pen.put(word, Style::new()).put(&hint.letters, theme.hint).skip(1);
    }
}
