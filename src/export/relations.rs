//! Counting what links spans, where an export leaves it out: doccano's and Prodigy's `relations`, and brat's other lines.

use super::Format;
use super::rows::changed_cells;
use crate::dataset::Row;
use crate::error::Result;
use crate::format::json;
use crate::format::tools::Tool;
use crate::progress::Progress;
use crate::review::Snapshot;
use crate::text::phrase::counted;

const COLUMN: &str = "relations";

/// A line for the report, if any is left out.
pub fn remark(review: &Snapshot, rows: &[Row], format: Format, progress: &Progress) -> Result<Option<String>> {
    let table = &review.dataset.table;
    if matches!(table.tool(), Some(Tool::Brat)) && format != Format::Brat {
        let lines = rows.iter().filter_map(|&row| table.original(row)).flat_map(|original| original.body.lines());
        let lost = lines.filter(|line| !line.trim().is_empty() && !line.starts_with('T')).count();
        let lines = counted(lost, "line");
        return Ok((lost > 0)
            .then(|| format!("left out {lines} of attributes, relations or notes, which --format brat keeps")));
    }
    if !review.schema().asks_spans || !review.index.columns.iter().any(|column| column == COLUMN) {
        return Ok(None);
    }
    let count = |list: Option<&str>| list.and_then(|list| json::elements(list).ok()).map_or(0, |all| all.len());
    let in_chunk = |chunk: &[Row]| {
        let mut lost = 0;
        review.read_rows(chunk, |raw| {
            let Ok(record) = review.dataset.decode(raw.bytes) else { return Ok(()) };
            let stated = count(record.text(COLUMN));
            let kept = match format.is_table() && stated > 0 {
                true => changed_cells(review, raw.row, &record)?
                    .iter()
                    .find(|(name, _)| name == COLUMN)
                    .map_or(stated, |(_, list)| count(Some(list.as_str()))),
                false => 0,
            };
            lost += stated.saturating_sub(kept);
            Ok(())
        })?;
        Ok(lost)
    };
    let mut lost = 0;
    review.in_chunks(rows, progress, in_chunk, |more| {
        lost += more;
        Ok(())
    })?;
    let relations = counted(lost, "relation");
    Ok((lost > 0).then(|| match format.is_table() {
        true => format!("left out {relations} to a span or words that were deleted"),
        false => format!("left out {relations}, which --format jsonl keeps"),
    }))
}
