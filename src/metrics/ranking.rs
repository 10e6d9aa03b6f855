//! How well scores put the yeses above the noes.

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Figures {
    pub auroc: f64,
    /// The trapezoid under the precision-recall curve.
    pub auprc: f64,
    pub average_precision: f64,
    /// The highest recall at a precision of 0.8 or more.
    pub rp80: f64,
}

pub type Curve = Vec<(f64, f64)>;

#[derive(Clone, Debug, PartialEq)]
pub struct Ranking {
    pub positives: usize,
    pub negatives: usize,
    /// The true and false positives at each distinct score, from the highest. Equal scores are one step.
    steps: Vec<(usize, usize)>,
}

impl Ranking {
    pub fn of(scored: impl Iterator<Item = (f64, bool)>) -> Self {
        let mut scored: Vec<(f64, bool)> = scored.collect();
        scored.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
        let (mut positives, mut negatives, mut steps) = (0, 0, Vec::new());
        for tied in scored.chunk_by(|a, b| a.0 == b.0) {
            let yeses = tied.iter().filter(|(_, label)| *label).count();
            (positives, negatives) = (positives + yeses, negatives + tied.len() - yeses);
            steps.push((positives, negatives));
        }
        Self { positives, negatives, steps }
    }

    fn is_defined(&self) -> bool {
        self.positives > 0 && self.negatives > 0
    }

    fn curve(&self, start: (f64, f64), point: impl Fn(f64, f64) -> (f64, f64)) -> Curve {
        let points = self.steps.iter().map(|&(hits, alarms)| point(hits as f64, alarms as f64));
        std::iter::once(start).chain(points).filter(|_| self.is_defined()).collect()
    }

    /// False and true positive rates. Empty with one class only.
    pub fn roc(&self) -> Curve {
        self.curve((0.0, 0.0), |hits, alarms| (alarms / self.negatives as f64, hits / self.positives as f64))
    }

    /// Recall and precision. Empty with one class only.
    pub fn precision_recall(&self) -> Curve {
        self.curve((0.0, 1.0), |hits, alarms| (hits / self.positives as f64, hits / (hits + alarms)))
    }

    /// `None` with one class only.
    pub fn figures(&self) -> Option<Figures> {
        let area = |curve: &Curve, height: fn(f64, f64) -> f64| -> f64 {
            curve.windows(2).map(|pair| (pair[1].0 - pair[0].0) * height(pair[0].1, pair[1].1)).sum()
        };
        let precise = self.steps.iter().rfind(|(hits, alarms)| *hits >= 4 * alarms);
        let precision_recall = self.precision_recall();
        self.is_defined().then(|| Figures {
            auroc: area(&self.roc(), f64::midpoint),
            auprc: area(&precision_recall, f64::midpoint),
            average_precision: area(&precision_recall, |_, after| after),
            rp80: precise.map_or(0.0, |(hits, _)| *hits as f64 / self.positives as f64),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn figures(scores: &[f64], labels: &[u8]) -> Option<[String; 4]> {
        let ranking = Ranking::of(scores.iter().copied().zip(labels.iter().map(|&label| label == 1)));
        let Figures { auroc, auprc, average_precision, rp80 } = ranking.figures()?;
        Some([auroc, auprc, average_precision, rp80].map(|figure| format!("{figure:.4}")))
    }

    #[test]
    fn tied_scores_are_one_step() {
        assert_eq!(figures(&[0.5; 4], &[1, 0, 0, 0]).unwrap(), ["0.5000", "0.6250", "0.2500", "0.0000"]);
        assert_eq!(figures(&[0.9, 0.5, 0.5, 0.1], &[1, 1, 0, 0]).unwrap(), ["0.8750", "0.9167", "0.8333", "0.5000"]);
    }

    #[test]
    fn a_precision_of_exactly_four_fifths_counts() {
        assert_eq!(figures(&[0.9, 0.8, 0.7, 0.6, 0.5, 0.4], &[0, 1, 1, 1, 1, 0]).unwrap()[3], "1.0000");
    }

    #[test]
    fn one_class_has_no_figures() {
        assert_eq!([figures(&[0.2, 0.7], &[1, 1]), figures(&[0.2], &[0]), figures(&[], &[])], [None, None, None]);
    }
}
