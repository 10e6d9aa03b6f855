//! Where each group's rows stand, so that finding them does not take a pass over the file.

use std::ops::Range;

use super::Snapshot;
use crate::dataset::Row;

/// Each unbroken run of rows in one group, sorted by group and then by place. Group 0 is the rows in none.
#[derive(Debug)]
pub(super) struct Runs(Vec<(u64, Range<Row>)>);

impl Runs {
    fn of(groups: &[u64]) -> Self {
        let mut end = 0;
        let mut runs = Vec::from_iter(groups.chunk_by(PartialEq::eq).map(|run| {
            let start = end;
            end += run.len() as Row;
            (run[0], start..end)
        }));
        runs.sort_unstable_by_key(|(group, rows)| (*group, rows.start));
        Self(runs)
    }

    fn members(&self, group: u64) -> impl Iterator<Item = Row> {
        let from_first = self.0[self.0.partition_point(|run| run.0 < group)..].iter();
        from_first.take_while(move |run| run.0 == group).flat_map(|(_, rows)| rows.clone())
    }

    fn ranks(&self) -> Option<Vec<u32>> {
        let mut groups = Vec::from_iter(self.0.chunk_by(|a, b| a.0 == b.0 && a.0 != 0));
        if groups.len() == self.0.len() {
            return None;
        }
        groups.sort_unstable_by_key(|runs| runs[0].1.start);
        let mut ranks = vec![0; self.0.iter().map(|(_, rows)| rows.len()).sum()];
        let gathered = groups.into_iter().flatten().flat_map(|(_, rows)| rows.clone());
        (0..).zip(gathered).for_each(|(rank, row)| ranks[row as usize] = rank);
        Some(ranks)
    }
}

impl Snapshot {
    fn runs(&self) -> &Runs {
        self.runs.get_or_init(|| Runs::of(&self.index.groups))
    }

    /// The rows in the same group as this one, wherever they stand, in file order.
    pub fn group_members(&self, row: Row) -> Vec<Row> {
        self.index.group(row).map_or_else(|| vec![row], |group| self.runs().members(group).collect())
    }

    /// Each row's rank once groups are gathered where they first occur. `None` if they already are.
    pub fn ranks_by_group(&self) -> Option<Vec<u32>> {
        self.runs().ranks()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn runs_give_what_a_pass_over_every_row_gives(groups in prop::collection::vec(0..5_u64, 0..12)) {
            let (runs, rows) = (Runs::of(&groups), 0..groups.len() as Row);
            let members = |group| Vec::from_iter(rows.clone().filter(|&row| groups[row as usize] == group));
            for group in 1..5 {
                prop_assert_eq!(Vec::from_iter(runs.members(group)), members(group));
            }
            let mut gathered = Vec::from_iter(rows.clone());
            gathered.sort_by_key(|&row| if groups[row as usize] == 0 { row } else { members(groups[row as usize])[0] });
            let ranks = Vec::from_iter(rows.map(|row| gathered.iter().position(|&other| other == row).unwrap() as u32));
            prop_assert_eq!(runs.ranks(), Some(ranks).filter(|ranks| !ranks.is_sorted()));
        }
    }
}
