//! NBME's `submission.csv`: each item's fragments, such as `200 250;300 400`.

use std::collections::BTreeSet;

use super::findings::{Finding, Findings, MISFITS_REFUSED};
use super::{Entry, Layout, nbme};
use crate::error::Result;
use crate::format::cell;
use crate::format::delimited::Dialect;
use crate::model::Text;
use crate::review::Snapshot;

const UNANSWERED: Finding = Finding::remark("item", "unanswered, which a submission shows as absent");
const EDITED: Finding = Finding::remark("item", "with offsets that count in an edited note");

pub struct Submission;

impl Submission {
    pub fn new(review: &Snapshot) -> Result<Self> {
        nbme::check_shape(review).map(|()| Self)
    }
}

impl Layout for Submission {
    fn opening(&self, out: &mut Vec<u8>) {
        out.extend(b"id,location\n");
    }

    fn write(&self, entry: &Entry, out: &mut Vec<u8>, findings: &mut Findings) -> Result<()> {
        let fragments: BTreeSet<_> =
            nbme::feature_spans(entry, findings).into_iter().flat_map(|span| span.ranges).collect();
        findings.add(&MISFITS_REFUSED, entry.misfits(), entry.row);
        findings.add(&UNANSWERED, entry.is_unanswered().into(), entry.row);
        findings.add(
            &EDITED,
            (entry.item.texts.iter().any(Text::is_edited) && !fragments.is_empty()).into(),
            entry.row,
        );
        Dialect::new(b',').write_row(out, [entry.id.as_str(), &cell::write_fragments(&Vec::from_iter(fragments))]);
        Ok(())
    }
}
