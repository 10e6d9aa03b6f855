//! Turning the heat off and on.

use crate::error::{Error, Result};
use crate::tui::app::App;

pub fn is_offered(app: &App) -> bool {
    app.review.schema().weights.is_some()
}

pub fn toggle(app: &mut App) -> Result<()> {
    let column = app.review.schema().weights.clone().ok_or_else(|| {
        Error::new("no column holds a weight for each token").hint("open the file with --weights COL")
    })?;
    let page = app.page_mut()?;
    page.hides_heat = !page.hides_heat;
    let shown_as = if page.hides_heat { "numbers" } else { "heat" };
    app.say(format!("showing {column} as {shown_as}"));
    Ok(())
}
