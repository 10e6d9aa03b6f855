//! Many a `source` says where a row came from, as `oasst1` or a URL. A few words cannot ground an answer.

use foldhash::HashSet;

use super::Sample;
use crate::text::phrase::same_name;
use crate::text::words::word_count;

const COLUMN: &str = "source";
const DOCUMENTS: [&str; 9] = [".pdf", ".txt", ".md", ".html", ".htm", ".docx", ".csv", ".json", ".jsonl"];

pub fn is_in(sample: &Sample, column: &str) -> bool {
    let values = sample.values(column);
    let is_long =
        |other: &str| !sample.values(other).is_empty() && sample.mostly(other, |value| word_count(value) > 10);
    let are_few_and_short = |most_words: usize, repeats: usize| {
        values.iter().all(|value| word_count(value) <= most_words)
            && HashSet::from_iter(values).len() * repeats <= values.len()
    };
    // Beside short answers a short source may be real, so it takes more to say that it is not.
    let are_names = || match sample.names().any(is_long) {
        true => are_few_and_short(3, 2),
        false => values.len() == Sample::VALUES_KEPT && are_few_and_short(1, 4),
    };
    same_name(column, COLUMN) && !values.is_empty() && (sample.mostly(column, is_address) || are_names())
}

/// Rows that name one page or file are still of one source.
pub fn address_column(sample: &Sample) -> Option<String> {
    sample.first_of(&[COLUMN]).filter(|column| is_in(sample, column) && sample.mostly(column, is_address))
}

fn is_address(value: &str) -> bool {
    word_count(value) == 1 && (value.contains("://") || DOCUMENTS.iter().any(|ending| value.ends_with(ending)))
}
