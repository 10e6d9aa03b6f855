//! Figures about a review.

mod charts;
mod features_found;
mod matches;
mod overview;
mod pace;
mod plot;
mod ranking;
mod risk_score;
mod sort;
mod span_score;

pub use charts::{Bar, Chart};
pub use features_found::FeaturesFound;
pub use matches::{Matches, Scores, compare_spans};
pub use overview::{Overview, Tally};
pub use pace::Pace;
pub use plot::{Line, Stroke};
pub use risk_score::RiskScore;
pub use sort::Sort;
pub use span_score::{LeftOut, SpanScore};
