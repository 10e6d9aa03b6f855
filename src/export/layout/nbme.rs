//! NBME's `train.csv`, with its notes and features in files beside it.

use std::collections::hash_map::Entry::{Occupied, Vacant};
use std::path::Path;

use foldhash::HashMap;

use super::findings::{Finding, Findings, MISFITS_KEPT};
use super::{Entry, Layout};
use crate::dataset::{JoinSpec, Preset, Row};
use crate::error::{Error, Result};
use crate::export::companions::{self, Companion};
use crate::format::cell;
use crate::format::delimited::Dialect;
use crate::model::{Item, Span};
use crate::progress::Progress;
use crate::review::Snapshot;
use crate::text::pattern::plain_number;
use crate::text::phrase::same_name;

const FOREIGN: Finding = Finding::refusal(
    "span",
    "outside the note or with a label other than the feature",
    "remove them, or use --format spans",
);
const UNANSWERED: Finding = Finding::remark("item", "unanswered, with blank cells in place of []");

pub struct Train {
    /// The files of notes and of features, where the review has their text in its own rows.
    to_split_off: Vec<JoinSpec>,
}

impl Train {
    pub fn new(review: &Snapshot) -> Result<Self> {
        check_shape(review)?;
        let is_joined = |spec: &JoinSpec| {
            let mut supplied = review.dataset.joins.iter().flat_map(|join| &join.columns);
            supplied.any(|column| spec.columns.iter().any(|wanted| same_name(wanted, column)))
        };
        Ok(Self { to_split_off: Preset::load("nbme")?.joins.into_iter().filter(|spec| !is_joined(spec)).collect() })
    }
}

pub fn check_shape(review: &Snapshot) -> Result<()> {
    let has = |column| review.dataset.sample.find(column).is_some();
    if review.schema().label_from.is_some() && has("pn_num") && has("feature_num") {
        return Ok(());
    }
    Err(Error::usage(format!("the items of {} are not features of patient notes", review.dataset.table.input.name()))
        .hint("NBME's formats need pn_num and feature_num; for other spans use --format spans"))
}

/// The spans of the item's feature in its note. Any others are refused.
pub fn feature_spans(entry: &Entry, findings: &mut Findings) -> Vec<Span> {
    let (note, feature) = (entry.review.dataset.main_text(), entry.item.own_label.as_deref().unwrap_or(""));
    let (own, foreign): (Vec<Span>, _) =
        entry.item.kept_spans().cloned().partition(|span| span.within == note && span.label == feature);
    findings.add(&FOREIGN, foreign.len(), entry.row);
    own
}

impl Layout for Train {
    fn opening(&self, out: &mut Vec<u8>) {
        out.extend(b"id,case_num,pn_num,feature_num,annotation,location\n");
    }

    /// A row whose note is missing loses nothing here, as long as its spans were read.
    fn takes_faulty(&self, item: &Item) -> bool {
        !item.spans_unreadable
    }

    fn write(&self, entry: &Entry, out: &mut Vec<u8>, findings: &mut Findings) -> Result<()> {
        let (mut location, mut annotation) = cell::write_locations(&feature_spans(entry, findings));
        findings.add(&MISFITS_KEPT, entry.misfits(), entry.row);
        if entry.is_unanswered() {
            findings.add(&UNANSWERED, 1, entry.row);
            (location, annotation) = Default::default();
        }
        let [note, feature] = ["pn_num", "feature_num"].map(|column| entry.item.value(column).unwrap_or(""));
        let case = case_of(entry.review, entry.row, &entry.item)?;
        Dialect::new(b',').write_row(out, [entry.id.as_str(), &case, note, feature, &annotation, &location]);
        Ok(())
    }

    fn companions<'r>(
        &self,
        review: &'r Snapshot,
        rows: &[Row],
        out: Option<&Path>,
        progress: &Progress,
    ) -> Result<Vec<Companion<'r>>> {
        let mut all = companions::needed(review, rows, out, progress)?;
        // As with joined files, a stream goes without them unless its offsets count in an edited text.
        if companions::beside(out).is_some() || rows.iter().any(|&row| review.is_edited(row)) {
            for spec in &self.to_split_off {
                all.push(Companion::made(spec, out, split_off(review, rows, spec, progress)?));
            }
        }
        Ok(all)
    }
}

/// From the row, or else from the row of its note or feature.
fn case_of(review: &Snapshot, row: Row, item: &Item) -> Result<String> {
    if let Some(case) = item.value("case_num") {
        return Ok(case.to_owned());
    }
    for (position, join) in review.dataset.joins.iter().enumerate() {
        let Some(joined) = review.index.joined_row(row, position) else { continue };
        let bytes = join.table.read_row(join.places[joined as usize])?;
        if let Some(cell) = join.table.decode(&bytes)?.cells.iter().find(|cell| same_name(&cell.name, "case_num")) {
            return Ok(cell.value.as_str().to_owned());
        }
    }
    Ok(String::new())
}

/// `patient_notes.csv` or `features.csv`, from the text in the rows.
fn split_off(review: &Snapshot, rows: &[Row], spec: &JoinSpec, progress: &Progress) -> Result<Vec<u8>> {
    let columns: Vec<&str> =
        [&spec.on[..], "case_num"].into_iter().chain(spec.columns.iter().map(|name| &name[..])).collect();
    let lines = review.map_items(rows, progress, |row, item| {
        [(row, Vec::from_iter(columns.iter().map(|column| item.value(column).unwrap_or("").to_owned())))]
    })?;
    let (dialect, mut bytes) = (Dialect::new(b','), Vec::new());
    dialect.write_row(&mut bytes, columns.iter().copied());
    let mut seen = HashMap::default();
    for (row, cells) in &lines {
        let (key, texts) = (&cells[0], &cells[2..]);
        match seen.entry(plain_number(key.trim())) {
            Vacant(place) => {
                place.insert((row, texts));
                dialect.write_row(&mut bytes, cells.iter().map(String::as_str));
            }
            Occupied(first) if first.get().1 != texts => {
                let (first, text) = (first.get().0 + 1, spec.columns.join(", "));
                return Err(Error::new(format!(
                    "items {first} and {} have {} {key} but differ in {text}",
                    row + 1,
                    spec.on
                ))
                .hint("give them the same text, or use --format spans"));
            }
            Occupied(_) => {}
        }
    }
    Ok(bytes)
}
