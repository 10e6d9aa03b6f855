//! `repetition`: the response goes round in a loop.

use foldhash::HashMap;

use super::prose;
use crate::hash;
use crate::model::{Check, Finding, Text};
use crate::text::ByteRange;
use crate::text::words::words;

/// A loop of three rounds or more has at least so many words in all: `no, no, no` is not one.
const LOOP_WORDS: usize = 12;
/// A sentence this long is not said twice running on purpose, unless as a line of verse.
const SENTENCE_WORDS: usize = 5;

struct Word {
    hash: u64,
    at: ByteRange,
}

pub fn find(response: &Text) -> Option<Finding> {
    let text = response.text.as_str();
    let words = prose_words(text);
    let mut last_seen: HashMap<(u64, u64), usize> = HashMap::with_capacity_and_hasher(words.len(), <_>::default());
    // The `run` words before this one each equal the word `period` before them.
    let (mut period, mut run) = (0, 0);
    for at in 1..words.len() {
        let earlier = last_seen.insert((words[at - 1].hash, words[at].hash), at);
        if run > 0 && words[at].hash == words[at - period].hash {
            run += 1;
            continue;
        }
        if let Some(finding) = as_loop(response, &words[..at], period, run) {
            return Some(finding);
        }
        (period, run) = earlier.map_or((0, 0), |earlier| (at - earlier, 0));
        // The period may show only some words into the second round.
        let agrees = |back: &usize| words[at - back].hash == words[at - back - period].hash;
        run = if period > 0 { (0..=at - period).take(LOOP_WORDS).take_while(agrees).count() } else { run };
    }
    as_loop(response, &words, period, run)
}

/// The finding, if the last `run` words repeat those `period` before them often enough.
fn as_loop(response: &Text, words: &[Word], period: usize, run: usize) -> Option<Finding> {
    if run == 0 || run < period {
        return None;
    }
    let (text, looped) = (response.text.as_str(), &words[words.len() - run - period..]);
    let bytes = |words: &[Word]| Some(words.first()?.at.start..words.last()?.at.end);
    let (round, whole) = (&text[bytes(&looped[..period])?], &text[bytes(looped)?]);
    let rounds = looped.len() / period;
    let is_loop = match rounds {
        2 => {
            let is_punctuated = text[bytes(&looped[..=period])?].contains(prose::STOPS);
            is_punctuated && prose::length(round) >= SENTENCE_WORDS && !whole.contains(['\n', '"', '“', ':', '：'])
        }
        _ => prose::length(whole) >= LOOP_WORDS,
    };
    let repeats = bytes(&looped[period..])?;
    (is_loop && round.contains(char::is_alphabetic)).then(|| {
        Finding::new(Check::Repetition, format!("the same words come {rounds} times running"))
            .at(&response.name, repeats)
    })
}

fn prose_words(text: &str) -> Vec<Word> {
    let mut found = Vec::new();
    for line in prose::lines(text) {
        if line.is_code {
            // A word like no other, so that no loop runs across the code.
            found.push(Word { hash: line.start as u64, at: line.start..line.start });
            continue;
        }
        let word = |at: ByteRange| Word {
            hash: hash::bytes(line.text[at.clone()].as_bytes()),
            at: line.start + at.start..line.start + at.end,
        };
        found.extend(words(line.text).map(word));
    }
    found
}
