//! Finding a span's text in the rest of the dataset, and marking it there.

use regex::Regex;

use super::{Plan, Snapshot};
use crate::dataset::Row;
use crate::error::{Error, Result};
use crate::model::{Action, Item, Span, Status, Text};
use crate::progress::Progress;
use crate::text::phrase::counted;
use crate::text::words::is_mid_word;
use crate::text::{ByteRange, Offsets, pattern};

/// Bytes of text kept on each side of a hit.
const CONTEXT: usize = 160;

/// A stretch of text in its context.
#[derive(Clone, Debug)]
pub struct Excerpt {
    pub before: String,
    pub found: String,
    pub after: String,
}

impl Excerpt {
    pub(super) fn around(text: &str, bytes: &ByteRange) -> Self {
        Self {
            before: text[text.floor_char_boundary(bytes.start.saturating_sub(CONTEXT))..bytes.start].to_owned(),
            found: text[bytes.clone()].to_owned(),
            after: text[bytes.end..text.floor_char_boundary(bytes.end + CONTEXT)].to_owned(),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Hit {
    pub row: Row,
    pub span: Span,
    pub excerpt: Excerpt,
    /// It overlaps a span with the same label, as `cancer` does in `breast cancer`.
    pub overlaps: bool,
}

impl Snapshot {
    /// Every unmarked occurrence of a span's words, whole and in any case, in texts of the same role.
    /// For a feature, only that feature's items are searched, which keeps to the notes of its case.
    pub fn find_everywhere(&self, row: Row, span: &Span, progress: &Progress) -> Result<Vec<Hit>> {
        let item = self.readable_item(row)?;
        let words = span.quote.trim();
        let home = item
            .text(&span.within)
            .filter(|_| !words.is_empty())
            .ok_or_else(|| Error::new("this span covers no text to look for"))?;
        let regex =
            Regex::new(&pattern::for_words(words)).map_err(|_| Error::new("this span is too long to look for"))?;
        let is_feature = item.own_label.as_ref() == Some(&span.label);
        let case_of = |item: &Item| {
            Some(pattern::plain_number(&item.text(self.schema().label_within.as_ref()?)?.text).to_owned())
        };
        let rows = match self
            .schema()
            .label_from
            .as_ref()
            .and_then(|column| item.text(column))
            .filter(|text| is_feature && self.is_joined(text))
        {
            Some(feature) => self.rows_sharing(row, feature).into_iter().filter(|&row| self.is_in_share(row)).collect(),
            None => {
                let quoted = crate::query::quoted(words);
                self.select(
                    &self.query(&quoted).map_err(|error| error.pointing_into(&quoted))?,
                    &Status::ALL,
                    progress,
                )?
            }
        };
        self.map_items(&rows, progress, |row, other| {
            let is_comparable = other.unreadable.is_none()
                && (!is_feature || (other.own_label == item.own_label && case_of(&other) == case_of(&item)));
            let texts = other.with_role(home.role).filter(|text| is_comparable && text.column == home.column);
            texts.flat_map(|text| hits_in(row, &other, text, &regex, &span.label)).collect::<Vec<_>>()
        })
    }
}

fn hits_in(row: Row, item: &Item, text: &Text, regex: &Regex, label: &str) -> Vec<Hit> {
    let content = &text.text;
    let is_whole = |found: &ByteRange| !is_mid_word(content, found.start) && !is_mid_word(content, found.end);
    let mut found = regex.find_iter(content).map(|found| found.range()).filter(is_whole).peekable();
    let offsets = Offsets::new(if found.peek().is_some() { content } else { "" });
    let labelled = || item.spans.iter().filter(|span| span.within == text.name && span.label == label);
    let hit = |bytes: ByteRange| {
        let range = offsets.chars(&bytes);
        let span = Span::marked(text.name.clone(), &offsets, label.to_owned(), vec![range]);
        labelled().all(|other| !other.same_mark(&span)).then(|| Hit {
            row,
            excerpt: Excerpt::around(content, &bytes),
            overlaps: labelled().flat_map(|other| &other.ranges).any(|other| other.overlaps(range)),
            span,
        })
    };
    found.filter_map(hit).collect()
}

impl Snapshot {
    /// `hits` are in row order. One whose text has been edited since it was found is passed over.
    pub fn plan_marking(&self, from: Row, hits: Vec<Hit>, progress: &Progress) -> Result<Plan> {
        let mut rows: Vec<Row> = hits.iter().map(|hit| hit.row).collect();
        rows.dedup();
        self.plan(progress, move |now, progress| {
            let marked = now.map_items(&rows, progress, |row, item| {
                let own = hits[hits.partition_point(|hit| hit.row < row)..].iter().take_while(|hit| hit.row == row);
                let mut spans: Vec<Span> = Vec::new();
                for text in &item.texts {
                    let offsets = Offsets::new(&text.text);
                    spans.extend(
                        own.clone()
                            .map(|hit| &hit.span)
                            .filter(|span| span.within == text.name && span.problem(&offsets).is_none())
                            .cloned(),
                    );
                }
                now.span_change(row, &item, |_| false, &spans).map(|change| (spans.len(), change))
            })?;
            let spans = counted(marked.iter().map(|(spans, _)| spans).sum(), "span");
            let summary = format!("marked {spans} in {}", counted(marked.len(), "item"));
            Ok(Action {
                summary,
                focus: Some(now.id(from)),
                changes: marked.into_iter().map(|(_, change)| change).collect(),
            })
        })
    }
}
