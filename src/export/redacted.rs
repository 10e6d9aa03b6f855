//! Redacted text in the cells that no item shows: ids, extra keys of turns and spans, the rest of a joined row.

use std::borrow::Cow;

use super::rows::Cells;
use crate::format::{Record, Value};
use crate::model::{Item, Placeholder, SpanColumn};
use crate::review::Snapshot;

/// `None` if the value holds nothing that was redacted.
pub fn value(review: &Snapshot, column: &str, value: &Value) -> Option<Value<'static>> {
    let schema = review.schema();
    let holds_offsets =
        |spans: &SpanColumn| matches!(spans, SpanColumn::Locations { column: name, .. } if name == column);
    if schema.span_columns.iter().any(holds_offsets) {
        return None;
    }
    let is_key = review.is_key(column) && schema.field(column).is_none();
    match review.state.redactions.apply(value.as_str(), if is_key { Placeholder::Numbered } else { Placeholder::Plain })
    {
        Cow::Owned(new) => Some(value.replaced(new)),
        Cow::Borrowed(_) => None,
    }
}

/// Makes `changed` take the redacted text out of every cell of the record.
pub fn cover(review: &Snapshot, record: &Record, changed: &mut Cells) {
    if review.state.redactions.is_empty() {
        return;
    }
    for cell in &record.cells {
        match changed.iter_mut().find(|(name, _)| *name == cell.name) {
            Some((name, new)) => {
                if let Some(redacted) = value(review, name, new) {
                    *new = redacted;
                }
            }
            None => changed.extend(value(review, &cell.name, &cell.value).map(|new| (cell.name.to_string(), new))),
        }
    }
}

/// A class or a label may repeat an identifier. The review keeps them as they are, since it matches on them.
pub fn cover_labels(review: &Snapshot, item: &mut Item) {
    let of_spans = item.spans.iter_mut().map(|span| &mut span.label);
    for label in of_spans.chain(&mut item.class).chain(&mut item.own_label) {
        if let Cow::Owned(redacted) = review.redacted(label) {
            *label = redacted;
        }
    }
}
