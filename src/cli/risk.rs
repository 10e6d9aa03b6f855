//! `curate score` on a model's risk scores.

use std::path::Path;

use super::console::{print_json, print_lines, say};
use crate::dataset::holds_scores;
use crate::error::Result;
use crate::metrics::{Line, RiskScore};
use crate::review::{Options, Review};

const WIDTH: usize = 78;
const HEIGHT: usize = 19;

/// Has the review take its scores from `predictions`, if that file holds scores.
pub fn with_predictions(mut options: Options, predictions: Option<&Path>) -> Result<Options> {
    // A pipe can be read only once, and whoever reads it for spans needs it.
    if let Some(path) = predictions.filter(|path| path.is_file())
        && holds_scores(path, &options.mapping)?
    {
        options.mapping.predictions = Some(path.to_owned());
    }
    Ok(options)
}

pub fn as_text(score: &RiskScore) -> Vec<String> {
    let text = |line: Line| line.into_iter().map(|(piece, _)| piece).collect::<String>().trim_end().to_owned();
    score.lines(WIDTH, HEIGHT).into_iter().map(text).collect()
}

pub fn print(review: &Review, score: &RiskScore, as_json: bool) -> Result<()> {
    match as_json {
        true => print_json(&score.json())?,
        false => print_lines(as_text(score))?,
    }
    if let Some((risk, group)) = review.schema().risk.as_ref().zip(review.schema().group.as_ref()) {
        say(format!("scored \"{}\" of {}, grouped by \"{group}\"", risk.score, review.dataset.scores_origin()));
    }
    Ok(())
}
