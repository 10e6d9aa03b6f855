//! `curate audit`

use serde_json::json;

use super::console::{print_json, print_lines, say, with_progress};
use super::filter::Where;
use super::open;
use crate::error::{Error, Result};
use crate::model::Status;
use crate::text::phrase::counted;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    #[command(flatten)]
    open: open::Args,
    /// Start an audit: draw this many of the pending items
    #[arg(short = 'n', long, value_name = "N")]
    size: Option<usize>,
    #[command(flatten)]
    filter: Where,
    /// The same seed draws the same items
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Once the sample is read, accept the audited items that are still pending
    #[arg(long, conflicts_with = "size")]
    accept_rest: bool,
    /// One JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    let mut review = args.open.open()?;
    if let Some(size) = args.size {
        let rows = args.filter.rows(&review, &[Status::Pending])?;
        let done = review.start_audit(&rows, size, args.seed)?;
        done.iter()
            .for_each(|done| say(format!("{}; read them in the reviewer, with the filter is:sampled", done.summary)));
    }
    let result = review
        .audit_result()
        .ok_or_else(|| Error::new("no audit has been started").hint("start one with --size 60"))?;
    if args.json {
        let interval = result.is_complete().then(|| result.interval());
        print_json(
            &json!({"size": result.size, "read": result.read, "bad": result.bad, "interval": interval, "rest": result.rest.len()}),
        )?;
    } else {
        print_lines([format!("{}; {} more pending", result.describe(), counted(result.rest.len(), "item"))])?;
    }
    if args.accept_rest {
        if !result.is_complete() {
            return Err(Error::new("the sample has not all been read")
                .hint("open the reviewer and filter with is:sampled is:pending"));
        }
        let batch = with_progress("checking", |progress| review.batch(result.rest, Status::Accepted, progress))?;
        super::decide::apply(&mut review, &batch)?;
    }
    Ok(())
}
