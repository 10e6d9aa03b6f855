//! Positions in text, moving through it, comparing it and laying it out. No I/O.

pub mod diff;
pub mod layout;
pub mod line_ends;
pub mod motion;
pub mod offsets;
pub mod pattern;
pub mod phrase;
mod runs;
pub mod sentences;
pub mod substitution;
pub mod tokens;
pub mod unescaped;
pub mod word_pieces;
pub mod words;

pub use offsets::{ByteRange, CharRange, Offsets, range_in, splice};
