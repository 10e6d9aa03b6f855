//! `curate accept`, `reject` and `reset`

use super::checking::CheckArgs;
use super::console::{say, with_progress};
use super::open::{self, Where};
use super::share::ShareArgs;
use crate::error::Result;
use crate::model::Status;
use crate::review::{Batch, Review, verb};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    #[command(flatten)]
    open: open::Args,
    /// The items to change. Naming a status reaches decided items too; is:any means everything
    #[arg(long = "where", value_name = "QUERY", allow_hyphen_values = true)]
    query: String,
    #[command(flatten)]
    share: ShareArgs,
    #[command(flatten)]
    checks: CheckArgs,
}

pub fn run(args: Args, status: Status) -> Result<()> {
    let filter = Where::required(args.query, args.share)?.checking(args.checks);
    let mut review = args.open.open()?;
    let scope = if status == Status::Pending { &Status::ALL[..] } else { &[Status::Pending] };
    let rows = filter.rows(&review, scope)?;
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
