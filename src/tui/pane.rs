//! A column of texts that scrolls as one.

use ratatui::layout::{Position, Rect};

use crate::text::ByteRange;
use crate::text::diff::{Diff, Interleaved};
use crate::text::layout::Layout;

/// Why some characters stand out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ink {
    Span {
        colour: usize,
        is_current: bool,
    },
    Suggestion {
        is_current: bool,
    },
    /// A span that the model did not predict.
    Missed {
        is_current: bool,
    },
    /// A span of another feature of the same note.
    OtherSpan,
    OtherSuggestion,
    Hit,
    /// What supports the current sentence.
    Passage,
    Unsupported,
    Finding,
    Added,
    Removed,
}

impl Ink {
    /// For one of the item's own spans or suggestions, whether the keys act on it.
    pub fn is_current(self) -> Option<bool> {
        match self {
            Self::Span { is_current, .. } | Self::Suggestion { is_current } | Self::Missed { is_current } => {
                Some(is_current)
            }
            _ => None,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Block {
    /// Which of the item's texts this is. `None` for an offer, or the line of short details.
    pub text: Option<usize>,
    /// It shows what a model offers.
    pub is_offer: bool,
    pub heading: Option<String>,
    pub content: String,
    pub layout: Layout,
    pub marks: Vec<(ByteRange, Ink)>,
    /// The hot tokens in order, each with its level.
    pub heat: Vec<(ByteRange, usize)>,
    /// The label of each span, at the byte where it starts.
    pub margin: Vec<(usize, String, Ink)>,
    /// The line of the pane on which the first row of text stands.
    pub top: usize,
}

impl Block {
    pub fn diff(old: &str, new: &str) -> Self {
        let Interleaved { text, removed, added } = Diff::new(old, new).interleaved();
        let marks = removed
            .into_iter()
            .map(|range| (range, Ink::Removed))
            .chain(added.into_iter().map(|range| (range, Ink::Added)));
        Self { content: text, marks: marks.collect(), ..Self::default() }
    }

    pub fn bottom(&self) -> usize {
        self.top + self.layout.rows().len()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Slot {
    Source,
    /// The first of two responses being compared.
    Rival,
    /// It has the footer.
    #[default]
    Main,
}

#[derive(Clone, Debug, Default)]
pub struct Pane {
    pub slot: Slot,
    /// With its border, title and footer.
    pub area: Rect,
    /// Where the text goes.
    pub text_area: Rect,
    pub blocks: Vec<Block>,
    pub scroll: usize,
}

impl Pane {
    pub fn lines(&self) -> usize {
        self.blocks.last().map_or(0, Block::bottom)
    }

    pub fn height(&self) -> usize {
        usize::from(self.text_area.height).max(1)
    }

    pub fn block(&self, text: usize) -> Option<&Block> {
        self.blocks.iter().find(|block| block.text == Some(text))
    }

    pub fn scroll_by(&mut self, lines: isize) {
        let furthest = self.lines().saturating_sub(self.height()).max(self.scroll);
        self.scroll = self.scroll.saturating_add_signed(lines).min(furthest);
    }

    pub fn shows(&self, line: usize) -> bool {
        (self.scroll..self.scroll + self.height()).contains(&line)
    }

    /// Scrolls no further than it takes to show a line, with `context` lines around it if it was hidden.
    pub fn reveal(&mut self, line: usize, context: usize) {
        let context = context.min(self.height() / 3);
        if line < self.scroll {
            self.scroll = line.saturating_sub(context);
        } else if !self.shows(line) {
            self.scroll = (line + context + 1).min(self.lines()).saturating_sub(self.height());
        }
    }

    /// The rows of a block that are on screen.
    pub fn visible_rows(&self, block: &Block) -> std::ops::Range<usize> {
        let row = |line: usize| line.clamp(block.top, block.bottom()) - block.top;
        row(self.scroll)..row(self.scroll + usize::from(self.text_area.height))
    }

    /// Where a byte of a block is drawn, if it is on screen.
    pub fn position(&self, block: &Block, at: usize) -> Option<Position> {
        let (row, column) = block.layout.position(&block.content, at);
        let place = || {
            Position::new(self.text_area.x + column as u16, self.text_area.y + (block.top + row - self.scroll) as u16)
        };
        self.visible_rows(block).contains(&row).then(place)
    }

    /// The line of the pane at a row of the screen, which may lie above or below it.
    pub fn line_at(&self, y: u16) -> usize {
        (self.scroll + usize::from(y)).saturating_sub(self.text_area.y.into())
    }

    /// The byte of a block nearest to a place on screen.
    pub fn offset(&self, block: &Block, place: Position) -> usize {
        let row = self.line_at(place.y).clamp(block.top, block.bottom() - 1) - block.top;
        block.layout.offset(&block.content, row, place.x.saturating_sub(self.text_area.x).into())
    }
}
