//! ClinicalBERT's `,ID,TEXT,Label`: each admission's notes in time order, joined and cut into chunks of words.

mod times;

use foldhash::HashMap;
use jiff::civil::DateTime;

use super::findings::{Finding, Findings};
use super::{Entry, Layout};
use crate::checks::RowSets;
use crate::dataset::Row;
use crate::error::{Error, Result};
use crate::export::Options;
use crate::format::delimited::Dialect;
use crate::model::{Encoding, Item};
use crate::progress::Progress;
use crate::review::Snapshot;
use crate::text::pattern::plain_number;
use crate::text::phrase::{counted, number, same_name};
use times::Written;

const USUAL_WORDS: u32 = 318;
const ADMISSION_COLUMNS: [&str; 7] =
    ["hadm_id", "admission_id", "encounter_id", "visit_id", "stay_id", "group_id", "group"];
/// How pandas, R and databases write an empty cell.
const MISSING: [&str; 6] = ["", "nan", "nat", "na", "null", "none"];

const NO_ADMISSION: Finding = Finding::passed_over("with no admission id");
const NO_TEXT: Finding = Finding::passed_over("with no text");
const UNTIMED: Finding = Finding::remark("note", "with no time that can be read, put last in the admission");
const UNLABELLED: Finding = Finding::remark("admission", "with no label");
const DISAGREEING: Finding = Finding::unusable(
    "item",
    "of an admission whose notes have different labels",
    "give an admission one label, or name another column with --class COL",
);

pub struct Chunks {
    words: usize,
    /// The column of admission ids. Without one, each note stands alone.
    column: Option<String>,
    /// By their first row, with which all their chunks are written.
    admissions: HashMap<Row, Admission>,
    findings: HashMap<Row, &'static Finding>,
    chunks: usize,
}

struct Admission {
    /// In time order.
    rows: Vec<Row>,
    label: Option<String>,
    first_chunk: usize,
}

struct Note {
    row: Row,
    admission: String,
    written: Option<DateTime>,
    words: usize,
    label: Option<String>,
    is_relabelled: bool,
}

impl Chunks {
    pub fn new(review: &Snapshot, options: &Options, rows: &[Row], progress: &Progress) -> Result<Self> {
        check(review, options)?;
        let (column, main) = (admission_column(review), review.dataset.main_text());
        let read = |row: Row, item: &Item| -> Result<Note, &'static Finding> {
            let admission = admission_of(review, column.as_deref(), row, item).ok_or(&NO_ADMISSION)?;
            let words = item.text(&main).map_or(0, |text| text.text.split_whitespace().count());
            (words > 0).then_some(()).ok_or(&NO_TEXT)?;
            options.first_hours.map(|hours| times::check_early(item, hours)).transpose()?;
            let written = Written::of(item).ok().map(|written| written.latest);
            let label =
                item.class.as_deref().or(cell_of(item, &["label"])).map(|label| review.redacted(label).into_owned());
            Ok(Note { row, admission, written, words, label, is_relabelled: item.reclassified })
        };
        let words = options.chunk_words.unwrap_or(USUAL_WORDS) as usize;
        let (mut notes, mut findings) = (Vec::new(), HashMap::default());
        for (row, note) in review.map_items(rows, progress, |row, item| [(row, read(row, &item))])? {
            match note {
                Ok(note) => notes.push(note),
                Err(reason) => _ = findings.insert(row, reason),
            }
        }
        let is_timed = times::has_times(|names| column_among(review, names).is_some());
        findings
            .extend(notes.iter().filter(|note| is_timed && note.written.is_none()).map(|note| (note.row, &UNTIMED)));
        notes.sort_by(|a, b| a.admission.cmp(&b.admission));
        let mut grouped: Vec<&mut [Note]> = notes.chunk_by_mut(|a, b| a.admission == b.admission).collect();
        grouped.sort_by_key(|notes| notes[0].row);
        let mut chunks = Self { words, column, admissions: HashMap::default(), findings, chunks: 0 };
        grouped.into_iter().for_each(|notes| chunks.admit(notes));
        Ok(chunks)
    }

    /// `notes` come in the file's order.
    fn admit(&mut self, notes: &mut [Note]) {
        // The reviewer's label for one note outranks the file's for the others.
        let is_relabelled = notes.iter().any(|note| note.is_relabelled);
        let mut labels = notes.iter().filter(|note| note.is_relabelled == is_relabelled).flat_map(|note| &note.label);
        let (first_row, label) = (notes[0].row, labels.next().cloned());
        if labels.any(|other| Some(plain_number(other)) != label.as_deref().map(plain_number)) {
            self.findings.extend(notes.iter().map(|note| (note.row, &DISAGREEING)));
            return;
        }
        notes.sort_by_key(|note| (note.written.is_none(), note.written));
        let rows = notes.iter().map(|note| note.row).collect();
        self.admissions.insert(first_row, Admission { rows, label, first_chunk: self.chunks });
        self.chunks += notes.iter().map(|note| note.words).sum::<usize>().div_ceil(self.words);
    }
}

impl Layout for Chunks {
    fn opening(&self, out: &mut Vec<u8>) {
        out.extend(b",ID,TEXT,Label\n");
    }

    fn write(&self, entry: &Entry, out: &mut Vec<u8>, findings: &mut Findings) -> Result<()> {
        self.findings.get(&entry.row).into_iter().for_each(|finding| findings.add(finding, 1, entry.row));
        let Some(admission) = self.admissions.get(&entry.row) else { return Ok(()) };
        findings.add(&UNLABELLED, admission.label.is_none().into(), entry.row);
        let main = entry.review.dataset.main_text();
        let notes: Vec<Item> = admission.rows.iter().map(|&row| entry.review.item(row)).collect::<Result<_>>()?;
        let words: Vec<&str> =
            notes.iter().filter_map(|note| note.value(&main)).flat_map(str::split_whitespace).collect();
        let id = self.column.as_ref().and_then(|column| entry.item.value(column)).unwrap_or(entry.id.as_str());
        let label = admission.label.as_deref().unwrap_or("");
        for (number, chunk) in (admission.first_chunk..).zip(words.chunks(self.words)) {
            Dialect::new(b',').write_row(out, [number.to_string().as_str(), id.trim(), &chunk.join(" "), label]);
        }
        Ok(())
    }

    /// What a note lacks for want of a joined row is reported by its own name.
    fn takes_faulty(&self, _: &Item) -> bool {
        true
    }

    fn summary(&self) -> Vec<String> {
        let (admissions, chunks) = (counted(self.admissions.len(), "admission"), counted(self.chunks, "chunk"));
        vec![format!("cut {admissions} into {chunks} of up to {} words", number(self.words))]
    }
}

/// The rows of each admission, which a split keeps together.
pub fn admissions(review: &Snapshot, rows: &[Row], progress: &Progress) -> Result<Vec<Vec<Row>>> {
    let column = admission_column(review);
    let keyed = review
        .map_items(rows, progress, |row, item| Some((admission_of(review, column.as_deref(), row, &item)?, row)))?;
    Ok(RowSets::by_key(keyed))
}

fn check(review: &Snapshot, options: &Options) -> Result<()> {
    if review.schema().main_field().is_none_or(|field| field.encoding != Encoding::Plain) {
        return Err(Error::usage("chunks are cut from a column of plain text").hint("name it with --text COL"));
    }
    if options.with_review {
        return Err(
            Error::usage("a chunk may span several items, so it has no review columns").hint("leave out --with-review")
        );
    }
    if options.first_hours.is_some() && column_among(review, &times::ADMITTED).is_none() {
        return Err(Error::usage("--first-hours needs admission times, and there is no ADMITTIME column")
            .hint("add one, or name a file that has it with --join ADMISSIONS.csv"));
    }
    Ok(())
}

fn column_among(review: &Snapshot, names: &[&str]) -> Option<String> {
    let columns = || review.index.columns.iter().chain(review.dataset.joins.iter().flat_map(|join| &join.columns));
    names.iter().find_map(|name| columns().find(|column| same_name(column, name))).cloned()
}

fn admission_column(review: &Snapshot) -> Option<String> {
    let schema = review.schema();
    let group = schema.group.clone().filter(|group| schema.field(group).is_none());
    group.or_else(|| column_among(review, &ADMISSION_COLUMNS)).or_else(|| schema.id.clone())
}

/// As the file has it, since two redacted ids may read alike.
fn admission_of(review: &Snapshot, column: Option<&str>, row: Row, item: &Item) -> Option<String> {
    let id = match column {
        None => return Some(row.to_string()),
        Some(column) if review.schema().id.as_deref() == Some(column) => item.id.as_deref()?,
        Some(column) => item.text(column)?.as_in_file(),
    };
    present(id).map(|id| plain_number(id).to_owned())
}

/// The first of these columns in which the item has a value.
fn cell_of<'i>(item: &'i Item, columns: &[&str]) -> Option<&'i str> {
    columns.iter().find_map(|column| present(item.value(column)?))
}

fn present(cell: &str) -> Option<&str> {
    Some(cell.trim()).filter(|cell| !MISSING.iter().any(|missing| missing.eq_ignore_ascii_case(cell)))
}
