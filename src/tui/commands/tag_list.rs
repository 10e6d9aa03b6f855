//! Editing a text that is a list of tags, a tag at a time.

use crate::error::Result;
use crate::format::cell::{tags_in, with_tag_toggled};
use crate::tui::app::{App, Mode};
use crate::tui::dialog::{Choice, Picker};

/// `e`: the tag list for such a text, and the editor for any other.
pub fn edit(app: &mut App) -> Result<()> {
    let text = app.page()?.workable()?;
    if !app.review.schema().field(&text.column).is_some_and(|field| field.holds_tags) {
        return app.edit(None);
    }
    let choice = |place: crate::text::ByteRange| Choice {
        name: text.text[place].to_owned(),
        aside: "remove".into(),
        ..Choice::default()
    };
    let choices = tags_in(&text.text).into_iter().map(choice).collect();
    let picker = Picker::new("Type a tag to add, or pick one to remove", choices, |_| Some("add"), Box::new(toggle));
    app.mode = Mode::Pick(picker.typed_first());
    Ok(())
}

/// The list opens again, until Esc.
fn toggle(app: &mut App, tag: String) -> Result<()> {
    let toggled = with_tag_toggled(&app.page()?.focused().text, &tag);
    app.save_text(&toggled)?;
    app.arrange()?;
    edit(app)
}
