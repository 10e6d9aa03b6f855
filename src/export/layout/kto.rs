//! TRL's `prompt`, `completion` and `label`: accepted items are true, and rejected ones false.

use super::findings::{Finding, Findings};
use super::judged::Judged;
use super::reader::stated_label;
use super::{Entry, Layout};
use crate::error::Result;
use crate::format::Value;
use crate::model::Status;

const UNDECIDED: Finding = Finding::passed_over("neither accepted nor rejected");

pub struct Kto(pub Judged);

impl Layout for Kto {
    fn write(&self, entry: &Entry, out: &mut Vec<u8>, findings: &mut Findings) -> Result<()> {
        let label = match (entry.item.verdict.status, stated_label(entry)) {
            (Status::Rejected, _) => false,
            (_, Some(stated)) => stated,
            (Status::Accepted, None) => true,
            (Status::Pending | Status::Flagged, None) => {
                findings.add(&UNDECIDED, 1, entry.row);
                return Ok(());
            }
        };
        let Some((prompt, answer)) = self.0.read(entry, &self.0.reader.spoken(&entry.item), findings) else {
            return Ok(());
        };
        self.0.write(
            out,
            &prompt,
            [("completion", self.0.value(&[answer])), ("label", Value::Json(label.to_string().into()))],
        )
    }
}
