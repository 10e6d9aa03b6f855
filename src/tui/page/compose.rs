//! Turning an item into panes of laid-out, marked text.

use ratatui::layout::Rect;

use super::footer::Footer;
use super::{Page, Standing};
use crate::model::{Item, Role, Schema, Text};
use crate::query::Query;
use crate::review::Snapshot;
use crate::text::Offsets;
use crate::text::layout::Layout;
use crate::text::phrase::{heading, unhyphenated};
use crate::tui::app::Mode;
use crate::tui::commands::Stream;
use crate::tui::pane::{Block, Ink, Pane, Slot};

/// Longer lines are tiring to read.
const WIDEST_TEXT: u16 = 110;
/// Other columns no longer than this share one line.
const LONGEST_DETAIL: usize = 48;
const ROOM_FOR_TWO_PANES: u16 = 60;

impl Page {
    pub fn lay_out(&mut self, body: Rect, review: &Snapshot, query: &Query, mode: &Mode, stream: Option<&Stream>) {
        let mut offer =
            self.offer(review, stream).filter(|_| !matches!(mode, Mode::Edit(editing) if editing.candidate.is_some()));
        let schema = review.schema();
        let mut old = std::mem::take(&mut self.panes);
        let is_shown = |&position: &usize| {
            // In an item written by hand, even an empty source is there to be filled in.
            let (text, is_added) = (&self.item.texts[position], self.row as usize >= review.index.places.len());
            position == self.focus || has_own_block(&self.item, text, schema) || (is_added && text.role == Role::Source)
        };
        let shown = (0..self.item.texts.len()).filter(is_shown);
        let shown = shown.filter(|&text| text == self.focus || !self.is_shown_as_heat(&self.item.texts[text]));
        let slots = self.slots(shown.collect(), body);
        self.footer = Footer::new(self, schema, slots[2].2);

        for (slot, texts, area) in slots {
            let is_aside = slot != Slot::Main;
            if texts.is_empty() {
                continue;
            }
            let inner = area.width.saturating_sub(4);
            // Labels stand in the margin. A feature's is a phrase, and needs more room.
            let margin = match inner {
                96.. if !self.features.is_empty() => inner * 3 / 8,
                64.. if is_for_marking(schema) && self.features.is_empty() => (inner / 5).min(32),
                _ => 0,
            };
            let height = area.height.saturating_sub(1 + if is_aside { 0 } else { self.footer.height });
            let text_area = Rect::new(area.x + 2, area.y + 1, (inner - margin).clamp(1, WIDEST_TEXT), height);
            let mut previous =
                old.iter().position(|pane| pane.slot == slot).map(|at| old.remove(at)).unwrap_or_default();
            let mut blocks: Vec<Block> = texts.iter().map(|&text| self.block_for(text, schema, query, mode)).collect();
            if let Some(first) = blocks.first_mut().filter(|_| {
                matches!(self.item.texts[texts[0]].role, Role::Source | Role::Text)
                    && (is_aside || self.item.with_role(Role::Source).next().is_none())
            }) {
                // The pane's title names it.
                first.heading = None;
            }
            if let Some((after, offered)) = offer.take_if(|_| !is_aside) {
                let at = blocks.iter().position(|block| block.text == Some(after)).map_or(blocks.len(), |at| at + 1);
                blocks.splice(at..at, offered);
            }
            blocks.extend(if is_aside { Vec::new() } else { self.twin_blocks(review) });
            blocks.extend(self.details(schema).filter(|_| !is_aside));
            let (mut line, lines_before) = (0, previous.lines());
            for block in &mut blocks {
                let same = previous.blocks.iter_mut().find(|old| {
                    old.text == block.text && old.content == block.content && !old.layout.rows().is_empty()
                });
                block.layout = match same.filter(|_| previous.text_area.width == text_area.width) {
                    Some(old) => std::mem::take(&mut old.layout),
                    None => Layout::new(&block.content, text_area.width.into()),
                };
                block.top = line + usize::from(block.heading.is_some());
                line = block.bottom() + 1;
            }
            let lines = line.saturating_sub(1);
            let furthest = lines.saturating_sub(if lines < lines_before { height.into() } else { 1 });
            let scroll = previous.scroll.min(furthest);
            self.panes.push(Pane { slot, area, text_area, blocks, scroll });
        }
        // Text must not move under someone who is marking or typing in it.
        if matches!(mode, Mode::Browse) {
            self.reveal_offer();
        }
    }

    /// Which texts go where: a source at the left, or two rivals side by side under what they answer.
    fn slots(&self, shown: Vec<usize>, body: Rect) -> [(Slot, Vec<usize>, Rect); 3] {
        let slot_of = |text: &Text| match &self.item.compared {
            _ if body.width < ROOM_FOR_TWO_PANES => Slot::Main,
            Some([first, _]) if text.column == *first => Slot::Rival,
            Some(_) if matches!(text.role, Role::Source | Role::Prompt) && !self.is_compared(text) => Slot::Source,
            None if text.role == Role::Source => Slot::Source,
            _ => Slot::Main,
        };
        let in_slot =
            |slot| shown.iter().copied().filter(|&text| slot_of(&self.item.texts[text]) == slot).collect::<Vec<_>>();
        let (source, rival, main) = (in_slot(Slot::Source), in_slot(Slot::Rival), in_slot(Slot::Main));
        let (source, main) = if main.is_empty() { (main, source) } else { (source, main) };
        let rows = |&text: &usize| {
            Layout::new(&self.item.texts[text].text, body.width.saturating_sub(4).min(WIDEST_TEXT).into()).rows().len()
                + 2
        };
        let top = if rival.is_empty() {
            0
        } else {
            source.iter().map(rows).sum::<usize>().min(usize::from(body.height) * 2 / 5) as u16
        };
        let below = Rect { y: body.y + top, height: body.height - top, ..body };
        let split = if source.is_empty() && rival.is_empty() { 0 } else { body.width / 2 };
        let left = Rect { width: split, ..below };
        let source_area = if rival.is_empty() { left } else { Rect { height: top, ..body } };
        [
            (Slot::Source, source, source_area),
            (Slot::Rival, rival, left),
            (Slot::Main, main, Rect { x: body.x + split, width: body.width - split, ..below }),
        ]
    }

    fn is_compared(&self, text: &Text) -> bool {
        self.item.compared.iter().flatten().any(|column| *column == text.column)
    }

    fn block_for(&self, position: usize, schema: &Schema, query: &Query, mode: &Mode) -> Block {
        let text = &self.item.texts[position];
        let note = match text {
            _ if text.removed => " · removed",
            _ if text.is_edited() => " · edited",
            _ => "",
        };
        let rival = match self.item.compared.iter().flatten().position(|column| *column == text.column) {
            Some(rival) if self.item.class.as_deref() == Some(&*text.column) => format!("{} ✓ better · ", rival + 1),
            Some(rival) => format!("{} · ", rival + 1),
            None => String::new(),
        };
        let mut block =
            Block { text: Some(position), heading: Some(rival + &title(text, schema) + note), ..Block::default() };
        match (mode, &text.original) {
            (Mode::Edit(editing), _) if position == self.focus => block.content = editing.editor.text().to_owned(),
            _ if text.removed => {
                block.content.clone_from(&text.text);
                block.marks.push((0..text.text.len(), Ink::Removed));
            }
            (_, Some(original)) if self.shows_diff => {
                block = Block { text: block.text, heading: block.heading, ..Block::diff(original, &text.text) };
            }
            _ => {
                block.content.clone_from(&text.text);
                block.heat = self.shown_heat().map_or_else(Vec::new, |heat| heat.on(text));
                block.marks = self.triage.marks(text);
                self.mark_spans(text, &mut block);
                block.marks.extend(query.hits(text).into_iter().map(|hit| (hit, Ink::Hit)));
            }
        }
        block
    }

    fn mark_spans(&self, text: &Text, block: &mut Block) {
        let others = self.features.iter().filter(|(row, _)| *row != self.row).flat_map(|(row, other)| {
            let ink = |span| if self.suggested.has(*row, span) { Ink::OtherSuggestion } else { Ink::OtherSpan };
            other.spans.iter().map(move |span| (span, ink(span)))
        });
        let own = self.item.spans.iter().enumerate();
        let mut spans = others
            .chain(own.map(|(position, span)| (span, self.ink_of(span, self.span == Some(position)))))
            .filter(|(span, _)| span.within == text.name)
            .peekable();
        let offsets = Offsets::new(if spans.peek().is_some() { &text.text } else { "" });
        for (span, ink) in spans {
            let first = block.marks.len();
            block.marks.extend(span.ranges.iter().filter_map(|&range| Some((offsets.bytes(range)?, ink))));
            let label = if self.features.is_empty() { span.label.clone() } else { unhyphenated(&span.label) };
            let label = match ink {
                Ink::Suggestion { .. } | Ink::OtherSuggestion => Standing::Suggested.sign().to_owned() + &label,
                Ink::Missed { .. } => Standing::Missed.sign().to_owned() + &label,
                _ => label,
            };
            block.margin.extend(block.marks.get(first).map(|(bytes, _)| (bytes.start, label, ink)));
        }
    }

    /// The short columns, on one line.
    fn details(&self, schema: &Schema) -> Option<Block> {
        let is_detail =
            |text: &&Text| text.role == Role::Meta && !text.text.is_empty() && !has_own_block(&self.item, text, schema);
        let is_caption = |text: &&Text| schema.caption.as_deref() == Some(&*text.column);
        let details = self
            .item
            .texts
            .iter()
            .filter(is_detail)
            .filter(|text| text.name != self.focused().name && !is_caption(text) && !self.is_shown_as_heat(text))
            .map(|text| format!("{}\u{a0}{}", text.name, text.text));
        let details: Vec<String> = self.item.id.iter().map(|id| format!("id\u{a0}{id}")).chain(details).collect();
        (!details.is_empty() && self.features.is_empty())
            .then(|| Block { content: details.join(" · "), ..Block::default() })
    }
}

/// Whether spans are asked for, or are all that there is to add to a plain text.
pub fn is_for_marking(schema: &Schema) -> bool {
    let is_plain = schema.fields.iter().all(|field| matches!(field.role, Role::Text | Role::Meta));
    schema.asks_spans || (is_plain && schema.main_role() == Role::Text && schema.class.is_none())
}

fn has_own_block(item: &Item, text: &Text, schema: &Schema) -> bool {
    let is_marked = text.is_edited() || item.spans.iter().any(|span| span.within == text.name);
    match text.role {
        _ if is_marked => true,
        Role::Meta => text.text.len() > LONGEST_DETAIL && schema.caption.as_deref() != Some(&*text.column),
        Role::Source => !text.text.trim().is_empty(),
        // The list shows a feature's wording.
        _ => schema.label_from.as_deref() != Some(&*text.column),
    }
}

pub fn title(text: &Text, schema: &Schema) -> String {
    match (&text.turn, schema.field(&text.column)) {
        (Some(turn), _) if matches!(turn.speaker.as_str(), "ai" | "gpt") => "Assistant".into(),
        (Some(turn), _) if turn.speaker == "human" => "User".into(),
        (Some(turn), _) => heading(&turn.speaker),
        (None, Some(field)) => field.title.clone(),
        (None, None) => heading(&text.column),
    }
}
