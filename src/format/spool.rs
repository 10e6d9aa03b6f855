//! An input that is not one seekable table, copied into one that is: a temporary file with no name.
//!
//! A reader names each file it draws on, then adds rows. Everything after that sees an ordinary [`Table`].

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use super::delimited::Dialect;
use super::json::{self, Shape};
use super::scan::{LONGEST_ROW, count_lines, too_long};
use super::tools::{Original, Tool};
use super::{Container, Input, Stamp, Table, Value, stream};
use crate::error::{Error, Result};

const SOURCES_CHECKED_AT_ONCE: usize = 1000;

/// What a spooled table was made from.
#[derive(Debug, Default)]
pub struct Provenance {
    sources: Vec<(PathBuf, Stamp)>,
    /// Why a row cannot be read, by the bytes that stand in for it.
    faults: foldhash::HashMap<Vec<u8>, Error>,
    /// Where each such row really lies, by its line in the spool.
    places: BTreeMap<u64, String>,
    next_check: AtomicUsize,
    pub origin: Option<super::Origin>,
    /// By row, for the annotation tool that wrote the input.
    originals: foldhash::HashMap<u64, Original>,
    pub(super) tool: Option<Tool>,
    /// The preset to use if the user asks for nothing else.
    pub preset: Option<&'static str>,
    /// Things the user should hear about, such as files that were passed over.
    pub notices: Vec<String>,
}

impl Provenance {
    pub fn sources(&self) -> impl Iterator<Item = &Path> {
        self.sources.iter().map(|(path, _)| path.as_path())
    }

    /// The reviewer asks this over and over, so the files of a large folder take turns.
    pub(super) fn has_changed(&self) -> bool {
        let batches = self.sources.chunks(SOURCES_CHECKED_AT_ONCE);
        let turn = self.next_check.load(Ordering::Relaxed) % batches.len().max(1);
        let differs =
            |(path, stamp): &(PathBuf, Stamp)| Stamp::of(path).ok().as_ref() != Some(stamp) && !stream::is_stream(path);
        let has_changed = batches.skip(turn).take(1).flatten().any(differs);
        // Staying on a batch that has changed keeps the answer from flickering.
        self.next_check.fetch_add(usize::from(!has_changed), Ordering::Relaxed);
        has_changed
    }

    pub(super) fn fault(&self, row: &[u8]) -> Option<&Error> {
        self.faults.get(row)
    }

    pub(super) fn place(&self, line: u64) -> Option<&String> {
        self.places.get(&line)
    }
}

impl Table {
    /// The annotation tool whose files the rows were made from.
    pub fn tool(&self) -> Option<&Tool> {
        self.input.provenance.as_ref()?.tool.as_ref()
    }

    pub fn original(&self, row: u32) -> Option<&Original> {
        self.input.provenance.as_ref()?.originals.get(&row.into())
    }
}

pub struct Spool {
    path: PathBuf,
    container: Container,
    body_start: usize,
    out: BufWriter<File>,
    line: u64,
    row: Vec<u8>,
    pub provenance: Provenance,
}

pub(super) fn failed(error: std::io::Error) -> Error {
    Error::file("write a working copy of the input in", &tempfile::env::temp_dir(), error)
}

impl Spool {
    /// Rows of named values, which export as JSON Lines. `path` is the input as the user named it.
    pub fn json_lines(path: &Path) -> Result<Self> {
        Ok(Self {
            path: path.to_owned(),
            container: Container::Json(Shape::Lines),
            body_start: 0,
            out: BufWriter::with_capacity(128 << 10, tempfile::tempfile().map_err(failed)?),
            line: 1,
            row: Vec::new(),
            provenance: Provenance::default(),
        })
    }

    /// Rows with these columns, which export as CSV.
    pub fn csv(path: &Path, header: Vec<String>) -> Result<Self> {
        let (mut spool, dialect) = (Self::json_lines(path)?, Dialect::new(b','));
        dialect.write_row(&mut spool.row, header.iter().map(String::as_str));
        spool.body_start = spool.row.len() - 1;
        spool.container = Container::Delimited { dialect, header, header_at: 0..spool.body_start };
        spool.flush_row().map(|()| spool)
    }

    /// Names a file that the rows depend on, with its stamp from before it was read.
    pub fn add_source(&mut self, path: &Path, stamp: Stamp) {
        self.provenance.sources.push((path.to_owned(), stamp));
    }

    /// `place` says where the row came from, and is asked only if the row is too long to be read.
    pub fn add_row(&mut self, members: &[(&str, Value)], place: impl FnOnce() -> String) -> Result<()> {
        match &self.container {
            Container::Delimited { dialect, header, .. } => {
                let value = |column: &String| members.iter().find(|(name, _)| name == column);
                let cells = header.iter().map(|column| value(column).map_or("", |(_, value)| value.as_str()));
                dialect.write_row(&mut self.row, cells);
            }
            Container::Json(_) => {
                json::write_object(&mut self.row, members.iter().map(|(name, value)| (*name, value)))?;
                self.row.push(b'\n');
            }
        }
        if self.row.len() >= LONGEST_ROW {
            self.row.clear();
            return self.add_fault(place(), too_long().hint("split the text"));
        }
        self.flush_row()
    }

    /// Keeps what the file said for the row just added, which is one line of JSON.
    pub(super) fn keep_original(&mut self, original: Original) {
        self.provenance.originals.insert(self.line - 2, original);
    }

    /// Adds an item that says where it is and why it cannot be read.
    pub fn add_fault(&mut self, place: String, error: Error) -> Result<()> {
        // A line without quotes is one row in either container, and the NUL sets it apart from real rows.
        let shown = place.replace(|c: char| c == '"' || c.is_control(), " ");
        self.row = format!("\0{shown}").into_bytes();
        self.provenance.faults.insert(self.row.clone(), error);
        self.provenance.places.insert(self.line, place);
        self.row.push(b'\n');
        self.flush_row()
    }

    fn flush_row(&mut self) -> Result<()> {
        self.line += count_lines(&self.row, b'\n');
        self.out.write_all(&self.row).map_err(failed)?;
        self.row.clear();
        Ok(())
    }

    /// For rows that all came from one file or stream.
    pub(super) fn finish_from(mut self, input: Input) -> Result<Table> {
        if !input.is_stream {
            self.add_source(&input.path, input.stamp.clone());
        }
        let mut table = self.finish()?;
        table.input.stamp = input.stamp;
        Ok(table)
    }

    pub fn finish(self) -> Result<Table> {
        let file = self.out.into_inner().map_err(|error| failed(error.into_error()))?;
        let stamp = Stamp::of_all(&self.provenance.sources);
        let input = Input::spooled(self.path, stamp, file, self.provenance).map_err(failed)?;
        let body_line = 1 + count_lines(&input.read(0, self.body_start)?, b'\n');
        Ok(Table { input, container: self.container, body_start: self.body_start as u64, body_line, line_end: b'\n' })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_in_any_of_many_sources_is_noticed_and_stays_noticed() {
        let folder = tempfile::tempdir().unwrap();
        let paths: Vec<_> = (0..=SOURCES_CHECKED_AT_ONCE).map(|name| folder.path().join(name.to_string())).collect();
        paths.iter().for_each(|path| std::fs::write(path, "a").unwrap());
        let spooled = || {
            let mut spool = Spool::json_lines(folder.path()).unwrap();
            paths.iter().for_each(|path| spool.add_source(path, Stamp::of(path).unwrap()));
            spool.finish().unwrap().input
        };
        let input = spooled();
        assert_eq!([input.has_changed(), input.has_changed()], [false, false]);
        assert_eq!(input.stamp, spooled().stamp);
        std::fs::write(paths.last().unwrap(), "ab").unwrap();
        assert_eq!([input.has_changed(), input.has_changed(), input.has_changed()], [false, true, true]);
        assert_ne!(input.stamp, spooled().stamp);
    }
}
