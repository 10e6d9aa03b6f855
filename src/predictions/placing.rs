//! Checking one row of predictions against its item, and turning it into spans.

use super::read::Entry;
use super::{Predicted, probabilities};
use crate::dataset::StandardNames;
use crate::error::{Error, Result};
use crate::format::cell::Stated;
use crate::model::{Item, Role, Span, Text};
use crate::review::Snapshot;
use crate::text::Offsets;
use crate::text::diff::Diff;

pub struct Placer<'r> {
    pub review: &'r Snapshot,
    pub names: StandardNames,
    pub labels: Vec<String>,
    pub threshold: f64,
}

impl Placer<'_> {
    pub fn place(&self, entry: &Entry, item: &Item, is_by_order: bool) -> Result<Predicted> {
        let repeated = entry.texts.iter().filter_map(|(name, seen)| Some((self.named(item, name)?, seen.as_str())));
        let mut repeated: Vec<(&Text, &str)> = repeated.filter(|(text, _)| text.role != Role::Meta).collect();
        repeated.iter().try_for_each(|(text, seen)| check_text(text, seen))?;
        let main = self.review.dataset.main_text();
        let likely = self.likely_spans(entry, item.text(&main), &mut repeated)?;
        let seen = |text: &Text| repeated.iter().find(|(other, _)| other.name == text.name).map(|(_, seen)| *seen);

        let mut stated = Vec::new();
        for span in entry.spans.iter().flatten().chain(&likely) {
            let text = span.within.as_ref().map_or_else(|| item.text(&main), |name| self.named(item, name));
            let text = text.ok_or_else(|| {
                Error::new(format!("the item has no text \"{}\"", span.within.as_deref().unwrap_or(&main)))
                    .hint("name a span's text in \"in\", as list --json does")
            })?;
            stated.push((text, span));
        }
        let mut predicted = Predicted {
            is_fragments: entry.is_fragments,
            assumes_order: is_by_order && repeated.is_empty(),
            ..Predicted::default()
        };
        for run in stated.chunk_by(|a, b| a.0.name == b.0.name) {
            let text = run[0].0;
            let (then, now) = (Offsets::new(seen(text).unwrap_or(&text.text)), Offsets::new(&text.text));
            let diff = (then.text() != now.text()).then(|| Diff::new(then.text(), now.text()));
            predicted.assumes_edited_text |= text.is_edited() && seen(text).is_none();
            for (_, stated) in run {
                let (label, ranges) = (self.label(stated, item)?, stated.ranges.clone());
                let span = Span::imported(text.name.clone(), &then, label, ranges, stated.quote.clone());
                if let Some(problem) = span.problem(&then) {
                    return Err(Error::new(problem).hint("offsets count code points, end exclusive, and CRLF is two"));
                }
                predicted.spans.extend(match &diff {
                    Some(diff) => span.followed(diff, &then, &now),
                    None => Some(span),
                });
            }
        }
        Ok(predicted)
    }

    /// The spans that a row's probabilities give. If they fit only the text before an edit, that is the one `seen`.
    fn likely_spans<'t>(
        &self,
        entry: &Entry,
        text: Option<&'t Text>,
        seen: &mut Vec<(&'t Text, &'t str)>,
    ) -> Result<Vec<Stated>> {
        let Some(weights) = &entry.probabilities else { return Ok(Vec::new()) };
        let text = text.ok_or_else(|| {
            Error::new("probabilities need one text to count in").hint("for a chat, give spans that name their turn")
        })?;
        let spans_in = |text: &str| probabilities::spans(weights, text, self.threshold);
        match seen.iter().find(|(other, _)| other.name == text.name) {
            Some((_, seen)) => spans_in(seen),
            None => spans_in(&text.text)
                .or_else(|_| spans_in(text.as_in_file()).inspect(|_| seen.push((text, text.as_in_file())))),
        }
    }

    /// The text that a predictions file means by this name.
    fn named<'i>(&self, item: &'i Item, name: &str) -> Option<&'i Text> {
        let standard = item.kept_texts().find(|text| &*self.names.of(item, text) == name);
        let own = || item.kept_texts().find(|text| &*item.exported_name(text) == name);
        standard.or_else(own).or_else(|| item.text(&self.review.dataset.main_text()).filter(|_| name == "text"))
    }

    fn label(&self, stated: &Stated, item: &Item) -> Result<String> {
        match (stated.label.as_ref().or(item.own_label.as_ref()), self.labels.as_slice()) {
            (Some(label), _) | (None, [label]) => Ok(label.clone()),
            (None, []) => Ok(String::new()),
            (None, _) => Err(Error::new("a span has no label, and the dataset has several")
                .hint("write JSON Lines with a start, an end and a label for each span")),
        }
    }
}

/// The model may have seen the text before the reviewer's edit, or after.
fn check_text(text: &Text, seen: &str) -> Result<()> {
    if seen == text.text || seen == text.as_in_file() {
        return Ok(());
    }
    let same = seen.chars().zip(text.text.chars()).take_while(|(a, b)| a == b).count();
    Err(Error::new(format!("the text differs from the item's \"{}\" at character {same}", text.name))
        .hint("predict on the same texts, line ends included, and keep their ids or their order"))
}
