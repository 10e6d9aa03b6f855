//! A copy's item, as answers to the file's.

use std::iter::zip;

use super::matching::{telling_texts, without_spaces};
use crate::model::{Answers, Item, Origin, Rewrite, Role, Span, Text};
use crate::text::diff::Diff;
use crate::text::pattern::plain_number;
use crate::text::{CharRange, Offsets};

/// Which differences in white space are the format's doing, and no edit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Spacing {
    /// Line ends, and space around the text.
    Kept,
    /// All: one side holds only tokens.
    Lost,
}

impl Spacing {
    fn is_same(self, a: &str, b: &str) -> bool {
        match self {
            Self::Kept => a.trim().lines().eq(b.trim().lines()),
            Self::Lost => without_spaces(a) == without_spaces(b),
        }
    }
}

/// Its edits have no splices yet. `None` if no edit of `own` gives `theirs`, as when a chat has gained a turn.
pub fn difference(own: &Item, theirs: &Item, spacing: Spacing) -> Option<Answers> {
    let mut answers = Answers::default();
    let mut wanted = own.spans.clone();
    for (text, other) in counterparts(own, theirs)? {
        let Some(other) = other.filter(|other| !other.removed) else {
            answers.rewrites.insert(text.name.clone(), Rewrite { removed: true, ..Rewrite::default() });
            continue;
        };
        let is_edited = !spacing.is_same(&text.text, &other.text);
        if is_edited {
            answers
                .rewrites
                .insert(text.name.clone(), Rewrite { text: Some(other.text.clone()), ..Rewrite::default() });
        }
        let mut spans = Vec::from_iter(wanted.extract_if(.., |span| span.within == text.name));
        if theirs.spans_answered {
            let marked = theirs.spans.iter().filter(|span| span.within == other.name);
            spans = marked.map(|span| Span { within: text.name.clone(), ..span.clone() }).collect();
            if !is_edited && text.text != other.text {
                respace(&mut spans, &other.text, &text.text);
            }
        } else if is_edited {
            spans = moved(&spans, &text.text, &other.text);
        }
        wanted.extend(spans);
    }
    answers.added_spans = lacking(&wanted, &own.spans);
    answers.added_spans.iter_mut().for_each(|span| span.origin = Origin::Reviewer);
    answers.removed_spans = lacking(&own.spans, &wanted);
    answers.class =
        theirs.class.clone().filter(|class| Some(plain_number(class)) != own.class.as_deref().map(plain_number));
    Some(answers)
}

/// The spans of one text, in another version of it.
pub fn moved(spans: &[Span], old: &str, new: &str) -> Vec<Span> {
    let (diff, old, new) = (Diff::new(old, new), Offsets::new(old), Offsets::new(new));
    spans.iter().filter_map(|span| span.followed(&diff, &old, &new)).collect()
}

/// Those of `spans` that `others` lacks, sorted.
fn lacking(spans: &[Span], others: &[Span]) -> Vec<Span> {
    let marks: foldhash::HashSet<_> = others.iter().map(|span| (&span.within, &span.ranges, &span.label)).collect();
    let is_lacking = |span: &&Span| !marks.contains(&(&span.within, &span.ranges, &span.label));
    let mut lacking = Vec::from_iter(spans.iter().filter(is_lacking).cloned());
    lacking.sort();
    lacking.dedup_by(|a, b| a.same_mark(b));
    lacking
}

/// Each text of the file's with the copy's version, or `None` for a turn that was taken out.
fn counterparts<'i>(own: &'i Item, theirs: &'i Item) -> Option<Vec<(&'i Text, Option<&'i Text>)>> {
    let [mut texts, mut others] = [own, theirs].map(|item| Vec::from_iter(telling_texts(item)));
    if texts.len() != others.len() {
        [&mut texts, &mut others].into_iter().for_each(|texts| texts.retain(|text| !text.text.trim().is_empty()));
    }
    let mut pairs = Vec::new();
    if texts.len() == others.len() {
        pairs.extend(zip(texts, others.into_iter().map(Some)));
    } else {
        let mut others = others.into_iter().peekable();
        for text in texts {
            let other = others.next_if(|other| text.turn.is_none() || other.text == text.text);
            pairs.push((text, other));
        }
        if others.next().is_some() || pairs.iter().any(|(text, other)| other.is_none() && text.turn.is_none()) {
            return None;
        }
    }
    let source = |text: &'i Text| Some((text, Some(theirs.text(&text.name).filter(|other| !other.text.is_empty())?)));
    pairs.extend(own.with_role(Role::Source).filter_map(source));
    Some(pairs)
}

/// Moves spans between two texts that differ only in white space.
fn respace(spans: &mut [Span], from: &str, to: &str) {
    let visible =
        |text: &str| Vec::from_iter(zip(0.., text.chars()).filter(|(_, c)| !c.is_whitespace()).map(|(at, _)| at));
    let (from, to): (Vec<usize>, Vec<usize>) = (visible(from), visible(to));
    for range in spans.iter_mut().flat_map(|span| &mut span.ranges) {
        let [first, after] = [range.start, range.end].map(|end| from.partition_point(|&at| at < end));
        if first < after {
            *range = CharRange { start: to[first], end: to[after - 1] + 1 };
        }
    }
}
