//! Finding what is wrong with items, offline and with no model.

mod across;
mod checker;
mod form;
mod own;

pub use checker::{Checker, Flagged};
