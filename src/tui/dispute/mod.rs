//! The answers to one item, side by side. What they have in common is shown once, across all columns.

mod layout;
mod passage;

pub use layout::{Line, Sheet};

use std::sync::Arc;

use ratatui::layout::Rect;

use super::page::{Page, title};
use super::pane::{Block, Ink};
use super::team;
use crate::dataset::Row;
use crate::error::Result;
use crate::model::{Answer, Item, Role, Span};
use crate::review::Snapshot;
use crate::text::phrase::counted;
use passage::Passage;

/// An answer, and everyone who gave it.
pub struct Side {
    pub names: Vec<String>,
    pub answer: Answer,
    pub item: Item,
    /// The verdict and what goes with it.
    pub summary: String,
    /// Comments, tags and the spans that not everyone has.
    pub remarks: Vec<String>,
}

/// One text: a version for each side, or one for all.
pub struct Section {
    pub title: String,
    pub versions: Vec<Version>,
}

pub struct Version {
    pub block: Block,
    line_starts: Vec<usize>,
}

/// Where to start correcting an answer.
#[derive(Clone)]
pub enum Difference {
    Edit(Arc<str>),
    Spans,
}

pub struct Dispute {
    pub row: Row,
    /// Of the review, when the answers were read.
    pub version: i64,
    pub sides: Vec<Side>,
    pub seen: Vec<Answer>,
    pub sections: Vec<Section>,
    pub difference: Option<Difference>,
    /// How many disputes there are, this one too.
    pub left: usize,
    pub selected: usize,
    pub scroll: usize,
    pub sheet: Sheet,
}

impl Dispute {
    pub fn load(review: &Snapshot, page: &Page, area: Rect) -> Result<Self> {
        let mut dispute = Self {
            row: page.row,
            version: review.version(),
            sides: sides(review, page.row)?,
            seen: review.answers_to(page.row).into_iter().map(|(_, answer)| answer).collect(),
            sections: Vec::new(),
            difference: None,
            left: review.disputed_rows().len(),
            selected: 0,
            scroll: 0,
            sheet: Sheet::default(),
        };
        let mut texts = Vec::from_iter(0..page.item.texts.len());
        // A source is long, and seldom what the dispute is about.
        texts.sort_by_key(|&text| page.item.texts[text].role == Role::Source);
        texts.into_iter().for_each(|text| dispute.compare(review, page, text));
        dispute.lay_out(area);
        dispute.scroll_to(dispute.sheet.differences.first().copied().unwrap_or(0));
        Ok(dispute)
    }

    /// Adds the section for one of the item's texts.
    fn compare(&mut self, review: &Snapshot, page: &Page, position: usize) {
        let texts =
            Vec::from_iter(self.sides.iter().filter_map(|side| Some((&side.item, side.item.texts.get(position)?))));
        let Some(&(item, first)) = texts.first() else { return };
        let passages = Vec::from_iter(texts.iter().map(|(item, text)| Passage::new(item, text)));
        let lone = Vec::from_iter(passages.iter().map(|passage| passage.lone_spans(&passages)));
        let is_edited = texts.iter().any(|(_, text)| (&text.text, text.removed) != (&first.text, first.removed));
        let differs = is_edited || lone.iter().any(|spans| !spans.is_empty());
        // The heading has a feature's wording.
        let is_wording = review.schema().label_from.as_deref() == Some(&*first.column);
        let is_marked = item.spans.iter().any(|span| span.within == first.name);
        if !differs && !is_marked && (first.role == Role::Meta || first.text.trim().is_empty() || is_wording) {
            return;
        }
        let ink_of = |span: &Span| Ink::Span { colour: page.colour_of(&span.label), is_current: false };
        let version = |(passage, lone): (&Passage, &Vec<&Span>)| Version {
            block: Block { content: passage.content().into(), marks: passage.inks(lone, ink_of), ..Block::default() },
            line_starts: passage.line_starts(),
        };
        let versions = passages.iter().zip(&lone).take(if differs { texts.len() } else { 1 }).map(version).collect();
        self.sections.push(Section { title: title(first, review.schema()), versions });
        if differs && !matches!(self.difference, Some(Difference::Edit(_))) {
            self.difference = Some(if is_edited { Difference::Edit(first.name.clone()) } else { Difference::Spans });
        }
        let describe = |span: &&Span| match item.own_label.as_ref() == Some(&span.label) {
            true => format!("+ {}", span.quote),
            false => format!("+ {}: {}", span.label, span.quote),
        };
        let listed = Vec::from_iter(lone.iter().map(|spans| Vec::from_iter(spans.iter().map(describe))));
        self.sides.iter_mut().zip(listed).for_each(|(side, listed)| side.remarks.extend(listed));
    }

    /// What the answers differ in.
    pub fn subject(&self) -> String {
        let differ =
            |same: fn(&Item, &Item) -> bool| self.sides.windows(2).any(|pair| !same(&pair[0].item, &pair[1].item));
        let has_lone_spans = self
            .sections
            .iter()
            .flat_map(|section| &section.versions)
            .any(|version| version.block.marks.iter().any(|(_, ink)| matches!(ink, Ink::Span { .. })));
        let subjects = [
            differ(|a, b| a.verdict.status == b.verdict.status).then_some("verdicts"),
            differ(|a, b| a.class == b.class).then_some("classes"),
            matches!(self.difference, Some(Difference::Edit(_))).then_some("edits"),
            has_lone_spans.then_some("spans"),
        ];
        Vec::from_iter(subjects.into_iter().flatten()).join(", ")
    }
}

fn sides(review: &Snapshot, row: Row) -> Result<Vec<Side>> {
    let mut sides: Vec<Side> = Vec::new();
    for (name, answer) in review.answers_to(row) {
        let item = review.item_with(row, &answer)?;
        let is_same = |side: &&mut Side| side.item.verdict.status == item.verdict.status && side.item.reads_like(&item);
        match sides.iter_mut().find(is_same) {
            Some(side) => side.names.push(name.into()),
            None => {
                let summary = summary(review, &item);
                sides.push(Side { names: vec![name.into()], summary, answer, item, remarks: Vec::new() })
            }
        }
    }
    for (name, layer) in review.members() {
        let Some(side) = sides.iter_mut().find(|side| side.names.iter().any(|other| other == name)) else { continue };
        let author = if side.names.len() > 1 { format!("{name}: ") } else { String::new() };
        let settled = layer.answers(review.id(row)).and_then(|answers| answers.settlement.as_ref());
        let remarks = settled.map(|_| "settled it so".into()).into_iter().chain(team::remarks(review, layer, row));
        side.remarks.extend(remarks.map(|remark| format!("{author}{remark}")));
    }
    Ok(sides)
}

fn summary(review: &Snapshot, item: &Item) -> String {
    let parts = [
        Some(item.verdict.status.name().to_owned()),
        item.class.clone(),
        item.texts.iter().any(|text| text.is_edited()).then(|| "edited".into()),
        (review.schema().asks_spans || !item.spans.is_empty()).then(|| counted(item.spans.len(), "span")),
    ];
    Vec::from_iter(parts.into_iter().flatten()).join(", ")
}
