//! Excel workbooks.

mod read;
mod shown;
mod write;

pub(super) use read::open;
pub use write::write;
