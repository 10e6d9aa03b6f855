//! Agreement beyond chance on a question whose answers have no order.

use std::collections::BTreeMap;

/// How many items got each combination of answers, one a reviewer, with `None` for a missing one.
#[derive(Clone, Debug)]
pub struct Ratings<A>(BTreeMap<Vec<Option<A>>, usize>);

impl<A> Default for Ratings<A> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

/// Two reviewers, over the items that both answered.
pub struct Cohen {
    pub items: usize,
    pub agreed: usize,
    /// `None` where chance alone would make them agree.
    pub kappa: Option<f64>,
}

impl<A: Ord + Clone> Ratings<A> {
    pub fn add(&mut self, answers: &[Option<A>], items: usize) {
        match self.0.get_mut(answers) {
            Some(count) => *count += items,
            None if answers.iter().flatten().count() > 1 => drop(self.0.insert(answers.to_vec(), items)),
            None => {}
        }
    }

    pub fn merge(&mut self, other: &Self) {
        other.0.iter().for_each(|(answers, items)| self.add(answers, *items));
    }

    /// Those with at least two answers.
    pub fn items(&self) -> usize {
        self.0.values().sum()
    }

    pub fn cohen(&self, a: usize, b: usize) -> Cohen {
        let (mut items, mut agreed, mut totals) = (0, 0, BTreeMap::<&A, [usize; 2]>::new());
        for (answers, &count) in &self.0 {
            let (Some(first), Some(second)) = (&answers[a], &answers[b]) else { continue };
            items += count;
            agreed += if first == second { count } else { 0 };
            totals.entry(first).or_default()[0] += count;
            totals.entry(second).or_default()[1] += count;
        }
        let by_chance: f64 = totals.values().map(|&[first, second]| first as f64 * (items - second) as f64).sum();
        let kappa = (by_chance > 0.0).then(|| 1.0 - (items - agreed) as f64 * items as f64 / by_chance);
        Cohen { items, agreed, kappa }
    }

    /// Krippendorff's. `None` unless at least two different answers were given.
    pub fn alpha(&self) -> Option<f64> {
        let (mut differing, mut totals) = (0.0, BTreeMap::<&A, usize>::new());
        for (answers, &count) in &self.0 {
            let given = || answers.iter().flatten();
            let unlike: usize = given().map(|one| given().filter(|other| *other != one).count()).sum();
            differing += (unlike * count) as f64 / (given().count() - 1) as f64;
            given().for_each(|answer| *totals.entry(answer).or_default() += count);
        }
        let all: usize = totals.values().sum();
        let by_chance: f64 = totals.values().map(|&total| total as f64 * (all - total) as f64).sum();
        (by_chance > 0.0).then(|| 1.0 - differing * (all - 1) as f64 / by_chance)
    }
}
