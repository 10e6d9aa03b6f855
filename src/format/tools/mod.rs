//! Annotation tools' formats that are not tables. Each is spooled as rows of a text and its `spans`,
//! and keeps what the file said beside them, so that an export can give it back.

pub mod brat;
pub mod conll;
pub mod label_studio;

use serde_json::json;

use super::Value;
use super::cell::Stated;

/// The column that such a row has its spans in.
pub const SPANS: &str = "spans";

#[derive(Debug)]
pub enum Tool {
    Brat,
    Conll(conll::Style),
    LabelStudio(label_studio::Project),
}

/// An item as its file has it. It stays out of the row, where it would carry redacted words into other formats.
#[derive(Debug, Default)]
pub struct Original {
    /// A byte order mark, or the lines that start a CoNLL document.
    pub before: String,
    pub body: String,
    /// What parts it from the next item.
    pub after: String,
}

fn span_list<'s>(spans: impl IntoIterator<Item = &'s Stated>) -> Value<'static> {
    let object = |span: &Stated| {
        let start = span.ranges.iter().map(|range| range.start).min();
        let end = span.ranges.iter().map(|range| range.end).max();
        let mut object = json!({"start": start, "end": end, "label": span.label});
        if let Some(quote) = &span.quote {
            object["text"] = json!(quote);
        }
        if span.ranges.len() > 1 {
            object["ranges"] = json!(span.ranges);
        }
        object
    };
    Value::Json(spans.into_iter().map(object).collect::<serde_json::Value>().to_string().into())
}
