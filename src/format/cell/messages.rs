//! Chats written as a JSON list: OpenAI's `{role, content}` and ShareGPT's `{from, value}`.

use super::Spoken;
use crate::error::{Error, Result};
use crate::format::{Cell, Record, Value, json};
use crate::model::Text;
use crate::text::diff::Diff;
use crate::text::{ByteRange, range_in, splice};

/// A message as one text, put together from its content parts and tool calls.
struct Message<'m> {
    record: Record<'m>,
    speaker: String,
    text: String,
    pieces: Vec<Piece<'m>>,
}

/// A JSON value that is shown, and where it is in the message's bytes and in its text.
struct Piece<'m> {
    written: ByteRange,
    shown: ByteRange,
    value: Value<'m>,
}

impl<'m> Message<'m> {
    fn read(raw: &'m str) -> Result<Self> {
        let record = json::object(raw)?;
        let speaker = ["role", "from", "speaker"].iter().find_map(|key| record.text(key));
        let speaker = speaker.ok_or_else(|| Error::new("a turn has no \"role\" or \"from\""))?.to_owned();
        let mut message = Self { record: record.clone(), speaker, text: String::new(), pieces: Vec::new() };
        match ["content", "value", "text"].iter().find_map(|key| record.cell(key)) {
            Some(content) if raw[content.at.clone()].starts_with('[') => {
                for part in json::elements(&raw[content.at.clone()])? {
                    let part = json::object(part)?;
                    match part.cell("text") {
                        Some(text) => message.add("\n\n", &part, text),
                        None => message.glue("\n\n", &format!("[{}]", part.text("type").unwrap_or(""))),
                    }
                }
            }
            Some(content) if !content.value.as_str().is_empty() => message.add("", &record, content),
            _ => {}
        }
        let written = |name| record.cell(name).map(|cell| &raw[cell.at.clone()]).filter(|written| *written != "null");
        let calls = written("tool_calls").map(json::elements).transpose()?.unwrap_or_default();
        for call in calls.into_iter().chain(written("function_call")) {
            let outer = json::object(call)?;
            let function =
                outer.cell("function").map_or(Ok(outer.clone()), |inner| json::object(&call[inner.at.clone()]))?;
            if let (Some(name), Some(arguments)) = (function.cell("name"), function.cell("arguments")) {
                message.add("\n", &function, name);
                message.add("(", &function, arguments);
                message.glue("", ")");
            }
        }
        Ok(message)
    }

    fn glue(&mut self, separator: &str, text: &str) {
        self.text += if self.text.is_empty() { "" } else { separator };
        self.text += text;
    }

    fn add(&mut self, separator: &str, parent: &Record<'m>, cell: &Cell<'m>) {
        self.glue(separator, cell.value.as_str());
        let written = range_in(self.record.raw, &parent.raw[cell.at.clone()]);
        let shown = self.text.len() - cell.value.as_str().len()..self.text.len();
        self.pieces.push(Piece { written, shown, value: cell.value.clone() });
    }

    /// Gives each piece what now stands between the separators that were around it.
    fn with_text(&self, new: &str) -> String {
        if self.pieces.is_empty() {
            let key = if self.record.cell("from").is_some() { "value" } else { "content" };
            return json::rewrite(&self.record, &[(key.into(), Value::Text(new.into()))]);
        }
        let diff = Diff::new(&self.text, new);
        let follow = |glue: ByteRange| Some(glue).filter(|glue| !glue.is_empty()).and_then(|glue| diff.follow(&glue));
        let mut start = follow(0..self.pieces[0].shown.start).map_or(0, |glue| glue.end);
        let mut edits = Vec::new();
        for (position, piece) in self.pieces.iter().enumerate() {
            let next = self.pieces.get(position + 1).map_or(self.text.len(), |next| next.shown.start);
            let glue = follow(piece.shown.end..next).filter(|glue| glue.start >= start).unwrap_or(new.len()..new.len());
            let content = &new[start..glue.start];
            if content != piece.value.as_str() {
                edits.push((piece.written.clone(), piece.value.replaced(content.into()).to_json().into_owned()));
            }
            start = glue.end;
        }
        splice(self.record.raw, edits)
    }
}

/// A list of turns, or one turn alone, as in ShareGPT's preference rows.
fn each_message(cell: &str) -> Result<Vec<&str>> {
    if cell.starts_with('{') { Ok(vec![cell]) } else { json::elements(cell) }
}

pub fn read(cell: &str) -> Result<Vec<Spoken>> {
    let messages = each_message(cell)?.into_iter().map(Message::read);
    messages.map(|message| message.map(|Message { speaker, text, .. }| Spoken { speaker, text })).collect()
}

/// One turn's JSON, made to show this text.
pub fn rewrite_message(raw: &str, text: &str) -> Result<String> {
    Message::read(raw).map(|message| if message.text == text { raw.into() } else { message.with_text(text) })
}

pub fn write(cell: &str, texts: &[&Text]) -> Result<String> {
    let kept = std::iter::zip(each_message(cell)?, texts).filter(|(_, text)| !text.removed);
    let written = kept
        .map(|(raw, text)| Ok(if text.is_edited() { Message::read(raw)?.with_text(&text.text) } else { raw.into() }));
    let written: Vec<String> = written.collect::<Result<_>>()?;
    Ok(if cell.starts_with('{') { written.concat() } else { json::with_elements(cell, &written) })
}

#[cfg(test)]
mod tests {
    use super::*;

    const CALL: &str = r#"{"role":"assistant","content":null,"tool_calls":[{"id":"c","function":{"name":"dose","arguments":"{\"mg\": 5}"}}]}"#;

    #[test]
    fn a_tool_call_reads_and_edits_as_a_call() {
        let message = Message::read(CALL).unwrap();
        assert_eq!(message.text, r#"dose({"mg": 5})"#);
        assert_eq!(message.with_text(r#"dose({"mg": 10})"#), CALL.replace('5', "10"));
    }

    #[test]
    fn an_edit_goes_to_the_part_it_was_made_in() {
        let raw = r#"{"role":"user","content":[{"type":"text","text":"See"},{"type":"image_url"},{"type":"text","text":"Why?"}]}"#;
        let message = Message::read(raw).unwrap();
        assert_eq!(message.text, "See\n\n[image_url]\n\nWhy?");
        assert_eq!(message.with_text("See\n\n[image_url]\n\nWhy so?"), raw.replace("Why?", "Why so?"));
    }
}
