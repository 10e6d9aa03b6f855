//! `curate score`

use std::path::PathBuf;

use super::console::{print_json, print_lines, say, with_progress};
use super::filter::Where;
use super::open;
use super::risk;
use crate::error::{Error, Result};
use crate::metrics::{Matches, RiskScore, Scores, SpanScore};
use crate::model::Status;
use crate::predictions::{DEFAULT_THRESHOLD, parse_threshold};
use crate::text::phrase::{counted, number};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    #[command(flatten)]
    open: open::Args,
    /// A model's spans: an NBME submission (id,location), span JSON Lines, CoNLL or per-token probabilities. Or its risk scores, a row for each chunk
    #[arg(long, value_name = "FILE")]
    predictions: Option<PathBuf>,
    #[command(flatten)]
    tokens: Threshold,
    #[command(flatten)]
    filter: Where,
    /// One JSON object
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
pub struct Threshold {
    /// Tokens with a probability above this, from 0 to 1, make the spans
    #[arg(long, value_name = "P", default_value_t = DEFAULT_THRESHOLD, value_parser = parse_threshold)]
    pub threshold: f64,
}

pub fn run(args: Args) -> Result<()> {
    let own = args.open.own;
    let options = risk::with_predictions(args.open.options(), args.predictions.as_deref())?;
    let asks_for_risk = args.predictions.is_none() || options.mapping.predictions.is_some();
    let review = open::as_read(open::read_whole(open::start(options)?)?, own);
    let rows = args.filter.rows(&review, &Status::ALL)?;
    if let Some(score) = RiskScore::of(&review, &rows).filter(|_| asks_for_risk) {
        return risk::print(&review, &score, args.json).and_then(|()| open::check_readable(&review));
    }
    if args.predictions.is_none() && review.state.predictions.is_empty() {
        let nothing =
            || Error::usage("there is nothing to score").hint("name a model's output with --predictions FILE");
        return Err(review.dataset.unscored.clone().unwrap_or_else(nothing));
    }
    let score = with_progress("scoring", |progress| {
        SpanScore::of(&review, &rows, args.predictions.as_deref(), args.tokens.threshold, progress)
    })?;
    match args.json {
        true => print_json(&serde_json::json!(score))?,
        false => print_lines(as_text(&score))?,
    }
    remarks(&score).into_iter().for_each(say);
    open::check_readable(&review)
}

fn as_text(score: &SpanScore) -> Vec<String> {
    let overall = |name: &str, matches: Matches| {
        let counts = [matches.true_positives, matches.false_positives, matches.false_negatives];
        let [tp, fp, missed] = counts.map(number);
        let (f1, precision, recall) = (matches.f1(), matches.precision(), matches.recall());
        format!("{name:<11}{f1:>7.4}{precision:>11.4}{recall:>8.4}{tp:>11}{fp:>11}{missed:>11}")
    };
    let mut lines = vec![
        format!("{:>18}{:>11}{:>8}{:>11}{:>11}{:>11}", "F1", "precision", "recall", "TP", "FP", "FN"),
        overall("characters", score.overall.char),
        overall("exact spans", score.overall.exact),
        String::new(),
        "char F1  precision  recall  exact F1    gold  label, worst first".into(),
    ];
    lines.extend(score.labels.iter().map(|label| {
        let Scores { char, exact } = label.scores;
        let gold = number(exact.true_positives + exact.false_negatives);
        let (f1, precision, recall) = (char.f1(), char.precision(), char.recall());
        format!("{f1:>7.4}{precision:>11.4}{recall:>8.4}{:>10.4}{gold:>8}  {}", exact.f1(), label.label)
    }));
    lines
}

fn remarks(score: &SpanScore) -> Vec<String> {
    let some = |count: usize, what: &str| (count > 0).then(|| format!("{} {what}", counted(count, "item")));
    let remarks = [
        Some(format!("scored {}", counted(score.items, "item"))),
        score.left_out_phrase(),
        some(score.with_problems, "had a problem, and the gold offsets were taken as written"),
        score.by_fragment.then(|| "the predictions hold only fragments, so each fragment counts as a span".into()),
    ];
    remarks.into_iter().flatten().chain(score.assumptions.iter().cloned()).collect()
}
