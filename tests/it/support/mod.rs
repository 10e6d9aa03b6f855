//! What the tests share: a sandbox to run the binary in, and a terminal to watch it on.

mod listed;
pub mod mock;
mod notes;
mod outcome;
mod sandbox;
mod terminal;

use std::path::PathBuf;

pub use listed::{Content, Listed};
pub use mock::Mock;
pub use notes::TRAIN;
pub use outcome::Outcome;
pub use sandbox::Sandbox;
pub use terminal::Terminal;

/// `pairs.csv` in [`Sandbox::with_pairs`].
pub const PAIRS: &str = "\
id,source,instruction,solution
1,Ice a sprain for 20 minutes.,How long should I ice it?,Up to 45 minutes
2,Take at most 8 tablets a day.,How many tablets?,At most 8 tablets
3,A cold lasts about a week.,How long is a cold?,About a week
4,Drink water with a fever.,What helps a fever?,Drink water
5,Take the tablets with food.,When do I take them?,With food
";

/// A file or folder of the public datasets, for a test marked `#[ignore]`.
pub fn real_data(path: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("CURATE_REAL_DATA").expect("set CURATE_REAL_DATA to the data folder")).join(path)
}
