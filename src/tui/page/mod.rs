//! The current item as it stands on screen: its focus, its current span and its panes.

mod compose;
mod digits;
mod footer;
mod heat;
mod load;
mod offer;
mod reveal;
mod suggested;
mod triage;

pub use compose::{is_for_marking, title};
pub use digits::Digit;
pub use footer::LONGEST_LABEL;
pub use suggested::{Guesser, Standing};

use super::app::Tone;
use super::pane::{Block, Pane};
use crate::dataset::Row;
use crate::error::{Error, Result};
use crate::model::{Item, Schema, Span, Text};
use crate::review::Earlier;
use crate::text::pattern::plain_number;
use crate::text::{ByteRange, Offsets};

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
    pub footer: footer::Footer,
}

impl Page {
    pub fn feature_position(&self) -> usize {
        self.features.iter().position(|(row, _)| *row == self.row).unwrap_or(0)
    }

    /// The note's number, for a feature of one.
    pub fn group_name(&self, schema: &Schema) -> Option<&str> {
        let column = schema.group.as_ref().filter(|_| !self.features.is_empty())?;
        Some(plain_number(&self.item.text(column)?.text))
    }

    /// Which of the item's texts has this name.
    fn position_of(&self, name: &str) -> Option<usize> {
        self.item.texts.iter().position(|text| &*text.name == name)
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
        let text = self.position_of(&span.within)?;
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

    /// Whether another pane's border runs along its right side.
    pub fn has_neighbour(&self, pane: &Pane) -> bool {
        self.panes.iter().any(|other| other.area.x == pane.area.right())
    }

    pub fn pane_of(&mut self, text: usize) -> Option<&mut Pane> {
        self.panes.iter_mut().find(|pane| pane.block(text).is_some())
    }
}
