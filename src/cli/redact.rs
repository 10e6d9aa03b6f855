//! `curate redact`

use super::console::{say, with_progress};
use super::open::{self, Where};
use super::share::ShareArgs;
use crate::checks::identifiers;
use crate::error::Result;
use crate::model::Status;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    #[command(flatten)]
    open: open::Args,
    /// The items to look in; is:any means everything. What is found there goes from every item
    #[arg(long = "where", value_name = "QUERY", allow_hyphen_values = true)]
    query: String,
    #[command(flatten)]
    share: ShareArgs,
}

pub fn run(args: Args) -> Result<()> {
    let filter = Where::required(args.query.clone(), args.share)?;
    let mut review = args.open.open()?;
    let mut rows = filter.rows(&review, &Status::ALL)?;
    if review.others().next().is_some() {
        // The query may fit only what the team's export would hold.
        let mut team = open::start(review.options().clone())?;
        with_progress("reading", |progress| team.finish_reading(progress))?;
        rows.extend(Where::required(args.query, args.share)?.rows(&team.into_team_view(), &Status::ALL)?);
        rows.sort_unstable();
        rows.dedup();
    }
    let plan = with_progress("redacting", |progress| review.plan_redaction(&rows, identifiers, progress))?;
    match review.redact(&plan)? {
        Some(done) => {
            say(done.summary);
            say(
                "this is not de-identification: names and addresses stay, and the input and the review keep the old text",
            );
        }
        None => say("redacted 0 identifiers: none was found in what matches"),
    }
    review.remember_mapping()?;
    open::check_readable(&review)
}
