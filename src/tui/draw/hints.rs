//! Hint letters, drawn over the text so that none of it moves.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Modifier, Style};

use super::pen::{self, Pen, width};
use crate::text::layout::excerpt;
use crate::text::motion::previous_grapheme;
use crate::text::phrase::unhyphenated;
use crate::text::words::is_ideograph;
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
    let has_gap = !block.content[hint.word.end..].starts_with(char::is_alphanumeric)
        && !block.content[last..].starts_with(is_ideograph);
    Some(Rect { x: end.x + if has_gap { width(&block.content[last..hint.word.end]) } else { 0 }, y: end.y, ..at })
}

pub fn draw(page: &Page, jumping: &Jumping, theme: &Theme, buffer: &mut Buffer) {
    let placed = jumping.hints.iter().enumerate().filter(|_| !jumping.is_peeking).filter_map(|(position, hint)| {
        Some((hint, place(page, hint, jumping.hints.get(position + 1), jumping.first.is_some())?))
    });
    let placed: Vec<(&Hint, Rect)> = placed.collect();
    let rows = placed.first().zip(placed.last()).map(|(first, last)| (first.1.y, last.1.y));
    let (mut previous, mut is_alternate) = (Rect::default(), false);
    for (hint, mut area) in placed {
        // A letter would hide a whole ideograph, so the last letter to type goes above or below it.
        if hint.letters.len() == 1 && page.item.texts[hint.text].text[hint.word.clone()].starts_with(is_ideograph) {
            area.y = match rows {
                Some((top, _)) if area.y == top => top.saturating_sub(1),
                Some((_, bottom)) if area.y == bottom => bottom + 1,
                _ => area.y,
            };
        }
        // Half of a wide character cannot stay.
        let is_wide = |x: u16| buffer.cell((x, area.y)).is_some_and(|cell| width(cell.symbol()) > 1);
        let (left, right) =
            (u16::from(area.x > 0 && is_wide(area.x - 1)), u16::from(is_wide(area.right().saturating_sub(1))));
        let is_on_reversed =
            buffer.cell(area.as_position()).is_some_and(|cell| cell.modifier.contains(Modifier::REVERSED));
        pen::clear(buffer, Rect { x: area.x - left, width: left + area.width + right, ..area }, theme.base);
        is_alternate = !is_alternate && (previous.right(), previous.y) == (area.x, area.y);
        let style = if is_alternate { theme.other_hint } else { theme.hint };
        // Without colours, a reversed hint would be lost in a reversed span.
        Pen::new(buffer, area).put(&hint.letters, if is_on_reversed { style.not_reversed() } else { style });
        previous = area;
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
