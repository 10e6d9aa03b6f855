//! `curate check`

use std::cmp::Reverse;
use std::sync::Arc;

use roaring::RoaringBitmap;
use serde::Serialize;
use serde_json::json;

use super::checking::finding_json;
use super::console::{print_json, print_lines, say, with_progress};
use super::filter::Where;
use super::open;
use crate::checks::Checker;
use crate::dataset::Row;
use crate::error::{Error, Result};
use crate::model::{Finding, Item, Status};
use crate::review::Snapshot;
use crate::text::layout::excerpt;
use crate::text::phrase::{counted, number};

const EXAMPLES: usize = 3;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    #[command(flatten)]
    open: open::Args,
    #[command(flatten)]
    filter: Where,
    /// One JSON object
    #[arg(long)]
    json: bool,
    /// Exit with 1 if an item that is not rejected has a finding
    #[arg(long)]
    strict: bool,
}

#[derive(Clone, Copy, Serialize)]
struct Tally {
    items: usize,
    not_rejected: usize,
}

/// What one check found.
struct Summary {
    name: Arc<str>,
    tally: Tally,
    examples: Vec<(Row, Item, Finding)>,
}

pub fn run(args: Args) -> Result<()> {
    let review = args.open.read()?;
    let checker = args.filter.checks.surveyed(&review)?;
    let rows = args.filter.rows(&review, &Status::ALL)?;
    let flagged = with_progress("checking", |progress| checker.flagged(&review, &rows, progress))?;
    let all = Tally::of(&review, &flagged.iter().fold(RoaringBitmap::new(), |all, (_, rows)| all | rows));
    let summarise = |(name, rows)| Summary::of(&review, &checker, name, &rows);
    let mut summaries: Vec<Summary> = flagged.into_iter().map(summarise).collect::<Result<_>>()?;
    summaries.sort_by_key(|summary| Reverse(summary.tally.items));
    if args.json {
        let checks: serde_json::Map<_, _> = summaries.iter().map(|it| (it.name.to_string(), it.json())).collect();
        let (items, open) = (rows.len(), all.not_rejected);
        print_json(&json!({"items": items, "with_findings": all.items, "not_rejected": open, "checks": checks}))?;
    } else {
        let found = summaries.iter().filter(|summary| summary.tally.items > 0).flat_map(Summary::lines);
        print_lines(found.chain([format!("findings in {}", all.describe(Some(rows.len())))]))?;
    }
    open::check_readable(&review)?;
    let hint = "to see them, filter by check:NAME or check:any, in the reviewer or with list --where";
    match all.not_rejected {
        0 => {}
        open if args.strict => {
            return Err(Error::new(format!("findings in {} not rejected", counted(open, "item"))).hint(hint));
        }
        _ if args.json => {}
        _ => say(hint),
    }
    Ok(())
}

impl Tally {
    fn of(review: &Snapshot, rows: &RoaringBitmap) -> Self {
        let counts = review.counts_of(&Vec::from_iter(rows));
        Self { items: counts.items, not_rejected: counts.items - counts.rejected }
    }

    fn describe(self, among: Option<usize>) -> String {
        let items = match among {
            Some(total) => format!("{} of {}", number(self.items), counted(total, "item")),
            None => counted(self.items, "item"),
        };
        match self.items - self.not_rejected {
            0 => items,
            rejected => format!("{items} ({} rejected)", number(rejected)),
        }
    }
}

impl Summary {
    fn of(review: &Snapshot, checker: &Checker, name: Arc<str>, rows: &RoaringBitmap) -> Result<Self> {
        let mut examples = Vec::new();
        for row in rows.iter().filter(|&row| review.verdict(row).status != Status::Rejected).take(EXAMPLES) {
            let item = review.item(row)?;
            let finding = checker.findings(review, row, &item).into_iter().find(|finding| finding.check == name);
            examples.extend(finding.map(|finding| (row, item, finding)));
        }
        Ok(Self { name, tally: Tally::of(review, rows), examples })
    }

    fn json(&self) -> serde_json::Value {
        let example = |(row, item, finding): &(Row, Item, Finding)| {
            let mut example = finding_json(item, finding);
            example["row"] = json!(row + 1);
            example
        };
        let mut all = json!(self.tally);
        all["examples"] = self.examples.iter().map(example).collect();
        all
    }

    fn lines(&self) -> Vec<String> {
        let example = |(row, item, finding): &(Row, Item, Finding)| {
            format!("  #{} {} · {}", row + 1, excerpt(&finding.reason, 80), excerpt(item.title(), 40))
        };
        let heading = format!("{}: {}", self.name, self.tally.describe(None));
        [heading].into_iter().chain(self.examples.iter().map(example)).chain([String::new()]).collect()
    }
}
