//! A dataset together with its store. Every change to a review goes through [`Review`].

mod added;
mod admissions;
mod audit;
mod bookmark;
mod bulk_rewrite;
mod candidates;
mod classes;
mod drafts;
mod everywhere;
mod groups;
mod history;
mod identities;
mod labels;
mod marks;
mod plan;
mod redact;
mod replace;
mod rewrite;
mod select;
mod share;
mod snapshot;
mod suggestions;
mod team;
mod undo;
mod verdicts;
mod write;

use std::path::{Path, PathBuf};

pub use admissions::Admission;
pub use audit::AuditResult;
pub use candidates::Arrival;
pub use drafts::{Draft, OutsideEdit};
pub use everywhere::{Excerpt, Hit};
pub use identities::Drift;
pub use labels::Renaming;
pub use plan::Plan;
pub use redact::Redaction;
pub use replace::Replacement;
pub use rewrite::Earlier;
pub use share::{Overlap, Shard, Share};
pub use snapshot::{Counts, Snapshot};
pub use team::{Offer, Taken};
pub use verdicts::{Batch, verb};
pub use write::Done;

use crate::dataset::{Cache, Dataset, Index, Preset, Saving};
use crate::error::{Error, Result};
use crate::model::Mapping;
use crate::progress::Progress;
use crate::store::Store;

/// Everything needed to open a review.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub input: PathBuf,
    /// `FILE.curate` unless given.
    pub review: Option<PathBuf>,
    pub mapping: Mapping,
    pub reviewer: String,
    pub cache: Cache,
}

impl Options {
    pub fn review_path(&self) -> PathBuf {
        // Going through the components drops a folder's trailing slash.
        self.review.clone().unwrap_or_else(|| named(&self.input).components().as_path().with_added_extension("curate"))
    }
}

pub struct Review {
    /// The review as it stands. Clone it to read from another thread.
    now: Snapshot,
    /// `None` until the first change.
    store: Option<Store>,
    /// With the remembered mapping filled in.
    options: Options,
    mapping_is_stored: bool,
    /// Marks the operations of this process, so that work which forked can be told from work which went on.
    sitting: i64,
    bookmark: Option<bookmark::Bookmark>,
    /// Tells other processes that the draft in hand is not abandoned.
    typing: Option<std::fs::File>,
    caching: Saving,
}

impl std::ops::Deref for Review {
    type Target = Snapshot;

    fn deref(&self) -> &Snapshot {
        &self.now
    }
}

impl Review {
    /// Opens at once, with only the first rows of a large file. [`Review::finish_reading`] brings the rest.
    pub fn open(mut options: Options) -> Result<Self> {
        options.input = named(&options.input);
        let path = options.review_path();
        if options.input.is_file() && same_file::is_same_file(&path, &options.input).unwrap_or(false) {
            return Err(Error::usage("the review cannot be the input itself").hint("give --review another path"));
        }
        let store = Store::open(&path)?;
        store.iter().try_for_each(Store::check_whole)?;
        let folder = std::path::absolute(&options.input)?.with_file_name("");
        let stored: Mapping =
            store.as_ref().map(|store| store.setting(write::MAPPING)).transpose()?.flatten().unwrap_or_default();
        let stored = with_paths(stored, |path| Ok(folder.join(path)))?;
        options.mapping = with_paths(options.mapping, |path| std::path::absolute(path))?.over(stored.clone());
        let dataset = Dataset::open(&options.input, &options.mapping)?;
        let index = options.cache.load_index(&dataset).map_or_else(|| dataset.index_start(), Ok)?;
        let now =
            Snapshot::new(dataset, index, options.reviewer.clone(), options.mapping.chunk_scale.unwrap_or_default());
        let mut review = Self {
            now,
            store,
            mapping_is_stored: options.mapping == stored,
            options,
            bookmark: None,
            typing: None,
            sitting: fastrand::i64(..),
            caching: Saving::default(),
        };
        review.load(true)?;
        Ok(review)
    }

    /// The slow part of opening, to be run on any thread. `None` if there is nothing left to read.
    pub fn reader(&self) -> Option<impl FnOnce(&Progress) -> Result<Index> + Send + use<>> {
        let dataset = self.dataset.clone();
        (!self.index.is_complete).then_some(move |progress: &Progress| dataset.index(progress))
    }

    pub fn finish_reading(&mut self, progress: &Progress) -> Result<()> {
        self.reader().map_or(Ok(()), |read| self.take_index(read(progress)?))
    }

    /// The same, but looking for a query's words on the way. A mistake in it is for the search itself to report.
    pub fn finish_reading_for(&mut self, query: &str, progress: &Progress) -> Result<()> {
        let needle = (!self.index.is_complete).then(|| self.query(query).ok()?.needle().cloned()).flatten();
        let Some(needle) = needle else { return self.finish_reading(progress) };
        let (index, left) = self.dataset.index_and_sift(Some(&needle), progress)?;
        self.now.sifted = Some((needle, left).into());
        self.take_index(index)
    }

    pub fn take_index(&mut self, index: Index) -> Result<()> {
        self.now.set_index(index);
        self.caching = self.options.cache.save_index(self.dataset.clone(), self.index.clone());
        self.load(true).map(drop)
    }

    pub fn options(&self) -> &Options {
        &self.options
    }

    pub fn snapshot(&self) -> Snapshot {
        self.now.clone()
    }

    pub fn is_started(&self) -> bool {
        self.store.is_some()
    }

    /// The mapping as stored: files near the input are named relative to it, so the folder can move.
    fn portable_mapping(&self) -> Result<Mapping> {
        let folder = std::path::absolute(&self.options.input)?.with_file_name("");
        with_paths(self.options.mapping.clone(), |path| Ok(path.strip_prefix(&folder).unwrap_or(path).to_owned()))
    }
}

/// `.` and `..` by their real names, which the review beside them needs.
fn named(input: &Path) -> PathBuf {
    input.file_name().is_none().then(|| input.canonicalize().ok()).flatten().unwrap_or_else(|| input.to_owned())
}

fn with_paths(mut mapping: Mapping, convert: impl Fn(&Path) -> std::io::Result<PathBuf>) -> Result<Mapping> {
    for path in &mut mapping.joins {
        *path = convert(path)?;
    }
    if let Some(preset) = mapping.preset.as_mut().filter(|preset| Preset::is_file(preset)) {
        *preset = convert(Path::new(preset))?.to_string_lossy().into_owned();
    }
    Ok(mapping)
}
