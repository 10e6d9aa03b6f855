//! Reading an item into a page.

use super::{Guesser, Page, heat, suggested, triage};
use crate::checks::Checker;
use crate::dataset::Row;
use crate::error::Result;
use crate::model::{Item, Role, Span};
use crate::review::Snapshot;
use crate::tui::pane::Pane;
use crate::tui::team;

/// A group with more members than this is not a note with its features.
const MOST_FEATURES: usize = 200;

impl Page {
    /// Carries over from `old` whatever still applies, so that the screen does not jump. A failure leaves it there.
    pub fn load(
        review: &Snapshot,
        checker: Option<&Checker>,
        guesser: &Guesser,
        row: Row,
        old: &mut Option<Self>,
    ) -> Result<Self> {
        let mut item = review.item(row)?;
        let triage = checker.map(|checker| triage::Triage::new(review, checker, row, &item)).transpose()?;
        let (problems, triage) = (item.all_problems(), triage.unwrap_or_default());
        let mut suggested = suggested::Suggested::following(old.as_mut(), row, guesser);
        suggested.compared =
            review.prediction(row).filter(|_| review.has_gold(&item)).map(|_| review.predicted(row, &item));
        suggested.lay_over(review, row, &mut item);
        let position = |span: &Span| item.texts.iter().position(|text| text.name == span.within);
        item.spans
            .sort_by_cached_key(|span| (position(span), span.extent().start, std::cmp::Reverse(span.extent().end)));
        let members = if review.schema().label_from.is_some() { review.group_members(row) } else { Vec::new() };
        let members = if members.len() > MOST_FEATURES { vec![row] } else { members };
        let mut features: Vec<_> =
            members.into_iter().map(|row| Ok((row, review.item(row)?))).collect::<Result<_>>()?;
        features.iter_mut().for_each(|(row, feature)| suggested.lay_over(review, *row, feature));
        let first_to_judge = item.spans.iter().position(|span| span.recheck || suggested.has(row, span));
        let mut page = Self {
            row,
            key: review.index.keys[row as usize],
            version: review.version(),
            features,
            earlier: review.earlier(row),
            heat: heat::Heat::of(&review.dataset, &item),
            hides_heat: old.as_ref().is_some_and(|old| old.hides_heat),
            problems,
            team_notes: team::notes(review, row),
            triage,
            suggested,
            labels: review.labels(),
            candidate: review.waiting_candidate(row),
            waiting_candidate: review.waiting_candidate(row),
            hides_offer_diff: old.as_ref().is_some_and(|old| old.hides_offer_diff),
            focus: first_focus(&item),
            span: first_to_judge.or((!item.spans.is_empty()).then_some(0)),
            item,
            ..Self::default()
        };
        page.digits = page.digits(review);
        match old.take() {
            Some(old) if old.key == page.key && old.item.texts.len() == page.item.texts.len() => page.carry_over(old),
            Some(old) => page.follow(old),
            None => {}
        }
        Ok(page)
    }

    /// From the same item, as it was before an action.
    fn carry_over(&mut self, old: Self) {
        let same_span = old.current_span().and_then(|span| self.item.spans.iter().position(|other| other == span));
        let nearby_span = old.span.zip(self.item.spans.len().checked_sub(1)).map(|(span, last)| span.min(last));
        let new_recheck = self.item.spans.iter().position(|span| span.recheck && !old.item.spans.contains(span));
        self.span = new_recheck.or(same_span).or(nearby_span).or(self.span);
        self.caret = old.caret.filter(|&(text, _)| old.item.texts[text].text == self.item.texts[text].text);
        (self.revealed_for, self.revealed_offer) = (old.revealed_for, old.revealed_offer);
        if old.item.texts == self.item.texts && old.triage.sentence.is_some() {
            (self.triage.sentence, self.triage.is_stepping) = (old.triage.sentence, old.triage.is_stepping);
        }
        if self.waiting_candidate == old.waiting_candidate {
            self.candidate = old.candidate;
        }
        (self.focus, self.shows_diff, self.panes) = (old.focus, old.shows_diff && self.item.is_edited(), old.panes);
    }

    /// From another item.
    fn follow(&mut self, old: Self) {
        let names = |item: &Item| Vec::from_iter(item.texts.iter().map(|text| text.name.clone()));
        let was_chosen = old.focus != first_focus(&old.item) && names(&old.item) == names(&self.item);
        if was_chosen && !self.item.texts[old.focus].removed {
            self.focus = old.focus;
        }
        self.panes = old.panes.into_iter().filter(|pane| self.has_same_text(pane)).collect();
    }

    /// A source or note shared with the last item stays scrolled to where it was.
    fn has_same_text(&self, pane: &Pane) -> bool {
        let first = pane.blocks.first().and_then(|block| Some((block, self.item.texts.get(block.text?)?)));
        first.is_some_and(|(block, text)| matches!(text.role, Role::Source | Role::Text) && block.content == text.text)
    }
}

fn first_focus(item: &Item) -> usize {
    let with_role = |role| item.texts.iter().position(|text| text.role == role && !text.removed);
    [Role::Response, Role::Text, Role::Prompt].into_iter().find_map(with_role).unwrap_or(0)
}
