//! Choosing a model from the flags, the environment and the user's config, and from nothing else.

use std::io::{self, BufRead, IsTerminal};
use std::num::{NonZeroU16, NonZeroU32};
use std::time::Duration;

use super::config::{self, Config, Profile, Temperature};
use super::console::{print_lines, say};
use crate::dataset::Row;
use crate::error::{Error, Result};
use crate::llm::{Address, Api, Client, Consent, Endpoint, Key, Prompt, Setup};

#[derive(Clone, Default, clap::Args)]
#[group(skip)]
pub struct ModelArgs {
    /// The server's base URL. Or set CURATE_ENDPOINT, and CURATE_API_KEY for its key
    #[arg(long, value_name = "URL", help_heading = MODEL)]
    endpoint: Option<String>,
    /// The model's name on that server. Or set CURATE_MODEL
    #[arg(long, value_name = "NAME", help_heading = MODEL)]
    model: Option<String>,
    /// A model profile from your config.toml
    #[arg(long, value_name = "NAME", help_heading = MODEL)]
    profile: Option<String>,
    /// The server's wire format [default: what the URL suggests]
    #[arg(long, help_heading = MODEL)]
    api: Option<Api>,
    /// From 0 to 2 [default: the server's]
    #[arg(long, value_name = "T", help_heading = MODEL)]
    temperature: Option<Temperature>,
    /// The longest reply [default: the server's; 4096 for anthropic]
    #[arg(long, value_name = "N", help_heading = MODEL)]
    max_tokens: Option<NonZeroU32>,
    /// How long the server may stay silent [default: 300]
    #[arg(long, value_name = "SECONDS", help_heading = MODEL)]
    timeout: Option<NonZeroU32>,
    /// How many requests run at once [default: 4]
    #[arg(long, value_name = "N", help_heading = MODEL)]
    concurrency: Option<NonZeroU16>,
    /// Let data go to this host without asking, for this run only
    #[arg(long, value_name = "HOST", help_heading = MODEL)]
    allow_host: Vec<String>,
}

const MODEL: &str = "Model";

type Environment<'a> = &'a dyn Fn(&str) -> Option<String>;

impl ModelArgs {
    /// Fails for a mistake in the config or the flags. A missing model is an error only once one is needed.
    pub fn setup(&self) -> Result<Setup> {
        self.resolve(Config::get()?, remembered_consent()?, &config::variable)
    }

    /// A flag comes first, then `--profile`, then the environment, then the default profile.
    fn resolve(&self, config: &Config, mut consent: Consent, environment: Environment) -> Result<Setup> {
        self.allow_host.iter().try_for_each(|host| consent.allow(host))?;
        let unset = Setup { consent, ..Setup::default() };
        let named = self.profile.as_deref().map(|name| config.profile(name)).transpose()?;
        let address = match (&self.endpoint, named, environment("CURATE_ENDPOINT"), config.default_profile()) {
            (Some(url), ..) => Ok(Address::parse(url).map_err(|error| error.at("--endpoint"))?),
            (None, None, Some(url), _) => Address::parse(&url).map_err(|error| error.at("CURATE_ENDPOINT")),
            (None, Some(profile), ..) | (None, None, None, Some(profile)) => Ok(profile.endpoint.clone()),
            (None, None, None, None) => return Ok(unset),
        };
        let is_for_address =
            |profile: &&Profile| address.as_ref().is_ok_and(|address| address.is_same_server(&profile.endpoint));
        let profile = named.or(config.default_profile().filter(is_for_address));
        let concurrency = self.concurrency.or(profile.and_then(|profile| profile.concurrency));
        Ok(Setup {
            endpoint: address.and_then(|address| self.endpoint_at(address, profile, environment)),
            concurrency: concurrency.map_or(unset.concurrency, |count| count.get().into()),
            ..unset
        })
    }

    fn endpoint_at(&self, address: Address, profile: Option<&Profile>, environment: Environment) -> Result<Endpoint> {
        let mut models = [environment("CURATE_MODEL"), profile.and_then(|profile| profile.model.clone())];
        if self.profile.is_some() {
            models.reverse();
        }
        let model = self.model.clone().into_iter().chain(models.into_iter().flatten()).next().ok_or_else(|| {
            Error::new(format!("no model is named for {address}")).hint("pass --model NAME, or set CURATE_MODEL")
        })?;
        let of_server = profile.filter(|profile| profile.endpoint.is_same_server(&address));
        let mut endpoint = Endpoint::new(address, model);
        endpoint.key = self.key_for(&endpoint.address, of_server, environment)?;
        endpoint.api = self.api.or(of_server.and_then(|profile| profile.api)).unwrap_or(endpoint.api);
        let tuning = &mut endpoint.tuning;
        tuning.temperature =
            self.temperature.or(profile.and_then(|profile| profile.temperature)).map(|chosen| chosen.0);
        tuning.max_tokens = self.max_tokens.or(profile.and_then(|profile| profile.max_tokens)).map(NonZeroU32::get);
        let timeout = self.timeout.or(profile.and_then(|profile| profile.timeout));
        tuning.timeout = timeout.map_or(tuning.timeout, |seconds| Duration::from_secs(seconds.get().into()));
        Ok(endpoint)
    }

    /// Each key belongs to one server: its profile's, `CURATE_ENDPOINT` (else `--endpoint`), or its provider's.
    fn key_for(&self, address: &Address, profile: Option<&Profile>, environment: Environment) -> Result<Option<Key>> {
        let read = |variable: &str| environment(variable).map(|value| Key::new(variable, &value, address));
        if let Some(variable) = profile.and_then(|profile| profile.key_env.as_deref()) {
            // Not named in the message, in case it is the key itself.
            let unset = Error::new(format!("the variable that key_env names for {address} is not set"))
                .hint("export it; key_env takes the variable's name, not the key");
            return read(variable).unwrap_or(Err(unset)).map(Some);
        }
        let owner = environment("CURATE_ENDPOINT").or_else(|| self.endpoint.clone());
        let is_owner = owner.is_some_and(|url| Address::parse(&url).is_ok_and(|owner| owner.is_same_server(address)));
        let variables = is_owner.then_some("CURATE_API_KEY").into_iter().chain(Key::provider_variable(address));
        variables.filter_map(read).next().transpose()
    }
}

pub fn remembered_consent() -> Result<Consent> {
    config::folder()
        .map_or_else(|| Ok(Consent::default()), |folder| Consent::remembered_in(folder.join("allowed-hosts")))
}

/// A client for the chosen model.
pub fn connect(setup: &Setup) -> Result<Client> {
    let endpoint = setup.endpoint.as_ref().map_err(Error::clone)?;
    let mut consent = setup.consent.clone();
    let how = if endpoint.address.is_encrypted() { "" } else { ", unencrypted" };
    ask_at_terminal(&endpoint.address, how, &mut consent)?;
    Client::new(endpoint, &consent)
}

/// A new host needs a yes, which only a person at a terminal can give.
pub fn ask_at_terminal(address: &Address, how: &str, consent: &mut Consent) -> Result<()> {
    if io::stdin().is_terminal() && io::stderr().is_terminal() {
        ask_consent(address, how, consent, io::stdin().lock())?;
    }
    Ok(())
}

fn ask_consent(address: &Address, how: &str, consent: &mut Consent, mut keyboard: impl BufRead) -> Result<()> {
    let Some(host) = consent.needed_at(address) else { return Ok(()) };
    say(format!("This sends text from your data to {host}{how}. Allow that host, now and from now on? [y/N]"));
    let mut answer = String::new();
    keyboard.read_line(&mut answer)?;
    if matches!(answer.trim().to_lowercase().as_str(), "y" | "yes") { consent.grant(&host) } else { Ok(()) }
}

/// For `--dry-run`.
pub fn print_prompt(row: Row, prompt: &Prompt) -> Result<()> {
    print_lines([format!("=== item {} ===\n{prompt}\n", row + 1)])
}

#[cfg(test)]
mod tests;
