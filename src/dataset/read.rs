//! From a row's bytes to an item as the file has it.

use std::sync::Arc;

use super::{Dataset, Index, Row, identity};
use crate::error::{Error, Result};
use crate::format::cell::{self, Stated};
use crate::format::{Container, Record, Value};
use crate::model::{Field, Item, Role, Span, SpanColumn, Text, Turn};
use crate::text::Offsets;

/// The columns that joined files supply to a row, and what is wrong if some cannot.
#[derive(Default)]
pub struct Joined<'d> {
    pub values: Vec<(&'d str, Value<'static>)>,
    pub problems: Vec<String>,
}

impl Dataset {
    /// Decodes a row, and insists that it has something to review.
    pub fn decode<'a>(&'a self, bytes: &'a [u8]) -> Result<Record<'a>> {
        let record = self.table.decode(bytes)?;
        if self.repeats_header(&record) {
            return Err(Error::new("the row repeats the header").hint("delete the row, or reject it"));
        }
        let own = || self.schema.fields.iter().filter(|field| field.join.is_none());
        let Some(lacking) = own().find(|field| record.cell(self.column_holding(&field.column)).is_none()) else {
            return Ok(record);
        };
        match self.table.container {
            Container::Delimited { .. } => {
                Err(Error::new(format!("the row ends before column \"{}\"", lacking.column))
                    .hint("put quotes around any text that holds a line break"))
            }
            Container::Json(_) if own().all(|field| record.cell(self.column_holding(&field.column)).is_none()) => {
                Err(Error::new(format!("the row has no \"{}\"", lacking.column))
                    .hint("give it the same keys as the other rows"))
            }
            Container::Json(_) => Ok(record),
        }
    }

    /// Joining files with `cat` leaves their headers among the rows.
    fn repeats_header(&self, record: &Record) -> bool {
        let names = self.table.header().iter().map(String::as_str);
        names.len() > 1
            && record.cells.iter().map(|cell| cell.value.as_str().trim_start_matches('\u{feff}').trim()).eq(names)
    }

    pub fn joined_values(&self, row: Row, record: &Record) -> Result<Joined<'_>> {
        let (mut values, mut problems) = (Vec::new(), Vec::new());
        for join in &self.joins {
            match join.row_for(record, row as usize) {
                Ok(found) => {
                    let bytes = join.table.read_row(join.places[found as usize])?;
                    for cell in join.table.decode(&bytes)?.cells {
                        let column = join.columns.iter().find(|column| **column == cell.name);
                        values.extend(column.map(|column| (column.as_str(), cell.value.into_owned())));
                    }
                }
                Err(problem) => problems.push(problem),
            }
        }
        Ok(Joined { values, problems })
    }

    /// Fails only if a file cannot be read. A row that makes no sense is an item that says why.
    pub fn item(&self, index: &Index, row: Row, bytes: &[u8]) -> Result<Item> {
        let Some(&line) = index.unreadable.get(&row) else { return self.item_of(row, &self.decode(bytes)?) };
        let fault = self.decode(bytes).and_then(|record| identity::of_cells(&record.cells)).err();
        let raw = Text::new("raw".into(), Role::Meta, String::from_utf8_lossy(bytes).into_owned());
        Ok(Item {
            texts: vec![raw],
            unreadable: fault.map(|error| error.at(self.table.input.place(line))),
            ..Item::default()
        })
    }

    pub fn item_of(&self, row: Row, record: &Record) -> Result<Item> {
        let schema = &self.schema;
        let Joined { values: joined, problems } = self.joined_values(row, record)?;
        let nested = self.nested_values(record);
        let cells = || {
            let own = record.cells.iter().map(|cell| (&*cell.name, cell.value.as_str()));
            let own = own.chain(nested.iter().map(|(path, value)| (path.as_str(), value.as_str())));
            own.chain(joined.iter().map(|(name, value)| (*name, value.as_str())))
        };
        let value = |column: &str| cells().rfind(|(name, _)| *name == column).map(|(_, value)| value);
        let mut item = Item {
            id: schema.id.as_deref().and_then(value).map(str::to_owned),
            own_label: schema.label_from.as_deref().and_then(value).map(str::to_owned),
            class: self.class_in(record, &joined),
            compared: schema.comparison.as_ref().map(|comparison| comparison.columns.clone()),
            lacks_joined: !problems.is_empty(),
            problems,
            ..Item::default()
        };
        for field in &schema.fields {
            let written = value(&field.column);
            if written.is_none() && field.join.is_none() && field.role != Role::Source {
                item.problems.push(format!("the row has no \"{}\"", field.column));
            }
            read_field(field, written.unwrap_or(""), &mut item);
        }
        let is_used = |name: &str| {
            schema.field(name).is_some()
                || schema.opened.iter().any(|parent| parent == name)
                || schema.id.as_deref() == Some(name)
                || schema.class.as_deref() == Some(name)
                || schema.hidden.iter().any(|hidden| hidden == name)
                || schema.span_columns.iter().flat_map(SpanColumn::columns).any(|column| column == name)
        };
        let other = cells().filter(|(name, _)| !is_used(name) && !identity::is_row_number(name));
        item.texts.extend(other.map(|(name, value)| Text::new(name.into(), Role::Meta, value.to_owned())));
        for column in &schema.span_columns {
            self.read_spans(column, record, &mut item);
        }
        for (column, values) in &schema.declined {
            if let Some(answer) = value(column).filter(|answer| values.iter().any(|value| value == answer)) {
                item.problems.push(format!("\"{column}\" is {answer}, so these spans are not an answer"));
                item.spans_answered = false;
            }
        }
        if let Some(Err(error)) = self.weights(&item) {
            item.problems.push(format!("no heat: {}", error.message));
        }
        Ok(item)
    }

    fn read_spans(&self, column: &SpanColumn, record: &Record, item: &mut Item) {
        let (SpanColumn::Locations { column: name, .. } | SpanColumn::Json { column: name, .. }) = column;
        let Some(written) = record.text(name).filter(|written| !written.trim().is_empty()) else { return };
        let stated = match column {
            SpanColumn::Json { .. } => cell::read_span_list(written),
            SpanColumn::Locations { quotes, .. } => {
                cell::read_locations(written, quotes.as_ref().and_then(|quotes| record.text(quotes))).map(
                    |(stated, complaint)| {
                        item.problems.extend(complaint);
                        stated
                    },
                )
            }
        };
        match stated {
            Ok(mut stated) => {
                self.read_units(&mut stated, item);
                let spans = self.placed(stated, item);
                item.spans.extend(spans);
                item.spans_answered = true;
            }
            Err(error) => {
                item.problems.push(format!("the spans in \"{name}\" cannot be read: {}", error.message));
                item.spans_unreadable = true;
            }
        }
    }

    /// Fills in what a cell leaves out of its spans: their text and, for a feature, their label.
    pub fn placed(&self, stated: Vec<Stated>, item: &Item) -> Vec<Span> {
        let main = self.main_text();
        let mut current: Option<(Arc<str>, Offsets)> = None;
        let spans = stated.into_iter().map(|Stated { within, label, ranges, quote }| {
            let within = within.map_or_else(|| main.clone(), Arc::from);
            current.take_if(|(name, _)| *name != within);
            let (_, offsets) = current.get_or_insert_with(|| {
                (within.clone(), Offsets::new(item.text(&within).map_or("", |text| &text.text)))
            });
            Span::imported(within, offsets, label.or_else(|| item.own_label.clone()).unwrap_or_default(), ranges, quote)
        });
        spans.collect()
    }

    /// The name of the text that a span lies in when its file does not say.
    pub fn main_text(&self) -> Arc<str> {
        self.schema.main_field().map_or_else(Arc::default, |field| field.column.clone())
    }
}

fn read_field(field: &Field, value: &str, item: &mut Item) {
    // A copy of the name, as cores that all count references to one slow each other down.
    let column: Arc<str> = Arc::from(&*field.column);
    match cell::read_turns(field.encoding, value) {
        Some(Ok(turns)) if !turns.is_empty() => {
            item.texts.extend(turns.into_iter().enumerate().map(|(index, spoken)| Text {
                name: Text::turn_name(&field.column, index),
                turn: Some(Turn { index, speaker: spoken.speaker.clone() }),
                ..Text::new(column.clone(), spoken.role(), spoken.text)
            }))
        }
        other => {
            let fault = other.and_then(Result::err).filter(|_| !value.is_empty());
            item.problems
                .extend(fault.map(|error| format!("\"{}\" is not a list of turns: {}", field.column, error.message)));
            item.texts.push(Text::new(column, field.role, value.to_owned()));
        }
    }
}
