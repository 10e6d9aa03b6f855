//! Changing an item's text. Its spans move in the same operation, so they never point at the wrong words.

use std::sync::Arc;

use super::{Done, Review, Snapshot};
use crate::dataset::Row;
use crate::error::{Error, Result};
use crate::format::cell;
use crate::model::{Answers, Change, Item, Rewrite, Role, Span, Status, Text};
use crate::text::Offsets;
use crate::text::diff::Diff;

/// What was said of a row before the file changed it.
#[derive(Clone, Debug)]
pub struct Earlier {
    pub status: Status,
    pub answers: Answers,
    pub tags: Vec<String>,
}

impl Earlier {
    pub fn has_work(&self) -> bool {
        self.answers != Answers::default() || !self.tags.is_empty()
    }
}

fn text_of<'i>(item: &'i Item, name: &str) -> Result<&'i Text> {
    item.text(name).ok_or_else(|| Error::new(format!("the item has no text \"{name}\"")))
}

impl Snapshot {
    pub(super) fn join_of(&self, text: &Text) -> Option<usize> {
        self.dataset.joins.iter().position(|join| join.columns.iter().any(|column| **column == *text.column))
    }

    pub(super) fn is_joined(&self, text: &Text) -> bool {
        self.join_of(text).is_some()
    }

    /// The rows that show the same shared text as this one: a note's features, say.
    pub fn rows_sharing(&self, row: Row, text: &Text) -> Vec<Row> {
        match self.join_of(text).and_then(|join| Some((join, self.index.joined_row(row, join)?))) {
            Some((join, joined)) => {
                self.rows().filter(|&other| self.index.joined_row(other, join) == Some(joined)).collect()
            }
            // A flat file repeats the note in each of its features' rows.
            None if self.schema().label_from.is_some() && text.role == Role::Text => {
                let is_same = |other: &Row| {
                    self.item(*other).is_ok_and(|item| {
                        item.text(&text.name).is_some_and(|own| own.as_in_file() == text.as_in_file())
                    })
                };
                self.group_members(row).into_iter().filter(is_same).collect()
            }
            None => vec![row],
        }
    }

    pub(super) fn rewrite_changes(&self, row: Row, name: &str, new: &str) -> Result<Vec<Change>> {
        let (mut changes, new) = (Vec::new(), &*self.redacted(new));
        let item = self.readable_item(row)?;
        self.check_writable(row, &item, name, new)?;
        for row in self.rows_sharing(row, text_of(&item, name)?) {
            let item = self.item(row)?;
            let Some(text) = item.text(name).filter(|text| text.text != new) else { continue };
            changes.push(self.rewrite_change(row, text, new, text.removed)?);

            let (diff, old, new) = (Diff::new(&text.text, new), Offsets::new(&text.text), Offsets::new(new));
            let in_text = |span: &Span| span.within == text.name;
            let moved: Vec<Span> = item
                .spans
                .iter()
                .filter(|span| in_text(span))
                .filter_map(|span| span.followed(&diff, &old, &new))
                .collect();
            changes.extend(self.span_change(row, &item, in_text, &moved));
        }
        Ok(changes)
    }

    /// Makes one of the row's texts read `new`.
    pub(super) fn rewrite_change(&self, row: Row, text: &Text, new: &str, removed: bool) -> Result<Change> {
        let mut to = Rewrite { removed, ..Rewrite::default() };
        if new != text.as_in_file() {
            (to.text, to.splices) = (Some(new.to_owned()), self.splices_to(row, text, new)?);
        }
        Ok(Change::Rewrite { id: self.id(row), name: text.name.clone(), from: self.rewrite_of(row, &text.name), to })
    }

    fn removal_change(&self, row: Row, name: &Arc<str>, removed: bool) -> Change {
        let from = self.rewrite_of(row, name);
        Change::Rewrite { id: self.id(row), name: name.clone(), to: Rewrite { removed, ..from.clone() }, from }
    }

    fn rewrite_of(&self, row: Row, name: &str) -> Rewrite {
        self.answers(row).map(|answers| answers.rewrite(name)).unwrap_or_default()
    }

    /// Refuses now an edit that the file's format could not hold at export.
    pub(super) fn check_writable(&self, row: Row, item: &Item, name: &str, new: &str) -> Result<()> {
        let old = text_of(item, name)?;
        let is_data = Text::LIST_COLUMNS.iter().any(|name| old.is_detail(name))
            || self.schema().field(&old.column).is_some_and(|field| field.holds_tags);
        if is_data && cell::is_list(&old.text) && new.starts_with('[') && !cell::is_list(new) {
            return Err(Error::new(format!("\"{name}\" would no longer be a list"))
                .hint("put a backslash before a quote that is part of the text"));
        }
        let mut edited = item.clone();
        for text in edited.texts.iter_mut().filter(|text| &*text.name == name) {
            text.original = Some(std::mem::replace(&mut text.text, new.to_owned()));
        }
        // A row of empty cells would be read back as a blank line.
        if edited.id.iter().chain(edited.texts.iter().map(|text| &text.text)).all(|text| text.trim().is_empty())
            && !item.title().is_empty()
        {
            return Err(Error::new("nothing would be left of this item").hint("reject it instead"));
        }
        let bytes = self.row_bytes(row)?;
        let record = self.dataset.decode(&bytes)?;
        let joined = self.dataset.joined_values(row, &record)?;
        let join = self.schema().field(&text_of(item, name)?.column).and_then(|field| field.join);
        if join.is_some_and(|join| self.index.joined_row(row, join).is_none()) {
            return Err(Error::new(format!("this text has no row to be saved in: {}", joined.problems.join("; ")))
                .hint("correct that file and reopen, or reject the item"));
        }
        self.dataset.edited_cells(&edited, &record, &joined.values).map(drop)
    }

    /// Offered until the reviewer says something of the row as it is now.
    pub fn earlier(&self, row: Row) -> Option<Earlier> {
        let id = Some(self.id(row)).filter(|&id| !self.state.says_anything_of(id))?;
        let old = self.identities.earlier_versions(id).find(|&old| self.state.says_anything_of(old))?;
        Some(Earlier {
            status: self.state.verdict(old).status,
            answers: self.state.answers(old).cloned().unwrap_or_default(),
            tags: self.state.tags_of(old).cloned().collect(),
        })
    }

    /// The changes that bring old work over, and how many old spans found no place in the new text.
    fn carried_over(&self, row: Row, earlier: &Earlier) -> Result<(Vec<Change>, usize)> {
        let mut trial = self.clone();
        let mut changes = Vec::new();
        let mut add = |trial: &mut Self, more: Vec<Change>| {
            more.iter().for_each(|change| Arc::make_mut(&mut trial.state).apply(change));
            changes.extend(more);
        };
        let (id, item) = (self.id(row), self.readable_item(row)?);
        for (name, rewrite) in earlier.answers.rewrites.iter().filter(|(name, _)| item.text(name).is_some()) {
            let mut more =
                rewrite.text.as_ref().map_or(Ok(Vec::new()), |text| trial.rewrite_changes(row, name, text))?;
            add(&mut trial, std::mem::take(&mut more));
            more.extend(rewrite.removed.then(|| trial.removal_change(row, name, true)));
            add(&mut trial, more);
        }
        let item = trial.item(row)?;
        let relocated = |span: &Span| span.relocated(&Offsets::new(&item.text(&span.within)?.text));
        let placed: Vec<Span> = earlier.answers.added_spans.iter().filter_map(relocated).collect();
        let unwanted: Vec<Span> = earlier.answers.removed_spans.iter().filter_map(relocated).collect();
        changes.extend(trial.span_change(
            row,
            &item,
            |span| unwanted.iter().any(|other| other.same_mark(span)),
            &placed,
        ));
        if let Some(class) = &earlier.answers.class {
            changes.extend(self.class_changes(&[row], class)?);
        }
        changes.extend(earlier.tags.iter().map(|tag| Change::Tag { ids: [id].into(), tag: tag.clone(), added: true }));
        changes.extend(earlier.answers.comment.clone().map(|comment| Change::Comment {
            id,
            from: None,
            to: Some(comment),
        }));
        Ok((changes, earlier.answers.added_spans.len() - placed.len()))
    }
}

impl Review {
    pub fn rewrite(&mut self, row: Row, name: &str, new: &str) -> Result<Option<Done>> {
        self.act(|now| Ok(now.action_on(row, &format!("edited {name} of"), now.rewrite_changes(row, name, new)?)))
    }

    /// Takes a turn out of a chat, or puts it back.
    pub fn toggle_turn(&mut self, row: Row, name: &str) -> Result<Option<Done>> {
        self.act(|now| {
            let item = now.readable_item(row)?;
            let text = text_of(&item, name)?;
            let Some(turn) = &text.turn else {
                return Err(Error::new("only a turn of a chat can be removed").hint("Tab moves between texts"));
            };
            if !text.removed && item.kept_texts().filter(|other| other.column == text.column).count() == 1 {
                return Err(Error::new("this is the chat's only turn").hint("reject the item instead"));
            }
            let verb = format!("{} turn {} of", if text.removed { "restored" } else { "removed" }, turn.index + 1);
            Ok(now.action_on(row, &verb, vec![now.removal_change(row, &text.name, !text.removed)]))
        })
    }

    /// Applies the edits, spans, class, tags and comment of a changed row's old version. The verdict stays open.
    pub fn take_earlier(&mut self, row: Row) -> Result<Option<Done>> {
        self.act(|now| {
            let Some(earlier) = now.earlier(row) else { return Ok(Default::default()) };
            let (changes, lost) = now.carried_over(row, &earlier)?;
            let mut action = now.action_on(row, "took the earlier work on", changes);
            if lost > 0 {
                action.summary +=
                    &format!(", but for {} whose text is gone", crate::text::phrase::counted(lost, "span"));
            }
            Ok(action)
        })
    }
}
