//! The one language behind the filter, bulk actions, `list`, `stats` and `export`.

mod checks;
mod evaluate;
mod needle;
mod parse;
mod per_core;
mod quantity;
mod term;
mod token;

pub use evaluate::{Content, Facts, Scope};
pub use needle::Needle;
pub use per_core::PerCore;
pub use quantity::{Quantity, quoted};
pub use term::Vocabulary;

use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use crate::error::Error;
use crate::model::Text;
use crate::text::ByteRange;
use term::Term;

#[derive(Clone, Debug)]
pub struct Query {
    pub source: String,
    root: Node,
}

#[derive(Clone, Debug)]
enum Node {
    All(Vec<Node>),
    Any(Vec<Node>),
    Not(Box<Node>),
    Term(Term),
}

/// A mistake, and the part of the query it is in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct QueryError {
    pub at: ByteRange,
    pub message: String,
    pub hint: String,
}

impl QueryError {
    fn new(at: Range<usize>, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { at, message: message.into(), hint: hint.into() }
    }

    /// With the query and a row of carets under the mistake.
    pub fn pointing_into(self, source: &str) -> Error {
        let (indent, carets) =
            (" ".repeat(source[..self.at.start].width()), "^".repeat(source[self.at].width().max(1)));
        Error::usage(format!("in the query: {}\n    {source}\n    {indent}{carets}", self.message)).hint(self.hint)
    }
}

impl Query {
    /// Matches everything, and widens no scope.
    pub fn everything() -> Self {
        Self { source: String::new(), root: Node::All(Vec::new()) }
    }

    pub fn parse(source: &str, vocabulary: &Vocabulary) -> Result<Self, QueryError> {
        Ok(Self { source: source.to_owned(), root: parse::parse(source, vocabulary)? })
    }

    pub fn is_empty(&self) -> bool {
        matches!(&self.root, Node::All(parts) if parts.is_empty())
    }

    /// One that the raw bytes of every matching row hold.
    pub fn needle(&self) -> Option<&Needle> {
        self.root.needle()
    }

    /// Whether it names `is:disputed`, and not to rule it out.
    pub fn wants_disputed(&self) -> bool {
        let mut wants = false;
        self.root.each_wanted_term(&mut |term| wants |= matches!(term, Term::Disputed));
        wants
    }

    /// Where the words and patterns that the query looks for occur in a text.
    pub fn hits(&self, text: &Text) -> Vec<ByteRange> {
        let mut hits = Vec::new();
        self.root.each_wanted_term(&mut |term| {
            if let Term::Contains { target, search } = term
                && target.covers(text)
            {
                hits.extend(search.regex.find_iter(&text.text).map(|found| found.range()));
            }
        });
        hits
    }
}

impl Node {
    fn needle(&self) -> Option<&Needle> {
        match self {
            Self::All(parts) => parts.iter().find_map(Self::needle),
            Self::Any(parts) if let [only] = &parts[..] => only.needle(),
            Self::Term(Term::Contains { search, .. }) => search.needle.as_ref(),
            _ => None,
        }
    }

    fn each_wanted_term(&self, each: &mut impl FnMut(&Term)) {
        match self {
            Self::All(parts) | Self::Any(parts) => parts.iter().for_each(|part| part.each_wanted_term(each)),
            Self::Not(_) => {}
            Self::Term(term) => each(term),
        }
    }
}

#[cfg(test)]
mod tests;
