//! Deciding whether an item matches, reading no more of it than the answer needs.

use std::cmp::Ordering;

use super::term::{Comparison, Measure, Target, Term};
use super::{Node, Query};
use crate::model::{Item, Status, Verdict};
use crate::text::pattern::plain_number;
use crate::text::phrase::same_name;
use crate::text::words::word_count;

/// What a review knows of an item without reading its row.
pub trait Facts {
    fn row(&self) -> u32;
    fn verdict(&self) -> Verdict;
    fn is_edited(&self) -> bool;
    fn is_disputed(&self) -> bool;
    fn is_sampled(&self) -> bool;
    fn is_changed(&self) -> bool;
    fn is_unreadable(&self) -> bool;
    fn has_candidate(&self) -> bool;
    /// `None` if that depends on the item, which has not been read.
    fn has_suggestion(&self, item: Option<&Item>) -> Option<bool>;
    fn has_comment(&self) -> bool;
    fn has_tag(&self, is_wanted: &dyn Fn(&str) -> bool) -> bool;
    fn is_by(&self, reviewer: &str) -> bool;
}

/// How much of the item has been read.
#[derive(Clone, Copy)]
pub enum Content<'c> {
    Unread,
    /// Bytes that hold all of the item's text.
    Raw(&'c [u8]),
    Item(&'c Item),
}

/// The statuses that a command touches unless its query asks for others by name.
pub type Scope<'s> = &'s [Status];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    No,
    Unknown,
    Yes,
}

impl From<Option<bool>> for Outcome {
    fn from(known: Option<bool>) -> Self {
        known.map_or(Self::Unknown, |known| if known { Self::Yes } else { Self::No })
    }
}

impl Query {
    /// `None` if more of the item must be read.
    pub fn matches(&self, scope: Scope, facts: &impl Facts, content: Content) -> Option<bool> {
        let in_scope = scope.len() == Status::ALL.len() || scope.contains(&facts.verdict().status);
        let (matched, by_name) = self.root.evaluate(facts, content);
        match if in_scope { matched } else { by_name } {
            Outcome::Unknown => None,
            known => Some(known == Outcome::Yes),
        }
    }
}

impl Node {
    /// Whether it matches, and whether it does so through a branch that names the item's status.
    /// In `is:rejected tag:x or insulin`, a rejected item needs the tag.
    fn evaluate(&self, facts: &impl Facts, content: Content) -> (Outcome, Outcome) {
        use Outcome::*;
        match self {
            Self::Term(term) => {
                let matched = term.evaluate(facts, content).into();
                (matched, if matches!(term, Term::Status(_)) { matched } else { No })
            }
            Self::Not(inner) => ([Yes, Unknown, No][inner.evaluate(facts, content).0 as usize], No),
            Self::Any(parts) => parts
                .iter()
                .map(|part| part.evaluate(facts, content))
                .fold((No, No), |a, b| (a.0.max(b.0), a.1.max(b.1))),
            Self::All(parts) => {
                let (mut matched, mut by_name) = (Yes, No);
                for part in parts {
                    let outcome = part.evaluate(facts, content);
                    (matched, by_name) = (matched.min(outcome.0), by_name.max(outcome.1));
                    if matched == No {
                        break;
                    }
                }
                (matched, by_name.min(matched))
            }
        }
    }
}

impl Term {
    fn evaluate(&self, facts: &impl Facts, content: Content) -> Option<bool> {
        let item = match content {
            Content::Item(item) => Some(item),
            _ => None,
        };
        Some(match self {
            Self::Status(status) => status.is_none_or(|status| facts.verdict().status == status),
            Self::Edited => facts.is_edited(),
            Self::Disputed => facts.is_disputed(),
            Self::Bulk => facts.verdict().bulk,
            Self::Sampled => facts.is_sampled(),
            Self::Opening(words) => item?.opening().as_ref() == Some(words),
            Self::Changed => facts.is_changed(),
            Self::Unreadable => facts.is_unreadable(),
            Self::HasCandidate => facts.has_candidate(),
            Self::HasSuggestion(live) => {
                live.as_ref().is_some_and(|rows| rows.contains(facts.row())) || facts.has_suggestion(item)?
            }
            Self::HasComment => facts.has_comment(),
            Self::HasTag => facts.has_tag(&|_| true),
            Self::Tag(wanted) => facts.has_tag(&|tag| same_name(tag, wanted)),
            Self::By(reviewer) => facts.is_by(reviewer),
            Self::Check { rows, .. } => rows.as_ref()?.contains(facts.row()),
            Self::HasSpan => item?.kept_spans().next().is_some(),
            Self::HasProblem => facts.is_unreadable() || !item?.all_problems().is_empty(),
            Self::Label(wanted) => {
                item?.kept_spans().any(|span| same_name(&span.label, wanted))
                    || item?.class.as_ref().is_some_and(|class| is_class(class, wanted))
            }
            Self::Contains { target, search } => match content {
                Content::Raw(raw) if search.needle.as_ref().is_some_and(|needle| needle.rules_out(raw)) => false,
                _ => values(target, item?).any(|text| search.regex.is_match(text)),
            },
            Self::Value { target, comparison, value } => {
                values(target, item?).any(|cell| compares(cell.trim(), comparison, value))
            }
            Self::Length { measure, target, comparison, limit } => {
                let length: usize = values(target, item?).map(|text| measure.of(text)).sum();
                comparison.contains(&(length as f64).total_cmp(limit))
            }
        })
    }
}

pub(super) fn values<'i>(target: &'i Target, item: &'i Item) -> impl Iterator<Item = &'i str> {
    let texts = item.kept_texts().filter(|text| target.covers(text)).map(|text| text.text.as_str());
    let class = item.class.as_deref().filter(|_| matches!(target, Target::Class | Target::Everything));
    texts.chain(item.id.as_deref().filter(|_| *target == Target::Id)).chain(class)
}

/// `same_name` ignores hyphens, but the class -1 is not the class 1.
fn is_class(class: &str, wanted: &str) -> bool {
    match class.parse::<f64>() {
        Ok(_) => compares(class, &[Ordering::Equal], wanted),
        Err(_) => same_name(class, wanted),
    }
}

/// Numbers compare as numbers, and text as text in any case. An empty cell or a word is not below 0.5.
fn compares(cell: &str, comparison: Comparison, value: &str) -> bool {
    let number = |text: &str| text.parse::<f64>().ok().filter(|number| number.is_finite());
    let asks_for_difference = comparison == [Ordering::Less, Ordering::Greater];
    let ordering = match (number(cell), number(value)) {
        // Long ids round to the same float, so ties are settled on the digits.
        (Some(a), Some(b)) if a == b && a.abs() > 1e15 => plain_number(cell).cmp(plain_number(value)),
        (Some(a), Some(b)) => a.partial_cmp(&b).unwrap_or(Ordering::Equal),
        (None, Some(_)) => return asks_for_difference,
        _ if cell.is_empty() && !value.is_empty() => return asks_for_difference,
        _ => cell.chars().flat_map(char::to_lowercase).cmp(value.chars().flat_map(char::to_lowercase)),
    };
    comparison.contains(&ordering)
}

impl Measure {
    pub(super) fn of(self, text: &str) -> usize {
        match self {
            Self::Words => word_count(text),
            Self::Chars => text.chars().count(),
            Self::Lines => text.lines().count(),
        }
    }
}
