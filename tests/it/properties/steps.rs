//! Generated things for a reviewer to do.

use curate::model::{Span, Status};
use curate::progress::Progress;
use curate::review::Review;
use curate::text::Offsets;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::files::{COLUMNS, text};

#[derive(Clone, Debug)]
enum Deed {
    Decide(Status),
    DecideAll(Status),
    Tag(&'static str),
    Comment(String),
    Replace(String),
    Insert(Index, String),
    Mark(Index, Index, &'static str),
    Unmark,
    Undo,
    Redo,
}

#[derive(Clone, Debug)]
pub struct Step {
    row: Index,
    column: &'static str,
    deed: Deed,
}

pub fn steps() -> impl Strategy<Value = Vec<Step>> {
    let (status, name, place) = (|| select(&Status::ALL), || select(&["dose", "发热"]), any::<Index>);
    let deed = prop_oneof![
        2 => status().prop_map(Deed::Decide),
        1 => status().prop_map(Deed::DecideAll),
        1 => name().prop_map(Deed::Tag),
        1 => text().prop_map(Deed::Comment),
        // A table row edited down to nothing would reopen as a blank row.
        1 => text().prop_map(|text| Deed::Replace(text + "?")),
        2 => (place(), text()).prop_map(|(at, text)| Deed::Insert(at, text)),
        4 => (place(), place(), name()).prop_map(|(start, length, label)| Deed::Mark(start, length, label)),
        1 => Just(Deed::Unmark),
        2 => Just(Deed::Undo),
        1 => Just(Deed::Redo),
    ];
    let step = (place(), select(&COLUMNS), deed).prop_map(|(row, column, deed)| Step { row, column, deed });
    prop::collection::vec(step, 1..14)
}

impl Step {
    pub fn take(&self, review: &mut Review) {
        let row = self.row.index(review.rows().len()) as u32;
        let item = review.item(row).unwrap();
        let old = &item.text(self.column).unwrap().text;
        let length = old.chars().count();
        let outcome = match &self.deed {
            Deed::Decide(status) => review.decide(&[row], *status),
            Deed::DecideAll(status) => {
                let batch = review.batch(review.rows().collect(), *status, &Progress::default()).unwrap();
                review.decide_in_bulk(&batch)
            }
            Deed::Tag(tag) => review.toggle_tag(&[row], tag),
            Deed::Comment(comment) => review.comment(row, comment),
            Deed::Replace(new) => review.rewrite(row, self.column, new),
            Deed::Insert(at, text) => {
                let before: String = old.chars().take(at.index(length + 1)).collect();
                review.rewrite(row, self.column, &[&before, text, &old[before.len()..]].concat())
            }
            Deed::Mark(..) if length == 0 => return,
            Deed::Mark(start, extent, label) => {
                let start = start.index(length);
                let range = (start, start + 1 + extent.index(length - start)).into();
                let span = Span::marked(self.column.into(), &Offsets::new(old), label.to_string(), vec![range]);
                review.replace_span(row, None, Some(span))
            }
            Deed::Unmark => review.replace_span(row, item.spans.first(), None),
            Deed::Undo => review.undo(),
            Deed::Redo => review.redo(),
        };
        outcome.unwrap();
    }
}
