//! The one stable hash, XXH3. Reviews and caches store its values.

use std::hash::{Hash, Hasher};

use serde::Serialize;
use twox_hash::XxHash3_64;

#[inline]
pub fn bytes(bytes: &[u8]) -> u64 {
    XxHash3_64::oneshot(bytes)
}

#[inline]
pub fn seeded(bytes: &[u8], seed: u64) -> u64 {
    XxHash3_64::oneshot_with_seed(seed, bytes)
}

/// A hash of two, in which their order counts.
#[inline]
pub fn mix(hash: u64, with: u64) -> u64 {
    seeded(&with.to_le_bytes(), hash)
}

/// The same on every machine.
pub fn stable(value: &impl Serialize) -> u64 {
    bytes(&rmp_serde::to_vec(value).unwrap_or_default())
}

/// Differs between platforms and compilers, so only a cache may keep it.
pub fn value(value: &impl Hash) -> u64 {
    let mut hasher = XxHash3_64::new();
    value.hash(&mut hasher);
    hasher.finish()
}
