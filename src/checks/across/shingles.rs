//! Word 3-grams as hashes, and their exact Jaccard similarity.

use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::sketch::{ODD, mix};
use crate::text::words::{is_common_ideograph, is_unspaced_letter, words};

/// An ASCII word of up to this many letters is hashed as one number.
const SHORT: usize = size_of::<u128>();
const EACH_BYTE: u128 = u128::MAX / 0xFF;
/// By a word's length, the bits of the number that it fills.
const FILLED: [u128; SHORT + 1] = {
    let (mut filled, mut length) = ([0; SHORT + 1], 1);
    while length <= SHORT {
        filled[length] = filled[length - 1] << 8 | 0xFF;
        length += 1;
    }
    filled
};

/// Adds a hash for each word, whatever its case or the encoding of its accents.
pub fn hash_words(text: &str, hashes: &mut Vec<u64>) {
    for word in words(text) {
        let window = text.as_bytes()[word.start..].first_chunk();
        match window.and_then(|window| hash_short(window, word.len())) {
            Some(hash) => hashes.push(hash),
            None => hash_any(&text[word], hashes),
        }
    }
}

/// `None` unless the window starts with a short ASCII word of this length.
fn hash_short(window: &[u8; SHORT], length: usize) -> Option<u64> {
    // The bit that makes a letter small is set in digits already.
    let small = (u128::from_le_bytes(*window) | (0x20 * EACH_BYTE)) & FILLED.get(length)?;
    (small & (0x80 * EACH_BYTE) == 0).then(|| mix(small as u64 ^ ((small >> 64) as u64).wrapping_mul(ODD)))
}

fn hash_any(word: &str, hashes: &mut Vec<u64>) {
    if word.chars().all(is_common_ideograph) {
        return hashes.push(hash_letters(word.chars()));
    }
    let composed = (!is_nfc(word)).then(|| word.nfc().collect::<String>());
    let word = composed.as_deref().unwrap_or(word);
    if word.starts_with(is_unspaced_letter) {
        return hashes.extend(word.chars().map(|letter| hash_letters(std::iter::once(letter))));
    }
    let window = std::array::from_fn(|at| word.as_bytes().get(at).copied().unwrap_or(0));
    let short = hash_short(&window, word.len());
    hashes.push(short.unwrap_or_else(|| hash_letters(word.chars().flat_map(char::to_lowercase))));
}

fn hash_letters(letters: impl Iterator<Item = char>) -> u64 {
    mix(letters.fold(ODD, |hash, letter| (hash.rotate_left(23) ^ u64::from(letter)).wrapping_mul(ODD)))
}

/// Fewer than three words make one shingle. Texts with different salts share none.
pub fn shingles(words: &[u64], salt: u64) -> Vec<u64> {
    let shingle = |words: &[u64]| words.iter().fold(0u64, |all, word| all.rotate_left(21).wrapping_add(*word)) ^ salt;
    match words.len() {
        1 | 2 => vec![shingle(words)],
        _ => words.windows(3).map(shingle).collect(),
    }
}

pub fn jaccard(a: Vec<u64>, b: Vec<u64>) -> f64 {
    let [a, b] = [a, b].map(foldhash::HashSet::from_iter);
    let shared = a.intersection(&b).count();
    shared as f64 / (a.len() + b.len() - shared).max(1) as f64
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    fn plain_shingles(text: &str) -> HashSet<Vec<String>> {
        let text: String = text.nfc().collect();
        let small = |word: &str| word.chars().flat_map(char::to_lowercase).collect();
        let words: Vec<String> = words(&text).map(|word| small(&text[word])).collect();
        words.windows(words.len().clamp(1, 3)).map(<[_]>::to_vec).collect()
    }

    fn hashed_shingles(text: &str) -> Vec<u64> {
        let mut hashes = Vec::new();
        hash_words(text, &mut hashes);
        shingles(&hashes, 0)
    }

    const TEXT: &str = "((a|A|k|\u{212A}|é|E\u{301}|が|か\u{3099}|发|a{15,17}|A{15,16}1)[ ’.]){0,30}";

    proptest::proptest! {
        #[test]
        fn hashes_are_as_similar_as_the_words_themselves(start in TEXT, one in TEXT, other in TEXT) {
            let (one, other) = (format!("{start}{one}"), format!("{other}{}", start.to_uppercase()));
            let (a, b) = (plain_shingles(&one), plain_shingles(&other));
            let plain = a.intersection(&b).count() as f64 / a.union(&b).count().max(1) as f64;
            assert_eq!(jaccard(hashed_shingles(&one), hashed_shingles(&other)), plain);
        }
    }
}
