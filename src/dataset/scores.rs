//! Reading each chunk's probability and label, and refusing those that do not fit together.

use bytemuck::{Pod, Zeroable};
use foldhash::HashMap;

use super::join::Candidate;
use super::{Dataset, Index, Join, Row, identity, names_an_id};
use crate::error::{Error, Result};
use crate::format::{Cell, Record, Value};
use crate::model::{RiskColumns, opposite_label, read_outcome, read_probability};
use crate::text::layout::excerpt;
use crate::text::pattern::plain_number;
use crate::text::phrase::{counted, number};

const UNKNOWN: u64 = 2;
const SAME_ORDER: &str = "scores pair with chunks by row order, so both files need the same rows in the same order";
const OR_PLAIN: &str = "or open it without scores: --preset classification";

/// What the files say of one chunk.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct ChunkRisk {
    /// NaN if there is none.
    pub probability: f64,
    label: u64,
}

impl ChunkRisk {
    fn new(probability: Option<f64>, label: Option<bool>) -> Self {
        Self { probability: probability.unwrap_or(f64::NAN), label: label.map_or(UNKNOWN, u64::from) }
    }

    pub fn label(self) -> Option<bool> {
        (self.label != UNKNOWN).then_some(self.label == 1)
    }
}

/// A joined file of scores. Its own labels and groups, if it has any, show that its rows line up.
#[derive(Debug)]
pub struct Scores {
    label: Option<String>,
    group: Option<String>,
    rows: Vec<(ChunkRisk, Option<u64>)>,
}

fn not_a(what: &str, column: &str, record: &Record) -> Error {
    Error::new(match record.text(column).unwrap_or("").trim() {
        "" => format!("\"{column}\" is empty, and should be {what}"),
        value => format!("\"{column}\" is {}, which is not {what}", excerpt(value, 24)),
    })
}

fn not_a_probability(column: &str, record: &Record) -> Error {
    not_a("a probability from 0 to 1", column, record)
}

impl Join {
    pub(super) fn of_scores(
        file: Candidate,
        columns: Vec<String>,
        score: &str,
        label: Option<String>,
        group: Option<String>,
    ) -> Result<Self> {
        let rows = file.table.try_map_records(|_, record| {
            let probability = record
                .text(score)
                .and_then(read_probability)
                .ok_or_else(|| not_a_probability(score, &record).hint("correct it; raw logits need a sigmoid first"))?;
            let outcome = label.as_ref().map(|column| {
                let outcome = record.text(column).and_then(read_outcome);
                outcome.ok_or_else(|| not_a("0 or 1", column, &record).hint("correct it, or leave that column out"))
            });
            let group = group.as_ref().map(|column| identity::of_key(record.text(column).unwrap_or("")));
            Ok((ChunkRisk::new(Some(probability), outcome.transpose()?), group))
        })?;
        let mut join = Self::new(file, columns, None, None)?;
        // New scores must not make a row a new one.
        join.hashes.fill(0);
        join.scores = Some(Scores { label, group, rows });
        Ok(join)
    }

    pub fn has_scores(&self) -> bool {
        self.scores.is_some()
    }

    /// For a file of scores with its own copy of the labels, the cell that makes a row say `label`.
    pub fn label_cell(&self, row: Row, label: &str) -> Result<Option<(String, Value<'static>)>> {
        let Some(column) = self.scores.as_ref().and_then(|scores| scores.label.as_ref()) else { return Ok(None) };
        let bytes = self.table.read_row(self.places[row as usize])?;
        let record = self.table.decode(&bytes)?;
        let old =
            record.cell(column).map(|cell| &cell.value).filter(|old| read_outcome(old.as_str()) != read_outcome(label));
        Ok(old.and_then(|old| Some((column.clone(), old.replaced(opposite_label(old.as_str())?)))))
    }
}

impl Dataset {
    fn scores_file(&self) -> Option<(&Join, &Scores)> {
        self.joins.iter().find_map(|join| Some((join, join.scores.as_ref()?)))
    }

    /// The name of the file that the scores are in.
    pub fn scores_origin(&self) -> String {
        self.scores_file().map_or(&self.table, |(join, _)| &join.table).input.name()
    }

    /// `None` in other kinds of dataset.
    pub(super) fn chunk_risk(&self, row: usize, record: &Record) -> Option<ChunkRisk> {
        let (risk, class) = self.schema.risk.as_ref().zip(self.schema.class.as_ref())?;
        let probability = match self.scores_file() {
            Some((_, scores)) => scores.rows.get(row).map(|(chunk, _)| chunk.probability),
            None => record.text(&risk.score).and_then(read_probability),
        };
        Some(ChunkRisk::new(probability, record.text(class).and_then(read_outcome)))
    }

    /// Fails with the first mismatch.
    pub(super) fn check_risks(&self, index: &Index) -> Result<()> {
        let (Some(risk), Some(class), Some(group_column)) = (&self.schema.risk, &self.schema.class, &self.schema.group)
        else {
            return Ok(());
        };
        let (name, noun, file) = (self.table.input.name(), &self.schema.group_noun, self.scores_file());
        if let Some((join, scores)) = file.filter(|(_, scores)| index.is_complete && scores.rows.len() != index.len()) {
            let (other, rows) = (join.table.input.name(), counted(scores.rows.len(), "row"));
            return Err(
                Error::new(format!("{other} has {rows} but {name} has {}", number(index.len()))).hint(SAME_ORDER)
            );
        }
        let mut first_of_group: HashMap<u64, usize> = HashMap::default();
        for (row, chunk) in index.risks.iter().enumerate() {
            if index.unreadable.contains_key(&(row as Row)) {
                continue;
            }
            let refuse = |fault: &dyn Fn(&Record) -> Error| {
                let bytes = self.table.read_row(index.places[row])?;
                Err(fault(&self.decode(&bytes)?).at(format!("{name}, row {}", number(row + 1))))
            };
            let value = |record: &Record, column: &str| excerpt(plain_number(record.text(column).unwrap_or("")), 24);
            let correct_it = |error: Error| error.hint(format!("correct it, {OR_PLAIN}"));
            let Some(label) = chunk.label() else {
                return refuse(&|record| correct_it(not_a("0 or 1", class, record)));
            };
            let Some(group) = index.group(row as Row) else {
                return refuse(&|record| correct_it(not_a(&format!("its {noun}"), group_column, record)));
            };
            if chunk.probability.is_nan() {
                return refuse(&|record| correct_it(not_a_probability(&risk.score, record)));
            }
            if let Some((join, scores)) = file {
                let (theirs, their_group) = scores.rows[row];
                let differs = match &scores.group {
                    Some(_) if their_group != Some(group) => Some((group_column, format!("another {noun}"))),
                    _ => theirs
                        .label()
                        .filter(|theirs| *theirs != label)
                        .map(|theirs| (class, u8::from(theirs).to_string())),
                };
                if let Some((column, theirs)) = differs {
                    return refuse(&|record| {
                        let (own, other) = (value(record, column), join.table.input.name());
                        Error::new(format!("\"{column}\" is {own}, but that row of {other} has {theirs}"))
                            .hint(SAME_ORDER)
                    });
                }
            }
            let first = *first_of_group.entry(group).or_insert(row);
            if index.risks[first].label() != Some(label) {
                return refuse(&|record| {
                    let (id, own, first) = (value(record, group_column), u8::from(label), number(first + 1));
                    Error::new(format!("{noun} {id} has label {own} here and {} in row {first}", u8::from(!label)))
                        .hint(format!("give its rows one label, name the right column with --group COL, {OR_PLAIN}"))
                });
            }
        }
        self.check_row_ids(index)?;
        self.check_is_risk(index, risk)
    }

    /// Any other id that the file of scores shares must line up too.
    fn check_row_ids(&self, index: &Index) -> Result<()> {
        let Some((join, _)) = self.scores_file().filter(|_| index.is_complete) else { return Ok(()) };
        let is_shared = |column: &&str| names_an_id(column) && index.columns.iter().any(|own| own == column);
        for column in
            join.sample.names().filter(is_shared).filter(|column| self.schema.group.as_deref() != Some(column))
        {
            let [own, theirs] = [&self.table, &join.table]
                .map(|table| table.map_records(|_, record| Ok(record.text(column).map(identity::of_key))));
            let differ = |(own, theirs): (Result<_, _>, Result<_, _>)| own.is_ok_and(|own| theirs.ok() != Some(own));
            if let Some(row) = std::iter::zip(own?, theirs?).position(differ) {
                return Err(Error::new(format!("\"{column}\" differs from that row of {}", join.table.input.name()))
                    .at(format!("{}, row {}", self.table.input.name(), number(row + 1)))
                    .hint(SAME_ORDER));
            }
        }
        Ok(())
    }

    /// A pipeline's `score` is its confidence in the class that it chose, which ranks nothing.
    fn check_is_risk(&self, index: &Index, risk: &RiskColumns) -> Result<()> {
        if index.risks.iter().any(|chunk| chunk.probability < 0.5) {
            return Ok(());
        }
        let table = self.scores_file().map_or(&self.table, |(join, _)| &join.table);
        let says_no = |cell: &Cell| {
            cell.name != risk.score
                && cell.name.to_lowercase().starts_with("pred")
                && read_outcome(cell.value.as_str()) == Some(false)
        };
        let is_sure = |record: &Record| record.text(&risk.score).and_then(read_probability) > Some(0.5);
        let rows = table.map_records(|_, record| Ok(is_sure(&record) && record.cells.iter().any(says_no)))?;
        match rows.into_iter().flatten().any(|is_confidence| is_confidence) {
            true => Err(Error::new(format!("\"{}\" is never below 0.5, even where the prediction is 0", risk.score))
                .at(table.input.name())
                .hint("it seems to be the confidence in the chosen class; give the probability of 1")),
            false => Ok(()),
        }
    }
}
