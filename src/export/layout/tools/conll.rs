//! CoNLL columns, in the input's own style or else IOB2 with tabs.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;

use super::{Marked, main_text};
use crate::dataset::Row;
use crate::error::Result;
use crate::export::Format;
use crate::export::layout::findings::{Finding, Findings};
use crate::export::layout::{Entry, Layout};
use crate::format::tools::Tool;
use crate::format::tools::conll::{DOCUMENT_START, Sentence, Style};
use crate::review::Snapshot;
use crate::text::diff::Diff;
use crate::text::range_in;
use crate::text::{ByteRange, tokens};

const UNANSWERED: Finding =
    Finding::unusable("item", "unanswered, where O would mean that nothing is there", "accept or mark them");
const NO_TOKENS: Finding =
    Finding::unusable("item", "with no text, or with -DOCSTART- in it", "correct or reject them");
const OVERLAPS: Finding = Finding::unfit("span", "overlapping one at least as long, or covering only space");
const RESPACED: Finding = Finding::remark("item", "that will read back with one space between tokens");

pub struct Conll {
    text: Arc<str>,
    style: Style,
    is_input: bool,
}

impl Conll {
    pub fn new(review: &Snapshot) -> Result<Self> {
        let own = match review.dataset.table.tool() {
            Some(Tool::Conll(style)) => Some(*style),
            _ => None,
        };
        Ok(Self { text: main_text(review, Format::Conll)?, style: own.unwrap_or_default(), is_input: own.is_some() })
    }

    fn tags(&self, marked: &Marked, tokens: &[ByteRange], findings: &mut Findings) -> Vec<String> {
        let covered = |range| marked.text.bytes(range).map_or(0..0, |bytes| tokens::covered(tokens, &bytes));
        let stated: BTreeSet<_> = marked.spans.iter().map(|span| (span.ranges[0], &*span.label)).collect();
        let mut spans: Vec<(Range<usize>, &str)> = stated.into_iter().map(|(at, label)| (covered(at), label)).collect();
        spans.sort_by_key(|(range, _)| std::cmp::Reverse(range.len()));
        let mut owners: Vec<Option<&(Range<usize>, &str)>> = vec![None; tokens.len()];
        for span in &spans {
            match !span.0.is_empty() && owners[span.0.clone()].iter().all(Option::is_none) {
                true => owners[span.0.clone()].fill(Some(span)),
                false => findings.add(&OVERLAPS, 1, marked.entry.row),
            }
        }
        let tag = |at: usize| {
            let Some((range, label)) = owners[at] else { return "O".to_owned() };
            let follows_same =
                at.checked_sub(1).and_then(|before| owners[before]).is_some_and(|(_, other)| other == label);
            format!("{}-{label}", self.style.scheme.prefix(at == range.start, at + 1 == range.end, follows_same))
        };
        (0..tokens.len()).map(tag).collect()
    }
}

/// The sentence's own tokens that an edit left alone, each with its other columns.
fn surviving<'s>(sentence: &'s Sentence, marked: &Marked) -> Vec<(ByteRange, &'s [&'s str])> {
    let (text, mut start) = (marked.text.text(), 0);
    let diff = Diff::new(marked.as_in_file, text);
    let is_edge = |beside: Option<char>| beside.is_none_or(|c| !c.is_alphanumeric());
    let mut found = Vec::new();
    for token in &sentence.tokens {
        let now = diff.follow(&(start..start + token.word.len())).filter(|now| {
            text[now.clone()] == *token.word
                && is_edge(text[..now.start].chars().next_back())
                && is_edge(text[now.end..].chars().next())
        });
        found.extend(now.map(|now| (now, &token.middle[..])));
        start += token.word.len() + 1;
    }
    found
}

impl Layout for Conll {
    fn write(&self, entry: &Entry, out: &mut Vec<u8>, findings: &mut Findings) -> Result<()> {
        let mut marked = Marked::new(entry, &self.text, findings);
        let original = marked.original().filter(|_| self.is_input);
        let sentence = original.and_then(|original| Sentence::read(&original.body).ok()).unwrap_or_default();
        let stated = sentence.spans();
        if let Some(original) = original
            && marked.redacted(&original.body) == original.body
            && marked.is_as_stated(&Vec::from_iter(stated.iter().map(|(_, span)| span)))
        {
            out.extend([&*original.body, &original.after].concat().bytes());
            return Ok(());
        }
        findings.add(&UNANSWERED, usize::from(entry.is_unanswered()), entry.row);
        marked.drop_misfits(findings);
        marked.split_fragments(findings);
        marked.join_label_words(findings);
        let text = marked.text.text();
        let own = surviving(&sentence, &marked);
        let trimmed = |bytes: ByteRange| range_in(text, text[bytes].trim());
        let edges = marked.spans.iter().filter_map(|span| marked.text.bytes(span.ranges[0])).map(trimmed);
        let tokens = tokens::cut(tokens::around(text, own.iter().map(|(range, _)| range.clone())), edges);
        let words: Vec<&str> = tokens.iter().map(|token| &text[token.clone()]).collect();
        let is_unusable = words.is_empty() || words.iter().any(|word| word.starts_with(DOCUMENT_START));
        findings.add(&NO_TOKENS, usize::from(is_unusable), entry.row);
        findings.add(&RESPACED, usize::from(words.join(" ") != text), entry.row);

        // A comment may repeat the text as it was.
        sentence
            .comments
            .iter()
            .filter(|_| !marked.is_edited())
            .for_each(|line| out.extend(marked.redacted(line).bytes()));
        let (own, unknown) = (HashMap::from_iter(own), vec!["_"; self.style.middle_columns]);
        for ((token, word), tag) in tokens.iter().zip(words).zip(self.tags(&marked, &tokens, findings)) {
            let columns = [&[word], own.get(token).copied().unwrap_or(&unknown), &[&tag]].concat();
            out.extend(
                (Vec::from_iter(columns.iter().map(|column| marked.redacted(column))).join(self.style.separator)
                    + self.style.line_end)
                    .bytes(),
            );
        }
        out.extend(original.map_or(self.style.line_end, |original| &original.after).bytes());
        Ok(())
    }

    /// A document keeps its `-DOCSTART-` line even if its first sentence is left out.
    fn between(&self, review: &Snapshot, previous: Option<Row>, next: Option<Row>) -> String {
        let Some(next) = next.filter(|_| self.is_input) else { return String::new() };
        let original = |row| review.dataset.table.original(row);
        let mut passed = (previous.map_or(0, |row| row + 1)..=next).rev().filter_map(original);
        let heading = passed.find(|passed| !passed.before.is_empty()).map_or("", |passed| &passed.before);
        // The file's last sentence may have no blank line after it.
        let is_open = previous.and_then(original).is_some_and(|last| last.after.is_empty() && original(next).is_none());
        self.style.line_end.repeat(if is_open { 2 } else { 0 }) + &review.redacted(heading)
    }
}
