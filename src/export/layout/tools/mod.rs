//! Annotation tools' formats, which hold one text and its spans.

pub mod brat;
pub mod conll;
pub mod doccano;
pub mod label_studio;

use std::borrow::Cow;
use std::sync::Arc;

use foldhash::HashSet;

use super::Entry;
use super::findings::{Finding, Findings};
use crate::error::{Error, Result};
use crate::export::Format;
use crate::format::cell::Stated;
use crate::format::tools::Original;
use crate::model::{Encoding, Role, Span, successors};
use crate::review::Snapshot;
use crate::text::Offsets;

const ELSEWHERE: Finding = Finding::unfit("span", "outside the main text");
const MISFITS: Finding = Finding::unfit("span", "not fitting the text");
const GAPS: Finding = Finding::unfit("span", "in several fragments");
const SPACED_LABELS: Finding = Finding::unfit("span", "with a space in the label, or no label");
const MORE_THAN_SPANS: Finding = Finding::remark("item", "with other texts or a class, which this format leaves out");
const LINKS_LOST: Finding = Finding::remark("link", "to a deleted span left out: relations, attributes or notes");

/// The name of the one text that is written.
fn main_text(review: &Snapshot, format: Format) -> Result<Arc<str>> {
    let field = review.schema().main_field().filter(|field| field.encoding == Encoding::Plain);
    field.map(|field| field.column.clone()).ok_or_else(|| {
        Error::usage(format!("{} holds one text an item, and these items are chats", format.name()))
            .hint("use --format spans, which keeps every turn")
    })
}

/// An item as one text and the spans in it.
struct Marked<'e> {
    entry: &'e Entry<'e>,
    text: Offsets<'e>,
    as_in_file: &'e str,
    spans: Vec<Span>,
}

impl<'e> Marked<'e> {
    fn new(entry: &'e Entry<'e>, name: &str, findings: &mut Findings) -> Self {
        let item = &entry.item;
        let (spans, others): (Vec<Span>, Vec<Span>) =
            item.kept_spans().cloned().partition(|span| &*span.within == name);
        findings.add(&ELSEWHERE, others.len(), entry.row);
        let has_more = item.kept_texts().any(|text| !matches!(text.role, Role::Meta) && &*text.name != name);
        findings.add(&MORE_THAN_SPANS, usize::from(has_more || item.class.is_some()), entry.row);
        let (text, as_in_file) = item.text(name).map_or(("", ""), |text| (&text.text, text.as_in_file()));
        Self { entry, text: Offsets::new(text), as_in_file, spans }
    }

    fn original(&self) -> Option<&'e Original> {
        self.entry.review.dataset.table.original(self.entry.row)
    }

    /// For what is written from the [`Original`], which no item shows.
    fn redacted<'t>(&self, text: &'t str) -> Cow<'t, str> {
        self.entry.review.redacted(text)
    }

    fn is_edited(&self) -> bool {
        self.text.text() != self.as_in_file
    }

    /// Whether the text and its spans are still what the file states.
    fn is_as_stated(&self, stated: &[&Stated]) -> bool {
        let then: HashSet<_> = stated.iter().map(|span| (&span.ranges, span.label.as_deref().unwrap_or(""))).collect();
        !self.is_edited() && then == self.spans.iter().map(|span| (&span.ranges, &*span.label)).collect()
    }

    fn drop_misfits(&mut self, findings: &mut Findings) {
        let before = self.spans.len();
        self.spans.retain(|span| span.problem(&self.text).is_none());
        findings.add(&MISFITS, before - self.spans.len(), self.entry.row);
    }

    /// Each fragment becomes a span.
    fn split_fragments(&mut self, findings: &mut Findings) {
        findings.add(&GAPS, self.spans.iter().filter(|span| span.ranges.len() > 1).count(), self.entry.row);
        let alone =
            |span: &Span, range| Span::imported(span.within.clone(), &self.text, span.label.clone(), vec![range], None);
        self.spans = self.spans.iter().flat_map(|span| span.ranges.iter().map(|&range| alone(span, range))).collect();
    }

    fn join_label_words(&mut self, findings: &mut Findings) {
        for span in
            self.spans.iter_mut().filter(|span| span.label.is_empty() || span.label.contains(char::is_whitespace))
        {
            span.label = if span.label.is_empty() { "_".into() } else { span.label.replace(char::is_whitespace, "_") };
            findings.add(&SPACED_LABELS, 1, self.entry.row);
        }
    }

    fn successors(&self, stated: &[&Stated]) -> Vec<Option<usize>> {
        let old = Offsets::new(self.as_in_file);
        let span = |span: &&Stated| {
            Span::imported(
                "".into(),
                &old,
                span.label.clone().unwrap_or_default(),
                span.ranges.clone(),
                span.quote.clone(),
            )
        };
        successors(&Vec::from_iter(stated.iter().map(span)), &old, &self.spans, &self.text)
    }

    /// The spans that succeed none.
    fn new_spans(&self, successors: &[Option<usize>]) -> impl Iterator<Item = &Span> {
        let taken: HashSet<usize> = successors.iter().flatten().copied().collect();
        self.spans.iter().enumerate().filter(move |(position, _)| !taken.contains(position)).map(|(_, span)| span)
    }
}
