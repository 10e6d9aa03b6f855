//! Tags, comments and spans.

use super::{Done, Review, Snapshot};
use crate::dataset::Row;
use crate::error::{Error, Result};
use crate::model::{Action, Change, Item, Origin, Span};
use crate::text::Offsets;

impl Snapshot {
    pub fn readable_item(&self, row: Row) -> Result<Item> {
        let item = self.item(row)?;
        match item.unreadable {
            Some(fault) => Err(Error::new(format!("this row cannot be read ({})", fault.message))
                .hint("reject it, or correct the file and reopen it")),
            None => Ok(item),
        }
    }

    pub(super) fn action_on(&self, row: Row, verb: &str, changes: Vec<Change>) -> Action {
        Action { summary: format!("{verb} {}", self.describe(&[row])), focus: Some(self.id(row)), changes }
    }

    /// The change that takes some spans from an item and gives it others. A mark it already has is not repeated.
    pub(super) fn span_change(
        &self,
        row: Row,
        item: &Item,
        remove: impl Fn(&Span) -> bool,
        add: &[Span],
    ) -> Option<Change> {
        let (mut removed, kept): (Vec<Span>, Vec<Span>) = item.spans.iter().cloned().partition(remove);
        let mut added: Vec<Span> = Vec::new();
        for span in add {
            if !kept.iter().chain(&added).any(|other| other.same_mark(span)) {
                added.push(span.clone());
            }
        }
        // A file may state a span twice; taking it away once takes both.
        removed.sort();
        removed.dedup();
        let unmoved: Vec<Span> = added.extract_if(.., |span| removed.binary_search(span).is_ok()).collect();
        removed.retain(|span| !unmoved.contains(span));
        (!removed.is_empty() || !added.is_empty()).then(|| Change::Spans { id: self.id(row), removed, added })
    }
}

impl Review {
    /// Gives the tag to those that lack it or, if none does, takes it from all.
    pub fn toggle_tag(&mut self, rows: &[Row], tag: &str) -> Result<Option<Done>> {
        self.act(|now| {
            let all = now.identities.ids(rows);
            let lacking = now.state.tags().get(tag).map_or_else(|| all.clone(), |tagged| &all - tagged);
            let added = !lacking.is_empty();
            let summary = format!("{} {} \"{tag}\"", if added { "tagged" } else { "untagged" }, now.describe(rows));
            let change = Change::Tag { ids: if added { lacking } else { all }, tag: tag.to_owned(), added };
            Ok(Action {
                summary,
                focus: rows.first().map(|&row| now.id(row)),
                changes: Vec::from_iter(rows.first().map(|_| change)),
            })
        })
    }

    /// An empty comment removes the old one.
    pub fn comment(&mut self, row: Row, comment: &str) -> Result<Option<Done>> {
        let to = Some(comment.to_owned()).filter(|comment| !comment.trim().is_empty());
        self.act(|now| {
            let from = now.answers(row).and_then(|answers| answers.comment.clone());
            let change = (from != to).then(|| Change::Comment { id: now.id(row), from, to: to.clone() });
            Ok(now.action_on(
                row,
                if to.is_some() { "commented on" } else { "removed the comment on" },
                Vec::from_iter(change),
            ))
        })
    }

    /// Gives a span to another feature of the same note.
    pub fn move_span(&mut self, from: Row, span: &Span, to: Row) -> Result<Option<Done>> {
        self.act(|now| {
            let (giver, taker) = (now.readable_item(from)?, now.readable_item(to)?);
            let moved =
                Span { label: taker.own_label.clone().unwrap_or_default(), origin: Origin::Reviewer, ..span.clone() };
            let changes = now.span_change(from, &giver, |other| other == span, &[]).into_iter().chain(now.span_change(
                to,
                &taker,
                |_| false,
                &[moved],
            ));
            let changes = changes.chain([Change::Dismiss { id: now.id(from), span: span.clone(), added: true }]);
            Ok(now.action_on(from, &format!("moved a span to {} from", now.describe(&[to])), changes.collect()))
        })
    }

    /// Marks a span, removes one, or puts one in the place of another. `old` may be a suggestion.
    pub fn replace_span(&mut self, row: Row, old: Option<&Span>, new: Option<Span>) -> Result<Option<Done>> {
        self.act(|now| {
            // Marking a span again is the second look that it was waiting for.
            let replaces = |span: &Span| {
                old == Some(span)
                    || new.as_ref().is_some_and(|new| span.same_mark(new) && (span.recheck || span.quote != new.quote))
            };
            let item = now.readable_item(row)?;
            let is_suggestion = old.is_some_and(|old| !item.spans.contains(old));
            let verb = match (old, &new) {
                (None, _) => "marked a span in",
                (_, None) if is_suggestion => "dismissed a suggestion in",
                (_, None) => "removed a span from",
                _ => "changed a span in",
            };
            let is_new_place = |new: &&Span| old.is_none_or(|old| old.ranges != new.ranges);
            let fits = |new: &Span| {
                item.text(&new.within).is_some_and(|text| new.problem(&Offsets::new(&text.text)).is_none())
            };
            if new.as_ref().filter(is_new_place).is_some_and(|new| !fits(new)) {
                return Err(Error::new("another session has just changed this text").hint("mark the span again"));
            }
            let mut changes = Vec::from_iter(now.span_change(row, &item, replaces, new.as_slice()));
            changes.extend(
                new.as_ref()
                    .filter(|new| item.own_label.as_ref() != Some(&new.label))
                    .and_then(|new| now.listing([&*new.label])),
            );
            // What the reviewer took away or corrected is not suggested again.
            let refused = old.filter(|_| new.is_none() || is_suggestion);
            changes.extend(refused.map(|old| Change::Dismiss { id: now.id(row), span: old.clone(), added: true }));
            Ok(now.action_on(row, verb, changes))
        })
    }
}
