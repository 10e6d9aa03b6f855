//! `curate merge`

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::console::{say, while_busy, with_progress};
use super::open;
use crate::checks::identifiers;
use crate::error::{Error, Result};
use crate::model::Role;
use crate::review::{Offer, Review, Snapshot, Taken};
use crate::team::{Reading, Source, open_copy};
use crate::text::phrase::{counted, number};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    #[command(flatten)]
    open: open::Args,
    /// Other people's review files, or their annotated copies of the data; NAME=COPY says whose a copy is
    #[arg(required = true, value_name = "REVIEW|COPY")]
    reviews: Vec<PathBuf>,
    /// Do not count FILE's own spans and classes as a reviewer's, as when a model made them
    #[arg(long)]
    only_copies: bool,
}

pub fn run(args: Args) -> Result<()> {
    let review = args.open.open()?;
    // Everything is read first, so that one bad file changes nothing.
    let (reviews, mut sources): (Vec<_>, Vec<_>) =
        args.reviews.iter().map(|one| Source::parse(one)).partition(Source::is_review);
    let mut all = Offer::default();
    for Source { path, given_name, .. } in &reviews {
        if given_name.is_some() {
            return Err(Error::usage(format!("{} names its own reviewers", path.display())).hint("leave out NAME="));
        }
        all.extend(while_busy("reading", || review.offer_in(path))?);
    }
    let file = Source::at(review.dataset.path());
    let named_file = sources.extract_if(.., |source| source.is_same(&file)).last();
    let mut copies: Vec<(&Source, Review)> = Vec::new();
    for source in &sources {
        if copies.iter().all(|(other, _)| !other.is_same(source)) {
            let copy = with_progress("reading", |progress| open_copy(&review, &source.path, progress))?;
            if is_covered_by(&reviews, &copy, &review)? {
                continue;
            }
            // The same rows with a review beside them say just what that review says, under its own names.
            let is_answered =
                || copy.answered_by_each(&Vec::from_iter(copy.rows())).iter().any(|(_, items)| *items > 0);
            if source.given_name.is_none() && copy.index.keys == review.index.keys && is_answered() {
                all.extend(while_busy("reading", || review.offer_in(&copy.options().review_path()))?);
            } else {
                copies.push((source, copy));
            }
        }
    }
    let mut review = with_questions_of(copies.iter().map(|(_, copy)| copy), review)?;
    let everyone = [&sources[..], std::slice::from_ref(named_file.as_ref().unwrap_or(&file))].concat();
    let (mut remarks, mut file_counts) = (Vec::new(), named_file.is_some());
    for (source, copy) in &copies {
        let is_annotated = add_copy(&review, source, source.name(&review, &everyone), copy, &mut all, &mut remarks)?;
        file_counts |= is_annotated && !args.only_copies;
    }
    if file_counts {
        let file = named_file.unwrap_or(file);
        let Reading { sheet, .. } = with_progress("reading", |progress| Reading::of_file(&review, progress))?;
        if sheet.keys().next().is_some() {
            let name = file.name(&review, &everyone);
            remarks.push(format!("the annotations in {} itself count as {name}'s", file.path.display()));
            all.sheets.push(file.signed(sheet, name, &review)?);
        }
    }
    let before = review.snapshot();
    let taken =
        while_busy("merging", || review.infer_redactions(&mut all, identifiers).and_then(|()| review.merge(&all)))?;
    remarks.into_iter().for_each(say);
    report(&before, &review, &taken);
    copies.iter().try_for_each(|(_, copy)| open::check_readable(copy))
}

/// Whether the copy's review is named too, as by `ben/*`. Taking both would count one person twice.
fn is_covered_by(reviews: &[Source], copy: &Review, file: &Review) -> Result<bool> {
    let beside = Source::at(&copy.options().review_path());
    match reviews.iter().find(|review| review.is_same(&beside)) {
        Some(review) if copy.index.keys != file.index.keys => {
            let (copy, review) = (copy.dataset.path().display(), review.path.display());
            Err(Error::usage(format!("{copy} and {review} would count as two reviewers"))
                .hint("name only the review, or only the copy if it has annotations of its own"))
        }
        named => Ok(named.is_some()),
    }
}

/// Whether the copy has annotations of its own, beside any review.
fn add_copy(
    review: &Review,
    source: &Source,
    name: String,
    copy: &Review,
    all: &mut Offer,
    remarks: &mut Vec<String>,
) -> Result<bool> {
    let owners = match &copy.local_members()[..] {
        [] => vec![(name, None)],
        [(_, layer)] => vec![(name, Some(*layer))],
        several => several.iter().map(|(member, layer)| (format!("{name}/{member}"), Some(*layer))).collect(),
    };
    let mut is_annotated = false;
    for (name, layer) in owners {
        let reading = with_progress("matching", |progress| Reading::of_copy(review, copy, layer, progress))?;
        let unmatched = format!("with no match in {}", review.dataset.table.input.name());
        for (count, why) in [(reading.unmatched, &*unmatched), (reading.unanswered, "with no answer")] {
            remarks.extend(
                (count > 0).then(|| format!("{}: left out {} {why}", source.path.display(), counted(count, "item"))),
            );
        }
        remarks.extend((reading.faulty > 0).then(|| {
            let (path, items) = (source.path.display(), counted(reading.faulty, "item"));
            format!("{path}: took the offsets as written in {items} with a problem; see has:problem in that file")
        }));
        is_annotated |= !reading.is_review;
        let is_empty = reading.sheet.keys().next().is_none();
        // One that says nothing makes no reviewer, but does replace what it said before.
        if !is_empty || review.members().any(|(member, _)| member == name) {
            all.sheets.push(source.signed(reading.sheet, name, review)?);
        }
    }
    all.redacted.extend(copy.state.redactions.identifiers());
    Ok(is_annotated)
}

/// A file of bare texts gains the questions that its copies answer: their classes, or else their spans.
fn with_questions_of<'c>(copies: impl Iterator<Item = &'c Review> + Clone, review: Review) -> Result<Review> {
    let (mut options, schema) = (review.options().clone(), review.schema());
    let classes = BTreeSet::from_iter(copies.clone().flat_map(|copy| copy.classes()));
    let labels = BTreeSet::from_iter(copies.flat_map(|copy| copy.index.labels.clone()));
    match () {
        _ if schema.class.is_some() => return Ok(review),
        _ if !classes.is_empty() => options.mapping.classes = classes.into_iter().collect(),
        _ if !labels.is_empty() && !schema.asks_spans && schema.main_role() == Role::Text => {
            options.mapping.labels = labels.into_iter().collect()
        }
        _ => return Ok(review),
    }
    open::read_whole(open::start(options)?)
}

/// Says what was new, and where that leaves the team.
pub fn report(before: &Snapshot, review: &Snapshot, taken: &[Taken]) {
    if taken.is_empty() {
        say("nothing new: the review has all of these answers already");
    }
    for Taken { reviewer, items, strangers } in taken {
        let strangers = (*strangers > 0).then(|| format!(", and {} that this file lacks", number(*strangers)));
        say(format!("took in {reviewer}'s answers to {}{}", counted(*items, "item"), strangers.unwrap_or_default()));
    }
    if taken.iter().any(|taken| taken.reviewer == review.reviewer() && taken.strangers > 0) {
        say("your answers from elsewhere are not yet your own here, as this file lacks some of their items; \
             bring the file up to date and run this again before you go on");
    }
    let [then, now] = [before, review].map(|review| review.state.redactions.identifiers().len());
    if now > then {
        say(format!("redacted {} here, as others have", counted(now - then, "identifier")));
    }
    let is_taken = |name: &&str| taken.iter().any(|taken| taken.reviewer == *name);
    for name in review.members().filter_map(|(member, _)| member.strip_suffix(" (2)")).filter(is_taken) {
        say(format!(
            "{name} answered in two places, so the second counts as {name} (2); two people each need their own --reviewer"
        ));
    }
    let disputed = review.disputed_rows().len();
    if disputed > 0 {
        say(format!("{} disputed: filter with is:disputed in the reviewer", counted(disputed, "item")));
    }
}

/// For a bulk edit, which leaves the others' answers as they were.
pub fn warn_of_new_disputes(disputed_before: usize, review: &Snapshot) {
    let new = review.disputed_rows().len().saturating_sub(disputed_before);
    if new > 0 {
        say(format!(
            "this makes {} with others' answers, which an export leaves out; settle them, or undo and edit the export",
            counted(new, "dispute")
        ));
    }
}
