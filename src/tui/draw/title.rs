//! The first line of a pane.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::pen::Pen;
use super::{heat, more};
use crate::model::{Role, Schema};
use crate::text::layout::excerpt;
use crate::text::phrase::number;
use crate::tui::app::App;
use crate::tui::page::{LONGEST_LABEL, Page, title};
use crate::tui::pane::{Pane, Slot};
use crate::tui::theme::Theme;

pub fn draw(app: &App, page: &Page, pane: &Pane, buffer: &mut Buffer) {
    let (theme, schema, item) = (&app.settings.theme, app.review.schema(), &page.item);
    let has_prompt_above = page.panes.iter().any(|other| other.area.y < pane.area.y);
    if has_prompt_above {
        draw_rule(pane, theme, Pen::new(buffer, pane.area));
    }
    let mut pen = Pen::new(buffer, Rect { width: pane.area.width.saturating_sub(1), ..pane.area });
    pen.skip(2);
    // A scroll bar would double the neighbour's border.
    let hidden = more(pane.scroll, pane.height(), pane.lines()).filter(|_| page.has_neighbour(pane));
    if let Some(hidden) = hidden {
        pen.put_right(&format!(" {hidden} "), theme.muted);
    }
    let untitled = pane.blocks.first().filter(|block| block.heading.is_none()).and_then(|block| block.text);
    if !has_prompt_above && !page.has_neighbour(pane) {
        let (state, style) = (state(page, schema), theme.status(item.verdict.status).1);
        match untitled {
            Some(_) => pen.put_right(&format!("  {state}"), style),
            None => pen.put(&state, style),
        };
    }
    if let Some(position) = untitled {
        let text = &item.texts[position];
        let group = page.group_name(schema).filter(|_| text.role == Role::Text);
        let name = title(text, schema) + &group.map_or(String::new(), |name| format!(" {name}"));
        pen.fit(&name, if position == page.focus { theme.accent } else { theme.strong });
    }
    heat::legend(page, pane, theme, &mut pen);
    let caption =
        schema.caption.as_ref().and_then(|column| item.text(column)).filter(|caption| !caption.text.is_empty());
    if let Some(caption) = caption.filter(|_| pane.slot == Slot::Source || page.panes.len() == 1) {
        pen.put(" · ", theme.muted).fit(&caption.text, theme.muted);
    }
}

/// Between two rivals and what they answer.
fn draw_rule(pane: &Pane, theme: &Theme, mut pen: Pen) {
    let joint = match pane.slot {
        Slot::Main => "┬",
        _ if pane.area.x > 0 => "├",
        _ => "─",
    };
    pen.put(joint, theme.border).fill("─", theme.border);
}

/// `#4 · accepted in bulk · edited`
fn state(page: &Page, schema: &Schema) -> String {
    let item = &page.item;
    let verdict = item.verdict.status.name().to_owned() + if item.verdict.bulk { " in bulk" } else { "" };
    let mut parts = vec![format!("#{}", number(page.row as usize + 1)), verdict];
    let class = item.class.as_deref().filter(|_| item.compared.is_none() && schema.risk.is_none());
    parts.extend(class.map(|class| excerpt(class, LONGEST_LABEL)));
    parts.extend(item.is_edited().then(|| if page.shows_diff { "changes" } else { "edited" }.to_owned()));
    parts.join(" · ")
}
