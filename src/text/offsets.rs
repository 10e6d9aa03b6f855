//! Files count code points; slicing needs bytes. Two types keep them apart.

use serde::{Deserialize, Serialize};

pub type ByteRange = std::ops::Range<usize>;

/// Code points, end exclusive, as a Python slice. One read from a file may not fit its text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "(usize, usize)", into = "(usize, usize)")]
pub struct CharRange {
    pub start: usize,
    pub end: usize,
}

impl CharRange {
    pub fn overlaps(self, other: Self) -> bool {
        self.start < other.end && other.start < self.end
    }
}

impl From<(usize, usize)> for CharRange {
    fn from((start, end): (usize, usize)) -> Self {
        Self { start, end }
    }
}

impl From<CharRange> for (usize, usize) {
    fn from(range: CharRange) -> Self {
        (range.start, range.end)
    }
}

/// Where `part`, a slice of `whole`, lies in it.
pub fn range_in(whole: &str, part: &str) -> ByteRange {
    let start = part.as_ptr() as usize - whole.as_ptr() as usize;
    start..start + part.len()
}

/// The text with each range replaced. The ranges do not overlap.
pub fn splice(text: &str, mut edits: Vec<(ByteRange, String)>) -> String {
    edits.sort_by_key(|(range, _)| (range.start, range.end));
    let mut spliced = String::with_capacity(text.len());
    let mut at = 0;
    for (range, replacement) in edits {
        spliced += &text[at..range.start];
        spliced += &replacement;
        at = range.end;
    }
    spliced + &text[at..]
}

/// Converts between bytes and code points in one text.
pub struct Offsets<'t> {
    text: &'t str,
    /// Where each code point starts, then the length. Empty for ASCII, where the two agree.
    starts: Vec<usize>,
}

impl<'t> Offsets<'t> {
    pub fn new(text: &'t str) -> Self {
        let starts = match text.is_ascii() {
            true => Vec::new(),
            false => text.char_indices().map(|(at, _)| at).chain([text.len()]).collect(),
        };
        Self { text, starts }
    }

    pub fn text(&self) -> &'t str {
        self.text
    }

    pub fn char_count(&self) -> usize {
        self.starts.len().checked_sub(1).unwrap_or(self.text.len())
    }

    /// `None` when the range is empty, reversed or past the end.
    pub fn bytes(&self, range: CharRange) -> Option<ByteRange> {
        Some(self.byte(range.start)?..self.byte(range.end)?).filter(|bytes| !bytes.is_empty())
    }

    /// `None` past the end.
    pub fn byte(&self, at: usize) -> Option<usize> {
        (at <= self.char_count()).then(|| self.starts.get(at).copied().unwrap_or(at))
    }

    pub fn chars(&self, range: &ByteRange) -> CharRange {
        let char_at = |at: usize| match self.starts.is_empty() {
            true => at,
            false => self.starts.partition_point(|&start| start < at),
        };
        CharRange { start: char_at(range.start), end: char_at(range.end) }
    }

    /// The covered text, fragments joined by a space. `None` if any does not fit.
    pub fn quote(&self, ranges: &[CharRange]) -> Option<String> {
        let fragments: Option<Vec<&str>> = ranges.iter().map(|&range| Some(&self.text[self.bytes(range)?])).collect();
        Some(fragments?.join(" "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_emoji_is_one_code_point() {
        let offsets = Offsets::new("🤒 has fever");
        assert_eq!(offsets.chars(&(9..14)), (6, 11).into());
        assert_eq!(offsets.quote(&[(6, 11).into()]).as_deref(), Some("fever"));
    }

    #[test]
    fn ranges_that_do_not_fit_have_no_bytes() {
        for text in ["abc", "åbc"] {
            for range in [(2, 4), (2, 1), (1, 1)] {
                assert_eq!(Offsets::new(text).bytes(range.into()), None);
            }
        }
    }
}
