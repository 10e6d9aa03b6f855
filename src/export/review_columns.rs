//! `--with-review`: what the review says of an item, as four more columns.

use super::Format;
use crate::dataset::Row;
use crate::error::{Error, Result};
use crate::format::delimited::Dialect;
use crate::format::{Value, json};
use crate::review::Snapshot;
use crate::text::phrase::same_name;

pub struct ReviewColumns {
    pub names: [String; 4],
    is_csv: bool,
}

impl ReviewColumns {
    /// A name that the input already has gets `review_` in front.
    pub fn new(review: &Snapshot, format: Format, is_table: bool) -> Result<Self> {
        let is_csv = matches!(format, Format::Nbme | Format::Opengpt);
        if !(is_table || is_csv || format.is_for_training() || matches!(format, Format::Spans | Format::Tokens)) {
            return Err(Error::usage(format!("{} has no place for --with-review", format.name()))
                .hint("use a table format, such as jsonl"));
        }
        let names = ["status", "tags", "comment", "reviewer"].map(|name| {
            let mut name = name.to_owned();
            while review
                .columns()
                .chain(review.index.columns.iter().map(String::as_str))
                .any(|taken| same_name(taken, &name))
            {
                name.insert_str(0, "review_");
            }
            name
        });
        Ok(Self { names, is_csv })
    }

    /// Always strings, as loaders take a column's type from its first rows.
    pub fn cells(&self, review: &Snapshot, row: Row) -> Vec<(String, Value<'static>)> {
        let tags: Vec<&str> = review.state.tags_of(review.id(row)).map(String::as_str).collect();
        let comment = review.answers(row).and_then(|answers| answers.comment.as_deref()).unwrap_or("");
        let values = [
            review.verdict(row).status.name().to_owned(),
            review.redacted(&tags.join(", ")).into_owned(),
            review.redacted(comment).into_owned(),
            Vec::from_iter(review.reviewers_of(row)).join(", "),
        ];
        std::iter::zip(self.names.clone(), values.map(|value| Value::Text(value.into()))).collect()
    }

    /// Adds the names to a layout's header, if it has one.
    pub fn extend_header(&self, opening: &mut Vec<u8>) {
        if self.is_csv {
            extend_csv_row(opening, self.names.iter().map(String::as_str));
        }
    }

    /// Adds the cells to what a layout wrote for one item: a CSV row, or JSON objects one a line.
    pub fn extend_item(&self, review: &Snapshot, row: Row, mut written: Vec<u8>) -> Result<Vec<u8>> {
        let cells = self.cells(review, row);
        if self.is_csv {
            extend_csv_row(&mut written, cells.iter().map(|(_, value)| value.as_str()));
            return Ok(written);
        }
        let lines = String::from_utf8_lossy(&written);
        let extended = lines.lines().map(|line| Ok(json::rewrite(&json::object(line)?, &cells) + "\n"));
        extended.collect::<Result<String>>().map(String::into_bytes)
    }
}

fn extend_csv_row<'c>(row: &mut Vec<u8>, cells: impl Iterator<Item = &'c str>) {
    row.pop_if(|last| *last == b'\n');
    row.push(b',');
    Dialect::new(b',').write_row(row, cells);
}
