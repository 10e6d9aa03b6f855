//! Suggested spans.

mod tagger;

pub use tagger::{Example, Mark, Tagger};
