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
    /// Shingles are thrown into bins twice, and a bin that stays empty copies one that did not. That takes one hash
    /// for every shingle, where a permutation for each bin would take 128.
    pub fn of(shingles: &[u64]) -> Self {
        let mut least = [u64::MAX; BINS];
        for shingle in shingles {
            let hash = mix(*shingle);
            for (round, half) in (0u64..).zip([hash as u32, (hash >> 32) as u32]) {
                let bin = &mut least[half as usize % BINS];
                *bin = (*bin).min(round << 32 | u64::from(half) >> 7);
            }
        }
        // Every sketch tries the bins in one order, so two agree here as often as anywhere.
        let filled = |bin: usize| {
            let others = (0..).map(|attempt| least[mix((bin as u64) << 32 | attempt) as usize % BINS]);
            std::iter::once(least[bin]).chain(others).find(|&hash| hash != u64::MAX || shingles.is_empty())
        };
        Self(std::array::from_fn(|bin| filled(bin).unwrap_or(0) as u8))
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
