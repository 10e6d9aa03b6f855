//! Counting what a format cannot hold, and what it holds only with a word of warning.

use crate::dataset::Row;
use crate::error::{Error, Result};
use crate::export::Format;
use crate::text::phrase::counted;

pub const MISFITS_KEPT: Finding = Finding::remark("span", "not fitting the text, written as stated");
pub const MISFITS_REFUSED: Finding = Finding::unusable(
    "span",
    "not fitting the text",
    "filter by has:problem in the reviewer and correct them, or leave them out with --where -has:problem",
);

/// What to do with an item that a format cannot hold whole.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Unfit {
    /// Write nothing, and say how many there are
    #[default]
    Refuse,
    /// Leave the item out
    Skip,
    /// Keep the item without what does not fit, if anything of use remains
    Trim,
}

#[derive(PartialEq, Eq)]
pub struct Finding {
    noun: &'static str,
    /// Follows the counted noun.
    what: &'static str,
    kind: Kind,
}

#[derive(PartialEq, Eq)]
enum Kind {
    Remark,
    PassedOver,
    Unfit,
    Unusable { hint: &'static str },
    Refusal { hint: &'static str },
}

impl Finding {
    pub const fn remark(noun: &'static str, what: &'static str) -> Self {
        Self { noun, what, kind: Kind::Remark }
    }

    /// An item that has nothing to give this format, through no fault of its own.
    pub const fn passed_over(what: &'static str) -> Self {
        Self { noun: "item", what, kind: Kind::PassedOver }
    }

    /// The layout writes the item without it, and [`Unfit`] decides whether that stands.
    pub const fn unfit(noun: &'static str, what: &'static str) -> Self {
        Self { noun, what, kind: Kind::Unfit }
    }

    /// Trimming cannot save the item, so it is refused or left out.
    pub const fn unusable(noun: &'static str, what: &'static str, hint: &'static str) -> Self {
        Self { noun, what, kind: Kind::Unusable { hint } }
    }

    /// Stops the export, whatever [`Unfit`] says.
    pub const fn refusal(noun: &'static str, what: &'static str, hint: &'static str) -> Self {
        Self { noun, what, kind: Kind::Refusal { hint } }
    }

    fn leaves_item_out(&self, unfit: Unfit) -> bool {
        match self.kind {
            Kind::PassedOver | Kind::Unusable { .. } => true,
            Kind::Unfit => unfit == Unfit::Skip,
            Kind::Remark | Kind::Refusal { .. } => false,
        }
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

    /// Whether the one item that these are about is written. If not, only the reasons are kept.
    pub fn settle(&mut self, unfit: Unfit) -> bool {
        let is_written = !self.0.iter().any(|(finding, ..)| finding.leaves_item_out(unfit));
        self.0.retain(|(finding, ..)| is_written || finding.leaves_item_out(unfit));
        is_written
    }

    /// Lines for the report, or the first refusal.
    pub fn into_remarks(self, format: Format, unfit: Unfit) -> Result<Vec<String>> {
        let lines = self.0.into_iter().map(|(finding, count, row)| {
            let line = format!("{} {} (first in item {})", counted(count, finding.noun), finding.what, row + 1);
            let cannot = format!("{} cannot hold {line}", format.name());
            match (&finding.kind, unfit) {
                (Kind::Remark, _) => Ok(line),
                (Kind::PassedOver, _) => Ok(format!("passed over {line}")),
                (Kind::Refusal { hint }, _) => Err(Error::new(cannot).hint(*hint)),
                (Kind::Unusable { hint }, Unfit::Refuse) => {
                    Err(Error::new(cannot).hint(format!("{hint}; --unfit skip exports the rest")))
                }
                (Kind::Unfit, Unfit::Refuse) => Err(Error::new(cannot)
                    .hint("--unfit skip leaves such items out, and --unfit trim keeps them without what does not fit")),
                (Kind::Unfit, Unfit::Trim) => Ok(format!("trimmed {line}")),
                (Kind::Unfit | Kind::Unusable { .. }, _) => Ok(format!("skipped, as {cannot}")),
            }
        });
        lines.collect()
    }
}
