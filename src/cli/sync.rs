//! `curate sync`

use super::console::{say, while_busy};
use super::{config, merge, model, open};
use crate::error::Result;
use crate::team::sync::{Postgres, Settings, Synced, sync};
use crate::text::phrase::counted;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    #[command(flatten)]
    open: open::Args,
    /// The database, as postgres://USER@HOST/NAME. The PG* variables and ~/.pgpass fill in the rest
    #[arg(value_name = "URL", required = true)]
    url: String,
    /// The dataset's name in the database [default: the one with these items, else the file's name]
    #[arg(long, value_name = "NAME", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    dataset: Option<String>,
    /// Let data go to this host without asking, for this run only
    #[arg(long, value_name = "HOST")]
    allow_host: Vec<String>,
}

pub fn run(args: Args) -> Result<()> {
    let settings = Settings::new(&args.url, &config::variable, std::env::home_dir().as_deref())?;
    let mut consent = model::remembered_consent()?;
    args.allow_host.iter().try_for_each(|host| consent.allow(host))?;
    let mut review = args.open.open()?;
    let how = if settings.is_surely_encrypted() { "" } else { ", perhaps unencrypted" };
    for address in settings.addresses() {
        model::ask_at_terminal(address, how, &mut consent)?;
        consent.check_at(address)?;
    }
    let before = review.snapshot();
    let connect = || Postgres::connect(&settings, &consent);
    let Synced { dataset, new_beside, sent, cleaned, taken } =
        while_busy("syncing", || sync(&mut review, args.dataset.as_deref(), connect))?;
    say(match new_beside.map(|others| others.join("\", \"")) {
        None => format!("synced with \"{dataset}\" on the server"),
        Some(others) if others.is_empty() => format!("started \"{dataset}\" on the server"),
        Some(others) => format!("started \"{dataset}\" on the server, apart from \"{others}\""),
    });
    if sent.is_empty() {
        say("nothing to send");
    }
    sent.iter().for_each(|(reviewer, items)| say(format!("sent {reviewer}'s answers to {}", counted(*items, "item"))));
    cleaned.iter().for_each(|reviewer| say(format!("redacted {reviewer}'s answers on the server")));
    merge::report(&before, &review, &taken);
    Ok(())
}
