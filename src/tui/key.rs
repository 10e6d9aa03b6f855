//! Keys by name: `j`, `G`, `enter`, `f2`, `ctrl-s`.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

/// Each special key, its name in the command table, and how the screen shows it.
const NAMED: &[(KeyCode, &str, &str)] = &[
    (KeyCode::Char(' '), "space", "Space"),
    (KeyCode::Enter, "enter", "Enter"),
    (KeyCode::Esc, "esc", "Esc"),
    (KeyCode::Tab, "tab", "Tab"),
    (KeyCode::BackTab, "backtab", "Shift+Tab"),
    (KeyCode::Backspace, "backspace", "⌫"),
    (KeyCode::Delete, "delete", "Del"),
    (KeyCode::Up, "up", "↑"),
    (KeyCode::Down, "down", "↓"),
    (KeyCode::Left, "left", "←"),
    (KeyCode::Right, "right", "→"),
    (KeyCode::Home, "home", "Home"),
    (KeyCode::End, "end", "End"),
    (KeyCode::PageUp, "pageup", "PgUp"),
    (KeyCode::PageDown, "pagedown", "PgDn"),
];

/// Shift is not part of a key: it is in the letter already, and on a motion it means "select".
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key {
    pub code: KeyCode,
    pub modifiers: KeyModifiers,
}

impl From<KeyEvent> for Key {
    fn from(event: KeyEvent) -> Self {
        Self { code: event.code, modifiers: event.modifiers & (KeyModifiers::CONTROL | KeyModifiers::ALT) }
    }
}

impl Key {
    pub fn named(name: &str) -> Option<Self> {
        let (modifiers, name) = match (name.strip_prefix("ctrl-"), name.strip_prefix("alt-")) {
            (Some(rest), _) => (KeyModifiers::CONTROL, rest),
            (_, Some(rest)) => (KeyModifiers::ALT, rest),
            _ => (KeyModifiers::NONE, name),
        };
        let special = NAMED.iter().find(|(_, known, _)| *known == name).map(|(code, ..)| *code);
        let function =
            name.strip_prefix('f').and_then(|number| number.parse().ok()).filter(|number| (1..=24).contains(number));
        let code = special.or(function.map(KeyCode::F)).or_else(|| name.parse().ok().map(KeyCode::Char))?;
        Some(Self { code, modifiers })
    }

    /// As a person writes it in the config: by its name, or as the screen shows it, such as `Ctrl+S` or `PgDn`.
    pub fn written(text: &str) -> Option<Self> {
        let lower = text.to_lowercase();
        if let Some((code, ..)) = NAMED.iter().find(|(.., shown)| shown.to_lowercase() == lower.replace('-', "+")) {
            return Some(Self { code: *code, modifiers: KeyModifiers::NONE });
        }
        match lower.split_once(['-', '+']) {
            Some(("shift", letter)) if letter.parse().is_ok_and(char::is_alphabetic) => {
                Self::named(&letter.to_uppercase())
            }
            Some(("ctrl", rest)) => Some(Self { modifiers: KeyModifiers::CONTROL, ..Self::plain(rest)? }),
            Some(("alt", rest)) => {
                Self::named(text).or(Self::plain(rest).map(|key| Self { modifiers: KeyModifiers::ALT, ..key }))
            }
            _ => Self::named(text).or(Self::named(&lower)),
        }
    }

    fn plain(text: &str) -> Option<Self> {
        Self::written(text).filter(|key| key.modifiers.is_empty())
    }

    /// The other key that a terminal sends in place of this one.
    pub fn arrives_as(self) -> Option<Self> {
        let twins = [("ctrl-m", "enter"), ("ctrl-i", "tab"), ("ctrl-[", "esc")];
        twins.iter().find(|(name, _)| Self::named(name) == Some(self)).and_then(|(_, twin)| Self::named(twin))
    }

    /// The character that this key types. Windows reports AltGr as Ctrl and Alt together.
    pub fn character(self) -> Option<char> {
        let is_plain = self.modifiers.is_empty() || self.modifiers == KeyModifiers::CONTROL | KeyModifiers::ALT;
        self.code.as_char().filter(|_| is_plain)
    }
}

impl std::fmt::Display for Key {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let name = NAMED
            .iter()
            .find(|(code, ..)| *code == self.code)
            .map_or_else(|| self.code.to_string(), |(.., shown)| (*shown).into());
        let name = if self.modifiers.is_empty() || name.len() > 1 { name } else { name.to_uppercase() };
        let prefix = [(KeyModifiers::CONTROL, "Ctrl+"), (KeyModifiers::ALT, "Alt+")]
            .into_iter()
            .find(|(modifier, _)| self.modifiers.contains(*modifier));
        write!(f, "{}{name}", prefix.map_or("", |(_, prefix)| prefix))
    }
}
