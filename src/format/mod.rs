//! File formats and cell encodings, each with its reading and writing side by side.

pub mod cell;
pub mod delimited;
mod folder;
mod header;
mod input;
pub mod json;
mod record;
mod scan;
mod spool;
mod table;

pub use input::{Input, Stamp};
pub use record::{Cell, Record, Value};

pub use crate::text::splice;
pub use scan::{Block, RowPlace};
pub use spool::{Provenance, Spool};
pub use table::{Container, Table};
