//! `curate relabel`

use super::console::{say, while_busy, with_progress};
use super::{merge, open};
use crate::error::Result;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    #[command(flatten)]
    open: open::Args,
    /// The label to rename
    old: String,
    /// Its new name. If that label exists, the two are merged
    new: String,
}

pub fn run(args: Args) -> Result<()> {
    let mut review = args.open.open()?;
    let renaming = with_progress("counting", |progress| review.find_renaming(&args.old, &args.new, progress))?;
    let plan = with_progress("relabelling", |progress| review.plan_renaming(renaming, progress))?;
    let disputed = review.disputed_rows().len();
    say(while_busy("saving", || review.carry_out(plan))?.map_or("nothing changed".into(), |done| done.summary));
    merge::warn_of_new_disputes(disputed, &review);
    Ok(())
}
