//! What a single cell can hold.

use curate::format::cell::{self, Weights};
use curate::format::json;
use curate::model::{Encoding, Role, Text, Turn};
use curate::text::Offsets;
use proptest::prelude::*;

use super::super::files::text;
use super::{damaged, explained, seeds};

proptest! {
    #[test]
    fn weights_are_refused_or_lie_in_the_text(list in damaged(seeds::WEIGHTS), text in damaged(&["né 🤒 rash"])) {
        for text in ["né 🤒 rash", &text] {
            let laid = explained(Weights::read("p", &list, |_| None).and_then(|weights| weights.on(text)));
            for token in laid.into_iter().flatten() {
                prop_assert!(token.value.is_finite() && Offsets::new(text).bytes(token.range).is_some());
            }
        }
    }

    #[test]
    fn locations_are_refused_or_read_back(list in damaged(seeds::LOCATIONS), quotes in damaged(seeds::LOCATIONS)) {
        for span in explained(cell::read_locations(&list, Some(&quotes))).into_iter().flat_map(|(spans, _)| spans) {
            prop_assert_eq!(cell::read_fragments(&cell::write_fragments(&span.ranges)), Ok(span.ranges));
        }
    }

    #[test]
    fn a_rewritten_turn_leaves_the_others(chat in damaged(seeds::CHATS), new in text()) {
        let encoding = if chat.starts_with(['[', '{']) { Encoding::Messages } else { Encoding::Markers };
        let Some(turns) = explained(cell::read_turns(encoding, &chat).unwrap()) else { return Ok(()) };
        let texts = turns.iter().enumerate().map(|(index, turn)| Text {
            turn: Some(Turn { index, speaker: turn.speaker.clone() }),
            ..Text::new("chat".into(), Role::Prompt, turn.text.clone())
        });
        let mut texts = Vec::from_iter(texts);
        let Some(first) = texts.first_mut() else { return Ok(()) };
        first.original = Some(std::mem::replace(&mut first.text, format!("a{new}{}z", turns[0].text)));
        let written = cell::write_texts(encoding, &chat, &Vec::from_iter(&texts)).unwrap();
        prop_assert_eq!(&cell::read_turns(encoding, &written).unwrap().unwrap()[1..], &turns[1..]);
    }

    #[test]
    fn a_toggled_tag_leaves_the_others(list in damaged(seeds::TAG_LISTS)) {
        let tags = |list: &str| Vec::from_iter(cell::tags_in(list).into_iter().map(|at| list[at].to_owned()));
        let toggled = cell::with_tag_toggled(&list, "new");
        prop_assert_eq!(tags(&toggled), [tags(&list), vec!["new".into()]].concat());
        prop_assert_eq!(json::elements(&toggled).is_ok(), json::elements(&list).is_ok());
    }
}
