//! Hashes of what a row says, blind to how it was written: quoting, escapes, column order,
//! zero padding, the case of `true` and empty cells make no difference. Reviews store these, so they must never change.

use serde_json::Value as Json;

use crate::error::Result;
use crate::format::{Cell, Value, json};
use crate::hash::{self, mix};
use crate::text::pattern::{plain_number, plain_truth};

/// The column for the key that a row stood under in a JSON object.
pub const ROW_KEY: &str = "curate_id";

/// pandas writes row numbers in a column with no name, and calls it `Unnamed: 0` when it reads that back.
/// In Parquet it is `__index_level_0__`.
pub fn is_row_number(column: &str) -> bool {
    column.is_empty() || column.starts_with("Unnamed: ") || column.starts_with("__index_level_")
}

pub fn of_key(value: &str) -> u64 {
    hash::bytes(plain_number(value.trim()).as_bytes())
}

/// A nameless column that holds anything but whole numbers is data after all.
fn is_content(cell: &Cell) -> bool {
    let value = cell.value.as_str();
    let is_position =
        (is_row_number(&cell.name) || cell.name == ROW_KEY) && value.bytes().all(|byte| byte.is_ascii_digit());
    !value.is_empty() && !is_position
}

/// Cells add up, so a joined cell counts the same as it would in the row itself.
pub fn of_cells<'c>(cells: impl IntoIterator<Item = &'c Cell<'c>>) -> Result<u64> {
    let mut sum = 0u64;
    for cell in cells.into_iter().filter(|cell| is_content(cell)) {
        let name = hash::bytes(cell.name.as_bytes());
        sum = sum.wrapping_add(match &cell.value {
            Value::Json(raw) if raw.starts_with(['[', '{']) => {
                of_json(&serde_json::from_str(raw).map_err(json::invalid)?, name)
            }
            value => of_text(value.as_str(), name),
        });
    }
    Ok(sum)
}

fn of_text(text: &str, seed: u64) -> u64 {
    mix(seed, hash::bytes(plain_truth(text).unwrap_or(plain_number(text)).as_bytes()))
}

fn of_json(value: &Json, seed: u64) -> u64 {
    match value {
        Json::Null => 0,
        Json::String(text) => of_text(text, seed),
        Json::Array(elements) => elements.iter().fold(seed, |hash, element| mix(hash, of_json(element, seed))),
        Json::Object(members) => {
            members.iter().fold(0, |sum: u64, (key, member)| sum.wrapping_add(of_json(member, of_text(key, seed))))
        }
        other => of_text(&other.to_string(), seed),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hash(row: &str) -> u64 {
        of_cells(&json::object(row).unwrap().cells).unwrap()
    }

    #[test]
    fn only_the_content_counts() {
        let row = r#"{"id": "007", "m": [{"a": "é", "b": 1}]}"#;
        assert_eq!(hash(row), hash(r#"{"m":[{"b":1,"a":"\u00e9"}],"id":7,"Unnamed: 0":3,"x":null}"#));
        assert_eq!(hash(r#"{"ok": true}"#), hash(r#"{"ok": "TRUE", "__index_level_0__": 7}"#));
        assert_ne!(hash(row), hash(r#"{"id": "007", "m": [{"a": 1, "b": "é"}]}"#));
        assert_ne!(hash(r#"{"Unnamed: 1":"good"}"#), hash(r#"{"Unnamed: 1":"bad"}"#));
        assert_ne!(hash(r#"{"a":"x","b":"y"}"#), hash(r#"{"a":"y","b":"x"}"#));
    }
}
