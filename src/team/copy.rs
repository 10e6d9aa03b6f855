//! Someone's annotated copy of the data, read as their answers.

use std::collections::BTreeMap;
use std::path::Path;

use super::difference::{Spacing, difference};
use super::matching::{match_rows, unreviewed};
use crate::dataset::{Join, Row};
use crate::error::{Error, Result};
use crate::export::{Format, ReviewColumns};
use crate::model::{Answers, Item, Mapping, Role, Sheet, State, Status, Verdict};
use crate::progress::Progress;
use crate::review::{Options, Review, Snapshot};

/// Opens a copy with the file's own column choices or, where those do not fit its format, as detected.
pub fn open_copy(file: &Review, path: &Path, progress: &Progress) -> Result<Review> {
    let chosen = &file.options().mapping;
    // A copy's offsets count in its own notes, if it came with any.
    let joined = |join: &Join| {
        join.spec.as_ref().and_then(|spec| spec.locate(path)).unwrap_or_else(|| join.table.input.path.clone())
    };
    let joins = file.dataset.joins.iter().map(joined).collect();
    let mut mappings = vec![Mapping { joins, encoding: None, ..chosen.clone() }, Mapping::default()];
    // Items that share a note differ only by their feature, which span JSON Lines keep in a column of its own.
    if let Some(feature) = &file.schema().label_from {
        let columns = vec![(Role::Prompt, feature.clone()), (Role::Text, "text".into())];
        mappings.insert(1, Mapping { preset: Some("spans".into()), columns, ..Mapping::default() });
    }
    if chosen.encoding.is_some() {
        mappings.extend([chosen.clone(), Mapping { encoding: chosen.encoding.clone(), ..Mapping::default() }]);
    }
    let open = |mapping| -> Result<Review> {
        let options = Options { input: path.to_owned(), mapping, ..Options::default() };
        let mut copy = Review::open(options)?;
        copy.dataset.unrecognised().map_or(Ok(()), Err)?;
        copy.finish_reading(progress).map(|()| copy)
    };
    // The best has the fewest unreadable rows, and then finds the most kinds of answer.
    let shortfall =
        |copy: &Review| (copy.index.unreadable.len(), copy.index.labels.is_empty(), copy.index.classes.is_empty());
    mappings.dedup();
    let better = |best: Result<Review>, next: Result<Review>| match (&best, &next) {
        (Ok(own), Ok(other)) if shortfall(other) < shortfall(own) => next,
        (Ok(_), _) => best,
        (Err(_), _) => next,
    };
    let first = open(mappings.remove(0));
    mappings.into_iter().map(open).fold(first, better)
}

/// What a copy says of the file's items.
#[derive(Default)]
pub struct Reading {
    /// With no edition yet.
    pub sheet: Sheet,
    pub unmatched: usize,
    pub unanswered: usize,
    /// Items with a problem, which their answers no longer show.
    pub faulty: usize,
    /// Its answers are a review of the file's annotations, and not annotations made beside them.
    pub is_review: bool,
}

struct Said {
    key: u64,
    verdict: Verdict,
    tags: Vec<String>,
    answers: Answers,
}

enum Found {
    Unmatched,
    /// A verdict from a review, or from its columns in an export.
    Reviewed(Said),
    Annotated(Said),
    Unanswered,
}

const READ_AND_ACCEPTED: Verdict = Verdict { status: Status::Accepted, bulk: false };

fn is_annotated(item: &Item) -> bool {
    item.spans_answered || item.class.is_some()
}

impl Reading {
    /// The file's own spans and classes, as one reviewer's. Empty lists all through are nobody's work.
    pub fn of_file(file: &Snapshot, progress: &Progress) -> Result<Self> {
        let rows = Vec::from_iter(file.rows());
        let annotated = unreviewed(file).map_items(&rows, progress, |row, item| {
            is_annotated(&item).then(|| (file.index.keys[row as usize], item.class.is_some() || !item.spans.is_empty()))
        })?;
        let is_work = annotated.iter().any(|&(_, says_something)| says_something);
        let said = |(key, _)| Said { key, verdict: READ_AND_ACCEPTED, tags: Vec::new(), answers: Answers::default() };
        Ok(Self { sheet: sheet_of(annotated.into_iter().filter(|_| is_work).map(said)), ..Self::default() })
    }

    /// `layer` is what its owner did to the copy in curate, if anything.
    pub fn of_copy(file: &Snapshot, copy: &Snapshot, layer: Option<&State>, progress: &Progress) -> Result<Self> {
        let matched = match_rows(file, copy, progress)?;
        let is_tokens = [file, copy].iter().any(|one| Format::of(&one.dataset.table) == Format::Conll);
        let spacing = if is_tokens { Spacing::Lost } else { Spacing::Kept };
        let asks_annotations = [file, copy].iter().any(|one| one.schema().asks_spans || one.schema().class.is_some());
        let [status, tags, comment, _] = ReviewColumns::new(file, Format::Spans, true)?.names;
        let bare = unreviewed(file);
        let find = |copied: Row, mut theirs: Item| -> Result<Found> {
            let Some(&row) = matched.get(&copied) else { return Ok(Found::Unmatched) };
            let stated = theirs.value(&status).map(str::trim);
            let stated =
                stated.and_then(|name| Status::ALL.into_iter().find(|one| one.name().eq_ignore_ascii_case(name)));
            let layer = layer.filter(|layer| layer.says_anything_of(copy.id(copied)));
            if let Some(layer) = layer {
                layer.lay_over(copy.id(copied), &mut theirs);
            } else if let Some(status) = stated {
                let listed = theirs.value(&tags).unwrap_or("").split(',').map(str::trim).filter(|tag| !tag.is_empty());
                theirs.tags = listed.map(str::to_owned).collect();
                theirs.comment = theirs.value(&comment).filter(|text| !text.trim().is_empty()).map(str::to_owned);
                theirs.verdict = Verdict::new(status, false);
            }
            let own = bare.item(row)?;
            let answers = difference(&own, &theirs, spacing).filter(|_| !theirs.spans_unreadable);
            let Some(mut answers) = answers else { return Ok(Found::Unmatched) };
            for (name, rewrite) in &mut answers.rewrites {
                if let Some((text, new)) = own.text(name).zip(rewrite.text.as_ref()) {
                    rewrite.splices = file.splices_to(row, text, new)?;
                }
            }
            let is_answered = !asks_annotations || is_annotated(&theirs) || answers.changes_row();
            let answers = Answers { comment: theirs.comment, ..answers.portable() };
            let said = Said { key: file.index.keys[row as usize], verdict: theirs.verdict, tags: theirs.tags, answers };
            Ok(match (layer.is_some() || stated.is_some(), is_answered) {
                (true, _) => Found::Reviewed(said),
                (false, true) => Found::Annotated(Said { verdict: READ_AND_ACCEPTED, ..said }),
                (false, false) => Found::Unanswered,
            })
        };
        let rows = Vec::from_iter(copy.rows().filter(|&row| !copy.is_unreadable(row)));
        let (mut reviewed, mut annotated, mut unmatched) = (Vec::new(), Vec::new(), 0);
        for found in unreviewed(copy).map_items(&rows, progress, |row, item| [find(row, item)])? {
            match found? {
                Found::Unmatched => unmatched += 1,
                Found::Reviewed(said) => reviewed.push(said),
                Found::Annotated(said) => annotated.push(said),
                Found::Unanswered => {}
            }
        }
        if unmatched == rows.len() {
            let (path, name) = (copy.dataset.path().display(), file.dataset.table.input.name());
            return Err(Error::new(format!("{path} is another dataset: none of its items is in {name}"))
                .hint("a copy must hold the same texts, one an item"));
        }
        // What a review of the very same data has not reached is still the file's word, and not the reviewer's.
        if !reviewed.is_empty() {
            let has_own_work = annotated.iter().any(|said| said.answers.changes_row());
            annotated.retain(|_| has_own_work);
        }
        let is_review = annotated.is_empty();
        reviewed.retain(|said| {
            said.verdict != Verdict::default() || !said.tags.is_empty() || said.answers != Answers::default()
        });
        let faulty = copy.map_items(&rows, progress, |_, item| (!item.all_problems().is_empty()).then_some(()))?.len();
        let unanswered = rows.len() - unmatched - reviewed.len() - annotated.len();
        Ok(Self { sheet: sheet_of(reviewed.into_iter().chain(annotated)), unmatched, unanswered, faulty, is_review })
    }
}

/// The same whatever the order of the rows.
fn sheet_of(all: impl Iterator<Item = Said>) -> Sheet {
    let mut all = Vec::from_iter(all);
    all.sort_unstable_by_key(|said| said.key);
    let with_verdict = |verdict| all.iter().filter(|said| said.verdict == verdict).map(|said| said.key).collect();
    let verdicts = Verdict::given().map(|verdict| (verdict, with_verdict(verdict))).collect();
    let (mut tagged, mut answers) = (BTreeMap::<String, Vec<u64>>::new(), Vec::new());
    for said in all {
        said.tags.into_iter().for_each(|tag| tagged.entry(tag).or_default().push(said.key));
        answers.extend((said.answers != Answers::default()).then_some((said.key, said.answers)));
    }
    Sheet { verdicts, tags: tagged.into_iter().collect(), answers, ..Sheet::default() }
}
