//! A query cannot run checks or a tagger, so it is given their rows before it is used.

use std::sync::Arc;

use roaring::RoaringBitmap;

use super::term::Term;
use super::{Node, Query};
use crate::error::{Error, Result};

type Rows = Option<Arc<RoaringBitmap>>;

impl Query {
    /// The checks that it names, `any` included.
    pub fn checks(&self) -> Vec<Arc<str>> {
        self.root.checks().into_iter().map(|(name, _)| name.clone()).collect()
    }

    /// Gives each check its rows, in place of any it had.
    pub fn bind(&mut self, rows_of: &impl Fn(&str) -> RoaringBitmap) {
        for term in self.root.terms_mut() {
            if let Term::Check { name, rows } = term {
                *rows = Some(Arc::new(rows_of(name)));
            }
        }
    }

    /// Adds the rows with suggestions that are not stored to `has:suggestion`, if the query has that term.
    pub fn bind_suggested(&mut self, find: impl Fn() -> Result<RoaringBitmap>) -> Result<()> {
        for term in self.root.terms_mut() {
            if let Term::HasSuggestion(rows) = term {
                *rows = Some(Arc::new(find()?));
            }
        }
        Ok(())
    }

    /// A check that has not been run must not pass for one that found nothing.
    pub fn require_bound(&self) -> Result<()> {
        match self.root.checks().into_iter().find(|(_, rows)| rows.is_none()) {
            Some((name, _)) => Err(Error::new(format!("check:{name} has not been run for this query"))
                .hint("use it in the filter or in --where")),
            None => Ok(()),
        }
    }
}

impl Node {
    fn checks(&self) -> Vec<(&Arc<str>, &Rows)> {
        match self {
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::checks).collect(),
            Self::Not(inner) => inner.checks(),
            Self::Term(Term::Check { name, rows }) => vec![(name, rows)],
            Self::Term(_) => Vec::new(),
        }
    }

    fn terms_mut(&mut self) -> Vec<&mut Term> {
        match self {
            Self::All(parts) | Self::Any(parts) => parts.iter_mut().flat_map(Self::terms_mut).collect(),
            Self::Not(inner) => inner.terms_mut(),
            Self::Term(term) => vec![term],
        }
    }
}
