//! Counting what a format cannot hold, and what it holds only with a word of warning.

use crate::dataset::Row;
use crate::error::{Error, Result};
use crate::export::Format;
use crate::text::phrase::counted;

pub const MISFITS_KEPT: Finding = Finding::remark("span", "not fitting the text, written as stated");
pub const MISFITS_REFUSED: Finding = Finding::refusal(
    "span",
    "not fitting the text",
    "filter by has:problem in the reviewer and correct them, or leave them out with --where -has:problem",
);

#[derive(PartialEq, Eq)]
pub struct Finding {
    noun: &'static str,
    /// Follows the counted noun.
    what: &'static str,
    /// What to do about it, if it stops the export.
    refusal: Option<&'static str>,
}

impl Finding {
    pub const fn remark(noun: &'static str, what: &'static str) -> Self {
        Self { noun, what, refusal: None }
    }

    pub const fn refusal(noun: &'static str, what: &'static str, hint: &'static str) -> Self {
        Self { noun, what, refusal: Some(hint) }
    }
}

/// Each finding with its count and the first row it was made in.
#[derive(Default)]
pub struct Findings(Vec<(&'static Finding, usize, Row)>);

impl Findings {
    pub fn add(&mut self, finding: &'static Finding, count: usize, row: Row) {
        match self.0.iter_mut().find(|(known, ..)| *known == finding) {
            Some((_, total, _)) => *total += count,
            None if count > 0 => self.0.push((finding, count, row)),
            None => {}
        }
    }

    pub fn merge(&mut self, later: Self) {
        later.0.into_iter().for_each(|(finding, count, row)| self.add(finding, count, row));
    }

    /// Lines for the report, or the first refusal.
    pub fn into_remarks(self, format: Format) -> Result<Vec<String>> {
        let lines = self.0.into_iter().map(|(finding, count, row)| {
            let line = format!("{} {} (first in item {})", counted(count, finding.noun), finding.what, row + 1);
            match finding.refusal {
                Some(hint) => Err(Error::new(format!("{} cannot hold {line}", format.name())).hint(hint)),
                None => Ok(line),
            }
        });
        lines.collect()
    }
}
