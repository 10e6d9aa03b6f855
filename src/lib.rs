//! Curate and annotate training samples in the terminal.
//!
//! Each module imports only from those declared above it; `docs/architecture.md` gives the reasons.

pub mod error;

pub mod hash;
pub mod progress;

pub mod text;

pub mod model;

pub mod format;

pub mod store;

pub mod llm;
pub mod query;

pub mod dataset;

pub mod review;

pub mod predictions;

pub mod checks;
pub mod suggest;

pub mod export;
pub mod metrics;

pub mod team;

pub mod generate;

pub mod regenerate;

pub mod tui;

pub mod cli;
