//! Parquet files.

mod kind;
mod read;
mod write;

pub(super) use read::open;
pub use write::write;
