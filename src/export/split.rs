//! Dividing an export so that nothing a model is tested on has a twin, or its source, in what it is trained on.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use foldhash::HashMap;

use super::format::is_gzip;
use crate::checks::RowSets;
use crate::dataset::Row;
use crate::error::{Error, Result};
use crate::hash;
use crate::model::Role;
use crate::progress::Progress;
use crate::review::Snapshot;
use crate::text::phrase::{counted, number};

/// Percentages, two or three of them.
#[derive(Clone, Debug, PartialEq)]
pub struct Shares(Vec<f64>);

impl FromStr for Shares {
    type Err = &'static str;

    fn from_str(typed: &str) -> Result<Self, Self::Err> {
        let shares: Option<Vec<f64>> =
            typed.split('/').map(|share| share.trim().parse().ok().filter(|&share| share > 0.0)).collect();
        shares
            .filter(|shares| (2..=3).contains(&shares.len()) && (shares.iter().sum::<f64>() - 100.0).abs() < 1e-6)
            .map(Self)
            .ok_or("give two or three shares above 0 that add up to 100, such as 80/10/10")
    }
}

impl Shares {
    pub fn names(&self) -> &'static [&'static str] {
        if self.0.len() == 2 { &["train", "test"] } else { &["train", "validation", "test"] }
    }

    /// `out.jsonl` gives `out.train.jsonl` and so on.
    pub fn paths(&self, out: &Path) -> Vec<PathBuf> {
        if is_gzip(out) {
            return self.paths(&out.with_extension("")).iter().map(|path| path.with_added_extension("gz")).collect();
        }
        let named = |name| out.with_extension(name).with_added_extension(out.extension().unwrap_or_default());
        self.names().iter().map(named).collect()
    }

    /// A side of an earlier split would share items with the new ones.
    pub fn check_no_stale_side(&self, out: &Path) -> Result<()> {
        let own = self.paths(out);
        match Self(vec![0.0; 3]).paths(out).into_iter().find(|path| !own.contains(path) && path.exists()) {
            Some(stale) => {
                Err(Error::new(format!("{} is from another split, and would overlap this one", stale.display()))
                    .hint("delete it, or name another output"))
            }
            None => Ok(()),
        }
    }
}

/// Items with the same prompt and answer. To the checks they differ by their sources, which a model may never see.
pub fn same_exchanges(review: &Snapshot, rows: &[Row], progress: &Progress) -> Result<Vec<Vec<Row>>> {
    let hashed = review.map_items(rows, progress, |row, item| {
        let texts = item.with_role(Role::Prompt).chain(item.with_role(Role::Response));
        let hash = texts.fold(0, |hash, text| hash::seeded(text.text.trim().as_bytes(), hash));
        [Role::Prompt, Role::Response].iter().all(|&role| item.with_role(role).next().is_some()).then_some((hash, row))
    })?;
    Ok(RowSets::by_key(hashed))
}

pub struct Split {
    /// The rows of each side, in order.
    pub sides: Vec<Vec<Row>>,
    /// How it was made, and the real sizes.
    pub summary: String,
}

/// `clusters` are the sets of duplicates.
pub fn divide(review: &Snapshot, rows: &[Row], clusters: &[Vec<Row>], shares: &Shares, seed: u64) -> Result<Split> {
    let mut sets = inseparable(review, rows, clusters);
    let (count, largest) = (sets.len(), sets.iter().map(Vec::len).max().unwrap_or(0));
    if count < shares.0.len() {
        return Err(Error::new(format!(
            "cannot split {} {} ways: they make {} that must each stay on one side",
            counted(rows.len(), "item"),
            shares.0.len(),
            counted(count, "set")
        ))
        .hint("duplicates, and items of one source or note, stay together; accept items from more sources"));
    }
    sets.sort_by_cached_key(|set| set.iter().map(|&row| review.lot(row, seed)).min().map(scrambled));
    let mut sides = vec![Vec::new(); shares.0.len()];
    for (position, set) in sets.into_iter().enumerate() {
        let must_fill = count - position <= sides.iter().filter(|side: &&Vec<Row>| side.is_empty()).count();
        let room = |side: usize| shares.0[side] / 100.0 * rows.len() as f64 - sides[side].len() as f64;
        let open = (0..sides.len()).filter(|&side| !must_fill || sides[side].is_empty());
        let roomiest = open.max_by(|&a, &b| room(a).total_cmp(&room(b))).unwrap_or(0);
        sides[roomiest].extend(set);
    }
    sides.iter_mut().for_each(|side| side.sort_unstable());
    let size = |(name, side): (&&str, &Vec<Row>)| {
        format!("{name} {} ({:.1}%)", number(side.len()), 100.0 * side.len() as f64 / rows.len() as f64)
    };
    let sizes: Vec<String> = shares.names().iter().zip(&sides).map(size).collect();
    let summary = format!(
        "split with seed {seed} into {}, keeping {} whole (the largest has {})",
        sizes.join(", "),
        counted(count, "set"),
        counted(largest, "item")
    );
    Ok(Split { sides, summary })
}

/// The least of many lots is small, which would send every large set to the same side.
fn scrambled(lot: u64) -> u64 {
    hash::bytes(&lot.to_le_bytes())
}

/// The rows in sets that share a group or a cluster, directly or through other items.
fn inseparable(review: &Snapshot, rows: &[Row], clusters: &[Vec<Row>]) -> Vec<Vec<Row>> {
    let mut sets = RowSets::new(review);
    let mut first_of_group = HashMap::default();
    for &row in rows {
        if let Some(group) = review.index.group(row) {
            sets.join(row, *first_of_group.entry(group).or_insert(row));
        }
    }
    clusters.iter().for_each(|cluster| sets.join_all(cluster));
    sets.among(rows)
}
