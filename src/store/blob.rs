//! Values as bytes: MessagePack, compressed when large. Replacing a word in a note repeats the note for each feature.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::{Error, Result};

const SMALLEST_COMPRESSED: usize = 64 << 10;

pub fn encode(value: &impl Serialize) -> Result<Vec<u8>> {
    let bytes = rmp_serde::to_vec_named(value)
        .map_err(|error| Error::new(format!("cannot store this in the review: {error}")))?;
    Ok(if bytes.len() < SMALLEST_COMPRESSED { bytes } else { zstd::bulk::compress(&bytes, 1)? })
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, rmp_serde::decode::Error> {
    // As MessagePack, these four bytes would be a number with more after it.
    if !bytes.starts_with(&zstd::zstd_safe::MAGICNUMBER.to_le_bytes()) {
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
}
