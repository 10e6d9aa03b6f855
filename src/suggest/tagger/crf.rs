//! A linear-chain conditional random field that finds the edges of spans, whatever their label.
//!
//! The `crfs` crate gives no probabilities, cannot be cancelled and trains only into a file, which would hold
//! users' words.

use foldhash::HashMap;

use super::tokens::{Key, Run};
use crate::error::Result;
use crate::progress::Progress;

pub const EPOCHS: u64 = 8;
const RATE: f32 = 0.06;
/// Keeps the first steps of a rare feature small.
const DAMPING: f32 = 0.1;
/// The share of features hidden at each step, so that none is relied on alone.
const DROPOUT: f32 = 0.35;
/// A token predicted this well is not worth a step.
const SETTLED: f32 = 0.002;
const LEAST_CHANCE: f32 = 0.02;

/// A token's place in a span.
#[derive(Clone, Copy, PartialEq)]
pub enum Tag {
    Outside,
    First,
    Middle,
    Last,
    Only,
}
use Tag::{First, Last, Middle, Only, Outside};

const TAGS: usize = 5;
type PerTag = [f32; TAGS];
/// By tag: whether the span goes on after it, and whether it began before it.
const GOES_ON: [bool; TAGS] = [false, true, true, false, false];
const BEGAN: [bool; TAGS] = [false, false, true, true, false];

impl Tag {
    pub fn within(run: &Run, at: usize) -> Self {
        match (at == run.start, at + 1 == run.end) {
            (true, true) => Only,
            (true, false) => First,
            (false, true) => Last,
            (false, false) => Middle,
        }
    }
}

/// A stretch of text to learn from, cut outside any span.
pub struct Lesson {
    tokens: Vec<(Vec<u32>, Tag)>,
    weight: f32,
}

#[derive(Default)]
pub struct Crf {
    rows: HashMap<Key, u32>,
    weights: Vec<PerTag>,
    transitions: [PerTag; TAGS],
}

impl Crf {
    pub fn lesson(&mut self, tokens: impl Iterator<Item = (Vec<Key>, Tag)>, weight: f32) -> Lesson {
        let mut row = |feature: &Key| {
            let next = self.rows.len() as u32;
            *self.rows.entry(*feature).or_insert(next)
        };
        Lesson {
            tokens: tokens.map(|(features, tag)| (features.iter().map(&mut row).collect(), tag)).collect(),
            weight,
        }
    }

    /// AdaGrad with dropout. Advances `progress` by `share` in each epoch.
    pub fn train(&mut self, mut lessons: Vec<Lesson>, progress: &Progress, share: u64) -> Result<()> {
        self.weights = vec![[0.0; TAGS]; self.rows.len()];
        let mut squares = vec![[DAMPING; TAGS]; self.rows.len()];
        let mut transition_squares = [[DAMPING; TAGS]; TAGS];
        let mut random = fastrand::Rng::with_seed(0);
        let mut shown: Vec<Vec<u32>> = Vec::new();
        for _ in 0..EPOCHS {
            random.shuffle(&mut lessons);
            for Lesson { tokens, weight } in &lessons {
                progress.advance(0)?;
                shown.resize(shown.len().max(tokens.len()), Vec::new());
                for (shown, (rows, _)) in shown.iter_mut().zip(tokens) {
                    shown.clone_from(rows);
                    shown.retain(|_| random.f32() >= DROPOUT);
                }
                let scores = shown[..tokens.len()].iter().map(|rows| self.scores(rows, 1.0 / (1.0 - DROPOUT)));
                let lattice = Lattice::new(scores.collect(), &self.transitions);
                let mut transition_errors = [[0.0; TAGS]; TAGS];
                for (at, &(_, tag)) in tokens.iter().enumerate() {
                    let mut errors = lattice.chances(at);
                    errors[tag as usize] -= 1.0;
                    if errors[tag as usize] > -SETTLED {
                        continue;
                    }
                    let errors = errors.map(|error| error * weight);
                    for &row in &shown[at] {
                        step(&mut self.weights[row as usize], &mut squares[row as usize], &errors);
                    }
                    if at > 0 {
                        lattice.add_transition_chances(at, &mut transition_errors);
                        transition_errors[tokens[at - 1].1 as usize][tag as usize] -= 1.0;
                    }
                }
                for (from, errors) in transition_errors.iter().enumerate() {
                    step(&mut self.transitions[from], &mut transition_squares[from], &errors.map(|e| e * weight));
                }
            }
            progress.advance(share)?;
        }
        Ok(())
    }

    fn scores(&self, rows: &[u32], scale: f32) -> PerTag {
        let [mut a, mut b, mut c, mut d, mut e] = [0.0; TAGS];
        for &row in rows {
            let weights = &self.weights[row as usize];
            (a, b, c, d, e) = (a + weights[0], b + weights[1], c + weights[2], d + weights[3], e + weights[4]);
        }
        [a * scale, b * scale, c * scale, d * scale, e * scale]
    }

    pub fn read(&self, tokens: impl Iterator<Item = Vec<Key>>) -> Lattice {
        let scores = tokens.map(|features| {
            let rows: Vec<u32> = features.iter().filter_map(|feature| self.rows.get(feature).copied()).collect();
            self.scores(&rows, 1.0)
        });
        Lattice::new(scores.collect(), &self.transitions)
    }
}

fn step(weights: &mut PerTag, squares: &mut PerTag, errors: &PerTag) {
    for tag in 0..TAGS {
        squares[tag] += errors[tag] * errors[tag];
        weights[tag] -= RATE * errors[tag] / squares[tag].sqrt();
    }
}

/// The forward-backward sums over one text, scaled at each token.
pub struct Lattice {
    /// Each is divided by its token's scale.
    odds: Vec<PerTag>,
    transitions: [PerTag; TAGS],
    forward: Vec<PerTag>,
    backward: Vec<PerTag>,
}

impl Lattice {
    fn new(mut odds: Vec<PerTag>, scores: &[PerTag; TAGS]) -> Self {
        let transitions: [PerTag; TAGS] = std::array::from_fn(|from| {
            std::array::from_fn(|to| if GOES_ON[from] == BEGAN[to] { scores[from][to].exp() } else { 0.0 })
        });
        let count = odds.len();
        let mut forward = Vec::with_capacity(count);
        let mut before = [1.0, 0.0, 0.0, 0.0, 0.0];
        for (at, odds) in odds.iter_mut().enumerate() {
            let best = odds.iter().copied().fold(f32::MIN, f32::max);
            let mut sums = [0.0; TAGS];
            for to in 0..TAGS {
                // The floor keeps some path open, so that the scale is never zero.
                odds[to] = if at + 1 == count && GOES_ON[to] { 0.0 } else { (odds[to] - best).max(-25.0).exp() };
                sums[to] = odds[to] * (0..TAGS).map(|from| before[from] * transitions[from][to]).sum::<f32>();
            }
            let scale: f32 = sums.iter().sum();
            *odds = odds.map(|odds| odds / scale);
            before = sums.map(|sum| sum / scale);
            forward.push(before);
        }
        let mut backward = vec![[1.0; TAGS]; count];
        for at in (1..count).rev() {
            let after: PerTag = std::array::from_fn(|to| odds[at][to] * backward[at][to]);
            backward[at - 1] = transitions.map(|row| (0..TAGS).map(|to| row[to] * after[to]).sum());
        }
        Self { odds, transitions, forward, backward }
    }

    fn chances(&self, at: usize) -> PerTag {
        std::array::from_fn(|tag| self.forward[at][tag] * self.backward[at][tag])
    }

    fn add_transition_chances(&self, at: usize, sums: &mut [PerTag; TAGS]) {
        for (from, sums) in sums.iter_mut().enumerate() {
            for (to, sum) in sums.iter_mut().enumerate() {
                *sum +=
                    self.forward[at - 1][from] * self.transitions[from][to] * self.odds[at][to] * self.backward[at][to];
            }
        }
    }

    /// The chance that a token of the run is in some span, on average.
    pub fn inside(&self, run: Run) -> f32 {
        run.clone().map(|at| 1.0 - self.chances(at)[Outside as usize]).sum::<f32>() / run.len() as f32
    }

    /// Every span that is at all likely, with the chance that it has exactly these edges.
    pub fn spans(&self) -> Vec<(Run, f32)> {
        let mut spans = Vec::new();
        for start in 0..self.odds.len() {
            spans.push((start..start + 1, self.chances(start)[Only as usize]));
            let (mut path, mut from) = (self.forward[start][First as usize], First as usize);
            for at in start + 1..self.odds.len() {
                if path * self.backward[at - 1][from] < LEAST_CHANCE {
                    break;
                }
                let onto = |tag: Tag| path * self.transitions[from][tag as usize] * self.odds[at][tag as usize];
                spans.push((start..at + 1, onto(Last) * self.backward[at][Last as usize]));
                (path, from) = (onto(Middle), Middle as usize);
            }
        }
        spans.retain(|(_, chance)| *chance >= LEAST_CHANCE);
        spans
    }
}
