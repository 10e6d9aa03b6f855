//! JSON Lines, arrays and concatenated objects.
//!
//! Values stay as written (`RawValue`), because a parsed number loses its form: `1.10` becomes `1.1`.

mod members;
mod shape;

use std::borrow::Cow;
use std::fmt;

use memchr::memchr_iter;
use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

pub use shape::Shape;
pub(super) use shape::unclosed;

use super::{Cell, Record, Value};
use crate::error::{Error, Result};
use crate::text::{ByteRange, range_in, splice};

pub(super) const DEEPEST: usize = 128;

struct Members<'a>(Vec<(Cow<'a, str>, &'a RawValue)>);

impl<'de> Deserialize<'de> for Members<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Members(Vec::with_capacity(8)))
    }
}

impl<'de> Visitor<'de> for Members<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        #[derive(Deserialize)]
        struct Key<'a>(#[serde(borrow)] Cow<'a, str>);
        while let Some((Key(key), value)) = map.next_entry()? {
            self.0.push((key, value));
        }
        Ok(self)
    }
}

pub fn invalid(error: serde_json::Error) -> Error {
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
    if cause.contains("hex escape") {
        return Error::new("a \\u escape is half of a surrogate pair")
            .hint("the text was cut inside an emoji; remove that escape");
    }
    Error::new(format!("invalid JSON at character {} ({cause})", error.column())).hint(match cause {
        "expected value" | "invalid number" if error.column() > 1 => "JSON has no NaN, Infinity or None; write null",
        _ => "each row must be one complete JSON object",
    })
}

pub(super) fn too_deep() -> Error {
    Error::new(format!("a value is nested deeper than the limit of {DEEPEST}")).hint("flatten it, or store it as text")
}

fn is_too_deep(raw: &[u8]) -> bool {
    let (mut depth, mut is_quoted, mut is_escaped) = (0usize, false, false);
    raw.len() > DEEPEST
        && memchr::memchr2_iter(b'[', b'{', raw).nth(DEEPEST).is_some()
        && raw.iter().any(|byte| {
            match byte {
                _ if is_escaped => is_escaped = false,
                b'\\' => is_escaped = true,
                b'"' => is_quoted = !is_quoted,
                b'[' | b'{' if !is_quoted => depth += 1,
                b']' | b'}' if !is_quoted => depth = depth.saturating_sub(1),
                _ => {}
            }
            depth > DEEPEST
        })
}

pub fn value(raw: &str) -> Result<Value<'_>> {
    Ok(match raw.strip_prefix('"') {
        None if is_too_deep(raw.as_bytes()) => return Err(too_deep()),
        None => Value::Json(raw.into()),
        Some(rest) if memchr::memchr(b'\\', rest.as_bytes()).is_none() => Value::Text(rest[..rest.len() - 1].into()),
        Some(_) => Value::Text(serde_json::from_str::<String>(raw).map_err(invalid)?.into()),
    })
}

pub fn object(raw: &str) -> Result<Record<'_>> {
    Ok(Record { raw, cells: members::cells(raw).map_or_else(|| cells(raw), Ok)? })
}

fn cells(raw: &str) -> Result<Vec<Cell<'_>>> {
    let Members(members) = serde_json::from_str(raw).map_err(invalid)?;
    let mut cells = Vec::with_capacity(members.len());
    for (name, written) in members {
        cells.push(Cell { name, value: value(written.get())?, at: range_in(raw, written.get()) });
    }
    Ok(cells)
}

/// An array's elements, each a slice of `raw`.
pub fn elements(raw: &str) -> Result<Vec<&str>> {
    let elements: Vec<&RawValue> = serde_json::from_str(raw).map_err(invalid)?;
    Ok(elements.into_iter().map(RawValue::get).collect())
}

/// The array `raw` with other elements, spaced as its own were.
pub fn with_elements(raw: &str, new: &[impl AsRef<str>]) -> String {
    let old: Vec<ByteRange> = elements(raw).unwrap_or_default().iter().map(|element| range_in(raw, element)).collect();
    let (open, close, between) = match old.as_slice() {
        _ if new.is_empty() => return "[]".into(),
        [] => ("[", "]", ",".into()),
        [only] => (&raw[..only.start], &raw[only.end..], raw[..only.start].trim_start().replacen('[', ",", 1)),
        [first, second, ..] => {
            (&raw[..first.start], &raw[old[old.len() - 1].end..], raw[first.end..second.start].to_owned())
        }
    };
    let new: Vec<&str> = new.iter().map(AsRef::as_ref).collect();
    format!("{open}{}{close}", new.join(&between))
}

/// The object with some members set; new ones go last.
pub fn rewrite(record: &Record, values: &[(String, Value)]) -> String {
    let raw = record.raw;
    let open = raw.find('{').map_or(0, |brace| brace + 1);
    let colon = if record.cells.first().is_some_and(|cell| raw[..cell.at.start].ends_with(' ')) { ": " } else { ":" };
    let indent = match &raw[open..shape::skip_space(raw.as_bytes(), open)] {
        "" => &colon[1..],
        indent => indent,
    };
    let end = record.cells.last().map_or(open, |cell| cell.at.end);
    let mut members = record.cells.len();
    let edits = values.iter().map(|(name, value)| match record.cell(name) {
        Some(cell) => (cell.at.clone(), value.to_json().into_owned()),
        None => {
            members += 1;
            let comma = if members > 1 { "," } else { "" };
            (end..end, format!("{comma}{indent}{}{colon}{}", quote(name), value.to_json()))
        }
    });
    splice(raw, edits.collect())
}

/// The object with other keys and all else as it was. `None` if `rename` changes none.
pub fn rename_keys(record: &Record, rename: impl Fn(&str) -> Cow<str>) -> Option<String> {
    let starts = std::iter::once(0).chain(record.cells.iter().map(|cell| cell.at.end));
    let edits = Vec::from_iter(starts.zip(&record.cells).filter_map(|(start, cell)| {
        let Cow::Owned(name) = rename(&cell.name) else { return None };
        let before = &record.raw[start..cell.at.start];
        Some((start + before.find('"')?..start + before.rfind('"')? + 1, quote(&name)))
    }));
    (!edits.is_empty()).then(|| splice(record.raw, edits))
}

pub fn quote(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

pub fn is_unquoted_value(text: &str) -> bool {
    serde_json::from_str::<&RawValue>(text).is_ok_and(|value| !value.get().starts_with('"'))
}

/// Valid JSON on one line. Strings cannot hold a raw line break, so every one is layout.
pub fn on_one_line(raw: &str) -> Cow<'_, str> {
    match memchr_iter(b'\n', raw.as_bytes()).next() {
        None => raw.into(),
        Some(_) => raw.lines().map(str::trim_ascii).collect::<String>().into(),
    }
}

/// Appends an object on one line.
pub fn write_object<'c>(
    out: &mut Vec<u8>,
    members: impl IntoIterator<Item = (&'c str, &'c Value<'c>)>,
) -> std::io::Result<()> {
    out.push(b'{');
    for (position, (name, value)) in members.into_iter().enumerate() {
        out.extend((position > 0).then_some(b','));
        serde_json::to_writer(&mut *out, name)?;
        out.push(b':');
        match value {
            Value::Text(text) => serde_json::to_writer(&mut *out, text)?,
            Value::Json(raw) => out.extend_from_slice(on_one_line(raw).as_bytes()),
        }
    }
    out.push(b'}');
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_leaves_every_other_value_as_written() {
        let raw = r#"{"z": 1.10, "a": null, "id": 9007199254740993, "text": "caf\u00e9"}"#;
        let values = [("text".into(), Value::Text("发热".into())), ("spans".into(), Value::Json("[]".into()))];
        let expected = r#"{"z": 1.10, "a": null, "id": 9007199254740993, "text": "发热", "spans": []}"#;
        assert_eq!(rewrite(&object(raw).unwrap(), &values), expected);
    }

    #[test]
    fn the_shape_comes_from_the_content() {
        let shape = |text: &str| Shape::sniff(text.as_bytes(), 0).map(|(shape, _)| shape);
        assert_eq!(shape("{\"a\":1}\n{\"a\":2}"), Some(Shape::Lines));
        assert_eq!(shape("{\"a\":\n{\"a\":2}"), Some(Shape::Lines));
        assert_eq!(shape("{\n \"a\":1\n}\n{\n \"a\":2\n}"), Some(Shape::Stream));
        assert_eq!(shape(" [\n{\"a\":1}]"), Some(Shape::Array));
        assert_eq!(shape("[id],text"), None);
        assert_eq!(shape("[\"a\", \"b\"]"), Some(Shape::Array));
        assert_eq!(shape("Here you are:\n{\"a\":1}\n{\"a\":2}"), Some(Shape::Lines));
        assert_eq!(shape("text\n{\"a\":1}\nplain"), None);
    }

    #[test]
    fn a_rewritten_array_keeps_its_spacing() {
        assert_eq!(with_elements("[\n  1\n]", &["1", "2"]), "[\n  1,\n  2\n]");
        assert_eq!(with_elements("[1, 2, 3]", &["1", "3"]), "[1, 3]");
    }
}
