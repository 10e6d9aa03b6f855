//! A model's spans, read from a file and laid on the items of a review.

mod pairing;
mod placing;
mod probabilities;
mod read;

use std::collections::BTreeMap;
use std::path::Path;

pub use probabilities::{DEFAULT_THRESHOLD, parse_threshold};

use crate::dataset::{Row, StandardNames};
use crate::error::Result;
use crate::model::Span;
use crate::progress::Progress;
use crate::review::Snapshot;
use crate::text::phrase::counted;

/// What was predicted for one item. Every span fits the item's current text.
#[derive(Clone, Debug, Default)]
pub struct Predicted {
    pub spans: Vec<Span>,
    /// The file cannot say which fragments belong together, so each is a span.
    pub is_fragments: bool,
    /// The item was edited, and the file does not say which version it counts in.
    pub assumes_edited_text: bool,
    /// Only its place in the file says that it is for this item.
    pub assumes_order: bool,
}

/// What had to be taken on trust, for the user to hear.
pub fn assumptions(all: &BTreeMap<Row, Predicted>) -> Vec<String> {
    let line = |holds: fn(&Predicted) -> bool, what: &str| {
        let count = all.values().filter(|predicted| holds(predicted)).count();
        (count > 0).then(|| format!("{} {what}", counted(count, "item")))
    };
    let lines = [
        line(
            |one| one.assumes_edited_text,
            "had an edit, and the predicted offsets were taken to count in the edited text",
        ),
        line(|one| one.assumes_order, "took the prediction in the same place, as the files share no id and no text"),
    ];
    lines.into_iter().flatten().collect()
}

/// The predictions for each of the `wanted` rows, or the first thing that does not fit.
/// The file may cover other items too. Paired by order, it must cover all, the `selected` or the `wanted`.
/// Where it gives a probability for each token, those above `threshold` make the spans.
pub fn for_rows(
    review: &Snapshot,
    path: &Path,
    selected: &[Row],
    wanted: &[Row],
    threshold: f64,
    progress: &Progress,
) -> Result<BTreeMap<Row, Predicted>> {
    let file = read::File::open(path, review.schema())?;
    let paired = pairing::pair(review, &file, selected, wanted, progress)?;
    let placer =
        placing::Placer { review, names: StandardNames::new(review.schema())?, labels: review.labels(), threshold };
    let placed = review.map_items(wanted, progress, |row, item| {
        paired.entries.get(&row).map(|entry| {
            let place = || format!("{} (item {})", file.place(entry), row + 1);
            let text = item.text(&review.dataset.main_text()).filter(|_| file.is_tokens);
            let respaced =
                text.and_then(|text| entry.respaced(&text.text).or_else(|| entry.respaced(text.as_in_file())));
            let entry = respaced.as_ref().unwrap_or(entry);
            placer
                .place(entry, &item, paired.is_by_order)
                .map(|predicted| (row, predicted))
                .map_err(|error| error.at(place()))
        })
    })?;
    placed.into_iter().collect()
}
