//! A number for each token of a text: probabilities, attention or attributions.

use super::printed::{self, Printed};
use super::word_pieces;
use crate::error::{Error, Result};
use crate::text::phrase::{counted, same_name};
use crate::text::word_pieces::TOKEN_KEYS;
use crate::text::words::spaced_words;
use crate::text::{CharRange, Offsets};

pub const TOKEN_COLUMNS: [&str; 4] = ["tokens", "input_tokens", "word_pieces", "words"];
pub const OFFSET_COLUMNS: [&str; 4] = ["offset_mapping", "offsets", "token_offsets", "offsets_mapping"];
const VALUE_KEYS: [&str; 8] = ["probability", "prob", "score", "weight", "attention", "attribution", "value", "p"];
const SHAPES: &str = "give numbers, [start, end, number] triples, or objects with a start, an end and a score";

/// A stretch of text and its number.
#[derive(Clone, Debug, PartialEq)]
pub struct Weighted {
    pub range: CharRange,
    pub value: f64,
    pub label: Option<String>,
}

/// The numbers as a row states them, not yet laid on a text.
#[derive(Clone, Debug)]
pub struct Weights {
    column: String,
    values: Vec<(f64, Option<String>)>,
    places: Places,
}

#[derive(Clone, Debug)]
enum Places {
    WordsOrCharacters,
    Tokens(Vec<String>),
    /// A tokenizer's, which may count in both texts of a pair.
    Offsets(Vec<CharRange>),
    Stated(Vec<CharRange>),
}

impl Weights {
    /// `beside` gives the row's other cells by name.
    pub fn read<'c>(column: &str, cell: &str, beside: impl Fn(&str) -> Option<&'c str>) -> Result<Self> {
        let entries = elements(column, cell, Entry::of, SHAPES)?;
        let other = |names: [&'static str; 4]| {
            names.into_iter().find_map(|name| Some((name, beside(name).filter(|cell| cell.contains(['[', '(']))?)))
        };
        let as_many = |name: &str, count: usize| match count == entries.len() {
            true => Ok(()),
            false => Err(Error::new(format!(
                "\"{column}\" has {} but \"{name}\" has {count}",
                counted(entries.len(), "value")
            ))
            .hint("give one for each token, special tokens and padding included")),
        };
        let places = if let Some(ranges) = entries.iter().map(|entry| entry.range).collect() {
            Places::Stated(ranges)
        } else if let Some(tokens) = entries.iter().map(|entry| entry.token.clone()).collect() {
            Places::Tokens(tokens)
        } else if let Some((name, cell)) = other(OFFSET_COLUMNS) {
            let offsets = elements(name, cell, pair, "give a (start, end) pair for each token")?;
            as_many(name, offsets.len()).map(|()| Places::Offsets(offsets))?
        } else if let Some((name, cell)) = other(TOKEN_COLUMNS) {
            let tokens = elements(name, cell, |token| token.text().map(str::to_owned), "give tokens as strings")?;
            as_many(name, tokens.len()).map(|()| Places::Tokens(tokens))?
        } else {
            Places::WordsOrCharacters
        };
        let values = entries.into_iter().map(|entry| (entry.value, entry.label)).collect();
        Ok(Self { column: column.into(), values, places })
    }

    /// Whether a cell is a list of this kind, even one that was printed short.
    pub fn are_in(cell: &str) -> bool {
        let whole = cell.replace("...,", "").replace("...", "");
        elements("", &whole, Entry::of, "").is_ok()
    }

    /// How many numbers there are, if nothing says which token each belongs to.
    pub fn bare_count(&self) -> Option<usize> {
        (matches!(self.places, Places::WordsOrCharacters) || self.values.is_empty()).then_some(self.values.len())
    }

    /// In the text's order, without special tokens.
    pub fn on(&self, text: &str) -> Result<Vec<Weighted>> {
        let offsets = Offsets::new(text);
        let ranges = match &self.places {
            Places::WordsOrCharacters => self.words_or_characters(&offsets)?,
            Places::Tokens(tokens) => word_pieces::locate(tokens, text)?,
            Places::Offsets(ranges) => own_part(ranges, text),
            Places::Stated(ranges) => ranges.iter().copied().map(Some).collect(),
        };
        let mut weighted = Vec::new();
        for (position, (range, (value, label))) in ranges.into_iter().zip(&self.values).enumerate() {
            let Some(range) = range.filter(|range| range.start != range.end) else { continue };
            if offsets.bytes(range).is_none() {
                let fault = match range.start > range.end {
                    true => "is reversed".into(),
                    false => format!("ends past the text's {}", counted(offsets.char_count(), "character")),
                };
                return Err(Error::new(format!("token {}, at {}–{}, {fault}", position + 1, range.start, range.end))
                    .hint("offsets count code points, end exclusive, and CRLF is two"));
            }
            weighted.push(Weighted { range, value: *value, label: label.clone() });
        }
        weighted.sort_by_key(|token| token.range);
        Ok(weighted)
    }

    fn words_or_characters(&self, text: &Offsets) -> Result<Vec<Option<CharRange>>> {
        let words: Vec<_> = spaced_words(text.text()).map(|word| Some(text.chars(&word))).collect();
        match self.values.len() {
            count if count == words.len() => Ok(words),
            count if count == text.char_count() => Ok((0..count).map(|at| Some((at, at + 1).into())).collect()),
            count => Err(Error::new(format!(
                "\"{}\" has {}, but the text has {} and {}",
                self.column,
                counted(count, "value"),
                counted(words.len(), "word"),
                counted(text.char_count(), "character")
            ))
            .hint("give one for each word or character, or add a column of tokens or offset_mapping")),
        }
    }
}

/// In a pair the offsets start again. The text's part is the one that ends where it does, or else the longer.
fn own_part(ranges: &[CharRange], text: &str) -> Vec<Option<CharRange>> {
    let real: Vec<(usize, CharRange)> = ranges.iter().copied().enumerate().filter(|(_, at)| at.end > 0).collect();
    let ends = text.trim_end().chars().count()..=text.chars().count();
    let parts: Vec<_> = real.chunk_by(|a, b| b.0 == a.0 + 1 || b.1.start >= a.1.end).collect();
    let merit = |part: &&[(usize, CharRange)]| part.last().map(|(_, last)| (ends.contains(&last.end), last.end));
    let mut own = vec![None; ranges.len()];
    parts.into_iter().rev().max_by_key(merit).into_iter().flatten().for_each(|&(token, at)| own[token] = Some(at));
    own
}

fn elements<T>(column: &str, cell: &str, read: impl Fn(&Printed) -> Option<T>, hint: &str) -> Result<Vec<T>> {
    let all = |list: &[Printed]| -> Result<Vec<T>, usize> {
        list.iter().zip(1..).map(|(element, number)| read(element).ok_or(number)).collect()
    };
    let list = printed::list(cell).map_err(|error| error.at(format!("\"{column}\"")))?;
    let read = match list.as_slice() {
        // A batch of one.
        [Printed::List(only)] => all(only).or_else(|_| all(&list)),
        _ => all(&list),
    };
    read.map_err(|number| Error::new(format!("element {number} of \"{column}\" cannot be read")).hint(hint))
}

fn pair(element: &Printed) -> Option<CharRange> {
    let Printed::List(pair) = element else { return None };
    let [start, end] = pair.as_slice() else { return None };
    Some((start.offset()?, end.offset()?).into())
}

#[derive(Default)]
struct Entry {
    value: f64,
    range: Option<CharRange>,
    token: Option<String>,
    label: Option<String>,
}

impl Entry {
    fn of(element: &Printed) -> Option<Self> {
        let bare = |value: &Printed| Some(Self { value: value.number().filter(|n| n.is_finite())?, ..Self::default() });
        match element {
            Printed::List(parts) => match parts.as_slice() {
                [value] => bare(value),
                [Printed::Text(token), value] => Some(Self { token: Some(token.clone()), ..bare(value)? }),
                [start, end, value] => {
                    Some(Self { range: Some((start.offset()?, end.offset()?).into()), ..bare(value)? })
                }
                _ => None,
            },
            Printed::Object(members) => {
                let get = |keys: &[&str]| {
                    keys.iter().find_map(|key| members.iter().find(|(own, _)| same_name(own, key))).map(|(_, got)| got)
                };
                let text = |keys: &[&str]| get(keys)?.text().map(str::to_owned);
                let offset = |keys: &[&str]| get(keys)?.offset();
                let range = offset(&["start", "start_offset"]).zip(offset(&["end", "end_offset"])).map(Into::into);
                let (token, label) = (text(&TOKEN_KEYS), text(&["label", "entity_group", "entity"]));
                (range.is_some() || token.is_some()).then_some(Self { range, token, label, ..bare(get(&VALUE_KEYS)?)? })
            }
            _ => bare(element),
        }
    }
}

#[cfg(test)]
mod tests;
