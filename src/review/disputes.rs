//! What the team says of an item when everyone's answers are put together, and where they differ.

use std::sync::Arc;

use roaring::{MultiOps, RoaringBitmap};

use super::{Review, Snapshot};
use crate::dataset::Row;
use crate::error::Result;
use crate::model::{Answer, Answers, Change, Item, Rewrite, Span, State, Status, Text, Verdict};

impl Snapshot {
    /// Each reviewer's answer to the item, by name.
    pub fn answers_to(&self, row: Row) -> Vec<(&str, Answer)> {
        let all = self.members().map(|(name, layer)| (name, layer.answer_to(self.id(row))));
        all.filter(|(_, answer)| answer.is_given()).collect()
    }

    /// Those that no settlement stands for.
    pub fn standing_answers(&self, row: Row) -> Vec<(&str, Answer)> {
        let all = self.answers_to(row);
        all.iter().filter(|(name, answer)| !all.iter().any(|(_, other)| other.settles(name, answer))).cloned().collect()
    }

    /// Those who have said anything of the item.
    pub fn reviewers_of(&self, row: Row) -> impl Iterator<Item = &str> {
        self.members().filter(move |(_, layer)| layer.says_anything_of(self.id(row))).map(|(name, _)| name)
    }

    pub fn is_disputed(&self, row: Row) -> bool {
        self.others().next().is_some() && self.agreed_answer(row).is_none()
    }

    /// Those in the share.
    pub fn disputed_rows(&self) -> Vec<Row> {
        let mut rows = Vec::from_iter(
            self.contested()
                .iter()
                .filter_map(|id| self.row(id))
                .filter(|&row| self.is_in_share(row) && self.is_disputed(row)),
        );
        rows.sort_unstable();
        rows
    }

    /// The items whose answers need a look. Those with nothing but one status, which may be millions, do not.
    fn contested(&self) -> RoaringBitmap {
        let layers = || self.members().map(|(_, layer)| layer);
        let mut contested = RoaringBitmap::from_iter(layers().flat_map(State::all_answers).map(|(id, _)| id));
        let mut decided = RoaringBitmap::new();
        for status in Status::ALL {
            let ids = layers().map(|layer| layer.with_status(status)).union();
            contested |= &decided & &ids;
            decided |= ids;
        }
        contested
    }

    /// Whether the state is the whole team's, and not one reviewer's.
    pub fn is_team_view(&self) -> bool {
        self.team.own.is_some()
    }

    /// The item as one reviewer answered it.
    pub fn item_with(&self, row: Row, answer: &Answer) -> Result<Item> {
        let mut item = self.dataset.item(&self.index, row, &self.row_bytes(row)?)?;
        answer.answers.lay_over(answer.verdict, &mut item);
        self.hide_redacted(&mut item);
        Ok(item)
    }

    /// `None` if the standing answers differ. One that has no verdict yet differs only by its content.
    pub(super) fn agreed_answer(&self, row: Row) -> Option<Answer> {
        let mut standing = Vec::from_iter(self.standing_answers(row).into_iter().map(|(_, answer)| answer));
        standing.sort_by_key(|answer| (answer.verdict.status == Status::Pending, answer.verdict.bulk));
        let Some((first, rest)) = standing.split_first() else { return Some(Answer::default()) };
        let agrees = |other: &Answer| {
            [first.verdict.status, Status::Pending].contains(&other.verdict.status)
                && (first.answers.content() == other.answers.content() || self.look_alike(row, first, other))
        };
        rest.iter().all(agrees).then(|| first.clone())
    }

    /// Redacting rewrites texts in one reviewer's layer, but hides the same words in everyone's.
    fn look_alike(&self, row: Row, a: &Answer, b: &Answer) -> bool {
        let look = |answer| self.item_with(row, answer).ok();
        !self.state.redactions.is_empty() && look(a).zip(look(b)).is_some_and(|(a, b)| a.reads_like(&b))
    }

    /// The review as the team has it. A disputed item is pending, and as the file has it. Tags and comments add up.
    pub fn as_team(&self) -> Self {
        if self.is_team_view() || self.others().next().is_none() {
            return self.clone();
        }
        let mut state = self.state.without_answers();
        let layers = || self.members().map(|(_, layer)| layer);
        // A verdict that someone gave after reading outranks the same one given in bulk.
        for to in Verdict::given() {
            let ids = layers().map(|layer| layer.with_verdict(to)).union();
            state.apply(&Change::Verdict { ids, from: Verdict::default(), to });
        }
        for (tag, ids) in layers().flat_map(State::tags) {
            state.apply(&Change::Tag { ids: ids.clone(), tag: tag.clone(), added: true });
        }
        for (id, row) in self.contested().iter().filter_map(|id| Some((id, self.row(id)?))) {
            let Answer { verdict, answers } = self.agreed_answer(row).unwrap_or_default();
            state.apply(&Change::Verdict { ids: [id].into(), from: Verdict::default(), to: verdict });
            state.set_answers(id, Answers { comment: self.all_comments(row), ..Answers::clone(&answers) });
        }
        let mut team = self.clone();
        Arc::make_mut(&mut team.team).own = Some(std::mem::replace(&mut team.state, state.into()));
        team
    }

    fn all_comments(&self, row: Row) -> Option<String> {
        let comments =
            self.members().filter_map(|(name, layer)| Some((name, layer.answers(self.id(row))?.comment.as_ref()?)));
        match Vec::from_iter(comments).as_slice() {
            [] => None,
            [(_, only)] => Some(only.to_string()),
            all => Some(Vec::from_iter(all.iter().map(|(name, comment)| format!("{name}: {comment}"))).join("; ")),
        }
    }

    /// The changes that make my texts, spans and class those of another answer.
    pub(super) fn changes_to_match(&self, row: Row, answer: &Answer) -> Result<Vec<Change>> {
        self.changes_to_become(row, &self.item_with(row, answer)?)
    }

    pub(super) fn changes_to_become(&self, row: Row, wanted: &Item) -> Result<Vec<Change>> {
        let (id, own) = (self.id(row), self.item(row)?);
        let differs = |(own, wanted): &(&Text, &Text)| (&own.text, own.removed) != (&wanted.text, wanted.removed);
        let rewrites = std::iter::zip(&own.texts, &wanted.texts).filter(differs).map(|(_, wanted)| {
            let text = Some(wanted.text.clone()).filter(|text| text != wanted.as_in_file());
            self.rewrite_change(row, &wanted.name, |_| Rewrite { text, removed: wanted.removed })
        });
        let (from, to) =
            (self.answers(row).and_then(|own| own.class.clone()), wanted.class.clone().filter(|_| wanted.reclassified));
        let is_unwanted =
            |span: &Span| !wanted.spans.iter().any(|other| other.same_mark(span) && other.quote == span.quote);
        let spans = self.span_change(row, &own, is_unwanted, &wanted.spans);
        Ok(rewrites.chain(spans).chain((from != to).then_some(Change::Class { id, from, to })).collect())
    }
}

impl Review {
    /// For a command that only reads.
    pub fn into_team_view(mut self) -> Self {
        self.now = self.now.as_team();
        self
    }
}
