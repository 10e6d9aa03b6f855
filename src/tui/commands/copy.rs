//! Copying text to the clipboard.

use crate::error::{Error, Result};
use crate::text::phrase::counted;
use crate::tui::app::{App, Effect, Mode};

/// The selection or, without one, the text being typed or else the focused one.
pub fn copy(app: &mut App) -> Result<()> {
    let (text, selection) =
        match (app.mode.editor().map(|editor| (editor.text().to_owned(), editor.selection())), &app.mode) {
            (Some(typed), _) => typed,
            (None, Mode::Cursor(cursor)) => {
                let text = &app.page()?.focused().text;
                (text.clone(), cursor.selection(text))
            }
            _ => (app.page()?.focused().text.clone(), None),
        };
    let text = selection.map_or(&*text, |selected| &text[selected]);
    if text.is_empty() {
        return Err(Error::new("there is nothing to copy").hint("Tab moves between texts"));
    }
    app.say(format!("sent {} to the terminal's clipboard", counted(text.chars().count(), "character")));
    app.effect = Some(Effect::Copy(text.to_owned()));
    Ok(())
}
