//! Putting items in another order than the file's.

use std::cmp::Ordering;

use rayon::prelude::*;

use crate::dataset::Row;
use crate::error::Result;
use crate::model::Item;
use crate::progress::Progress;
use crate::query::Quantity;
use crate::review::Snapshot;

/// Texts that agree this far keep the file's order.
const COMPARED_CHARACTERS: usize = 48;

#[derive(Clone, Debug)]
pub struct Sort {
    by: By,
    is_descending: bool,
    /// As it was written.
    pub source: String,
}

#[derive(Clone, Debug)]
enum By {
    Random(u64),
    /// Items whose spans differ most from a model's first.
    Worst,
    Support,
    /// Admissions whose score is furthest from their label first.
    Wrong,
    Quantity(Quantity),
}

/// Numbers come before texts, and items with no value come last either way.
#[derive(PartialEq, PartialOrd)]
enum Key {
    Number(f64),
    Text(Box<str>),
}

impl Sort {
    /// `score`, `-words(response)`, `support`, `random` or `random:7`. A minus puts the largest first.
    pub fn parse(source: &str, review: &Snapshot) -> Result<Self> {
        let name = source.trim().trim_start_matches('-');
        let seed = name.strip_prefix("random:").and_then(|seed| seed.parse().ok()).or((name == "random").then_some(1));
        let by = match (review.quantity(name), seed) {
            (Ok(quantity), _) => By::Quantity(quantity),
            (_, Some(seed)) => By::Random(seed),
            _ if name == "wrong" && review.schema().risk.is_some() => By::Wrong,
            _ if name == "wrong" => return Err(review.dataset.why_unscored()),
            _ if name == "support" => By::Support,
            _ if name == "worst" => By::Worst,
            (Err(error), _) if name == "length" => By::Quantity(
                review.quantity(&format!("words({})", review.schema().main_role().name())).map_err(|_| error)?,
            ),
            (Err(error), _) => return Err(error),
        };
        Ok(Self { by, is_descending: source.trim().starts_with('-'), source: source.trim().to_owned() })
    }

    fn key(&self, review: &Snapshot, row: Row, item: &Item) -> Option<Key> {
        match &self.by {
            By::Quantity(quantity) => {
                let value = quantity.of(item).filter(|value| !value.trim().is_empty())?;
                let number = value.trim().parse().ok().filter(|number: &f64| number.is_finite());
                let text =
                    || Key::Text(value.trim().chars().flat_map(char::to_lowercase).take(COMPARED_CHARACTERS).collect());
                Some(number.map_or_else(text, Key::Number))
            }
            By::Worst => super::span_score::disagreement(review, row, item).map(|count| Key::Number(-(count as f64))),
            _ => crate::checks::evidence(item).support().map(Key::Number),
        }
    }

    /// `rows`, given in file order, in this order.
    pub fn apply(&self, review: &Snapshot, rows: &[Row], progress: &Progress) -> Result<Vec<Row>> {
        let mut keyed = match self.by {
            By::Random(seed) => {
                rows.iter().map(|&row| (Some(Key::Number(review.lot(row, seed) as f64)), row)).collect()
            }
            By::Wrong => by_admission(review, rows),
            _ => review.map_items(rows, progress, |row, item| [(self.key(review, row, &item), row)])?,
        };
        keyed.par_sort_by(|(a, _), (b, _)| {
            let order = a.partial_cmp(b).unwrap_or(Ordering::Equal);
            a.is_none().cmp(&b.is_none()).then(if self.is_descending { order.reverse() } else { order })
        });
        Ok(keyed.into_iter().map(|(_, row)| row).collect())
    }
}

/// An admission's chunks follow one another and share a key, so a stable sort keeps them together.
fn by_admission(review: &Snapshot, rows: &[Row]) -> Vec<(Option<Key>, Row)> {
    let mut keyed = Vec::with_capacity(rows.len());
    for admission in review.admissions(rows) {
        let wanted = admission.rows.iter().filter(|row| rows.binary_search(row).is_ok());
        keyed.extend(wanted.map(|&row| (Some(Key::Number(-admission.error())), row)));
    }
    keyed.extend(rows.iter().filter(|&&row| !review.is_scored(row)).map(|&row| (None, row)));
    keyed
}
