//! What DPO and KTO share: a prompt apart from the answers that are judged.

use super::conversation::{Conversation, openai_list};
use super::findings::{Finding, Findings};
use super::message::Message;
use super::reader::Reader;
use super::{Entry, write_line};
use crate::error::Result;
use crate::export::Options;
use crate::format::Value;
use crate::model::{Encoding, Role, Text};
use crate::review::Snapshot;

const AFTER_ANSWER: Finding = Finding::unfit("turn", "after the last answer");

pub struct Judged {
    pub reader: Reader,
    /// The input is in TRL's layout of plain strings, to which no chat template is applied. It stays so.
    as_strings: bool,
}

impl Judged {
    pub fn new(review: &Snapshot, options: &Options) -> Result<Self> {
        let fields = &review.schema().fields;
        let is_trl = |column: &str| ["prompt", "chosen", "rejected", "completion"].contains(&column);
        let as_strings = fields.iter().any(|field| field.role == Role::Prompt)
            && fields.iter().all(|field| field.encoding == Encoding::Plain && is_trl(&field.column))
            && !review.columns().any(|column| column == "history" || Text::SYSTEM_COLUMNS.contains(&column));
        Ok(Self { reader: Reader::new(review, options)?, as_strings })
    }

    /// The last answer among these texts, and all that leads up to it.
    pub fn read(&self, entry: &Entry, texts: &[&Text], findings: &mut Findings) -> Option<(Conversation, Message)> {
        let mut prompt = self.reader.read(entry, texts, findings)?.with_input_in_prompt();
        findings.add(&AFTER_ANSWER, prompt.cut_after_last_answer(), entry.row);
        let answer = prompt.messages.pop()?;
        Some((prompt, answer))
    }

    pub fn value(&self, messages: &[Message]) -> Value<'static> {
        match messages {
            [only] if self.as_strings => Value::Text(only.text.clone().into()),
            _ => openai_list(messages),
        }
    }

    pub fn write(
        &self,
        out: &mut Vec<u8>,
        prompt: &Conversation,
        rest: [(&'static str, Value<'static>); 2],
    ) -> Result<()> {
        write_line(out, [("prompt", self.value(&prompt.messages))].into_iter().chain(rest).chain(prompt.openai_tools()))
    }
}
