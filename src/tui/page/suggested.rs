//! The suggestions on a page. They stand among its spans, so that every key for a span works on one.

use std::collections::{BTreeSet, HashMap};

use super::Page;
use crate::dataset::Row;
use crate::model::{Item, Span};
use crate::review::Snapshot;
use crate::suggest::{self, Learner};
use crate::tui::pane::Ink;

/// Guessing on a longer text would delay the key, so that is done ahead, in the background.
const LONGEST_GUESSED_AT_ONCE: usize = 16 << 10;

type Key = (u64, Option<String>);

/// A tagger, and what it has found so far, by [`Guesser::key`].
#[derive(Clone, Default)]
pub struct Guesser {
    pub learner: Learner,
    pub guessed: HashMap<Key, Vec<Span>>,
}

impl Guesser {
    pub fn key(item: &Item) -> Key {
        (item.text_hash(), item.own_label.clone())
    }

    pub fn is_long(review: &Snapshot, item: &Item) -> bool {
        item.text(&review.dataset.main_text()).is_some_and(|text| text.text.len() > LONGEST_GUESSED_AT_ONCE)
    }

    fn suggestions(&mut self, review: &Snapshot, row: Row, item: &Item) -> Vec<Span> {
        if !suggest::wants_guesses(review, row, item) {
            return review.suggestions(row, item);
        }
        let guess = || if Self::is_long(review, item) { Vec::new() } else { self.learner.guesses(review, item) };
        suggest::open_guesses(review, row, item, self.guessed.entry(Self::key(item)).or_insert_with(guess).clone())
    }
}

#[derive(Default)]
pub struct Suggested {
    /// As it was when the item or its note came on screen, so that nothing changes under the reviewer's eyes.
    guesser: Guesser,
    open: BTreeSet<(Row, Span)>,
    seen: BTreeSet<(Row, Span)>,
    /// All that a model predicted for the item, if the file has an answer to compare it with.
    pub compared: Option<Vec<Span>>,
}

/// How a span on the page stands to a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Suggested,
    Agreed,
    Missed,
    FalseAlarm,
}

impl Standing {
    pub fn sign(self) -> &'static str {
        ["+", "=", "−", "+"][self as usize]
    }

    pub fn name(self) -> &'static str {
        ["suggested", "agreed", "missed", "false alarm"][self as usize]
    }
}

impl Suggested {
    /// For a page on this row, which may follow one on the same item or note.
    pub fn following(old: Option<&mut Page>, row: Row, guesser: &Guesser) -> Self {
        match old.filter(|old| old.row == row || old.features.iter().any(|(other, _)| *other == row)) {
            Some(old) => Self {
                guesser: std::mem::take(&mut old.suggested.guesser),
                seen: std::mem::take(&mut old.suggested.seen),
                ..Self::default()
            },
            None => Self { guesser: guesser.clone(), ..Self::default() },
        }
    }

    pub fn lay_over(&mut self, review: &Snapshot, row: Row, item: &mut Item) {
        let suggestions = self.guesser.suggestions(review, row, item);
        self.open.extend(suggestions.iter().map(|span| (row, span.clone())));
        item.spans.extend(suggestions);
    }

    pub fn has(&self, row: Row, span: &Span) -> bool {
        span.origin.is_model() && self.open.contains(&(row, span.clone()))
    }

    pub fn unseen(&self, row: Row) -> usize {
        self.open.difference(&self.seen).filter(|(other, _)| *other == row).count()
    }

    pub fn count(&self, row: Row) -> usize {
        self.open.iter().filter(|(other, _)| *other == row).count()
    }
}

impl Page {
    pub fn is_suggestion(&self, span: &Span) -> bool {
        self.suggested.has(self.row, span)
    }

    /// Whether this is a suggestion that would take a span's place.
    pub fn would_replace(&self, suggestion: &Span) -> bool {
        self.is_suggestion(suggestion)
            && self.item.spans.iter().any(|span| span.rivals(suggestion) && !self.is_suggestion(span))
    }

    /// How many spans the item has, without its suggestions.
    pub fn span_count(&self) -> usize {
        self.item.spans.len() - self.suggested.count(self.row)
    }

    pub fn standing(&self, span: &Span) -> Option<Standing> {
        let is_predicted = |predicted: &Vec<Span>| {
            let found = |range| predicted.iter().any(|other| span.includes(other) && other.ranges.contains(range));
            span.ranges.iter().all(found)
        };
        match (self.is_suggestion(span), &self.suggested.compared) {
            (true, None) => Some(Standing::Suggested),
            (true, Some(_)) => Some(Standing::FalseAlarm),
            (false, Some(predicted)) => Some(if is_predicted(predicted) { Standing::Agreed } else { Standing::Missed }),
            (false, None) => None,
        }
    }

    pub fn ink_of(&self, span: &Span, is_current: bool) -> Ink {
        match self.standing(span) {
            Some(Standing::Suggested | Standing::FalseAlarm) => Ink::Suggestion { is_current },
            Some(Standing::Missed) => Ink::Missed { is_current },
            _ => Ink::Span { colour: self.colour_of(&span.label), is_current },
        }
    }

    /// Takes note of the suggestions that are in sight.
    pub fn note_seen(&mut self) {
        let is_in_sight = |span: &Span| {
            let (text, fragments) = self.locate(span)?;
            let (pane, block) = self.block(text).filter(|(_, block)| block.content == self.item.texts[text].text)?;
            pane.position(block, fragments.first()?.start)
        };
        let unseen = self.suggested.open.difference(&self.suggested.seen);
        let seen = Vec::from_iter(unseen.filter(|(_, span)| is_in_sight(span).is_some()).cloned());
        self.suggested.seen.extend(seen);
    }

    /// What accepting these rows confirms: the suggestions that were seen, and that would replace no span.
    pub fn confirmable(&self, rows: &[Row]) -> Vec<(Row, Vec<Span>)> {
        let of_row = |&row: &Row| {
            let item = self.features.iter().find(|(other, _)| *other == row).map_or(&self.item, |(_, item)| item);
            let (suggestions, spans): (Vec<&Span>, Vec<&Span>) =
                item.spans.iter().partition(|span| self.suggested.has(row, span));
            let is_ready = |suggestion: &Span| {
                self.suggested.seen.contains(&(row, suggestion.clone()))
                    && !spans.iter().any(|span| span.rivals(suggestion))
            };
            let ready = Vec::from_iter(suggestions.into_iter().filter(|span| is_ready(span)).cloned());
            (!ready.is_empty()).then_some((row, ready))
        };
        rows.iter().filter_map(of_row).collect()
    }
}
