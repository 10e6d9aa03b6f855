//! Token ids and labels for training an encoder on the pair (text, label).

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use serde::Serialize;
use serde_json::value::RawValue;
use tokenizers::{Encoding, Tokenizer};

use super::findings::{Finding, Findings, MISFITS_REFUSED};
use super::{Entry, Layout, windows};
use crate::error::{Error, Result};
use crate::format::json;
use crate::model::{Item, Role, Span, Text};
use crate::review::Snapshot;
use crate::text::CharRange;
use crate::text::phrase::{counted, number};

const DEFAULT_MAX_LENGTH: usize = 512;
const IGNORED: i8 = -1;

const TOO_LONG: Finding = Finding::refusal("span", "longer than a window", "raise --max-length, or shorten the span");
const NO_ROOM: Finding =
    Finding::refusal("text", "with no room left in a window", "raise --max-length, or lower --stride");
const NO_TOKEN: Finding =
    Finding::refusal("span", "covering only characters that the tokenizer drops", "remove them, or use --format spans");
const NO_TEXT: Finding = Finding::refusal("item", "with no text to label", "leave them out with --where");
const UNANSWERED: Finding = Finding::remark("item", "unanswered, with every label -1");

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TokenOptions {
    pub tokenizer: Option<PathBuf>,
    /// Of a whole sequence, with its label and special tokens.
    pub max_length: Option<usize>,
    /// How many tokens neighbouring windows share, at least.
    pub stride: Option<usize>,
}

pub struct Tokens {
    tokenizer: Tokenizer,
    max_length: usize,
    stride: Option<usize>,
    labels: Vec<String>,
    sequences: AtomicUsize,
    longest: AtomicUsize,
    windowed: AtomicUsize,
}

#[derive(Serialize)]
struct Sequence<'s> {
    id: &'s RawValue,
    #[serde(rename = "in")]
    within: &'s str,
    label: &'s str,
    window: usize,
    input_ids: Vec<u32>,
    token_type_ids: Vec<u32>,
    attention_mask: Vec<u32>,
    offsets: Vec<(usize, usize)>,
    labels: Vec<i8>,
}

impl Tokens {
    pub fn new(review: &Snapshot, options: &TokenOptions) -> Result<Self> {
        let path = options.tokenizer.as_ref().ok_or_else(|| {
            Error::usage("the tokens format needs a tokenizer")
                .hint("name your model's with --tokenizer tokenizer.json")
        })?;
        let labels = Vec::from_iter(review.labels().iter().map(|label| review.redacted(label).into_owned()));
        if labels.is_empty() && review.schema().label_from.is_none() {
            return Err(Error::new("the dataset has no labels to train on").hint("mark a span, or give --labels A,B"));
        }
        Ok(Self {
            tokenizer: load(path)?,
            max_length: options.max_length.unwrap_or(DEFAULT_MAX_LENGTH),
            stride: options.stride,
            labels,
            sequences: AtomicUsize::new(0),
            longest: AtomicUsize::new(0),
            windowed: AtomicUsize::new(0),
        })
    }

    /// The item's feature or else every label on offer, and any other that its spans have.
    fn labels_for<'a>(&'a self, item: &'a Item) -> Vec<&'a String> {
        let mut labels: Vec<&String> =
            item.own_label.as_ref().map_or_else(|| self.labels.iter().collect(), |own| vec![own]);
        for span in item.kept_spans() {
            labels.extend((!labels.contains(&&span.label)).then_some(&span.label));
        }
        labels
    }

    fn write_pair(
        &self,
        entry: &Entry,
        text: &Text,
        label: &str,
        out: &mut Vec<u8>,
        findings: &mut Findings,
    ) -> Result<()> {
        let encoding = self.tokenizer.encode_char_offsets((&text.text[..], label), true).map_err(|error| {
            Error::new(format!("item {} cannot be tokenized: {error}", entry.row + 1)).hint("check the tokenizer file")
        })?;
        let own = text_tokens(&encoding);
        let mut labels = vec![IGNORED; encoding.len()];
        if !entry.is_unanswered() {
            labels[own.clone()].fill(0);
        }
        let mut extents = Vec::new();
        for span in entry.item.kept_spans().filter(|span| span.within == text.name && span.label == label) {
            let covering = covering(span, &encoding.get_offsets()[own.clone()]);
            covering.iter().for_each(|token| labels[own.start + token] = 1);
            match covering.first().zip(covering.last()) {
                Some((&first, &last)) => extents.push(first..last + 1),
                None => findings.add(&NO_TOKEN, 1, entry.row),
            }
        }

        let room = self.max_length.saturating_sub(encoding.len() - own.len());
        let stride = self.stride.unwrap_or(room / 4);
        if encoding.len() > self.max_length && stride >= room {
            findings.add(&NO_ROOM, 1, entry.row);
            return Ok(());
        }
        findings.add(&TOO_LONG, extents.iter().filter(|extent| extent.len() > room).count(), entry.row);
        let windows = windows::cover(own.len(), room, stride, &extents);
        self.sequences.fetch_add(windows.len(), Relaxed);
        self.windowed.fetch_add((windows.len() > 1).into(), Relaxed);
        self.longest.fetch_max(encoding.len(), Relaxed);

        let id = RawValue::from_string(json::on_one_line(&entry.id.to_json()).into_owned()).map_err(json::invalid)?;
        for (window, part) in windows.into_iter().enumerate() {
            let parts = [0..own.start, own.start + part.start..own.start + part.end, own.end..encoding.len()];
            let sequence = Sequence {
                id: &id,
                within: &entry.item.exported_name(text),
                label,
                window,
                input_ids: picked(encoding.get_ids(), &parts),
                token_type_ids: picked(encoding.get_type_ids(), &parts),
                attention_mask: picked(encoding.get_attention_mask(), &parts),
                offsets: picked(encoding.get_offsets(), &parts),
                labels: picked(&labels, &parts),
            };
            serde_json::to_writer(&mut *out, &sequence).map_err(std::io::Error::from)?;
            out.push(b'\n');
        }
        Ok(())
    }
}

impl Layout for Tokens {
    fn write(&self, entry: &Entry, out: &mut Vec<u8>, findings: &mut Findings) -> Result<()> {
        let item = &entry.item;
        if let misfits @ 1.. = entry.misfits() {
            findings.add(&MISFITS_REFUSED, misfits, entry.row);
            return Ok(());
        }
        findings.add(&UNANSWERED, entry.is_unanswered().into(), entry.row);
        let roles = [Role::Text, Role::Response, Role::Prompt, Role::Source];
        let main = roles.into_iter().find(|&role| item.with_role(role).next().is_some());
        findings.add(&NO_TEXT, main.is_none().into(), entry.row);
        let is_marked = |text: &Text| item.spans.iter().any(|span| span.within == text.name);
        let labels = self.labels_for(item);
        for text in item.kept_texts().filter(|text| Some(text.role) == main || is_marked(text)) {
            labels.iter().try_for_each(|label| self.write_pair(entry, text, label, out, findings))?;
        }
        Ok(())
    }

    fn summary(&self) -> Vec<String> {
        let (sequences, longest) = (self.sequences.load(Relaxed), self.longest.load(Relaxed));
        let (sequences, longest) = (counted(sequences, "sequence"), counted(longest, "token"));
        vec![match self.windowed.load(Relaxed) {
            0 => format!("{sequences}; the longest has {longest}"),
            windowed => format!(
                "{sequences}; the longest had {longest} before {} went into windows of up to {}",
                counted(windowed, "pair"),
                number(self.max_length)
            ),
        }]
    }
}

/// Truncation saved in the file would cut spans off, and padding is the trainer's business.
fn load(path: &Path) -> Result<Tokenizer> {
    let bytes = std::fs::read(path).map_err(|error| Error::file("read", path, error))?;
    let invalid = |error: tokenizers::Error| {
        Error::new(format!("{} is not a tokenizer: {error}", path.display()))
            .hint("use the tokenizer.json from the model's folder, which save_pretrained writes")
    };
    let mut tokenizer = Tokenizer::from_bytes(bytes).map_err(invalid)?;
    tokenizer.with_padding(None).with_truncation(None).map_err(invalid)?;
    Ok(tokenizer)
}

/// Where the first text of the pair lies among the tokens.
fn text_tokens(encoding: &Encoding) -> Range<usize> {
    let sequences = encoding.get_sequence_ids();
    let is_text = |sequence: &Option<usize>| *sequence == Some(0);
    sequences.iter().position(is_text).unwrap_or(0)..sequences.iter().rposition(is_text).map_or(0, |last| last + 1)
}

/// The positions of the tokens that overlap a span.
fn covering(span: &Span, offsets: &[(usize, usize)]) -> Vec<usize> {
    let overlaps = |&token: &usize| span.ranges.iter().any(|range| range.overlaps(CharRange::from(offsets[token])));
    (0..offsets.len()).filter(overlaps).collect()
}

fn picked<T: Copy>(values: &[T], parts: &[Range<usize>]) -> Vec<T> {
    parts.iter().flat_map(|part| &values[part.clone()]).copied().collect()
}
