//! Disposable files that make reopening instant. They hold offsets, hashes, column names and labels, never text.
//! Failing to read or write one only costs time, so nothing here reports an error.

use std::fs::{self, File};
use std::io::{self, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Duration;

use bytemuck::Pod;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Dataset, Index};
use crate::hash;

/// Smaller files are scanned faster than a cache is worth.
const SMALLEST_CACHED: u64 = 4 << 20;
const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 60 * 60);

#[derive(Clone, Debug, Default)]
pub struct Cache {
    /// `None` caches nothing.
    pub folder: Option<PathBuf>,
}

/// An index being written in the background. Dropping this waits for it.
#[derive(Default)]
pub struct Saving(Option<JoinHandle<Option<()>>>);

impl Drop for Saving {
    fn drop(&mut self) {
        self.0.take().map(JoinHandle::join);
    }
}

impl Cache {
    fn file(&self, subject: &Path, extension: &str) -> Option<PathBuf> {
        let subject = std::path::absolute(subject).ok()?;
        Some(
            self.folder
                .as_ref()?
                .join(format!("{:016x}.{extension}", hash::bytes(subject.as_os_str().as_encoded_bytes()))),
        )
    }

    fn write(&self, path: &Path, fill: impl FnOnce(&mut File) -> io::Result<()>) -> Option<()> {
        let folder = self.folder.as_ref()?;
        fs::create_dir_all(folder).ok()?;
        let mut file = tempfile::NamedTempFile::new_in(folder).ok()?;
        fill(file.as_file_mut()).ok()?;
        file.persist(path).ok().map(drop)
    }

    pub fn load_index(&self, dataset: &Dataset) -> Option<Index> {
        let file = File::open(self.file(dataset.path(), "index")?).ok()?;
        let mut parts = Parts::of(file)?;
        parts.next::<u64>().filter(|stored| *stored == [fingerprint(dataset)])?;
        let (columns, labels, classes, unreadable): (Vec<String>, _, _, _) =
            rmp_serde::from_slice(&parts.next::<u8>()?).ok()?;
        let (places, keys, links, groups, joined) =
            (parts.next()?, parts.next()?, parts.next()?, parts.next()?, parts.next()?);
        Some(Index {
            added: Vec::new(),
            places,
            keys,
            links,
            groups,
            joined,
            risks: parts.next()?,
            unreadable,
            known_columns: columns.iter().cloned().collect(),
            columns,
            labels,
            classes,
            is_complete: true,
        })
    }

    pub fn save_index(&self, dataset: Arc<Dataset>, index: Arc<Index>) -> Saving {
        let is_steady = dataset.tables().all(|table| table.input.stamp.is_settled() && !table.input.has_changed());
        let (cache, is_worth_it) = (self.clone(), dataset.table.input.length() >= SMALLEST_CACHED && is_steady);
        Saving(is_worth_it.then(|| std::thread::spawn(move || cache.write_index(&dataset, &index))))
    }

    fn write_index(&self, dataset: &Dataset, index: &Index) -> Option<()> {
        self.remove_stale();
        let small = rmp_serde::to_vec(&(&index.columns, &index.labels, &index.classes, &index.unreadable)).ok()?;
        self.write(&self.file(dataset.path(), "index")?, |file| {
            write_part(file, &[fingerprint(dataset)])?;
            write_part(file, &small)?;
            write_part(file, &index.places)?;
            [&index.keys, &index.links, &index.groups].into_iter().try_for_each(|part| write_part(file, part))?;
            write_part(file, &index.joined)?;
            write_part(file, &index.risks)
        })
    }

    pub fn load_bookmark<T: DeserializeOwned>(&self, review: &Path) -> Option<T> {
        let file = File::open(self.file(review, "place")?).ok()?;
        rmp_serde::from_slice(&Parts::of(file)?.next::<u8>()?).ok()
    }

    pub fn save_bookmark(&self, review: &Path, bookmark: &impl Serialize) -> Option<()> {
        let bytes = rmp_serde::to_vec(bookmark).ok()?;
        self.write(&self.file(review, "place")?, |file| write_part(file, &bytes))
    }

    fn lock_file(&self, name: u64) -> Option<PathBuf> {
        Some(self.folder.as_ref()?.join(format!("{name:016x}.lock")))
    }

    /// Holds a name until the file is dropped or the process ends. Several can hold one name.
    pub fn hold(&self, name: u64) -> Option<File> {
        fs::create_dir_all(self.folder.as_ref()?).ok()?;
        let file = File::options().read(true).append(true).create(true).open(self.lock_file(name)?).ok()?;
        file.try_lock_shared().ok().map(|()| file)
    }

    pub fn is_held(&self, name: u64) -> bool {
        let Some(path) = self.lock_file(name) else { return false };
        let Ok(file) = File::options().append(true).open(&path) else { return false };
        let is_held = matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock));
        if !is_held {
            fs::remove_file(path).ok();
        }
        is_held
    }

    fn remove_stale(&self) -> Option<()> {
        for entry in self.folder.as_ref()?.read_dir().ok()?.flatten() {
            let age =
                entry.metadata().and_then(|metadata| metadata.modified()).ok().and_then(|time| time.elapsed().ok());
            if age.is_some_and(|age| age > KEPT_FOR) {
                fs::remove_file(entry.path()).ok();
            }
        }
        Some(())
    }
}

/// Everything an index depends on.
fn fingerprint(dataset: &Dataset) -> u64 {
    let tables = dataset.tables().map(|table| (&table.input.stamp, table.input.encoding.name(), &table.container));
    let joins = dataset.joins.iter().map(|join| (&join.key, &join.columns));
    hash::value(&(env!("CARGO_PKG_VERSION"), &dataset.schema, Vec::from_iter(tables), Vec::from_iter(joins)))
}

fn write_part<T: Pod>(file: &mut File, part: &[T]) -> io::Result<()> {
    let bytes: &[u8] = bytemuck::cast_slice(part);
    file.write_all(bytemuck::cast_slice(&[part.len() as u64, hash::bytes(bytes)]))?;
    file.write_all(bytes)
}

struct Parts {
    reader: BufReader<File>,
    limit: u64,
}

impl Parts {
    fn of(file: File) -> Option<Self> {
        Some(Self { limit: file.metadata().ok()?.len(), reader: BufReader::new(file) })
    }

    fn next<T: Pod>(&mut self) -> Option<Vec<T>> {
        let mut head = [0u64; 2];
        self.reader.read_exact(bytemuck::cast_slice_mut(&mut head)).ok()?;
        let [length, checksum] = head;
        let mut part = bytemuck::zeroed_vec(Some(length).filter(|&length| length <= self.limit)? as usize);
        self.reader.read_exact(bytemuck::cast_slice_mut(&mut part)).ok()?;
        (hash::bytes(bytemuck::cast_slice(&part)) == checksum).then_some(part)
    }
}
