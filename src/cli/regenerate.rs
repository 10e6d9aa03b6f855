//! `curate regenerate`

use super::console::{say, with_progress};
use super::filter::RequiredWhere;
use super::model::{self, ModelArgs};
use super::{merge, open};
use crate::error::Result;
use crate::model::Status;
use crate::regenerate::{Plan, Target, Wish};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    #[command(flatten)]
    open: open::Args,
    #[command(flatten)]
    filter: RequiredWhere,
    /// A word to the model, such as "shorter; keep the dose"
    #[arg(long, value_name = "TEXT")]
    note: Option<String>,
    /// Redo the prompt as well as the answer
    #[arg(long, conflicts_with = "turn")]
    pair: bool,
    /// Redo this turn of each chat, counting from 1
    #[arg(long, value_name = "N")]
    turn: Option<std::num::NonZeroUsize>,
    /// Take the new candidates and those already waiting; the items become pending
    #[arg(long)]
    take: bool,
    /// Print the prompts and send nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    model: ModelArgs,
}

pub fn run(args: Args) -> Result<()> {
    let filter = args.filter.given()?;
    let mut review = args.open.open()?;
    let rows = filter.own_rows(&review, &Status::ALL)?;
    let target =
        args.turn.map_or(if args.pair { Target::Pair } else { Target::Answer }, |turn| Target::Turn(turn.get() - 1));
    let wish = Wish { target, note: args.note };
    let plan = with_progress("estimating", |progress| Plan::new(review.snapshot(), &rows, wish, progress))?;
    say(plan.describe());
    if args.dry_run {
        return plan
            .requests()
            .try_for_each(|request| request.and_then(|request| model::print_prompt(request.row, &request.prompt)));
    }
    let mut failure = None;
    if !plan.rows.is_empty() {
        let setup = args.model.setup()?;
        let client = model::connect(&setup)?;
        // Replies cost money, so first make sure that they can be stored.
        review.start()?;
        let outcome = with_progress("regenerating", |progress| {
            plan.run(&client, setup.concurrency, progress, |arrival| review.add_candidate(arrival).map(drop))
        });
        say(outcome.describe());
        failure = outcome.error();
    }
    if args.take {
        let disputed = review.disputed_rows().len();
        say(review.take_candidates(&rows)?);
        merge::warn_of_new_disputes(disputed, &review);
    } else if rows.iter().any(|&row| review.waiting_candidate(row).is_some()) {
        say("nothing is replaced yet: filter with has:candidate in the reviewer, or run this again with --take");
    }
    failure.map_or(Ok(()), Err)
}
