//! A damaged review is refused and a damaged cache is passed over. Neither gives a wrong answer.

use std::fs;

use curate::dataset::Cache;
use curate::error::Result;
use curate::progress::Progress;
use curate::review::{Options, Review};

use crate::support::Sandbox;

/// All that a person could see of a review.
fn everything(options: &Options) -> Result<String> {
    let mut review = Review::open(options.clone())?;
    review.finish_reading(&Progress::default())?;
    let items =
        review.rows().step_by(review.index.len() / 5).map(|row| review.item(row)).collect::<Result<Vec<_>>>()?;
    Ok(format!("{:?}", (items, review.counts(), review.drift(), review.resume_row()?, review.log()?)))
}

#[test]
fn a_review_cut_short_or_with_a_flipped_bit_is_right_or_refused() {
    let sandbox = Sandbox::with_pairs();
    sandbox.open("pairs.csv --prompt source").press("tvague<enter>ae daily<c-s>rctoo short<enter>fua").quit();
    let path = sandbox.path("pairs.csv.curate");
    let options = Options { input: sandbox.path("pairs.csv"), reviewer: "tester".into(), ..Options::default() };
    let (whole, right) = (fs::read(&path).unwrap(), everything(&options).unwrap());
    let mut rng = fastrand::Rng::with_seed(1);
    // Most of a small review is empty space.
    let in_use = (0..whole.len()).filter(|&at| whole[at..].iter().take(3).any(|&byte| byte != 0));
    let flipped = in_use.map(|at| {
        let mut bytes = whole.clone();
        bytes[at] ^= 1 << rng.u8(0..8);
        (at, bytes)
    });
    let cut = (1..whole.len()).step_by(97).chain([whole.len() - 1]).map(|at| (at, whole[..at].to_vec()));
    let (mut tried, mut refused) = (0, 0);
    for (at, bytes) in flipped.chain(cut) {
        fs::write(&path, &bytes).unwrap();
        tried += 1;
        match everything(&options) {
            Ok(found) => assert_eq!(found, right, "byte {at} of {}", bytes.len()),
            Err(error) => {
                assert!(error.message.contains("pairs.csv.curate") && error.hint.is_some(), "byte {at}: {error}");
                refused += 1;
            }
        }
        assert!(fs::read(&path).unwrap() == bytes, "byte {at}: the review was written to");
    }
    println!("{refused} of {tried} were refused");
}

#[test]
fn a_damaged_cache_only_costs_time() {
    let rows: String = (0..100).map(|id| format!("{id},{}\n", "cough ".repeat(8000))).collect();
    let sandbox = Sandbox::with("a.csv", format!("id,text\n{rows}"));
    // A file that has only just been written is not cached.
    let input = fs::File::options().append(true).open(sandbox.path("a.csv")).unwrap();
    input.set_modified(std::time::UNIX_EPOCH).unwrap();
    let cache = Cache { folder: Some(sandbox.path("cache")) };
    let options = Options { input: sandbox.path("a.csv"), cache, ..Options::default() };
    let cached = || fs::read_dir(sandbox.path("cache")).unwrap().map(|entry| entry.unwrap().path()).collect::<Vec<_>>();
    let mut review = Review::open(options.clone()).unwrap();
    review.set_place(0);
    review.cache_place();
    let right = everything(&options).unwrap();
    assert_eq!(cached().len(), 2);
    for path in cached() {
        let whole = fs::read(&path).unwrap();
        for at in (0..whole.len()).step_by(whole.len() / 6) {
            let mut flipped = whole.clone();
            flipped[at] ^= 0x10;
            for bytes in [&flipped[..], &whole[..at]] {
                fs::write(&path, bytes).unwrap();
                assert!(everything(&options).unwrap() == right, "byte {at} of {path:?}");
            }
        }
    }
}
