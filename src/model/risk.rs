//! A model's probability for each chunk of text, and a yes-or-no label for each group of chunks.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// How a no and a yes may be written.
const SPELLINGS: [[&str; 2]; 3] = [["0", "1"], ["false", "true"], ["no", "yes"]];

/// The columns that a model wrote. They are no part of a row's identity, so new scores keep the review.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct RiskColumns {
    pub score: String,
    pub from_model: Vec<String>,
}

/// The `c` of a group's score: at this many chunks, their mean counts as much as their highest.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ChunkScale(f64);

// It is never NaN.
impl Eq for ChunkScale {}

impl Default for ChunkScale {
    fn default() -> Self {
        Self(2.0)
    }
}

impl FromStr for ChunkScale {
    type Err = &'static str;

    fn from_str(typed: &str) -> Result<Self, Self::Err> {
        let scale = typed.trim().parse().ok().filter(|scale: &f64| scale.is_finite() && *scale > 0.0);
        scale.map(Self).ok_or("c must be a number above 0")
    }
}

impl fmt::Display for ChunkScale {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl ChunkScale {
    /// `(max + mean·n/c) / (1 + n/c)`, arranged and rounded so that scores equal on paper are ties.
    pub fn score(self, probabilities: impl ExactSizeIterator<Item = f64> + Clone) -> f64 {
        let (count, highest) = (probabilities.len() as f64, probabilities.clone().fold(0.0, f64::max));
        let shortfall: f64 = probabilities.map(|probability| highest - probability).sum();
        let score = highest - shortfall / (self.0 + count);
        if shortfall > 0.0 { format!("{score:.13e}").parse().unwrap_or(score) } else { score }
    }
}

pub fn read_probability(written: &str) -> Option<f64> {
    // A spreadsheet may write a decimal comma.
    written.trim().replacen(',', ".", 1).parse().ok().filter(|number| (0.0..=1.0).contains(number))
}

fn spelling_of(written: &str) -> Option<([&'static str; 2], bool)> {
    let plain = match read_probability(written) {
        Some(0.0) => "0",
        Some(1.0) => "1",
        _ => written.trim(),
    };
    SPELLINGS
        .into_iter()
        .find_map(|pair| Some((pair, pair.iter().position(|word| word.eq_ignore_ascii_case(plain))? == 1)))
}

/// Whether a label says yes.
pub fn read_outcome(written: &str) -> Option<bool> {
    spelling_of(written).map(|(_, outcome)| outcome)
}

/// The other label, written in the same way: `1.0` gives `0.0`, and `True` gives `False`.
pub fn opposite_label(written: &str) -> Option<String> {
    let (written, (pair, outcome)) = (written.trim(), spelling_of(written)?);
    let other = pair[usize::from(!outcome)];
    Some(match written.find(['.', ',']).map(|point| &written[point..]) {
        Some(fraction) if fraction[1..].bytes().all(|digit| digit == b'0') => format!("{other}{fraction}"),
        Some(_) => other.to_owned(),
        None if !written.contains(char::is_lowercase) => other.to_uppercase(),
        None if written.starts_with(char::is_uppercase) => crate::text::phrase::heading(other),
        None => other.to_owned(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_is_reversed_in_its_own_spelling() {
        let reversed = ["1.0", "0", "True", "FALSE", " no"].map(|label| opposite_label(label).unwrap());
        assert_eq!(reversed, ["0.0", "1", "False", "TRUE", "yes"]);
        assert_eq!(["2", "", "0.5"].map(read_outcome), [None; 3]);
    }

    #[test]
    fn scores_that_are_equal_on_paper_tie() {
        let score = |all: &[f64]| ChunkScale::default().score(all.iter().copied());
        assert_eq!([score(&[0.1; 3]), score(&[0.1]), score(&[0.9, 0.1]), score(&[0.4, 0.8])], [0.1, 0.1, 0.7, 0.7]);
    }

    #[test]
    fn a_label_may_be_any_spelling_of_its_number() {
        assert_eq!(["1,0", "0E-01", "1.0E+00", "0,5"].map(read_outcome), [Some(true), Some(false), Some(true), None]);
        assert_eq!(["1,0", "0.0E-01"].map(|label| opposite_label(label).unwrap()), ["0,0", "1"]);
    }
}
