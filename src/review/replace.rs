//! Replacing a regex's matches across many items.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use foldhash::{HashMap, HashSet};

use super::{Excerpt, Plan, Snapshot};
use crate::dataset::Row;
use crate::error::{Error, Result, nearest_name};
use crate::hash;
use crate::model::{Action, Item, Role, Text};
use crate::progress::Progress;
use crate::text::ByteRange;
use crate::text::phrase::{counted, same_name};
use crate::text::substitution::Substitution;

/// One match, and what is to stand in its place.
#[derive(Clone, Debug)]
pub struct Replacement {
    pub row: Row,
    pub name: Arc<str>,
    pub excerpt: Excerpt,
    pub new: String,
    bytes: ByteRange,
    place: Place,
}

/// A text as it reads now. The items that show one note have the same.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Place {
    name: Arc<str>,
    owner: Owner,
    content: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Owner {
    Item(Row),
    JoinedRow(u32),
    /// A flat file repeats the note in each of its features' rows.
    Group(String),
}

impl Snapshot {
    fn place_of(&self, row: Row, item: &Item, text: &Text) -> Place {
        let schema = self.schema();
        let is_flat_note = schema.label_from.is_some() && text.role == Role::Text;
        let group = schema.group.as_ref().filter(|_| is_flat_note).and_then(|column| item.value(column));
        let joined = self.join_of(text).and_then(|join| self.index.joined_row(row, join));
        let owner = joined.map(Owner::JoinedRow).or(group.map(|group| Owner::Group(group.into())));
        Place {
            name: text.name.clone(),
            owner: owner.unwrap_or(Owner::Item(row)),
            content: hash::bytes(text.text.as_bytes()),
        }
    }

    fn check_replaceable(&self, column: &str) -> Result<()> {
        let schema = self.schema();
        let own = self.index.columns.iter().chain(self.dataset.joins.iter().flat_map(|join| &join.columns));
        let answers = || schema.span_columns.iter().flat_map(|spans| spans.columns()).chain(&schema.class);
        let is_text = |name: &&String| {
            schema.field(name).is_some() || (!self.is_key(name) && answers().all(|answer| answer != *name))
        };
        let names: Vec<&str> = own.filter(is_text).map(String::as_str).chain(Role::ALL.map(Role::name)).collect();
        match names.iter().any(|name| same_name(name, column)) {
            true => Ok(()),
            false => {
                Err(Error::usage(format!("\"{column}\" is not a text to replace in")).hint(nearest_name(column, names)))
            }
        }
    }

    /// The matches in these items, a shared text's only once. `within` names columns or roles; if it is
    /// empty, the prompts, responses and texts are searched, but for the name of a feature.
    pub fn find_replacements(
        &self,
        rows: &[Row],
        substitution: &Substitution,
        within: &[String],
        progress: &Progress,
    ) -> Result<Vec<Replacement>> {
        within.iter().try_for_each(|column| self.check_replaceable(column))?;
        let is_wanted = |text: &&Text| match within {
            [] => {
                !matches!(text.role, Role::Source | Role::Meta)
                    && self.schema().label_from.as_deref() != Some(&text.column)
            }
            _ if text.role == Role::Meta && self.is_key(&text.column) => false,
            _ => within.iter().any(|name| same_name(name, &text.column) || same_name(name, text.role.name())),
        };
        let mut by_text = self.map_items(rows, progress, |row, item| {
            let in_text = |text: &Text| {
                let edits = Some(substitution.edits(&text.text)).filter(|edits| !edits.is_empty())?;
                let place = self.place_of(row, &item, text);
                Some(Vec::from_iter(edits.into_iter().map(|(bytes, new)| Replacement {
                    row,
                    name: text.name.clone(),
                    excerpt: Excerpt::around(&text.text, &bytes),
                    place: place.clone(),
                    bytes,
                    new,
                })))
            };
            Vec::from_iter(
                item.kept_texts().filter(|_| item.unreadable.is_none()).filter(is_wanted).filter_map(in_text),
            )
        })?;
        let mut seen = HashSet::default();
        by_text.retain(|found| seen.insert(found[0].place.clone()));
        Ok(by_text.into_iter().flatten().collect())
    }

    /// `chosen` keeps the order in which they were found. A text edited since then is passed over.
    pub fn plan_replacing(&self, chosen: Vec<Replacement>, progress: &Progress) -> Result<Plan> {
        self.plan(progress, move |now, progress| now.replacing(&chosen, progress))
    }

    fn replacing(&self, chosen: &[Replacement], progress: &Progress) -> Result<Action> {
        let by_place: HashMap<&Place, &[Replacement]> =
            chosen.chunk_by(|a, b| a.place == b.place).map(|same| (&same[0].place, same)).collect();
        let is_shared = by_place.keys().any(|place| !matches!(place.owner, Owner::Item(_)));
        let mut rows: Vec<Row> =
            if is_shared { self.rows().collect() } else { chosen.iter().map(|one| one.row).collect() };
        rows.dedup();
        let matches = AtomicUsize::new(0);
        let changed = self.rewrite_each(&rows, progress, Self::item_from, |row, item| {
            let own = item.texts.iter().filter_map(|text| by_place.get(&self.place_of(row, item, text)));
            for same in Vec::from_iter(own) {
                let Replacement { name, row: found_in, .. } = &same[0];
                // A shared text is counted and checked once, in the item where it was found.
                let before = (row == *found_in).then(|| item.clone());
                item.splice(name, same.iter().map(|one| (one.bytes.clone(), one.new.clone())).collect());
                if let Some(before) = before {
                    matches.fetch_add(same.len(), Relaxed);
                    self.check_writable(row, &before, name, item.text(name).map_or("", |text| &text.text))?;
                }
            }
            Ok(())
        })?;
        Ok(Action {
            summary: format!(
                "replaced {} in {}",
                counted(matches.into_inner(), "match"),
                counted(changed.len(), "item")
            ),
            focus: changed.first().map(|(row, _)| self.id(*row)),
            changes: changed.into_iter().flat_map(|(_, changes)| changes).collect(),
        })
    }
}
