//! One decoded row, which still knows where each of its values lies in the file's own bytes.

use std::borrow::Cow;

use super::json;
use crate::text::ByteRange;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value<'a> {
    Text(Cow<'a, str>),
    /// JSON other than a string, exactly as written, so `1.10` stays `1.10`.
    Json(Cow<'a, str>),
}

impl<'a> Value<'a> {
    /// The value as a person reads it. `null` is empty.
    pub fn as_str(&self) -> &str {
        match self {
            Self::Json(raw) if raw == "null" => "",
            Self::Text(text) | Self::Json(text) => text,
        }
    }

    pub fn to_json(&self) -> Cow<'_, str> {
        match self {
            Self::Text(text) => json::quote(text).into(),
            Self::Json(raw) => Cow::Borrowed(raw),
        }
    }

    /// New content of the same kind as this, so that editing `42` to `43` leaves a number.
    pub fn replaced(&self, content: String) -> Value<'static> {
        match self {
            Self::Json(raw) if raw != "null" && json::is_unquoted_value(&content) => Value::Json(content.into()),
            _ => Value::Text(content.into()),
        }
    }

    pub fn into_owned(self) -> Value<'static> {
        match self {
            Self::Text(text) => Value::Text(text.into_owned().into()),
            Self::Json(raw) => Value::Json(raw.into_owned().into()),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cell<'a> {
    pub name: Cow<'a, str>,
    pub value: Value<'a>,
    /// Within [`Record::raw`], quotes included.
    pub at: ByteRange,
}

#[derive(Clone, Debug, Default)]
pub struct Record<'a> {
    pub raw: &'a str,
    pub cells: Vec<Cell<'a>>,
}

impl<'a> Record<'a> {
    /// Of repeated JSON keys the last counts, as it does in Python and JavaScript.
    pub fn cell(&self, name: &str) -> Option<&Cell<'a>> {
        self.cells.iter().rfind(|cell| cell.name == name)
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.cell(name).map(|cell| cell.value.as_str())
    }
}
