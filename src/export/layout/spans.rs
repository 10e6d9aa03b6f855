//! JSON Lines of `id`, `text` and `spans`. Pairs and chats keep their several texts, and a span names its own.

use std::sync::Arc;

use serde_json::json;

use super::findings::{Finding, Findings, MISFITS_KEPT};
use super::{Entry, Layout, write_line};
use crate::dataset::StandardNames;
use crate::error::Result;
use crate::format::{Value, cell};
use crate::model::{Item, Role, Span, SpanShape, Text};
use crate::review::Snapshot;

const UNANSWERED: Finding = Finding::remark("item", "unanswered, with no \"spans\" in place of an empty list");

pub struct Spans {
    names: StandardNames,
}

impl Spans {
    pub fn new(review: &Snapshot) -> Result<Self> {
        Ok(Self { names: StandardNames::new(review.schema())? })
    }

    fn texts<'i>(&self, item: &'i Item) -> Vec<(Arc<str>, Value<'i>)> {
        let is_wanted =
            |text: &&Text| text.role != Role::Meta || item.spans.iter().any(|span| span.within == text.name);
        let texts: Vec<&Text> = item.kept_texts().filter(is_wanted).collect();
        let mut members = Vec::new();
        for column in texts.chunk_by(|a, b| a.column == b.column) {
            match self.names.of_column(&column[0].column).filter(|_| column[0].turn.is_some()) {
                Some(name) => {
                    let turn = |text: &&Text| Some(json!({"role": text.turn.as_ref()?.speaker, "content": text.text}));
                    let turns: serde_json::Value = column.iter().filter_map(turn).collect();
                    members.push((name.clone(), Value::Json(turns.to_string().into())));
                }
                None => members
                    .extend(column.iter().map(|&text| (self.names.of(item, text), Value::Text(text.text[..].into())))),
            }
        }
        members
    }
}

impl Layout for Spans {
    fn write(&self, entry: &Entry, out: &mut Vec<u8>, findings: &mut Findings) -> Result<()> {
        let item = &entry.item;
        let mut members = vec![("id".into(), entry.id.clone())];
        members.extend(self.texts(item));
        let class = entry.review.schema().class.as_deref().zip(item.class.as_deref());
        members.extend(class.map(|(column, class)| (column.into(), Value::Text(class.into()))));
        let name = |span: &Span| item.text(&span.within).map_or(span.within.clone(), |text| self.names.of(item, text));
        let spans: Vec<Span> = item.kept_spans().map(|span| Span { within: name(span), ..span.clone() }).collect();
        findings.add(&MISFITS_KEPT, entry.misfits(), entry.row);
        if entry.is_unanswered() {
            findings.add(&UNANSWERED, 1, entry.row);
        } else {
            let list = cell::write_span_list(SpanShape::Object, &spans, "text");
            members.push(("spans".into(), Value::Json(list.into())));
        }
        write_line(out, members)
    }
}
