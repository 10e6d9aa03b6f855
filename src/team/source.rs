//! What is named to be merged, and whose work it is.

use std::io::Read;
use std::path::{Path, PathBuf};

use crate::error::Result;
use crate::hash;
use crate::model::{Clock, Edition, Sheet};
use crate::review::Review;

/// A review file, or an annotated copy of the data.
#[derive(Clone, Debug)]
pub struct Source {
    pub path: PathBuf,
    pub given_name: Option<String>,
    real_path: PathBuf,
}

impl Source {
    pub fn at(path: &Path) -> Self {
        Self { path: path.to_owned(), given_name: None, real_path: path.canonicalize().unwrap_or(path.to_owned()) }
    }

    /// `PATH` or `NAME=PATH`.
    pub fn parse(argument: &Path) -> Self {
        match argument.to_str().and_then(|argument| argument.split_once('=')) {
            Some((name, path)) if !argument.exists() && !name.trim().is_empty() => {
                Self { given_name: Some(name.trim().into()), ..Self::at(Path::new(path)) }
            }
            _ => Self::at(argument),
        }
    }

    /// By its first bytes, or by its name if it is too damaged to tell.
    pub fn is_review(&self) -> bool {
        let mut start = [0; 16];
        let is_read = self.path.is_file()
            && std::fs::File::open(&self.path).and_then(|mut file| file.read_exact(&mut start)).is_ok();
        (is_read && &start == b"SQLite format 3\0") || self.path.extension().is_some_and(|one| one == "curate")
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.real_path == other.real_path
    }

    /// Its entry in a clock.
    fn sitting(&self) -> i64 {
        hash::bytes(self.real_path.as_os_str().as_encoded_bytes()).cast_signed()
    }

    /// Its own name, its folder's, and its path.
    fn possible_names(&self) -> [String; 3] {
        let path = if self.path.file_name().is_some() { &self.path } else { &self.real_path };
        let shown = |name: Option<&std::ffi::OsStr>| name.unwrap_or_default().to_string_lossy().into_owned();
        let own = shown(path.file_name());
        let stem = if path.is_dir() { own } else { shown(Path::new(own.trim_end_matches(".gz")).file_stem()) };
        [stem, shown(self.real_path.parent().and_then(Path::file_name)), self.path.display().to_string()]
    }

    fn merged_as<'r>(&self, review: &'r Review) -> impl Iterator<Item = &'r Edition> {
        let sitting = self.sitting();
        review.state.sheets.iter().filter(move |edition| edition.clock.0.contains_key(&sitting))
    }

    /// The name given, the one that it was last merged under, or the first that tells it from the `others`.
    pub fn name(&self, review: &Review, others: &[Self]) -> String {
        let earlier = || self.merged_as(review).last().map(|edition| edition.reviewer.clone());
        self.given_name.clone().or_else(earlier).unwrap_or_else(|| {
            let others = others.iter().filter(|other| !other.is_same(self) && other.given_name.is_none());
            let rivals = Vec::from_iter(others.map(Self::possible_names));
            let [stem, folder, path] = self.possible_names();
            let namesakes = Vec::from_iter(rivals.iter().filter(|rival| rival[0] == stem));
            match (namesakes.is_empty(), namesakes.iter().all(|rival| rival[1] != folder)) {
                (true, _) => stem,
                (false, true) => folder,
                (false, false) => path,
            }
        })
    }

    /// A copy is read as it is now, so its clock is the time of reading, unless it says what it said before.
    pub fn signed(&self, mut sheet: Sheet, reviewer: String, review: &Review) -> Result<Sheet> {
        let time = |edition: &&Edition| edition.clock.0[&self.sitting()];
        let earlier = self.merged_as(review).filter(|edition| edition.reviewer == reviewer).max_by_key(time);
        if let Some(earlier) = earlier {
            sheet.edition = earlier.clone();
            if review.merged_sheet(earlier)?.as_ref() == Some(&sheet) {
                return Ok(sheet);
            }
        }
        let now = jiff::Timestamp::now().as_microsecond().max(earlier.as_ref().map_or(0, time) + 1);
        Ok(Sheet { edition: Edition { reviewer, clock: Clock([(self.sitting(), now)].into()) }, ..sheet })
    }
}
