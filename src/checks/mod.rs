//! Finding what is wrong with items, offline and with no model.

mod across;
mod checker;
mod chosen;
mod evidence;
mod form;
mod grounding;
mod identifiers;
mod numbers;
mod own;
mod pattern;
mod row_sets;

pub use checker::Checker;
pub use evidence::{Evidence, Sentence, evidence};
pub use identifiers::identifiers;
pub use row_sets::RowSets;
