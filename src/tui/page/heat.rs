//! An item's per-token weights, as a few levels of heat on its text.

use std::sync::Arc;

use crate::dataset::Dataset;
use crate::format::cell::{OFFSET_COLUMNS, TOKEN_COLUMNS};
use crate::model::{Item, Role, Text};
use crate::text::diff::Diff;
use crate::text::phrase::same_name;
use crate::text::{ByteRange, Offsets};

/// Probabilities mean the same in every item.
const PROBABILITY_STEPS: [f64; 3] = [0.25, 0.5, 0.75];
/// Of the way from an item's middle weight to its highest. They start low, as a few tokens take most attention.
const RELATIVE_STEPS: [f64; 3] = [0.1, 0.3, 0.6];

pub struct Heat {
    pub column: String,
    pub text: Arc<str>,
    /// A weight above each of these is a level hotter.
    pub steps: [f64; 3],
    /// The tokens above the first step, in order, each with the last step that it passes.
    tokens: Vec<(ByteRange, usize)>,
}

impl Heat {
    /// Weights that do not fit give none; the item has that among its problems.
    pub fn of(dataset: &Dataset, item: &Item) -> Option<Self> {
        let (column, (text, weights)) = (dataset.schema.weights.clone()?, dataset.weights(item)?.ok()?);
        let steps = steps(&column, weights.iter().map(|token| token.value).collect());
        let (old, offsets) = (text.as_in_file(), Offsets::new(text.as_in_file()));
        let diff = text.original.is_some().then(|| Diff::new(old, &text.text));
        let tokens = weights.iter().filter_map(|token| {
            let (bytes, level) = (offsets.bytes(token.range)?, steps.iter().rposition(|&step| token.value > step)?);
            let Some(diff) = &diff else { return Some((bytes, level)) };
            // The model never saw what was typed in a token's place.
            let now = diff.follow(&bytes).filter(|now| text.text.get(now.clone()) == old.get(bytes))?;
            Some((now, level))
        });
        let mut tokens: Vec<_> = tokens.collect();
        tokens.sort_by_key(|(bytes, _)| bytes.start);
        Some(Self { column, text: text.name.clone(), steps, tokens })
    }

    pub fn on(&self, text: &Text) -> Vec<(ByteRange, usize)> {
        if text.name == self.text { self.tokens.clone() } else { Vec::new() }
    }

    /// Whether this is one of the lists that the heat is shown in place of.
    pub fn stands_for(&self, text: &Text) -> bool {
        let mut lists = TOKEN_COLUMNS.into_iter().chain(OFFSET_COLUMNS).chain([self.column.as_str()]);
        text.role == Role::Meta && text.text.contains(['[', '(']) && lists.any(|name| same_name(name, &text.name))
    }
}

impl super::Page {
    pub fn shown_heat(&self) -> Option<&Heat> {
        self.heat.as_ref().filter(|_| !self.hides_heat)
    }

    pub(super) fn is_shown_as_heat(&self, text: &Text) -> bool {
        self.shown_heat().is_some_and(|heat| heat.stands_for(text))
    }
}

fn steps(column: &str, mut values: Vec<f64>) -> [f64; 3] {
    values.sort_by(f64::total_cmp);
    let (Some(&lowest), Some(&highest)) = (values.first(), values.last()) else { return PROBABILITY_STEPS };
    if column.to_lowercase().contains("prob") && lowest >= 0.0 && highest <= 1.0 {
        return PROBABILITY_STEPS;
    }
    let middle = Some(values[(values.len() - 1) / 2]).filter(|&middle| middle < highest).unwrap_or(lowest);
    // An attribution below zero speaks against, and stays cold.
    let floor = if highest > 0.0 { middle.max(0.0) } else { middle };
    RELATIVE_STEPS.map(|share| floor + share * (highest - floor))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn probabilities_have_fixed_steps_and_other_weights_the_items_own() {
        assert_eq!(steps("token_probs", vec![0.01, 0.02]), PROBABILITY_STEPS);
        assert_eq!(steps("attention", vec![1.0, 2.0, 12.0]), [3.0, 5.0, 8.0]);
        assert_eq!(steps("attributions", vec![-9.0, -5.0, 10.0]), [1.0, 3.0, 6.0]);
        assert_eq!(steps("attention", vec![0.5; 4]), [0.5; 3], "even weights leave every token cold");
    }
}
