//! The regexes that checks are written with.

use std::sync::LazyLock;

use regex::Regex;

pub type Pattern = LazyLock<Regex>;

/// In these patterns `\b` is an ASCII boundary, as the Unicode one leaves the fast engine at the first accent.
pub fn compile(pattern: &str) -> Regex {
    Regex::new(&pattern.replace(r"\b", r"(?-u:\b)")).expect("a built-in pattern is valid")
}
