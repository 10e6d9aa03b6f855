//! Finding spans for a reviewer to confirm: by learning from other spans, or by asking a language model.

mod learner;
mod quotes;
mod tagger;

pub use learner::{Learner, is_for_spans, open_guesses, wants_guesses};
pub use quotes::Question;
use tagger::{Example, Mark, Tagger};
