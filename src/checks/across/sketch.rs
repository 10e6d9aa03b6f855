//! Word 3-grams, their exact Jaccard similarity, and a MinHash sketch that estimates it.

use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::text::words::words;

const BINS: usize = 128;
/// The least chance that a pair exactly at the threshold shares a band.
const LEAST_RECALL: f64 = 0.995;
/// How many standard deviations an estimate may fall short before the pair goes unread.
const MARGIN: f64 = 3.5;
const ODD: u64 = 0x9E37_79B9_7F4A_7C15;

pub fn mix(value: u64) -> u64 {
    let product = u128::from(value ^ ODD) * 0xD6E8_FEB8_6659_FD93;
    (product >> 64) as u64 ^ product as u64
}

/// The hash of a sequence.
pub fn chain(hashes: impl IntoIterator<Item = u64>) -> u64 {
    hashes.into_iter().fold(0, |all, next| mix(all.wrapping_mul(ODD) ^ next))
}

fn hash_word(letters: impl Iterator<Item = char>) -> u64 {
    letters.fold(ODD, |hash, letter| (hash.rotate_left(23) ^ u64::from(letter)).wrapping_mul(ODD))
}

/// Thai, Lao, Burmese and Khmer, which like Chinese put no spaces between words.
fn is_unspaced(letter: char) -> bool {
    matches!(letter as u32, 0x0E00..=0x0EFF | 0x1000..=0x109F | 0x1780..=0x17FF)
}

/// Adds a hash for each word, whatever its case or the encoding of its accents.
pub fn hash_words(text: &str, hashes: &mut Vec<u64>) {
    if text.is_ascii() {
        let words = text.as_bytes().split(|byte| !byte.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
        return hashes.extend(words.map(|word| hash_word(word.iter().map(|byte| byte.to_ascii_lowercase().into()))));
    }
    let composed = (!is_nfc(text)).then(|| text.nfc().collect::<String>());
    let text = composed.as_deref().unwrap_or(text);
    for word in words(text).map(|word| &text[word]) {
        match word.starts_with(is_unspaced) {
            true => hashes.extend(word.chars().map(|letter| hash_word(std::iter::once(letter)))),
            false => hashes.push(hash_word(word.chars().flat_map(char::to_lowercase))),
        }
    }
}

/// Fewer than three words make one shingle. Texts with different salts share none.
pub fn shingles(words: &[u64], salt: u64) -> Vec<u64> {
    words.windows(words.len().clamp(1, 3)).map(|three| chain(three.iter().copied()) ^ salt).collect()
}

pub fn jaccard(a: Vec<u64>, b: Vec<u64>) -> f64 {
    let [a, b] = [a, b].map(foldhash::HashSet::from_iter);
    let shared = a.intersection(&b).count();
    shared as f64 / (a.len() + b.len() - shared).max(1) as f64
}

/// A byte of the least hash in each bin. Two sketches agree in a bin about as often as their Jaccard similarity.
#[derive(Clone)]
pub struct Sketch([u8; BINS]);

impl Sketch {
    /// Shingles are thrown into bins, round after round, until none is empty. That takes about 700 hashes, where a
    /// permutation for each bin would take 128 for every shingle.
    pub fn of(shingles: &[u64]) -> Self {
        let mut least = [u64::MAX; BINS];
        let (mut round, mut empty) = (0u64, if shingles.is_empty() { 0 } else { BINS });
        while empty > 0 {
            let seed = mix(round);
            for shingle in shingles {
                let hash = mix(shingle ^ seed);
                let bin = &mut least[hash as usize % BINS];
                empty -= usize::from(*bin == u64::MAX);
                *bin = (*bin).min(round << 32 | hash >> 32);
            }
            round += 1;
        }
        Self(least.map(|hash| hash as u8))
    }

    pub fn estimate(&self, other: &Self) -> f64 {
        f64::from(std::iter::zip(&self.0, &other.0).map(|(a, b)| u8::from(a == b)).sum::<u8>()) / BINS as f64
    }
}

/// How sketches are cut up, so that similar ones are equal in some band and others seldom are.
#[derive(Clone, Copy)]
pub struct Bands {
    pub threshold: f64,
    width: usize,
}

impl Bands {
    pub fn new(threshold: f64) -> Self {
        let recall = |width: usize| 1.0 - (1.0 - threshold.powi(width as i32)).powi((BINS / width) as i32);
        Self { threshold, width: (3..=8).rev().find(|&width| recall(width) >= LEAST_RECALL).unwrap_or(2) }
    }

    /// At most 64.
    pub fn count(self) -> usize {
        BINS / self.width
    }

    pub fn key(self, sketch: &Sketch, band: usize) -> u64 {
        let bins = &sketch.0[band * self.width..][..self.width];
        chain([band as u64, bins.iter().fold(0, |key, &bin| key << 8 | u64::from(bin))])
    }

    pub fn least_estimate(self) -> f64 {
        self.threshold - MARGIN * (self.threshold * (1.0 - self.threshold) / BINS as f64).sqrt()
    }
}
