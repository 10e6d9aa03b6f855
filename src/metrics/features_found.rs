//! The share of its features that each note expresses: the exam's score.

use std::collections::BTreeSet;

use foldhash::HashMap;
use serde::Serialize;

use super::LeftOut;
use crate::dataset::Row;
use crate::error::Result;
use crate::progress::Progress;
use crate::review::Snapshot;

#[derive(Clone, Debug, Serialize)]
pub struct FeaturesFound {
    /// `None` until a note has all its features answered.
    pub mean: Option<f64>,
    pub notes: Vec<NoteScore>,
    /// Notes that have no score, because a feature is unanswered or faulty.
    pub unfinished: usize,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct NoteScore {
    pub note: String,
    pub found: usize,
    pub features: usize,
    pub share: f64,
    #[serde(skip)]
    is_unfinished: bool,
}

impl FeaturesFound {
    /// Over the whole notes that these rows belong to. `None` if items are not features of notes.
    pub fn of(review: &Snapshot, rows: &[Row], progress: &Progress) -> Result<Option<Self>> {
        let schema = review.schema();
        let (Some(_), Some(column)) = (&schema.label_from, &schema.group) else { return Ok(None) };
        let groups: BTreeSet<u64> = rows.iter().filter_map(|&row| review.index.group(row)).collect();
        let is_member = |&row: &Row| review.index.group(row).is_some_and(|group| groups.contains(&group));
        let members: Vec<Row> = review.rows().filter(is_member).collect();
        let features = review.map_items(&members, progress, |row, item| {
            let is_found = item.kept_spans().any(|span| Some(&span.label) == item.own_label.as_ref());
            [(row, item.value(column).unwrap_or("").to_owned(), LeftOut::of(&item), is_found)]
        })?;
        let (mut notes, mut positions) = (Vec::new(), HashMap::default());
        for (row, note, left_out, is_found) in features {
            if left_out == Some(LeftOut::Rejected) {
                continue;
            }
            let position = *positions.entry(review.index.group(row)).or_insert_with(|| {
                notes.push(NoteScore { note, ..NoteScore::default() });
                notes.len() - 1
            });
            let note = &mut notes[position];
            note.features += 1;
            note.found += usize::from(is_found);
            note.share = note.found as f64 / note.features as f64;
            note.is_unfinished |= left_out.is_some();
        }
        notes.retain(|note| !note.is_unfinished);
        let mean = (!notes.is_empty()).then(|| notes.iter().map(|note| note.share).sum::<f64>() / notes.len() as f64);
        Ok(Some(Self { mean, unfinished: positions.len() - notes.len(), notes }))
    }
}
