//! `curate accept`, `reject` and `reset`

use super::console::{say, with_progress};
use super::filter::RequiredWhere;
use super::open;
use crate::error::Result;
use crate::model::Status;
use crate::review::{Batch, Review, verb};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    #[command(flatten)]
    open: open::Args,
    #[command(flatten)]
    filter: RequiredWhere,
}

pub fn run(args: Args, status: Status) -> Result<()> {
    let filter = args.filter.given()?;
    let mut review = args.open.open()?;
    let scope = if status == Status::Pending { &Status::ALL[..] } else { &[Status::Pending] };
    let rows = filter.own_rows(&review, scope)?;
    let batch = with_progress("checking", |progress| review.batch(rows, status, progress))?;
    apply(&mut review, &batch)
}

pub fn apply(review: &mut Review, batch: &Batch) -> Result<()> {
    let done = review.decide_in_bulk(batch)?;
    let summary = done.map_or_else(
        || format!("{} 0 items: nothing that matches would change", verb(batch.status)),
        |done| done.summary,
    );
    say([summary].into_iter().chain(batch.skipped()).collect::<Vec<_>>().join("; "));
    review.remember_mapping()?;
    if batch.unreadable > 0 { open::check_readable(review) } else { Ok(()) }
}
