//! How fast items are being decided, and how long the rest will take.

use serde::Serialize;

use crate::review::Snapshot;

/// A longer pause between two verdicts is a break, not reading.
const LONGEST_READ_MS: i64 = 5 * 60 * 1000;
const FEWEST_TIMED: u64 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Pace {
    pub seconds_per_item: f64,
    pub seconds_left: f64,
}

impl Pace {
    /// From the latest verdicts given one by one. `None` until there are a few.
    pub fn of(review: &Snapshot, pending: usize) -> Option<Self> {
        Self::from_verdicts(review.recent_verdicts(), pending)
    }

    fn from_verdicts(verdicts: impl Iterator<Item = (i64, u64)> + Clone, pending: usize) -> Option<Self> {
        let gaps = verdicts.clone().zip(verdicts.skip(1)).map(|((before, _), (time, items))| (time - before, items));
        let (time, items) = gaps
            .filter(|(gap, _)| (0..=LONGEST_READ_MS).contains(gap))
            .fold((0, 0), |sum, (gap, items)| (sum.0 + gap, sum.1 + items));
        let seconds_per_item = time as f64 / 1000.0 / items as f64;
        (items >= FEWEST_TIMED).then_some(Self { seconds_per_item, seconds_left: seconds_per_item * pending as f64 })
    }

    pub fn describe(&self) -> String {
        let left = indicatif::HumanDuration(std::time::Duration::from_secs_f64(self.seconds_left));
        format!("{:.1} seconds an item; about {left} left", self.seconds_per_item)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_break_does_not_count() {
        let verdicts = [(0, 1), (4000, 1), (8000, 1), (3_600_000, 1), (3_608_000, 2)];
        let pace = Pace::from_verdicts(verdicts.into_iter(), 900).unwrap();
        assert_eq!((pace.seconds_per_item, pace.seconds_left), (4.0, 3600.0));
    }
}
