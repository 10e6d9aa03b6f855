//! Faults in the form of one item, which show without reading its source or any other item.

mod context;
mod empty;
mod prose;
mod refusal;
mod repetition;
mod spans;
mod tags;
mod truncated;
mod turns;

pub(super) use prose::fences;

use super::pattern::{Pattern, compile};
use crate::model::{Check, Finding, Item, Role, Schema, Text};

pub(super) fn find(item: &Item, schema: &Schema, wanted: &dyn Fn(Check) -> bool) -> Vec<Finding> {
    if item.unreadable.is_some() {
        return Vec::new();
    }
    let in_responses = |find: fn(&Text) -> Option<Finding>| {
        let responses = item.with_role(Role::Response).filter(|text| !tags::holds_tags(text, schema));
        responses.filter_map(find).collect()
    };
    let run = |check: Check| match check {
        Check::MentionsContext => Vec::from_iter(context::find(item, schema)),
        Check::Empty => empty::find(item, schema),
        Check::Truncated => in_responses(truncated::find),
        Check::Refusal => in_responses(refusal::find),
        Check::Repetition => in_responses(repetition::find),
        Check::BrokenTurns => turns::find(item),
        Check::SpanMismatch => spans::mismatched(item),
        Check::SpanMidWord => spans::mid_word(item),
        Check::TooManyTags => tags::too_many(item, schema),
        Check::RepeatedTags => tags::repeated(item, schema),
        Check::UnrelatedTags => tags::unrelated(item, schema),
        _ => Vec::new(),
    };
    Check::ALL.iter().copied().filter(|&check| wanted(check)).flat_map(run).collect()
}

/// Whether the item has a source that a model in training would read.
fn ships_source(item: &Item, schema: &Schema) -> bool {
    schema.source_in_prompt && item.with_role(Role::Source).any(|source| !source.text.trim().is_empty())
}

#[cfg(test)]
mod tests;
