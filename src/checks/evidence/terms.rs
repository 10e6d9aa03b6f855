//! The terms by which two texts are compared: stems of content words, or pairs of characters in unspaced scripts.

use unicode_normalization::UnicodeNormalization;

use super::language::Tally;
use crate::hash;
use crate::text::words::{is_ideograph, is_unspaced_letter, words};

/// Cutting words this short joins most inflections, and many cognates, with no dictionary.
const STEM_LETTERS: usize = 6;
const ENDINGS: [&str; 10] = ["ing", "ies", "ied", "ed", "es", "ly", "s", "e", "y", "x"];
const PARTICLES: [char; 16] =
    ['的', '了', '是', '和', '在', '也', '或', '与', '及', '这', '那', '您', '你', '我', '吗', '就'];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Term {
    hash: u64,
    is_pair: bool,
}

impl Term {
    fn new(text: &str, is_pair: bool) -> Self {
        Self { hash: hash::bytes(text.as_bytes()), is_pair }
    }

    /// Any word, even a function word.
    pub fn of_word(word: &str) -> Self {
        let mut folded = String::new();
        fold(word, &mut folded);
        Self::new(stem(&folded), false)
    }

    /// How much the term says. Half of all pairs straddle two words, and mean nothing.
    pub fn weight(self) -> f64 {
        if self.is_pair { 0.5 } else { 1.0 }
    }
}

/// Sets `folded` to the word in lower case and without accents.
pub fn fold(word: &str, folded: &mut String) {
    folded.clear();
    if word.is_ascii() {
        folded.push_str(word);
        folded.make_ascii_lowercase();
    } else if word.starts_with(is_ideograph) {
        folded.push_str(word);
    } else {
        folded.extend(word.nfkd().filter(|c| !('\u{300}'..='\u{36F}').contains(c)).flat_map(char::to_lowercase));
    }
}

fn stem(word: &str) -> &str {
    // Most words end in none of them, which their last letter shows.
    let mut endings = ENDINGS.iter().filter(|ending| ending.as_bytes().last() == word.as_bytes().last());
    let bare = endings.find_map(|ending| word.strip_suffix(ending).filter(|bare| bare.len() >= 3));
    let bare = bare.unwrap_or(word);
    bare.char_indices().nth(STEM_LETTERS).map_or(bare, |(at, _)| &bare[..at])
}

pub fn terms_of(text: &str) -> Vec<Term> {
    let mut terms = Vec::new();
    read(text, &mut Tally::default(), |term| terms.push(term));
    terms
}

/// Hands over each term of the text, and counts its words in `tally`.
pub fn read(text: &str, tally: &mut Tally, mut each: impl FnMut(Term)) {
    let mut folded = String::with_capacity(32);
    let mut last_ideograph = None;
    for bytes in words(text) {
        let word = &text[bytes.clone()];
        fold(word, &mut folded);
        if tally.count(word, &folded) || word.starts_with(PARTICLES) {
            continue;
        }
        if word.starts_with(is_ideograph) {
            if let Some(last) = last_ideograph.replace(bytes.clone()).filter(|last| last.end == bytes.start) {
                each(Term::new(&text[last.start..bytes.end], true));
            }
        } else if word.starts_with(is_unspaced_letter) {
            let edges: Vec<usize> = word.char_indices().map(|(at, _)| at).chain([word.len()]).collect();
            edges.windows(4).for_each(|run| each(Term::new(&word[run[0]..run[3]], true)));
        } else if word.starts_with(|c: char| c.is_ascii_digit()) {
            // `300mg` and `300 mg` share their figure.
            each(Term::new(word.split(|c: char| !c.is_ascii_digit()).next().unwrap_or(word), false));
        } else if folded.len() > 1 {
            each(Term::new(stem(&folded), false));
        }
    }
}
