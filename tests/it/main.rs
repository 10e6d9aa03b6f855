//! The integration tests, in one binary because linking is slow.
//!
//! Those marked `#[ignore]` read public datasets from the folder that `CURATE_REAL_DATA` names.

#![cfg(unix)]
#![allow(clippy::unwrap_used, reason = "a test's helpers fail by panicking too")]

mod support;

mod agreement;
mod bad_input;
mod bad_spans;
mod changed_input;
mod checks;
mod chunks;
mod classes;
mod commands;
mod containers;
mod copies;
mod damage;
mod demo;
mod docs;
mod duplicates;
mod export;
mod first_format;
mod generating;
mod killed;
mod llm;
mod merging;
mod mishaps;
mod overview;
mod presets;
mod properties;
mod real_data;
mod redacting;
mod regenerating;
mod replacing;
mod review_file;
mod reviewing;
mod risk_scores;
mod saved_files;
mod scoring;
mod settings;
mod shared_work;
mod shares;
mod sources;
mod span_export;
mod span_formats;
mod suggesting;
mod syncing;
mod terminal;
mod token_export;
mod training;
mod two_sessions;
mod writing_by_hand;
