//! doccano's JSON Lines: `id`, `text` and `label`, a list of `[start, end, label]`.

use std::sync::Arc;

use super::{Marked, main_text};
use crate::dataset::units_differ;
use crate::error::Result;
use crate::export::Format;
use crate::export::layout::findings::{Finding, Findings};
use crate::export::layout::{Entry, Layout, write_line};
use crate::format::{Value, cell};
use crate::model::SpanShape;
use crate::review::Snapshot;

const UNANSWERED: Finding = Finding::remark("item", "unanswered, with no \"label\" in place of an empty list");
const WIDE: Finding =
    Finding::remark("item", "with an emoji or rare character before a span; reopen with --offsets code-points");

pub struct Doccano {
    text: Arc<str>,
}

impl Doccano {
    pub fn new(review: &Snapshot) -> Result<Self> {
        Ok(Self { text: main_text(review, Format::Doccano)? })
    }
}

impl Layout for Doccano {
    fn write(&self, entry: &Entry, out: &mut Vec<u8>, findings: &mut Findings) -> Result<()> {
        let mut marked = Marked::new(entry, &self.text, findings);
        marked.drop_misfits(findings);
        marked.split_fragments(findings);
        let end = marked.spans.iter().map(|span| span.extent().end).max().unwrap_or(0);
        findings.add(&WIDE, usize::from(units_differ(marked.text.text(), end)), entry.row);
        let mut members = vec![("id", entry.id.clone()), ("text", Value::Text(marked.text.text().into()))];
        if entry.is_unanswered() {
            findings.add(&UNANSWERED, 1, entry.row);
        } else {
            let list = cell::write_span_list(SpanShape::Triple, &marked.spans, &self.text);
            members.push(("label", Value::Json(list.into())));
        }
        write_line(out, members)
    }
}
