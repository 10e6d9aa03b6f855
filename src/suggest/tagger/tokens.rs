//! A text as the learner sees it: words and signs, each reduced to a few hashes.

use std::ops::Range;

use crate::hash;
use crate::text::{CharRange, words};

/// Stands for a word, a phrase, a label or a feature.
pub type Key = u64;

/// Positions in a list of tokens.
pub type Run = Range<usize>;

pub fn key(text: &str) -> Key {
    hash::bytes(text.as_bytes())
}

/// One key for two, in order.
pub fn join(a: Key, b: Key) -> Key {
    let mixed = (a.rotate_left(23) ^ b).wrapping_add(a).wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    mixed ^ (mixed >> 29)
}

/// Capitals up to this long are an acronym, and so another word: `AS` is not `as`.
const ACRONYM_LETTERS: usize = 3;

pub struct Token<'a> {
    pub text: &'a str,
    pub lower: String,
    pub chars: CharRange,
    pub word: Key,
    /// `Xx` for `Fever`, `Xd` for `BRCA1`.
    pub shape: Key,
    pub is_word: bool,
    pub gap: Gap,
}

/// What stands between a token and the one before.
#[derive(Clone, Copy, PartialEq)]
pub enum Gap {
    None,
    Space,
    Line,
}

pub fn tokens(text: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let (mut at, mut gap) = (0, Gap::Line);
    for piece in words::pieces(text) {
        let text = &text[piece];
        let chars = CharRange { start: at, end: at + text.chars().count() };
        at = chars.end;
        if text.trim().is_empty() {
            gap = if gap == Gap::Line || text.contains('\n') { Gap::Line } else { Gap::Space };
            continue;
        }
        let lower = text.to_lowercase();
        let is_acronym = text.chars().count() <= ACRONYM_LETTERS && text.chars().all(char::is_uppercase);
        let word = key(if is_acronym { text } else { &lower });
        let is_word = text.starts_with(char::is_alphanumeric);
        tokens.push(Token { text, lower, chars, word, shape: shape(text), is_word, gap });
        gap = Gap::None;
    }
    tokens
}

fn shape(text: &str) -> Key {
    let kinds = text.chars().map(|c| match c {
        _ if c.is_uppercase() => 'X',
        _ if c.is_numeric() => 'd',
        _ if c.is_alphabetic() => 'x',
        _ => c,
    });
    kinds.fold((0, ' '), |(shape, last), kind| (if kind == last { shape } else { join(shape, kind.into()) }, kind)).0
}

/// A phrase's key with one more token. Hyphens are passed over, so `17-year` is `17 year`.
pub fn extended(phrase: Key, token: &Token) -> Key {
    if token.text == "-" { phrase } else { join(phrase, token.word) }
}

pub fn phrase(scope: Key, tokens: &[Token]) -> Key {
    tokens.iter().fold(scope, extended)
}

/// The tokens of which a range covers at least half.
pub fn covered(tokens: &[Token], range: CharRange) -> Option<Run> {
    let middle_twice = |token: &Token| token.chars.start + token.chars.end;
    let start = tokens.partition_point(|token| middle_twice(token) < range.start.saturating_mul(2));
    let end = tokens.partition_point(|token| middle_twice(token) <= range.end.saturating_mul(2));
    (start < end && range.start < range.end).then_some(start..end)
}

/// Keeps each item that overlaps none kept before it.
pub fn keep_disjoint<T>(items: &mut Vec<T>, token_count: usize, run: impl Fn(&T) -> Run) {
    let mut taken = vec![false; token_count];
    items.retain(|item| {
        let place = &mut taken[run(item)];
        let is_free = !place.contains(&true);
        if is_free {
            place.fill(true);
        }
        is_free
    });
}
