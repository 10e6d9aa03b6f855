//! The two bottom lines: the message or what is being typed, and the key bar.

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Position, Rect};
use ratatui::style::Style;

use super::pen::{self, Pen, width};
use crate::text::phrase::counted;
use crate::tui::app::{App, Mode, Tone};
use crate::tui::command;
use crate::tui::commands::Filtering;
use crate::tui::screen::{Regions, wrapped};
use crate::tui::theme::Theme;

const MOST_MESSAGE_LINES: usize = 5;
const FILTER_EXAMPLES: &str = "a word, \"a phrase\", /regex/, is:pending, response:dose, -tag:vague";

pub fn tone_style(tone: Tone, theme: &Theme) -> Style {
    match tone {
        Tone::Plain => Style::new(),
        Tone::Quiet => theme.muted,
        Tone::Warning => theme.flagged,
        Tone::Error => theme.error,
    }
}

pub fn draw(app: &App, regions: &Regions, buffer: &mut Buffer) -> Option<Position> {
    let theme = &app.settings.theme;
    draw_key_bar(app, regions.key_bar.inner(Margin::new(1, 0)), buffer);
    let line = regions.message.inner(Margin::new(1, 0));
    match (&app.mode, &app.message) {
        (Mode::Filter(filtering), _) => return Some(draw_filter(app, filtering, line, buffer)),
        (Mode::Prompt(prompt), message) => {
            if let Some((tone, message)) = message.as_ref().filter(|(tone, _)| *tone != Tone::Plain) {
                let above = Rect { y: line.y.saturating_sub(1), ..line };
                draw_message(message, tone_style(*tone, theme), theme, above, buffer);
            }
            return Some(Pen::new(buffer, line).put(prompt.label, theme.accent).put(": ", theme.accent).input(
                &prompt.editor,
                theme,
                |_| Style::new(),
            ));
        }
        (Mode::Ask(asking), _) => {
            return Some(Pen::new(buffer, line).put(&format!("{}: ", asking.label()), theme.accent).input(
                &asking.editor,
                theme,
                |_| Style::new(),
            ));
        }
        (Mode::Confirm(confirm), _) => {
            draw_message(&format!("{} y/n", confirm.question), theme.accent, theme, line, buffer)
        }
        (Mode::Edit(editing), _) if editing.is_leaving => {
            draw_message("Save your changes? y/n", theme.accent, theme, line, buffer)
        }
        (_, Some((tone, message))) => draw_message(message, tone_style(*tone, theme), theme, line, buffer),
        (Mode::Jump(jumping), None) => {
            super::hints::draw_guide(app.page.as_ref()?, jumping, theme, Pen::new(buffer, line))
        }
        (_, None) if !app.waiting.is_empty() => {
            draw_message("waiting for the rest of the file; Esc cancels", theme.muted, theme, line, buffer)
        }
        _ => {}
    }
    None
}

/// Ends on `last`, and takes lines above it if it needs them.
fn draw_message(message: &str, style: Style, theme: &Theme, last: Rect, buffer: &mut Buffer) {
    let mut lines = wrapped(message, last.width);
    lines.truncate(MOST_MESSAGE_LINES);
    for (y, line) in (0..=last.y).rev().zip(lines.iter().rev()) {
        pen::clear(buffer, Rect { x: 0, y, width: last.width + 2, height: last.height }, theme.base);
        Pen::new(buffer, Rect { y, ..last }).put(line, style);
    }
}

fn draw_filter(app: &App, filtering: &Filtering, line: Rect, buffer: &mut Buffer) -> Position {
    let theme = &app.settings.theme;
    if let Some(error) = &filtering.error {
        let style = if filtering.is_refused { theme.error } else { theme.muted };
        draw_message(
            &format!("{}; {}", error.message, error.hint),
            style,
            theme,
            Rect { y: line.y.saturating_sub(1), ..line },
            buffer,
        );
    }
    let mut pen = Pen::new(buffer, line);
    if app.view.is_filtered() && filtering.error.is_none() {
        pen.put_right(&format!(" {}", counted(app.view.len(), "match")), theme.muted);
    }
    let is_wrong = |at: usize| filtering.error.as_ref().is_some_and(|error| error.at.contains(&at));
    let cursor = pen
        .put("/", theme.accent)
        .input(&filtering.editor, theme, |at| if is_wrong(at) { theme.error.underlined() } else { Style::new() });
    if filtering.editor.text().is_empty() {
        pen.skip(1).fit(FILTER_EXAMPLES, theme.muted);
    }
    cursor
}

fn draw_key_bar(app: &App, area: Rect, buffer: &mut Buffer) {
    let theme = &app.settings.theme;
    let entry = |(context, command): (command::Context, &command::Command)| {
        let bar = command.bars.into_iter().flatten().find(|bar| (bar.when)(app))?;
        Some((bar.rank, app.settings.keys.shown(context, command).into_iter().next()?, bar.label))
    };
    let mut entries: Vec<(u8, String, &str)> = command::available(app.mode.contexts()).filter_map(entry).collect();
    entries.sort_by_key(|(rank, key, _)| (*rank, key != "Enter"));
    let needed = |entries: &[(u8, String, &str)]| {
        entries.iter().map(|(_, key, label)| width(key) + width(label) + 3).sum::<u16>().saturating_sub(2)
    };
    while needed(&entries) > area.width
        && let Some(least) = entries.iter().rposition(|(rank, ..)| *rank < command::PINNED)
    {
        entries.remove(least);
    }
    let mut pen = Pen::new(buffer, area);
    for (_, key, label) in entries {
        pen.put(&key, theme.accent).skip(1).put(label, theme.muted).skip(2);
    }
}
