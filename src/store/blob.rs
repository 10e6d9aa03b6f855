//! Values as bytes: MessagePack, compressed when large. Replacing a word in a note repeats the note for each feature.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::seal;
use crate::error::{Error, Result};

const SMALLEST_COMPRESSED: usize = 64 << 10;

pub fn encode(value: &impl Serialize) -> Result<Vec<u8>> {
    let bytes = rmp_serde::to_vec_named(value)
        .map_err(|error| Error::new(format!("cannot store this in the review: {error}")))?;
    Ok(if bytes.len() < SMALLEST_COMPRESSED { bytes } else { zstd::bulk::compress(&bytes, 1)? })
}

/// As the review file holds a value. `row` is the rest of its row, for the [seal].
pub(super) fn encode_sealed(value: &impl Serialize, row: &impl Serialize) -> Result<Vec<u8>> {
    encode(value).map(|bytes| seal::add(bytes, row))
}

pub(super) fn decode_sealed<T: DeserializeOwned>(bytes: &[u8], row: &impl Serialize) -> Result<T, String> {
    decode(seal::remove(bytes, row).ok_or(seal::BROKEN)?).map_err(|error| error.to_string())
}

/// As MessagePack, these four bytes would be a number with more after it.
fn is_compressed(bytes: &[u8]) -> bool {
    bytes.starts_with(&zstd::zstd_safe::MAGICNUMBER.to_le_bytes())
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, rmp_serde::decode::Error> {
    if !is_compressed(bytes) {
        return rmp_serde::from_slice(bytes);
    }
    rmp_serde::from_slice(&zstd::decode_all(bytes).map_err(rmp_serde::decode::Error::InvalidDataRead)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_value_shrinks_and_comes_back() {
        let notes = vec!["chest pain since this morning".to_owned(); 10_000];
        let bytes = encode(&notes).unwrap();
        assert!(bytes.len() < 1000);
        assert_eq!(decode::<Vec<String>>(&bytes).unwrap(), notes);
    }

    #[test]
    fn a_value_with_no_seal_or_from_another_row_is_refused() {
        for value in ["fever".to_owned(), "fever".repeat(SMALLEST_COMPRESSED)] {
            assert!(decode_sealed::<String>(&encode(&value).unwrap(), &1).is_err());
            assert!(decode_sealed::<String>(&encode_sealed(&value, &2).unwrap(), &1).is_err());
        }
    }
}
