//! How far reviewers agree, by the answers that they gave before they saw anyone else's.

use std::collections::BTreeMap;

use roaring::RoaringBitmap;
use serde::Serialize;

use super::difference::moved;
use super::ratings::Ratings;
use crate::dataset::Row;
use crate::error::{Error, Result};
use crate::metrics::{LeftOut, Matches, Scores, compare_spans};
use crate::model::{Answer, Item, SpanColumn, State, Status};
use crate::predictions::Predicted;
use crate::progress::Progress;
use crate::review::Snapshot;
use crate::text::pattern::plain_number;

#[derive(Debug, Serialize)]
pub struct Agreement {
    pub reviewers: Vec<String>,
    pub verdicts: Question,
    pub classes: Option<Question>,
    pub spans: Option<SpanAgreement>,
}

/// A question with one answer an item.
#[derive(Debug, Serialize)]
pub struct Question {
    /// Those that at least two reviewers answered.
    pub items: usize,
    /// The mean over the pairs that have one.
    pub cohen_kappa: Option<f64>,
    pub krippendorff_alpha: Option<f64>,
    /// Why there are no figures.
    pub undefined: Option<&'static str>,
    pub pairs: Vec<KappaPair>,
}

#[derive(Debug, Serialize)]
pub struct KappaPair {
    pub reviewers: [String; 2],
    pub items: usize,
    pub agreed: usize,
    pub cohen_kappa: Option<f64>,
}

#[derive(Debug, Serialize)]
pub struct SpanAgreement {
    pub items: usize,
    #[serde(flatten)]
    pub overall: Means,
    pub pairs: Vec<SpanPair>,
    /// The worst exact F1 first.
    pub labels: Vec<LabelAgreement>,
}

/// Over the pairs in which either reviewer marked something.
#[derive(Debug, Serialize)]
pub struct Means {
    pub exact: Mean,
    pub char: Mean,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Mean {
    pub f1: f64,
    /// Of these pairs themselves, so it divides by their number.
    pub sd: f64,
}

#[derive(Debug, Serialize)]
pub struct SpanPair {
    pub reviewers: [String; 2],
    pub items: usize,
    pub exact_f1: Option<f64>,
    pub char_f1: Option<f64>,
}

#[derive(Debug, Serialize)]
pub struct LabelAgreement {
    pub label: String,
    #[serde(flatten)]
    pub means: Means,
}

type Pair = [usize; 2];

#[derive(Default)]
struct Tally {
    classes: Ratings<String>,
    span_items: usize,
    /// The items that both answered, and their scores by label.
    spans: BTreeMap<Pair, (usize, BTreeMap<String, Scores>)>,
}

fn pairs(reviewers: usize) -> impl Iterator<Item = Pair> {
    (0..reviewers).flat_map(move |a| (a + 1..reviewers).map(move |b| [a, b]))
}

impl Agreement {
    pub fn of(review: &Snapshot, rows: &[Row], progress: &Progress) -> Result<Self> {
        let (reviewers, layers): (Vec<String>, Vec<_>) =
            review.members().map(|(name, layer)| (name.into(), layer)).unzip();
        if reviewers.len() < 2 {
            let who = reviewers.first().map_or("nobody".into(), |name| format!("only {name}"));
            return Err(Error::new(format!("agreement needs two reviewers, and {who} has answered"))
                .hint("bring in the others' reviews or annotated copies with curate merge"));
        }
        let has_classes = review.schema().class.is_some();
        let mut span_columns = review.schema().span_columns.iter().flat_map(SpanColumn::columns);
        let has_spans = span_columns.any(|column| review.index.columns.contains(column))
            || layers.iter().flat_map(|layer| layer.all_answers()).any(|(_, answers)| answers.changes_spans());
        let answers_to = |row| layers.iter().map(move |layer| layer.answer_to(review.id(row)).independent());
        let in_chunk = |chunk: &[Row]| {
            let mut part = Tally::default();
            let is_shared = |&row: &Row| answers_to(row).filter(Answer::is_given).count() > 1;
            let to_read = Vec::from_iter(chunk.iter().copied().filter(is_shared));
            review.read_rows(&to_read, |raw| {
                let item = review.dataset.item(&review.index, raw.row, raw.bytes)?;
                if has_classes {
                    part.classes.add(&Vec::from_iter(answers_to(raw.row).map(|answer| class_of(&item, &answer))), 1);
                }
                if has_spans {
                    part.add_spans(&Vec::from_iter(answers_to(raw.row).map(|answer| spans_of(&item, &answer))));
                }
                Ok(())
            })?;
            Ok(part)
        };
        let mut all = Tally::default();
        review.in_chunks(if has_classes || has_spans { rows } else { &[] }, progress, in_chunk, |part| {
            all.merge(part);
            Ok(())
        })?;
        Ok(Self {
            verdicts: Question::of(&verdicts(rows.iter().map(|&row| review.id(row)).collect(), &layers), &reviewers),
            classes: has_classes.then(|| Question::of(&all.classes, &reviewers)),
            spans: SpanAgreement::of(&all, &reviewers),
            reviewers,
        })
    }

    pub fn main_question(&self) -> &Question {
        self.classes.as_ref().unwrap_or(&self.verdicts)
    }
}

/// Splits the items by one reviewer's status after another, so that a million bulk verdicts are a few sets.
fn verdicts(ids: RoaringBitmap, layers: &[&State]) -> Ratings<&'static str> {
    let mut groups = vec![(Vec::new(), ids)];
    for layer in layers {
        let mut by_status = Status::ALL.map(|status| layer.with_status(status).clone());
        for (id, _) in layer.all_answers().filter(|(_, answers)| answers.settlement.is_some()) {
            by_status.iter_mut().for_each(|ids| _ = ids.remove(id));
            by_status[layer.answer_to(id).independent().verdict.status as usize].insert(id);
        }
        for (given, mut rest) in std::mem::take(&mut groups) {
            for (status, ids) in std::iter::zip(Status::ALL, &by_status).skip(1) {
                groups.push(([&given[..], &[Some(status.name())]].concat(), &rest & ids));
                rest -= ids;
            }
            groups.push(([&given[..], &[None]].concat(), rest));
        }
        groups.retain(|(_, ids)| !ids.is_empty());
    }
    let mut ratings = Ratings::default();
    groups.iter().for_each(|(given, ids)| ratings.add(given, ids.len() as usize));
    ratings
}

/// Accepting an item confirms the file's class.
fn class_of(item: &Item, answer: &Answer) -> Option<String> {
    let confirmed = item.class.as_ref().filter(|_| answer.verdict.status == Status::Accepted);
    answer.answers.class.as_ref().or(confirmed).map(|class| plain_number(class).to_owned())
}

/// In the file's text, so that an edit does not shift them against the others'.
fn spans_of(item: &Item, answer: &Answer) -> Option<Predicted> {
    let has_looked = answer.verdict.status == Status::Accepted || answer.answers.changes_spans();
    let mut item = has_looked.then(|| item.clone())?;
    answer.answers.lay_over(answer.verdict, &mut item);
    LeftOut::of(&item).is_none().then_some(())?;
    let mut spans = Vec::from_iter(item.kept_spans().cloned());
    for text in item.texts.iter().filter(|text| text.original.is_some()) {
        let in_text = Vec::from_iter(spans.extract_if(.., |span| span.within == text.name));
        spans.extend(moved(&in_text, &text.text, text.as_in_file()));
    }
    Some(Predicted { spans, ..Predicted::default() })
}

impl Tally {
    fn add_spans(&mut self, marked: &[Option<Predicted>]) {
        self.span_items += usize::from(marked.iter().flatten().count() > 1);
        for pair in pairs(marked.len()) {
            let [Some(first), Some(second)] = pair.map(|reviewer| &marked[reviewer]) else { continue };
            let by_label = compare_spans(&Item { spans: first.spans.clone(), ..Item::default() }, second);
            self.add_scores(pair, 1, by_label.into_iter().map(|one| (one.label, one.scores)));
        }
    }

    fn add_scores(&mut self, pair: Pair, items: usize, by_label: impl IntoIterator<Item = (String, Scores)>) {
        let (count, labels) = self.spans.entry(pair).or_default();
        *count += items;
        by_label.into_iter().for_each(|(label, scores)| *labels.entry(label).or_default() += scores);
    }

    fn merge(&mut self, part: Self) {
        self.classes.merge(&part.classes);
        self.span_items += part.span_items;
        part.spans.into_iter().for_each(|(pair, (items, labels))| self.add_scores(pair, items, labels));
    }
}

fn mean(values: &[f64]) -> Option<f64> {
    (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
}

impl Question {
    fn of<A: Ord + Clone>(ratings: &Ratings<A>, names: &[String]) -> Self {
        let pair = |[a, b]: Pair| {
            let cohen = ratings.cohen(a, b);
            let reviewers = [a, b].map(|reviewer| names[reviewer].clone());
            KappaPair { reviewers, items: cohen.items, agreed: cohen.agreed, cohen_kappa: cohen.kappa }
        };
        let pairs = Vec::from_iter(pairs(names.len()).map(pair).filter(|pair| pair.items > 0));
        let cohen_kappa = mean(&Vec::from_iter(pairs.iter().filter_map(|pair| pair.cohen_kappa)));
        let undefined = cohen_kappa.is_none().then_some(match pairs.is_empty() {
            true => "no item has answers from two reviewers",
            false => "each pair gave one answer throughout, so chance alone would agree",
        });
        Self { items: ratings.items(), cohen_kappa, krippendorff_alpha: ratings.alpha(), undefined, pairs }
    }
}

impl Means {
    fn of(pairs: &[Scores]) -> Option<Self> {
        let of = |matches: fn(&Scores) -> Matches| {
            let all = Vec::from_iter(pairs.iter().map(|scores| matches(scores).f1()));
            let f1 = mean(&all)?;
            Some(Mean { f1, sd: mean(&Vec::from_iter(all.iter().map(|one| (one - f1).powi(2))))?.sqrt() })
        };
        Some(Self { exact: of(|scores| scores.exact)?, char: of(|scores| scores.char)? })
    }
}

impl SpanAgreement {
    fn of(tally: &Tally, names: &[String]) -> Option<Self> {
        let (mut pairs, mut totals, mut by_label) = (Vec::new(), Vec::new(), BTreeMap::<&str, Vec<Scores>>::new());
        for (pair, (items, labels)) in &tally.spans {
            let mut total = None;
            for (label, scores) in labels {
                *total.get_or_insert(Scores::default()) += *scores;
                by_label.entry(label).or_default().push(*scores);
            }
            totals.extend(total);
            pairs.push(SpanPair {
                reviewers: pair.map(|reviewer| names[reviewer].clone()),
                items: *items,
                exact_f1: total.map(|total| total.exact.f1()),
                char_f1: total.map(|total| total.char.f1()),
            });
        }
        let label =
            |(label, pairs): (&str, Vec<_>)| Some(LabelAgreement { label: label.into(), means: Means::of(&pairs)? });
        let mut labels = Vec::from_iter(by_label.into_iter().filter_map(label));
        labels.sort_by(|a, b| a.means.exact.f1.total_cmp(&b.means.exact.f1));
        Some(Self { items: tally.span_items, overall: Means::of(&totals)?, pairs, labels })
    }
}
