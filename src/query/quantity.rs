//! One value of an item, named as in a query: `score`, `response` or `words(response)`.

use super::term::{MEASURES, Measure, Target, Vocabulary, look_up, target};
use super::token::{Atom, Form};
use super::{QueryError, evaluate};
use crate::model::Item;

#[derive(Clone, Debug)]
pub struct Quantity {
    measure: Option<Measure>,
    target: Target,
}

impl Quantity {
    pub fn parse(source: &str, vocabulary: &Vocabulary) -> Result<Self, QueryError> {
        let atom = |text: &str| Atom { text: text.trim_matches('"').to_owned(), form: Form::Bare, at: 0..source.len() };
        let whole = target(&atom(source), vocabulary).map(|target| Self { measure: None, target });
        match source.strip_suffix(')').and_then(|call| call.split_once('(')).filter(|_| whole.is_err()) {
            Some((function, name)) => Ok(Self {
                measure: Some(look_up(&atom(function), "function", MEASURES)?),
                target: target(&atom(name), vocabulary)?,
            }),
            None => whole,
        }
    }

    pub fn of(&self, item: &Item) -> Option<String> {
        let mut values = evaluate::values(&self.target, item);
        match self.measure {
            Some(measure) => Some(values.map(|text| measure.of(text)).sum::<usize>().to_string()),
            None => values.next().map(str::to_owned),
        }
    }
}

/// Any text, written so that a query takes it as one name or value.
pub fn quoted(text: &str) -> String {
    let is_plain =
        text.starts_with(char::is_alphabetic) && text.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
    match is_plain && !["and", "or", "not"].contains(&text.to_lowercase().as_str()) {
        true => text.to_owned(),
        false => format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"")),
    }
}
