//! The identifiers that a review has redacted, and finding them again however they are spaced.

use std::collections::BTreeMap;
use std::ops::Bound;

use serde::{Deserialize, Serialize};

use crate::text::ByteRange;
use crate::text::unescaped::Unescaped;

/// Bytes between two parts of one identifier, as in `555 ) 123`.
const WIDEST_GAP: usize = 5;
/// A number this long is the same number whatever stands between its digits. A shorter one may be `120/80`.
const UNMISTAKABLE_DIGITS: usize = 9;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum IdentifierKind {
    Email,
    Phone,
    Nhs,
    Ssn,
    Record,
    Birth,
}

impl IdentifierKind {
    pub fn name(self) -> &'static str {
        ["email address", "phone number", "NHS number", "SSN", "record number", "birth date"][self as usize]
    }

    pub const ALL: [Self; 6] = [Self::Email, Self::Phone, Self::Nhs, Self::Ssn, Self::Record, Self::Birth];

    /// How many placeholders of this kind a text has.
    pub fn count_in(self, text: &str) -> usize {
        text.matches(&format!("[{}]", self.placeholder())).count()
    }

    pub fn placeholder(self) -> &'static str {
        ["EMAIL", "PHONE", "NHS", "SSN", "MRN", "DOB"][self as usize]
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Identifier {
    pub kind: IdentifierKind,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placeholder {
    /// `[MRN]`
    Plain,
    /// `[MRN-3]`, for ids and keys, which must stay distinct.
    Numbered,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Redactions {
    /// By [`spelling`], each with its number.
    known: BTreeMap<String, (IdentifierKind, usize)>,
    highest: usize,
    /// Those that a second reviewer added too, and how often, so that one undo does not bring them back.
    repeats: BTreeMap<String, usize>,
}

impl Redactions {
    pub fn is_empty(&self) -> bool {
        self.known.is_empty()
    }

    /// Whether it is new.
    pub fn add(&mut self, identifier: &Identifier) -> bool {
        let key = spelling(&identifier.text);
        let is_new = !key.is_empty() && !self.known.contains_key(&key);
        if is_new {
            self.highest += 1;
            self.known.insert(key, (identifier.kind, self.highest));
        }
        is_new
    }

    /// Adds it, so that it takes one more [`Redactions::remove`] to go.
    pub(super) fn hold(&mut self, identifier: &Identifier) {
        if !self.add(identifier) {
            let key = spelling(&identifier.text);
            *self.repeats.entry(key).or_default() += 1;
        }
    }

    /// In the order that they were added.
    pub fn identifiers(&self) -> Vec<Identifier> {
        let mut known = Vec::from_iter(&self.known);
        known.sort_by_key(|(_, (_, number))| number);
        known.into_iter().map(|(text, &(kind, _))| Identifier { kind, text: text.clone() }).collect()
    }

    pub fn remove(&mut self, identifier: &Identifier) {
        let key = spelling(&identifier.text);
        if let Some(count) = self.repeats.remove(&key) {
            self.repeats.extend((count > 1).then_some((key, count - 1)));
        } else if self.known.remove(&key).is_some_and(|(_, number)| number == self.highest) {
            self.highest = self.known.values().map(|&(_, number)| number).max().unwrap_or(0);
        }
    }

    /// Where the text holds a redacted identifier, in order, and what is to stand there.
    pub fn find(&self, text: &str, placeholder: Placeholder) -> Vec<(ByteRange, String)> {
        if self.is_empty() {
            return Vec::new();
        }
        let unescaped = Unescaped::new(text);
        let text = &*unescaped.text;
        let parts = parts(text);
        let (mut found, mut first, mut buffers) = (Vec::new(), 0, Default::default());
        while first < parts.len() {
            let Some((count, (kind, number))) = self.longest(text, &parts[first..], &mut buffers) else {
                first += 1;
                continue;
            };
            let range = parts[first].start..parts[first + count - 1].end;
            let (range, standing) = match placeholder {
                Placeholder::Plain => (with_opening(text, range, kind), format!("[{}]", kind.placeholder())),
                Placeholder::Numbered => (range, format!("[{}-{number}]", kind.placeholder())),
            };
            found.push((unescaped.written(range), standing));
            first += count;
        }
        found
    }

    /// How many of these parts make the longest identifier that starts with the first.
    fn longest(
        &self,
        text: &str,
        parts: &[ByteRange],
        (spelled, digits): &mut (String, String),
    ) -> Option<(usize, (IdentifierKind, usize))> {
        let before = &text.as_bytes()[..parts[0].start];
        let is_fraction = matches!(before, [.., b'0'..=b'9', b'.']);
        let is_numbering = matches!(before, [.., b'A'..=b'Z', b'-']) && text[parts[0].end..].starts_with(']');
        let (mut longest, mut is_number) = (None, true);
        spelled.clear();
        digits.clear();
        for (position, part) in parts.iter().enumerate() {
            let gap = &text[position.checked_sub(1).map_or(part.start, |last| parts[last].end)..part.start];
            let part = &text[part.clone()];
            spell(spelled, gap, part);
            is_number &= gap.len() <= WIDEST_GAP && is_digits(part) && gap.chars().all(parts_digits);
            digits.push_str(if is_number { part } else { "" });
            let keys = [Some(&*spelled), (is_number && position > 0).then_some(&*digits)];
            let mut may_go_on = false;
            for key in keys.into_iter().flatten() {
                let next = self.known.range::<str, _>((Bound::Included(key.as_str()), Bound::Unbounded)).next();
                let Some((known, entry)) = next.filter(|(known, _)| known.starts_with(key)) else { continue };
                may_go_on = true;
                let is_sure = key.len() >= UNMISTAKABLE_DIGITS
                    || (key == spelled && !((is_fraction || is_numbering) && position == 0));
                if known == key && is_sure {
                    longest = Some((position + 1, *entry));
                }
            }
            if !may_go_on {
                break;
            }
        }
        longest
    }
}

/// The runs of letters and the runs of digits. Unspaced scripts separate them, as spaces do.
fn parts(text: &str) -> Vec<ByteRange> {
    let (mut parts, mut last) = (Vec::<ByteRange>::new(), None);
    for (at, c) in text.char_indices() {
        let class = (c.is_alphanumeric() && c < '\u{e00}').then(|| c.is_ascii_digit());
        match parts.last_mut() {
            _ if class.is_none() => {}
            Some(part) if class == last => part.end = at + c.len_utf8(),
            _ => parts.push(at..at + c.len_utf8()),
        }
        last = class;
    }
    parts
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

fn parts_digits(c: char) -> bool {
    c.is_whitespace() || "-.()‐‑–".contains(c)
}

/// Appends a part. Case is left out, and so are spaces around punctuation, which tokenizers add.
fn spell(spelled: &mut String, gap: &str, part: &str) {
    spelled.push_str(if !gap.is_empty() && gap.trim().is_empty() { " " } else { gap.trim() });
    spelled.extend(part.chars().flat_map(char::to_lowercase));
}

/// What the ways of writing one identifier have in common.
fn spelling(written: &str) -> String {
    let text = &*Unescaped::new(written).text;
    let digits: String = text.chars().filter(|&c| !parts_digits(c) && c != '+').collect();
    if digits.len() >= UNMISTAKABLE_DIGITS && is_digits(&digits) {
        return digits;
    }
    let (mut spelled, mut end) = (String::new(), None);
    for part in parts(text) {
        spell(&mut spelled, &text[end.unwrap_or(part.start)..part.start], &text[part.clone()]);
        end = Some(part.end);
    }
    spelled
}

/// A phone number takes along its `+`, and a bracket that closes inside it.
fn with_opening(text: &str, mut range: ByteRange, kind: IdentifierKind) -> ByteRange {
    let inside = &text[range.clone()];
    let is_open = inside.matches(')').count() > inside.matches('(').count();
    if kind == IdentifierKind::Phone && text[..range.start].ends_with('+') {
        range.start -= 1;
    }
    if let Some(before) = text[..range.start].trim_end_matches(' ').strip_suffix('(').filter(|_| is_open) {
        range.start = before.len();
    }
    range
}
