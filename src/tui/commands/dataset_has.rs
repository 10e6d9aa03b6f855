//! What a command may need of the dataset to be of any use.

use crate::model::{Encoding, Role};
use crate::tui::app::App;

pub fn features(app: &App) -> bool {
    app.review.schema().label_from.is_some()
}

pub fn source(app: &App) -> bool {
    app.review.schema().fields.iter().any(|field| field.role == Role::Source)
}

pub fn chats(app: &App) -> bool {
    app.review.schema().fields.iter().any(|field| matches!(field.encoding, Encoding::Markers | Encoding::Messages))
}

pub fn team(app: &App) -> bool {
    app.review.others().next().is_some()
}
