//! A label on one or more ranges of a text.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::text::diff::Diff;
use crate::text::{CharRange, Offsets};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    #[default]
    File,
    Reviewer,
    /// Suggested by what curate learnt from other spans.
    Learned,
    /// Quoted by a language model.
    Llm,
    /// Read from a file of a model's output.
    Predictions,
}

impl Origin {
    pub fn is_model(self) -> bool {
        !matches!(self, Self::File | Self::Reviewer)
    }
}

/// All that one model found in one item, which may be nothing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Prediction {
    pub origin: Origin,
    pub spans: Vec<Span>,
    /// The model cannot say which fragments belong together, so each is a span.
    pub is_fragments: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Span {
    /// The name of the text it lies in.
    pub within: Arc<str>,
    pub ranges: Vec<CharRange>,
    pub label: String,
    /// The covered text, as its author saw it.
    pub quote: String,
    pub origin: Origin,
    /// An edit changed the covered text, so the span wants a second look.
    pub recheck: bool,
}

impl Span {
    /// What spans are called in a dataset that has no labels.
    pub const PLAIN_LABEL: &str = "marked";

    /// A span as a file states it. It is kept even if it does not fit: see [`Span::problem`].
    pub fn imported(
        within: Arc<str>,
        text: &Offsets,
        label: String,
        ranges: Vec<CharRange>,
        quote: Option<String>,
    ) -> Self {
        let quote = quote.or_else(|| text.quote(&ranges)).unwrap_or_default();
        Self { within, ranges, label, quote, origin: Origin::File, recheck: false }
    }

    /// A span the reviewer marks. Its fragments are sorted, and those that touch become one.
    pub fn marked(within: Arc<str>, text: &Offsets, label: String, mut ranges: Vec<CharRange>) -> Self {
        ranges.sort();
        ranges.dedup_by(|next, kept| {
            let touches = next.start <= kept.end;
            kept.end = if touches { kept.end.max(next.end) } else { kept.end };
            touches
        });
        Self { origin: Origin::Reviewer, ..Self::imported(within, text, label, ranges, None) }
    }

    /// Whether the two say the same thing, whoever said it.
    pub fn same_mark(&self, other: &Self) -> bool {
        (&self.within, &self.ranges, &self.label) == (&other.within, &other.ranges, &other.label)
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.within == other.within
            && self.ranges.iter().any(|own| other.ranges.iter().any(|range| range.overlaps(*own)))
    }

    /// Whether the two claim some of the same characters for one label.
    pub fn rivals(&self, other: &Self) -> bool {
        self.label == other.label && self.overlaps(other)
    }

    /// Whether the other is this span, or some of its fragments.
    pub fn includes(&self, other: &Self) -> bool {
        self.rivals(other) && other.ranges.iter().all(|range| self.ranges.contains(range))
    }

    /// From the first fragment's start to the last one's end.
    pub fn extent(&self) -> CharRange {
        let start = self.ranges.iter().map(|range| range.start).min().unwrap_or(0);
        CharRange { start, end: self.ranges.iter().map(|range| range.end).max().unwrap_or(0) }
    }

    /// `40–46, 53–56`
    pub fn place(&self) -> String {
        let ranges: Vec<String> = self.ranges.iter().map(|range| format!("{}–{}", range.start, range.end)).collect();
        ranges.join(", ")
    }

    pub fn problem(&self, text: &Offsets) -> Option<String> {
        let visible = |quote: &str| quote.replace("\\n", "").replace(char::is_whitespace, "");
        let fault = match text.quote(&self.ranges) {
            Some(covered) if covered == self.quote || visible(&covered) == visible(&self.quote) => return None,
            Some(covered) => format!("covers \"{covered}\" but quotes \"{}\"", self.quote),
            None if self.ranges.iter().any(|range| range.start > range.end) => "is reversed".into(),
            None if self.ranges.iter().any(|range| range.start == range.end) => "is empty".into(),
            None => format!("ends past the text's {} characters", text.char_count()),
        };
        Some(format!("span {} {fault}", self.place()))
    }

    /// The span after its text was rewritten; `None` if all that it covered is gone.
    /// One that never fitted has no place to move from, and stays as it is.
    pub fn followed(&self, diff: &Diff, old: &Offsets, new: &Offsets) -> Option<Self> {
        let Some(covered) = old.quote(&self.ranges).filter(|_| self.problem(old).is_none()) else {
            return Some(self.clone());
        };
        let follow = |&range: &CharRange| Some(new.chars(&diff.follow(&old.bytes(range)?)?));
        let ranges: Vec<CharRange> = self.ranges.iter().filter_map(follow).collect();
        let now_covered = new.quote(&ranges).filter(|_| !ranges.is_empty())?;
        Some(match now_covered == covered {
            true => Self { ranges, ..self.clone() },
            false => Self { ranges, quote: now_covered, recheck: true, ..self.clone() },
        })
    }

    /// The span in a text that may have changed unseen: where it was, or at its quote's only occurrence.
    pub fn relocated(&self, text: &Offsets) -> Option<Self> {
        if self.problem(text).is_none() {
            return Some(self.clone());
        }
        let mut found = text.text().match_indices(&self.quote);
        let (start, _) = found.next().filter(|_| found.next().is_none())?;
        Some(Self { ranges: vec![text.chars(&(start..start + self.quote.len()))], ..self.clone() })
    }
}
