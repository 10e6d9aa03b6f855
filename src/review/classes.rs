//! Giving whole items a class.

use super::{Done, Review, Snapshot};
use crate::dataset::Row;
use crate::error::{Error, Result};
use crate::model::{Action, Change, read_outcome};
use crate::text::pattern::plain_number;

/// pandas writes the class 1 as `1.0`.
fn is_same(a: &str, b: &str) -> bool {
    plain_number(a) == plain_number(b)
}

impl Snapshot {
    /// In the order of their digit keys: those given, those in the file as they first appear, those added.
    pub fn classes(&self) -> Vec<String> {
        let mut classes: Vec<String> = Vec::new();
        for class in self.schema().classes.iter().chain(&self.index.classes).chain(&self.state.added_classes) {
            if classes.iter().all(|known| !is_same(known, class)) {
                classes.push(class.clone());
            }
        }
        classes
    }

    /// The changes that give these items a class, and put it on offer if it is not.
    pub(super) fn class_changes(&self, rows: &[Row], class: &str) -> Result<Vec<Change>> {
        let mut changes = Vec::new();
        self.read_rows(rows, |raw| {
            let in_file = self.dataset.item(&self.index, raw.row, raw.bytes)?.class;
            let to = in_file.is_none_or(|in_file| !is_same(&in_file, class)).then(|| class.to_owned());
            let from = self.answers(raw.row).and_then(|answers| answers.class.clone());
            changes.extend((from != to).then(|| Change::Class { id: self.id(raw.row), from, to }));
            Ok(())
        })?;
        if !changes.is_empty() && self.classes().iter().all(|known| !is_same(known, class)) {
            changes.push(Change::OfferedClass { class: class.to_owned(), added: true });
        }
        Ok(changes)
    }
}

impl Review {
    /// Leaves the verdict as it is.
    pub fn classify(&mut self, rows: &[Row], class: &str) -> Result<Option<Done>> {
        let class = class.trim();
        if self.schema().class.is_none() {
            return Err(Error::new("this dataset has no classes").hint("open it with --class COL or --classes A,B"));
        }
        if self.schema().comparison.is_some() && self.schema().classes.iter().all(|column| column != class) {
            return Err(Error::new("the choice is between the two responses").hint("press 1 or 2"));
        }
        if class.is_empty() {
            return Err(Error::new("a class needs a name").hint("type one, or pick one from the list"));
        }
        if let Some(&row) = rows.iter().find(|&&row| self.is_unreadable(row)) {
            self.readable_item(row)?;
        }
        if self.schema().risk.is_some() {
            let label = read_outcome(class).ok_or_else(|| Error::new("the label is 0 or 1").hint("l flips it"))?;
            return self.label_admissions(rows, label);
        }
        self.act(|now| {
            Ok(Action {
                summary: match now.schema().comparison {
                    Some(_) => format!("preferred \"{class}\" in {}", now.describe(rows)),
                    None => format!("classed {} as \"{class}\"", now.describe(rows)),
                },
                focus: rows.first().map(|&row| now.id(row)),
                changes: now.class_changes(rows, class)?,
            })
        })
    }
}
