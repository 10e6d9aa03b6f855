//! An example with its marks moved onto tokens.

use std::cmp::Reverse;

use super::crf::Tag;
use super::tokens::{Key, Run, Token, covered, keep_disjoint, key, tokens};
use super::{Example, Mark};

#[derive(Clone)]
pub struct Span<'a> {
    pub run: Run,
    pub label: &'a str,
    /// One part of a discontinuous mark, and so no phrase in itself.
    pub is_part: bool,
}

pub struct Sample<'a> {
    pub tokens: Vec<Token<'a>>,
    pub own_label: Option<&'a str>,
    pub is_complete: bool,
    pub marked: Vec<Span<'a>>,
    pub refused: Vec<Span<'a>>,
    /// Where marks overlap, the longest.
    pub outermost: Vec<Span<'a>>,
    pub tags: Vec<Tag>,
}

/// What is learnt about words under one own label says nothing about another.
pub fn scope(own_label: Option<&str>) -> Key {
    own_label.map_or(0, key)
}

impl<'a> Sample<'a> {
    pub fn new(example: &'a Example) -> Self {
        let tokens = tokens(&example.text);
        let own_label = example.own_label.as_deref();
        let spans = |marks: &'a [Mark]| {
            let mut spans = Vec::new();
            for Mark { label, ranges } in marks.iter().filter(|mark| own_label.is_none_or(|own| own == mark.label)) {
                let runs = ranges.iter().filter_map(|&range| covered(&tokens, range));
                spans.extend(runs.map(|run| Span { run, label, is_part: ranges.len() > 1 }));
            }
            spans
        };
        let (marked, refused) = (spans(&example.marks), spans(&example.refused));
        let mut outermost = marked.clone();
        outermost.sort_by_key(|span| Reverse(span.run.len()));
        keep_disjoint(&mut outermost, tokens.len(), |span| span.run.clone());
        let mut tags = vec![Tag::Outside; tokens.len()];
        for Span { run, .. } in &outermost {
            run.clone().for_each(|at| tags[at] = Tag::within(run, at));
        }
        Self { tokens, own_label, is_complete: example.is_complete, marked, refused, outermost, tags }
    }

    pub fn scope(&self) -> Key {
        scope(self.own_label)
    }
}
