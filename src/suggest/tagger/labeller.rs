//! Chooses a label for a span that is already found, by logistic regression.
//!
//! A feature has weights only for the labels it was seen with, so many labels cost little.

use foldhash::HashMap;

use super::features::{prefix, suffix};
use super::tokens::{Key, Run, Token, join, phrase};
use crate::error::Result;
use crate::progress::Progress;

const EPOCHS: usize = 6;
const LABEL_RATE: f32 = 0.2;
/// The most spans trained on.
const SPANS: usize = 30_000;
/// How many of a span's words speak for it.
const WORDS: usize = 12;

struct Weight {
    label: usize,
    value: f32,
    squares: f32,
}

#[derive(Default)]
pub struct Labeller {
    labels: Vec<String>,
    indexes: HashMap<String, usize>,
    weights: HashMap<Key, Vec<Weight>>,
    /// How often each phrase had each label.
    votes: HashMap<Key, Vec<(usize, f32)>>,
    lessons: Vec<(Vec<Key>, usize)>,
}

impl Labeller {
    pub fn add(&mut self, tokens: &[Token], run: Run, label: &str) {
        let label = *self.indexes.entry(label.to_owned()).or_insert_with(|| {
            self.labels.push(label.to_owned());
            self.labels.len() - 1
        });
        let votes = self.votes.entry(phrase(0, &tokens[run.clone()])).or_default();
        match votes.iter_mut().find(|(voted, _)| *voted == label) {
            Some((_, count)) => *count += 1.0,
            None => votes.push((label, 1.0)),
        }
        if self.lessons.len() < SPANS {
            let features = features(tokens, run);
            for &feature in &features {
                let weights = self.weights.entry(feature).or_default();
                if weights.iter().all(|weight| weight.label != label) {
                    weights.push(Weight { label, value: 0.0, squares: 0.1 });
                }
            }
            self.lessons.push((features, label));
        }
    }

    pub fn train(&mut self, progress: &Progress) -> Result<()> {
        let mut lessons = std::mem::take(&mut self.lessons);
        let mut random = fastrand::Rng::with_seed(0);
        for _ in 0..EPOCHS {
            random.shuffle(&mut lessons);
            for (features, label) in &lessons {
                progress.advance(0)?;
                let mut errors = self.chances(features);
                errors[*label] -= 1.0;
                for feature in features {
                    for weight in self.weights.get_mut(feature).into_iter().flatten() {
                        let error = errors[weight.label];
                        weight.squares += error * error;
                        weight.value -= LABEL_RATE * error / weight.squares.sqrt();
                    }
                }
            }
        }
        Ok(())
    }

    fn chances(&self, features: &[Key]) -> Vec<f32> {
        let mut scores = vec![0.0; self.labels.len()];
        for weight in features.iter().filter_map(|feature| self.weights.get(feature)).flatten() {
            scores[weight.label] += weight.value;
        }
        let best = scores.iter().copied().fold(f32::MIN, f32::max);
        scores.iter_mut().for_each(|score| *score = (*score - best).exp());
        let sum: f32 = scores.iter().sum();
        scores.into_iter().map(|odds| odds / sum).collect()
    }

    /// The likeliest label and its chance. The labels that this very phrase had weigh twice as much as the rest.
    pub fn label(&self, tokens: &[Token], run: Run) -> Option<(&str, f32)> {
        let mut chances = self.chances(&features(tokens, run.clone()));
        if let Some(votes) = self.votes.get(&phrase(0, &tokens[run])) {
            let total: f32 = votes.iter().map(|(_, count)| count).sum();
            votes.iter().for_each(|&(label, count)| chances[label] += 2.0 * count / total);
            chances.iter_mut().for_each(|chance| *chance /= 3.0);
        }
        self.labels.iter().map(String::as_str).zip(chances).max_by(|a, b| a.1.total_cmp(&b.1))
    }
}

fn features(tokens: &[Token], run: Run) -> Vec<Key> {
    let word = |at: Option<usize>| at.and_then(|at| tokens.get(at)).map_or(0, |token| token.word);
    let (inside, last) = (&tokens[run.clone()], &tokens[run.end - 1]);
    let whole = [
        0,
        phrase(0, inside),
        inside.iter().fold(0, |shape, token| join(shape, token.shape)),
        inside[0].word,
        last.word,
        suffix(last, 2),
        word(run.start.checked_sub(1)),
        word(run.start.checked_sub(2)),
        word(Some(run.end)),
        word(Some(run.end + 1)),
    ];
    let each = inside
        .iter()
        .take(WORDS)
        .flat_map(|token| [token.word, prefix(token, 4), suffix(token, 3)].into_iter().zip(100..));
    whole.into_iter().zip(0..).chain(each).map(|(value, kind)| join(kind, value)).collect()
}
