//! Figures about a review.

mod features_found;
mod overview;
mod span_score;

pub use features_found::{FeaturesFound, NoteScore};
pub use overview::{Overview, Tally};
pub use span_score::{LabelScores, LeftOut, Matches, Scores, SpanScore};
