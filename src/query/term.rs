//! What each term means, once its names are looked up in the dataset.

use std::cmp::Ordering;
use std::sync::Arc;

use regex::Regex;
use roaring::RoaringBitmap;

use super::QueryError;
use super::needle::Needle;
use super::token::{Atom, Form, Written};
use crate::error::nearest_name;
use crate::model::{Check, Role, Status, Text};
use crate::text::pattern;
use crate::text::phrase::same_name;

/// The names a query may use.
#[derive(Debug, Default)]
pub struct Vocabulary<'d> {
    pub columns: Vec<&'d str>,
    pub id: Option<&'d str>,
    /// Those in use. Others may be named too, unless they look like slips for these.
    pub tags: Vec<String>,
    pub labels: Vec<String>,
    pub class: Option<&'d str>,
    /// The names of the preset's own checks.
    pub checks: Vec<&'d str>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    Everything,
    Id,
    Class,
    Role(Role),
    Column(Arc<str>),
}

impl Target {
    pub fn covers(&self, text: &Text) -> bool {
        match self {
            Self::Everything => true,
            Self::Id | Self::Class => false,
            Self::Role(role) => text.role == *role,
            Self::Column(column) => text.column == *column,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Search {
    pub regex: Regex,
    pub needle: Option<Needle>,
}

#[derive(Clone, Copy, Debug)]
pub enum Measure {
    Words,
    Chars,
    Lines,
}

/// The orderings that an operator accepts.
pub type Comparison = &'static [Ordering];

#[derive(Clone, Debug)]
pub enum Term {
    /// `None` is `is:any`.
    Status(Option<Status>),
    Edited,
    Disputed,
    Bulk,
    Sampled,
    Changed,
    Unreadable,
    HasSpan,
    HasCandidate,
    /// With the rows whose suggestions are not stored.
    HasSuggestion(Option<Arc<RoaringBitmap>>),
    HasComment,
    HasTag,
    HasProblem,
    Tag(String),
    Label(String),
    By(String),
    Check {
        name: Arc<str>,
        /// The rows that it flags, once it has been run.
        rows: Option<Arc<RoaringBitmap>>,
    },
    Opening(String),
    Contains {
        target: Target,
        search: Search,
    },
    Value {
        target: Target,
        comparison: Comparison,
        value: String,
    },
    Length {
        measure: Measure,
        target: Target,
        comparison: Comparison,
        limit: f64,
    },
}

const IS: &[(&str, Term)] = &[
    ("pending", Term::Status(Some(Status::Pending))),
    ("accepted", Term::Status(Some(Status::Accepted))),
    ("rejected", Term::Status(Some(Status::Rejected))),
    ("flagged", Term::Status(Some(Status::Flagged))),
    ("any", Term::Status(None)),
    ("edited", Term::Edited),
    ("disputed", Term::Disputed),
    ("bulk", Term::Bulk),
    ("sampled", Term::Sampled),
    ("changed", Term::Changed),
    ("unreadable", Term::Unreadable),
];
const HAS: &[(&str, Term)] = &[
    ("span", Term::HasSpan),
    ("suggestion", Term::HasSuggestion(None)),
    ("candidate", Term::HasCandidate),
    ("comment", Term::HasComment),
    ("tag", Term::HasTag),
    ("problem", Term::HasProblem),
];
pub const MEASURES: &[(&str, Measure)] =
    &[("words", Measure::Words), ("chars", Measure::Chars), ("lines", Measure::Lines)];
const KEYWORDS: [&str; 7] = ["is", "has", "tag", "label", "by", "check", "opening"];

pub fn look_up<T: Clone>(atom: &Atom, what: &str, table: &[(&str, T)]) -> Result<T, QueryError> {
    let found = table.iter().find(|(name, _)| name.eq_ignore_ascii_case(&atom.text));
    found.map(|(_, meaning)| meaning.clone()).ok_or_else(|| {
        let hint = nearest_name(&atom.text, table.iter().map(|(name, _)| name));
        QueryError::new(atom.at.clone(), format!("unknown {what} \"{}\"", atom.text), hint)
    })
}

impl Term {
    pub fn resolve(written: Written, vocabulary: &Vocabulary) -> Result<Self, QueryError> {
        let Written { function, subject, value } = written;
        let measure = function.as_ref().map(|function| look_up(function, "function", MEASURES)).transpose()?;
        let (name, operator) = match (subject, function) {
            (None | Some((_, ":")), Some(function)) => {
                return Err(QueryError::new(
                    function.at,
                    "a length must be compared with a number",
                    "write words(response)>300",
                ));
            }
            (None, None) => return Ok(Self::Contains { target: Target::Everything, search: search(&value)? }),
            (Some(subject), _) => subject,
        };
        if operator == ":" {
            return match (name.form, name.text.to_lowercase().as_str()) {
                (Form::Bare, "is") => look_up(&value, "state", IS),
                (Form::Bare, "has") => look_up(&value, "state", HAS),
                (Form::Bare, "tag") => unless_a_slip(value, "tag", &vocabulary.tags).map(Self::Tag),
                (Form::Bare, "label") => unless_a_slip(value, "label", &vocabulary.labels).map(Self::Label),
                (Form::Bare, "opening") => Ok(Self::Opening(value.text.to_lowercase())),
                (Form::Bare, "by") => Ok(Self::By(value.text)),
                (Form::Bare, "check") => Ok(Self::Check { name: check(&value, vocabulary)?.into(), rows: None }),
                _ => Ok(Self::Contains { target: target(&name, vocabulary)?, search: search(&value)? }),
            };
        }
        let (target, comparison) = (target(&name, vocabulary)?, comparison(operator));
        match measure {
            None => Ok(Self::Value { target, comparison, value: value.text }),
            Some(measure) => match value.text.parse::<f64>() {
                Ok(limit) if limit.is_finite() => Ok(Self::Length { measure, target, comparison, limit }),
                _ => Err(QueryError::new(
                    value.at,
                    format!("\"{}\" is not a number", value.text),
                    "write words(response)>300",
                )),
            },
        }
    }
}

fn check<'d>(name: &Atom, vocabulary: &Vocabulary<'d>) -> Result<&'d str, QueryError> {
    let names = Check::ALL.iter().map(|check| check.name()).chain(vocabulary.checks.iter().copied());
    look_up(name, "check", &names.chain([Check::ANY]).map(|name| (name, name)).collect::<Vec<_>>())
}

/// `-tag:vage` would match every item.
fn unless_a_slip(name: Atom, what: &str, known: &[String]) -> Result<String, QueryError> {
    let could_slip =
        name.form == Form::Bare && name.text.len() >= 4 && !name.text.contains(|c: char| c.is_ascii_digit());
    let is_near = |known: &&String| strsim::osa_distance(&known.to_lowercase(), &name.text.to_lowercase()) == 1;
    match known.iter().find(is_near).filter(|_| could_slip && known.iter().all(|known| !same_name(known, &name.text))) {
        Some(meant) => Err(QueryError::new(
            name.at,
            format!("no item has the {what} \"{}\"", name.text),
            format!("did you mean \"{meant}\"? If not, quote it"),
        )),
        None => Ok(name.text),
    }
}

fn comparison(operator: &str) -> Comparison {
    use Ordering::*;
    match operator {
        "<" => &[Less],
        "<=" => &[Less, Equal],
        ">" => &[Greater],
        ">=" => &[Greater, Equal],
        "!=" => &[Less, Greater],
        _ => &[Equal],
    }
}

/// A column comes before a role of the same name.
pub fn target(name: &Atom, vocabulary: &Vocabulary) -> Result<Target, QueryError> {
    let columns = || vocabulary.columns.iter().copied();
    let column = columns()
        .find(|column| *column == name.text)
        .or_else(|| columns().find(|column| same_name(column, &name.text)));
    match (column, Role::ALL.into_iter().find(|role| same_name(role.name(), &name.text))) {
        (Some(column), _) if vocabulary.id == Some(column) => Ok(Target::Id),
        (Some(column), _) if vocabulary.class == Some(column) => Ok(Target::Class),
        (Some(column), _) => Ok(Target::Column(column.into())),
        (None, Some(role)) => Ok(Target::Role(role)),
        (None, None) if vocabulary.id.is_some() && name.text == "id" => Ok(Target::Id),
        (None, None) => {
            let hint = nearest_name(&name.text, columns().chain(Role::ALL.map(Role::name)).chain(KEYWORDS));
            Err(QueryError::new(name.at.clone(), format!("unknown column \"{}\"", name.text), hint))
        }
    }
}

fn search(value: &Atom) -> Result<Search, QueryError> {
    let pattern = if value.form == Form::Regex { value.text.clone() } else { pattern::for_words(&value.text) };
    let regex = Regex::new(&pattern).map_err(|error| {
        QueryError::new(
            value.at.clone(),
            format!("bad regex: {}", pattern::mistake(&error)),
            "put a backslash before a sign that you mean literally",
        )
    })?;
    Ok(Search { regex, needle: Needle::for_pattern(&pattern) })
}
