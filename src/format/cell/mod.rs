//! What a single cell can hold besides plain text: chats, spans and weights.

mod locations;
mod markers;
mod messages;
mod printed;
mod python_list;
mod span_list;
mod tag_list;
mod weights;
mod word_pieces;

pub use locations::{read_fragments, read_locations, write_fragments, write_locations};
pub use markers::{UNMARKED, without_markers};
pub use messages::rewrite_message;
pub use printed::{as_json, is_list, opens_nested_list, python_as_json};
pub use span_list::{Earlier, read_span_list, rewrite_span_list, span_shape, write_span_list};
pub use tag_list::{tags_as_words, tags_in, with_tag_toggled};
pub use weights::{OFFSET_COLUMNS, TOKEN_COLUMNS, Weighted, Weights};

use crate::error::Result;
use crate::model::{Encoding, Role, Text};
use crate::text::CharRange;

/// A turn as a cell holds it.
#[derive(Debug, PartialEq, Eq)]
pub struct Spoken {
    pub speaker: String,
    pub text: String,
}

impl Spoken {
    pub fn role(&self) -> Role {
        match self.speaker.to_lowercase().as_str() {
            "assistant" | "ai" | "gpt" | "model" | "bot" | "chatgpt" | "function_call" => Role::Response,
            _ => Role::Prompt,
        }
    }
}

/// A span as a cell holds it. What it leaves out, the dataset supplies.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Stated {
    pub within: Option<String>,
    pub label: Option<String>,
    pub ranges: Vec<CharRange>,
    pub quote: Option<String>,
}

/// The cell's turns, or `None` if the encoding is not a chat.
pub fn read_turns(encoding: Encoding, cell: &str) -> Option<Result<Vec<Spoken>>> {
    match encoding {
        Encoding::Plain => None,
        Encoding::Markers => Some(Ok(markers::read(cell))),
        Encoding::Messages => Some(printed::read_as_json(cell, messages::read)),
    }
}

/// The cell after the reviewer's edits. `texts` are those read from it, in order.
pub fn write_texts(encoding: Encoding, cell: &str, texts: &[&Text]) -> Result<String> {
    match (encoding, texts) {
        (_, [only]) if only.turn.is_none() => Ok(only.text.clone()),
        (Encoding::Markers, _) => Ok(markers::write(cell, texts)),
        _ => printed::change_as_json(cell, |json| messages::write(json, texts)),
    }
}

/// Whether a cell is plainly in this encoding.
pub fn looks_like(encoding: Encoding, cell: &str) -> bool {
    match encoding {
        Encoding::Plain => true,
        Encoding::Markers => markers::starts_a_chat(cell),
        Encoding::Messages => {
            cell.starts_with(['[', '{'])
                && printed::read_as_json(cell, messages::read).is_ok_and(|turns| !turns.is_empty())
        }
    }
}
