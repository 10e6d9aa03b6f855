//! The column that holds a weight for each token of the text.

use super::{Dataset, Preset, Sample};
use crate::error::Result;
use crate::format::cell::{Weighted, Weights};
use crate::model::{Item, Role, Schema, Text};
use crate::text::phrase::same_name;

const USUAL_NAMES: [&str; 15] = [
    "attention",
    "attentions",
    "attn",
    "attention_weights",
    "attn_weights",
    "attention_scores",
    "saliency",
    "attributions",
    "token_weights",
    "word_weights",
    "token_scores",
    "token_probs",
    "token_probabilities",
    "char_probs",
    "span_probs",
];
/// These may as well hold a number for each class, so they count only if they fit the texts.
const DOUBTFUL_NAMES: [&str; 5] = ["weights", "probs", "probabilities", "scores", "importance"];

pub(super) fn column(preset: &Preset, sample: &Sample, schema: &Schema) -> Option<String> {
    let main = &schema.main_field()?.column;
    let present = |name: &&str| sample.find(name).filter(|column| schema.field(column).is_none());
    let has_shape = |column: &&str| !sample.values(column).is_empty() && sample.mostly(column, Weights::are_in);
    let fits = |column: &&str| {
        let rows = sample.values(column).iter().zip(sample.values(main)).enumerate();
        let fitting = rows.filter(|(row, (cell, text))| {
            let beside = |name: &str| Some(sample.values(sample.find(name)?).get(*row)?.as_str());
            Weights::read(column, cell, beside).and_then(|weights| weights.on(text)).is_ok()
        });
        fitting.count() * 2 > sample.values(column).len()
    };
    let usual = || USUAL_NAMES.iter().filter_map(present).find(has_shape);
    let doubtful = || DOUBTFUL_NAMES.iter().filter_map(present).find(fits);
    sample.first_of(&preset.weights).or_else(|| usual().or_else(doubtful).map(str::to_owned))
}

impl Dataset {
    /// The text that the item's weights belong to, and where they lie in it as the file has it.
    pub fn weights<'i>(&self, item: &'i Item) -> Option<Result<(&'i Text, Vec<Weighted>)>> {
        let column = self.schema.weights.as_ref()?;
        let value = |name: &str| item.texts.iter().find(|text| same_name(&text.name, name)).map(Text::as_in_file);
        let cell = value(column).filter(|cell| !cell.trim().is_empty())?;
        let last_response = || item.texts.iter().rfind(|text| text.role == Role::Response);
        let text = item.text(&self.main_text()).or_else(last_response)?;
        Some(Weights::read(column, cell, value).and_then(|weights| Ok((text, weights.on(text.as_in_file())?))))
    }
}
