//! brat's standoff files: `T1⇥SX 0 4;15 23⇥left arm pain`, among lines of other kinds that refer to such spans.

use crate::error::{Error, Result};
use crate::format::Value;
use crate::format::cell::{self, Stated};
use crate::text::{CharRange, Offsets, range_in};

pub struct Line<'a> {
    /// Without its line end.
    pub raw: &'a str,
    pub id: &'a str,
    /// `None` for a relation, an event, an attribute or a note.
    pub span: Option<Stated>,
}

impl Line<'_> {
    /// The ids that the line refers to, among other words.
    pub fn references(&self) -> impl Iterator<Item = &str> {
        let words = self.raw.split('\t').nth(1).unwrap_or("").split_whitespace();
        words.filter_map(|word| word.rsplit(':').next())
    }
}

/// The lines of an `.ann` file. `text` comes without the byte order mark that it may have had.
pub fn read<'a>(ann: &'a str, text: &str, had_mark: bool) -> Result<Vec<Line<'a>>> {
    let mut lines = Vec::new();
    for (index, raw) in ann.trim_start_matches('\u{feff}').split('\n').enumerate() {
        let raw = raw.trim_end_matches('\r');
        let Some(id) = raw.split_whitespace().next() else { continue };
        let fault = || {
            Error::new(format!("line {} of its .ann file is not a span", index + 1))
                .hint("write an id, a tab, a label with a start and an end, a tab and the text")
        };
        let span = id.starts_with('T').then(|| span(raw.trim_start()[id.len()..].trim_start()).ok_or_else(fault));
        lines.push(Line { raw, id, span: span.transpose()? });
    }
    if had_mark {
        uncount_mark(&mut lines, &Offsets::new(text));
    }
    Ok(lines)
}

fn span(stated: &str) -> Option<Stated> {
    let (place, quote) = stated.split_once('\t').map_or((stated, None), |(place, quote)| (place, Some(quote)));
    let (label, fragments) = place.split_once(' ')?;
    let ranges = cell::read_fragments(fragments).ok().filter(|ranges| !ranges.is_empty())?;
    let quote = quote.filter(|quote| !quote.is_empty()).map(str::to_owned);
    Some(Stated { within: None, label: Some(label.into()), ranges, quote })
}

/// brat counts a byte order mark as a character and scripts often do not. The quotes tell which wrote the file.
fn uncount_mark(lines: &mut [Line], text: &Offsets) {
    let moved = |span: &Stated, by: usize| -> Vec<CharRange> {
        span.ranges.iter().map(|range| (range.start.saturating_sub(by), range.end.saturating_sub(by)).into()).collect()
    };
    let spans = || lines.iter().filter_map(|line| line.span.as_ref());
    let fitting = |by| spans().filter(|span| text.quote(&moved(span, by)) == span.quote).count();
    if fitting(1) >= fitting(0) {
        for span in lines.iter_mut().filter_map(|line| line.span.as_mut()) {
            span.ranges = moved(span, 1);
            span.quote = span.quote.as_ref().map(|quote| quote.trim_start_matches('\u{feff}').into());
        }
    }
}

pub(in crate::format) fn span_list(lines: &[Line]) -> Value<'static> {
    super::span_list(lines.iter().filter_map(|line| line.span.as_ref()))
}

/// A line cannot quote a line break, so a range across lines becomes a trimmed fragment on each.
pub fn fragments(text: &Offsets, ranges: &[CharRange]) -> Vec<CharRange> {
    let is_break = |c| matches!(c, '\n'..='\r' | '\x1c'..='\x1e' | '\u{85}' | '\u{2028}' | '\u{2029}');
    let mut fragments = Vec::new();
    for covered in ranges.iter().filter_map(|&range| text.bytes(range)).map(|bytes| &text.text()[bytes]) {
        let parts = match covered.contains(is_break) {
            true => covered.split(is_break).map(str::trim).filter(|part| !part.is_empty()).collect(),
            false => vec![covered],
        };
        fragments.extend(parts.into_iter().map(|part| text.chars(&range_in(text.text(), part))));
    }
    fragments
}

pub fn span_line(id: &str, label: &str, ranges: &[CharRange], quote: &str) -> String {
    format!("{id}\t{label} {}\t{quote}", cell::write_fragments(ranges))
}
