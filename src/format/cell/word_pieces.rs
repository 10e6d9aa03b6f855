//! Finding a tokenizer's pieces in the text that they were cut from.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::error::{Error, Result};
use crate::text::CharRange;
use crate::text::layout::excerpt;

const SEPARATORS: [&str; 5] = ["[SEP]", "</s>", "<sep>", "<eos>", "<|endoftext|>"];
const OTHER_SPECIALS: [&str; 7] = ["[CLS]", "[PAD]", "<s>", "<pad>", "<cls>", "<bos>", "<|begin_of_text|>"];
const UNKNOWN: [&str; 3] = ["[UNK]", "<unk>", "[MASK]"];
/// The most bytes that an unknown token is taken to stand for.
const LONGEST_UNKNOWN: usize = 200;

/// Where each token lies. Special tokens, spaces and the other text of a pair lie nowhere.
/// The tokens may stop early, as a model's input does.
pub fn locate(tokens: &[String], text: &str) -> Result<Vec<Option<CharRange>>> {
    let mut best: Option<Walk> = None;
    for spelling in [Spelling::Folded, Spelling::Bytes] {
        let visible = spelling.of_text(text);
        let mut first = 0;
        // A pair has two parts. The third allows for RoBERTa's doubled separator.
        for part in tokens.split_inclusive(|token| SEPARATORS.contains(&token.as_str())).take(3) {
            let walk = Walk::along(&visible, part, first, spelling);
            first += part.len();
            if best.as_ref().is_none_or(|best| walk.merit() > best.merit()) {
                best = Some(walk);
            }
        }
    }
    let Some(walk) = best else { return Ok(Vec::new()) };
    let mut ranges = [vec![None; walk.first], walk.ranges].concat();
    if walk.is_stuck {
        let (number, token) = (ranges.len() + 1, excerpt(&tokens[ranges.len()], 24));
        let rest: String = text.chars().skip(walk.reach).take(40).collect();
        let found = match rest.trim() {
            "" => "the text has ended".into(),
            rest => format!("the text goes on \"{}\"", excerpt(rest, 24)),
        };
        return Err(Error::new(format!("token {number} is \"{token}\", but {found}"))
            .hint("check that the tokens are this text's, or give their offsets"));
    }
    ranges.resize(tokens.len(), None);
    Ok(ranges)
}

#[derive(Clone, Copy)]
enum Spelling {
    /// Without case or accents, as in WordPiece and SentencePiece.
    Folded,
    /// A character for each byte, as in GPT-2 and RoBERTa.
    Bytes,
}

impl Spelling {
    fn bytes(self, c: char) -> Vec<u8> {
        let is_visible = |c: &char| {
            !c.is_whitespace() && !c.is_control() && !matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{feff}')
        };
        match self {
            _ if c.is_ascii() => Vec::from_iter(c.is_ascii_graphic().then(|| c.to_ascii_lowercase() as u8)),
            Self::Bytes => c.to_string().into_bytes(),
            Self::Folded => {
                let plain = c.nfkd().filter(|c| is_visible(c) && !is_combining_mark(*c)).flat_map(char::to_lowercase);
                plain.map(|c| if c == 'ς' { 'σ' } else { c }).collect::<String>().into_bytes()
            }
        }
    }

    /// Each byte that a token may spell, with the number of its character.
    fn of_text(self, text: &str) -> Vec<(u8, usize)> {
        text.chars().enumerate().flat_map(|(at, c)| self.bytes(c).into_iter().map(move |byte| (byte, at))).collect()
    }

    fn of_token(self, token: &str) -> Vec<u8> {
        let escaped = token.strip_prefix("<0x").and_then(|rest| u8::from_str_radix(rest.strip_suffix('>')?, 16).ok());
        let bytes: Vec<u8> = match (escaped, self) {
            (Some(byte), _) => vec![byte],
            (None, Self::Bytes) => token.chars().flat_map(|c| byte_of(c).map_or(self.bytes(c), |b| vec![b])).collect(),
            (None, Self::Folded) => token.chars().flat_map(|c| self.bytes(c)).collect(),
        };
        bytes.into_iter().filter(|&byte| byte > b' ' && byte != 0x7f).map(|byte| byte.to_ascii_lowercase()).collect()
    }
}

/// Byte-level tokenizers write the bytes that do not print as the characters from U+0100 on.
fn byte_of(c: char) -> Option<u8> {
    let mut unprintable = (0..=b' ').chain(0x7f..=0xa0).chain([0xad]);
    u8::try_from(c).ok().or_else(|| unprintable.nth(c as usize - 0x100))
}

/// One part of the tokens, laid along the text from its start.
#[derive(Default)]
struct Walk {
    first: usize,
    ranges: Vec<Option<CharRange>>,
    /// How many characters of the text it covers.
    reach: usize,
    is_stuck: bool,
}

impl Walk {
    fn along(visible: &[(u8, usize)], tokens: &[String], first: usize, spelling: Spelling) -> Self {
        let mut walk = Self { first, ..Self::default() };
        let range = |from: usize, to: usize| (from < to).then(|| (visible[from].1, visible[to - 1].1 + 1).into());
        let has = |at: usize, bytes: &[u8]| visible.iter().skip(at).take(bytes.len()).map(|(byte, _)| byte).eq(bytes);
        let (mut at, mut unknown) = (0, Vec::new());
        for token in tokens.iter().map(String::as_str) {
            let spellings = [unmarked(token).as_str(), token].map(|token| spelling.of_token(token));
            let is_literal = !spellings[1].is_empty() && has(at, &spellings[1]);
            let is_special = SEPARATORS.contains(&token) || OTHER_SPECIALS.contains(&token);
            if !is_literal && (is_special || UNKNOWN.contains(&token) || spellings[0].is_empty()) {
                unknown.extend(UNKNOWN.contains(&token).then_some(walk.ranges.len()));
                walk.ranges.push(None);
                continue;
            }
            let found = (at + unknown.len()..=at + unknown.len() * LONGEST_UNKNOWN).find_map(|start| {
                let bytes = spellings.iter().rfind(|bytes| !bytes.is_empty() && has(start, bytes))?;
                Some((start, start + bytes.len()))
            });
            let Some((start, end)) = found else {
                walk.is_stuck = true;
                break;
            };
            unknown.drain(..).for_each(|token| walk.ranges[token] = range(at, start));
            walk.ranges.push(range(start, end));
            (at, walk.reach) = (end, visible[end - 1].1 + 1);
        }
        if visible.len() - at <= unknown.len() * LONGEST_UNKNOWN {
            unknown.into_iter().for_each(|token| walk.ranges[token] = range(at, visible.len()));
        }
        walk
    }

    /// A part with nothing but special tokens must not hide another's mismatch.
    fn merit(&self) -> (usize, bool) {
        (self.reach, self.is_stuck == (self.reach == 0))
    }
}

/// Without the signs that say how it joins its neighbours.
fn unmarked(token: &str) -> String {
    let inner = token.strip_prefix("##").or(token.strip_suffix("</w>")).or(token.strip_suffix("@@"));
    inner.filter(|inner| !inner.is_empty()).unwrap_or(token).replace(['▁', 'Ġ', 'Ċ'], "")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::Offsets;

    fn found(tokens: &str, text: &str) -> Result<String> {
        let tokens: Vec<String> = tokens.split(' ').map(str::to_owned).collect();
        let quote = |range: Option<CharRange>| Offsets::new(text).quote(&[range?]);
        Ok(locate(&tokens, text)?.into_iter().map(|at| quote(at).unwrap_or("_".into())).collect::<Vec<_>>().join("|"))
    }

    #[test]
    fn each_family_of_tokenizer_is_found_in_the_text() {
        let text = "Café\r\naching 🤒 ok";
        for (tokens, expected) in [
            ("[CLS] cafe ach ##ing [UNK] ok [SEP] [PAD]", "_|Café|ach|ing|🤒|ok|_|_"),
            ("<s> Caf Ã© č Ċ aching ĠðŁ ¤Ĵ Ġok </s>", "_|Caf|é|_|_|aching|🤒|🤒|ok|_"),
            ("▁Café <0x0A> ▁ach ing ▁ <unk> ▁ok", "Café|_|ach|ing|_|🤒|ok"),
            ("[CLS] cafe [SEP] cafe aching [SEP]", "_|_|_|Café|aching|_"),
            ("<s> Café aching </s> </s> pain </s>", "_|Café|aching|_|_|_|_"),
        ] {
            assert_eq!(found(tokens, text).unwrap(), expected);
        }
    }

    #[test]
    fn another_texts_tokens_are_refused() {
        let message = |tokens| found(tokens, "no fever").unwrap_err().message;
        assert_eq!(message("[CLS] no rash [SEP] [PAD]"), "token 3 is \"rash\", but the text goes on \"fever\"");
        assert_eq!(message("rash [SEP] [PAD]"), "token 1 is \"rash\", but the text goes on \"no fever\"");
        assert_eq!(message("no fever today"), "token 3 is \"today\", but the text has ended");
    }
}
