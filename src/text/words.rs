//! What counts as a word: a run of letters or digits, or one ideograph.

use unicode_normalization::char::is_combining_mark;

use super::ByteRange;

/// Scripts written without spaces, in which each character stands as a word.
pub fn is_ideograph(c: char) -> bool {
    matches!(c as u32, 0x3005..=0x3007 | 0x3041..=0x3096 | 0x30A1..=0x30FA | 0x30FC..=0x30FF | 0x3400..=0x4DBF
        | 0x4E00..=0x9FFF | 0xF900..=0xFAFF | 0x20000..=0x323AF)
}

fn continues_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || (!c.is_ascii() && ((c.is_alphanumeric() && !is_ideograph(c)) || is_combining_mark(c)))
}

pub fn words(text: &str) -> impl Iterator<Item = ByteRange> + '_ {
    let mut chars = text.char_indices().peekable();
    std::iter::from_fn(move || {
        let (start, first) = chars.find(|(_, c)| c.is_alphanumeric())?;
        let continues = if is_ideograph(first) { is_combining_mark } else { continues_word };
        while chars.next_if(|&(_, c)| continues(c)).is_some() {}
        Some(start..chars.peek().map_or(text.len(), |&(at, _)| at))
    })
}

/// What stands between white space.
pub fn spaced_words(text: &str) -> impl Iterator<Item = ByteRange> + '_ {
    text.split_whitespace().map(|word| {
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        start..start + word.len()
    })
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
}
