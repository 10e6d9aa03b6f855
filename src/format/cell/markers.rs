//! Chats written with marker tokens: `<|user|> … <|eos|> <|ai|> … <|eos|> <|eod|>`.

use super::Spoken;
use crate::model::Text;
use crate::text::{ByteRange, splice};

const SPEAKERS: [&str; 4] = ["user", "ai", "assistant", "system"];
const ENDS: [&str; 2] = ["eos", "eod"];
/// The speaker of text that lies outside every turn, which must not be hidden.
pub const UNMARKED: &str = "unmarked";

struct Turn<'c> {
    speaker: &'c str,
    text: ByteRange,
    /// With its markers: what goes when the turn is removed.
    whole: ByteRange,
}

fn markers(cell: &str) -> impl Iterator<Item = (ByteRange, &str)> {
    cell.match_indices("<|").filter_map(|(start, _)| {
        let rest = &cell[start + 2..];
        let is_here = |name: &&&str| rest.strip_prefix(**name).is_some_and(|after| after.starts_with("|>"));
        SPEAKERS.iter().chain(&ENDS).find(is_here).map(|name| (start..start + name.len() + 4, *name))
    })
}

fn turns(cell: &str) -> Vec<Turn<'_>> {
    let mut turns: Vec<Turn> = Vec::new();
    let mut open = (0..0, "eod");
    for (marker, name) in markers(cell).chain([(cell.len()..cell.len(), "eod")]) {
        let between = &cell[open.0.end..marker.start];
        let is_spoken = SPEAKERS.contains(&open.1);
        if is_spoken || !between.trim().is_empty() {
            // One space on each side belongs to the markers.
            let start = open.0.end + usize::from(!open.0.is_empty() && between.starts_with(' '));
            let end = marker.start - usize::from(!marker.is_empty() && between.ends_with(' '));
            let closed = marker.end + usize::from(cell[marker.end..].starts_with(' '));
            turns.push(Turn {
                speaker: if is_spoken { open.1 } else { UNMARKED },
                text: start..end.max(start),
                whole: match (is_spoken, name) {
                    (true, "eos") => open.0.start..closed,
                    (true, _) => open.0.start..marker.start,
                    (false, _) => start..marker.start,
                },
            });
        }
        open = (marker, name);
    }
    turns
}

/// The text with each marker's bars taken out, as in `<user>`, and how many there were.
pub fn without_markers(text: &str) -> (String, usize) {
    let edits: Vec<_> = markers(text).map(|(at, name)| (at, format!("<{name}>"))).collect();
    let count = edits.len();
    (splice(text, edits), count)
}

pub fn starts_a_chat(cell: &str) -> bool {
    markers(cell).next().is_some_and(|(at, name)| SPEAKERS.contains(&name) && cell[..at.start].trim().is_empty())
}

pub fn read(cell: &str) -> Vec<Spoken> {
    turns(cell).into_iter().map(|turn| Spoken { speaker: turn.speaker.into(), text: cell[turn.text].into() }).collect()
}

pub fn write(cell: &str, texts: &[&Text]) -> String {
    let edited = std::iter::zip(turns(cell), texts).filter(|(_, text)| text.is_edited());
    let edits = edited.map(|(turn, text)| match text.removed {
        true => (turn.whole, String::new()),
        false => (turn.text, text.text.clone()),
    });
    splice(cell, edits.collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Role;
    use proptest::prelude::*;

    fn texts(cell: &str) -> Vec<Text> {
        read(cell).into_iter().map(|turn| Text::new("text".into(), Role::Prompt, turn.text)).collect()
    }

    #[test]
    fn one_turn_is_edited_and_another_removed() {
        let cell = "<|user|> Hi <|eos|> <|ai|> Hello <|eos|> <|user|> Bye <|eos|> <|eod|>";
        let mut texts = texts(cell);
        texts[1].original = Some(std::mem::replace(&mut texts[1].text, "Good day".into()));
        texts[2].removed = true;
        assert_eq!(
            write(cell, &texts.iter().collect::<Vec<_>>()),
            "<|user|> Hi <|eos|> <|ai|> Good day <|eos|> <|eod|>"
        );
    }

    #[test]
    fn text_outside_the_markers_is_shown() {
        assert_eq!(
            read("<|user|> Hi <|eos|> stray <|eod|>")[1],
            Spoken { speaker: UNMARKED.into(), text: "stray".into() }
        );
    }

    proptest! {
        #[test]
        fn removing_every_turn_leaves_none(cell in r"(<\|user\|>|<\|ai\|>|<\|eos\|>|<\|eod\|>| |é|\|>){0,12}") {
            let removed: Vec<Text> = texts(&cell).into_iter().map(|text| Text { removed: true, ..text }).collect();
            prop_assert_eq!(read(&write(&cell, &removed.iter().collect::<Vec<_>>())), []);
        }
    }
}
