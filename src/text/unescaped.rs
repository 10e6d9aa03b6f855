//! Searching a text that may be JSON or a Python literal, in which `\n` does not start a word and `\u00e9` is a letter.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::ByteRange;

/// Escaped letters are decoded, and other escapes blanked.
pub struct Unescaped<'t> {
    pub text: Cow<'t, str>,
    /// Where each decoded letter ends, and how many bytes have been saved by then.
    saved: Vec<(usize, usize)>,
}

impl<'t> Unescaped<'t> {
    pub fn new(written: &'t str) -> Self {
        static ESCAPE: LazyLock<Option<Regex>> =
            LazyLock::new(|| Regex::new(r"\\(?:[nrt\\/]|x[0-9a-f]{2}|u[0-9a-fA-F]{4}|U[0-9a-f]{8})").ok());
        let (mut saved, mut total) = (Vec::new(), 0);
        let decode = |found: &Captures| {
            let escape = found.get_match();
            let unit = u32::from_str_radix(&escape.as_str()[2..], 16).ok().and_then(char::from_u32);
            match unit.filter(|letter| !letter.is_ascii() && letter.is_alphabetic()) {
                Some(letter) => {
                    total += escape.len() - letter.len_utf8();
                    saved.push((escape.end() - total, total));
                    letter.to_string()
                }
                None if escape.as_str() == r"\/" => " /".to_owned(),
                None => " ".repeat(escape.len()),
            }
        };
        let text = ESCAPE.as_ref().map_or(written.into(), |escape| escape.replace_all(written, decode));
        Self { text, saved }
    }

    /// Where a range of [`Self::text`] is written.
    pub fn written(&self, range: ByteRange) -> ByteRange {
        let place = |at: usize| {
            at + self.saved[..self.saved.partition_point(|(end, _)| *end <= at)].last().map_or(0, |last| last.1)
        };
        place(range.start)..place(range.end)
    }
}
