//! Names for a dataset's texts under which a file opens with no column flags.

use std::sync::Arc;

use super::Preset;
use crate::error::Result;
use crate::model::{Encoding, Field, Item, Role, Schema, Text};
use crate::text::phrase::same_name;

pub struct StandardNames {
    /// A column, and what the preset calls it.
    known: Vec<(Arc<str>, Arc<str>)>,
}

impl StandardNames {
    pub fn new(schema: &Schema) -> Result<Self> {
        let is_chat = |field: &&Field| field.encoding != Encoding::Plain;
        let with_role = |role| schema.fields.iter().find(|field| field.role == role && !is_chat(field));
        let chat = schema.fields.iter().find(is_chat);
        let single = Preset::load("spans")?;
        let preset = match [Role::Text, Role::Source, Role::Prompt, Role::Response].map(with_role) {
            [None, ..] if chat.is_some() => Preset::load("chat")?,
            [None, _, Some(_), Some(_)] => Preset::load("pairs")?,
            [None, Some(_), None, Some(_)] => Preset::load("summary")?,
            _ => {
                let main = schema.main_field().map(|field| (field.column.clone(), "text".into()));
                return Ok(Self { known: Vec::from_iter(main) });
            }
        };
        let known = preset.texts.iter().filter_map(|spec| {
            let field = if spec.encoding == Encoding::Plain { with_role(spec.role) } else { chat }?;
            let is_it = |name: &String| same_name(name, &field.column);
            // Beside a list of spans, a source called `text` would be taken for the only text.
            let is_kept = spec.columns.iter().any(is_it) && !single.column_names().any(is_it);
            Some((field.column.clone(), if is_kept { field.column.clone() } else { spec.columns.first()?[..].into() }))
        });
        Ok(Self { known: known.collect() })
    }

    /// The name of a column that the preset knows.
    pub fn of_column(&self, column: &str) -> Option<&Arc<str>> {
        self.known.iter().find(|(own, _)| &**own == column).map(|(_, name)| name)
    }

    pub fn of(&self, item: &Item, text: &Text) -> Arc<str> {
        let own = item.exported_name(text);
        let is_taken =
            self.known.iter().map(|(_, name)| &**name).chain(["id", "text", "spans"]).any(|name| name == &*own);
        match self.of_column(&text.column) {
            // What follows the column is a turn's number.
            Some(name) => format!("{name}{}", &own[text.column.len()..]).into(),
            None if is_taken => format!("other_{own}").into(),
            None => own,
        }
    }
}
