//! The one table of commands. It feeds the keys, the key bar, the help, the palette and the docs.

use super::app::App;
use super::commands::TOPICS;
use super::key::Key;
use crate::error::Result;

/// Where a key means something.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Context {
    Anywhere,
    Browse,
    Cursor,
    Hints,
    Hits,
    Stats,
    Dispute,
    /// Any box that takes text.
    Typing,
    Editor,
    /// The question asked on leaving the editor.
    Unsaved,
    Filter,
    Prompt,
    /// The note to the model.
    Note,
    Picker,
    Confirm,
    Help,
    Columns,
}

impl Context {
    /// As the config file names it.
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// Whether a key that types a character may be text here.
    pub fn takes_text(self) -> bool {
        use Context::*;
        matches!(self, Anywhere | Typing | Editor | Filter | Prompt | Note | Picker)
    }
}

#[derive(Clone, Copy)]
pub struct Command {
    pub name: &'static str,
    /// Key names, separated by spaces.
    keys: &'static str,
    pub about: &'static str,
    pub run: fn(&mut App) -> Result<()>,
    /// The first that applies is shown.
    pub bars: [Option<Bar>; 3],
    /// It waits until the file is read and the filter has finished.
    pub needs_whole_view: bool,
    /// Whether it is of use on this dataset, and so is in the help.
    pub applies: fn(&App) -> bool,
}

/// A command's entry in the key bar.
#[derive(Clone, Copy)]
pub struct Bar {
    /// Low ranks come first, and are the last to go when the screen is narrow.
    pub rank: u8,
    pub label: &'static str,
    pub when: fn(&App) -> bool,
}

/// Entries of this rank or more stay, however narrow the screen.
pub const PINNED: u8 = 100;

pub struct Topic {
    pub title: &'static str,
    pub context: Context,
    pub commands: &'static [Command],
}

pub const fn command(
    name: &'static str,
    keys: &'static str,
    about: &'static str,
    run: fn(&mut App) -> Result<()>,
) -> Command {
    Command { name, keys, about, run, bars: [None; 3], needs_whole_view: false, applies: |_| true }
}

impl Command {
    pub const fn bar(self, rank: u8, label: &'static str) -> Self {
        self.bar_when(rank, label, |_| true)
    }

    /// A later entry takes the place of an earlier one where both apply.
    pub const fn bar_when(self, rank: u8, label: &'static str, when: fn(&App) -> bool) -> Self {
        Self { bars: [Some(Bar { rank, label, when }), self.bars[0], self.bars[1]], ..self }
    }

    pub const fn only_with(self, applies: fn(&App) -> bool) -> Self {
        Self { applies, ..self }
    }

    pub const fn on_whole_view(self) -> Self {
        Self { needs_whole_view: true, ..self }
    }

    /// Before the user's own [`Keymap`](super::Keymap).
    pub fn usual_keys(&self) -> impl Iterator<Item = Key> + use<> {
        self.keys.split_whitespace().filter_map(Key::named)
    }

    pub fn takes_digit(&self) -> bool {
        self.keys.starts_with("1 2 3")
    }
}

/// The commands of these contexts, the first context's first.
pub fn available(contexts: &[Context]) -> impl Iterator<Item = (Context, &'static Command)> {
    let topics = contexts.iter().flat_map(|&context| TOPICS.iter().filter(move |topic| topic.context == context));
    topics.flat_map(|topic| topic.commands.iter().map(|command| (topic.context, command)))
}

/// Every key, as Markdown tables.
#[cfg(test)]
pub fn key_reference() -> String {
    let mut page = String::new();
    for topic in TOPICS {
        let table = if topic.context == Context::Browse { String::new() } else { format!(".{}", topic.context.name()) };
        page += &format!("\n## {}\n\n| Key | In `[keys{table}]` | What it does |\n|---|---|---|\n", topic.title);
        for command in topic.commands {
            let keys: Vec<String> =
                super::Keymap::default().shown(topic.context, command).iter().map(|key| format!("`{key}`")).collect();
            page += &format!("| {} | `{}` | {} |\n", keys.join(" "), command.name, command.about);
        }
    }
    page
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_key_and_name_has_one_meaning() {
        for (context, command) in TOPICS.iter().flat_map(|topic| topic.commands.iter().map(|one| (topic.context, one)))
        {
            assert_eq!(command.usual_keys().count(), command.keys.split_whitespace().count(), "{}", command.name);
            let is_rival = |other: &Command| {
                other.name == command.name || other.usual_keys().any(|key| command.usual_keys().any(|own| own == key))
            };
            assert_eq!(available(&[context]).filter(|(_, other)| is_rival(other)).count(), 1, "{}", command.name);
        }
    }
}
