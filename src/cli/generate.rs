//! `curate generate` and `curate recipes`

use std::num::NonZeroUsize;
use std::path::PathBuf;

use super::console::{print_lines, say, with_progress};
use super::model::{self, ModelArgs};
use super::open;
use crate::error::{Error, Result};
use crate::generate::{self, Examples, Options, Output, Plan, Recipe};
use crate::review::Review;
use crate::text::phrase::number;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// A built-in recipe (see curate recipes), or a TOML file of your own
    recipe: String,
    /// The documents or tag sets: any file or folder that curate opens
    #[arg(long, value_name = "SOURCES")]
    from: Option<PathBuf>,
    /// The column of SOURCES to read, if it is not detected
    #[arg(long, value_name = "COL", requires = "from")]
    text: Option<String>,
    /// The encoding of SOURCES, if it is not UTF-8
    #[arg(long, value_name = "NAME", requires = "from")]
    encoding: Option<String>,
    /// A .csv or .jsonl file. If an earlier run wrote it, this one goes on from there
    #[arg(short, long = "output", value_name = "OUT")]
    out: PathBuf,
    /// Items for each source or, with no sources, in all [default: the recipe's]
    #[arg(short = 'n', long, value_name = "N")]
    count: Option<NonZeroUsize>,
    /// The language to write in [default: that of each source, else English]
    #[arg(long)]
    language: Option<String>,
    /// What a recipe with no sources writes about
    #[arg(long)]
    topic: Option<String>,
    /// A reviewed file, whose accepted items are followed and whose reasons to reject are avoided
    #[arg(long, value_name = "FILE")]
    examples: Option<PathBuf>,
    /// Recorded with each item [default: the one after that of the examples, else 1]
    #[arg(long, value_name = "N")]
    round: Option<u64>,
    /// Another seed makes the same requests count as new ones
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// A longer source is split into passages
    #[arg(long, value_name = "TOKENS", default_value_t = 2000, value_parser = clap::value_parser!(u32).range(50..))]
    passage: u32,
    /// Print the prompts and send nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    model: ModelArgs,
}

pub fn run(args: Args) -> Result<()> {
    let recipe = Recipe::load(&args.recipe)?;
    let sources = args
        .from
        .clone()
        .map(|path| open::Args::of(path, args.text.clone(), args.encoding.clone()).read())
        .transpose()?;
    let taught = args.examples.clone().map(|path| open::Args::of(path, None, None).read()).transpose()?;
    sources.iter().chain(&taught).try_for_each(open::check_readable)?;
    // The examples may be earlier rounds of the output itself, which is checked as it is opened.
    if let Some(review) = &sources {
        crate::export::check_destination(review, &review.options().review_path(), &args.out).map_err(|_| {
            Error::usage(format!("will not write to {}: this run reads it", args.out.display()))
                .hint("choose another name for the output")
        })?;
    }
    let read_examples =
        |review: &Review| with_progress("reading", |progress| Examples::of(review, args.seed, progress));
    let examples = taught.as_ref().map(read_examples).transpose()?.unwrap_or_default();
    let documents = sources
        .map(|review| with_progress("reading", |progress| generate::documents(&review, &recipe, progress)))
        .transpose()?;
    let options = Options {
        count: args.count.map(NonZeroUsize::get),
        language: args.language,
        topic: args.topic,
        round: args.round.unwrap_or(examples.round + 1),
        seed: args.seed,
        passage_tokens: args.passage as usize,
        examples,
    };
    let mut output = Output::open(&args.out, recipe.makes)?;
    let plan = Plan::new(recipe, documents, options, &output)?;
    say(plan.describe()?);
    if args.dry_run {
        return plan
            .prompts()
            .zip(1..)
            .try_for_each(|(prompt, position)| print_lines([format!("=== request {position} ===\n{}\n", prompt?)]));
    }
    if plan.is_empty() {
        say("nothing to do; for more items from the same sources, change --seed or --round");
        return Ok(());
    }
    let setup = args.model.setup()?;
    let client = model::connect(&setup)?;
    let outcome = with_progress("generating", |progress| plan.run(&client, setup.concurrency, &mut output, progress))?;
    say(format!("{}; review them with curate {}", outcome.describe(), args.out.display()));
    let unparsed = (outcome.unparsed > 0).then(|| {
        Error::new(format!(
            "{} of the replies could not be parsed, and are kept in {}",
            number(outcome.unparsed),
            output.unparsed_path().display()
        ))
        .hint("the same command asks again for those that gave no item")
    });
    outcome.error.or(unparsed).map_or(Ok(()), Err)
}

#[derive(clap::Args)]
pub struct RecipesArgs {
    /// Print this one's TOML, to copy and change
    name: Option<String>,
}

pub fn recipes(args: RecipesArgs) -> Result<()> {
    match args.name {
        Some(name) => print_lines([Recipe::source(&name)?.trim_end().to_owned()]),
        None => print_lines(Recipe::built_in()?.iter().map(|recipe| format!("{:<17}{}", recipe.name, recipe.about))),
    }
}
