//! A line of `list --json`.

use serde::Deserialize;

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Listed {
    pub row: usize,
    pub id: Option<String>,
    pub status: String,
    pub edited: bool,
    pub texts: Vec<Text>,
    pub spans: Vec<Span>,
    pub suggestions: Vec<Span>,
    pub tags: Vec<String>,
    pub comment: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Text {
    pub name: String,
    pub role: String,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub struct Span {
    #[serde(rename = "in")]
    pub within: String,
    pub ranges: Vec<(usize, usize)>,
    pub label: String,
    pub text: String,
}

/// What an export must carry: the texts in their roles, and the spans.
pub type Content = (Vec<Text>, Vec<Span>);

impl Listed {
    /// The first text with this name or role.
    #[track_caller]
    pub fn text(&self, name_or_role: &str) -> &str {
        let found = self.texts.iter().find(|text| text.name == name_or_role || text.role == name_or_role);
        &found.unwrap_or_else(|| panic!("no text {name_or_role:?} in {self:#?}")).text
    }

    pub fn content(&self) -> Content {
        let mut spans = self.spans.clone();
        spans.sort();
        (self.texts.iter().filter(|text| text.role != "meta").cloned().collect(), spans)
    }
}
