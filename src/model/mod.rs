//! Plain data and its invariants: what an item is, and what a reviewer can say about one.

mod answer;
mod candidate;
mod change;
mod check;
mod item;
mod mask;
mod portable;
mod redaction;
mod rewrite;
mod risk;
mod schema;
mod sheet;
mod span;
mod state;
mod succession;

pub use answer::{Answer, Answers, Settlement};
pub use candidate::{Candidate, Fate};
pub use change::{Action, Added, Audit, Change, LabelSet, RecordId, Verdict};
pub use check::{Check, Finding, OwnCheck};
pub use item::{Item, Role, Status, Text, Turn};
pub use redaction::{Identifier, IdentifierKind, Placeholder, Redactions};
pub use rewrite::{Rewrite, Splice};
pub use risk::{ChunkScale, RiskColumns, opposite_label, read_outcome, read_probability};
pub use schema::{Comparison, Encoding, Field, Mapping, OffsetUnit, Schema, SpanColumn, SpanShape};
pub use sheet::{Clock, Edition, Sheet};
pub use span::{Origin, Prediction, Span};
pub use state::State;
pub use succession::successors;
