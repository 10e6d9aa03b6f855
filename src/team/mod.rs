//! Working as a team: annotated copies, agreement and syncing.

mod agreement;
mod copy;
mod difference;
mod matching;
mod ratings;
mod source;
pub mod sync;

pub use agreement::{Agreement, Mean, Question, SpanAgreement};
pub use copy::{Reading, open_copy};
pub use source::Source;
