//! Ruling rows out from their raw bytes, which is many times faster than decoding them.
//!
//! Raw bytes differ from text wherever a format escapes something. So the needle is a stretch of the
//! pattern that every match must contain and that no format escapes.

use memchr::memmem::Finder;
use regex::bytes::Regex;
use regex_syntax::hir::{Class, Hir, HirKind};

#[derive(Clone, Debug)]
pub struct Needle {
    regex: Regex,
    unicode_escape: Box<Finder<'static>>,
    /// The needle's characters in UTF-16, as JSON may write any of them as `\uXXXX`.
    units: Vec<u16>,
}

impl PartialEq for Needle {
    fn eq(&self, other: &Self) -> bool {
        self.regex.as_str() == other.regex.as_str()
    }
}

impl Needle {
    pub fn for_pattern(pattern: &str) -> Option<Self> {
        let (_, required) = required(&regex_syntax::parse(pattern).ok()?)?;
        Some(Self {
            regex: Regex::new(&required.to_string()).ok()?,
            unicode_escape: Box::new(Finder::new(b"\\u")),
            units: characters(&required).encode_utf16().collect(),
        })
    }

    pub fn rules_out(&self, raw: &[u8]) -> bool {
        let unit = |at: usize| u16::from_str_radix(str::from_utf8(raw.get(at + 2..at + 6)?).ok()?, 16).ok();
        let mut escaped = self.unicode_escape.find_iter(raw).filter_map(unit);
        !self.regex.is_match(raw) && !escaped.any(|unit| self.units.contains(&unit))
    }
}

fn characters(needle: &Hir) -> String {
    match needle.kind() {
        HirKind::Literal(literal) => String::from_utf8_lossy(&literal.0).into_owned(),
        HirKind::Class(Class::Unicode(class)) => class.iter().flat_map(|range| range.start()..=range.end()).collect(),
        other => other.subs().iter().map(characters).collect(),
    }
}

/// Brackets are here because a tool call is shown with some that its JSON lacks. The last few are Python's escapes.
fn is_written_as_is(c: char) -> bool {
    !c.is_control() && !"\"\\/()[]'\u{a0}\u{ad}".contains(c) && c.len_utf16() == 1
}

/// The longest stretch that any match contains, and its length.
fn required(pattern: &Hir) -> Option<(usize, Hir)> {
    match pattern.kind() {
        HirKind::Capture(group) => required(&group.sub),
        HirKind::Repetition(repeat) if repeat.min > 0 => required(&repeat.sub),
        HirKind::Alternation(branches) => {
            let (lengths, needles): (Vec<usize>, Vec<Hir>) = branches.iter().map(required).collect::<Option<_>>()?;
            Some((lengths.into_iter().min()?, Hir::alternation(needles)))
        }
        HirKind::Concat(parts) => {
            let nested = parts.iter().filter(|part| !matches!(part.kind(), HirKind::Literal(_) | HirKind::Class(_)));
            nested.filter_map(required).chain(longest_run(parts)).max_by_key(|(length, _)| *length)
        }
        _ => longest_run(std::slice::from_ref(pattern)),
    }
}

fn longest_run(parts: &[Hir]) -> Option<(usize, Hir)> {
    let characters = parts.iter().flat_map(|part| match part.kind() {
        HirKind::Literal(literal) => {
            let each = |c: char| is_written_as_is(c).then(|| Hir::literal(c.to_string().into_bytes()));
            String::from_utf8_lossy(&literal.0).chars().map(each).collect()
        }
        // A letter in any case is a class of two or three characters.
        HirKind::Class(Class::Unicode(class)) => {
            let mut members = class.iter().flat_map(|range| range.start()..=range.end());
            vec![(members.by_ref().take(4).all(is_written_as_is) && members.next().is_none()).then(|| part.clone())]
        }
        _ => vec![None],
    });
    let characters: Vec<Option<Hir>> = characters.collect();
    let run = characters.split(Option::is_none).max_by_key(|run| run.len()).filter(|run| !run.is_empty())?;
    Some((run.len(), Hir::concat(run.iter().flatten().cloned().collect())))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::format::{delimited::Dialect, json};
    use proptest::prelude::*;

    #[test]
    fn a_row_without_the_longest_word_is_ruled_out() {
        let needle = Needle::for_pattern(r"(?i)the\s+function").unwrap();
        assert!(needle.rules_out(b"the form"));
        assert!(!needle.rules_out(br"The\nFUNCTION"));
    }

    proptest! {
        #[test]
        fn never_rules_out_a_match(
            pattern in r#"(\(\?i\))?([abé"/ ]|\\s|\\\\|\.|\[ab\]|\(a\|bb\)|b\+|a\*|\||\\n|\\b){1,5}"#,
            text in "[abABé\"/ \n\\\\]{0,10}",
        ) {
            if let Some(needle) = Needle::for_pattern(&pattern)
                && regex::Regex::new(&pattern).unwrap().is_match(&text)
            {
                let ascii_json = json::quote(&text).replace('é', "\\u00e9").replace('/', "\\/").replace('B', "\\u0042");
                for raw in [&json::quote(&text), &ascii_json, &*Dialect::new(b',').escape(&text)] {
                    prop_assert!(!needle.rules_out(raw.as_bytes()), "{raw}");
                }
            }
        }
    }
}
