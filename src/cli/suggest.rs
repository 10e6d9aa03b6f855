//! `curate suggest`

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::console::{print_lines, say, with_progress};
use super::model::{self, ModelArgs};
use super::open::{self, Where};
use super::score::Threshold;
use crate::dataset::Row;
use crate::error::{Error, Result};
use crate::model::{Origin, Prediction, Span, Status};
use crate::predictions;
use crate::review::{Review, Snapshot};
use crate::suggest::{Learner, Question};
use crate::text::phrase::{counted, number};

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
        None => learned(&review, args.learn_from, &rows)?,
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

fn learned(review: &Snapshot, others: Vec<PathBuf>, rows: &[Row]) -> Result<Predictions> {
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
                let spans = learner.guesses(review, &item);
                (row, Some(Prediction { origin: Origin::Learned, spans, is_fragments: false }.into()))
            })
        })
    })
}

/// Each reply is stored as it arrives, and an item that has one is not asked about again.
fn ask_model(review: &mut Review, rows: &[Row], model: &ModelArgs, is_dry_run: bool) -> Result<()> {
    let now = review.snapshot();
    if now.labels().is_empty() && now.schema().label_from.is_none() {
        return Err(Error::usage("the model needs labels to look for").hint("name them with --labels A,B"));
    }
    let is_answered = |row: &Row| now.prediction(*row).is_some_and(|stored| stored.origin == Origin::Llm);
    let (answered, open): (Vec<Row>, Vec<Row>) = rows.iter().copied().partition(is_answered);
    let sized = with_progress("estimating", |progress| {
        now.map_items(&open, progress, |row, item| Some((row, Question::about(&now, &item)?.prompt.estimated_tokens())))
    })?;
    let tokens = number(sized.iter().map(|(_, tokens)| tokens).sum());
    let skipping = (!answered.is_empty()).then(|| format!(" (skipping {} already answered)", number(answered.len())));
    say(format!("{}, about {tokens} tokens in{}", counted(sized.len(), "request"), skipping.unwrap_or_default()));
    let failure = RefCell::new(None);
    let fail = |error| _ = failure.borrow_mut().get_or_insert(error);
    let mut questions =
        sized.iter().map_while(|&(row, _)| Some((row, Question::about(&now, &now.item(row).map_err(fail).ok()?)?)));
    if is_dry_run || sized.is_empty() {
        return questions
            .try_for_each(|(row, question)| print_lines([format!("=== item {} ===\n{}\n", row + 1, question.prompt)]));
    }
    let setup = model.setup()?;
    let client = model::connect(&setup)?;
    review.start()?;
    let (mut items, mut spans, mut dropped) = (0, 0, 0);
    let ended = with_progress("asking", |progress| {
        progress.start(sized.len() as u64);
        let prompts = questions.map(|(row, mut question)| (std::mem::take(&mut question.prompt), (row, question)));
        client.batch(
            prompts.map(|(prompt, tag)| (tag, prompt)),
            setup.concurrency,
            progress,
            |(row, question), reply| {
                match reply.map_err(Error::from).and_then(|reply| Ok((question.answered(&reply.text)?, reply.model))) {
                    Ok((quoted, model)) => {
                        let found = quoted.prediction.spans.len();
                        review.receive_prediction(row, &model, quoted.prediction)?;
                        (items, spans, dropped) = (items + 1, spans + found, dropped + quoted.dropped);
                    }
                    Err(error) => fail(error.at(format!("item {}", row + 1))),
                }
                Ok(())
            },
        )
    });
    let dropped = (dropped > 0)
        .then(|| format!("; dropped {} not found in the text, or with an unknown label", counted(dropped, "quote")));
    say(format!("suggested {} for {}{}", counted(spans, "span"), counted(items, "item"), dropped.unwrap_or_default()));
    match sized.len() - items {
        0 if spans == 0 => {}
        0 => say(NEXT),
        left => say(format!("{} left; run this again to ask about them", counted(left, "item"))),
    }
    ended.and(failure.into_inner().map_or(Ok(()), Err))
}
