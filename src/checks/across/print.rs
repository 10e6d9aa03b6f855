//! What a survey keeps of an item in place of its text.

use std::hash::{BuildHasher, Hash};
use std::num::NonZeroU64;

use foldhash::quality::FixedState;

use super::shingles::{hash_words, shingles};
use super::sketch::{Sketch, chain};
use crate::dataset::Row;
use crate::error::Result;
use crate::model::{Item, Role, Schema, Text};
use crate::progress::Progress;
use crate::review::Snapshot;
use crate::text::phrase::same_name;

/// A response with fewer words may be a stock answer, which suits many sources.
const STOCK_WORDS: usize = 20;
/// Preference data keeps its answers in columns that are shown as details.
const PREFERENCE_ANSWERS: [&str; 2] = ["chosen", "rejected"];
const PREFERENCE_LABEL: &str = "label";

#[derive(Clone, Copy, Default)]
pub struct Print {
    /// Every text but the metadata. `None` for an item with nothing to compare.
    pub texts: Option<NonZeroU64>,
    pub class: Option<NonZeroU64>,
    /// `None` if nobody has looked for spans.
    pub spans: Option<NonZeroU64>,
    /// The document that the item is a chunk of.
    pub whole: Option<NonZeroU64>,
    /// The words that a model is given. This and the rest are left out unless sketches are made.
    pub input: Option<NonZeroU64>,
    pub source: u64,
    pub is_stock: bool,
    pub has_words: bool,
}

/// A print for each row and, if asked for, a sketch.
#[derive(Clone, Default)]
pub struct Prints {
    pub prints: Vec<Print>,
    pub sketches: Vec<Sketch>,
}

fn hash(value: impl Hash) -> Option<NonZeroU64> {
    Some(NonZeroU64::MIN | FixedState::default().hash_one(value))
}

fn role(text: &Text) -> Role {
    let is_answer = text.role == Role::Meta && PREFERENCE_ANSWERS.iter().any(|name| same_name(name, &text.column));
    match text.role {
        _ if is_answer => Role::Response,
        // One exchange after different histories is different chats.
        _ if text.is_setting() && !matches!(text.text.trim(), "" | "[]") => Role::Source,
        role => role,
    }
}

/// The `spans` of an item that is known to have none.
pub fn no_spans() -> Option<NonZeroU64> {
    Some(NonZeroU64::MAX)
}

impl Prints {
    /// Reads these rows, which are in order and include all that have no print yet.
    pub fn with(mut self, review: &Snapshot, rows: &[Row], with_sketches: bool, progress: &Progress) -> Result<Self> {
        let in_chunk = |chunk: &[Row]| {
            let mut part = Vec::with_capacity(chunk.len());
            review.read_rows(chunk, |raw| {
                let mut item = review.dataset.item(&review.index, raw.row, raw.bytes)?;
                // Laying the review over it counts a verdict as an answer, and prints outlive verdicts.
                let answered = item.spans_answered || review.answers(raw.row).is_some_and(|it| it.changes_spans());
                review.state.lay_over(review.id(raw.row), &mut item);
                item.spans_answered = answered;
                let mut print = Print::of(&item, review.schema(), review.index.group(raw.row));
                let sketch = with_sketches.then(|| print.sketch(&item));
                part.push((raw.row as usize, print, sketch));
                Ok(())
            })?;
            Ok(part)
        };
        let missing = review.index.len() - self.prints.len();
        self.prints.reserve_exact(missing);
        self.sketches.reserve_exact(if with_sketches { missing } else { 0 });
        review.in_chunks(rows, progress, in_chunk, |part| {
            for (at, print, sketch) in part {
                put(&mut self.prints, at, print);
                sketch.into_iter().for_each(|sketch| put(&mut self.sketches, at, sketch));
            }
            Ok(())
        })?;
        Ok(self)
    }
}

fn put<T>(all: &mut Vec<T>, at: usize, value: T) {
    match all.get_mut(at) {
        Some(old) => *old = value,
        None => all.push(value),
    }
}

impl Print {
    fn of(item: &Item, schema: &Schema, group: Option<u64>) -> Self {
        let texts = item.kept_texts().filter(|text| role(text) != Role::Meta);
        let texts: Vec<(Role, &str)> = texts.map(|text| (role(text), text.text.trim())).collect();
        if item.unreadable.is_some() || item.lacks_joined || texts.iter().all(|(_, text)| text.is_empty()) {
            return Self::default();
        }
        let mut spans: Vec<_> = item.kept_spans().map(|span| (&span.within, &span.ranges, &span.label)).collect();
        spans.sort_unstable();
        spans.dedup();
        let is_chunk = item.own_label.is_none() && texts.iter().all(|(role, _)| *role == Role::Text);
        let label = item.with_role(Role::Meta).find(|text| same_name(&text.column, PREFERENCE_LABEL));
        let label = label.map(|text| text.text.trim()).filter(|label| !label.is_empty());
        Self {
            texts: hash(texts),
            class: item.class.as_deref().or(label).and_then(hash),
            spans: match (schema.asks_spans && !item.spans_unreadable, spans.is_empty()) {
                (true, false) => hash(spans),
                (true, true) if item.spans_answered => no_spans(),
                _ => None,
            },
            whole: group.filter(|_| is_chunk).and_then(NonZeroU64::new),
            ..Self::default()
        }
    }

    fn sketch(&mut self, item: &Item) -> Sketch {
        let words = Words::of(item);
        let hash_of = |counts: &dyn Fn(&&Text) -> bool| {
            let mut all = Vec::new();
            item.kept_texts().filter(counts).for_each(|text| hash_words(&text.text, &mut all));
            if all.is_empty() { 0 } else { chain(all) }
        };
        // A test item has leaked whatever system prompt it is asked under.
        let source = hash_of(&|text| text.role == Role::Source);
        self.input = words.asked.or((source != 0).then_some(0)).and_then(|asked| hash((source, asked)));
        self.source = source ^ hash_of(&|text| text.role == Role::Meta && role(text) == Role::Source);
        self.is_stock = words.in_response < STOCK_WORDS;
        self.has_words = self.texts.is_some() && !words.all.is_empty();
        Sketch::of(&words.shingles(item))
    }

    pub fn is_chunk_beside(&self, other: &Self) -> bool {
        self.whole.is_some() && self.whole == other.whole
    }
}

/// The words on which similarity is measured: not the source, nor a system prompt, which many items share.
pub struct Words {
    all: Vec<u64>,
    in_response: usize,
    /// A hash of the others, if there are any.
    asked: Option<u64>,
}

impl Words {
    pub fn of(item: &Item) -> Self {
        let is_system = |text: &Text| text.turn.as_ref().is_some_and(|turn| turn.is_system());
        let counts = |text: &&Text| !matches!(role(text), Role::Source | Role::Meta) && !is_system(text);
        let mut words = Self { all: Vec::with_capacity(256), in_response: 0, asked: None };
        for text in item.kept_texts().filter(counts) {
            let start = words.all.len();
            hash_words(&text.text, &mut words.all);
            match &words.all[start..] {
                [] => {}
                added if role(text) == Role::Response => words.in_response += added.len(),
                added => words.asked = Some(chain(words.asked.into_iter().chain(added.iter().copied()))),
            }
        }
        words
    }

    /// Salted with the item's own label, so that two features of one note have nothing in common.
    pub fn shingles(&self, item: &Item) -> Vec<u64> {
        shingles(&self.all, item.own_label.as_ref().and_then(hash).map_or(0, NonZeroU64::get))
    }
}
