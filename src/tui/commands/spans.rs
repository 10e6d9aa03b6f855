//! Marking spans, stepping through them and removing them.

use super::verdicts::has_item;
use crate::error::{Error, Result};
use crate::model::Span;
use crate::text::layout::excerpt;
use crate::text::phrase::counted;
use crate::text::{ByteRange, Offsets};
use crate::tui::app::{App, Mode};
use crate::tui::command::{Context, Topic, command};
use crate::tui::dialog::{Answered, Choice, Picker};
use crate::tui::page::Page;

/// What spans are called in a dataset that has no labels.
const PLAIN_LABEL: &str = "marked";

pub const SPANS: Topic = Topic {
    title: "Spans",
    context: Context::Browse,
    commands: &[
        command("cursor", "v", "put a cursor in the focused text, to mark exact characters", App::open_cursor)
            .bar_when(3, "mark", has_item),
        command("next-span", "]", "next span", |app| step(app, 1)).bar_when(9, "next span", |app| span_count(app) > 1),
        command("previous-span", "[", "previous span", |app| step(app, -1)),
        command("remove-span", "backspace delete", "remove the current span", App::remove_span).bar_when(
            4,
            "remove",
            |app| span_count(app) > 0,
        ),
        command("keep-span", "enter", "keep a span whose text an edit changed", keep),
    ],
};

fn span_count(app: &App) -> usize {
    app.page.as_ref().map_or(0, |page| page.item.spans.len())
}

impl Page {
    /// The innermost span at a byte of the focused text.
    pub fn span_at(&self, at: usize) -> Option<usize> {
        let text = self.focused();
        let at = text.text.get(..at)?.chars().count();
        let covering = self.item.spans.iter().enumerate().filter(|(_, span)| {
            span.within == text.name && span.ranges.iter().any(|range| (range.start..range.end).contains(&at))
        });
        covering.min_by_key(|(_, span)| span.extent().end - span.extent().start).map(|(position, _)| position)
    }

    pub fn span_or_error(&self) -> Result<&Span> {
        self.current_span().ok_or_else(|| Error::new("this item has no span").hint("v marks one"))
    }
}

impl App {
    /// Marks fragments of the focused text, asking for the label unless only one fits.
    pub fn mark(&mut self, fragments: Vec<ByteRange>) -> Result<()> {
        let page = self.page()?;
        let only = match (&page.item.own_label, page.labels.as_slice()) {
            (Some(own), _) => Some(own.clone()),
            (None, []) => Some(PLAIN_LABEL.to_owned()),
            (None, [only]) => Some(only.clone()),
            _ => None,
        };
        match only {
            Some(label) => self.mark_as(&fragments, label),
            None => self.pick_label("Label", Box::new(move |app, label| app.mark_as(&fragments, label))),
        }
    }

    pub fn pick_label(&mut self, title: &str, then: Answered<String>) -> Result<()> {
        let choices = self.review.labels().into_iter().map(|name| Choice { name, ..Choice::default() });
        self.mode = Mode::Pick(Picker::new(title, choices.collect(), |_| Some("new label"), then));
        Ok(())
    }

    pub fn mark_as(&mut self, fragments: &[ByteRange], label: String) -> Result<()> {
        let text = self.page()?.workable()?;
        let offsets = Offsets::new(&text.text);
        let span = Span::marked(
            text.name.clone(),
            &offsets,
            label,
            fragments.iter().map(|bytes| offsets.chars(bytes)).collect(),
        );
        self.put_span(None, span, "marked")
    }

    /// Stores a span, perhaps in place of another, and makes it the current one.
    pub fn put_span(&mut self, old: Option<Span>, new: Span, verb: &str) -> Result<()> {
        let row = self.page()?.row;
        let done = self.review.replace_span(row, old.as_ref(), Some(new.clone()))?;
        self.arrange()?;
        let page = self.page_mut()?;
        page.span = page.item.spans.iter().position(|span| span.same_mark(&new));
        let verb = if done.is_some() { verb } else { "already marked" };
        self.say(format!("{verb} \"{}\" ({}) as {}", excerpt(&new.quote, 40), new.place(), new.label));
        Ok(())
    }

    pub fn remove_span(&mut self) -> Result<()> {
        let page = self.page()?;
        let (row, span, left) = (page.row, page.span_or_error()?.clone(), page.item.spans.len() - 1);
        self.review.replace_span(row, Some(&span), None)?;
        self.say(format!(
            "removed \"{}\" ({}); {} left",
            excerpt(&span.quote, 40),
            span.place(),
            counted(left, "span")
        ));
        Ok(())
    }
}

fn step(app: &mut App, by: isize) -> Result<()> {
    let page = app.page_mut()?;
    page.span_or_error()?;
    page.span = page.span.map(|span| (span as isize + by).rem_euclid(page.item.spans.len() as isize) as usize);
    if let Some((text, fragments)) = page.current_span().and_then(|span| page.locate(span)) {
        (page.focus, page.caret, page.shows_diff) = (text, fragments.first().map(|first| (text, first.start)), false);
    }
    page.reveal_span();
    Ok(())
}

fn keep(app: &mut App) -> Result<()> {
    let page = app.page()?;
    let waiting = page.current_span().into_iter().chain(&page.item.spans).find(|span| span.recheck).cloned();
    waiting.map_or(Ok(()), |span| app.put_span(Some(span.clone()), Span { recheck: false, ..span }, "kept"))
}
