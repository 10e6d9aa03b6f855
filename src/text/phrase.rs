//! Counts and names as they read in a sentence.

/// `1234567` as `1,234,567`.
pub fn number(count: usize) -> String {
    indicatif::HumanCount(count as u64).to_string()
}

/// `1 item`, `2,000 items`. In a longer phrase the last word is the noun.
pub fn counted(count: usize, noun: &str) -> String {
    let plural = match count {
        1 => "",
        _ if noun.ends_with("ch") || noun.ends_with('s') => "es",
        _ => "s",
    };
    format!("{} {noun}{plural}", number(count))
}

/// A column name as a heading: `pn_history` is `Pn history`.
pub fn heading(name: &str) -> String {
    let spaced = name.trim().replace('_', " ");
    let mut chars = spaced.chars();
    chars.next().into_iter().flat_map(char::to_uppercase).chain(chars).collect()
}

/// Whether two column names are the same but for case, padding and word separators.
pub fn same_name(a: &str, b: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = char> {
        name.chars().filter(|c| !c.is_whitespace() && !matches!(c, '_' | '-')).flat_map(char::to_lowercase)
    }
    a == b || letters(a).eq(letters(b))
}

/// A feature's wording for reading: `Fever-OR-Chills` is `Fever or Chills`.
pub fn unhyphenated(feature: &str) -> String {
    match feature.contains(' ') {
        true => feature.to_owned(),
        false => feature.replace("-OR-", " or ").replace('-', " "),
    }
}
