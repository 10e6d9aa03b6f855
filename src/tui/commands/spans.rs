//! Marking spans, stepping through them, reshaping them and removing them.

use super::cursor::Cursor;
use super::suggestions::is_on_suggestion;
use super::verdicts::has_item;
use crate::error::{Error, Result};
use crate::model::Span;
use crate::text::layout::excerpt;
use crate::text::motion::{next_grapheme, previous_grapheme};
use crate::text::phrase::counted;
use crate::text::{ByteRange, Offsets};
use crate::tui::app::{App, Mode};
use crate::tui::command::{Context, Topic, command};
use crate::tui::page::Page;

pub const SPANS: Topic = Topic {
    title: "Spans",
    context: Context::Browse,
    commands: &[
        command("span", "s", "mark a span by jump hints", |app| app.start_jumping(Purpose::New(None)))
            .bar_when(2, "span", has_item),
        command("cursor", "v", "put a cursor in the focused text, to mark exact characters", App::open_cursor)
            .bar_when(9, "cursor", has_item),
        command("next-span", "]", "next span", |app| step(app, 1))
            .bar_when(9, "next span", |app| span_count(app) > 1)
            .bar_when(4, "skip", |app| span_count(app) > 1 && is_on_suggestion(app)),
        command("previous-span", "[", "previous span", |app| step(app, -1)),
        command(
            "remove-span",
            "backspace delete",
            "remove the current span, or dismiss the suggestion",
            App::remove_span,
        )
        .bar_when(3, "remove", has_span)
        .bar_when(0, "dismiss", is_on_suggestion),
        command("add-fragment", "+", "add a fragment to it, by jump hints", add_fragment)
            .bar_when(12, "fragment", has_span),
        command("drop-fragment", "-", "take a fragment off it", drop_fragment),
        command("move-edges", "m", "move its edges with the cursor; o swaps ends", move_edges)
            .bar_when(12, "edges", has_span),
        command("start-left", "{", "move its start a character left", |app| {
            nudge(app, |text, at| previous_grapheme(text, at.start)..at.end)
        }),
        command("start-right", "}", "move its start right", |app| {
            nudge(app, |text, at| next_grapheme(text, at.start)..at.end)
        }),
        command("end-left", "<", "move its end left", |app| {
            nudge(app, |text, at| at.start..previous_grapheme(text, at.end))
        }),
        command("end-right", ">", "move its end right", |app| {
            nudge(app, |text, at| at.start..next_grapheme(text, at.end))
        }),
    ],
};

/// What the characters being picked are for.
#[derive(Clone, Debug)]
pub enum Purpose {
    /// A new span, with its label if that is settled.
    New(Option<String>),
    Fragment(Span),
    /// To take the place of one of a span's fragments.
    Edges(Span, usize),
}

impl Default for Purpose {
    fn default() -> Self {
        Self::New(None)
    }
}

fn span_count(app: &App) -> usize {
    app.page.as_ref().map_or(0, |page| page.item.spans.len())
}

pub fn has_span(app: &App) -> bool {
    span_count(app) > 0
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
        self.current_span().ok_or_else(|| Error::new("this item has no span").hint("s marks one"))
    }

    /// Focuses the current span's text, and returns the span with the fragment last visited, or else its last.
    fn focus_fragment(&mut self) -> Result<(Span, usize, ByteRange)> {
        let span = self.span_or_error()?.clone();
        let (text, fragments) = self
            .locate(&span)
            .ok_or_else(|| Error::new("this span does not fit its text").hint("remove it with ⌫ and mark it again"))?;
        (self.focus, self.shows_diff) = (text, false);
        self.workable()?;
        let visited = fragments.iter().position(|fragment| self.caret.is_some_and(|(_, at)| fragment.contains(&at)));
        let position = visited.unwrap_or(fragments.len() - 1);
        Ok((span, position, fragments[position].clone()))
    }
}

impl App {
    /// Marks characters of the focused text, asking for the label unless only one fits.
    pub fn mark(&mut self, bytes: ByteRange, purpose: Purpose) -> Result<()> {
        let page = self.page()?;
        let text = page.workable()?;
        let offsets = Offsets::new(&text.text);
        let range = offsets.chars(&bytes);
        let marked = |label: &str, ranges| Span::marked(text.name.clone(), &offsets, label.to_owned(), ranges);
        match purpose {
            Purpose::New(label) => {
                let only = match page.labels.as_slice() {
                    [] => Some(Span::PLAIN_LABEL),
                    [only] => Some(only.as_str()),
                    _ => None,
                };
                let span = marked("", vec![range]);
                match label.as_deref().or(page.item.own_label.as_deref()).or(only).map(str::to_owned) {
                    Some(label) => self.put_span(None, Span { label, ..span }, "marked"),
                    None => {
                        let title = format!("Label for \"{}\"", excerpt(&span.quote, 28));
                        self.pick_label(
                            &title,
                            Box::new(move |app, label| app.put_span(None, Span { label, ..span }, "marked")),
                        )
                    }
                }
            }
            Purpose::Fragment(old) if old.within != text.name => {
                Err(Error::new("a span's fragments must lie in one text"))
            }
            Purpose::Fragment(old) => {
                let new = marked(&old.label, [&old.ranges[..], &[range]].concat());
                self.put_span(Some(old), new, "extended to")
            }
            Purpose::Edges(old, fragment) => {
                let mut ranges = old.ranges.clone();
                ranges[fragment] = range;
                let new = marked(&old.label, ranges);
                self.put_span(Some(old), new, "changed to")
            }
        }
    }

    /// Stores a span, perhaps in place of another, and makes it the current one.
    pub fn put_span(&mut self, old: Option<Span>, new: Span, verb: &str) -> Result<()> {
        let page = self.page()?;
        // Marking over a suggestion corrects it.
        let corrected = page.item.spans.iter().find(|span| page.is_suggestion(span) && span.rivals(&new));
        let (row, old) = (page.row, old.or_else(|| corrected.filter(|span| !span.same_mark(&new)).cloned()));
        let is_other = |span: &Span| !page.is_suggestion(span) && old.as_ref().is_some_and(|old| !old.same_mark(span));
        let merges = page.item.spans.iter().any(|span| span.same_mark(&new) && is_other(span));
        let done = self.review.replace_span(row, old.as_ref(), Some(new.clone()))?;
        self.arrange()?;
        let page = self.page_mut()?;
        page.span = page.item.spans.iter().position(|span| span.same_mark(&new));
        let verb = match done {
            Some(_) if merges => "merged with the span on",
            Some(_) => verb,
            None => "already marked",
        };
        let label =
            if page.item.own_label.as_ref() == Some(&new.label) { String::new() } else { format!(" as {}", new.label) };
        self.say(format!("{verb} \"{}\" ({}){label}", excerpt(&new.quote, 32), new.place()));
        Ok(())
    }

    pub fn remove_span(&mut self) -> Result<()> {
        let page = self.page()?;
        let (row, span, count) = (page.row, page.span_or_error()?.clone(), page.span_count());
        let is_suggestion = page.is_suggestion(&span);
        self.review.replace_span(row, Some(&span), None)?;
        if is_suggestion {
            return self.after_judging("dismissed", &span);
        }
        self.say(format!(
            "removed \"{}\" ({}); {} left",
            excerpt(&span.quote, 32),
            span.place(),
            counted(count - 1, "span")
        ));
        Ok(())
    }
}

fn step(app: &mut App, by: isize) -> Result<()> {
    let page = app.page_mut()?;
    page.span_or_error()?;
    page.span = page.span.map(|span| (span as isize + by).rem_euclid(page.item.spans.len() as isize) as usize);
    if let Some((text, fragments)) = page.current_span().and_then(|span| page.locate(span)) {
        (page.focus, page.caret, page.shows_diff) = (text, fragments.last().map(|last| (text, last.start)), false);
    }
    page.reveal_span();
    Ok(())
}

fn add_fragment(app: &mut App) -> Result<()> {
    let (span, ..) = app.page_mut()?.focus_fragment()?;
    app.start_jumping(Purpose::Fragment(span))
}

fn drop_fragment(app: &mut App) -> Result<()> {
    let page = app.page_mut()?;
    let (old, fragment, _) = page.focus_fragment()?;
    if old.ranges.len() == 1 {
        return Err(Error::new("this span has only one fragment").hint("⌫ removes it"));
    }
    let mut ranges = old.ranges.clone();
    ranges.remove(fragment);
    let new = Span::marked(old.within.clone(), &Offsets::new(&page.focused().text), old.label.clone(), ranges);
    app.put_span(Some(old), new, "cut down to")
}

fn move_edges(app: &mut App) -> Result<()> {
    let page = app.page_mut()?;
    let (span, fragment, bytes) = page.focus_fragment()?;
    let head = previous_grapheme(&page.focused().text, bytes.end).max(bytes.start);
    page.reveal_span();
    app.mode =
        Mode::Cursor(Cursor { anchor: Some(bytes.start), purpose: Purpose::Edges(span, fragment), ..Cursor::at(head) });
    Ok(())
}

fn nudge(app: &mut App, moved: fn(&str, ByteRange) -> ByteRange) -> Result<()> {
    let page = app.page_mut()?;
    let (span, fragment, bytes) = page.focus_fragment()?;
    let bytes = moved(&page.focused().text, bytes);
    if bytes.is_empty() {
        return Err(Error::new("the span would be empty").hint("⌫ removes it"));
    }
    page.caret = Some((page.focus, bytes.start));
    page.reveal_span();
    app.mark(bytes, Purpose::Edges(span, fragment))
}
