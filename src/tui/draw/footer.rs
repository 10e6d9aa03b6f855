//! The strip under the text.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;

use super::pen::{Pen, width};
use super::styles::{ink_style, tone_style};
use crate::text::layout::excerpt;
use crate::text::phrase::{counted, unhyphenated};
use crate::tui::app::App;
use crate::tui::page::{Digit, LONGEST_LABEL, Page, Standing};

/// In a narrower pane the quote needs the room, and the rule explains the signs.
const ROOM_FOR_NAMES: u16 = 76;

pub fn draw(app: &App, page: &Page, area: Rect, buffer: &mut Buffer) {
    let theme = &app.settings.theme;
    let mut rows = area.rows();
    let Some(rule) = rows.next() else { return };
    let mut pen = Pen::new(buffer, rule);
    pen.put(if area.x > 0 { "├─" } else { "──" }, theme.border);
    let spans = &page.item.spans;
    let has_standings = spans.iter().any(|span| page.standing(span).is_some());
    let count = match page.span {
        _ if has_standings => {
            // The feature keeps room for its first word or two.
            let room = area.width.saturating_sub(if page.item.own_label.is_some() { 20 } else { 5 });
            let [full, short] = standings(app, page);
            Some(if width(&full) <= room { full } else { short })
        }
        Some(current) if spans.len() > page.footer.spans.len() => {
            Some(format!("span {} of {}", current + 1, spans.len()))
        }
        _ => (!spans.is_empty()).then(|| counted(spans.len(), "span")),
    };
    if let Some(count) = count {
        pen.put_right("─", theme.border).put_right(&format!(" {count} "), theme.muted);
    }
    if let Some(feature) = &page.item.own_label {
        let feature = excerpt(&unhyphenated(feature), pen.room().saturating_sub(2).into());
        pen.put(" ", theme.base).put(&feature, theme.strong).put(" ", theme.base);
    }
    pen.fill("─", theme.border);

    let mut rows = rows.map(|row| Rect { x: row.x + 2, width: row.width.saturating_sub(3), ..row });
    for (digits, row) in page.footer.legend.iter().zip(&mut rows) {
        let mut pen = Pen::new(buffer, row);
        for position in digits.clone() {
            let digit = &page.digits[position];
            let (gap, style) = match digit {
                Digit::Label(label) => (" ", theme.label(page.colour_of(label))),
                Digit::Class(class) if page.item.class.as_ref() == Some(class) => ("▸", theme.current_row),
                _ => (" ", Style::new()),
            };
            pen.put(&(position + 1).to_string(), theme.accent).put(gap, theme.accent);
            pen.put(&excerpt(digit.name().unwrap_or(""), LONGEST_LABEL), style).skip(2);
        }
    }
    for ((tone, note), row) in page.footer.notes.iter().zip(&mut rows) {
        Pen::new(buffer, row).put(note, tone_style(*tone, theme));
    }
    let listed = &spans[page.footer.spans.clone()];
    let place_width = listed.iter().map(|span| width(&span.place())).max().unwrap_or(0).min(area.width / 3);
    for ((position, span), row) in page.footer.spans.clone().zip(listed).zip(&mut rows) {
        let is_current = page.span == Some(position);
        let mut pen = Pen::new(buffer, row);
        let standing = page.standing(span);
        pen.put(if is_current { "▸" } else { " " }, theme.accent)
            .put(if span.recheck { "?" } else { standing.map_or(" ", Standing::sign) }, theme.flagged);
        // Beside an offset, the sign would read as part of the number.
        pen.skip(has_standings.into());
        if let Some(standing) = standing.filter(|_| area.width >= ROOM_FOR_NAMES) {
            pen.put_right(&format!(" {}", standing.name()), theme.muted);
        }
        pen.column(&span.place(), place_width, theme.muted).skip(2);
        if page.item.own_label.as_ref() != Some(&span.label) {
            pen.put(&excerpt(&span.label, LONGEST_LABEL), ink_style(page.ink_of(span, false), theme)).skip(1);
        }
        pen.fit(&span.quote, if is_current { theme.strong } else { Style::new() });
    }
    if let Some(row) =
        rows.next().filter(|_| spans.is_empty() && app.review.schema().asks_spans && page.item.unreadable.is_none())
    {
        let state = if page.item.spans_answered { "No span here." } else { "Not annotated yet." };
        Pen::new(buffer, row).fit(&format!("{state} s marks one."), theme.muted);
    }
}

/// The counts, in full and in short. Against a model, they double as the legend of the signs.
fn standings(app: &App, page: &Page) -> [String; 2] {
    let count = |standing| page.item.spans.iter().filter(|span| page.standing(span) == Some(standing)).count();
    if page.suggested.compared.is_some() {
        let [agreed, missed, extra] = [Standing::Agreed, Standing::Missed, Standing::FalseAlarm].map(count);
        return [
            format!("={agreed} agreed  −{missed} missed  +{}", counted(extra, Standing::FalseAlarm.name())),
            format!("={agreed} ok  −{missed} missed  +{extra} false"),
        ];
    }
    let ((kept, judged), unseen) = (app.review.suggestions_kept(), page.suggested.unseen(page.row));
    let spans = (page.span_count() > 0).then(|| counted(page.span_count(), "span"));
    let unseen = if unseen > 0 { format!(", {unseen} unseen") } else { String::new() };
    let suggested = Some(format!("{} suggested{unseen}", count(Standing::Suggested)));
    let full = [spans, suggested.clone(), (judged > 0).then(|| format!("kept {kept} of the last {judged}"))];
    let short = [None, suggested, (judged > 0).then(|| format!("kept {kept}/{judged}"))];
    [full, short].map(|parts| Vec::from_iter(parts.into_iter().flatten()).join(" · "))
}
