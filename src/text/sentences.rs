//! Cutting a text into sentences. A line break always ends one, so headings and list items stand alone.

use super::ByteRange;

/// Short forms that a capital or a figure often follows.
const ABBREVIATIONS: [&str; 20] = [
    "dr", "mr", "mrs", "ms", "prof", "st", "mme", "sr", "sra", "vs", "cf", "fig", "approx", "ca", "al", "vol", "pp",
    "e.g", "i.e", "z.b",
];
const CLOSERS: [char; 13] = ['"', '\'', ')', ']', '*', '”', '’', '»', '」', '』', '）', '?', '!'];

/// Each sentence, without the space around it.
pub fn sentences(text: &str) -> impl Iterator<Item = ByteRange> + '_ {
    let mut at = 0;
    std::iter::from_fn(move || {
        let rest = text[at..].trim_start();
        let start = text.len() - rest.len();
        at = start + first_length(rest);
        (!rest.is_empty()).then(|| start..start + text[start..at].trim_end().len())
    })
}

fn first_length(text: &str) -> usize {
    for (at, c) in text.char_indices() {
        let needs_space = match c {
            '\n' | '\r' => return at,
            '.' | '?' | '!' | '…' => true,
            '。' | '？' | '！' | '।' | '؟' => false,
            _ => continue,
        };
        let (before, after) = (&text[..at], &text[at + c.len_utf8()..]);
        let closers: usize = after.chars().take(4).take_while(|c| CLOSERS.contains(c)).map(char::len_utf8).sum();
        let after = &after[closers..];
        let is_spaced = after.starts_with(char::is_whitespace);
        if !needs_space || (is_spaced && (c != '.' || is_full_stop(before, after))) {
            return text.len() - after.len();
        }
    }
    text.len()
}

fn is_full_stop(before: &str, after: &str) -> bool {
    let word = before.rsplit([' ', '(', '\t']).next().unwrap_or_default();
    let is_list_number = word.len() == before.len() && word.len() <= 3 && word.bytes().all(|b| b.is_ascii_digit());
    let is_initial = word.len() == 1 && word.starts_with(char::is_uppercase) && {
        // `J. Smith` is a name, and `vitamin D. Take` is not.
        before[..before.len() - 1].split_whitespace().next_back().is_none_or(|w| w.starts_with(char::is_uppercase))
    };
    let is_abbreviation = ABBREVIATIONS.iter().any(|short| short.eq_ignore_ascii_case(word))
        && !word.bytes().all(|byte| byte.is_ascii_uppercase());
    !(is_list_number || is_initial || is_abbreviation || after.trim_start().starts_with(char::is_lowercase))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cut(text: &str) -> Vec<&str> {
        sentences(text).map(|sentence| &text[sentence]).collect()
    }

    #[test]
    fn decimals_titles_and_list_numbers_end_nothing() {
        let text = "Ask Dr. Lee, e.g. Monday. Take 1.5 mg of vitamin D. Why? \"Rest.\" Then\r\n\n1. Ice it\n";
        let expected =
            ["Ask Dr. Lee, e.g. Monday.", "Take 1.5 mg of vitamin D.", "Why?", "\"Rest.\"", "Then", "1. Ice it"];
        assert_eq!(cut(text), expected);
    }

    #[test]
    fn chinese_needs_no_spaces() {
        assert_eq!(cut("他说：“多喝水。”发热吗？没有"), ["他说：“多喝水。”", "发热吗？", "没有"]);
    }
}
