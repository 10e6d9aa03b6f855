//! The user's own settings. They are read from the user's config folder only, never from beside a dataset.

use std::collections::BTreeMap;
use std::num::{NonZeroU16, NonZeroU32};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{fs, io};

use serde::Deserialize;
use serde::de::IgnoredAny;
use toml::Spanned;

use crate::error::{Error, Result, nearest_name};
use crate::llm::{Address, Api};
use crate::tui::{Colours, Keymap, Theme};

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    theme: Option<Spanned<String>>,
    pub reviewer: Option<String>,
    default_profile: Option<Spanned<String>>,
    profiles: BTreeMap<String, Profile>,
    /// Read apart, as [`Config::keymap`].
    #[serde(rename = "keys")]
    _keys: BTreeMap<String, IgnoredAny>,
    #[serde(skip)]
    pub keymap: Keymap,
    #[serde(skip)]
    path: PathBuf,
    #[serde(skip)]
    source: String,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Profile {
    pub endpoint: Address,
    pub model: Option<String>,
    pub api: Option<Api>,
    /// The name of the environment variable that holds the key.
    pub key_env: Option<String>,
    pub temperature: Option<Temperature>,
    pub max_tokens: Option<NonZeroU32>,
    pub timeout: Option<NonZeroU32>,
    pub concurrency: Option<NonZeroU16>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "f64")]
pub struct Temperature(pub f64);

impl TryFrom<f64> for Temperature {
    type Error = &'static str;

    fn try_from(value: f64) -> Result<Self, Self::Error> {
        (0.0..=2.0).contains(&value).then_some(Self(value)).ok_or("a temperature is a number from 0 to 2")
    }
}

impl std::str::FromStr for Temperature {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse().unwrap_or(f64::NAN).try_into()
    }
}

pub fn folder() -> Option<PathBuf> {
    directories::ProjectDirs::from("", "", "curate").map(|folders| folders.config_dir().to_owned())
}

/// An environment variable, unless it is blank.
pub fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.trim().is_empty())
}

impl Config {
    /// Read once. No file is the same as an empty one.
    pub fn get() -> Result<&'static Self> {
        static CONFIG: LazyLock<Result<Config>> = LazyLock::new(|| {
            let Some(path) = folder().map(|folder| folder.join("config.toml")) else { return Ok(Config::default()) };
            match fs::read_to_string(&path) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => Config::parse(&path, ""),
                read => Config::parse(&path, &read.map_err(|error| Error::file("read", &path, error))?),
            }
        });
        CONFIG.as_ref().map_err(Error::clone)
    }

    pub(super) fn parse(path: &Path, source: &str) -> Result<Self> {
        Self::read(path, source).map_err(|error| {
            // A line added at the end of the file lands in its last table.
            let is_misplaced = |name: &&str| {
                [format!("unknown command \"{name}\""), format!("unknown field `{name}`")]
                    .iter()
                    .any(|text| error.message.contains(text))
            };
            match ["theme", "reviewer", "default_profile"].into_iter().find(is_misplaced) {
                Some(name) => error.hint(format!("move {name} to the top of the file, above every [table]")),
                None => error,
            }
        })
    }

    fn read(path: &Path, source: &str) -> Result<Self> {
        let name = path.display().to_string();
        let mut config: Self = toml::from_str(source).map_err(|error| {
            let mistake = Error::toml(&name, source, &error);
            match ["`key`", "`api_key`"].iter().any(|field| error.message().contains(field)) {
                true => mistake.hint("keep the key in an environment variable, and give its name as key_env"),
                false => mistake,
            }
        })?;
        (config.path, config.source, config.keymap) =
            (path.to_owned(), source.to_owned(), Keymap::parse(&name, source)?);
        if let Some(default) = &config.default_profile {
            config.profile(default.get_ref()).map_err(|error| config.about(default, error))?;
        }
        Ok(config)
    }

    fn about(&self, setting: &Spanned<String>, error: Error) -> Error {
        error.at_byte(&self.path.display().to_string(), &self.source, setting.span().start)
    }

    /// A file is named relative to the config's folder.
    pub fn theme(&self, colours: Colours) -> Option<Result<Theme>> {
        let setting = self.theme.as_ref()?;
        let name = setting.get_ref();
        let in_home = name.strip_prefix("~/").zip(std::env::home_dir()).map(|(rest, home)| home.join(rest));
        let file = in_home.unwrap_or_else(|| self.path.with_file_name("").join(name));
        let name = if Theme::is_file(name) { &file.display().to_string() } else { name };
        Some(Theme::load(name, colours).map_err(|error| match file.with_added_extension("toml").is_file() {
            true => self.about(setting, error).hint(format!("for your own file, write \"{name}.toml\"")),
            false => self.about(setting, error),
        }))
    }

    pub fn profile(&self, name: &str) -> Result<&Profile> {
        self.profiles.get(name).ok_or_else(|| {
            Error::new(format!("there is no profile \"{name}\"")).hint(match self.profiles.is_empty() {
                true => format!("add [profiles.{name}] to {}", self.path.display()),
                false => nearest_name(name, self.profiles.keys()),
            })
        })
    }

    pub fn default_profile(&self) -> Option<&Profile> {
        self.profiles.get(self.default_profile.as_ref()?.get_ref())
    }
}
