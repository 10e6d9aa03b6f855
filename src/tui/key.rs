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
