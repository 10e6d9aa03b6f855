//! What the checks and the evidence add to a page.

use super::Page;
use crate::checks::{self, Checker, Evidence, Sentence};
use crate::dataset::Row;
use crate::error::Result;
use crate::model::{Finding, Item, Role, Text};
use crate::review::Snapshot;
use crate::text::ByteRange;
use crate::text::phrase::number;
use crate::tui::pane::{Block, Ink};

#[derive(Default)]
pub struct Triage {
    pub findings: Vec<Finding>,
    pub evidence: Evidence,
    /// The sentence whose passage is highlighted.
    pub sentence: Option<usize>,
    /// The sentence itself is highlighted only once the reviewer steps.
    pub is_stepping: bool,
    /// The item that this one repeats, and its row unless it is in the test set.
    pub twin: Option<(Option<Row>, Item)>,
}

impl Triage {
    pub fn new(review: &Snapshot, checker: &Checker, row: Row, item: &Item) -> Result<Self> {
        let (findings, evidence) = (checker.findings(review, row, item), checks::evidence(item));
        let is_marked = |sentence: &Sentence| {
            findings
                .iter()
                .flat_map(|finding| &finding.marks)
                .any(|(name, bytes)| *name == sentence.text && sentence.bytes.contains(&bytes.start))
        };
        // The passage worth seeing first is the one behind a doubtful sentence.
        let with_passage = || evidence.sentences.iter().enumerate().filter(|(_, sentence)| sentence.passage.is_some());
        let sentence = with_passage()
            .find(|(_, sentence)| is_marked(sentence))
            .or(with_passage().next())
            .map(|(position, _)| position);
        let compared = findings.iter().find(|finding| finding.twin.or(finding.test_twin).is_some());
        let twin = match compared {
            Some(finding) => checker.twin(review, finding)?.map(|item| (finding.twin, item)),
            None => None,
        };
        Ok(Self { findings, evidence, sentence, is_stepping: false, twin })
    }

    pub fn current(&self) -> Option<&Sentence> {
        self.evidence.sentences.get(self.sentence?)
    }

    pub(super) fn marks(&self, text: &Text) -> Vec<(ByteRange, Ink)> {
        let passage = self
            .current()
            .and_then(|sentence| sentence.passage.as_ref())
            .map(|(name, bytes)| (name, bytes, Ink::Passage));
        let stepped =
            self.current().filter(|_| self.is_stepping).map(|sentence| (&sentence.text, &sentence.bytes, Ink::Passage));
        let unsupported = self.evidence.sentences.iter().filter(|sentence| sentence.is_unsupported);
        let unsupported = unsupported.map(|sentence| (&sentence.text, &sentence.bytes, Ink::Unsupported));
        // A finding about a whole passage is marked as gently as a sentence is.
        let found = self.findings.iter().flat_map(|finding| &finding.marks);
        let found =
            found.map(|(name, bytes)| (name, bytes, if bytes.len() > 60 { Ink::Unsupported } else { Ink::Finding }));
        let all = passage.into_iter().chain(stepped).chain(unsupported).chain(found);
        all.filter(|(name, ..)| **name == text.name).map(|(_, bytes, ink)| (bytes.clone(), ink)).collect()
    }
}

impl Page {
    /// How each text differs from its twin's.
    pub(super) fn twin_blocks(&self, review: &Snapshot) -> Vec<Block> {
        let Some((row, twin)) = &self.triage.twin else { return Vec::new() };
        let twin_name = row.map_or("the test set".into(), |row| format!("item {}", number(row as usize + 1)));
        let compared = self.item.kept_texts().filter(|text| !matches!(text.role, Role::Meta | Role::Source));
        let differing =
            compared.filter_map(|text| Some((text, twin.text(&text.name).filter(|other| other.text != text.text)?)));
        let block = |(text, other): (&Text, &Text)| Block {
            heading: Some(format!("{} against {twin_name}", super::title(text, review.schema()))),
            ..Block::diff(&other.text, &text.text)
        };
        differing.map(block).collect()
    }
}
