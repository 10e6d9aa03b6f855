//! Cursor motions. Each takes and returns a byte offset on a character boundary.

use unicode_segmentation::UnicodeSegmentation;

use super::words::words;

pub fn next_grapheme(text: &str, at: usize) -> usize {
    at + text[at..].graphemes(true).next().map_or(0, str::len)
}

pub fn previous_grapheme(text: &str, at: usize) -> usize {
    at - text[..at].graphemes(true).next_back().map_or(0, str::len)
}

pub fn last_grapheme(text: &str) -> usize {
    previous_grapheme(text, text.len())
}

/// `w`: `a|b cd` becomes `ab |cd`. Stays put after the last word.
pub fn next_word_start(text: &str, at: usize) -> usize {
    words(&text[at..]).find(|word| word.start > 0).map_or(at, |word| at + word.start)
}

/// `e`: onto the last grapheme of this word, or of the next when already there.
pub fn next_word_end(text: &str, at: usize) -> usize {
    words(&text[at..]).map(|word| previous_grapheme(text, at + word.end)).find(|&end| end > at).unwrap_or(at)
}

/// `b`: `ab c|d` becomes `ab |cd`, then `|ab cd`.
pub fn previous_word_start(text: &str, at: usize) -> usize {
    words(&text[..at]).last().map_or(at, |word| word.start)
}

/// `f`: onto the next grapheme that starts with the character.
pub fn find_forward(text: &str, at: usize, wanted: char) -> usize {
    let mut after = text[at..].grapheme_indices(true).skip(1);
    after.find(|(_, grapheme)| grapheme.starts_with(wanted)).map_or(at, |(found, _)| at + found)
}

pub fn find_backward(text: &str, at: usize, wanted: char) -> usize {
    let mut before = text[..at].grapheme_indices(true);
    before.rfind(|(_, grapheme)| grapheme.starts_with(wanted)).map_or(at, |(found, _)| found)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_joined_emoji_and_a_windows_line_end_are_one_step_each() {
        let text = "👩\u{200d}⚕\u{fe0f}\r\nx";
        let line_end = next_grapheme(text, 0);
        assert_eq!(&text[line_end..], "\r\nx");
        assert_eq!(&text[next_grapheme(text, line_end)..], "x");
        assert_eq!(previous_grapheme(text, line_end), 0);
    }

    #[test]
    fn word_motions_skip_punctuation() {
        let text = "no, chest pain";
        assert_eq!(next_word_start(text, 0), 4);
        assert_eq!(next_word_end(text, 4), 8);
        assert_eq!(next_word_end(text, 8), 13);
        assert_eq!(previous_word_start(text, 4), 0);
    }
}
