//! OpenAI's chat format, which TRL also reads: JSON Lines of `messages`, and `tools` where there are any.

use super::conversation::openai_list;
use super::findings::Findings;
use super::reader::Reader;
use super::{Entry, Layout, write_line};
use crate::error::Result;
use crate::format::Value;

pub struct Messages(pub Reader);

impl Layout for Messages {
    fn write(&self, entry: &Entry, out: &mut Vec<u8>, findings: &mut Findings) -> Result<()> {
        let Some(chat) = self.0.example(entry, findings).map(|chat| chat.with_input_in_prompt()) else { return Ok(()) };
        let mut members = vec![("messages", openai_list(&chat.messages))];
        members.extend(chat.openai_tools());
        let parallel = entry.item.value("parallel_tool_calls").filter(|value| ["true", "false"].contains(value));
        members.extend(parallel.map(|value| ("parallel_tool_calls", Value::Json(value.into()))));
        write_line(out, members)
    }
}
