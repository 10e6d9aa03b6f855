//! One text as one answer has it: its edits as a word diff, and its spans in place.

use std::collections::BTreeSet;

use crate::model::{Item, Span, Text};
use crate::text::diff::{Diff, Interleaved};
use crate::text::{ByteRange, Offsets};
use crate::tui::pane::Ink;

/// A span's label, text and place in the file's text, which are the same however the rest was edited.
type Mark = (String, String, Vec<(usize, usize)>);

pub struct Passage<'i> {
    diff: Interleaved,
    is_removed: bool,
    spans: Vec<(&'i Span, Vec<ByteRange>)>,
}

impl<'i> Passage<'i> {
    pub fn new(item: &'i Item, text: &Text) -> Self {
        let diff = match &text.original {
            Some(original) => Diff::new(original, &text.text).interleaved(),
            None => Interleaved { text: text.text.clone(), ..Interleaved::default() },
        };
        let shown = |at: usize, is_start: bool| {
            let passes = |cut: &ByteRange, at: usize| cut.start < at || (is_start && cut.start == at);
            diff.removed.iter().fold(at, |at, cut| if passes(cut, at) { at + cut.len() } else { at })
        };
        let offsets = Offsets::new(&text.text);
        let place = |span: &Span| {
            let fragments = span.ranges.iter().filter_map(|&range| offsets.bytes(range));
            Vec::from_iter(fragments.map(|bytes| shown(bytes.start, true)..shown(bytes.end, false)))
        };
        let mut spans =
            Vec::from_iter(item.spans.iter().filter(|span| span.within == text.name).map(|span| (span, place(span))));
        spans.sort_by_key(|(span, _)| span.extent());
        Self { diff, is_removed: text.removed, spans }
    }

    pub fn content(&self) -> &str {
        &self.diff.text
    }

    fn mark(&self, (span, fragments): &(&Span, Vec<ByteRange>)) -> Mark {
        let in_file =
            |at: usize| at - self.diff.added.iter().map(|new| at.clamp(new.start, new.end) - new.start).sum::<usize>();
        let fragments = fragments.iter().map(|bytes| (in_file(bytes.start), in_file(bytes.end)));
        (span.label.clone(), span.quote.clone(), fragments.collect())
    }

    /// Its spans that some of the other versions lack.
    pub fn lone_spans(&self, all: &[Self]) -> Vec<&'i Span> {
        let marks =
            Vec::from_iter(all.iter().map(|one| BTreeSet::from_iter(one.spans.iter().map(|span| one.mark(span)))));
        let is_lone = |span: &&(&Span, _)| {
            let own = self.mark(span);
            marks.iter().any(|marks| !marks.contains(&own))
        };
        self.spans.iter().filter(is_lone).map(|(span, _)| *span).collect()
    }

    /// Later ones lie over earlier ones.
    pub fn inks(&self, lone: &[&Span], ink_of: impl Fn(&Span) -> Ink) -> Vec<(ByteRange, Ink)> {
        let Interleaved { text, removed, added } = &self.diff;
        if self.is_removed {
            return vec![(0..text.len(), Ink::Removed)];
        }
        let inked = |ranges: &[ByteRange], ink| Vec::from_iter(ranges.iter().map(|range| (range.clone(), ink)));
        let (lone, common): (Vec<_>, Vec<_>) = self.spans.iter().partition(|(span, _)| lone.contains(span));
        let common = common.into_iter().flat_map(|(_, fragments)| inked(fragments, Ink::OtherSpan));
        let lone = lone.into_iter().flat_map(|(span, fragments)| inked(fragments, ink_of(span)));
        common.chain(inked(added, Ink::Added)).chain(lone).chain(inked(removed, Ink::Removed)).collect()
    }

    /// Where each of the file's own lines starts, after the first. Every version has them all, so they line up.
    pub fn line_starts(&self) -> Vec<usize> {
        let ends = self.diff.text.match_indices('\n').map(|(at, _)| at);
        ends.filter(|at| !self.diff.added.iter().any(|new| new.contains(at))).map(|at| at + 1).collect()
    }
}
