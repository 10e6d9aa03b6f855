//! `curate export`

use std::path::PathBuf;

use super::console::{data_out, say, with_progress};
use super::filter::Where;
use super::open;
use crate::error::{Error, Result};
use crate::export::{self, Format, Request, TokenOptions, Unfit};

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
    /// What to do with an item that the format cannot hold whole
    #[arg(long, value_name = "HOW", default_value = "refuse")]
    unfit: Unfit,
    #[command(flatten)]
    options: export::Options,
    /// The model's Hugging Face tokenizer.json
    #[arg(long, value_name = "FILE", help_heading = TOKENS)]
    tokenizer: Option<PathBuf>,
    /// The most tokens in a sequence; a longer text goes into windows [default: 512]
    #[arg(long, value_name = "N", help_heading = TOKENS)]
    max_length: Option<usize>,
    /// How many tokens neighbouring windows share [default: a quarter of the text in a window]
    #[arg(long, value_name = "N", help_heading = TOKENS)]
    stride: Option<usize>,
}

const TOKENS: &str = "With --format tokens";

pub fn run(args: Args) -> Result<()> {
    let tokens = TokenOptions { tokenizer: args.tokenizer, max_length: args.max_length, stride: args.stride };
    if args.format != Some(Format::Tokens) && tokens != TokenOptions::default() {
        return Err(Error::usage("--tokenizer, --max-length and --stride belong to the tokens format")
            .hint("add --format tokens"));
    }
    let mut review = args.open.read_for(args.filter.query.as_deref())?;
    review.keep_to(args.filter.share.get());
    let request = Request {
        out: args.out.filter(|out| out.as_os_str() != "-"),
        format: args.format,
        tokens,
        unfit: args.unfit,
        options: args.options,
        checker: args.filter.checks.checker(&review)?,
        query: args.filter.parse(&review)?,
        review_path: review.options().review_path(),
    };
    let report = with_progress("exporting", |progress| export::export(&review, &request, &mut data_out(), progress))?;
    report.lines().into_iter().for_each(say);
    open::check_readable(&review)
}
