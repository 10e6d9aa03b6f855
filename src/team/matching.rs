//! Which item of a copy is which of the file's.

use std::collections::VecDeque;
use std::hash::Hash;

use foldhash::{HashMap, HashSet};

use crate::dataset::Row;
use crate::error::Result;
use crate::hash;
use crate::model::{Item, Role, Text};
use crate::progress::Progress;
use crate::review::Snapshot;
use crate::text::pattern::plain_number;
use crate::text::words::words;

/// The texts that make an item what it is. Formats differ in whether they keep a source and other columns.
pub fn telling_texts(item: &Item) -> impl Iterator<Item = &Text> {
    item.texts.iter().filter(|text| !matches!(text.role, Role::Meta | Role::Source))
}

pub fn without_spaces(text: &str) -> String {
    text.split_whitespace().collect()
}

/// The review with every item as the file has it.
pub fn unreviewed(review: &Snapshot) -> Snapshot {
    let mut bare = review.clone();
    bare.state = Default::default();
    bare
}

struct Print {
    row: Row,
    wording: u64,
    id: Option<u64>,
}

/// `redacted` applies what either side has redacted, since an export holds the placeholders.
fn prints(of: &Snapshot, redacted: impl Fn(&str) -> String + Sync, progress: &Progress) -> Result<Vec<Print>> {
    let rows = Vec::from_iter(of.rows().filter(|&row| !of.is_unreadable(row)));
    of.map_items(&rows, progress, |row, item| {
        let mut texts = Vec::from_iter(telling_texts(&item));
        if texts.is_empty() {
            texts.extend(item.with_role(Role::Source));
        }
        let texts = texts.into_iter().map(|text| redacted(&text.text)).filter(|text| !text.is_empty());
        let wording = texts.fold(0, |all, text| hash::seeded(text.as_bytes(), all));
        let id = item.id.as_deref().map(|id| plain_number(id.trim().trim_end_matches(".txt")));
        [Print { row, wording, id: id.filter(|id| !id.is_empty()).map(|id| hash::bytes(id.as_bytes())) }]
    })
}

/// Takes out of both lists the items with equal keys, repeats in order.
fn take_pairs<K: Hash + Eq>(
    own: &mut Vec<Print>,
    theirs: &mut Vec<Print>,
    key: impl Fn(&Print) -> Option<K>,
) -> Vec<(Row, Row)> {
    let mut open: HashMap<K, VecDeque<Row>> = HashMap::default();
    for print in own.iter() {
        key(print).into_iter().for_each(|key| open.entry(key).or_default().push_back(print.row));
    }
    let mut pairs = Vec::new();
    theirs.retain(|print| {
        let row = key(print).and_then(|key| open.get_mut(&key)?.pop_front());
        pairs.extend(row.map(|row| (print.row, row)));
        row.is_none()
    });
    let taken: HashSet<Row> = pairs.iter().map(|&(_, row)| row).collect();
    own.retain(|print| !taken.contains(&print.row));
    pairs
}

/// For each row of the copy that the file has, the file's row.
pub fn match_rows(file: &Snapshot, copy: &Snapshot, progress: &Progress) -> Result<HashMap<Row, Row>> {
    let redacted = |text: &str| without_spaces(&file.redacted(&copy.redacted(text)));
    let (file, copy) = (&unreviewed(file), &unreviewed(copy));
    let (mut own, mut theirs) = (prints(file, redacted, progress)?, prints(copy, redacted, progress)?);
    let mut pairs = take_pairs(&mut own, &mut theirs, |print| Some((print.wording, print.id?)));
    // Any two datasets may both count from 1, so an id alone proves nothing until most have held.
    let ids_hold = pairs.len() > theirs.len();
    pairs.extend(take_pairs(&mut own, &mut theirs, |print| Some(print.wording)));
    for (copied, row) in take_pairs(&mut own, &mut theirs, |print| print.id) {
        if ids_hold || resemble(&file.item(row)?, &copy.item(copied)?) {
            pairs.push((copied, row));
        }
    }
    Ok(pairs.into_iter().collect())
}

/// Whether they have one title, or most of their words in common.
fn resemble(a: &Item, b: &Item) -> bool {
    fn vocabulary(item: &Item) -> HashSet<&str> {
        telling_texts(item).flat_map(|text| words(&text.text).map(|word| &text.text[word])).collect()
    }
    let (own, theirs) = (vocabulary(a), vocabulary(b));
    (a.title() == b.title() && !a.title().is_empty())
        || own.intersection(&theirs).count() * 4 > own.len() + theirs.len()
}
