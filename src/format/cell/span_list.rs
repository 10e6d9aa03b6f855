//! Spans as a JSON list: `{"start": 0, "end": 4, "label": "X"}` objects or `[0, 4, "X"]` triples.

use std::convert::Infallible;

use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::{Stated, printed};
use crate::error::{Error, Result};
use crate::format::{Cell, Value, json};
use crate::model::{IdentifierKind, Span, SpanShape};
use crate::text::CharRange;

/// How a cell writes its spans, if it holds any.
pub fn span_shape(cell: &str) -> Option<SpanShape> {
    let json = printed::as_json(cell);
    let first = *json::elements(&json).ok()?.first()?;
    element(first).ok()?;
    Some(match json::object(first) {
        Ok(object) if object.cell("start_offset").is_some() => SpanShape::Offsets,
        Ok(_) => SpanShape::Object,
        Err(_) => SpanShape::Triple,
    })
}

#[derive(Default, Deserialize)]
struct Object {
    #[serde(alias = "start_offset")]
    start: f64,
    #[serde(alias = "end_offset")]
    end: f64,
    label: Option<Json>,
    /// Label Studio's name for the label.
    labels: Option<Json>,
    /// Hugging Face's.
    entity_group: Option<Json>,
    tag: Option<Json>,
    r#type: Option<Json>,
    text: Option<String>,
    #[serde(rename = "in")]
    within: Option<String>,
    ranges: Option<Vec<CharRange>>,
}

fn element(raw: &str) -> Result<Stated> {
    let object = match raw.starts_with('[') {
        true => serde_json::from_str(raw).map(|(start, end, label)| Object { start, end, label, ..Object::default() }),
        false => serde_json::from_str(raw),
    };
    // pandas turns whole numbers into 4.0 beside a missing one.
    let is_offset = |number: f64| number >= 0.0 && number.fract() == 0.0;
    let object = object.ok().filter(|object: &Object| is_offset(object.start) && is_offset(object.end));
    let object = object.ok_or_else(|| Error::new(format!("{raw} is not a span with a start and an end")))?;
    let label = object.label.or(object.labels).or(object.entity_group).or(object.tag).or(object.r#type).map(label_text);
    let ranges = object
        .ranges
        .filter(|ranges| !ranges.is_empty())
        .unwrap_or_else(|| vec![(object.start as usize, object.end as usize).into()]);
    Ok(Stated { within: object.within, label, ranges, quote: object.text })
}

fn label_text(label: Json) -> String {
    match label {
        Json::String(text) => text,
        Json::Array(labels) => labels.into_iter().map(label_text).collect::<Vec<_>>().join(", "),
        other => other.to_string(),
    }
}

pub fn read_span_list(cell: &str) -> Result<Vec<Stated>> {
    printed::read_as_json(cell, |json| json::elements(json)?.into_iter().map(element).collect())
}

/// `main_text` is where a span lies unless it says otherwise.
pub fn write_span_list(shape: SpanShape, spans: &[Span], main_text: &str) -> String {
    json::with_elements("", &Vec::from_iter(spans.iter().map(|span| write_span(span, shape, main_text))))
}

/// The element of a cell that a span comes from, and the text that it covered then.
#[derive(Clone, Copy)]
pub struct Earlier<'q> {
    pub position: usize,
    pub quote: &'q str,
}

/// The cell with these spans. One that it already states keeps its own bytes, and one that changed its other keys.
pub fn rewrite_span_list(cell: &str, shape: SpanShape, spans: &[(&Span, Option<Earlier>)], main_text: &str) -> String {
    let Ok(list) = printed::change_as_json(cell, |json| Ok::<_, Infallible>(with_spans(json, shape, spans, main_text)));
    list
}

fn with_spans(cell: &str, shape: SpanShape, spans: &[(&Span, Option<Earlier>)], main_text: &str) -> String {
    let elements = json::elements(cell).unwrap_or_default();
    let written = spans.iter().map(|(span, earlier)| {
        let old = earlier.and_then(|earlier| Some((*elements.get(earlier.position)?, earlier.quote)));
        let kept = old.and_then(|(raw, quote)| updated(raw, quote, span, main_text));
        kept.unwrap_or_else(|| write_span(span, shape, main_text))
    });
    json::with_elements(cell, &written.collect::<Vec<_>>())
}

/// `None` if it has changed and is no object, or was redacted: its other keys may say the same in another form.
fn updated(raw: &str, old_quote: &str, span: &Span, main_text: &str) -> Option<String> {
    let stated = element(raw).ok().filter(|stated| stated.within.as_deref().unwrap_or(main_text) == &*span.within)?;
    let has_label = stated.label.as_deref().unwrap_or("") == span.label;
    if has_label && stated.ranges == span.ranges && stated.quote.is_none_or(|quote| quote == span.quote) {
        return Some(raw.into());
    }
    if IdentifierKind::ALL.iter().any(|kind| kind.count_in(&span.quote) > kind.count_in(old_quote)) {
        return None;
    }
    let (object, CharRange { start, end }) = (json::object(raw).ok()?, span.extent());
    let named =
        |names: &[&'static str]| names.iter().copied().find(|name| object.cell(name).is_some()).unwrap_or(names[0]);
    let label_key = named(&["label", "labels", "entity_group", "tag", "type"]);
    let mut members =
        vec![(named(&["start", "start_offset"]), json!(start)), (named(&["end", "end_offset"]), json!(end))];
    if !has_label {
        let is_list = object.text(label_key).is_some_and(|label| label.starts_with('['));
        members.push((label_key, if is_list { json!([span.label]) } else { json!(span.label) }));
    }
    if span.ranges.len() > 1 || object.cell("ranges").is_some() {
        members.push(("ranges", json!(span.ranges)));
    }
    let is_quote =
        |cell: &&Cell| cell.name == "text" || (cell.name != label_key && cell.value == Value::Text(old_quote.into()));
    members.extend(object.cells.iter().filter(is_quote).map(|cell| (&*cell.name, json!(span.quote))));
    let values = members.into_iter().map(|(name, value)| (name.to_owned(), Value::Json(value.to_string().into())));
    Some(json::rewrite(&object, &Vec::from_iter(values)))
}

fn write_span(span: &Span, shape: SpanShape, main_text: &str) -> String {
    let CharRange { start, end } = span.extent();
    let is_elsewhere = &*span.within != main_text;
    let mut written = match shape {
        SpanShape::Triple if span.ranges.len() == 1 && !is_elsewhere => {
            return json!([start, end, span.label]).to_string();
        }
        SpanShape::Offsets => json!({"label": span.label, "start_offset": start, "end_offset": end}),
        _ => json!({"start": start, "end": end, "label": span.label, "text": span.quote}),
    };
    if span.ranges.len() > 1 {
        written["ranges"] = json!(span.ranges);
    }
    if is_elsewhere {
        written["in"] = json!(span.within);
    }
    written.to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_label_is_read_under_each_name_that_tools_give_it() {
        for label in [r#""type":"a","label":"X""#, r#""labels":["X"]"#, r#""entity_group":"X""#, r#""type":"X""#] {
            let spans = read_span_list(&format!(r#"[{{"start":0,"end":1,{label}}}]"#)).unwrap();
            assert_eq!(spans[0].label.as_deref(), Some("X"), "{label}");
        }
    }
}
