//! A MinHash sketch, which estimates the Jaccard similarity of two sets of shingles.

const BINS: usize = 128;
/// The least chance that a pair exactly at the threshold shares a band.
const LEAST_RECALL: f64 = 0.995;
/// How many standard deviations an estimate may fall short before the pair goes unread.
const MARGIN: f64 = 3.5;
pub const ODD: u64 = 0x9E37_79B9_7F4A_7C15;

#[inline]
pub fn mix(value: u64) -> u64 {
    let product = u128::from(value ^ ODD) * 0xD6E8_FEB8_6659_FD93;
    (product >> 64) as u64 ^ product as u64
}

/// The hash of a sequence.
pub fn chain(hashes: impl IntoIterator<Item = u64>) -> u64 {
    hashes.into_iter().fold(0, |all, next| mix(all ^ next.wrapping_mul(ODD)))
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
        let mut bins = [0; BINS];
        std::iter::zip(&mut bins, &least).for_each(|(bin, &hash)| *bin = hash as u8);
        Self(bins)
    }

    #[inline]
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

    #[inline]
    pub fn key(self, sketch: &Sketch, band: usize) -> u64 {
        let bins = &sketch.0[band * self.width..][..self.width];
        chain([band as u64, bins.iter().fold(0, |key, &bin| key << 8 | u64::from(bin))])
    }

    pub fn least_estimate(self) -> f64 {
        self.threshold - MARGIN * (self.threshold * (1.0 - self.threshold) / BINS as f64).sqrt()
    }
}
