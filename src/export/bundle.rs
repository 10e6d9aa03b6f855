//! An export of several files: the sides of a split, and a card. All are written, or none.

use std::io::sink;

use super::card::{self, Part};
use super::prepared::{Outputs, Prepared};
use super::{Format, Report, Request, companions, layout, split};
use crate::dataset::Row;
use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::review::Snapshot;

pub fn write(review: &Snapshot, request: &Request, rows: Vec<Row>, progress: &Progress) -> Result<Report> {
    let options = &request.options;
    let unnamed = || Error::usage("--split and --card write several files").hint("name the output with -o FILE");
    let out = request.out.as_deref().ok_or_else(unnamed)?;
    let card_path = options.card.then(|| card::place(out)).transpose()?;
    // The whole comes first, so that the shares are of the items that the format really takes.
    let whole = Prepared::new(review, request, rows, progress)?;
    if whole.report.format != Format::Brat && companions::beside(Some(out)).is_none() {
        return Err(unnamed());
    }
    let (mut parts, mut summary) = (Vec::new(), None);
    let (mut report, mut outputs) = match &options.split {
        None => {
            parts.push(Part { split: "train", path: out.to_owned(), rows: whole.report.rows.clone() });
            whole.stage(&mut sink())?
        }
        Some(shares) => {
            let (mut report, mut outputs) = (whole.into_report(), Outputs::default());
            shares.check_no_stale_side(out)?;
            report.out = shares.paths(out);
            let related = related(review, request, &report, progress)?;
            let divided = split::divide(review, &report.rows, &related, shares, options.seed.unwrap_or(0))?;
            for ((rows, path), &split) in divided.sides.into_iter().zip(shares.paths(out)).zip(shares.names()) {
                let request = Request { out: Some(path.clone()), ..request.clone() };
                let (side, staged) = Prepared::new(review, &request, rows, progress)?.stage(&mut sink())?;
                outputs.extend(staged);
                report.companions.extend(side.companions);
                parts.push(Part { split, path, rows: side.rows });
            }
            summary = Some(divided.summary);
            (report, outputs)
        }
    };
    if let Some(path) = card_path {
        let card = card::write(review, report.format, &parts, summary.as_deref());
        outputs.files.push(request.guard(review).stage(&path, |out| Ok(out.write_all(card.as_bytes())?))?);
        report.companions.push(path);
    }
    report.remarks.extend(summary);
    outputs.commit().map(|()| report)
}

/// The sets of items that must stay on one side, besides those of one source or note.
fn related(review: &Snapshot, request: &Request, whole: &Report, progress: &Progress) -> Result<Vec<Vec<Row>>> {
    let mut sets = request.checker.clusters(review, progress)?;
    if !request.options.with_source().unwrap_or(review.schema().source_in_prompt) {
        sets.extend(split::same_exchanges(review, &whole.rows, progress)?);
    }
    if whole.format == Format::Chunks {
        sets.extend(layout::admissions(review, &whole.rows, progress)?);
    }
    Ok(sets)
}
