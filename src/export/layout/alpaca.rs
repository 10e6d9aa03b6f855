//! Alpaca's `instruction`, `input` and `output`: one exchange, in words alone.

use super::findings::{Finding, Findings};
use super::message::Speaker;
use super::reader::Reader;
use super::{Entry, Layout, write_line};
use crate::error::Result;
use crate::format::Value;

const SYSTEM: Finding = Finding::unfit("system turn", "before the prompt");
const LONGER: Finding = Finding::unfit("item", "with more turns than one prompt and its answer");
const NO_EXCHANGE: Finding =
    Finding::unusable("item", "not opening with a prompt and its answer", "use --format messages or sharegpt");

pub struct Alpaca(pub Reader);

impl Layout for Alpaca {
    fn write(&self, entry: &Entry, out: &mut Vec<u8>, findings: &mut Findings) -> Result<()> {
        let chat = self.0.example(entry, findings).and_then(|chat| chat.without_tools(entry, findings));
        let Some(chat) = chat else { return Ok(()) };
        let (system, said): (Vec<_>, Vec<_>) = chat.messages.iter().partition(|turn| turn.speaker == Speaker::System);
        findings.add(&SYSTEM, system.len(), entry.row);
        match said[..] {
            [prompt, answer, ..]
                if (prompt.speaker, answer.speaker) == (Speaker::User, Speaker::Assistant) && !answer.is_empty() =>
            {
                findings.add(&LONGER, (said.len() > 2).into(), entry.row);
                let members = [("instruction", &prompt.text), ("input", &chat.input), ("output", &answer.text)];
                write_line(out, members.map(|(name, text)| (name, Value::Text(text.into()))))
            }
            _ => {
                findings.add(&NO_EXCHANGE, 1, entry.row);
                Ok(())
            }
        }
    }
}
