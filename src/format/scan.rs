//! Walking a file block by block to find its rows, without decoding them.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;

use super::json::{self, Shape};
use super::{Container, Record, Table};
use crate::error::{Error, Result};
use crate::hash;
use crate::progress::Progress;
use crate::text::ByteRange;

/// Small, so that the first screen comes from the first block at once.
const FIRST_BLOCK: usize = 64 << 10;
const BLOCK: usize = 512 << 10;
pub(super) const LONGEST_ROW: usize = 64 << 20;

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Scan {
    Row(ByteRange),
    /// No whole row is left; look again from here with more bytes.
    Incomplete(usize),
    /// From here on, rows cannot be told apart.
    Broken(usize, Error),
}

/// Where a row lies, and enough of its hash to notice if the file is rewritten.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct RowPlace {
    pub start: u64,
    pub length: u32,
    check: u32,
}

impl RowPlace {
    pub fn end(&self) -> u64 {
        self.start + u64::from(self.length)
    }

    pub fn holds(&self, bytes: &[u8]) -> bool {
        hash::bytes(bytes) as u32 == self.check
    }
}

/// Where a row that cannot be read lies, and why.
pub struct Fault {
    pub place: String,
    pub error: Error,
}

/// A run of whole rows.
pub struct Block {
    start: u64,
    first_line: u64,
    pub first_row: usize,
    line_end: u8,
    bytes: Vec<u8>,
    rows: Vec<ByteRange>,
    pub is_last: bool,
}

impl Block {
    pub fn rows(&self) -> impl ExactSizeIterator<Item = (RowPlace, &[u8])> {
        self.rows.iter().map(|row| {
            let bytes = &self.bytes[row.clone()];
            (
                RowPlace {
                    start: self.start + row.start as u64,
                    length: row.len() as u32,
                    check: hash::bytes(bytes) as u32,
                },
                bytes,
            )
        })
    }

    pub fn row_bytes(&self) -> impl Iterator<Item = &[u8]> {
        self.rows.iter().map(|row| &self.bytes[row.clone()])
    }

    pub fn length(&self) -> u64 {
        self.bytes.len() as u64
    }

    /// Returns a function from a row of this block to its line. Ask in order: it counts on from the last.
    pub fn line_counter(&self) -> impl FnMut(RowPlace) -> u64 + '_ {
        let (mut counted, mut line) = (0, self.first_line);
        move |place| {
            let at = (place.start - self.start) as usize;
            line += count_lines(&self.bytes[counted..at], self.line_end);
            counted = at;
            line
        }
    }
}

pub(super) fn too_long() -> Error {
    Error::new(format!("a row is longer than the limit of {} MB", LONGEST_ROW >> 20))
}

pub(super) fn count_lines(bytes: &[u8], line_end: u8) -> u64 {
    memchr::memchr_iter(line_end, bytes).count() as u64
}

impl Table {
    /// Every block in order, ending after the first error.
    pub fn blocks(&self) -> impl Iterator<Item = Result<Block>> + Send + '_ {
        let mut next = Some((self.body_start, self.body_line, FIRST_BLOCK));
        let mut rows = 0;
        std::iter::from_fn(move || {
            let (start, line, size) = next.take()?;
            let block = self.block(start, line, rows, size);
            if let Ok(block) = &block {
                rows += block.rows.len();
                next = (!block.is_last)
                    .then(|| (start + block.length(), line + count_lines(&block.bytes, self.line_end), BLOCK));
            }
            Some(block)
        })
    }

    /// What `read` makes of every row, in file order. A row that fails gives its error and where it is.
    pub fn map_records<T: Send>(
        &self,
        read: impl Fn(RowPlace, Record) -> Result<T> + Sync,
    ) -> Result<Vec<Result<T, Box<Fault>>>> {
        let work = |block: &Block| {
            let mut line_of = block.line_counter();
            Vec::from_iter(block.rows().map(|(place, bytes)| {
                let outcome = self.decode(bytes).and_then(|record| read(place, record));
                outcome.map_err(|error| Box::new(Fault { place: self.input.place(line_of(place)), error }))
            }))
        };
        let mut all = Vec::new();
        self.each_block(&Progress::default(), work, |rows| all.extend(rows)).map(|()| all)
    }

    /// The same, but the first row that fails is the error.
    pub fn try_map_records<T: Send>(&self, read: impl Fn(RowPlace, Record) -> Result<T> + Sync) -> Result<Vec<T>> {
        self.map_records(read)?.into_iter().map(|row| row.map_err(|fault| fault.error.at(fault.place))).collect()
    }

    /// Runs `work` on every block, on all cores, and hands the results to `take` in file order.
    pub fn each_block<T: Send>(
        &self,
        progress: &Progress,
        work: impl Fn(&Block) -> T + Sync,
        take: impl FnMut(T) + Send,
    ) -> Result<()> {
        progress.start(self.input.length());
        let queue = Mutex::new((0, BTreeMap::new(), take));
        self.blocks().enumerate().par_bridge().try_for_each(|(position, block)| {
            let block = block?;
            progress.advance_and_yield(block.length())?;
            let result = work(&block);
            let (next, waiting, take) = &mut *queue.lock().unwrap_or_else(PoisonError::into_inner);
            waiting.insert(position, result);
            while let Some(result) = waiting.remove(next) {
                take(result);
                *next += 1;
            }
            Ok(())
        })
    }

    fn block(&self, start: u64, first_line: u64, first_row: usize, mut size: usize) -> Result<Block> {
        let mut bytes = Vec::new();
        loop {
            self.input.read_into(start, size, &mut bytes)?;
            let is_last = start + bytes.len() as u64 >= self.input.length();
            let fail = |at: usize, error: Error| {
                error.at(self.input.place(first_line + count_lines(&bytes[..at], self.line_end)))
            };
            let mut rows: Vec<ByteRange> = Vec::new();
            let end = loop {
                let from = rows.last().map_or(0, |row| row.end);
                let found = match &self.container {
                    Container::Delimited { dialect, header, .. } => dialect.next_row(&bytes, from, is_last, header),
                    Container::Json(shape) => shape.next_row(&bytes, from, is_last),
                };
                match found {
                    Scan::Row(row) => rows.push(row),
                    Scan::Incomplete(at) => break at,
                    Scan::Broken(at, error) => return Err(fail(at, error)),
                }
            };
            if is_last && self.container == Container::Json(Shape::Array) && !self.ends_with_bracket()? {
                return Err(fail(end, json::unclosed("the array")));
            }
            if end > 0 || is_last {
                bytes.truncate(end);
                return Ok(Block { start, first_line, first_row, line_end: self.line_end, bytes, rows, is_last });
            }
            if size >= LONGEST_ROW {
                return Err(fail(0, too_long().hint("look for a quote that never closes, or split the row")));
            }
            size = (size * 4).min(LONGEST_ROW);
        }
    }

    fn ends_with_bracket(&self) -> Result<bool> {
        let tail = self.input.read(self.input.length().saturating_sub(FIRST_BLOCK as u64), FIRST_BLOCK)?;
        Ok(tail.trim_ascii_end().ends_with(b"]"))
    }
}
