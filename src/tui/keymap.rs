//! The user's own keys, laid over the command table.

use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue};

use super::command::{Command, Context, available};
use super::commands::TOPICS;
use super::key::Key;
use crate::error::{Error, Result, nearest_name};

#[derive(Clone, Debug, Default)]
pub struct Keymap {
    /// Each command whose keys the user has set.
    own: Vec<(Context, &'static str, Vec<Key>)>,
}

/// A mistake, and the byte of the config where it is.
type Mistake = (usize, Error);

impl Keymap {
    /// Reads `[keys]`, for the main screen, and tables such as `[keys.editor]` from a config file.
    pub fn parse(name: &str, source: &str) -> Result<Self> {
        let config = DeTable::parse(source).map_err(|error| Error::toml(name, source, &error))?;
        let mut keymap = Self::default();
        let tables = config.get_ref().get("keys").and_then(|keys| keys.get_ref().as_table());
        tables
            .map_or(Ok(()), |table| keymap.read(Context::Browse, table))
            .map_err(|(at, error)| error.at_byte(name, source, at))?;
        Ok(keymap)
    }

    fn read(&mut self, context: Context, table: &DeTable) -> Result<(), Mistake> {
        table.iter().try_for_each(|(name, value)| {
            let here = |error| (name.span().start, error);
            match value.get_ref() {
                DeValue::Table(table) => self.read(named_context(name.get_ref()).map_err(here)?, table),
                DeValue::Array(keys) => self.bind(context, name, keys).map_err(here),
                _ => self.bind(context, name, std::slice::from_ref(value)).map_err(here),
            }
        })
    }

    fn bind(&mut self, context: Context, name: &Spanned<DeString>, written: &[Spanned<DeValue>]) -> Result<()> {
        let name: &str = name.get_ref();
        let (_, command) = available(&[context]).find(|(_, command)| command.name == name).ok_or_else(|| {
            let names = available(&[context]).map(|(_, command)| command.name).collect::<Vec<_>>();
            Error::new(format!("unknown command \"{name}\"")).hint(nearest_name(name, names))
        })?;
        if command.takes_digit() {
            return Err(Error::new(format!("\"{name}\" takes its meaning from the digit")).hint("remove that line"));
        }
        let mut keys = Vec::new();
        for written in written.iter().map(|key| key.get_ref().as_str()) {
            let key = written.and_then(Key::written).ok_or_else(|| {
                Error::new(written.map_or("a key must be in quotes".into(), |key| format!("\"{key}\" is not a key")))
                    .hint("write one character, or a name such as \"enter\", \"f2\", \"ctrl-s\" or \"alt-x\"")
            })?;
            if let Some(twin) = key.arrives_as() {
                return Err(Error::new(format!("a terminal sends {key} as {twin}")).hint("choose another key"));
            }
            let is_typed = |c: char| context.takes_text() || (context == Context::Hints && c.is_ascii_lowercase());
            if key.character().is_some_and(is_typed) {
                return Err(Error::new(format!("{key} could then not be typed")).hint("use a key with ctrl- or alt-"));
            }
            if let Some(other) = self.owner(context, key) {
                return Err(Error::new(format!("{key} is given to \"{other}\" too")).hint("give each key one command"));
            }
            keys.push(key);
        }
        self.own.push((context, command.name, keys));
        Ok(())
    }

    fn owner(&self, context: Context, key: Key) -> Option<&'static str> {
        self.own.iter().find(|(other, _, keys)| *other == context && keys.contains(&key)).map(|(_, name, _)| *name)
    }

    /// The user's keys for a command, or else its usual ones that the user has not given to another.
    pub fn keys(&self, context: Context, command: &Command) -> Vec<Key> {
        match self.own.iter().find(|(other, name, _)| (*other, *name) == (context, command.name)) {
            Some((.., keys)) => keys.clone(),
            None => command.usual_keys().filter(|&key| self.owner(context, key).is_none()).collect(),
        }
    }

    /// The keys as the help shows them. A run of digits is `1…9`.
    pub fn shown(&self, context: Context, command: &Command) -> Vec<String> {
        match Vec::from_iter(self.keys(context, command).iter().map(Key::to_string)) {
            keys if keys.len() == 9 && command.takes_digit() => vec![format!("{}…{}", keys[0], keys[8])],
            keys => keys,
        }
    }

    pub fn command_for(&self, key: Key, contexts: &[Context]) -> Option<&'static Command> {
        available(contexts)
            .find(|(context, command)| self.keys(*context, command).contains(&key))
            .map(|(_, command)| command)
    }
}

fn named_context(name: &str) -> Result<Context> {
    let contexts = || TOPICS.iter().map(|topic| topic.context);
    contexts().find(|context| context.name() == name).ok_or_else(|| {
        Error::new(format!("there is no [keys.{name}]"))
            .hint(nearest_name(name, Vec::from_iter(contexts().map(Context::name))))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_can_be_written_as_the_screen_shows_it() {
        let spellings = "Ctrl+Y ctrl-y, ctrl-Y ctrl-y, Alt+C alt-c, alt-C alt-C, Shift+Tab backtab, shift-a A, PgDn pagedown, \
            Ctrl+PgDn ctrl-pagedown, F2 f2, Enter enter, Y Y, + +, ctrl-- ctrl--";
        for (written, name) in spellings.split(", ").filter_map(|pair| pair.split_once(' ')) {
            assert_eq!(Key::written(written), Some(Key::named(name).unwrap()), "{written}");
        }
        assert_eq!(Key::written("ctrl-alt-x"), None);
    }

    #[test]
    fn a_mistake_is_reported_with_its_line() {
        let cases = [
            ("acept = 'y'", "line 3: unknown command \"acept\"; did you mean \"accept\"?"),
            ("accept = 'ctrl-enterr'", "line 3: \"ctrl-enterr\" is not a key"),
            ("accept = 'ctrl-m'", "line 3: a terminal sends Ctrl+M as Enter"),
            ("accept = 1", "line 3: a key must be in quotes"),
            ("accept = 'y'\nreject = ['n', 'y']", "line 4: y is given to \"accept\" too"),
            ("[keys.editor]\nsave = 's'", "line 4: s could then not be typed"),
            ("[keys.edtor]", "line 3: there is no [keys.edtor]"),
        ];
        for (lines, expected) in cases {
            let error = Keymap::parse("config.toml", &format!("theme = 'dark'\n[keys]\n{lines}")).unwrap_err();
            assert!(error.one_line().contains(expected), "{error}");
        }
    }
}
