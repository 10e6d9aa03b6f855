//! A join that creates items: each note becomes a row for every feature of its case.
//!
//! The rows are spooled in the layout of the file that holds the answers so far, and joined as that file would be.
//! A new row's cells come from its note and feature alone, so it keeps its identity as that file grows.

use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};

use super::join::Candidate;
use super::preset::{ExpandSpec, JoinSpec};
use super::{Preset, Sample, identity};
use crate::error::{Error, Result};
use crate::format::{Fault, Record, Spool, Table, Value};
use crate::model::Mapping;
use crate::text::pattern::plain_number;
use crate::text::phrase::same_name;

/// The expanded rows, and the settings to resolve them with.
pub(super) struct Expanded {
    pub table: Table,
    pub mapping: Mapping,
}

/// A note or a feature: its own key, and the value that pairs the two.
struct Member {
    key: String,
    shared: String,
}

/// A row of the answers file.
struct Answer {
    note: String,
    feature: String,
    cells: Vec<(String, Value<'static>)>,
}

struct Layout<'p> {
    spec: &'p ExpandSpec,
    notes: &'p JoinSpec,
    features: &'p JoinSpec,
}

/// `None` if the preset does not expand this file, or the file to expand it by is not there.
pub(super) fn open(input: &Table, preset: &Preset, mapping: &Mapping) -> Result<Option<Expanded>> {
    let Some(spec) = &preset.expand else { return Ok(None) };
    let layout = Layout { spec, notes: named_join(preset, &spec.rows)?, features: named_join(preset, &spec.by)? };
    let own = Sample::of(input)?;
    if !layout.applies_to(&own, mapping) {
        return Ok(None);
    }
    let (mut given, path) = (mapping.joins.clone(), &input.input.path);
    let of_features = [layout.features.key_column(), &spec.on];
    let supplied: Vec<&String> = of_features.into_iter().chain(&layout.features.columns).collect();
    let Some(features) = find(layout.features, &supplied, path, &mut given, mapping)? else { return Ok(None) };
    let beside = JoinSpec { file: spec.answers.clone(), beside: None, ..layout.notes.clone() };
    let answers = find(&beside, &[&layout.notes.on, &layout.features.on], path, &mut given, mapping)?;

    let (answered, faults) = answers.as_ref().map(|file| layout.answers(file)).transpose()?.unwrap_or_default();
    let mut spool = Spool::csv(path, layout.header(&answered))?;
    for table in [input, &features.table].into_iter().chain(answers.as_ref().map(|file| &file.table)) {
        spool.add_source(&table.input.path, table.input.stamp.clone());
    }
    if let Some(file) = answers.as_ref().filter(|file| file.table.input.path.with_added_extension("curate").exists())
        && !path.with_added_extension("curate").exists()
    {
        let name = file.table.input.name();
        spool
            .provenance
            .notices
            .push(format!("{name} has a review of its own; curate merge brings {name}.curate in here"));
    }
    let notes = layout.members(input, &own, layout.notes)?;
    layout.write(
        &mut spool,
        &notes,
        &layout.members(&features.table, &features.sample, layout.features)?,
        &answered,
    )?;
    faults.into_iter().try_for_each(|Fault { place, error }| spool.add_fault(place, error))?;

    let joins = [path.clone(), features.table.input.path.clone()].into_iter().chain(given).collect();
    let mapping = Mapping { preset: Some(preset.name.clone()), joins, ..mapping.clone() };
    Ok(Some(Expanded { table: spool.finish()?, mapping }))
}

fn named_join<'p>(preset: &'p Preset, file: &str) -> Result<&'p JoinSpec> {
    preset.joins.iter().find(|join| join.file == file).ok_or_else(|| {
        Error::new(format!("{}: [expand] names \"{file}\", which no [[join]] has as its file", preset.name))
            .hint("give rows and by the file of a [[join]] each")
    })
}

/// The file with these columns: one of those `given`, which is taken from them, or else the one beside the input.
fn find(
    spec: &JoinSpec,
    columns: &[&String],
    input: &Path,
    given: &mut Vec<PathBuf>,
    mapping: &Mapping,
) -> Result<Option<Candidate>> {
    let lacking = |file: &Candidate| columns.iter().find(|column| file.sample.find(column).is_none());
    for position in 0..given.len() {
        let file = Candidate::open(&given[position], mapping)?;
        if lacking(&file).is_none() {
            given.remove(position);
            return Ok(Some(file));
        }
    }
    let Some(file) = spec.locate(input).map(|path| Candidate::open(&path, mapping)).transpose()? else {
        return Ok(None);
    };
    match lacking(&file) {
        Some(column) => Err(Error::new(format!("{} has no column \"{column}\"", file.table.input.name()))
            .hint("name the right file with --join FILE, or review the texts alone with --preset text")),
        None => Ok(Some(file)),
    }
}

fn cell(record: &Record, sample: &Sample, column: &str) -> String {
    sample.find(column).and_then(|column| record.text(column)).unwrap_or("").to_owned()
}

impl Layout<'_> {
    /// Choosing among the notes' own columns asks for the notes as they are.
    fn applies_to(&self, own: &Sample, mapping: &Mapping) -> bool {
        let has = |column: &String| own.find(column).is_some();
        [self.notes.key_column(), &self.spec.on].into_iter().chain(&self.notes.columns).all(has)
            && !has(&self.features.on)
            && (mapping.columns.is_empty() || !mapping.columns.iter().all(|(_, column)| has(column)))
    }

    /// One for each key. If rows with one key differ, the join says so on their items.
    fn members(&self, table: &Table, sample: &Sample, join: &JoinSpec) -> Result<Vec<Member>> {
        let mut members = table.try_map_records(|_, record| {
            Ok(Member { key: cell(&record, sample, join.key_column()), shared: cell(&record, sample, &self.spec.on) })
        })?;
        let mut seen = HashSet::default();
        members.retain(|member| seen.insert((identity::of_key(&member.key), identity::of_key(&member.shared))));
        Ok(members)
    }

    fn answers(&self, file: &Candidate) -> Result<(Vec<Answer>, Vec<Fault>)> {
        let is_joined =
            |name: &str| self.notes.columns.iter().chain(&self.features.columns).any(|joined| same_name(joined, name));
        let rows = file.table.map_records(|_, record| {
            Ok(Answer {
                note: cell(&record, &file.sample, &self.notes.on),
                feature: cell(&record, &file.sample, &self.features.on),
                cells: Vec::from_iter(record.cells.into_iter().filter_map(|cell| {
                    let name = self.spec.columns.iter().find(|column| same_name(column, &cell.name));
                    (!is_joined(&cell.name) && !identity::is_row_number(&cell.name))
                        .then(|| (name.map_or_else(|| cell.name.to_string(), String::clone), cell.value.into_owned()))
                })),
            })
        })?;
        let (mut answers, mut faults) = (Vec::new(), Vec::new());
        rows.into_iter().for_each(|row| row.map_or_else(|fault| faults.push(*fault), |answer| answers.push(answer)));
        Ok((answers, faults))
    }

    fn header(&self, answers: &[Answer]) -> Vec<String> {
        let mut header = self.spec.columns.clone();
        let needed = [&self.spec.id, &self.spec.on, &self.notes.on, &self.features.on];
        for name in needed.into_iter().chain(answers.iter().flat_map(|answer| &answer.cells).map(|(name, _)| name)) {
            if !header.contains(name) {
                header.push(name.clone());
            }
        }
        header
    }

    /// Each note's features in order, then any other answers about it. Answers about no known note come last.
    fn write(&self, spool: &mut Spool, notes: &[Member], features: &[Member], answers: &[Answer]) -> Result<()> {
        let mut features_of: HashMap<u64, Vec<&Member>> = HashMap::default();
        features
            .iter()
            .for_each(|member| features_of.entry(identity::of_key(&member.shared)).or_default().push(member));
        let mut answers_of: HashMap<u64, Vec<&Answer>> = HashMap::default();
        answers.iter().for_each(|answer| answers_of.entry(identity::of_key(&answer.note)).or_default().push(answer));
        for note in notes {
            let mut left = answers_of.remove(&identity::of_key(&note.key)).unwrap_or_default();
            let features = features_of.get(&identity::of_key(&note.shared));
            // A note whose case has no features must not vanish. Its one item says that the feature is missing.
            if features.is_none() && left.is_empty() {
                self.write_unanswered(spool, note, "")?;
            }
            for feature in features.into_iter().flatten() {
                let is_about_it =
                    |answer: &mut &Answer| identity::of_key(&answer.feature) == identity::of_key(&feature.key);
                let found: Vec<&Answer> = left.extract_if(.., is_about_it).collect();
                if found.is_empty() {
                    self.write_unanswered(spool, note, &feature.key)?;
                }
                found.into_iter().try_for_each(|answer| self.write_answer(spool, answer))?;
            }
            left.into_iter().try_for_each(|answer| self.write_answer(spool, answer))?;
        }
        let mut strays = answers.iter().filter(|answer| answers_of.contains_key(&identity::of_key(&answer.note)));
        strays.try_for_each(|answer| self.write_answer(spool, answer))
    }

    fn write_unanswered(&self, spool: &mut Spool, note: &Member, feature: &str) -> Result<()> {
        let id = self.id(&note.key, feature);
        let cells = [
            (&self.spec.id, id.as_str()),
            (&self.spec.on, &note.shared),
            (&self.notes.on, &note.key),
            (&self.features.on, feature),
        ];
        spool.add_row(&cells.map(|(name, text)| (name.as_str(), Value::Text(text.into()))), || id.clone())
    }

    fn write_answer(&self, spool: &mut Spool, answer: &Answer) -> Result<()> {
        let id = self.id(&answer.note, &answer.feature);
        let mut cells: Vec<_> = answer.cells.iter().map(|(name, value)| (name.as_str(), value.clone())).collect();
        // Of two cells with one name the first counts, so this serves only a file with no ids.
        cells.push((&self.spec.id, Value::Text(id.as_str().into())));
        spool.add_row(&cells, || id.clone())
    }

    fn id(&self, note: &str, feature: &str) -> String {
        let [note_digits, feature_digits] = self.spec.id_digits;
        format!("{:0>note_digits$}_{:0>feature_digits$}", plain_number(note.trim()), plain_number(feature.trim()))
    }
}
