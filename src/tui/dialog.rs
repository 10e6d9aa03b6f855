//! The small questions that commands ask: a line of text, a choice from a list, a yes or no.

use super::app::App;
use super::editor::Editor;
use crate::error::Result;

pub type Answered<T> = Box<dyn FnOnce(&mut App, T) -> Result<()>>;

pub struct Prompt {
    pub label: &'static str,
    pub editor: Editor,
    pub then: Answered<String>,
}

pub struct Confirm {
    pub question: String,
    pub then: Answered<()>,
}

#[derive(Clone, Debug, Default)]
pub struct Choice {
    pub name: String,
    pub detail: String,
    /// At the right edge: a key, or a count.
    pub aside: String,
}

pub struct Picker {
    pub title: String,
    pub editor: Editor,
    choices: Vec<Choice>,
    /// How to describe typed text that is not a choice, if such text is allowed.
    other: fn(&str) -> Option<&'static str>,
    /// Typed text is not taken for the start of a choice.
    is_typed_first: bool,
    pub selected: usize,
    pub then: Answered<String>,
}

impl Picker {
    pub fn new(
        title: impl Into<String>,
        choices: Vec<Choice>,
        other: fn(&str) -> Option<&'static str>,
        then: Answered<String>,
    ) -> Self {
        Self {
            title: title.into(),
            editor: Editor::one_line(""),
            choices,
            other,
            is_typed_first: false,
            selected: 0,
            then,
        }
    }

    pub fn typed_first(self) -> Self {
        Self { is_typed_first: true, ..self }
    }

    pub fn chosen(&self) -> Option<Choice> {
        self.matching().into_iter().take(self.selected + 1).next_back()
    }

    /// The choices that fit what is typed, the best first, and then the typed text itself.
    pub fn matching(&self) -> Vec<Choice> {
        let typed = self.editor.text().trim();
        let wanted = typed.to_lowercase();
        let rank = |choice: &Choice| {
            let name = choice.name.to_lowercase();
            let has_words = |text: &str| wanted.split_whitespace().all(|word| text.contains(word));
            [name == wanted, name.starts_with(&wanted), has_words(&name), has_words(&choice.detail.to_lowercase())]
                .iter()
                .position(|fits| *fits)
        };
        let mut ranked: Vec<(usize, &Choice)> =
            self.choices.iter().filter_map(|choice| Some((rank(choice)?, choice))).collect();
        ranked.sort_by_key(|(rank, _)| *rank);
        let is_new = !typed.is_empty() && ranked.first().is_none_or(|(rank, _)| *rank > 0);
        let other = (self.other)(typed).filter(|_| is_new).map(|detail| Choice {
            name: typed.into(),
            detail: detail.into(),
            ..Choice::default()
        });
        // Only a name that the typing begins comes before the typed text: `dose` must not become `wrong dose`.
        let prefixed = ranked.partition_point(|(rank, _)| *rank <= usize::from(!self.is_typed_first));
        let mut matching: Vec<Choice> = ranked.into_iter().map(|(_, choice)| choice.clone()).collect();
        matching.splice(prefixed..prefixed, other);
        matching
    }
}
