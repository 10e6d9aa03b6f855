//! How a JSON file lays out its rows, and where each one ends.

use memchr::memchr2;

use super::Members;
use crate::error::Error;
use crate::format::scan::Scan;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Lines,
    Array,
    /// Objects one after another, each on as many lines as it likes.
    Stream,
}

impl Shape {
    /// The shape of a file that starts with these bytes and where its rows begin, if it is JSON.
    pub(in crate::format) fn sniff(head: &[u8], start: usize) -> Option<(Self, usize)> {
        let first = skip_space(head, start);
        match head.get(first)? {
            b'[' => matches!(head.get(skip_space(head, first + 1)), Some(b'{' | b']' | b'[' | b'"') | None)
                .then_some((Self::Array, first + 1)),
            b'{' => {
                let line =
                    &head[first..memchr2(b'\n', b'\r', &head[first..]).map_or(head.len(), |found| first + found)];
                let is_stream = match value_end(line, 0) {
                    Some(end) => skip_space(line, end) < line.len(),
                    // A broken first line is followed by another object; an indented one is not.
                    None => head.get(skip_space(head, first + line.len())).is_some_and(|&next| next != b'{'),
                };
                Some((if is_stream { Self::Stream } else { Self::Lines }, start))
            }
            _ => is_mostly_objects(&head[first..]).then_some((Self::Lines, start)),
        }
    }

    pub(in crate::format) fn next_row(self, bytes: &[u8], from: usize, at_end: bool) -> Scan {
        let is_between = |byte: &&u8| match self {
            Self::Lines => byte.is_ascii_whitespace(),
            Self::Stream => byte.is_ascii_whitespace() || **byte == b',',
            Self::Array => byte.is_ascii_whitespace() || matches!(byte, b',' | b']'),
        };
        let start = from + bytes[from..].iter().take_while(is_between).count();
        let end = match self {
            _ if start == bytes.len() => return Scan::Incomplete(start),
            Self::Lines => {
                memchr2(b'\n', b'\r', &bytes[start..]).map(|found| start + found).or(at_end.then_some(bytes.len()))
            }
            Self::Array | Self::Stream => value_end(bytes, start),
        };
        match end {
            Some(end) => Scan::Row(start..end),
            None if at_end => Scan::Broken(start, unclosed("this value")),
            None => Scan::Incomplete(start),
        }
    }
}

/// JSON Lines under a stray first line, which must be one unreadable row and not a CSV header.
fn is_mostly_objects(head: &[u8]) -> bool {
    let lines = || head.split(|&byte| byte == b'\n').filter(|line| !line.trim_ascii().is_empty()).take(8);
    let is_object = |line: &&[u8]| serde_json::from_slice::<Members>(line).is_ok_and(|members| !members.0.is_empty());
    lines().filter(is_object).count() * 2 > lines().count()
}

pub(in crate::format) fn unclosed(what: &str) -> Error {
    Error::new(format!("{what} never closes"))
        .hint("the file may be cut short; else look for a missing quote or bracket")
}

pub(super) fn skip_space(bytes: &[u8], from: usize) -> usize {
    bytes.len() - bytes[from..].trim_ascii_start().len()
}

/// Matches quotes and brackets only, so that one bad value does not hide the rows after it.
fn value_end(bytes: &[u8], start: usize) -> Option<usize> {
    let (mut at, mut depth) = (start, 0usize);
    loop {
        match *bytes.get(at)? {
            b'"' => loop {
                at += 1 + memchr2(b'"', b'\\', bytes.get(at + 1..)?)?;
                match bytes[at] {
                    b'"' => break,
                    _ => at += 1,
                }
            },
            b',' | b']' | b'\n' if depth == 0 && at > start => return Some(at),
            b'{' | b'[' => depth += 1,
            b'}' | b']' if depth <= 1 => return Some(at + 1),
            b'}' | b']' => depth -= 1,
            _ => {}
        }
        at += 1;
    }
}
