//! Telling which of a server's datasets a file is, though it may have been sorted, renamed or appended to.

use super::{Known, Server};
use crate::error::{Error, Result};
use crate::review::Snapshot;

/// Keys are hashes, so the lowest are a random sample, and the same one on every machine.
const SAMPLE: usize = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Overlap {
    None,
    Slight,
    /// At least half of the smaller one is in the other.
    Most,
}

fn lowest(mut keys: Vec<i64>) -> Vec<i64> {
    keys.sort_unstable();
    keys.dedup();
    keys.truncate(SAMPLE);
    keys
}

fn overlap(a: &[i64], b: &[i64]) -> Overlap {
    // A full sample says nothing of the keys above its last.
    let limit = [a, b].iter().filter_map(|sample| sample.get(SAMPLE - 1)).min().copied().unwrap_or(i64::MAX);
    let [a, b] = [a, b].map(|sample| &sample[..sample.partition_point(|&key| key <= limit)]);
    match a.iter().filter(|key| b.binary_search(key).is_ok()).count() {
        0 => Overlap::None,
        common if common * 2 >= a.len().min(b.len()) => Overlap::Most,
        _ => Overlap::Slight,
    }
}

/// The dataset to sync with, as the server should know it from now on.
pub fn choose(review: &Snapshot, named: Option<&str>, all: &[Known], server: &mut impl Server) -> Result<Known> {
    let keys = &review.index.keys[..review.index.places.len()];
    let sample = lowest(keys.iter().map(|key| key.cast_signed()).collect());
    let path = review.dataset.table.input.name();
    let file = review.redacted(&path);
    let with = |wanted| Vec::from_iter(all.iter().filter(|known| overlap(&known.sample, &sample) == wanted));
    let name = match (named, &with(Overlap::Most)[..], &with(Overlap::Slight)[..]) {
        (Some(name), ..) => name,
        (None, [only], _) => &only.name,
        (None, [], []) => &file,
        (None, [], some) => {
            return Err(Error::new(format!(
                "{file} has only a few items in common with {} on the server",
                names(some)
            ))
            .hint("pass --dataset with that name to sync with it, or with a new name to keep this file apart"));
        }
        (None, several, _) => {
            return Err(Error::new(format!("{file} fits several datasets on the server: {}", names(several)))
                .hint("choose one with --dataset NAME"));
        }
    };
    let Some(known) = all.iter().find(|known| known.name == name) else {
        return Ok(Known { name: name.to_owned(), sample });
    };
    // A dataset written wholly by hand has only its name to go by.
    let fits = known.sample.is_empty() && sample.is_empty() || overlap(&known.sample, &sample) != Overlap::None;
    if !fits && !is_answered_in(review, name, server)? {
        return Err(Error::new(format!("\"{name}\" on the server is another dataset: none of its items is in {file}"))
            .hint(
                "everyone must review the same rows, with the same joined files; --dataset NEW keeps this file apart",
            ));
    }
    Ok(Known { name: name.to_owned(), sample: lowest([&known.sample[..], &sample].concat()) })
}

/// A small part of a large dataset may miss its sample.
fn is_answered_in(review: &Snapshot, dataset: &str, server: &mut impl Server) -> Result<bool> {
    for entry in server.entries(dataset)? {
        let answered = entry.sheet(dataset, server)?.key_set();
        if review.index.keys.iter().any(|key| answered.contains(key)) {
            return Ok(true);
        }
    }
    Ok(false)
}

fn names(datasets: &[&Known]) -> String {
    Vec::from_iter(datasets.iter().map(|known| format!("\"{}\"", known.name))).join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn samples_tell_a_grown_or_cut_file_from_one_that_shares_a_few_rows() {
        let sample =
            |rows: std::ops::Range<u64>| lowest(rows.map(|row| crate::hash::mix(0, row).cast_signed()).collect());
        for (rows, expected) in [
            (0..200_000, Overlap::Most),
            (500..900, Overlap::Most),
            (19_000..40_000, Overlap::Slight),
            (20_000..40_000, Overlap::None),
        ] {
            assert_eq!(overlap(&sample(0..20_000), &sample(rows.clone())), expected, "{rows:?}");
        }
    }
}
