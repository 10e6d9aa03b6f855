//! The review file: an append-only log of operations in SQLite. All SQL is in this module.

pub mod blob;
mod connection;
mod operations;
mod records;
mod seal;
mod sheets;

pub use connection::Store;
pub use operations::{Operation, OperationKind, Sequence};
