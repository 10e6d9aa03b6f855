//! `curate replace`

use super::console::{print_lines, say, while_busy, with_progress};
use super::filter::RequiredWhere;
use super::{merge, open};
use crate::error::Result;
use crate::model::Status;
use crate::review::{Excerpt, Replacement};
use crate::text::phrase::counted;
use crate::text::substitution::Substitution;

/// Bytes shown on each side of a match.
const CONTEXT: usize = 30;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    #[command(flatten)]
    open: open::Args,
    /// A regex; start it with (?i) to ignore case
    pattern: String,
    /// What to put there; $1 is the first group
    replacement: String,
    #[command(flatten)]
    filter: RequiredWhere,
    /// A column or role to replace in, in place of the prompts, responses and texts. May be repeated
    #[arg(long = "in", value_name = "COL")]
    within: Vec<String>,
    /// Print the changes and make none
    #[arg(long)]
    dry_run: bool,
}

pub fn run(args: Args) -> Result<()> {
    let substitution = Substitution::new(Substitution::pattern(&args.pattern)?, &args.replacement)?;
    let filter = args.filter.given()?;
    let mut review = args.open.open()?;
    let rows = filter.own_rows(&review, &Status::ALL)?;
    let found =
        with_progress("finding", |progress| review.find_replacements(&rows, &substitution, &args.within, progress))?;
    if args.dry_run {
        print_lines(found.iter().map(preview))?;
        say(format!("would replace {}", counted(found.len(), "match")));
    } else {
        let elsewhere = if args.within.is_empty() { "; --in COL reaches sources and other columns" } else { "" };
        let plan = with_progress("replacing", |progress| review.plan_replacing(found, progress))?;
        let disputed = review.disputed_rows().len();
        let done = while_busy("saving", || review.carry_out(plan))?;
        say(done.map_or(format!("replaced 0 matches{elsewhere}"), |done| done.summary));
        merge::warn_of_new_disputes(disputed, &review);
        review.remember_mapping()?;
    }
    open::check_readable(&review)
}

fn preview(Replacement { row, name, excerpt: Excerpt { before, found, after }, new, .. }: &Replacement) -> String {
    let before = &before[before.floor_char_boundary(before.len().saturating_sub(CONTEXT))..];
    let after = &after[..after.floor_char_boundary(CONTEXT)];
    format!("{}  {name}  {before}[-{found}-]{{+{new}+}}{after}", row + 1).replace('\r', r"\r").replace('\n', r"\n")
}
