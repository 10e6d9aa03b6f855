//! Searching for words the way a person means them.

use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

/// A regex for these words in any letter case, with any spacing, however their accents are encoded.
pub fn for_words(words: &str) -> String {
    let mut pattern = String::from("(?i)");
    for grapheme in words.graphemes(true) {
        let (composed, decomposed): (String, String) = (grapheme.nfc().collect(), grapheme.nfd().collect());
        if grapheme.trim().is_empty() {
            pattern += if pattern.ends_with(r"\s+") { "" } else { r"\s+" };
        } else if composed == grapheme && decomposed == grapheme {
            pattern += &regex::escape(grapheme);
        } else {
            let mut forms = vec![regex::escape(grapheme), regex::escape(&composed), regex::escape(&decomposed)];
            forms.dedup();
            pattern += &format!("(?:{})", forms.join("|"));
        }
    }
    pattern
}

/// What is wrong with a regex, without the lines that draw it.
pub fn mistake(error: &regex::Error) -> String {
    error.to_string().lines().next_back().unwrap_or("").trim_start_matches("error: ").to_owned()
}

/// A number as it compares: `00016`, `16` and `16.0` are all `16`. Any other text is itself.
pub fn plain_number(text: &str) -> &str {
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    if !text.starts_with(|c: char| c.is_ascii_digit()) || text.len() > 40 {
        return text;
    }
    let (whole, fraction) = text.split_once('.').unwrap_or((text, "0"));
    if !is_digits(whole) || !is_digits(fraction) {
        return text;
    }
    let start = whole.len() - whole.trim_start_matches('0').len().max(1);
    match fraction.trim_end_matches('0').len() {
        0 => &text[start..whole.len()],
        kept => &text[start..whole.len() + 1 + kept],
    }
}

/// JSON, pandas and Excel each write `true` in their own case.
pub fn plain_truth(text: &str) -> Option<&'static str> {
    ["true", "false"].into_iter().find(|truth| text.eq_ignore_ascii_case(truth))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn case_spacing_and_accent_encoding_do_not_matter() {
        let regex = regex::Regex::new(&for_words("café  (rash)")).unwrap();
        assert!(regex.is_match("CAFE\u{301}\r\n(Rash)"));
        assert!(!regex.is_match("cafe (rash)"));
    }

    #[test]
    fn padding_is_not_part_of_a_number() {
        let plain = ["00016", "16.0", "000", "1.10", "0.50", "00016_000", "1."].map(plain_number);
        assert_eq!(plain, ["16", "16", "0", "1.1", "0.5", "00016_000", "1."]);
    }
}
