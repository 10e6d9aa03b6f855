//! `empty`: a text that the item needs has nothing in it.

use super::turns::Speaker;
use super::{prose, ships_source};
use crate::model::{Check, Encoding, Field, Finding, Item, Role, Schema, Text};

/// What generators write where they have nothing to say.
const PLACEHOLDERS: [&str; 3] = ["<noinput>", "<nooutput>", "<no output>"];

pub fn find(item: &Item, schema: &Schema) -> Vec<Finding> {
    let is_needed = |text: &&Text| match (Speaker::of(text), text.role) {
        (Some(speaker), _) => !matches!(speaker, Speaker::System | Speaker::Tool),
        (None, Role::Prompt) => !ships_source(item, schema),
        (None, role) => matches!(role, Role::Response | Role::Text),
    };
    let blank = item.kept_texts().filter(is_needed).filter_map(|text| {
        let reason = format!("{} {}", text.name, emptiness(&text.text)?);
        Some(Finding::new(Check::Empty, reason).at(&text.name, 0..text.text.len()))
    });
    // A chat that is an empty list is read as the text `[]`.
    let lacks_turns = |field: &&Field| {
        field.encoding != Encoding::Plain
            && item.kept_texts().all(|text| text.column != field.column || (text.turn.is_none() && text.text == "[]"))
    };
    let turnless = schema
        .fields
        .iter()
        .filter(lacks_turns)
        .map(|field| Finding::new(Check::Empty, format!("{} has no turns", field.column)));
    blank.chain(turnless).collect()
}

fn emptiness(text: &str) -> Option<&'static str> {
    let text = text.trim_matches(|c: char| c.is_whitespace() || c.is_control() || matches!(c, '\u{200b}' | '\u{feff}'));
    if text.is_empty() {
        Some("is empty")
    } else if PLACEHOLDERS.iter().any(|placeholder| text.eq_ignore_ascii_case(placeholder)) {
        Some("holds only a placeholder")
    } else {
        prose::without_references(text).is_empty().then_some("holds only references")
    }
}
