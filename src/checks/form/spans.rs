//! `span-mismatch` and `span-mid-word`: a span does not fit its text, or cuts a word.

use crate::model::{Check, Finding, Item, Span};
use crate::text::Offsets;
use crate::text::words::{is_mid_word, is_unspaced_letter};

pub fn mismatched(item: &Item) -> Vec<Finding> {
    in_spans(item, |span, text| match text {
        Some(text) => Some(marked(Finding::new(Check::SpanMismatch, span.problem(text)?), span, text)),
        None => Some(Finding::new(
            Check::SpanMismatch,
            format!("a span lies in \"{}\", which this item lacks", span.within),
        )),
    })
}

pub fn mid_word(item: &Item) -> Vec<Finding> {
    in_spans(item, |span, text| {
        let text = text?;
        let ranges = span.ranges.iter().filter_map(|&range| text.bytes(range));
        let mut edges = ranges.flat_map(|bytes| [("starts", bytes.start), ("ends", bytes.end)]);
        // A span that does not fit is reported as that.
        let (edge, _) = edges.find(|&(_, at)| cuts_word(text.text(), at)).filter(|_| span.problem(text).is_none())?;
        let reason = format!("span {} \"{}\" {edge} inside a word", span.place(), span.quote);
        Some(marked(Finding::new(Check::SpanMidWord, reason), span, text))
    })
}

fn cuts_word(text: &str, at: usize) -> bool {
    let (before, after) = text.split_at(at);
    let parts_number_from_unit =
        before.ends_with(|c: char| c.is_ascii_digit()) && after.starts_with(char::is_alphabetic);
    // Thai, Lao, Myanmar and Khmer have no spaces between words, and Korean none before its particles.
    let is_unspaced = |c: char| is_unspaced_letter(c) || matches!(c as u32, 0xAC00..=0xD7A3);
    is_mid_word(text, at)
        && !parts_number_from_unit
        && !after.starts_with(is_unspaced)
        && !before.ends_with(is_unspaced)
}

fn in_spans(item: &Item, find: impl Fn(&Span, Option<&Offsets>) -> Option<Finding>) -> Vec<Finding> {
    let spans: Vec<&Span> = item.kept_spans().collect();
    let mut findings = Vec::new();
    for spans in spans.chunk_by(|a, b| a.within == b.within) {
        let text = item.text(&spans[0].within).map(|text| Offsets::new(&text.text));
        findings.extend(spans.iter().filter_map(|span| find(span, text.as_ref())));
    }
    findings
}

fn marked(finding: Finding, span: &Span, text: &Offsets) -> Finding {
    let ranges = span.ranges.iter().filter_map(|&range| text.bytes(range));
    ranges.fold(finding, |finding, bytes| finding.at(&span.within, bytes))
}
