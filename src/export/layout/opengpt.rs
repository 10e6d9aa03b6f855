//! OpenGPT's prepared data: `text,raw_data_id`, with the turns between marker tokens.

use super::findings::{Finding, Findings};
use super::message::Speaker;
use super::reader::Reader;
use super::{Entry, Layout};
use crate::error::Result;
use crate::format::cell;
use crate::format::delimited::Dialect;

/// The format has no escape, so a marker in a text would end its turn or forge another.
const MARKERS: Finding = Finding::unfit("marker token", "inside a text");

pub struct OpenGpt(pub Reader);

impl Layout for OpenGpt {
    fn opening(&self, out: &mut Vec<u8>) {
        out.extend(b"text,raw_data_id\n");
    }

    fn write(&self, entry: &Entry, out: &mut Vec<u8>, findings: &mut Findings) -> Result<()> {
        let chat = self.0.example(entry, findings).and_then(|chat| chat.without_tools(entry, findings));
        let Some(chat) = chat else { return Ok(()) };
        let mut text = String::new();
        for message in chat.with_input_in_prompt().messages {
            let speaker = match message.speaker {
                Speaker::System => "system",
                Speaker::Assistant => "ai",
                Speaker::User | Speaker::Tool => "user",
            };
            let (said, markers) = cell::without_markers(&message.text);
            findings.add(&MARKERS, markers, entry.row);
            text += &format!("<|{speaker}|> {said} <|eos|> ");
        }
        Dialect::new(b',').write_row(out, [&(text + "<|eod|>"), entry.item.value("raw_data_id").unwrap_or("")]);
        Ok(())
    }
}
