//! A recipe: what to make, from what, and the prompt for it. It has no say in where requests go.

use std::path::Path;

use minijinja::{Environment, UndefinedBehavior, Value};
use serde::Deserialize;

use super::Kind;
use crate::error::{Error, Result, nearest_name};

macro_rules! embedded {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("recipes/", $name, ".toml")))),*] };
}

const BUILT_IN: &[(&str, &str)] = embedded!["tasks", "qa", "conversation", "open-tasks", "tags-to-article", "new-tags"];
/// Far more steps than a prompt takes, but an endless loop ends.
const TEMPLATE_STEPS: u64 = 100_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Reads {
    Documents,
    Tags,
    Nothing,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recipe {
    #[serde(skip)]
    pub name: String,
    #[serde(default)]
    pub about: String,
    pub reads: Reads,
    pub makes: Kind,
    /// Samples from each source or, with no sources, from each request.
    pub count: std::num::NonZeroUsize,
    pub system: Option<String>,
    pub(super) prompt: String,
}

impl Recipe {
    pub fn built_in() -> Result<Vec<Self>> {
        BUILT_IN.iter().map(|(name, _)| Self::load(name)).collect()
    }

    /// The TOML of a built-in recipe by name, or of the user's own by path.
    pub fn source(name: &str) -> Result<String> {
        if name.ends_with(".toml") {
            return std::fs::read_to_string(name).map_err(|error| Error::file("read", Path::new(name), error));
        }
        let found = BUILT_IN.iter().find(|(known, _)| *known == name).map(|(_, source)| (*source).to_owned());
        found.ok_or_else(|| {
            Error::usage(format!("unknown recipe \"{name}\""))
                .hint(nearest_name(name, BUILT_IN.iter().map(|(known, _)| known)))
        })
    }

    pub fn load(name: &str) -> Result<Self> {
        let source = Self::source(name)?;
        let recipe: Self = toml::from_str(&source).map_err(|error| Error::toml(name, &source, &error))?;
        Ok(Self { name: Path::new(name).file_stem().unwrap_or_default().to_string_lossy().into_owned(), ..recipe })
    }

    /// Only the recipe's own prompt is a template. The values are never parsed as one.
    pub(super) fn render(&self, values: Value) -> Result<String> {
        let mut environment = Environment::new();
        environment.set_undefined_behavior(UndefinedBehavior::Strict);
        environment.set_fuel(Some(TEMPLATE_STEPS));
        environment.render_named_str("prompt", &self.prompt, values).map_err(|error| {
            Error::new(format!("in the recipe \"{}\": {error}", self.name))
                .hint("a prompt can use document, url, tags, count, language, topic, batch, guidance, examples and reject_reasons")
        })
    }
}
