//! One person's part of the work. It depends on each item alone, so sorting or adding to the file moves nothing.

use std::fmt;
use std::str::FromStr;
use std::sync::{Arc, OnceLock};

use roaring::RoaringBitmap;

use super::{Review, Snapshot};
use crate::dataset::Row;
use crate::hash;

/// People on different machines must draw the same lots, so these never change.
const SHARD_SEED: u64 = 0x7368_6172;
const OVERLAP_SEED: u64 = 0x6f76_6572;

/// `2/5`
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    part: u64,
    parts: u64,
}

/// The fraction of the work that everyone does, in millionths.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Overlap(u64);

const WHOLE: u64 = 1_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Share {
    pub shard: Shard,
    pub overlap: Overlap,
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let numbers =
            typed.split_once('/').and_then(|(part, parts)| part.trim().parse().ok().zip(parts.trim().parse().ok()));
        match numbers {
            Some((part, parts)) if (1..=parts).contains(&part) => Ok(Self { part, parts }),
            Some((_, parts @ 1..)) => {
                Err(format!("there is no such share\n  hint: they run from 1/{parts} to {parts}/{parts}"))
            }
            _ => Err("not a share\n  hint: write 2/5 for the second of five".into()),
        }
    }
}

impl FromStr for Overlap {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let fraction = match typed.trim().strip_suffix('%') {
            Some(percent) => percent.trim().parse::<f64>().ok().map(|percent| percent / 100.0),
            // A bare 1 could mean 1% or everything.
            None => typed.trim().parse().ok().filter(|fraction| *fraction < 1.0),
        };
        let fraction = fraction.filter(|fraction| (0.0..=1.0).contains(fraction));
        fraction.map(|fraction| Self((fraction * WHOLE as f64).round() as u64)).ok_or_else(|| {
            "not a part of the whole\n  hint: write a percentage up to 100%, such as 10%, or a fraction below 1, such as 0.1"
                .into()
        })
    }
}

impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "share {}/{}", self.shard.part, self.shard.parts)?;
        if self.overlap.0 > 0 { write!(f, "+{}%", self.overlap.0 as f64 / (WHOLE / 100) as f64) } else { Ok(()) }
    }
}

impl Share {
    fn holds(self, unit: u64) -> bool {
        hash::mix(SHARD_SEED, unit) % self.shard.parts + 1 == self.shard.part
            || hash::mix(OVERLAP_SEED, unit) % WHOLE < self.overlap.0
    }
}

/// A share, and its items' ids once asked for.
#[derive(Clone, Debug, Default)]
pub(super) struct Allotment {
    share: Option<Share>,
    ids: Arc<OnceLock<RoaringBitmap>>,
}

impl Allotment {
    pub fn of(share: Option<Share>) -> Self {
        Self { share, ids: Arc::default() }
    }
}

impl Snapshot {
    pub fn share(&self) -> Option<Share> {
        self.allotment.share
    }

    /// The review with its queries, counts and disputes kept to a share.
    pub fn within(&self, share: Option<Share>) -> Self {
        Self { allotment: Allotment::of(share), ..self.clone() }
    }

    /// An item written by hand is in every share, or it could vanish from under its author.
    pub fn is_in_share(&self, row: Row) -> bool {
        self.share().is_none_or(|share| {
            row as usize >= self.index.places.len()
                || share.holds(self.index.group(row).unwrap_or(self.index.keys[row as usize]))
        })
    }

    pub fn rows_in_share(&self) -> Vec<Row> {
        self.rows().filter(|&row| self.is_in_share(row)).collect()
    }

    pub(super) fn ids_in_share(&self) -> &RoaringBitmap {
        match self.share() {
            Some(_) => self.allotment.ids.get_or_init(|| self.identities.ids(&self.rows_in_share())),
            None => &self.identities.present,
        }
    }
}

impl Review {
    pub fn keep_to(&mut self, share: Option<Share>) {
        self.now.allotment = Allotment::of(share);
    }
}
