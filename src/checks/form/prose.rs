//! Telling a response's sentences from its code, tables, list markers and references.

use super::{Pattern, compile};
use crate::text::words::{is_ideograph, words};

pub const STOPS: [char; 6] = ['.', '!', '?', '。', '！', '？'];

static CODE: Pattern =
    Pattern::new(|| compile(r"[{}|\\=]|</?[a-zA-Z][^>]*>|[a-z]\([a-z)\x22']|^(?:    |\t|//|#!|\$ )"));
static LIST_MARKER: Pattern = Pattern::new(|| compile(r"^\s*(?:[-*•+–]\s|[0-9]{1,3}(?:[.)]\s|、)|[a-zA-Z][.)]\s)\s*"));
static REFERENCES: Pattern = Pattern::new(|| {
    compile(r"(?i)(?:references?|références?|sources?|参考资料)\s*[:：](?:\s*[-*]?\s*https?://\S+)+\s*$")
});

pub struct Line<'t> {
    /// Where `text` starts in the whole.
    pub start: usize,
    /// Without its list marker and the space around it.
    pub text: &'t str,
    pub is_listed: bool,
    pub is_code: bool,
}

/// How many marks open or close a block of code.
pub fn fences(text: &str) -> usize {
    if text.contains('`') { text.matches("```").count() } else { 0 }
}

pub fn is_fence(line: &str) -> bool {
    fences(line) % 2 == 1
}

/// The lines that are not blank.
pub fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let (mut end, mut is_fenced) = (0, false);
    text.split_inclusive('\n').filter_map(move |line| {
        end += line.len();
        let is_fence = is_fence(line);
        is_fenced ^= is_fence;
        let marker = LIST_MARKER.find(line).map_or(0, |marker| marker.end());
        let rest = line[marker..].trim_start();
        (!line.trim().is_empty()).then(|| Line {
            start: end - rest.len(),
            text: rest.trim_end(),
            is_listed: marker > 0,
            is_code: is_fenced || is_fence || CODE.is_match(&line[marker..]),
        })
    })
}

/// The text before any closing list of links, which generators add to whatever the model wrote.
pub fn without_references(text: &str) -> &str {
    text[..REFERENCES.find(text).map_or(text.len(), |found| found.start())].trim_end()
}

/// In words. Two ideographs say about as much as one word.
pub fn length(text: &str) -> usize {
    words(text).map(|word| if text[word].starts_with(is_ideograph) { 1 } else { 2 }).sum::<usize>() / 2
}
