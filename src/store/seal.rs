//! A checksum at the end of each stored value. SQLite has none, and a flipped bit could turn a verdict round.

use serde::Serialize;

use crate::hash;

const MARK: [u8; 3] = *b"\xc1ck";
/// Shorter than one hash, so a list of hashes still has its length divided by eight.
const LENGTH: usize = MARK.len() + 4;

pub const BROKEN: &str = "a checksum does not match";

fn checksum(bytes: &[u8], row: &impl Serialize) -> [u8; 4] {
    (hash::seeded(bytes, hash::stable(row)) as u32).to_le_bytes()
}

/// `row` is the rest of the value's row, which the checksum covers too.
pub fn add(mut bytes: Vec<u8>, row: &impl Serialize) -> Vec<u8> {
    let checksum = checksum(&bytes, row);
    bytes.extend(MARK.into_iter().chain(checksum));
    bytes
}

/// The value, if it has a seal that fits.
pub fn remove<'b>(bytes: &'b [u8], row: &impl Serialize) -> Option<&'b [u8]> {
    let (value, seal) = bytes.split_last_chunk::<LENGTH>()?;
    (seal.strip_prefix(&MARK)? == checksum(value, row)).then_some(value)
}
