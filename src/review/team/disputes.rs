//! What the team says of an item when everyone's answers are put together, and where they differ.

use std::sync::Arc;

use roaring::{MultiOps, RoaringBitmap};

use crate::dataset::Row;
use crate::error::Result;
use crate::model::{Answer, Answers, Change, Item, Span, State, Status, Text, Verdict};
use crate::review::{Review, Snapshot};
use crate::store::Operation;

/// After an action on more items than this, disputes are counted afresh when next asked for.
const MOST_RECOUNTED: u64 = 1000;

impl Snapshot {
    /// Each reviewer's answer to the item, by name.
    pub fn answers_to(&self, row: Row) -> Vec<(&str, Answer)> {
        let all = self.members().map(|(name, layer)| (name, layer.answer_to(self.id(row))));
        all.filter(|(_, answer)| answer.is_given()).collect()
    }

    /// Those that no settlement stands for.
    pub fn standing_answers(&self, row: Row) -> Vec<(&str, Answer)> {
        let all = self.answers_to(row);
        let is_settled = |name: &str, answer: &Answer| all.iter().any(|(_, other)| other.settles(name, answer));
        // Redacting after a settlement rewrites a text, and changes no opinion.
        let was_settled = |name: &str, answer: &Answer| {
            let answers = Answers { rewrites: Default::default(), ..Answers::clone(&answer.answers) }.into();
            let unedited = Answer { answers, ..*answer };
            is_settled(name, &unedited) && self.look_alike(row, answer, &unedited)
        };
        let has_redactions = !self.state.redactions.is_empty();
        let stands = |(name, answer): &&(&str, Answer)| {
            !(is_settled(name, answer) || (has_redactions && was_settled(name, answer)))
        };
        all.iter().filter(stands).cloned().collect()
    }

    /// Whether someone else's settlement stands for my answer, which a change to it would undo.
    pub(in crate::review) fn is_settled_by_others(&self, row: Row) -> bool {
        let (id, own) = (self.id(row), self.state.answer_to(self.id(row)));
        self.others().any(|(_, layer)| layer.answer_to(id).settles(self.reviewer(), &own))
    }

    /// Those who have said anything of the item.
    pub fn reviewers_of(&self, row: Row) -> impl Iterator<Item = &str> {
        self.members().filter(move |(_, layer)| layer.says_anything_of(self.id(row))).map(|(name, _)| name)
    }

    pub fn is_disputed(&self, row: Row) -> bool {
        self.disputes.get().map_or_else(|| self.answers_differ(row), |disputes| disputes.contains(row))
    }

    fn answers_differ(&self, row: Row) -> bool {
        self.others().next().is_some() && self.agreed_answer(row).is_none()
    }

    /// Those in the share, in order.
    pub fn disputed_rows(&self) -> Vec<Row> {
        if self.others().next().is_none() {
            return Vec::new();
        }
        let all = self.disputes.get_or_init(|| {
            let contested = self.contested().into_iter().filter_map(|id| self.row(id));
            let mut rows = Vec::from_iter(contested.filter(|&row| self.answers_differ(row)));
            rows.sort_unstable();
            rows.into_iter().collect()
        });
        all.iter().filter(|&row| self.is_in_share(row)).collect()
    }

    /// Looks again at the items of an operation that was just applied, so that a key need not look at all.
    pub(in crate::review) fn recount_disputes(&mut self, operation: &Operation) {
        // Even an empty cell is replaced, as an earlier snapshot may yet fill it.
        let Some(mut disputes) = std::mem::take(&mut self.disputes).get().cloned() else { return };
        let (changes, mut ids) = (&operation.action.changes, RoaringBitmap::new());
        changes.iter().for_each(|change| change.add_ids_to(&mut ids));
        if ids.len() > MOST_RECOUNTED || changes.iter().any(|change| matches!(change, Change::Redact { .. })) {
            return;
        }
        for row in ids.iter().filter_map(|id| self.row(id)) {
            _ = if self.answers_differ(row) { disputes.insert(row) } else { disputes.remove(row) };
        }
        self.disputes = Arc::new(disputes.into());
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
        let mut item = self.item_in_file(row)?;
        answer.answers.lay_over(answer.verdict, &mut item);
        self.hide_redacted(&mut item);
        Ok(item)
    }

    /// `None` if the standing answers differ. One that has no verdict yet differs only by its content.
    pub(in crate::review) fn agreed_answer(&self, row: Row) -> Option<Answer> {
        let mut standing = Vec::from_iter(self.standing_answers(row).into_iter().map(|(_, answer)| answer));
        // Redacting rewrites every item that holds the identifier, and is no opinion of any.
        let only_redacts = |answer: &Answer| {
            answer.verdict.status == Status::Pending && self.look_alike(row, answer, &Answer::default())
        };
        if standing.len() > 1 && !standing.iter().all(only_redacts) {
            standing.retain(|answer| !only_redacts(answer));
        }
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

    /// The changes that make my texts, spans and class those of `wanted`.
    pub(in crate::review) fn changes_to_become(&self, row: Row, wanted: &Item) -> Result<Vec<Change>> {
        let (id, own) = (self.id(row), self.item(row)?);
        let differs = |(own, wanted): &(&Text, &Text)| (&own.text, own.removed) != (&wanted.text, wanted.removed);
        let rewrites = std::iter::zip(&own.texts, &wanted.texts).filter(differs);
        let rewrites = rewrites.map(|(own, wanted)| self.rewrite_change(row, own, &wanted.text, wanted.removed));
        let (from, to) =
            (self.answers(row).and_then(|own| own.class.clone()), wanted.class.clone().filter(|_| wanted.reclassified));
        let is_unwanted =
            |span: &Span| !wanted.spans.iter().any(|other| other.same_mark(span) && other.quote == span.quote);
        let spans = self.span_change(row, &own, is_unwanted, &wanted.spans);
        let class = (from != to).then_some(Change::Class { id, from, to });
        rewrites.chain(spans.into_iter().chain(class).map(Ok)).collect()
    }
}

impl Review {
    /// For a command that only reads.
    pub fn into_team_view(mut self) -> Self {
        self.now = self.now.as_team();
        self
    }
}
