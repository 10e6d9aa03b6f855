//! The current item as it stands on screen: its focus, its current span and its panes.

mod compose;
mod heat;
mod offer;
mod suggested;
mod triage;

pub use compose::title;
pub use suggested::{Guesser, Standing};

use super::app::Tone;
use super::footer::Footer;
use super::pane::{Block, Ink, Pane};
use crate::checks::Checker;
use crate::dataset::Row;
use crate::error::{Error, Result};
use crate::model::{Item, Role, Schema, Span, Text};
use crate::review::{Earlier, Snapshot};
use crate::text::pattern::plain_number;
use crate::text::{ByteRange, Offsets};

/// A group with more members than this is not a note with its features.
const MOST_FEATURES: usize = 200;

/// What a digit key stands for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Digit {
    Label(String),
    Class(String),
    Feature(Row),
}

impl Digit {
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Label(name) | Self::Class(name) => Some(name),
            Self::Feature(_) => None,
        }
    }
}

#[derive(Default)]
pub struct Page {
    pub row: Row,
    pub key: u64,
    /// Of the review, when the item was read.
    pub version: i64,
    /// Its spans, with its suggestions among them, are in reading order.
    pub item: Item,
    /// Every feature of the same note, this one too. Empty in other kinds of dataset.
    pub features: Vec<(Row, Item)>,
    pub earlier: Option<Earlier>,
    pub problems: Vec<String>,
    /// What the others said, once it may be told.
    pub team_notes: Vec<(Tone, String)>,
    pub triage: triage::Triage,
    heat: Option<heat::Heat>,
    pub hides_heat: bool,
    pub suggested: suggested::Suggested,
    pub labels: Vec<String>,
    pub digits: Vec<Digit>,
    /// Which of the item's texts the keys act on.
    pub focus: usize,
    /// Which of the item's spans the keys act on.
    pub span: Option<usize>,
    /// Where the text cursor was last left: a text and a byte in it.
    pub caret: Option<(usize, usize)>,
    pub shows_diff: bool,
    /// Which of the item's candidates is on screen, and the newest that is waiting.
    pub candidate: Option<usize>,
    waiting_candidate: Option<usize>,
    pub hides_offer_diff: bool,
    revealed_offer: Option<(Option<usize>, usize, usize)>,
    /// The query whose hits were last brought into sight.
    pub revealed_for: Option<String>,
    pub panes: Vec<Pane>,
    pub footer: Footer,
}

impl Page {
    /// Carries over from `old` whatever still applies, so that the screen does not jump.
    pub fn load(
        review: &Snapshot,
        checker: Option<&Checker>,
        guesser: &Guesser,
        row: Row,
        mut old: Option<Self>,
    ) -> Result<Self> {
        let mut item = review.item(row)?;
        let triage = checker.map(|checker| triage::Triage::new(review, checker, row, &item)).transpose()?;
        let (problems, triage) = (item.all_problems(), triage.unwrap_or_default());
        let mut suggested = suggested::Suggested::following(old.as_mut(), row, guesser);
        suggested.compared =
            review.prediction(row).filter(|_| review.has_gold(&item)).map(|_| review.predicted(row, &item));
        suggested.lay_over(review, row, &mut item);
        let position = |span: &Span| item.texts.iter().position(|text| text.name == span.within);
        item.spans
            .sort_by_cached_key(|span| (position(span), span.extent().start, std::cmp::Reverse(span.extent().end)));
        let members = if review.schema().label_from.is_some() { review.group_members(row) } else { Vec::new() };
        let members = if members.len() > MOST_FEATURES { vec![row] } else { members };
        let mut features: Vec<_> =
            members.into_iter().map(|row| Ok((row, review.item(row)?))).collect::<Result<_>>()?;
        features.iter_mut().for_each(|(row, feature)| suggested.lay_over(review, *row, feature));
        let first_to_judge = item.spans.iter().position(|span| span.recheck || suggested.has(row, span));
        let mut page = Self {
            row,
            key: review.index.keys[row as usize],
            version: review.version(),
            features,
            earlier: review.earlier(row),
            heat: heat::Heat::of(&review.dataset, &item),
            hides_heat: old.as_ref().is_some_and(|old| old.hides_heat),
            problems,
            team_notes: super::team::notes(review, row),
            triage,
            suggested,
            labels: review.labels(),
            candidate: review.waiting_candidate(row),
            waiting_candidate: review.waiting_candidate(row),
            hides_offer_diff: old.as_ref().is_some_and(|old| old.hides_offer_diff),
            focus: first_focus(&item),
            span: first_to_judge.or((!item.spans.is_empty()).then_some(0)),
            item,
            ..Self::default()
        };
        page.digits = page.digits(review);
        match old {
            Some(old) if old.key == page.key && old.item.texts.len() == page.item.texts.len() => {
                let same_span =
                    old.current_span().and_then(|span| page.item.spans.iter().position(|other| other == span));
                let nearby_span = old.span.zip(page.item.spans.len().checked_sub(1)).map(|(span, last)| span.min(last));
                let new_recheck =
                    page.item.spans.iter().position(|span| span.recheck && !old.item.spans.contains(span));
                page.span = new_recheck.or(same_span).or(nearby_span).or(page.span);
                page.caret = old.caret.filter(|&(text, _)| old.item.texts[text].text == page.item.texts[text].text);
                (page.revealed_for, page.revealed_offer) = (old.revealed_for, old.revealed_offer);
                if old.item.texts == page.item.texts && old.triage.sentence.is_some() {
                    (page.triage.sentence, page.triage.is_stepping) = (old.triage.sentence, old.triage.is_stepping);
                }
                if page.waiting_candidate == old.waiting_candidate {
                    page.candidate = old.candidate;
                }
                (page.focus, page.shows_diff, page.panes) =
                    (old.focus, old.shows_diff && page.item.is_edited(), old.panes);
            }
            Some(old) => page.panes = old.panes.into_iter().filter(|pane| page.has_same_text(pane)).collect(),
            None => {}
        }
        Ok(page)
    }

    /// The dataset's main question has the first digits.
    fn digits(&self, review: &Snapshot) -> Vec<Digit> {
        let mut digits: Vec<Digit> = self.features.iter().map(|(row, _)| Digit::Feature(*row)).collect();
        let labels = self.labels.iter().cloned().map(Digit::Label);
        let classes = review.classes().into_iter().filter(|_| review.schema().risk.is_none()).map(Digit::Class);
        digits.extend::<Vec<_>>(if review.schema().asks_spans {
            labels.chain(classes).collect()
        } else {
            classes.chain(labels).collect()
        });
        digits.truncate(9);
        digits
    }

    /// A source or note shared with the last item stays scrolled to where it was.
    fn has_same_text(&self, pane: &Pane) -> bool {
        let first = pane.blocks.first().and_then(|block| Some((block, self.item.texts.get(block.text?)?)));
        first.is_some_and(|(block, text)| matches!(text.role, Role::Source | Role::Text) && block.content == text.text)
    }

    pub fn feature_position(&self) -> usize {
        self.features.iter().position(|(row, _)| *row == self.row).unwrap_or(0)
    }

    /// The note's number, for a feature of one.
    pub fn group_name(&self, schema: &Schema) -> Option<&str> {
        let column = schema.group.as_ref().filter(|_| !self.features.is_empty())?;
        Some(plain_number(&self.item.text(column)?.text))
    }

    pub fn focused(&self) -> &Text {
        &self.item.texts[self.focus]
    }

    /// The focused text, if the reviewer can change or mark it.
    pub fn workable(&self) -> Result<&Text> {
        match self.focused() {
            _ if self.item.unreadable.is_some() => {
                Err(Error::new("this row cannot be read").hint("reject it, or correct the file and reopen it"))
            }
            text if text.removed => Err(Error::new("this turn is removed").hint("D puts it back")),
            text => Ok(text),
        }
    }

    pub fn current_span(&self) -> Option<&Span> {
        self.item.spans.get(self.span?)
    }

    /// The text that a span lies in and its fragments there, if it fits.
    pub fn locate(&self, span: &Span) -> Option<(usize, Vec<ByteRange>)> {
        let text = self.item.texts.iter().position(|text| text.name == span.within)?;
        let offsets = Offsets::new(&self.item.texts[text].text);
        Some((text, span.ranges.iter().map(|&range| offsets.bytes(range)).collect::<Option<_>>()?))
    }

    pub fn colour_of(&self, label: &str) -> usize {
        let own = usize::from(self.item.own_label.is_some());
        self.labels.iter().position(|known| known == label).map_or(0, |position| position + own)
    }

    pub fn blocks(&self) -> impl Iterator<Item = (&Pane, &Block)> {
        self.panes.iter().flat_map(|pane| pane.blocks.iter().map(move |block| (pane, block)))
    }

    pub fn block(&self, text: usize) -> Option<(&Pane, &Block)> {
        self.blocks().find(|(_, block)| block.text == Some(text))
    }

    pub fn pane_of(&mut self, text: usize) -> Option<&mut Pane> {
        self.panes.iter_mut().find(|pane| pane.block(text).is_some())
    }

    pub fn reveal(&mut self, text: usize, at: usize) {
        let line = self.block(text).map(|(_, block)| block.top + block.layout.row_of(at));
        if let Some((line, pane)) = line.zip(self.pane_of(text)) {
            pane.reveal(line, 2);
        }
    }

    pub fn reveal_span(&mut self) {
        if let Some((text, fragments)) = self.current_span().and_then(|span| self.locate(span)) {
            fragments.iter().rev().for_each(|fragment| self.reveal(text, fragment.start));
        }
    }

    /// On arrival: the evidence, a feature's first span, or the first thing that the filter found in each pane.
    pub fn reveal_what_matters(&mut self) {
        if !self.features.is_empty() {
            self.reveal_span();
        }
        self.reveal_passage();
        let first_hit =
            |block: &Block| Some((block.text?, block.marks.iter().find(|(_, ink)| *ink == Ink::Hit)?.0.start));
        let hits: Vec<(usize, usize)> =
            self.panes.iter().filter_map(|pane| pane.blocks.iter().find_map(first_hit)).collect();
        hits.into_iter().for_each(|(text, at)| self.reveal(text, at));
    }
}

fn first_focus(item: &Item) -> usize {
    let with_role = |role| item.texts.iter().position(|text| text.role == role && !text.removed);
    [Role::Response, Role::Text, Role::Prompt].into_iter().find_map(with_role).unwrap_or(0)
}
