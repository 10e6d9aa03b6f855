//! Spans as a JSON list: `{"start": 0, "end": 4, "label": "X"}` objects or `[0, 4, "X"]` triples.

use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::Stated;
use crate::error::{Error, Result};
use crate::format::json;
use crate::model::{Span, SpanShape};
use crate::text::CharRange;

/// How a cell writes its spans, if it holds any.
pub fn span_shape(cell: &str) -> Option<SpanShape> {
    let first = *json::elements(cell).ok()?.first()?;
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
    start: usize,
    #[serde(alias = "end_offset")]
    end: usize,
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
    let object: Object = object.map_err(|_| Error::new(format!("{raw} is not a span with a start and an end")))?;
    let label = object.label.or(object.labels).or(object.entity_group).or(object.tag).or(object.r#type).map(label_text);
    let ranges =
        object.ranges.filter(|ranges| !ranges.is_empty()).unwrap_or_else(|| vec![(object.start, object.end).into()]);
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
    json::elements(cell)?.into_iter().map(element).collect()
}

/// The cell with these spans. One that it already states keeps its own bytes, extra keys and all.
/// `main_text` is where a span lies unless it says otherwise.
pub fn write_span_list(cell: &str, shape: SpanShape, spans: &[Span], main_text: &str) -> String {
    let elements = json::elements(cell).unwrap_or_default();
    let stated = elements.into_iter().filter_map(|raw| Some((element(raw).ok()?, raw)));
    let mut old: foldhash::HashMap<Vec<CharRange>, Vec<(Stated, &str)>> = Default::default();
    stated.for_each(|(stated, raw)| old.entry(stated.ranges.clone()).or_default().push((stated, raw)));
    let written = spans.iter().map(|span| {
        let is_same = |(stated, _): &&(Stated, &str)| {
            stated.label.as_deref().unwrap_or("") == span.label
                && stated.within.as_deref().unwrap_or(main_text) == &*span.within
                && stated.quote.as_ref().is_none_or(|quote| *quote == span.quote)
        };
        let same = old.get(&span.ranges).and_then(|candidates| candidates.iter().find(is_same));
        same.map_or_else(|| write_span(span, shape, main_text), |(_, raw)| (*raw).to_owned())
    });
    json::with_elements(cell, &written.collect::<Vec<_>>())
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
