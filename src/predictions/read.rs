//! The rows of a predictions file, as it states them.

use std::path::Path;

use super::probabilities;
use crate::error::{Error, Result};
use crate::format::cell::{self, Stated, Weights};
use crate::format::tools::Tool;
use crate::format::{Record, Table};
use crate::model::{Encoding, Schema, Text};
use crate::text::phrase::same_name;

const LOCATION: &str = "location";
const SPAN_LISTS: [&str; 5] = ["spans", "entities", "ents", "label", "labels"];
const PREDICTED: [&str; 6] = ["pred", "preds", "predicted", "prediction", "predictions", "model"];

pub struct File {
    pub name: String,
    /// CoNLL, whose texts are tokens with a space between each two.
    pub is_tokens: bool,
    pub entries: Vec<Entry>,
}

pub struct Entry {
    line: u64,
    pub id: Option<String>,
    /// Every other value by name, and each turn of a chat: some may repeat the item's texts.
    pub texts: Vec<(String, String)>,
    /// `None` if the row has no column for spans.
    pub spans: Option<Vec<Stated>>,
    /// One for each token, in place of spans.
    pub probabilities: Option<Weights>,
    pub is_fragments: bool,
}

impl File {
    pub fn open(path: &Path, schema: &Schema) -> Result<Self> {
        let table = Table::open(path, None, &|name| same_name(name, LOCATION))?;
        let predicted =
            table.map_records(|_, record| Ok(predicted_column(&record)))?.into_iter().flatten().flatten().next();
        let mut entries = Vec::new();
        for block in table.blocks() {
            let block = block?;
            let mut line_of = block.line_counter();
            for (place, bytes) in block.rows() {
                let line = line_of(place);
                let entry = table.decode(bytes).and_then(|record| Entry::of(&record, line, schema, predicted.as_ref()));
                entries.push(entry.map_err(|error| error.at(table.input.place(line)))?);
            }
        }
        let name = table.input.name();
        if entries.iter().all(|entry| entry.spans.is_none()) {
            return Err(Error::new(format!("{name} holds no predictions"))
                .hint("give a CSV with id and location, CoNLL, or JSON Lines with \"spans\" or per-token \"probs\" in each row"));
        }
        Ok(Self { name, is_tokens: matches!(table.tool(), Some(Tool::Conll(_))), entries })
    }

    pub fn place(&self, entry: &Entry) -> String {
        format!("{}, {} {}", self.name, if self.is_tokens { "sentence" } else { "line" }, entry.line)
    }
}

impl Entry {
    pub fn value(&self, column: &str) -> Option<&str> {
        self.texts.iter().find(|(name, _)| same_name(name, column)).map(|(_, value)| value.as_str())
    }

    /// A row of tokens, laid on a text that differs from them only in its spacing.
    pub fn respaced(&self, text: &str) -> Option<Self> {
        let (name, tokens) = self.texts.first()?;
        let visible = |text: &str| Vec::from_iter(text.chars().enumerate().filter(|(_, c)| !c.is_whitespace()));
        let (from, to) = (visible(tokens), visible(text));
        from.iter().map(|(_, c)| c).eq(to.iter().map(|(_, c)| c)).then_some(())?;
        let before = |offset: usize| from.partition_point(|(at, _)| *at < offset);
        let moved = |span: &Stated| {
            let range = span.ranges.first()?;
            let range = (to.get(before(range.start))?.0, to[before(range.end).checked_sub(1)?].0 + 1).into();
            Some(Stated { label: span.label.clone(), ranges: vec![range], ..Stated::default() })
        };
        let spans = Some(self.spans.iter().flatten().map(moved).collect::<Option<_>>()?);
        Some(Self { id: None, texts: vec![(name.clone(), text.into())], spans, probabilities: None, ..*self })
    }

    fn of(record: &Record, line: u64, schema: &Schema, predicted: Option<&(&str, String)>) -> Result<Self> {
        let value = |name: &str| {
            record.cells.iter().rfind(|cell| same_name(&cell.name, name)).map(|cell| cell.value.as_str().trim())
        };
        let stated = match predicted {
            Some((usual, column)) => {
                let cell =
                    value(column).filter(|cell| !cell.is_empty()).unwrap_or(if *usual == LOCATION { "" } else { "[]" });
                stated_spans(|name| (name == *usual).then_some(cell))
            }
            None => stated_spans(value),
        };
        let has_spans = matches!(stated, Ok((Some(_), _)));
        let column = probabilities::COLUMNS.into_iter().find_map(|name| {
            Some((name, value(name).filter(|cell| cell.contains('[') && (!has_spans || Weights::are_in(cell)))?))
        });
        let probabilities = column.map(|(name, cell)| Weights::read(name, cell, value)).transpose()?;
        // Beside a probability for each token, spans are the gold ones. A number for each span is only its confidence.
        let span_count = stated.as_ref().ok().and_then(|(spans, _)| Some(spans.as_ref()?.len()));
        let probabilities = probabilities.filter(|weights| span_count.is_none() || weights.bare_count() != span_count);
        let (spans, is_fragments) = if probabilities.is_some() { (Some(Vec::new()), true) } else { stated? };
        let mut texts = Vec::new();
        for cell in &record.cells {
            match cell::read_turns(Encoding::Messages, cell.value.as_str()) {
                Some(Ok(turns)) => texts.extend(
                    turns
                        .into_iter()
                        .enumerate()
                        .map(|(at, turn)| (Text::turn_name(&cell.name, at).to_string(), turn.text)),
                ),
                _ => texts.push((cell.name.to_string(), cell.value.as_str().to_owned())),
            }
        }
        let id = schema.id.as_deref().and_then(value).or_else(|| value("id")).filter(|id| !id.is_empty());
        Ok(Self { line, id: id.map(str::to_owned), texts, spans, probabilities, is_fragments })
    }
}

/// A model's output is often saved beside the gold spans, which have the usual name. Gives that name, and the model's column.
fn predicted_column(record: &Record) -> Option<(&'static str, String)> {
    record.cells.iter().find_map(|cell| {
        let (name, value) = (cell.name.to_lowercase(), cell.value.as_str().trim());
        let has_word = |words: &[&str]| name.split(['_', '-', ' ']).any(|word| words.contains(&word));
        let usual = match () {
            _ if !has_word(&PREDICTED) => return None,
            _ if has_word(&[LOCATION]) => LOCATION,
            _ if (has_word(&["spans", "entities"]) && value == "[]") || cell::span_shape(value).is_some() => {
                SPAN_LISTS[0]
            }
            _ => return None,
        };
        Some((usual, cell.name.to_string()))
    })
}

/// The spans that a row writes out, and whether they are only fragments.
fn stated_spans<'r>(value: impl Fn(&str) -> Option<&'r str> + Copy) -> Result<(Option<Vec<Stated>>, bool)> {
    let list = SPAN_LISTS.into_iter().filter_map(value).find(|list| list.starts_with('['));
    Ok(match (value(LOCATION), list) {
        (Some(locations), _) if locations.starts_with('[') => {
            let mut spans = cell::read_locations(locations, None)?.0;
            spans.extend(list.map(cell::read_span_list).transpose()?.into_iter().flatten());
            (Some(spans), false)
        }
        (_, Some(list)) => (Some(cell::read_span_list(list)?), false),
        (Some(""), None) => (Some(Vec::new()), true),
        (Some(fragments), None) => {
            let alone = |range| Stated { ranges: vec![range], ..Stated::default() };
            (Some(cell::read_fragments(fragments)?.into_iter().map(alone).collect()), true)
        }
        (None, None) => match value(SPAN_LISTS[0]).filter(|spans| !spans.is_empty()) {
            Some(other) => (Some(cell::read_span_list(other)?), false),
            None => (None, false),
        },
    })
}
