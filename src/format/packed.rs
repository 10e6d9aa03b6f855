//! What compressed files share: a cap on what they unpack to, and one way to fail. Gzip needs no more than that.

use std::cell::Cell;
use std::fmt::Display;
use std::fs::File;
use std::io::{BufReader, Read, Seek, Write};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use flate2::bufread::MultiGzDecoder;
use positioned_io::ReadAt;

use super::Value;
use super::spool::failed;
use crate::error::{Error, Result};

const ALWAYS_ALLOWED: u64 = 512 << 20;
const LARGEST_RATIO: u64 = 100;
/// A download is sometimes compressed again on its way.
const GZIP_LAYERS: usize = 2;

/// The typed file that a table's rows came from, and what an export needs to give its types back.
#[derive(Debug)]
pub enum Origin {
    Xlsx { date_columns: Vec<String> },
    Parquet(parquet::schema::types::TypePtr),
}

/// How much a file may unpack to.
#[derive(Clone, Copy, Debug)]
pub(super) struct Allowance {
    limit: u64,
    spent: u64,
}

impl Allowance {
    pub fn for_size(packed: u64) -> Self {
        Self { limit: packed.saturating_mul(LARGEST_RATIO).max(ALWAYS_ALLOWED), spent: 0 }
    }

    pub fn left(self) -> u64 {
        self.limit.saturating_sub(self.spent)
    }

    pub fn spend(&mut self, bytes: u64) -> Result<()> {
        self.spent = self.spent.saturating_add(bytes);
        match self.spent > self.limit {
            true => Err(Error::new(format!("it unpacks to more than the limit of {} MB", self.limit >> 20))
                .hint("if you trust the file, unpack it or save it as CSV or JSON Lines, and open that")),
            false => Ok(()),
        }
    }

    pub fn spend_on(&mut self, members: &[(&str, Value)]) -> Result<()> {
        self.spend(members.iter().map(|(name, value)| (name.len() + value.as_str().len() + 6) as u64).sum())
    }
}

pub(super) fn damaged(kind: &str, cause: impl Display) -> Error {
    // A library's message can quote a whole value.
    let cause: String = cause.to_string().chars().take(160).collect();
    Error::new(format!("cannot read this {kind} ({cause})")).hint("it may be cut short; copy or save it again")
}

/// The file's content if it is gzip, and else the file.
pub(super) fn gunzipped(mut file: File, allowance: Allowance) -> Result<File> {
    for _ in 0..GZIP_LAYERS {
        let mut start = [0; 2];
        if file.read_exact_at(0, &mut start).is_err() || start != [0x1f, 0x8b] {
            break;
        }
        let (mut allowance, mut copy) = (allowance, tempfile::tempfile().map_err(failed)?);
        let (mut decoder, mut bytes) = (MultiGzDecoder::new(BufReader::new(file)), vec![0; 128 << 10]);
        while let count @ 1.. = decoder.read(&mut bytes).map_err(|error| damaged("gzip file", error))? {
            allowance.spend(count as u64)?;
            copy.write_all(&bytes[..count]).map_err(failed)?;
        }
        copy.rewind().map_err(failed)?;
        file = copy;
    }
    Ok(file)
}

/// Runs a library's reader, which may panic on bytes that it does not expect.
pub(super) fn without_panic<T>(kind: &str, read: impl FnOnce() -> Result<T>) -> Result<T> {
    thread_local!(static IS_READING: Cell<bool> = const { Cell::new(false) });
    static QUIETEN: Once = Once::new();
    QUIETEN.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !IS_READING.get() {
                report(panic);
            }
        }));
    });
    IS_READING.set(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(read));
    IS_READING.set(false);
    outcome.unwrap_or_else(|_| Err(damaged(kind, "it is damaged, or has a type that is not supported")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gzip_stops_at_its_allowance() {
        let unpack = |limit| {
            let mut encoder = flate2::write::GzEncoder::new(tempfile::tempfile().unwrap(), Default::default());
            encoder.write_all(&vec![b'a'; 2 << 20]).unwrap();
            let mut file = encoder.finish().unwrap();
            file.rewind().unwrap();
            gunzipped(file, Allowance { limit, spent: 0 })
        };
        assert_eq!(unpack(2 << 20).unwrap().metadata().unwrap().len(), 2 << 20);
        assert_eq!(unpack(1 << 20).unwrap_err().message, "it unpacks to more than the limit of 1 MB");
    }
}
