//! `curate suggest`

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::console::{say, with_progress};
use super::filter::Where;
use super::model::{self, ModelArgs};
use super::open;
use super::score::Threshold;
use crate::dataset::Row;
use crate::error::{Error, Result};
use crate::model::{Origin, Prediction, Span, Status};
use crate::predictions;
use crate::review::{Review, Snapshot};
use crate::suggest::{Learner, Plan};
use crate::text::phrase::counted;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    #[command(flatten)]
    open: open::Args,
    /// Learn from another file's spans [default: from this file's, for the items that have none yet]
    #[arg(long, value_name = "FILE", group = "from")]
    learn_from: Vec<PathBuf>,
    /// Import a model's output: an NBME submission, span JSON Lines, CoNLL or per-token probabilities
    #[arg(long, value_name = "FILE", group = "from")]
    predictions: Option<PathBuf>,
    #[command(flatten)]
    tokens: Threshold,
    /// Ask the configured language model for quotes
    #[arg(long, group = "from")]
    llm: bool,
    /// Print what --llm would ask, and send nothing
    #[arg(long, requires = "llm")]
    dry_run: bool,
    /// Remove the stored suggestions
    #[arg(long, group = "from")]
    clear: bool,
    #[command(flatten)]
    filter: Where,
    #[command(flatten)]
    model: ModelArgs,
}

type Predictions = Vec<(Row, Option<Arc<Prediction>>)>;

pub fn run(args: Args) -> Result<()> {
    let mut review = args.open.open()?;
    let selected = args.filter.rows(&review, &Status::ALL)?;
    let rows: Vec<Row> = selected.iter().copied().filter(|&row| !review.is_unreadable(row)).collect();
    if args.clear {
        let cleared: Predictions = rows.iter().filter_map(|&row| review.prediction(row).map(|_| (row, None))).collect();
        let summary = format!("cleared the suggestions of {}", counted(cleared.len(), "item"));
        return review.set_predictions(&summary, &cleared).map(|_| say(summary));
    }
    if args.llm {
        return ask_model(&mut review, &rows, &args.model, args.dry_run);
    }
    let all = match &args.predictions {
        Some(path) => imported(&review, path, args.tokens.threshold, &selected, &rows)?,
        None => learned(&review, args.learn_from, &review.options().mapping.labels, &rows)?,
    };
    let spans: usize = all.iter().flat_map(|(_, prediction)| prediction).map(|one| one.spans.len()).sum();
    let summary = format!("suggested {} for {}", counted(spans, "span"), counted(all.len(), "item"));
    review.set_predictions(&summary, &all)?;
    say(summary);
    if spans > 0 {
        say(NEXT);
    }
    open::check_readable(&review)
}

const NEXT: &str = "none is a span until you confirm it: filter with has:suggestion in the reviewer";

fn imported(review: &Snapshot, path: &Path, threshold: f64, selected: &[Row], rows: &[Row]) -> Result<Predictions> {
    let read = with_progress("importing", |progress| {
        predictions::for_rows(review, path, selected, rows, threshold, progress)
    })?;
    predictions::assumptions(&read).into_iter().for_each(say);
    let stored = |mut predicted: predictions::Predicted| {
        for span in &mut predicted.spans {
            span.origin = Origin::Predictions;
            span.label.extend(span.label.is_empty().then_some(Span::PLAIN_LABEL));
        }
        predicted.spans.sort();
        predicted.spans.dedup();
        Prediction { origin: Origin::Predictions, spans: predicted.spans, is_fragments: predicted.is_fragments }
    };
    Ok(read.into_iter().map(|(row, predicted)| (row, Some(stored(predicted).into()))).collect())
}

/// Labels that the user `named` are the only ones wanted from another file.
fn learned(review: &Snapshot, others: Vec<PathBuf>, named: &[String], rows: &[Row]) -> Result<Predictions> {
    let is_own = others.is_empty();
    let opened = others.into_iter().map(|other| Ok(open::Args::of(other, None, None).read()?.snapshot()));
    let teachers = if is_own { vec![review.clone()] } else { opened.collect::<Result<_>>()? };
    let learner = with_progress("learning", |progress| Learner::taught_by(&teachers, progress))?;
    let (items, spans) = learner.learnt;
    if spans == 0 && !(is_own && review.schema().label_from.is_some()) {
        let names = Vec::from_iter(teachers.iter().map(|teacher| teacher.dataset.table.input.name()));
        return Err(Error::new(format!("there are no spans to learn from in {}", names.join(" or ")))
            .hint("mark some in the reviewer, or name an annotated file with --learn-from"));
    }
    say(format!("learnt from {} in {}", counted(spans, "span"), counted(items, "item")));
    with_progress("suggesting", |progress| {
        review.map_items(rows, progress, |row, item| {
            // On the items that it learnt from, it would only repeat them.
            let is_lesson = is_own && (review.has_gold(&item) || item.verdict.status == Status::Accepted);
            (!is_lesson).then(|| {
                let mut spans = learner.guesses(review, &item);
                spans.retain(|span| is_own || named.is_empty() || named.contains(&span.label));
                (row, Some(Prediction { origin: Origin::Learned, spans, is_fragments: false }.into()))
            })
        })
    })
}

fn ask_model(review: &mut Review, rows: &[Row], model: &ModelArgs, is_dry_run: bool) -> Result<()> {
    let plan = with_progress("estimating", |progress| Plan::new(review.snapshot(), rows, progress))?;
    say(plan.describe());
    if is_dry_run || plan.is_empty() {
        return plan.prompts().try_for_each(|asked| asked.and_then(|(row, prompt)| model::print_prompt(row, &prompt)));
    }
    let setup = model.setup()?;
    let client = model::connect(&setup)?;
    // Replies cost money, so first make sure that they can be stored.
    review.start()?;
    let outcome = with_progress("asking", |progress| plan.run(review, &client, setup.concurrency, progress));
    say(outcome.describe());
    match outcome.left {
        0 if outcome.spans == 0 => {}
        0 => say(NEXT),
        left => say(format!("{} left; run this again to ask about them", counted(left, "item"))),
    }
    outcome.failures.error().map_or(Ok(()), Err)
}
