//! Lists of tokens, read back as the text that they spell.

use std::sync::LazyLock;

use regex::Regex;

use super::ByteRange;
use super::phrase::same_name;

/// Where an object holds its token.
pub const TOKEN_KEYS: [&str; 3] = ["token", "word", "text"];

/// How byte-level tokenizers and SentencePiece write white space.
const SPACE_SIGNS: [char; 5] = ['Ġ', '▁', 'Ċ', 'č', 'ĉ'];

/// `smith ##son` and `Ġsmith son` as `smithson`. Other tokens get a space between each two.
pub struct Spelled {
    pub text: String,
    /// Where each token starts in the text, and how many of its first bytes are only signs.
    starts: Vec<(usize, usize)>,
}

impl Spelled {
    pub fn new(tokens: &[&str]) -> Self {
        let marks_spaces = tokens.iter().any(|token| token.starts_with(SPACE_SIGNS));
        let (mut text, mut starts, mut follows_special) = (String::new(), Vec::new(), false);
        for token in tokens {
            let is_special = token.len() > 2 && token.starts_with(['<', '[']) && token.ends_with(['>', ']']);
            let (letters, continues) = match token.strip_prefix("##").filter(|rest| !rest.is_empty()) {
                Some(rest) => (rest, true),
                None => (token.trim_start_matches(SPACE_SIGNS), marks_spaces && !token.starts_with(SPACE_SIGNS)),
            };
            text.extend((!continues || is_special || follows_special).then_some(' '));
            starts.push((text.len(), token.len() - letters.len()));
            text += letters;
            follows_special = is_special;
        }
        Self { text, starts }
    }

    /// The token and the byte in it at which a range of the text starts, and those at which it ends.
    pub fn locate(&self, range: &ByteRange) -> [(usize, usize); 2] {
        [(range.start, range.start), (range.end - 1, range.end)].map(|(inside, edge)| {
            let token = self.starts.partition_point(|&(start, _)| start <= inside).saturating_sub(1);
            let (start, signs) = self.starts[token];
            (token, signs + edge.saturating_sub(start))
        })
    }
}

/// What stands between the tokens' quotes, if the text is a list as Python or numpy prints it: of strings, of
/// pairs such as `('token', 0.1)`, or of dictionaries.
pub fn printed_tokens(text: &str) -> Option<Vec<ByteRange>> {
    static QUOTED: LazyLock<Option<Regex>> =
        LazyLock::new(|| Regex::new(r#"'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*""#).ok());
    let quoted = QUOTED.as_ref().filter(|_| text.starts_with('[') && text.ends_with(']'))?;
    let strings = Vec::from_iter(quoted.find_iter(text).map(|token| token.start() + 1..token.end() - 1));
    if quoted.split(text).flat_map(str::chars).all(|c| c.is_whitespace() || "[],".contains(c)) {
        return Some(strings);
    }
    let mut key = "";
    let is_token = |(string, before): &(ByteRange, &str)| {
        let key = std::mem::replace(&mut key, &text[string.clone()]);
        if before.trim() == ":" { is_token_key(key) } else { before.trim_end().ends_with(['(', '[']) }
    };
    Some(strings.into_iter().zip(quoted.split(text)).filter(is_token).map(|(string, _)| string).collect())
}

fn is_token_key(key: &str) -> bool {
    TOKEN_KEYS.iter().any(|known| same_name(key, known))
}
