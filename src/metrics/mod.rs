//! Figures about a review.

mod overview;

pub use overview::{Overview, Tally};
