//! From examples to a tagger, in bounded time.

use super::crf::{EPOCHS, Lesson, Tag};
use super::features::Reading;
use super::sample::Sample;
use super::tokens::Run;
use super::{Example, Tagger};
use crate::error::Result;
use crate::progress::Progress;

/// The most text read for phrases.
const READ_BYTES: usize = 16_000_000;
/// About the most tokens that the CRF trains on: in stretches with a mark or a marked phrase, and in plain ones.
const TELLING_TOKENS: usize = 250_000;
const PLAIN_TOKENS: usize = 120_000;
const STRETCH_TOKENS: usize = 12;
/// A sampled stretch stands for others, but no step may be huge.
const HEAVIEST: f32 = 8.0;

pub fn learn(examples: &[Example], progress: &Progress) -> Result<Tagger> {
    let examples = within_budget(examples);
    let count = examples.len() as u64;
    progress.start(count * (3 + EPOCHS));
    // Tokens are made anew in each pass, since keeping them would take many times the text's memory.
    let samples = || examples.iter().map(|example| progress.advance(1).map(|()| Sample::new(example)));

    let mut tagger = Tagger::default();
    for sample in samples() {
        let sample = sample?;
        tagger.phrases.collect(&sample);
        if sample.own_label.is_none() {
            sample.marked.iter().for_each(|span| tagger.labeller.add(&sample.tokens, span.run.clone(), span.label));
        }
        if sample.is_complete || !sample.marked.is_empty() {
            let taught = tagger.taught.entry(sample.own_label.map(str::to_owned)).or_default();
            *taught += if sample.is_complete { sample.outermost.len() } else { 0 };
        }
    }
    tagger.labeller.train(progress)?;

    let (mut marked, mut plain) = (0, 0);
    for sample in samples() {
        let sample = sample?;
        tagger.phrases.count(&sample);
        for run in stretches(&sample) {
            *(if has_mark(&sample, &run) { &mut marked } else { &mut plain }) += run.len();
        }
    }

    let telling_share = (TELLING_TOKENS as f32 / marked.max(1) as f32).min(1.0);
    let plain_share = (PLAIN_TOKENS as f32 / plain.max(1) as f32).min(telling_share);
    let mut random = fastrand::Rng::with_seed(0);
    let mut lessons: Vec<Lesson> = Vec::new();
    let mut room = 2 * TELLING_TOKENS + PLAIN_TOKENS;
    for sample in samples() {
        let sample = sample?;
        let own = tagger.phrases.evidence(&sample);
        let reading = Reading::new(&sample.tokens, sample.own_label, &tagger.phrases, &own);
        for run in stretches(&sample) {
            let is_telling = has_mark(&sample, &run) || run.clone().any(|at| reading.is_familiar(at));
            let share = if is_telling { telling_share } else { plain_share };
            if random.f32() < share && run.len() <= room {
                room -= run.len();
                let tokens = run.map(|at| (reading.features(at), sample.tags[at]));
                lessons.push(tagger.crf.lesson(tokens, (telling_share / share).min(HEAVIEST)));
            }
        }
    }
    tagger.crf.train(lessons, progress, count)?;
    Ok(tagger)
}

/// A fair sample in a mixed order, so that whatever is cut off later is not one end of the file.
fn within_budget(examples: &[Example]) -> Vec<&Example> {
    let teaches = |example: &&Example| example.is_complete || !example.marks.is_empty() || !example.refused.is_empty();
    let mut chosen: Vec<&Example> = examples.iter().filter(teaches).collect();
    fastrand::Rng::with_seed(0).shuffle(&mut chosen);
    let mut read = 0;
    chosen.retain(|example| {
        let has_room = read < READ_BYTES;
        read += example.text.len();
        has_room
    });
    chosen
}

/// A complete text in short runs, each cut between two unmarked tokens.
fn stretches(sample: &Sample) -> Vec<Run> {
    let mut runs = Vec::new();
    let (tags, mut start) = (&sample.tags, 0);
    for end in (1..=tags.len()).filter(|_| sample.is_complete) {
        if end == tags.len() || (end - start >= STRETCH_TOKENS && tags[end - 1..=end] == [Tag::Outside; 2]) {
            runs.push(start..end);
            start = end;
        }
    }
    runs
}

fn has_mark(sample: &Sample, run: &Run) -> bool {
    sample.tags[run.clone()].iter().any(|&tag| tag != Tag::Outside)
}
