//! Offsets that a browser counted, in which a character above U+FFFF is two.

use crate::format::cell::Stated;
use crate::model::{Item, OffsetUnit, Span};
use crate::text::CharRange;

use super::Dataset;

/// Where the characters that count twice are, in code points.
fn wide_characters(text: &str) -> Vec<usize> {
    text.chars().enumerate().filter(|(_, c)| c.len_utf16() == 2).map(|(at, _)| at).collect()
}

fn convert(ranges: &mut [CharRange], offset: impl Fn(usize) -> usize) {
    ranges.iter_mut().for_each(|range| *range = (offset(range.start), offset(range.end)).into());
}

/// Whether the two ways of counting disagree about a place up to `end`.
pub fn units_differ(text: &str, end: usize) -> bool {
    !text.is_ascii() && text.chars().take(end).any(|c| c.len_utf16() == 2)
}

impl Dataset {
    fn text_of<'i>(&self, item: &'i Item, name: Option<&str>) -> &'i str {
        item.text(name.unwrap_or(&self.main_text())).map_or("", |text| &text.text)
    }

    /// Turns a file's offsets into code points, or tells the item that nobody has said what they count.
    pub(super) fn read_units(&self, stated: &mut [Stated], item: &mut Item) {
        if self.schema.offsets == Some(OffsetUnit::Utf16) {
            for spans in stated.chunk_by_mut(|a, b| a.within == b.within) {
                let wide = wide_characters(self.text_of(item, spans[0].within.as_deref()));
                let in_units: Vec<usize> = wide.iter().enumerate().map(|(before, at)| at + before).collect();
                let offset = |unit| unit - in_units.partition_point(|&start| start + 1 < unit);
                spans.iter_mut().for_each(|span| convert(&mut span.ranges, offset));
            }
        } else if self.schema.offsets_in_doubt {
            let end = stated.iter().flat_map(|span| &span.ranges).map(|range| range.end).max();
            if units_differ(self.text_of(item, None), end.unwrap_or(0)) {
                item.spans_unreadable = true;
                item.problems.push(
                    "an emoji or rare character makes the offsets ambiguous: pass --offsets utf16 if the spans were \
                     made in doccano, or --offsets code-points if they were imported"
                        .into(),
                );
            }
        }
    }

    /// The spans with their offsets as the file counts them.
    pub(super) fn in_file_units(&self, mut spans: Vec<Span>, item: &Item) -> Vec<Span> {
        if self.schema.offsets == Some(OffsetUnit::Utf16) {
            for spans in spans.chunk_by_mut(|a, b| a.within == b.within) {
                let wide = wide_characters(self.text_of(item, Some(&spans[0].within)));
                let offset = |at: usize| at.saturating_add(wide.partition_point(|&start| start < at));
                spans.iter_mut().for_each(|span| convert(&mut span.ranges, offset));
            }
        }
        spans
    }
}
