//! Tokens for the formats that tag them: cut at spaces, at punctuation around a word, and at the edges of spans.

use std::ops::Range;

use super::ByteRange;
use super::words::{is_ideograph, pieces};

/// `aspirin-81` and `3.5` are one token each, and `(fever).` is four. A placeholder such as `[PHONE]` is one.
pub fn split(text: &str) -> Vec<ByteRange> {
    let pieces = pieces(text);
    let first_char = |piece: &ByteRange| text[piece.clone()].chars().next().unwrap_or(' ');
    let is_word = |piece: &ByteRange| first_char(piece).is_alphanumeric() && !is_ideograph(first_char(piece));
    let mut tokens: Vec<ByteRange> = Vec::new();
    let mut rest = &pieces[..];
    while let [first, ..] = rest {
        let is_placeholder = matches!(rest, [open, word, close, ..] if first_char(open) == '['
            && first_char(close) == ']'
            && text[word.clone()].bytes().all(|byte| byte.is_ascii_uppercase()));
        let mut length = if is_placeholder { 3 } else { 1 };
        while is_word(first)
            && let [link, word, ..] = &rest[length..]
            && "-./'’_:,@".contains(first_char(link))
            && is_word(word)
        {
            length += 2;
        }
        let token = first.start..rest[length - 1].end;
        let blank = text[token.clone()].len() - text[token.clone()].trim_start().len();
        tokens.extend(Some(token.start + blank..token.end).filter(|token| !token.is_empty()));
        rest = &rest[length..];
    }
    tokens
}

/// The `known` tokens, which are in order, and those of the text between them.
pub fn around(text: &str, known: impl IntoIterator<Item = ByteRange>) -> Vec<ByteRange> {
    let (mut tokens, mut at) = (Vec::new(), 0);
    for token in known.into_iter().chain(std::iter::once(text.len()..text.len())) {
        if token.start >= at {
            tokens.extend(split(&text[at..token.start]).into_iter().map(|found| at + found.start..at + found.end));
            at = token.end;
            tokens.extend(Some(token).filter(|token| !token.is_empty()));
        }
    }
    tokens
}

/// The tokens, split wherever a span starts or ends inside one.
pub fn cut(tokens: Vec<ByteRange>, spans: impl IntoIterator<Item = ByteRange>) -> Vec<ByteRange> {
    let edges: std::collections::BTreeSet<usize> = spans.into_iter().flat_map(|span| [span.start, span.end]).collect();
    let mut cut = Vec::with_capacity(tokens.len());
    for ByteRange { mut start, end } in tokens {
        for &edge in edges.range(start + 1..end).chain([&end]) {
            cut.push(start..edge);
            start = edge;
        }
    }
    cut
}

/// The positions of the tokens that a span touches.
pub fn covered(tokens: &[ByteRange], span: &ByteRange) -> Range<usize> {
    tokens.partition_point(|token| token.end <= span.start)..tokens.partition_point(|token| token.start < span.end)
}
