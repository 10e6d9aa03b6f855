//! File formats and cell encodings, each with its reading and writing side by side.

pub mod cell;
pub mod delimited;
mod fetch;
mod folder;
mod header;
mod input;
pub mod json;
mod packed;
pub mod parquet;
mod record;
mod rows;
mod scan;
mod spool;
mod stream;
mod table;
pub mod tools;
pub mod xlsx;

pub use fetch::RawRow;
pub use folder::is_named_as_table;
pub use input::{Input, Stamp};
pub use packed::Origin;
pub use record::{Cell, Record, Value};
pub use rows::Rows;
pub use scan::{Block, Fault, RowPlace};
pub use spool::{Provenance, Spool};
pub use table::{Container, Table};
