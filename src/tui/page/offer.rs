//! The blocks that show a model's offer, under the text that it would replace.

use super::{Page, title};
use crate::model::Fate;
use crate::review::Snapshot;
use crate::tui::commands::Stream;
use crate::tui::pane::Block;

impl Page {
    /// The blocks, and which text they follow.
    pub(super) fn offer(&self, review: &Snapshot, stream: Option<&Stream>) -> Option<(usize, Vec<Block>)> {
        let position_of = |name: &str| self.item.texts.iter().position(|text| &*text.name == name);
        if let Some(stream) = stream {
            let content = format!("{}▍", stream.text.trim_start());
            let block =
                Block { heading: Some("Candidate · arriving".into()), content, is_offer: true, ..Block::default() };
            return Some((position_of(stream.names.last()?)?, vec![block]));
        }
        let (all, shown) = (review.candidates(self.row), self.candidate?);
        let (candidate, fate) = all.get(shown)?;
        let number = if all.len() > 1 { format!(" {} of {}", shown + 1, all.len()) } else { String::new() };
        let state = match fate {
            Fate::Waiting if candidate.is_stale(&self.item) => "from before an edit",
            Fate::Waiting => &candidate.model,
            Fate::Taken => "taken",
            Fate::Dropped => "dropped",
        };
        let blocks = candidate.texts.iter().filter_map(|(name, new)| {
            let old = self.item.text(name)?;
            let what = if candidate.texts.len() > 1 { title(old, review.schema()) } else { "Candidate".into() };
            let mut block = if self.hides_offer_diff {
                Block { content: new.clone(), ..Block::default() }
            } else {
                Block::diff(&old.text, new)
            };
            block.heading =
                Some(format!("{}{what}{number} · {state}", if candidate.texts.len() > 1 { "New " } else { "" }));
            Some(Block { is_offer: true, ..block })
        });
        Some((position_of(&candidate.texts.last()?.0)?, blocks.collect()))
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
