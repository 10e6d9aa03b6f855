//! The command line. Only this module reads the environment and the home folder.

mod agreement;
mod audit;
mod check;
mod checking;
mod config;
mod console;
mod decide;
mod demo;
mod export;
mod filter;
mod generate;
mod history;
mod list;
mod manual;
mod merge;
mod model;
mod new;
mod open;
mod presets;
mod redact;
#[cfg(test)]
mod reference;
mod regenerate;
mod relabel;
mod replace;
mod review;
mod risk;
mod score;
mod share;
mod stats;
mod suggest;
mod sync;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::error::{Error, ErrorKind, Result, nearest_name};
use crate::model::Status;

/// Curate and annotate training samples in the terminal.
///
/// `curate FILE` opens the reviewer. Decisions are saved as you make them, in FILE.curate; FILE itself is never changed. `curate demo` opens a sample.
#[derive(Parser)]
#[command(
    name = "curate",
    version,
    args_conflicts_with_subcommands = true,
    subcommand_negates_reqs = true,
    arg_required_else_help = true
)]
pub struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    review: review::Args,
}

// Only the subcommand that runs has its arguments built.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Write sample datasets to a folder, and open one
    Demo(demo::Args),
    /// Start an empty dataset, to be written by hand in the reviewer
    New(open::Args),
    /// Show what was detected, the progress and the distributions
    Stats(stats::Args),
    /// List items
    List(list::Args),
    /// Look for bad items: duplicates, unsupported numbers, identifiers and more
    Check(check::Args),
    /// Accept the pending items that match a query; one that names a status reaches decided items too
    Accept(decide::Args),
    /// Reject the pending items that match a query; one that names a status reaches decided items too
    Reject(decide::Args),
    /// Put the items that match a query back to pending; edits and spans stay
    Reset(decide::Args),
    /// Ask a model for better versions of the items that match a query
    Regenerate(Box<regenerate::Args>),
    /// Make new samples with a model, from documents, tags or a topic
    Generate(Box<generate::Args>),
    /// List the built-in recipes, or print one
    Recipes(generate::RecipesArgs),
    /// Draw a random sample to read, or report its defect rate
    Audit(audit::Args),
    /// List the built-in presets, or print one
    Presets(presets::Args),
    /// Rename a span label in the whole dataset, or merge it into another
    Relabel(relabel::Args),
    /// Replace emails, phone numbers, patient numbers and birth dates with placeholders, wherever they recur
    Redact(redact::Args),
    /// Replace a regex in the items that match a query
    Replace(replace::Args),
    /// Take back your last action
    Undo(open::Args),
    /// Do again what undo took back
    Redo(open::Args),
    /// Show every action, oldest first
    Log(history::LogArgs),
    /// Write the accepted items, with edits and spans applied
    Export(export::Args),
    /// Suggest spans: learnt from other spans, quoted by a language model, or imported
    Suggest(Box<suggest::Args>),
    /// Bring in other people's answers
    Merge(merge::Args),
    /// Measure how far the reviewers agree: kappa, alpha and span F1
    Agreement(agreement::Args),
    /// Exchange answers with the team through a PostgreSQL database
    Sync(sync::Args),
    /// Score a model's spans or risk scores against the review
    Score(score::Args),
    /// Print a completion script for your shell
    Completions(manual::CompletionsArgs),
    /// Print the man page
    Man(manual::ManArgs),
}

impl Cli {
    fn run(self) -> Result<()> {
        config::Config::get()?;
        match self.command {
            None => review::run(self.review),
            Some(Command::Demo(args)) => demo::run(args),
            Some(Command::Completions(args)) => manual::completions(args),
            Some(Command::Man(args)) => manual::man(args),
            Some(Command::New(args)) => new::run(args),
            Some(Command::Stats(args)) => stats::run(args),
            Some(Command::List(args)) => list::run(args),
            Some(Command::Check(args)) => check::run(args),
            Some(Command::Accept(args)) => decide::run(args, Status::Accepted),
            Some(Command::Reject(args)) => decide::run(args, Status::Rejected),
            Some(Command::Reset(args)) => decide::run(args, Status::Pending),
            Some(Command::Regenerate(args)) => regenerate::run(*args),
            Some(Command::Generate(args)) => generate::run(*args),
            Some(Command::Recipes(args)) => generate::recipes(args),
            Some(Command::Audit(args)) => audit::run(args),
            Some(Command::Presets(args)) => presets::run(args),
            Some(Command::Relabel(args)) => relabel::run(args),
            Some(Command::Redact(args)) => redact::run(args),
            Some(Command::Replace(args)) => replace::run(args),
            Some(Command::Undo(args)) => history::undo(args),
            Some(Command::Redo(args)) => history::redo(args),
            Some(Command::Log(args)) => history::log(args),
            Some(Command::Export(args)) => export::run(args),
            Some(Command::Suggest(args)) => suggest::run(*args),
            Some(Command::Agreement(args)) => agreement::run(args),
            Some(Command::Merge(args)) => merge::run(args),
            Some(Command::Sync(args)) => sync::run(args),
            Some(Command::Score(args)) => score::run(args),
        }
    }
}

/// A first word that is no command is taken for FILE, and then fails in a way that misleads.
fn mistyped_command() -> Option<Error> {
    let word = std::env::args_os().nth(1)?.into_string().ok()?;
    let cli = Cli::command();
    let names = Vec::from_iter(cli.get_subcommands().map(clap::Command::get_name).chain(["help"]));
    let is_word = !word.is_empty() && word.chars().all(char::is_alphabetic);
    (is_word && !names.contains(&&*word) && std::fs::symlink_metadata(&word).is_err())
        .then(|| Error::usage(format!("there is no command or file \"{word}\"")).hint(nearest_name(&word, names)))
}

pub fn run() -> ExitCode {
    // Caught, a limit on file size fails the write as a full disk does, and does not end the process.
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default()).ok();
    let outcome = match Cli::try_parse() {
        Ok(cli) => cli.run().map_err(|error| mistyped_command().unwrap_or(error)),
        Err(error) => Err(mistyped_command().filter(|_| error.use_stderr()).unwrap_or_else(|| error.exit())),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if error.kind == ErrorKind::ClosedPipe => ExitCode::SUCCESS,
        Err(error) => {
            console::say(format!("error: {error}"));
            ExitCode::from(if error.kind == ErrorKind::Usage { 2 } else { 1 })
        }
    }
}
