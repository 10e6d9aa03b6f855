//! Chunks gathered by admission, and correcting an admission's label.

use foldhash::HashSet;

use super::{Done, Review, Snapshot};
use crate::dataset::Row;
use crate::error::{Error, Result};
use crate::model::{Action, Change, ChunkScale, opposite_label, read_outcome};
use crate::text::layout::excerpt;
use crate::text::pattern::plain_number;
use crate::text::phrase::counted;

/// A group of chunks with one label.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Admission {
    /// In file order.
    pub rows: Vec<Row>,
    pub score: f64,
    pub label: bool,
    pub label_in_file: bool,
}

impl Admission {
    pub fn is_corrected(&self) -> bool {
        self.label != self.label_in_file
    }

    /// How far the score is from the label, from 0 to 1.
    pub fn error(&self) -> f64 {
        if self.label { 1.0 - self.score } else { self.score }
    }

    /// A score of one half or more predicts a yes.
    pub fn is_mispredicted(&self) -> bool {
        (self.score >= 0.5) != self.label
    }
}

impl Snapshot {
    /// The admissions that these rows belong to, each with all its chunks, in the order first met.
    pub fn admissions(&self, rows: &[Row]) -> Vec<Admission> {
        if self.schema().risk.is_none() {
            return Vec::new();
        }
        let mut seen = HashSet::default();
        let is_first =
            |&row: &Row| self.is_scored(row) && self.index.group(row).is_some_and(|group| seen.insert(group));
        let mut all = Vec::from_iter(
            rows.iter()
                .copied()
                .filter(is_first)
                .map(|row| Admission { rows: self.group_members(row), ..Admission::default() }),
        );
        for admission in &mut all {
            admission.rows.retain(|&row| self.is_scored(row));
            let in_file = self.index.risks[admission.rows[0] as usize].label() == Some(true);
            let mut given = admission.rows.iter().filter_map(|&row| read_outcome(self.answers(row)?.class.as_ref()?));
            (admission.label_in_file, admission.label) = (in_file, given.next().unwrap_or(in_file));
            admission.score = self.chunk_scale.score(admission.rows.iter().map(|&row| self.probability(row)));
        }
        all
    }

    /// Not so a row that cannot be read, or one written by hand before there were scores.
    pub fn is_scored(&self, row: Row) -> bool {
        !self.probability(row).is_nan() && !self.is_unreadable(row)
    }

    pub fn probability(&self, row: Row) -> f64 {
        self.index.risks[row as usize].probability
    }

    /// The id of a row's admission, for reading.
    pub fn admission_name(&self, row: Row) -> Result<String> {
        let item = self.item(row)?;
        let column = self.schema().group.as_deref().and_then(|column| item.value(column));
        let id = column.or(item.id.as_deref()).unwrap_or("").trim();
        Ok(excerpt(if id.contains('.') { plain_number(id) } else { id }, 40))
    }

    fn label_changes(&self, admission: &Admission, label: bool, changes: &mut Vec<Change>) -> Result<()> {
        self.read_rows(&admission.rows, |raw| {
            let in_file = self.dataset.item(&self.index, raw.row, raw.bytes)?.class;
            let to = in_file.filter(|_| label != admission.label_in_file).and_then(|old| opposite_label(&old));
            let from = self.answers(raw.row).and_then(|answers| answers.class.clone());
            changes.extend((from != to).then(|| Change::Class { id: self.id(raw.row), from, to }));
            Ok(())
        })
    }
}

impl Review {
    /// Gives every chunk of these rows' admissions the label, as one step.
    pub fn label_admissions(&mut self, rows: &[Row], label: bool) -> Result<Option<Done>> {
        if !self.index.is_complete {
            return Err(Error::new("the file is still being read").hint("try again in a moment"));
        }
        self.act(|now| {
            let (mut changes, mut changed) = (Vec::new(), 0);
            for admission in now.admissions(rows) {
                let before = changes.len();
                now.label_changes(&admission, label, &mut changes)?;
                changed += usize::from(changes.len() > before);
            }
            let [admissions, chunks] = [(changed, &now.schema().group_noun), (changes.len(), &now.schema().item_noun)]
                .map(|(count, noun)| counted(count, noun));
            Ok(Action {
                summary: format!("set the label to {} on {admissions} ({chunks})", u8::from(label)),
                focus: rows.first().map(|&row| now.id(row)),
                changes,
            })
        })
    }

    /// The review remembers it.
    pub fn set_chunk_scale(&mut self, scale: ChunkScale) -> Result<()> {
        (self.options.mapping.chunk_scale, self.now.chunk_scale, self.mapping_is_stored) = (Some(scale), scale, false);
        self.remember_mapping()
    }
}
