//! An export of several files: the sides of a split, and a card. All are written, or none.

use std::path::Path;

use super::card::{self, Part};
use super::destination::{Guard, Staged};
use super::{Format, Report, Request, companions, layout, split, stage};
use crate::dataset::Row;
use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::review::Snapshot;

pub fn write(review: &Snapshot, request: &Request, rows: Vec<Row>, progress: &Progress) -> Result<Report> {
    let options = &request.options;
    let out = companions::beside(request.out.as_deref())
        .ok_or_else(|| Error::usage("--split and --card write several files").hint("name the output with -o FILE"))?;
    let card_path = options.card.then(|| card::place(out)).transpose()?;
    let stage_at = |path: &Path, rows| {
        let request = Request { out: Some(path.to_owned()), ..request.clone() };
        stage(review, &request, rows, &mut std::io::sink(), progress)
    };
    // The whole comes first, so that the shares are of the items that the format really takes.
    let (mut report, mut files) = stage_at(out, rows)?;
    let mut parts = vec![Part { split: "train", path: out.to_owned(), rows: report.rows.clone() }];
    let mut summary = None;
    if let Some(shares) = &options.split {
        (files, parts, report.companions, report.out) = (Vec::new(), Vec::new(), Vec::new(), shares.paths(out));
        let mut clusters = request.checker.clusters(review, progress)?;
        if !options.with_source().unwrap_or(review.schema().source_in_prompt) {
            clusters.extend(split::same_exchanges(review, &report.rows, progress)?);
        }
        if report.format == Format::Chunks {
            clusters.extend(layout::admissions(review, &report.rows, progress)?);
        }
        let divided = split::divide(review, &report.rows, &clusters, shares, options.seed.unwrap_or(0))?;
        for ((rows, path), &split) in divided.sides.into_iter().zip(shares.paths(out)).zip(shares.names()) {
            let (side, staged) = stage_at(&path, rows)?;
            files.extend(staged);
            report.companions.extend(side.companions);
            parts.push(Part { split, path, rows: side.rows });
        }
        summary = Some(divided.summary);
    }
    if let Some(path) = card_path {
        let card = card::write(review, report.format, &parts, summary.as_deref());
        files.push(Guard::new(review, &request.review_path).stage(&path, |out| Ok(out.write_all(card.as_bytes())?))?);
        report.companions.push(path);
    }
    report.remarks.extend(summary);
    files.into_iter().try_for_each(Staged::commit)?;
    Ok(report)
}
