//! `broken-turns`: a chat's speakers are out of order, or a template's markers were left in its text.

use super::{Pattern, compile};
use crate::format::cell::UNMARKED;
use crate::model::{Check, Finding, Item, Role, Text};

/// Columns that hold the answer to a chat's last turn, as in preference data.
const ANSWER_COLUMNS: [&str; 7] = ["chosen", "completion", "response", "answer", "output", "ideal", "reward_model"];

/// Code is matched too, so that a marker quoted in it is passed over.
static MARKER_OR_CODE: Pattern = Pattern::new(|| {
    compile(r"```(?s:.*?)```|`[^`\n]*`|<\|[a-z_]{2,20}\|>|\[/?INST\]|<</?SYS>>|<(?:start|end)_of_turn>")
});
/// How a message's tool calls read as text.
static CALL: Pattern = Pattern::new(|| compile(r"(?m)^[A-Za-z0-9_.-]+\((?:\{|\)$)"));

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Speaker {
    System,
    User,
    Assistant,
    /// A call to a tool, or its result.
    Tool,
    Unmarked,
    /// A name, such as `doctor`, that implies no order.
    Other,
}

impl Speaker {
    pub fn of(text: &Text) -> Option<Self> {
        let turn = text.turn.as_ref()?;
        Some(match turn.speaker.to_lowercase().as_str() {
            _ if turn.is_system() => Self::System,
            "user" | "human" => Self::User,
            "tool" | "function" | "function_call" | "observation" | "ipython" => Self::Tool,
            UNMARKED => Self::Unmarked,
            _ if text.role != Role::Response => Self::Other,
            _ if text.text.ends_with(')') && CALL.is_match(&text.text) => Self::Tool,
            _ => Self::Assistant,
        })
    }
}

pub fn find(item: &Item) -> Vec<Finding> {
    let turns: Vec<(&Text, Speaker)> = item.kept_texts().filter_map(|text| Some((text, Speaker::of(text)?))).collect();
    let mut findings = Vec::new();
    let chats: Vec<_> = turns.chunk_by(|a, b| a.0.column == b.0.column).collect();
    for (position, chat) in chats.iter().enumerate() {
        let mut before = None;
        for (index, &(text, speaker)) in chat.iter().enumerate() {
            let reason = match (before.replace(speaker), speaker) {
                (_, Speaker::Unmarked) => "text lies outside every turn",
                (Some(Speaker::User), Speaker::User) => "the user speaks twice running",
                (Some(Speaker::Assistant), Speaker::Assistant) => "the assistant speaks twice running",
                (None, Speaker::Assistant) if position == 0 && !is_prompted_apart(item) => {
                    "the assistant speaks before anyone asks"
                }
                (_, Speaker::User) if index + 1 == chat.len() && !is_answered_apart(item, text) => {
                    "the chat ends on the user"
                }
                _ => continue,
            };
            findings.push(Finding::new(Check::BrokenTurns, reason).at(&text.name, 0..text.text.len()));
        }
    }
    let spoken = item.kept_texts().filter(|text| text.turn.is_some() || text.role == Role::Response);
    findings.extend(spoken.filter_map(stray_marker));
    findings
}

fn is_prompted_apart(item: &Item) -> bool {
    item.with_role(Role::Prompt).any(|text| text.turn.is_none())
}

fn is_answered_apart(item: &Item, last: &Text) -> bool {
    item.with_role(Role::Response).any(|text| text.column != last.column)
        || ANSWER_COLUMNS.iter().any(|column| item.value(column).is_some_and(|answer| !answer.trim().is_empty()))
}

fn stray_marker(text: &Text) -> Option<Finding> {
    let mut markers = MARKER_OR_CODE.find_iter(&text.text).filter(|found| !found.as_str().starts_with('`')).peekable();
    let finding =
        Finding::new(Check::BrokenTurns, format!("the marker {} is left in the text", markers.peek()?.as_str()));
    Some(markers.fold(finding, |finding, marker| finding.at(&text.name, marker.range())))
}
