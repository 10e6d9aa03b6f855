//! The strip under the text: problems, tags, the comment and the spans. It grows upwards from the
//! bottom of the pane, so nothing in it ever moves the text.

use std::ops::Range;

use ratatui::layout::Rect;
use unicode_width::UnicodeWidthStr;

use super::{Digit, Page};
use crate::model::{Check, Schema};
use crate::tui::app::Tone;
use crate::tui::screen::wrapped;

pub const LONGEST_LABEL: usize = 24;

#[derive(Default)]
pub struct Footer {
    pub notes: Vec<(Tone, String)>,
    /// Which of the item's spans are listed.
    pub spans: Range<usize>,
    /// What the digit keys stand for, by line.
    pub legend: Vec<Range<usize>>,
    /// With its rule.
    pub height: u16,
}

impl Footer {
    pub fn new(page: &Page, schema: &Schema, pane: Rect) -> Self {
        let width = pane.width.saturating_sub(4);
        let lines = notes(page)
            .into_iter()
            .flat_map(|(tone, note)| wrapped(&note, width).into_iter().map(move |line| (tone, line)));
        let notes: Vec<(Tone, String)> = lines.take(usize::from(pane.height / 3)).collect();
        let legend = legend(page, schema, width);
        let strip = usize::from(pane.height / 7).clamp(1, 6) + usize::from(page.features.is_empty());
        let room = strip.saturating_sub(legend.len()).max(1);
        let listed = page.item.spans.len().min(room);
        let first = page.span.unwrap_or(0).saturating_sub(listed / 2).min(page.item.spans.len() - listed);
        // Where marking is the job, the room is kept free, so that marking never hides a line.
        let lines = legend.len() + notes.len() + if schema.asks_spans { room } else { listed };
        let height = if lines == 0 || pane.height < 6 { 0 } else { lines as u16 + 1 };
        Self { notes, legend, spans: first..first + listed, height }
    }
}

fn legend(page: &Page, schema: &Schema, room: u16) -> Vec<Range<usize>> {
    let mut lines: Vec<Range<usize>> = Vec::new();
    let mut used = 0;
    let names = page.digits.iter().filter_map(Digit::name).filter(|_| page.features.is_empty());
    for (position, name) in
        names.enumerate().filter(|_| schema.asks_spans || schema.class.is_some() || !schema.labels.is_empty())
    {
        let needed = name.width().min(LONGEST_LABEL) + 4;
        match lines.last_mut().filter(|_| used + needed <= usize::from(room) + 2) {
            Some(line) => (line.end, used) = (position + 1, used + needed),
            None => {
                lines.push(position..position + 1);
                used = needed;
            }
        }
    }
    lines.truncate(3);
    lines
}

fn notes(page: &Page) -> Vec<(Tone, String)> {
    let item = &page.item;
    let mut notes = Vec::from_iter(item.unreadable.as_ref().map(|fault| (Tone::Error, fault.one_line())));
    notes.extend(page.earlier.as_ref().map(|earlier| {
        let offer = if earlier.has_work() { " Press p to take your earlier edits, spans and notes." } else { "" };
        (Tone::Warning, format!("This row has changed in the file. It was {}.{offer}", earlier.status.name()))
    }));
    let (disputed, quiet) = page.team_notes.iter().cloned().partition::<Vec<_>, _>(|(tone, _)| *tone != Tone::Quiet);
    notes.extend(disputed);
    notes.extend(page.problems.iter().map(|problem| (Tone::Warning, format!("! {problem}"))));
    // A span that does not fit is among the problems already.
    let findings = page.triage.findings.iter().filter(|finding| &*finding.check != Check::SpanMismatch.name());
    notes.extend(findings.map(|finding| (Tone::Warning, format!("! {}", finding.reason))));
    if item.spans.iter().any(|span| span.recheck) {
        notes.push((Tone::Warning, "? An edit changed a span's text. Enter keeps the span, ⌫ removes it.".into()));
    }
    notes.extend((!item.tags.is_empty()).then(|| (Tone::Plain, format!("Tags: {}", item.tags.join(", ")))));
    notes.extend(item.comment.as_ref().map(|comment| (Tone::Plain, format!("Comment: {comment}"))));
    notes.extend(quiet);
    notes
}
