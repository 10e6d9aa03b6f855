//! The blocks that show a model's offer, under the text that it would replace.

use super::{Page, title};
use crate::model::Fate;
use crate::review::Snapshot;
use crate::tui::commands::Stream;
use crate::tui::pane::Block;

impl Page {
    /// The blocks, and which text they follow.
    pub(super) fn offer(&self, review: &Snapshot, stream: Option<&Stream>) -> Option<(usize, Vec<Block>)> {
        if let Some(stream) = stream {
            let content = format!("{}▍", stream.text.trim_start());
            let block =
                Block { heading: Some("Candidate · arriving".into()), content, is_offer: true, ..Block::default() };
            return Some((self.position_of(stream.names.last()?)?, vec![block]));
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
        Some((self.position_of(&candidate.texts.last()?.0)?, blocks.collect()))
    }
}
