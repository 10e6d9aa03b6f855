//! `curate redact`

use super::console::{say, with_progress};
use super::filter::RequiredWhere;
use super::open;
use crate::checks::identifiers;
use crate::error::Result;
use crate::model::Status;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    #[command(flatten)]
    open: open::Args,
    #[command(flatten)]
    filter: RequiredWhere,
}

pub fn run(args: Args) -> Result<()> {
    let filter = args.filter.given()?;
    let mut review = args.open.open()?;
    let mut rows = filter.rows(&review, &Status::ALL)?;
    if review.others().next().is_some() {
        // The query may fit only what the team's export would hold.
        rows.extend(filter.team_rows(&review, &Status::ALL)?);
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
