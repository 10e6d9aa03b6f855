//! Answers as a sheet holds them: without the file's text, and with what was redacted taken out.

use std::cell::Cell;
use std::sync::Arc;

use super::{Answer, Answers, Item, Placeholder, Redactions, Rewrite, Role, Settlement, Span, Splice, Text};
use crate::text::{Offsets, splice};

impl Answers {
    /// Changes a copy of the answers, and of those from before a settlement.
    fn changed(&self, change: &impl Fn(&mut Self)) -> Self {
        let mut answers = self.clone();
        change(&mut answers);
        answers.settlement = answers.settlement.map(|settlement| {
            let Answer { verdict, answers } = &settlement.independent;
            let independent = Answer { verdict: *verdict, answers: answers.changed(change).into() };
            Arc::new(Settlement { settled: settlement.settled.clone(), independent })
        });
        answers
    }

    fn drop_quotes(&mut self) {
        for spans in [&mut self.added_spans, &mut self.removed_spans] {
            spans.iter_mut().for_each(|span| span.quote.clear());
            spans.sort();
        }
    }

    /// Edits are only splices, and spans only offsets.
    pub fn portable(&self) -> Self {
        self.changed(&|answers| {
            answers.rewrites.values_mut().for_each(|rewrite| rewrite.text = None);
            answers.drop_quotes();
        })
    }

    pub fn has_splices(&self) -> bool {
        self.rewrites.values().any(|rewrite| !rewrite.splices.is_empty())
            || self.settlement.as_ref().is_some_and(|settlement| settlement.independent.answers.has_splices())
    }

    /// Portable answers with their texts whole. `base` has the texts that the splices count in.
    /// `None` if one does not fit.
    pub fn rebuilt(&self, base: &Item) -> Option<Self> {
        let fits = Cell::new(true);
        let answers = self.changed(&|answers| {
            for (name, rewrite) in answers.rewrites.iter_mut().filter(|(_, rewrite)| !rewrite.splices.is_empty()) {
                rewrite.text =
                    old_text(name, &rewrite.splices, base).map(|old| Splice::apply(&rewrite.splices, old.chars()).0);
                fits.set(fits.get() && rewrite.text.is_some());
            }
        });
        fits.get().then_some(answers)
    }

    /// Portable answers with redactions applied to what the reviewer wrote. `base` is empty if the row is not at hand.
    pub fn redacted(&self, redactions: &Redactions, base: &Item) -> Self {
        self.changed(&|answers| {
            for (name, rewrite) in answers.rewrites.iter_mut().filter(|(_, rewrite)| !rewrite.splices.is_empty()) {
                redact_text(name, rewrite, &mut answers.added_spans, redactions, base);
            }
            let labels = answers.added_spans.iter_mut().chain(&mut answers.removed_spans).map(|span| &mut span.label);
            for text in labels.chain(&mut answers.class).chain(&mut answers.comment) {
                *text = redactions.apply(text, Placeholder::Plain).into_owned();
            }
            answers.drop_quotes();
        })
    }
}

fn old_text<'i>(name: &str, splices: &[Splice], base: &'i Item) -> Option<&'i str> {
    match splices.iter().all(Splice::is_whole) {
        true => Some(""),
        false => base.text(name).map(|text| &*text.text).filter(|old| Splice::fit(splices, old)),
    }
}

fn redact_text(name: &Arc<str>, rewrite: &mut Rewrite, spans: &mut Vec<Span>, redactions: &Redactions, base: &Item) {
    let splices = &mut rewrite.splices;
    let (text, edits) = if let Some(old) = old_text(name, splices, base) {
        let (text, _) = Splice::apply(splices, old.chars());
        let edits = redactions.edits(&text, Placeholder::Plain);
        if !edits.is_empty() {
            *splices = Splice::between(old, &splice(&text, edits.clone()));
        }
        (text, edits)
    } else {
        // Spans move by lengths alone, so any text that is long enough can stand in for the file's.
        let reach = spans.iter().map(|span| span.extent().end).max().unwrap_or(0);
        let spliced = splices.last().map_or(0, |last| last.range.end);
        let (text, starts) = Splice::apply(splices, std::iter::repeat_n('\0', spliced + reach));
        let mut edits = Vec::new();
        for (one, start) in std::iter::zip(splices, starts) {
            let own = redactions.edits(&one.text, Placeholder::Plain);
            one.text = splice(&one.text, own.clone());
            edits.extend(own.into_iter().map(|(range, new)| (start + range.start..start + range.end, new)));
        }
        (text, edits)
    };
    if edits.is_empty() {
        return;
    }
    let offsets = Offsets::new(&text);
    spans.iter_mut().for_each(|span| span.quote = offsets.quote(&span.ranges).unwrap_or_default());
    let texts = vec![Text::new(name.clone(), Role::Text, text.clone())];
    let mut item = Item { texts, spans: std::mem::take(spans), ..Item::default() };
    item.splice(name, edits);
    *spans = item.spans;
}
