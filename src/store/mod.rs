//! The review file: an append-only log of operations in SQLite. All SQL is in this module.

mod connection;
mod operations;
mod records;

pub use connection::Store;
pub use operations::{Operation, OperationKind, Sequence};
