//! Recognising a table of chunks with risk scores, and finding the scores.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::beside::{lowercase_stem, tables_beside};
use super::join::Candidate;
use super::{Dataset, Join, Preset, Sample, weights};
use crate::error::{Error, Result, nearest_name};
use crate::model::{Mapping, RiskColumns, Role, read_outcome, read_probability};
use crate::progress::Progress;
use crate::text::layout::excerpt;
use crate::text::phrase::same_name;

/// Of a larger input, only the start is compared with a file found beside it before that file is taken.
const COMPARED_WHOLE: u64 = 32 << 20;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RiskSpec {
    pub label: Vec<String>,
    pub score: Vec<String>,
    /// Other columns that change with the model.
    pub predicted: Vec<String>,
    /// How the name of a file of scores beside the input may begin.
    pub files: Vec<String>,
}

/// A table that has everything but, perhaps, its scores.
struct Chunks<'p> {
    preset: &'p Preset,
    spec: &'p RiskSpec,
    mapping: &'p Mapping,
    own: Sample,
    group: String,
    label: String,
}

impl RiskSpec {
    fn score_in(&self, sample: &Sample, mapping: &Mapping) -> Option<String> {
        match &mapping.score {
            Some(name) => sample.first_of(&[name]),
            None => sample.first_of(&self.score),
        }
    }
}

/// Whether a model's output is risk scores, and not spans.
pub fn holds_scores(path: &Path, mapping: &Mapping) -> Result<bool> {
    // Whoever reads it for spans says what is wrong with a file that is no table.
    let Ok(file) = Candidate::open(path, mapping) else { return Ok(false) };
    // A list in a cell is a probability for each token.
    let is_flat = |name: &str| {
        !file.sample.has_empty_list(name)
            && file.sample.values(name).iter().all(|value| !value.trim().contains(['[', '{', '(', ' ']))
    };
    let has_spans = ["spans", "entities", "location", "start"].iter().any(|name| file.sample.find(name).is_some());
    let presets = Preset::for_mapping(mapping)?;
    let mut scores = presets.iter().filter_map(|preset| preset.risk.as_ref()?.score_in(&file.sample, mapping));
    Ok(!has_spans && scores.any(|column| is_flat(&column)))
}

fn holds_probabilities(sample: &Sample, column: &str) -> bool {
    !sample.values(column).is_empty() && sample.mostly(column, |value| read_probability(value).is_some())
}

impl Dataset {
    /// Makes this a dataset of risk scores if it is one, or fails if the user said so and it cannot be.
    pub(super) fn take_scores(&mut self, presets: &[Preset], mapping: &Mapping) -> Result<()> {
        let names_columns = mapping.score.is_some() || mapping.group.is_some();
        let Some((preset, spec)) = presets.iter().find_map(|preset| Some((preset, preset.risk.as_ref()?))) else {
            return Ok(());
        };
        let is_asked_for = names_columns || mapping.preset.is_some() || mapping.predictions.is_some();
        let has_role = |role| self.schema.fields.iter().any(|field| field.role == role);
        if self.schema.fields.is_empty() || !(is_asked_for || (has_role(Role::Text) && !has_role(Role::Response))) {
            return Ok(());
        }
        let own = if self.joins.is_empty() { self.sample.clone() } else { Sample::of(&self.table)? };
        let column = |chosen: &Option<String>, usual: &[String], what: &str, flag: &str| {
            let found = chosen.as_ref().map_or_else(|| own.first_of(usual), |name| own.first_of(&[name]));
            found.ok_or_else(|| {
                let nearest =
                    nearest_name(chosen.as_deref().unwrap_or(""), own.names().filter(|name| !name.is_empty()));
                Error::usage(format!("{} has no column for the {what}", self.table.input.name()))
                    .hint(format!("name it with --{flag} COL; {nearest}"))
            })
        };
        let group = column(&mapping.group, &preset.group, preset.group_noun.as_deref().unwrap_or("group"), "group");
        let (group, label) = match (group, column(&mapping.class, &spec.label, "label", "class")) {
            (Ok(group), Ok(label)) => (group, label),
            (Err(error), _) | (_, Err(error)) => return if is_asked_for { Err(error) } else { Ok(()) },
        };
        // One stray label is a fault to name, but a third class in common use is another kind of dataset.
        let labels = own.values(&label);
        let strays = Vec::from_iter(labels.iter().filter(|value| read_outcome(value).is_none()));
        if !is_asked_for && (strays.len() > 1 || strays.len() == labels.len()) {
            self.unscored = strays.first().map(|stray| {
                Error::new(format!(
                    "risk scores need labels of 0 or 1, and \"{label}\" has others, such as \"{}\"",
                    excerpt(stray, 24)
                ))
                .at(self.table.input.name())
                .hint("correct them or name another column with --class COL; for spans, pass --predictions FILE")
            });
            return Ok(());
        }
        self.find_scores(&Chunks { preset, spec, mapping, own, group, label }, is_asked_for)?;
        self.unscored.clone().filter(|_| is_asked_for).map_or(Ok(()), Err)
    }

    /// From the file that the user named, else a column of the input, else a file beside it.
    fn find_scores(&mut self, chunks: &Chunks, is_asked_for: bool) -> Result<()> {
        let Chunks { spec, mapping, own, .. } = chunks;
        let gives_scores = |join: &Join| {
            spec.score_in(&join.sample, mapping).is_some_and(|score| {
                let is_likely =
                    holds_probabilities(&join.sample, &score) || join.sample.first_of(&spec.label).is_some();
                let is_ordinary = join.has_distinct_keys() || !is_likely;
                self.schema.fields.iter().all(|field| field.join.is_none()) && (is_asked_for || !is_ordinary)
            })
        };
        let joined = self.joins.iter().position(gives_scores).map(|position| self.joins.remove(position));
        let named = match &mapping.predictions {
            Some(path) => Some(Candidate::open(path, mapping)?),
            None => joined.map(|join| Candidate { table: join.table, sample: join.sample }),
        };
        if let Some(file) = named {
            return self.join_scores(chunks, file);
        }
        if let Some(score) = spec.score_in(own, mapping).filter(|score| is_asked_for || holds_probabilities(own, score))
        {
            self.become_risk(chunks, score);
            return Ok(());
        }
        let outcome = match &self.scores_beside(chunks)[..] {
            [] => {
                let lack = match spec.score_in(own, mapping) {
                    Some(column) => format!("the values in \"{column}\" are not probabilities from 0 to 1"),
                    None => "it has no column of scores, and no file of them is beside it".into(),
                };
                let lack =
                    Error::new(lack).hint("name a file of scores with --join FILE, or a column with --score COL");
                self.unscored = Some(lack.at(self.table.input.name()));
                return Ok(());
            }
            [path] => self.try_scores(chunks, path),
            paths => {
                let names: Vec<_> = paths.iter().filter_map(|path| Some(path.file_name()?.to_string_lossy())).collect();
                Err(Error::new(format!("several files may hold the scores: {}", names.join(", ")))
                    .hint("name one with --join FILE"))
            }
        };
        self.unscored = outcome.err();
        self.notices.extend(self.unscored.iter().map(|error| format!("opened without scores: {}", error.message)));
        Ok(())
    }

    /// Those named after the input, as an export's are, or else those with a usual name.
    fn scores_beside(&self, Chunks { spec, mapping, .. }: &Chunks) -> Vec<PathBuf> {
        let (own, text) = (lowercase_stem(self.path()), self.main_text());
        let beside = if self.table.input.is_stream { Vec::new() } else { tables_beside(self.path()) };
        let is_usual = |name: &str| spec.files.iter().any(|start| name.starts_with(start));
        let is_private = |name: &str| {
            let rest = name.strip_prefix(&own).unwrap_or("");
            rest.starts_with('.') || rest.strip_prefix(['_', '-']).is_some_and(is_usual)
        };
        let has_only_scores = |path: &&PathBuf| {
            Candidate::open(path, mapping)
                .is_ok_and(|file| spec.score_in(&file.sample, mapping).is_some() && file.sample.find(&text).is_none())
        };
        let named = |test: &dyn Fn(&str) -> bool| -> Vec<PathBuf> {
            beside.iter().filter(|path| test(&lowercase_stem(path))).filter(has_only_scores).cloned().collect()
        };
        Some(named(&is_private)).filter(|found| !found.is_empty()).unwrap_or_else(|| named(&is_usual))
    }

    /// A file that nobody named may belong to another table in the folder, so a misfit leaves all as it was.
    fn try_scores(&mut self, chunks: &Chunks, path: &Path) -> Result<()> {
        let before = (self.schema.clone(), self.sample.clone());
        self.join_scores(chunks, Candidate::open(path, chunks.mapping)?)?;
        let fit = match self.table.input.length() <= COMPARED_WHOLE {
            true => self.index(&Progress::default()).map(drop),
            false => self.index_start().and_then(|index| self.check_risks(&index)),
        };
        fit.inspect_err(|_| {
            (self.schema, self.sample) = before;
            self.joins.pop();
        })
    }

    fn join_scores(&mut self, chunks: &Chunks, file: Candidate) -> Result<()> {
        let score = chunks.spec.score_in(&file.sample, chunks.mapping).ok_or_else(|| {
            Error::usage(format!("{} has no column of scores", file.table.input.name()))
                .hint("name it with --score COL")
        })?;
        let label = file.sample.first_of(&[&chunks.label]).or_else(|| file.sample.first_of(&chunks.spec.label));
        let group = file.sample.first_of(&[&chunks.group]);
        let mut columns = file.new_columns(&chunks.own);
        columns.retain(|column| ![&label, &group].contains(&&Some(column.clone())));
        let join = Join::of_scores(file, columns, &score, label, group)?;
        self.sample = chunks.own.clone();
        self.joins.push(join);
        self.joins.iter().for_each(|join| self.sample.extend(&join.sample, &join.columns));
        self.schema.weights =
            self.schema.weights.take().or_else(|| weights::column(chunks.preset, &self.sample, &self.schema));
        self.become_risk(chunks, score);
        Ok(())
    }

    fn become_risk(&mut self, Chunks { preset, spec, own, group, label, .. }: &Chunks, score: String) {
        let is_from_model = |name: &&str| {
            spec.score
                .iter()
                .chain(&spec.predicted)
                .chain([&score])
                .chain(&self.schema.weights)
                .any(|other| same_name(name, other))
        };
        let from_model = own.names().filter(is_from_model).map(str::to_owned).collect();
        let schema = &mut self.schema;
        schema.preset.clone_from(&preset.name);
        (schema.group, schema.class) = (Some(group.clone()), Some(label.clone()));
        schema.group_noun = preset.group_noun.clone().unwrap_or_else(|| "group".into());
        schema.item_noun = preset.item_noun.clone().unwrap_or_else(|| "item".into());
        schema.risk = Some(RiskColumns { score, from_model });
    }
}
