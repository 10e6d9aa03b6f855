//! A kind of dataset, described in TOML. Code never asks which kind it has; it reads the description.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;

use crate::error::{Error, Result, nearest_name};
use crate::model::{Check, Encoding, Field, Mapping, OwnCheck, Role, SpanShape};
use crate::text::phrase::same_name;

macro_rules! embedded {
    ($($name:literal),* $(,)?) => { &[$(($name, include_str!(concat!("presets/", $name, ".toml")))),*] };
}

/// In the order they are tried, the most particular first.
const BUILT_IN: &[(&str, &str)] = embedded![
    "nbme",
    "opengpt",
    "preference",
    "openai-preference",
    "comparison",
    "kto-chat",
    "openai",
    "sharegpt",
    "chat",
    "prodigy",
    "doccano",
    "brat",
    "conll",
    "label-studio",
    "spans",
    "kto",
    "alpaca",
    "dolly",
    "qa",
    "pairs",
    "exchange",
    "summary",
    "tagged",
    "readmission",
    "mimic-labelled",
    "mimic",
    "classification",
    "text"
];

/// Wherever a list of column names appears, the first that the file has is used.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Preset {
    #[serde(skip)]
    pub name: String,
    pub about: String,
    /// A built-in preset that supplies every key left out here.
    pub inherits: Option<String>,
    #[serde(rename = "check")]
    pub checks: Vec<OwnCheck>,
    #[serde(rename = "text")]
    pub texts: Vec<TextSpec>,
    #[serde(rename = "join")]
    pub joins: Vec<JoinSpec>,
    pub spans: Option<SpanSpec>,
    pub expand: Option<ExpandSpec>,
    pub risk: Option<super::risk::RiskSpec>,
    /// Columns without which the preset is not detected, although it can be named.
    pub needs: Vec<String>,
    pub compare: Option<Compare>,
    /// For the reviewer to read on screen.
    pub guidelines: String,
    pub id: Vec<String>,
    pub group: Vec<String>,
    /// The reviewer shows a group's items together, however the file is sorted.
    pub gathers_groups: bool,
    pub group_noun: Option<String>,
    pub item_noun: Option<String>,
    pub caption: Vec<String>,
    /// The column of per-token weights, if its name is not a usual one.
    pub weights: Vec<String>,
    /// A file given with `--join` has a row for each group, whatever other ids it shares.
    pub joins_by_group: bool,
    /// Columns that are kept but not shown.
    pub hidden: Vec<String>,
    /// It is never chosen by a file's columns.
    pub only_when_named: bool,
    pub source_in_prompt: SourceInPrompt,
    pub label_from: Option<String>,
    pub label_within: Option<String>,
    pub labels: Vec<String>,
    pub class: Vec<String>,
    pub classes: Vec<String>,
}

/// The two responses are rivals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Compare {
    /// The file says that the first is the better.
    Ranked,
    Open,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TextSpec {
    pub role: Role,
    pub columns: Vec<String>,
    pub title: Option<String>,
    #[serde(default)]
    pub encoding: Encoding,
    #[serde(default)]
    pub optional: bool,
    #[serde(default)]
    pub tags: bool,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(untagged, expecting = "expected true, false, or lists of column names")]
pub enum SourceInPrompt {
    Always(bool),
    /// Each is a source's column, then any others that must be reviewed with it.
    Layouts(Vec<Vec<String>>),
}

impl Default for SourceInPrompt {
    fn default() -> Self {
        Self::Always(false)
    }
}

impl SourceInPrompt {
    pub fn holds_for(&self, fields: &[Field]) -> bool {
        let role_of =
            |name: &String| fields.iter().find(|field| same_name(&field.column, name)).map(|field| field.role);
        match self {
            Self::Always(always) => *always,
            Self::Layouts(layouts) => layouts.iter().any(|columns| {
                columns.first().and_then(role_of) == Some(Role::Source)
                    && columns.iter().all(|column| role_of(column).is_some())
            }),
        }
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct JoinSpec {
    /// A file name without its extension. A final `*` stands for what `*` matched in `beside`.
    pub file: String,
    pub beside: Option<String>,
    /// The column of the input that points at the other file.
    pub on: String,
    /// The other file's column, if its name differs.
    pub key: Option<String>,
    pub columns: Vec<String>,
    #[serde(default)]
    pub optional: bool,
}

impl JoinSpec {
    pub fn key_column(&self) -> &String {
        self.key.as_ref().unwrap_or(&self.on)
    }
}

/// How one of the joined files, opened by itself, becomes a row for each pairing with another.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ExpandSpec {
    /// The `file` of the join that is opened, and of the join that it is paired with.
    pub rows: String,
    pub by: String,
    /// The column that both have.
    pub on: String,
    /// The file beside them, if any, that already has some of the rows.
    pub answers: String,
    pub columns: Vec<String>,
    /// The column for a new row's id: its two keys, padded to `id_digits` and joined by `_`.
    pub id: String,
    pub id_digits: [usize; 2],
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SpanSpec {
    pub list: Vec<String>,
    /// How the list must write its spans, if not in any way.
    pub shapes: Vec<SpanShape>,
    pub offsets_in_doubt: bool,
    /// By column, the values with which an annotator disowned the row's spans.
    pub declined: BTreeMap<String, Vec<String>>,
    pub locations: Option<String>,
    pub quotes: Option<String>,
}

impl Preset {
    pub fn built_in() -> Result<Vec<Self>> {
        BUILT_IN.iter().map(|(name, source)| Self::parse(name, source)).collect()
    }

    /// The one that the user named, or else all that are built in.
    pub fn for_mapping(mapping: &Mapping) -> Result<Vec<Self>> {
        mapping.preset.as_ref().map_or_else(Self::built_in, |name| Ok(vec![Self::load(name)?]))
    }

    pub fn built_in_source(name: &str) -> Result<&'static str> {
        BUILT_IN.iter().find(|(known, _)| *known == name).map(|(_, source)| *source).ok_or_else(|| {
            Error::usage(format!("unknown preset \"{name}\""))
                .hint(nearest_name(name, BUILT_IN.iter().map(|(known, _)| known)))
        })
    }

    pub fn is_file(name: &str) -> bool {
        name.ends_with(".toml")
    }

    /// A built-in preset by name, or the user's own by path.
    pub fn load(name: &str) -> Result<Self> {
        if Self::is_file(name) {
            let source = std::fs::read_to_string(name).map_err(|error| Error::file("read", Path::new(name), error))?;
            return Self::parse(name, &source);
        }
        Self::parse(name, Self::built_in_source(name)?)
    }

    fn parse(name: &str, source: &str) -> Result<Self> {
        let mistake = |error: toml::de::Error| Error::toml(name, source, &error);
        // Read alone first, so that a mistake has its line.
        let mut preset: Self = toml::from_str(source).map_err(mistake)?;
        if preset.inherits.is_some() {
            let mut keys: toml::Table = source.parse().map_err(mistake)?;
            while let Some(toml::Value::String(parent)) = keys.remove("inherits") {
                let inherited = Self::built_in_source(&parent).map_err(|error| error.at(name))?;
                keys = inherited.parse::<toml::Table>().map_err(mistake)?.into_iter().chain(keys).collect();
            }
            preset = keys.try_into().map_err(mistake)?;
        }
        preset.check_names().map_err(|error| error.at(name))?;
        Ok(Self { name: name.to_owned(), ..preset })
    }

    /// Each check needs a name that `check:NAME` can tell from the others.
    fn check_names(&self) -> Result<()> {
        let mut taken: Vec<&str> = Check::ALL.iter().map(|check| check.name()).chain([Check::ANY]).collect();
        for OwnCheck { name, .. } in &self.checks {
            if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c)) {
                return Err(Error::new(format!("\"{name}\" cannot name a check")).hint("use letters, digits, - and _"));
            }
            if taken.iter().any(|other| other.eq_ignore_ascii_case(name)) {
                return Err(Error::new(format!("there is already a check \"{name}\"")).hint("give yours another name"));
            }
            taken.push(name);
        }
        Ok(())
    }

    pub fn column_names(&self) -> impl Iterator<Item = &String> {
        self.texts.iter().flat_map(|text| &text.columns).chain(self.joins.iter().map(|join| &join.on))
    }
}
