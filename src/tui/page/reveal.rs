//! Scrolling the panes to what the reviewer should see.

use super::Page;
use crate::tui::pane::{Block, Ink, Slot};

impl Page {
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

    /// Puts the current sentence's passage in sight, near the top if that takes scrolling.
    pub fn reveal_passage(&mut self) {
        let Some((name, bytes)) = self.triage.current().and_then(|sentence| sentence.passage.clone()) else { return };
        let Some(text) = self.position_of(&name) else { return };
        let Some(pane) = self.pane_of(text).filter(|pane| pane.slot == Slot::Source) else { return };
        let Some(block) = pane.block(text) else { return };
        let [first, last] = [bytes.start, bytes.end.saturating_sub(1)].map(|at| block.top + block.layout.row_of(at));
        if !pane.shows(first) || !pane.shows(last) {
            pane.scroll = first.saturating_sub(pane.height() / 5).min(pane.lines().saturating_sub(pane.height()));
        }
    }

    /// Shows as much of the offer as fits, from its heading on, whenever it is new or has grown.
    pub(super) fn reveal_offer(&mut self) {
        let Some(pane) = self.panes.last_mut() else { return };
        let offers = || pane.blocks.iter().filter(|block| block.is_offer);
        let extent = offers()
            .next()
            .zip(offers().next_back())
            .map(|(first, last)| (self.candidate, first.top - 1, last.bottom() - 1));
        if let Some((_, top, bottom)) = extent.filter(|_| extent != self.revealed_offer) {
            pane.reveal(bottom, 0);
            pane.reveal(top, 0);
        }
        self.revealed_offer = extent;
    }
}
