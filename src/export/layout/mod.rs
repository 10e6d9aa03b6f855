//! Formats with a layout of their own, written item by item. Each is one file that implements [`Layout`].

mod alpaca;
mod chunks;
mod conversation;
mod dpo;
mod findings;
mod judged;
mod kto;
mod message;
mod messages;
mod nbme;
mod nbme_submission;
mod opengpt;
mod reader;
mod rendered;
mod sharegpt;
mod spans;
mod tokens;
mod tools;
mod windows;

use std::path::Path;

pub use chunks::admissions;
pub use findings::Unfit;
pub use rendered::Rendered;
pub use tokens::TokenOptions;

use super::companions::Companion;
use super::{Format, Request};
use crate::dataset::Row;
use crate::error::Result;
use crate::format::{Record, Value, json};
use crate::model::Item;
use crate::progress::Progress;
use crate::review::Snapshot;
use findings::Findings;
use judged::Judged;
use reader::Reader;

pub trait Layout: Sync {
    fn opening(&self, _out: &mut Vec<u8>) {}

    /// Appends one item, and tells `findings` whatever the format cannot hold or the user should hear.
    fn write(&self, entry: &Entry, out: &mut Vec<u8>, findings: &mut Findings) -> Result<()>;

    /// What stands between two written items. `None` is the start or the end of the file.
    fn between(&self, _: &Snapshot, _previous: Option<Row>, _next: Option<Row>) -> String {
        String::new()
    }

    /// Whether an item whose spans or joined texts could not be read may be handed to [`Self::write`].
    fn takes_faulty(&self, _item: &Item) -> bool {
        false
    }

    /// The other files that must go with this one.
    fn companions<'r>(
        &self,
        _: &'r Snapshot,
        _rows: &[Row],
        _out: Option<&Path>,
        _: &Progress,
    ) -> Result<Vec<Companion<'r>>> {
        Ok(Vec::new())
    }

    /// Lines for the report, once every item is written.
    fn summary(&self) -> Vec<String> {
        Vec::new()
    }
}

/// `None` for a format that is a plain table.
pub fn of(
    format: Format,
    review: &Snapshot,
    request: &Request,
    rows: &[Row],
    progress: &Progress,
) -> Result<Option<Box<dyn Layout>>> {
    Ok(Some(match format {
        Format::Csv | Format::Tsv | Format::Jsonl | Format::Json | Format::Parquet | Format::Xlsx => return Ok(None),
        Format::Messages => Box::new(messages::Messages(Reader::new(review, &request.options)?)),
        Format::Alpaca => Box::new(alpaca::Alpaca(Reader::new(review, &request.options)?)),
        Format::Sharegpt => Box::new(sharegpt::ShareGpt(Reader::new(review, &request.options)?)),
        Format::Opengpt => Box::new(opengpt::OpenGpt(Reader::new(review, &request.options)?)),
        Format::Dpo => Box::new(dpo::Dpo(Judged::new(review, &request.options)?)),
        Format::Kto => Box::new(kto::Kto(Judged::new(review, &request.options)?)),
        Format::Nbme => Box::new(nbme::Train::new(review)?),
        Format::NbmeSubmission => Box::new(nbme_submission::Submission::new(review)?),
        Format::Spans => Box::new(spans::Spans::new(review)?),
        Format::Brat => Box::new(tools::brat::Brat::new(review)?),
        Format::Conll => Box::new(tools::conll::Conll::new(review)?),
        Format::Doccano => Box::new(tools::doccano::Doccano::new(review)?),
        Format::LabelStudio => Box::new(tools::label_studio::LabelStudio::new(review)?),
        Format::Chunks => Box::new(chunks::Chunks::new(review, &request.options, rows, progress)?),
        Format::Tokens => Box::new(tokens::Tokens::new(review, &request.tokens)?),
    }))
}

pub struct Entry<'e> {
    pub review: &'e Snapshot,
    pub row: Row,
    /// As the file writes it, or else the item's number.
    pub id: Value<'e>,
    pub item: Item,
    /// The row as the file has it, with no edit or redaction.
    pub record: &'e Record<'e>,
}

impl Entry<'_> {
    /// Finding spans is the job and nobody has looked, so having none does not mean that there are none.
    fn is_unanswered(&self) -> bool {
        self.review.schema().asks_spans && !self.item.spans_answered
    }

    /// How many spans do not fit their text or their quote.
    fn misfits(&self) -> usize {
        self.item.count_spans(|span, text| span.problem(text).is_some())
    }
}

/// Appends one object of JSON Lines.
fn write_line<'v>(out: &mut Vec<u8>, members: impl IntoIterator<Item = (impl AsRef<str>, Value<'v>)>) -> Result<()> {
    let members = Vec::from_iter(members);
    json::write_object(out, members.iter().map(|(name, value)| (name.as_ref(), value)))?;
    out.push(b'\n');
    Ok(())
}
