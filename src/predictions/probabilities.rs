//! A probability for each token, as spans.

use crate::error::{Error, Result};
use crate::format::cell::{Stated, Weighted, Weights};
use crate::text::{CharRange, Offsets};

/// A token must be above it to be part of a span.
pub const DEFAULT_THRESHOLD: f64 = 0.5;

/// The columns that may hold them, the likeliest first.
pub const COLUMNS: [&str; 15] = [
    "token_probabilities",
    "token_probs",
    "char_probabilities",
    "char_probs",
    "probabilities",
    "probs",
    "probability",
    "prob",
    "proba",
    "token_scores",
    "scores",
    "predictions",
    "prediction",
    "preds",
    "logits",
];

/// Reads a threshold as it is typed.
pub fn parse_threshold(typed: &str) -> Result<f64, &'static str> {
    typed
        .trim()
        .parse()
        .ok()
        .filter(|value| (0.0..=1.0).contains(value))
        .ok_or("give a number from 0 to 1, such as 0.5")
}

/// Neighbouring tokens join across white space, and no span starts or ends with it.
pub fn spans(weights: &Weights, text: &str, threshold: f64) -> Result<Vec<Stated>> {
    let offsets = Offsets::new(text);
    let mut spans: Vec<(CharRange, Option<String>)> = Vec::new();
    for Weighted { range, value, label } in weights.on(text)? {
        if !(0.0..=1.0).contains(&value) {
            return Err(Error::new(format!("{value} is not a probability"))
                .hint("apply a sigmoid or a softmax to logits before saving them"));
        }
        let Some(range) = trimmed(range, &offsets).filter(|_| value > threshold && label.as_deref() != Some("O"))
        else {
            continue;
        };
        let begins = label.as_ref().is_some_and(|tag| tag.starts_with("B-"));
        let label = label.map(|tag| tag.strip_prefix("B-").or(tag.strip_prefix("I-")).unwrap_or(&tag).to_owned());
        let adjoins = |last: CharRange| match begins {
            true => range.start <= last.end,
            false => trimmed((last.end, range.start).into(), &offsets).is_none(),
        };
        match spans.last_mut().filter(|(last, last_label)| *last_label == label && adjoins(*last)) {
            Some((last, _)) => last.end = last.end.max(range.end),
            None => spans.push((range, label)),
        }
    }
    Ok(spans.into_iter().map(|(range, label)| Stated { label, ranges: vec![range], ..Stated::default() }).collect())
}

/// `None` if it covers nothing but white space.
fn trimmed(range: CharRange, offsets: &Offsets) -> Option<CharRange> {
    let bytes = offsets.bytes(range)?;
    let rest = offsets.text()[bytes.clone()].trim_start();
    let start = bytes.end - rest.len();
    (!rest.is_empty()).then(|| offsets.chars(&(start..start + rest.trim_end().len())))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(cell: &str, threshold: f64) -> Result<Vec<String>> {
        let text = "no chest\r\npain, rash";
        let spans = spans(&Weights::read("probs", cell, |_| None)?, text, threshold)?;
        let shown = |span: Stated| Offsets::new(text).quote(&span.ranges).unwrap() + &span.label.unwrap_or_default();
        Ok(spans.into_iter().map(shown).collect())
    }

    #[test]
    fn tokens_above_the_threshold_join_across_white_space_only() {
        let cell = "[[0,2,0.5], [2,8,0.9], [8,10,0.1], [10,14,0.6], [15,20,0.7]]";
        assert_eq!(found(cell, 0.5).unwrap(), ["chest\r\npain", "rash"]);
        assert_eq!(found(cell, 0.8).unwrap(), ["chest"]);
    }

    #[test]
    fn tags_keep_neighbours_apart() {
        let tagged = [("no", "O"), ("chest", "B-X"), ("pain", "I-X"), (",", "I-Y"), ("rash", "B-Y")]
            .map(|(word, tag)| format!("{{'word': '{word}', 'entity': '{tag}', 'score': 0.9}}"));
        assert_eq!(found(&format!("[{}]", tagged.join(",")), 0.5).unwrap(), ["chest\r\npainX", ",Y", "rashY"]);
    }

    #[test]
    fn logits_are_refused() {
        assert_eq!(found("[-3.5, 1, 1, 0]", 0.5).unwrap_err().message, "-3.5 is not a probability");
    }
}
