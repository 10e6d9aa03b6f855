//! Valid input with a few things wrong, which gets further into a reader than random bytes do.

mod cells;
mod files;
mod replies;
mod seeds;

use curate::error::Error;
use curate::text::words::pieces;
use proptest::prelude::*;
use proptest::sample::{Index, select};

const SIGNS: &[&str] = &[
    "\"", "\"\"", "'", "\\", ",", ";", "\t", " ", "\n", "\r\n", "\r", "\n\n", "{", "}", "[", "]", "(", ")", ":", "#",
    "-", ".", "...", "\0", "\u{feff}", "\u{a0}", "é", "e\u{301}", "发", "🤒", "İ", "\\n", "\\\"", "\\u00e9", "\\ud83e",
    "<|", "|>", "sep=",
];
const VALUES: &[&str] =
    &["0", "1", "2", "9", "-1", "0.5", "1e999", "18446744073709551615", "nan", "null", "[]", "{}", "\"\"", "🤒", ""];

#[derive(Clone, Debug)]
enum Damage {
    Insert(&'static str),
    Delete(usize),
    /// Puts some of the input's pieces here as well.
    Copy(Index, usize),
    /// Changes the next word or number, which mostly leaves the syntax whole.
    Value(&'static str),
    Word(Index),
    Cut,
}

fn with_damage(input: &str, at: Index, damage: &Damage) -> String {
    let mut parts: Vec<&str> = pieces(input).into_iter().map(|piece| &input[piece]).chain([""]).collect();
    let word_from = |at: Index| {
        let words = Vec::from_iter((0..parts.len()).filter(|&part| parts[part].starts_with(char::is_alphanumeric)));
        if words.is_empty() { 0 } else { *at.get(&words) }
    };
    let (word, at) = (word_from(at), at.index(parts.len()));
    match damage {
        Damage::Insert(sign) => parts.insert(at, sign),
        Damage::Delete(count) => drop(parts.drain(at..parts.len().min(at + count))),
        Damage::Copy(from, count) => {
            let copied = Vec::from_iter(parts[from.index(parts.len())..].iter().take(*count).copied());
            parts.splice(at..at, copied);
        }
        Damage::Value(value) => parts[word] = value,
        Damage::Word(other) => {
            let other = parts[word_from(*other)];
            parts[word] = other;
        }
        Damage::Cut => parts.truncate(at),
    }
    parts.concat()
}

fn damaged(valid: &'static [&'static str]) -> impl Strategy<Value = String> {
    let damage = prop_oneof![
        5 => select(SIGNS).prop_map(Damage::Insert),
        3 => (1..6usize).prop_map(Damage::Delete),
        3 => (any::<Index>(), 1..30usize).prop_map(|(from, count)| Damage::Copy(from, count)),
        8 => select(VALUES).prop_map(Damage::Value),
        4 => any::<Index>().prop_map(Damage::Word),
        1 => Just(Damage::Cut),
    ];
    let times = prop_oneof![4 => 1..3usize, 1 => 3..20usize];
    (select(valid), times, prop::collection::vec((any::<Index>(), damage), 20)).prop_map(|(input, times, damage)| {
        damage.iter().take(times).fold(input.to_owned(), |input, (at, damage)| with_damage(&input, *at, damage))
    })
}

/// The outcome, if there is one. A refusal must say why.
#[track_caller]
fn explained<T>(outcome: Result<T, Error>) -> Option<T> {
    outcome.inspect_err(|error| assert!(error.message.split_whitespace().count() > 2, "{error:?}")).ok()
}
