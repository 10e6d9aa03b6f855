//! `curate export`

use std::path::PathBuf;

use super::console::{data_out, say, with_progress};
use super::open::{self, Where};
use crate::error::Result;
use crate::export::{self, Format, Request};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    #[command(flatten)]
    open: open::Args,
    /// The file to write [default: standard output]
    #[arg(short, long = "output", value_name = "OUT")]
    out: Option<PathBuf>,
    /// [default: what OUT's extension says, else the input's own format]
    #[arg(long)]
    format: Option<Format>,
    #[command(flatten)]
    filter: Where,
}

pub fn run(args: Args) -> Result<()> {
    let review = args.open.open()?;
    let request = Request {
        out: args.out.filter(|out| out.as_os_str() != "-"),
        format: args.format,
        query: args.filter.parse(&review)?,
        review_path: review.options().review_path(),
    };
    let report = with_progress("exporting", |progress| export::export(&review, &request, &mut data_out(), progress))?;
    report.lines().into_iter().for_each(say);
    open::check_readable(&review)
}
