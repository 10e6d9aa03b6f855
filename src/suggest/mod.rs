//! Finding spans for a reviewer to confirm: by learning from other spans, or by asking a language model.

mod asking;
mod learner;
mod quotes;
mod tagger;

pub use asking::Plan;
pub use learner::{Learner, is_for_spans, open_guesses, wants_guesses};
use tagger::{Example, Mark, Tagger};
