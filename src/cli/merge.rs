//! `curate merge`

use std::path::PathBuf;

use super::console::{say, while_busy};
use super::open;
use crate::error::Result;
use crate::review::{Offer, Snapshot, Taken};
use crate::text::phrase::{counted, number};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    #[command(flatten)]
    open: open::Args,
    /// Other people's review files
    #[arg(required = true, value_name = "REVIEW")]
    reviews: Vec<PathBuf>,
}

pub fn run(args: Args) -> Result<()> {
    let mut review = args.open.open()?;
    // Everything is read first, so that one bad file changes nothing.
    let mut all = Offer::default();
    for path in &args.reviews {
        let Offer { sheets, redacted } = while_busy("reading", || review.offer_in(path))?;
        all.sheets.extend(sheets);
        all.redacted.extend(redacted);
    }
    let taken = while_busy("merging", || review.merge(&all))?;
    report(&review, &taken);
    Ok(())
}

/// Says what was new, and where that leaves the team.
pub fn report(review: &Snapshot, taken: &[Taken]) {
    if taken.is_empty() {
        say("nothing new: the review has all of these answers already");
    }
    for Taken { reviewer, items, strangers } in taken {
        let strangers = (*strangers > 0).then(|| format!(", and {} that this file lacks", number(*strangers)));
        say(format!("took in {reviewer}'s answers to {}{}", counted(*items, "item"), strangers.unwrap_or_default()));
    }
    let disputed = review.disputed_rows().len();
    if disputed > 0 {
        say(format!("{} disputed: filter with is:disputed in the reviewer", counted(disputed, "item")));
    }
}
