//! From a reviewed item back to the cells that must change in its row.

use std::collections::BTreeSet;

use super::Dataset;
use crate::error::{Error, Result};
use crate::format::{Record, Value, cell, json};
use crate::model::{Encoding, Item, OffsetUnit, Span, SpanColumn, SpanShape, Text, successors};
use crate::text::Offsets;

impl Dataset {
    /// The edited columns of an item, its own and joined ones alike.
    pub fn edited_cells(
        &self,
        item: &Item,
        record: &Record,
        joined: &[(&str, Value)],
    ) -> Result<Vec<(String, Value<'static>)>> {
        let (mut cells, nested) = (Vec::new(), self.nested_values(record));
        for texts in item.texts.chunk_by(|a, b| a.column == b.column).filter(|texts| texts.iter().any(Text::is_edited))
        {
            let column = &texts[0].column;
            let encoding = self.schema.field(column).map_or(Encoding::Plain, |field| field.encoding);
            let in_join = joined.iter().find(|(name, _)| *name == &**column).map(|(_, value)| value);
            let old = in_join
                .or(record.cell(column).map(|cell| &cell.value))
                .or(nested.iter().find(|(path, _)| **path == **column).map(|(_, value)| value));
            let new = cell::write_texts(encoding, old.map_or("", Value::as_str), &texts.iter().collect::<Vec<_>>())?;
            if texts[0].turn.is_some() {
                check_turns(encoding, &new, texts)?;
            }
            let value = match old {
                Some(old) => old.replaced(new),
                None => Value::Text(new.into()),
            };
            cells.push((column.to_string(), value));
        }
        self.fold_nested(&mut cells, record)?;
        cells.extend(self.class_cell(item, record, joined));
        Ok(cells)
    }

    /// The span columns that differ between an item as read and as reviewed.
    pub fn span_cells(&self, record: &Record, read: &Item, reviewed: &Item) -> Vec<(String, Value<'static>)> {
        // Writing over a cell that could not be read would lose whatever spans it holds.
        let (columns, counts): (Vec<&SpanColumn>, Vec<usize>) =
            self.schema.span_columns.iter().filter_map(|column| Some((column, stated_count(column, record)?))).unzip();
        let main = self.main_text();
        let home = |span: &Span| {
            let holds = |column: &&SpanColumn| match column {
                SpanColumn::Locations { .. } => {
                    span.within == main && span.label == reviewed.own_label.as_deref().unwrap_or("")
                }
                SpanColumn::Json { shape: SpanShape::Object, .. } => true,
                SpanColumn::Json { .. } => span.within == main && span.ranges.len() == 1,
            };
            columns.iter().position(holds).unwrap_or(columns.len().saturating_sub(1))
        };
        let now = spans_as_exported(reviewed);
        let newly_answered = self.schema.asks_spans && reviewed.spans_answered && !read.spans_answered;
        let is_unchanged = |new: &Span, old: &Span| new.same_mark(old) && new.quote == old.quote;
        // An emoji typed before a span moves it by more than it seems to.
        let may_shift = self.schema.offsets == Some(OffsetUnit::Utf16) && reviewed.is_edited();
        if !newly_answered
            && !may_shift
            && now.len() == read.spans.len()
            && std::iter::zip(&now, &read.spans).all(|(new, old)| is_unchanged(new, old))
        {
            return Vec::new();
        }
        let now = self.in_file_units(now, reviewed);
        let (mut cells, earlier, mut passed) = (Vec::new(), predecessors(read, reviewed), 0);
        for (position, column) in columns.iter().enumerate() {
            let stated = passed..passed + counts[position];
            passed = stated.end;
            let own = |at: Option<usize>| {
                let at = at.filter(|at| stated.contains(at))?;
                Some(cell::Earlier { position: at - stated.start, quote: &read.spans[at].quote })
            };
            let spans = std::iter::zip(&now, &earlier).filter(|(span, _)| home(span) == position);
            let spans = Vec::from_iter(spans.map(|(span, at)| (span, own(*at))));
            let is_in_use = column.columns().any(|name| record.text(name).is_some_and(|cell| !cell.is_empty()));
            match column {
                _ if spans.is_empty()
                    && !is_in_use
                    && !(self.schema.asks_spans && self.schema.span_columns[0] == **column) => {}
                SpanColumn::Locations { column, quotes } => {
                    let (locations, quoted) =
                        cell::write_locations(&Vec::from_iter(spans.iter().map(|(span, _)| (*span).clone())));
                    cells.extend(quotes.clone().map(|name| (name, Value::Text(quoted.into()))));
                    cells.push((column.clone(), Value::Text(locations.into())));
                }
                SpanColumn::Json { column, shape } => {
                    let list = cell::rewrite_span_list(record.text(column).unwrap_or(""), *shape, &spans, &main);
                    let kind = if json::is_unquoted_value(&list) { Value::Json } else { Value::Text };
                    cells.push((column.clone(), kind(list.into())));
                }
            }
        }
        cells
    }
}

/// How many spans the cell states. `None` if it cannot be read.
fn stated_count(column: &SpanColumn, record: &Record) -> Option<usize> {
    let written = column.columns().next().and_then(|name| record.text(name)).filter(|cell| !cell.trim().is_empty());
    written.map_or(Some(0), |written| match column {
        SpanColumn::Locations { .. } => cell::read_locations(written, None).ok().map(|(spans, _)| spans.len()),
        SpanColumn::Json { .. } => cell::read_span_list(written).ok().map(|spans| spans.len()),
    })
}

/// For each span that is exported, the position in `read` of the one that it was.
fn predecessors(read: &Item, reviewed: &Item) -> Vec<Option<usize>> {
    fn lying_in<'s>(name: &str, spans: impl Iterator<Item = &'s Span>) -> (Vec<usize>, Vec<Span>) {
        spans.enumerate().filter(|(_, span)| &*span.within == name).map(|(at, span)| (at, span.clone())).unzip()
    }
    let mut found = vec![None; reviewed.kept_spans().count()];
    for name in BTreeSet::from_iter(read.spans.iter().map(|span| &span.within)) {
        let ((was_at, was), (now_at, now)) = (lying_in(name, read.spans.iter()), lying_in(name, reviewed.kept_spans()));
        let [old, new] = [read, reviewed].map(|item| Offsets::new(item.text(name).map_or("", |text| &text.text)));
        for (successor, at) in std::iter::zip(successors(&was, &old, &now, &new), was_at) {
            successor.into_iter().for_each(|successor| found[now_at[successor]] = Some(at));
        }
    }
    found
}

/// An item's spans as they read in its export, where turns after a removed one have moved up.
pub fn spans_as_exported(item: &Item) -> Vec<Span> {
    item.kept_spans().map(|span| item.exported_span(span)).collect()
}

/// A turn's text must not be able to change the chat around it.
fn check_turns(encoding: Encoding, written: &str, texts: &[Text]) -> Result<()> {
    let read_back = cell::read_turns(encoding, written).transpose()?.unwrap_or_default();
    if read_back.iter().map(|turn| &turn.text).eq(texts.iter().filter(|text| !text.removed).map(|text| &text.text)) {
        return Ok(());
    }
    Err(Error::new("this text would not read back as the same turn").hint(match encoding {
        Encoding::Markers => "leave out markers such as <|eos|>",
        _ => "keep the brackets of a tool call, and the blank lines between a turn's parts",
    }))
}
