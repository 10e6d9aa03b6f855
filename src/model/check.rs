//! The built-in checks, and what one reports.

use std::sync::Arc;

use serde::Deserialize;

use crate::text::ByteRange;

macro_rules! checks {
    ($($variant:ident $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Check {
            $($variant,)*
        }

        impl Check {
            /// Stands for every check in a query.
            pub const ANY: &'static str = "any";
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub fn name(self) -> &'static str {
                [$($name,)*][self as usize]
            }
        }
    };
}

checks! {
    UnsupportedNumber "unsupported-number",
    WeakSupport "weak-support",
    MentionsContext "mentions-context",
    Empty "empty",
    Truncated "truncated",
    Refusal "refusal",
    Repetition "repetition",
    BrokenTurns "broken-turns",
    Duplicate "duplicate",
    NearDuplicate "near-duplicate",
    Conflict "conflict",
    Overlap "test-overlap",
    Identifier "identifier",
    SpanMismatch "span-mismatch",
    SpanMidWord "span-mid-word",
    TooManyTags "too-many-tags",
    RepeatedTags "repeated-tags",
    UnrelatedTags "unrelated-tags",
}

/// A user's check: a named query in a preset.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OwnCheck {
    pub name: Arc<str>,
    pub query: String,
    pub reason: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    /// A built-in check's name, or that of one in a preset.
    pub check: Arc<str>,
    /// A short sentence: `45 is not in the source`.
    pub reason: String,
    /// The characters concerned: a text's name, and bytes of it as reviewed.
    pub marks: Vec<(Arc<str>, ByteRange)>,
    /// The row, from 0, that this item repeats or contradicts.
    pub twin: Option<u32>,
    /// Likewise, but a row of the test set.
    pub test_twin: Option<u32>,
}

impl Finding {
    pub fn new(check: Check, reason: impl Into<String>) -> Self {
        Self { check: check.name().into(), reason: reason.into(), marks: Vec::new(), twin: None, test_twin: None }
    }

    pub fn at(mut self, text: &Arc<str>, bytes: ByteRange) -> Self {
        self.marks.push((text.clone(), bytes));
        self
    }
}
