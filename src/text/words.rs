//! What counts as a word: a run of letters or digits, or one ideograph.

use unicode_normalization::char::is_combining_mark;

use super::ByteRange;
use super::runs::Runs;

/// Scripts written without spaces, in which each character stands as a word.
#[inline]
pub fn is_ideograph(c: char) -> bool {
    matches!(c as u32, 0x3005..=0x3007 | 0x3041..=0x3096 | 0x30A1..=0x30FA | 0x30FC..=0x30FF | 0x3400..=0x4DBF
        | 0x4E00..=0x9FFF | 0xF900..=0xFAFF | 0x20000..=0x323AF)
}

/// The main block of Chinese characters. They are all letters, with no case and one encoding, so they need no tables.
#[inline]
pub fn is_common_ideograph(c: char) -> bool {
    matches!(c as u32, 0x4E00..=0x9FFF)
}

/// Thai, Lao, Burmese and Khmer, in which a run of letters is a whole phrase.
pub fn is_unspaced_letter(c: char) -> bool {
    matches!(c as u32, 0x0E00..=0x0EFF | 0x1000..=0x109F | 0x1780..=0x17FF)
}

/// The commonest marks of Chinese and of typeset English.
fn is_common_punctuation(c: char) -> bool {
    matches!(c as u32, 0x2010..=0x2027 | 0x3000..=0x3003 | 0x3008..=0x3011 | 0xFF01..=0xFF0F | 0xFF1A..=0xFF20)
}

/// `char::is_alphabetic`, whose table is slow to search.
#[inline]
pub fn is_letter(c: char) -> bool {
    is_common_ideograph(c) || (!is_common_punctuation(c) && c.is_alphabetic())
}

fn is_letter_or_digit(c: char) -> bool {
    is_common_ideograph(c) || (!is_common_punctuation(c) && c.is_alphanumeric())
}

fn continues_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || (!c.is_ascii() && ((!is_ideograph(c) && is_letter_or_digit(c)) || is_mark(c)))
}

pub fn is_mark(c: char) -> bool {
    !c.is_ascii() && !is_common_ideograph(c) && is_combining_mark(c)
}

pub fn words(text: &str) -> impl Iterator<Item = ByteRange> + '_ {
    Words { text, runs: Runs::new(text), rest: 0..0 }
}

struct Words<'t> {
    text: &'t str,
    runs: Runs<'t>,
    /// What is left of a run that has to be read by characters.
    rest: ByteRange,
}

impl Iterator for Words<'_> {
    type Item = ByteRange;

    #[inline(always)]
    fn next(&mut self) -> Option<ByteRange> {
        loop {
            if !self.rest.is_empty()
                && let Some(word) = take_word(self.text, &mut self.rest)
            {
                return Some(word);
            }
            match self.runs.next_run()? {
                (run, true) => return Some(run),
                (run, false) => self.rest = run,
            }
        }
    }
}

/// The first word in `rest`, which then starts after it.
fn take_word(text: &str, rest: &mut ByteRange) -> Option<ByteRange> {
    let mut chars = text[rest.clone()].char_indices();
    let (start, first) = chars.find(|&(_, c)| is_letter_or_digit(c))?;
    let is_alone = is_ideograph(first);
    let after = chars.find(|&(_, c)| !if is_alone { is_mark(c) } else { continues_word(c) });
    let word = rest.start + start..after.map_or(rest.end, |(at, _)| rest.start + at);
    rest.start = word.end;
    Some(word)
}

/// What stands between white space.
pub fn spaced_words(text: &str) -> impl Iterator<Item = ByteRange> + '_ {
    text.split_whitespace().map(|word| super::range_in(text, word))
}

/// As a word processor counts: `don't` and `140/90` are one word each, and so is each ideograph.
pub fn word_count(text: &str) -> usize {
    if text.is_ascii() {
        let bytes = text.as_bytes();
        let starts =
            std::iter::zip(bytes, bytes.iter().skip(1)).map(|(before, at)| u32::from((*before <= b' ') & (*at > b' ')));
        return starts.sum::<u32>() as usize + usize::from(bytes.first().is_some_and(|first| *first > b' '));
    }
    text.split_whitespace().map(|chunk| chunk.chars().filter(|&c| is_ideograph(c)).count().max(1)).sum()
}

/// The words and each character between them: pieces that add up to the text.
pub fn pieces(text: &str) -> Vec<ByteRange> {
    let mut pieces = Vec::new();
    let mut at = 0;
    for word in words(text).chain(std::iter::once(text.len()..text.len())) {
        while at < word.start {
            let end = super::motion::next_grapheme(text, at).min(word.start);
            pieces.push(at..end);
            at = end;
        }
        at = word.end;
        pieces.extend(Some(word).filter(|word| !word.is_empty()));
    }
    pieces
}

/// Whether a cut at this byte would split a word.
pub fn is_mid_word(text: &str, at: usize) -> bool {
    let (before, after) = (text[..at].chars().next_back(), text[at..].chars().next());
    before.is_some_and(continues_word) && after.is_some_and(continues_word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_keep_their_accents_and_ideographs_stand_alone() {
        let text = "cafe\u{301}, 20mg 发热x";
        let found: Vec<&str> = words(text).map(|word| &text[word]).collect();
        assert_eq!(found, ["cafe\u{301}", "20mg", "发", "热", "x"]);
    }

    proptest::proptest! {
        #[test]
        fn words_are_those_read_one_character_at_a_time(
            text in "([a-zA-Z0-9]{1,70}|[\\x00-\\x7F]{1,40}|[é\u{301}发か\u{3099}，’ก ]{1,4}|\\PC){0,12}"
        ) {
            let mut rest = 0..text.len();
            let plain: Vec<_> = std::iter::from_fn(|| take_word(&text, &mut rest)).collect();
            assert_eq!(words(&text).collect::<Vec<_>>(), plain);
        }
    }

    #[test]
    fn the_short_cuts_agree_with_the_tables() {
        for c in '\0'..=char::MAX {
            let by_tables = (c.is_alphabetic(), c.is_alphanumeric(), is_combining_mark(c));
            assert_eq!((is_letter(c), is_letter_or_digit(c), is_mark(c)), by_tables);
        }
        for c in ('\0'..=char::MAX).filter(|&c| is_common_ideograph(c)) {
            assert!(c.to_lowercase().eq([c]));
            assert!(unicode_normalization::UnicodeNormalization::nfkd(c).eq([c]));
        }
    }
}
