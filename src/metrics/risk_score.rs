//! A model's risk scores against the labels, by admission, before and after the reviewer's corrections.

use serde_json::{Value, json};

use super::plot::{Line, MARGIN, Plot, Stroke};
use super::ranking::{Curve, Ranking};
use crate::dataset::Row;
use crate::model::ChunkScale;
use crate::review::Snapshot;
use crate::text::phrase::{counted, number};

const GAP: usize = 4;

#[derive(Clone, Debug)]
pub struct RiskScore {
    now: Ranking,
    before: Ranking,
    chunks: usize,
    corrected: usize,
    scale: ChunkScale,
    noun: String,
}

impl RiskScore {
    /// Over the whole of each admission that has one of these rows. `None` in other kinds of dataset.
    pub fn of(review: &Snapshot, rows: &[Row]) -> Option<Self> {
        review.schema().risk.as_ref()?;
        let all = review.admissions(rows);
        Some(Self {
            now: Ranking::of(all.iter().map(|admission| (admission.score, admission.label))),
            before: Ranking::of(all.iter().map(|admission| (admission.score, admission.label_in_file))),
            chunks: all.iter().map(|admission| admission.rows.len()).sum(),
            corrected: all.iter().filter(|admission| admission.is_corrected()).count(),
            scale: review.chunk_scale,
            noun: review.schema().group_noun.clone(),
        })
    }

    fn admissions(&self) -> usize {
        self.now.positives + self.now.negatives
    }

    fn why_undefined(&self, ranking: &Ranking) -> String {
        match self.admissions() {
            0 => format!("there is no {} to score", self.noun),
            _ => format!("one class only: every {} has label {}", self.noun, u8::from(ranking.positives > 0)),
        }
    }

    pub fn json(&self) -> Value {
        let side = |ranking: &Ranking| {
            let undefined = || {
                let why = self.why_undefined(ranking);
                json!({"auroc": null, "auprc": null, "average_precision": null, "rp80": null, "undefined": why})
            };
            let mut side = ranking.figures().map_or_else(undefined, |figures| json!(figures));
            side["positives"] = json!(ranking.positives);
            side
        };
        let mut all = side(&self.now);
        all["admissions"] = json!(self.admissions());
        all["chunks"] = json!(self.chunks);
        all["c"] = json!(self.scale);
        all["corrected"] = json!(self.corrected);
        all["before_corrections"] = side(&self.before);
        all
    }

    /// The figures and both curves, in about this room. The curves are left out where they would not be legible.
    pub fn lines(&self, width: usize, height: usize) -> Vec<Line> {
        let counts = format!(
            " · {} with label 1 · {} corrected · c = {}",
            number(self.now.positives),
            number(self.corrected),
            self.scale
        );
        let mut lines = vec![
            vec![(counted(self.admissions(), &self.noun), Stroke::Title), (counts, Stroke::Quiet)],
            vec![(format!("{:>31}{:>9}{:>19}{:>9}", "AUROC", "AUPRC", "average precision", "RP80"), Stroke::Quiet)],
        ];
        let sides = match self.corrected {
            0 => vec![("───", "labels in the file", &self.now, Stroke::Now)],
            _ => vec![
                ("···", "before corrections", &self.before, Stroke::Before),
                ("───", "after corrections", &self.now, Stroke::Now),
            ],
        };
        for &(key, name, ranking, stroke) in &sides {
            let figures = match ranking.figures() {
                Some(f) => format!("{:>9.4}{:>9.4}{:>19.4}{:>9.4}", f.auroc, f.auprc, f.average_precision, f.rp80),
                None => format!("   undefined, {}", self.why_undefined(ranking)),
            };
            lines.push(vec![(key.into(), stroke), (format!(" {name:<18}{figures}"), Stroke::Plain)]);
        }
        let rows = height.saturating_sub(lines.len() + 3);
        let columns = (width.saturating_sub(GAP) / 2).saturating_sub(MARGIN).min(rows * 4);
        if rows < 4 || columns < 12 || sides.iter().all(|(.., ranking, _)| ranking.figures().is_none()) {
            return lines;
        }
        let plot = |curve: fn(&Ranking) -> Curve, title, across| {
            let mut plot = Plot::new(columns, rows);
            sides.iter().for_each(|&(.., ranking, stroke)| plot.draw(&curve(ranking), stroke));
            plot.lines(title, across)
        };
        let left = plot(Ranking::roc, "ROC curve: true positive rate", "false positive rate");
        let right = plot(Ranking::precision_recall, "Precision–recall curve", "recall");
        lines.push(Line::new());
        let gap = vec![(" ".repeat(GAP), Stroke::Plain)];
        lines.extend(std::iter::zip(left, right).map(|(left, right)| [left, gap.clone(), right].concat()));
        lines
    }
}
