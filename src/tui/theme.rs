//! Colours, read from TOML and reduced to what the terminal can show.

use std::collections::BTreeMap;
use std::path::Path;

use ratatui::style::{Color, Modifier, Style};
use serde::Deserialize;
use toml::Spanned;

use crate::error::{Error, Result, nearest_name};
use crate::model::Status;

const BUILT_IN: &[(&str, &str)] = &[
    ("default", include_str!("../../themes/default.toml")),
    ("dark", include_str!("../../themes/dark.toml")),
    ("light", include_str!("../../themes/light.toml")),
    ("high-contrast", include_str!("../../themes/high-contrast.toml")),
    ("colour-blind", include_str!("../../themes/colour-blind.toml")),
    ("terminal", include_str!("../../themes/terminal.toml")),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Colours {
    True,
    Indexed,
    None,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct ThemeFile {
    inherits: Option<Spanned<String>>,
    labels: Vec<Look>,
    styles: BTreeMap<Spanned<String>, Look>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Look {
    fg: Option<Colour>,
    bg: Option<Colour>,
    bold: bool,
    italic: bool,
    underline: bool,
    strike: bool,
    reverse: bool,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
struct Colour(Color);

impl TryFrom<String> for Colour {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        name.parse().map(Self).map_err(|_| format!("\"{name}\" is not a colour such as \"#3f83e8\" or \"blue\""))
    }
}

impl Look {
    fn style(self, colours: Colours) -> Style {
        let shown = |Colour(colour)| match (colours, colour) {
            (Colours::None, _) => None,
            (Colours::Indexed, Color::Rgb(r, g, b)) => {
                Some(Color::Indexed(anstyle_lossy::rgb_to_xterm(anstyle::RgbColor(r, g, b)).0))
            }
            _ => Some(colour),
        };
        let modifiers = [
            (self.bold, Modifier::BOLD),
            (self.italic, Modifier::ITALIC),
            (self.underline, Modifier::UNDERLINED),
            (self.strike, Modifier::CROSSED_OUT),
            (self.reverse || (colours == Colours::None && self.bg.is_some()), Modifier::REVERSED),
        ];
        let add_modifier = modifiers.into_iter().filter(|(is_set, _)| *is_set).map(|(_, modifier)| modifier).collect();
        Style { fg: self.fg.and_then(shown), bg: self.bg.and_then(shown), add_modifier, ..Style::new() }
    }
}

macro_rules! theme {
    ($($name:ident),* $(,)?) => {
        #[derive(Clone, Debug, Default)]
        pub struct Theme {
            $(pub(super) $name: Style,)*
            labels: Vec<Style>,
        }

        impl Theme {
            fn styles(&mut self) -> Vec<(&'static str, &mut Style)> {
                vec![$((stringify!($name), &mut self.$name)),*]
            }
        }
    };
}

theme!(
    base,
    strong,
    muted,
    border,
    accent,
    accepted,
    rejected,
    flagged,
    error,
    current_row,
    selection,
    cursor,
    hint,
    other_hint,
    hit,
    passage,
    finding,
    unsupported,
    added,
    removed,
    current_span,
    other_span,
    low_heat,
    medium_heat,
    high_heat,
    suggestion,
    current_suggestion,
    missed,
    overlap,
);

impl Theme {
    /// A built-in theme by name, or the user's own by path. Theirs inherits from the default unless it says otherwise.
    pub fn load(name: &str, colours: Colours) -> Result<Self> {
        let source = match Self::is_file(name) {
            true => std::fs::read_to_string(name).map_err(|error| Error::file("read", Path::new(name), error))?,
            false => built_in(name)?.to_owned(),
        };
        let file: ThemeFile = toml::from_str(&source).map_err(|error| Error::toml(name, &source, &error))?;
        let (parent, at) =
            file.inherits.as_ref().map_or(("default", 0), |parent| (parent.get_ref(), parent.span().start));
        let mut theme = if name == parent {
            Self::default()
        } else {
            built_in(parent)
                .map_err(|error| error.at_byte(name, &source, at))
                .and_then(|_| Self::load(parent, colours))?
        };
        if !file.labels.is_empty() {
            theme.labels = file.labels.iter().map(|look| look.style(colours)).collect();
        }
        let mut styles = theme.styles();
        for (key, look) in file.styles {
            let (at, key) = (key.span().start, key.into_inner());
            let position = styles.iter().position(|(known, _)| *known == key).ok_or_else(|| {
                let hint = nearest_name(&key, styles.iter().map(|(known, _)| known));
                Error::new(format!("unknown style \"{key}\"")).at_byte(name, &source, at).hint(hint)
            })?;
            *styles[position].1 = look.style(colours);
        }
        if colours == Colours::None {
            theme.base = Style::new();
            // Reversed text would pass for a span.
            (theme.low_heat, theme.medium_heat) = (Style::new().underlined(), Style::new().bold());
            theme.high_heat = Style::new().bold().italic().underlined();
            theme.current_suggestion = theme.suggestion.bold();
        }
        Ok(theme)
    }

    pub fn is_file(name: &str) -> bool {
        name.ends_with(".toml")
    }

    pub(super) fn label(&self, position: usize) -> Style {
        self.labels.get(position % self.labels.len().max(1)).copied().unwrap_or(self.selection)
    }

    pub(super) fn heat(&self) -> [Style; 3] {
        [self.low_heat, self.medium_heat, self.high_heat]
    }

    /// A status's sign and its colour.
    pub(super) fn status(&self, status: Status) -> (&'static str, Style) {
        [(" ", self.muted), ("✓", self.accepted), ("✗", self.rejected), ("!", self.flagged)][status as usize]
    }
}

fn built_in(name: &str) -> Result<&'static str> {
    let found = BUILT_IN.iter().find(|(known, _)| *known == name.replace("color", "colour")).map(|(_, source)| *source);
    found.ok_or_else(|| {
        Error::usage(format!("unknown theme \"{name}\""))
            .hint(nearest_name(name, BUILT_IN.iter().map(|(known, _)| known)))
    })
}

#[cfg(test)]
mod tests;
