//! Where each row lies and what identifies it. It holds no text, and rows are decoded on demand.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::scores::ChunkRisk;
use super::{Dataset, identity};
use crate::error::{Error, Result};
use crate::format::{Block, Record, RowPlace, cell};
use crate::hash;
use crate::model::SpanColumn;
use crate::progress::Progress;
use crate::query::{Needle, PerCore};

/// An item's position in the file, from 0.
pub type Row = u32;

const NO_ROW: u32 = u32::MAX;
/// Past this many, labels are ids and not a set to choose from.
const MOST_LABELS: usize = 1000;
const MOST_ROWS_FORESEEN: usize = 16 << 20;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Index {
    pub places: Vec<RowPlace>,
    /// Rows written by hand, which follow those that have a place in the file.
    pub added: Vec<String>,
    /// The content, joined text included, and its occurrence among identical rows.
    pub keys: Vec<u64>,
    /// What ties a changed row to its old version; 0 for a row with nothing to tie it. May be empty.
    pub links: Vec<u64>,
    /// 0 for a row in no group. Empty if the dataset has none.
    pub groups: Vec<u64>,
    /// Empty unless the dataset has risk scores.
    pub risks: Vec<ChunkRisk>,
    /// For each row, its row in each joined file.
    pub(super) joined: Vec<u32>,
    /// The line on which each unreadable row starts.
    pub unreadable: BTreeMap<Row, u64>,
    /// Every column of the input, in the order first seen.
    pub columns: Vec<String>,
    /// The same names, as a file may have a new key in every row.
    pub(super) known_columns: HashSet<String>,
    /// The labels of the file's spans, in the order first seen.
    pub labels: Vec<String>,
    /// Likewise the classes of its items.
    pub classes: Vec<String>,
    /// False while only the start of the file has been read.
    pub is_complete: bool,
}

impl Index {
    pub fn len(&self) -> usize {
        self.keys.len()
    }

    pub fn is_empty(&self) -> bool {
        self.keys.is_empty()
    }

    pub fn group(&self, row: Row) -> Option<u64> {
        self.groups.get(row as usize).copied().filter(|&group| group != 0)
    }

    pub fn joined_row(&self, row: Row, join: usize) -> Option<u32> {
        let joins = self.joined.len() / self.len();
        Some(self.joined[row as usize * joins + join]).filter(|&found| found != NO_ROW)
    }

    pub(super) fn keep_file_rows(&mut self, joins: usize) {
        let rows = self.places.len();
        [&mut self.keys, &mut self.links, &mut self.groups].into_iter().for_each(|column| column.truncate(rows));
        self.joined.truncate(rows * joins);
        self.risks.truncate(rows);
        self.unreadable.split_off(&(rows as Row));
        self.added.clear();
    }

    fn note_column(&mut self, position: usize, name: &str) {
        if self.columns.get(position).is_none_or(|known| known != name) && !self.known_columns.contains(name) {
            self.known_columns.insert(name.to_owned());
            self.columns.push(name.to_owned());
        }
    }

    /// Grows straight to the size that the rows so far suggest for the whole file, as doubling would copy it often.
    fn make_room(&mut self, part: &Self, file_length: u64) {
        let Some(last) = part.places.last().filter(|_| self.len() + part.len() > self.places.capacity()) else {
            return;
        };
        let likely = (self.len() + part.len()) as f64 * 1.1 * file_length as f64 / last.end() as f64;
        let more = (likely as usize).saturating_sub(self.len()).min(MOST_ROWS_FORESEEN);
        self.places.reserve(more);
        for (column, new) in
            [(&mut self.keys, &part.keys), (&mut self.links, &part.links), (&mut self.groups, &part.groups)]
        {
            column.reserve(if new.is_empty() { 0 } else { more });
        }
    }

    fn append(&mut self, mut part: Self) {
        self.places.append(&mut part.places);
        self.keys.append(&mut part.keys);
        self.links.append(&mut part.links);
        self.groups.append(&mut part.groups);
        self.joined.append(&mut part.joined);
        self.risks.append(&mut part.risks);
        self.unreadable.extend(part.unreadable);
        part.columns.iter().enumerate().for_each(|(position, name)| self.note_column(position, name));
        part.labels.into_iter().for_each(|label| note_label(&mut self.labels, label));
        part.classes.into_iter().for_each(|class| note_label(&mut self.classes, class));
        self.is_complete = part.is_complete;
    }

    /// Gives the second and later of identical rows keys of their own.
    fn number_repeats(&mut self) {
        let mut sorted = self.keys.clone();
        if self.is_complete && sorted.len() > 1 << 16 {
            sorted.par_sort_unstable()
        } else {
            sorted.sort_unstable()
        }
        let mut seen: HashMap<u64, u64> =
            sorted.windows(2).filter(|pair| pair[0] == pair[1]).map(|pair| (pair[0], 0)).collect();
        for key in &mut self.keys {
            if let Some(count) = seen.get_mut(key) {
                *key = if *count == 0 { *key } else { hash::mix(*key, *count) };
                *count += 1;
            }
        }
    }
}

fn note_label(known: &mut Vec<String>, label: String) {
    if known.len() < MOST_LABELS && !known.contains(&label) {
        known.push(label);
    }
}

impl Dataset {
    /// The first rows only: enough to start reviewing while [`Dataset::index`] runs.
    pub fn index_start(&self) -> Result<Index> {
        let mut index = self.empty_index();
        for block in self.table.blocks() {
            index.append(self.index_block(&block?));
            if index.len() >= 64 {
                break;
            }
        }
        self.finished(index)
    }

    pub fn index(&self, progress: &Progress) -> Result<Index> {
        self.index_and_sift(None, progress).map(|(index, _)| index)
    }

    /// Also finds the rows that a needle does not rule out, which spares a search a second reading.
    pub fn index_and_sift(&self, needle: Option<&Needle>, progress: &Progress) -> Result<(Index, Vec<Row>)> {
        let (mut index, mut left) = (self.empty_index(), Vec::new());
        let append = |(part, mut rows): (Index, Vec<Row>)| {
            index.make_room(&part, self.table.input.length());
            index.append(part);
            left.append(&mut rows);
        };
        let copies = PerCore::new(needle.cloned());
        let sift = |block: &Block| {
            let rows = |needle: &Needle| {
                let kept = (block.first_row as Row..).zip(block.row_bytes()).filter(|(_, raw)| !needle.rules_out(raw));
                kept.map(|(row, _)| row).collect()
            };
            copies.get().as_ref().map(rows).unwrap_or_default()
        };
        self.table.each_block(progress, |block| (self.index_block(block), sift(block)), append)?;
        Ok((self.finished(index)?, left))
    }

    fn empty_index(&self) -> Index {
        let columns = self.table.header().to_vec();
        Index { known_columns: columns.iter().cloned().collect(), columns, ..Index::default() }
    }

    fn finished(&self, mut index: Index) -> Result<Index> {
        if index.len() >= NO_ROW as usize {
            return Err(Error::new(format!("{} has more than four billion rows", self.table.input.name()))
                .hint("split the file"));
        }
        index.number_repeats();
        if index.is_complete {
            self.check_risks(&index)?;
            self.joins.iter().try_for_each(|join| join.check_length(&self.table, index.len()))?;
        }
        Ok(index)
    }

    fn index_block(&self, block: &Block) -> Index {
        let mut part = Index { is_complete: block.is_last, ..Index::default() };
        part.places.reserve_exact(block.rows().len());
        part.keys.reserve_exact(block.rows().len());
        let mut line_of = block.line_counter();
        for (row, (place, bytes)) in (block.first_row..).zip(block.rows()) {
            self.index_row(&mut part, Some(row), bytes, || line_of(place));
            part.places.push(place);
        }
        part
    }

    /// `row` is its place in the file, or `None` for the next after those in `part`.
    pub(super) fn index_row(&self, part: &mut Index, row: Option<usize>, bytes: &[u8], line: impl FnOnce() -> u64) {
        let row = row.unwrap_or(part.len());
        let from_model = self.schema.risk.as_ref().map_or(&[][..], |risk| &risk.from_model);
        let decoded = self.decode(bytes).and_then(|record| {
            let cells = record.cells.iter().filter(|cell| from_model.iter().all(|column| *column != cell.name));
            Ok((identity::of_cells(cells)?, record))
        });
        let (own, record) = decoded.unwrap_or_else(|_| {
            part.unreadable.insert(row as Row, line());
            (hash::bytes(bytes), Record::default())
        });
        let mut key = own;
        for join in &self.joins {
            let found = join.row_for(&record, row).ok();
            key = key.wrapping_add(found.map_or(0, |found| join.hashes[found as usize]));
            part.joined.push(found.unwrap_or(NO_ROW));
        }
        let hash_of =
            |column: &String| record.text(column).filter(|value| !value.is_empty()).map_or(0, identity::of_key);
        // With no id, the row's own cells still link it across a change in a joined file.
        part.links.extend(self.schema.id.as_ref().map(hash_of).or((!self.joins.is_empty()).then_some(own)));
        part.groups.extend(self.schema.group.as_ref().map(hash_of));
        part.risks.extend(self.chunk_risk(row, &record));
        if self.table.header().is_empty() {
            record.cells.iter().enumerate().for_each(|(position, cell)| part.note_column(position, &cell.name));
        }
        for column in &self.schema.span_columns {
            if let SpanColumn::Json { column, .. } = column {
                let spans = record.text(column).and_then(|list| cell::read_span_list(list).ok()).unwrap_or_default();
                spans.into_iter().filter_map(|span| span.label).for_each(|label| note_label(&mut part.labels, label));
            }
        }
        if let Some(column) = &self.schema.class {
            let joined = record.cell(column).is_none().then(|| self.joined_values(row as Row, &record).ok());
            let class = self.class_in(&record, &joined.flatten().unwrap_or_default().values);
            class.into_iter().for_each(|class| note_label(&mut part.classes, class));
        }
        part.keys.push(key);
    }
}
