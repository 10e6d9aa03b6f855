//! Which column is what: as the user asked for it ([`Mapping`]) and as it was resolved ([`Schema`]).

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{ChunkScale, OwnCheck, RiskColumns, Role};

/// The user's choices, from flags or the column picker. Whatever is left open is detected.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Mapping {
    pub preset: Option<String>,
    pub columns: Vec<(Role, String)>,
    pub id: Option<String>,
    pub labels: Vec<String>,
    pub joins: Vec<PathBuf>,
    pub encoding: Option<String>,
    pub weights: Option<String>,
    pub offsets: Option<OffsetUnit>,
    pub class: Option<String>,
    pub classes: Vec<String>,
    pub group: Option<String>,
    pub score: Option<String>,
    pub chunk_scale: Option<ChunkScale>,
    /// Risk scores for one command, in place of the usual ones.
    #[serde(skip)]
    pub predictions: Option<PathBuf>,
}

impl Mapping {
    /// These choices, with `earlier` ones where these are silent. A new preset starts the columns afresh.
    pub fn over(mut self, earlier: Self) -> Self {
        if self.preset.is_none() || self.preset == earlier.preset {
            let is_chosen = |(role, column): &(Role, String)| {
                self.columns.iter().any(|chosen| chosen.0 == *role || chosen.1 == *column)
            };
            let kept: Vec<_> = earlier.columns.into_iter().filter(|choice| !is_chosen(choice)).collect();
            self.columns.extend(kept);
        }
        fn or<T>(own: Vec<T>, other: Vec<T>) -> Vec<T> {
            if own.is_empty() { other } else { own }
        }
        self.columns.sort_by_key(|(role, _)| *role as u8);
        Self {
            preset: self.preset.or(earlier.preset),
            columns: self.columns,
            id: self.id.or(earlier.id),
            labels: or(self.labels, earlier.labels),
            joins: or(self.joins, earlier.joins),
            encoding: self.encoding.or(earlier.encoding),
            weights: self.weights.or(earlier.weights),
            offsets: self.offsets.or(earlier.offsets),
            class: self.class.or(earlier.class),
            classes: or(self.classes, earlier.classes),
            group: self.group.or(earlier.group),
            score: self.score.or(earlier.score),
            chunk_scale: self.chunk_scale.or(earlier.chunk_scale),
            predictions: self.predictions,
        }
    }
}

/// What the offsets in a file's list of spans count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum OffsetUnit {
    /// As Python counts
    CodePoints,
    /// As a browser counts, where an emoji is two
    Utf16,
}

/// How a cell holds its text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Encoding {
    #[default]
    Plain,
    /// `<|user|> … <|eos|> <|ai|> … <|eos|> <|eod|>`
    Markers,
    /// A JSON list of turns.
    Messages,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    pub column: Arc<str>,
    /// Turns of a chat take their role from their speaker.
    pub role: Role,
    pub encoding: Encoding,
    pub title: String,
    /// Which join supplies the column, if the row itself does not.
    pub join: Option<usize>,
    /// The text is a list of tags, separated by commas.
    pub holds_tags: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SpanShape {
    #[default]
    Object,
    Triple,
    /// doccano's objects, with `start_offset` and `end_offset`.
    Offsets,
}

/// Two responses, of which the reviewer chooses the better.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Comparison {
    pub columns: [Arc<str>; 2],
    /// The file has the better one in the first column.
    pub is_ranked: bool,
}

/// Where a file keeps spans.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum SpanColumn {
    /// Python lists of `start end;start end`, with the covered texts in a second column.
    Locations { column: String, quotes: Option<String> },
    /// A JSON list of objects or triples.
    Json { column: String, shape: SpanShape },
}

impl SpanColumn {
    pub fn columns(&self) -> impl Iterator<Item = &String> {
        let (column, quotes) = match self {
            Self::Locations { column, quotes } => (column, quotes.as_ref()),
            Self::Json { column, .. } => (column, None),
        };
        std::iter::once(column).chain(quotes)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Schema {
    pub preset: String,
    pub fields: Vec<Field>,
    pub id: Option<String>,
    /// Neighbouring items with the same value here form a group.
    pub group: Option<String>,
    /// The reviewer shows a group's items together, however the file is sorted.
    pub gathers_groups: bool,
    /// What a group and an item are called: `note` and `feature`.
    pub group_noun: String,
    pub item_noun: String,
    /// A short column that names the source, shown above it.
    pub caption: Option<String>,
    /// Whether a model in training reads the source with the prompt. If not, the source only grounds the answer.
    pub source_in_prompt: bool,
    pub span_columns: Vec<SpanColumn>,
    pub offsets: Option<OffsetUnit>,
    /// The file's tool counts offsets in two ways, and the user has not said which.
    pub offsets_in_doubt: bool,
    /// By column, the values with which an annotator disowned the row's spans.
    pub declined: BTreeMap<String, Vec<String>>,
    /// The column that holds a weight for each token of the main text.
    pub weights: Option<String>,
    /// Columns that an item leaves out, and that an export in the input's format keeps.
    pub hidden: Vec<String>,
    /// Whether finding spans is the job, so that an item without any may be unanswered.
    pub asks_spans: bool,
    pub comparison: Option<Comparison>,
    /// Columns that hold an object in which a field lies. Their members count as columns.
    pub opened: Vec<String>,
    pub guidelines: String,
    /// The column that gives each item the one label its spans take.
    pub label_from: Option<String>,
    /// The column within whose values such a label has one meaning: a feature belongs to its case.
    pub label_within: Option<String>,
    pub labels: Vec<String>,
    /// The column of a whole item's class. An export adds it if the file lacks it.
    pub class: Option<String>,
    /// The classes named by the user or the preset.
    pub classes: Vec<String>,
    pub checks: Vec<OwnCheck>,
    /// Each item has a model's probability, and its class is its group's label.
    pub risk: Option<RiskColumns>,
}

impl Schema {
    pub fn field(&self, column: &str) -> Option<&Field> {
        self.fields.iter().find(|field| &*field.column == column)
    }

    /// The role of the texts under review. A chat's are its responses.
    pub fn main_role(&self) -> Role {
        self.main_field().filter(|field| field.encoding == Encoding::Plain).map_or(Role::Response, |field| field.role)
    }

    /// The text that a span lies in when its file does not say.
    pub fn main_field(&self) -> Option<&Field> {
        let with_role = |role| self.fields.iter().find(|field| field.role == role);
        [Role::Text, Role::Response, Role::Prompt, Role::Source].into_iter().find_map(with_role)
    }
}
