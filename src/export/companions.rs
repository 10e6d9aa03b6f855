//! The joined files that go with an export in the input's format, so that its offsets fit the text
//! they ship with and it opens wherever it is put. They hold only the rows that the export refers to.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};

use super::as_input::Copy;
use super::rows::{Cells, all_changed_cells};
use crate::dataset::{Join, JoinSpec, Row};
use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::review::Snapshot;

pub struct Companion<'j> {
    pub path: PathBuf,
    /// A name that belongs to this export alone.
    private_path: PathBuf,
    content: Content<'j>,
}

type Stem = fn(&JoinSpec, &Path) -> String;

enum Content<'j> {
    Copied { review: &'j Snapshot, join: &'j Join, rows: Vec<Row>, changes: BTreeMap<Row, Cells> },
    Made(Vec<u8>),
}

impl Companion<'_> {
    /// A CSV file that the review does not have as a file of its own.
    pub fn made(spec: &JoinSpec, out: Option<&Path>, bytes: Vec<u8>) -> Self {
        let path = |stem: Stem| {
            out.map(|out| out.with_file_name(stem(spec, out)).with_added_extension("csv")).unwrap_or_default()
        };
        Self { path: path(free_stem), private_path: path(JoinSpec::private_stem), content: Content::Made(bytes) }
    }

    /// The sides of a split cannot share the usual name.
    pub fn make_private(&mut self) {
        self.path.clone_from(&self.private_path);
    }

    pub fn write(&self, out: &mut dyn Write, progress: &Progress) -> Result<()> {
        let (review, join, rows, changes) = match &self.content {
            Content::Copied { review, join, rows, changes } => (review, join, rows, changes),
            Content::Made(bytes) => return Ok(out.write_all(bytes)?),
        };
        let copy = Copy {
            review,
            table: &join.table,
            places: &join.places,
            added_rows: &[],
            rows,
            changes,
            added: Vec::new(),
        };
        out.write_all(&copy.opening()?)?;
        progress.start(rows.len() as u64);
        for chunk in rows.chunks(256) {
            out.write_all(&copy.body(chunk)?)?;
            progress.advance(chunk.len() as u64)?;
        }
        Ok(out.write_all(&copy.closing()?)?)
    }
}

/// The output, unless it is a pipe or a device, which nothing can stand beside.
pub fn beside(out: Option<&Path>) -> Option<&Path> {
    out.filter(|out| out.metadata().map_or(true, |metadata| metadata.is_file()))
}

pub fn needed<'j>(
    review: &'j Snapshot,
    rows: &[Row],
    out: Option<&Path>,
    progress: &Progress,
) -> Result<Vec<Companion<'j>>> {
    let out = beside(out);
    let mut companions = Vec::new();
    for (position, join) in review.dataset.joins.iter().enumerate() {
        let mut changes = changes(review, rows, position, progress)?;
        // A file of scores repeats the labels, and would not fit an export with corrected ones.
        for &row in rows.iter().filter(|_| out.is_some()) {
            let Some(label) = review.answers(row).and_then(|answers| answers.class.as_ref()) else { continue };
            join.label_cell(row, label)?.into_iter().for_each(|cell| changes.entry(row).or_default().push(cell));
        }
        let found_beside = out.zip(join.spec.as_ref()).map(|(out, spec)| spec.locate(out));
        let is_at_hand = match &found_beside {
            Some(found) => found
                .as_ref()
                .is_some_and(|found| same_file::is_same_file(found, &join.table.input.path).unwrap_or(false)),
            // Scores left by an earlier export of the same name would be taken for this one's.
            None if join.has_scores() => out.is_none(),
            // A file joined row by row fits only an export of every row.
            None => out.is_none() || join.key.is_some() || rows.len() == review.index.len(),
        };
        if changes.is_empty() && is_at_hand {
            continue;
        }
        let mut used: Vec<Row> = rows.iter().filter_map(|&row| review.index.joined_row(row, position)).collect();
        used.sort_unstable();
        used.dedup();
        if !review.state.redactions.is_empty() {
            join.table.read_rows(&join.places, &[], &used, |raw| {
                super::redacted::cover(review, &join.table.decode(raw.bytes)?, changes.entry(raw.row).or_default());
                progress.advance(0)
            })?;
        }
        let stems: [Stem; 2] = [free_stem, JoinSpec::private_stem];
        let [path, private_path] = stems.map(|stem| out.map(|out| path_beside(out, join, stem)).unwrap_or_default());
        companions.push(Companion {
            path,
            private_path,
            content: Content::Copied { review, join, rows: used, changes },
        });
    }
    Ok(companions)
}

/// The usual name if nothing has it. Otherwise one that belongs to this export, so nobody's file is replaced.
fn free_stem(spec: &JoinSpec, out: &Path) -> String {
    spec.expected_stem(out).filter(|_| spec.locate(out).is_none()).unwrap_or_else(|| spec.private_stem(out))
}

fn path_beside(out: &Path, join: &Join, stem: Stem) -> PathBuf {
    let original = &join.table.input.path;
    let stem = match &join.spec {
        Some(spec) => stem(spec, out),
        None => format!(
            "{}.{}",
            out.file_stem().unwrap_or_default().display(),
            original.file_stem().unwrap_or_default().display()
        ),
    };
    // The copy of a workbook or a Parquet file is JSON Lines.
    let extension = if join.table.input.origin().is_some() { Some("jsonl".as_ref()) } else { original.extension() };
    out.with_file_name(stem).with_added_extension(extension.unwrap_or("csv".as_ref()))
}

/// The edits to a joined file, by its own rows.
fn changes(review: &Snapshot, rows: &[Row], join: usize, progress: &Progress) -> Result<BTreeMap<Row, Cells>> {
    let columns = &review.dataset.joins[join].columns;
    let edited: Vec<Row> =
        rows.iter().copied().filter(|&row| review.is_edited(row) || !review.state.redactions.is_empty()).collect();
    let mut by_item = BTreeMap::from_iter(all_changed_cells(review, &edited, progress)?);
    by_item.values_mut().for_each(|cells| cells.retain(|(name, _)| columns.contains(name)));
    by_item.retain(|_, cells| !cells.is_empty());
    if let Some(row) = by_item.keys().find(|&&row| review.index.joined_row(row, join).is_none()) {
        let name = review.dataset.joins[join].table.input.name();
        return Err(Error::new(format!("item {} has an answer for {name}, which has no row for it", row + 1))
            .hint("export with --format jsonl, which holds the joined columns in each row"));
    }
    let changes: BTreeMap<Row, Cells> =
        by_item.iter().filter_map(|(&row, cells)| Some((review.index.joined_row(row, join)?, cells.clone()))).collect();
    // A row added to the file after its note was edited still has offsets into the old text.
    let disagrees =
        |row: &&Row| review.index.joined_row(**row, join).and_then(|joined| changes.get(&joined)) != by_item.get(row);
    match rows.iter().find(disagrees).filter(|_| !changes.is_empty()) {
        Some(row) => Err(Error::new(format!(
            "item {} does not have the edit made to its {} in other items",
            row + 1,
            columns.join(", ")
        ))
        .hint("save that text again from an item that has the edit, or export with --format jsonl")),
        None => Ok(changes),
    }
}
