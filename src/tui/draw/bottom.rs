//! The line above the key bar: a message, a question, or what is being typed.

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::style::Style;

use super::message;
use super::pen::Pen;
use super::styles::tone_style;
use crate::text::phrase::counted;
use crate::tui::app::{App, Mode, Tone};
use crate::tui::commands::Filtering;
use crate::tui::editor::Editor;
use crate::tui::theme::Theme;

const FILTER_EXAMPLES: &str = "a word, \"a phrase\", /regex/, is:pending, response:dose, -tag:vague";

pub fn draw(app: &App, line: Rect, buffer: &mut Buffer) -> Option<Position> {
    let theme = &app.settings.theme;
    match (&app.mode, &app.message) {
        (Mode::Filter(filtering), _) => return Some(draw_filter(app, filtering, line, buffer)),
        (Mode::Prompt(prompt), message) => {
            if let Some((tone, message)) = message.as_ref().filter(|(tone, _)| *tone != Tone::Plain) {
                let above = Rect { y: line.y.saturating_sub(1), ..line };
                message::draw(message, tone_style(*tone, theme), theme, above, buffer);
            }
            return Some(draw_prompt(prompt.label, &prompt.editor, theme, Pen::new(buffer, line)));
        }
        (Mode::Ask(asking), _) => {
            return Some(draw_prompt(&asking.label(), &asking.editor, theme, Pen::new(buffer, line)));
        }
        (Mode::Confirm(confirm), _) => {
            message::draw(&format!("{} y/n", confirm.question), theme.accent, theme, line, buffer)
        }
        (Mode::Edit(editing), _) if editing.is_leaving => {
            message::draw("Save your changes? y/n", theme.accent, theme, line, buffer)
        }
        (_, Some((tone, message))) => message::draw(message, tone_style(*tone, theme), theme, line, buffer),
        (Mode::Jump(jumping), None) => {
            super::hints::draw_guide(app.page.as_ref()?, jumping, theme, Pen::new(buffer, line))
        }
        (_, None) if !app.waiting.is_empty() => {
            message::draw("waiting for the rest of the file; Esc cancels", theme.muted, theme, line, buffer)
        }
        _ => {}
    }
    None
}

fn draw_prompt(label: &str, editor: &Editor, theme: &Theme, mut pen: Pen) -> Position {
    pen.put(&format!("{label}: "), theme.accent).input(editor, theme, |_| Style::new())
}

fn draw_filter(app: &App, filtering: &Filtering, line: Rect, buffer: &mut Buffer) -> Position {
    let theme = &app.settings.theme;
    if let Some(error) = &filtering.error {
        let style = if filtering.is_refused { theme.error } else { theme.muted };
        message::draw(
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
