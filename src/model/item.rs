//! An item: named texts, plus the answers given about them.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Span, Verdict};
use crate::error::Error;
use crate::text::Offsets;
use crate::text::pattern::plain_number;
use crate::text::phrase::same_name;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    #[default]
    Pending,
    Accepted,
    Rejected,
    Flagged,
}

impl Status {
    pub const ALL: [Self; 4] = [Self::Pending, Self::Accepted, Self::Rejected, Self::Flagged];

    pub fn name(self) -> &'static str {
        ["pending", "accepted", "rejected", "flagged"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Source,
    Prompt,
    Response,
    Text,
    Meta,
}

impl Role {
    pub const ALL: [Self; 5] = [Self::Source, Self::Prompt, Self::Response, Self::Text, Self::Meta];

    pub fn name(self) -> &'static str {
        ["source", "prompt", "response", "text", "meta"][self as usize]
    }
}

/// A text's place in a chat.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Turn {
    pub index: usize,
    /// As the file names it: `user`, `gpt`, `ai`.
    pub speaker: String,
}

impl Turn {
    /// Whether it holds standing instructions, which many chats share.
    pub fn is_system(&self) -> bool {
        ["system", "developer"].iter().any(|name| name.eq_ignore_ascii_case(&self.speaker))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Text {
    /// The column's name, or for a turn `messages[2]`. Unique within the item.
    pub name: Arc<str>,
    pub column: Arc<str>,
    pub role: Role,
    pub turn: Option<Turn>,
    pub text: String,
    /// What the file holds, if the reviewer rewrote it.
    pub original: Option<String>,
    /// A turn the reviewer took out. It keeps its place, so it can be shown and put back.
    pub removed: bool,
}

impl Text {
    pub const SYSTEM_COLUMNS: [&str; 3] = ["system", "system_prompt", "system_message"];
    pub const LIST_COLUMNS: [&str; 3] = ["history", "tools", "functions"];

    /// Whether it is a detail of this name, at the top of the row or inside an object.
    pub fn is_detail(&self, name: &str) -> bool {
        self.role == Role::Meta && self.name.rsplit('.').next().is_some_and(|last| same_name(last, name))
    }

    /// A detail that a model reads, though it is not shown as its prompt.
    pub fn is_setting(&self) -> bool {
        self.role == Role::Meta
            && Self::SYSTEM_COLUMNS.iter().chain(&Self::LIST_COLUMNS).any(|name| self.is_detail(name))
    }

    pub fn new(column: Arc<str>, role: Role, text: String) -> Self {
        Self { name: column.clone(), column, role, turn: None, text, original: None, removed: false }
    }

    pub fn turn_name(column: &str, index: usize) -> Arc<str> {
        format!("{column}[{index}]").into()
    }

    pub fn is_edited(&self) -> bool {
        self.removed || self.original.is_some()
    }

    pub fn as_in_file(&self) -> &str {
        self.original.as_deref().unwrap_or(&self.text)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Item {
    pub id: Option<String>,
    pub texts: Vec<Text>,
    pub spans: Vec<Span>,
    /// Whether anyone has looked for spans. No spans is an answer only if so.
    pub spans_answered: bool,
    /// The same, before the review.
    pub answered_in_file: bool,
    /// The label this item's spans take, where the item itself names it (a feature of a case).
    pub own_label: Option<String>,
    /// The whole item's class, where the dataset asks for one.
    pub class: Option<String>,
    /// The class is the reviewer's, and not the file's.
    pub reclassified: bool,
    /// The columns of two rival responses. The class then names the better.
    pub compared: Option<[Arc<str>; 2]>,
    pub verdict: Verdict,
    pub tags: Vec<String>,
    pub comment: Option<String>,
    /// Faults in the row that leave it readable.
    pub problems: Vec<String>,
    /// One of the problems is that a joined file has no row for the item.
    pub lacks_joined: bool,
    /// One of the problems is a cell of spans that cannot be read.
    pub spans_unreadable: bool,
    pub unreadable: Option<Error>,
}

impl Item {
    pub fn text(&self, name: &str) -> Option<&Text> {
        self.texts.iter().find(|text| &*text.name == name)
    }

    /// A column's text, however the file spells its name.
    pub fn value(&self, column: &str) -> Option<&str> {
        self.texts.iter().find(|text| same_name(&text.name, column)).map(|text| text.text.as_str())
    }

    /// The item's id, or for a feature of a note that has none, the one that NBME would give it.
    pub fn id_or_feature_id(&self) -> Option<String> {
        let number = |column| self.value(column).map(|value| plain_number(value.trim()));
        self.id.clone().or_else(|| Some(format!("{:0>5}_{:0>3}", number("pn_num")?, number("feature_num")?)))
    }

    /// Whether the row refers to texts or spans that the item does not have.
    pub fn lacks_content(&self) -> bool {
        self.lacks_joined || self.spans_unreadable
    }

    /// The texts that an export would hold.
    pub fn kept_texts(&self) -> impl DoubleEndedIterator<Item = &Text> {
        self.texts.iter().filter(|text| !text.removed)
    }

    pub fn with_role(&self, role: Role) -> impl DoubleEndedIterator<Item = &Text> {
        self.kept_texts().filter(move |text| text.role == role)
    }

    /// The spans that an export would hold.
    pub fn kept_spans(&self) -> impl Iterator<Item = &Span> {
        self.spans.iter().filter(|span| self.text(&span.within).is_none_or(|text| !text.removed))
    }

    /// How many of the kept spans pass a test against the text they lie in.
    pub fn count_spans(&self, test: impl Fn(&Span, &Offsets) -> bool) -> usize {
        let spans: Vec<&Span> = self.kept_spans().collect();
        let in_one_text = |spans: &[&Span]| {
            let text = Offsets::new(self.text(&spans[0].within).map_or("", |text| &text.text));
            spans.iter().filter(|span| test(span, &text)).count()
        };
        spans.chunk_by(|a, b| a.within == b.within).map(in_one_text).sum()
    }

    /// A text's name in an export, where turns after a removed one have moved up.
    pub fn exported_name(&self, text: &Text) -> Arc<str> {
        let before = self.texts.iter().take_while(|other| other.name != text.name);
        match (&text.turn, before.filter(|other| other.removed && other.column == text.column).count()) {
            (Some(turn), removed @ 1..) => Text::turn_name(&text.column, turn.index - removed),
            _ => text.name.clone(),
        }
    }

    pub fn exported_span(&self, span: &Span) -> Span {
        let within = self.text(&span.within).map_or(span.within.clone(), |text| self.exported_name(text));
        Span { within, ..span.clone() }
    }

    pub fn is_edited(&self) -> bool {
        self.reclassified || self.texts.iter().any(Text::is_edited)
    }

    /// Whether two answers to one item have the same texts, spans and class.
    pub fn reads_like(&self, other: &Self) -> bool {
        let [own, others] = [self, other].map(|item| {
            let marks = BTreeSet::from_iter(item.spans.iter().map(|span| (&span.within, &span.ranges, &span.label)));
            let texts = Vec::from_iter(item.texts.iter().map(|text| (&text.text, text.removed)));
            (texts, marks, item.class.as_deref().map(plain_number))
        });
        own == others
    }

    /// The better and the worse of two rival responses, once that is known. Of a chat, its last turn.
    pub fn preference(&self) -> Option<(&Text, &Text)> {
        let (columns, class) = self.compared.as_ref().zip(self.class.as_deref())?;
        let better = columns.iter().position(|column| &**column == class)?;
        let last = |position: usize| self.kept_texts().rfind(|text| text.column == columns[position]);
        last(better).zip(last(1 - better))
    }

    /// The text that stands for the item in a list.
    pub fn title(&self) -> &str {
        if let Some(error) = &self.unreadable {
            return &error.message;
        }
        let mut titles =
            [Role::Prompt, Role::Text, Role::Response, Role::Source].into_iter().flat_map(|role| self.with_role(role));
        let is_title =
            |text: &&Text| !text.text.trim().is_empty() && text.turn.as_ref().is_none_or(|turn| !turn.is_system());
        titles.find(is_title).map_or("", |text| &text.text)
    }

    /// The first three words of the prompt, in lower case. Many items with one opening are a sign of little variety.
    pub fn opening(&self) -> Option<String> {
        let title = self.with_role(Role::Prompt).next().filter(|_| self.own_label.is_none()).map(|_| self.title())?;
        let mut first = crate::text::words::words(title).take(3);
        let start = first.next()?;
        let end = first.last().map_or(start.end, |word| word.end);
        Some(title[start.start..end].split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase())
    }

    /// The row's own problems, then each span that does not fit its text.
    pub fn all_problems(&self) -> Vec<String> {
        let mut problems = self.problems.clone();
        for spans in self.spans.chunk_by(|a, b| a.within == b.within) {
            match self.text(&spans[0].within) {
                Some(text) => {
                    let offsets = Offsets::new(&text.text);
                    let misfits = Vec::from_iter(spans.iter().filter_map(|span| span.problem(&offsets)));
                    problems.extend((!misfits.is_empty()).then(|| changed_line_ends(&text.text, spans)).flatten());
                    problems.extend(misfits);
                }
                None => problems.push(format!("a span lies in \"{}\", which this item lacks", spans[0].within)),
            }
        }
        problems
    }
}

/// The cause, if spans that do not fit a text would fit it with the other line ends.
fn changed_line_ends(text: &str, spans: &[Span]) -> Option<String> {
    let (other, was, now) = match text.contains("\r\n") {
        true => (text.replace("\r\n", "\n"), "LF", "CRLF"),
        false => (text.replace('\n', "\r\n"), "CRLF", "LF"),
    };
    let other = Offsets::new(&other);
    let fit = spans.iter().all(|span| span.problem(&other).is_none());
    fit.then(|| format!("the spans count {was} line ends, but the text was saved with {now}; save it with {was} again"))
}
