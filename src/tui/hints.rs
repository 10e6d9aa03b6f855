//! Jump hints: letters on the words of the screen, so that any span is a few keys away.

use super::page::Page;
use crate::text::ByteRange;
use crate::text::words::words;

const ALPHABET: &[u8; 26] = b"abcdefghijklmnopqrstuvwxyz";
const BRACKETS: [(char, char); 6] = [('(', ')'), ('[', ']'), ('{', '}'), ('（', '）'), ('“', '”'), ('《', '》')];

#[derive(Clone, Debug)]
pub struct Hint {
    /// Which of the item's texts the word is in.
    pub text: usize,
    pub word: ByteRange,
    /// The letters still to be typed.
    pub letters: String,
}

/// A hint for every word that starts on screen, in reading order.
pub fn for_first_word(page: &Page) -> Vec<Hint> {
    let mut hints = Vec::new();
    for (pane, block) in page.blocks() {
        let Some(text) = block.text.filter(|&text| !page.item.texts[text].removed) else { continue };
        let rows = &block.layout.rows()[pane.visible_rows(block)];
        let Some((first, last)) = rows.first().zip(rows.last()) else { continue };
        let visible = words(&block.content[first.start..]).map(|word| word.start + first.start..word.end + first.start);
        hints.extend(visible.take_while(|word| word.start < last.end).map(|word| Hint {
            text,
            word,
            letters: String::new(),
        }));
    }
    // Where two letters do not go round, three go to the longest words, which have room to show them.
    let (letters, count) = (ALPHABET.len(), hints.len().min(ALPHABET.len().pow(3)));
    hints.truncate(count);
    let prefixes_given_up = count.saturating_sub(letters.pow(2)).div_ceil(letters - 1);
    let short = (letters.pow(2) - prefixes_given_up).min(count);
    let mut by_length: Vec<usize> = (0..count).collect();
    by_length.sort_by_key(|&hint| hints[hint].word.len());
    by_length[..short].sort_unstable();
    by_length[short..].sort_unstable();
    for (number, hint) in by_length.into_iter().enumerate() {
        let (number, length) = if number < short { (number, 2) } else { (short * letters + number - short, 3) };
        hints[hint].letters =
            (0..length).rev().map(|place| char::from(ALPHABET[number / letters.pow(place) % letters])).collect();
    }
    hints
}

/// One letter for each word from `first` on: `a` ends the span at one word, `b` at two. `page` moves on by an alphabet.
pub fn for_last_word(first: &Hint, content: &str, page: usize) -> Vec<Hint> {
    let onward =
        words(&content[first.word.start..]).map(|word| word.start + first.word.start..word.end + first.word.start);
    let lettered = onward.skip(page * ALPHABET.len()).zip(ALPHABET);
    lettered.map(|(word, &letter)| Hint { text: first.text, word, letters: char::from(letter).into() }).collect()
}

/// Takes in a bracket just outside the range whose partner is inside: `coli (APC` becomes `coli (APC)`.
pub fn balanced(text: &str, mut range: ByteRange) -> ByteRange {
    for (open, close) in BRACKETS {
        let inside = &text[range.clone()];
        let (opens, closes) = (inside.matches(open).count(), inside.matches(close).count());
        if opens > closes && text[range.end..].starts_with(close) {
            range.end += close.len_utf8();
        } else if opens < closes && text[..range.start].ends_with(open) {
            range.start -= open.len_utf8();
        }
    }
    range
}
