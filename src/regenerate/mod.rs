//! Asking a model for a better version of items that exist.

mod batch;
mod request;

pub use batch::{Outcome, Plan};
pub use request::{Request, Target, Wish};
