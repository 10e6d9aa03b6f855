//! An own label's wording, looked for in the text.

use super::features::prefix;
use super::tokens::{Key, Run, Token, tokens};

/// Words that begin alike for this long are taken for forms of one word.
const STEM_LETTERS: usize = 5;

pub struct Wording {
    /// `Fever-OR-Night-sweats` has two, of one word and of two.
    alternatives: Vec<Vec<String>>,
    stems: Vec<Key>,
}

impl Wording {
    pub fn new(label: &str) -> Self {
        let words: Vec<Token> = tokens(label).into_iter().filter(|token| token.is_word).collect();
        let alternatives = || words.split(|word| word.text == "OR").filter(|words| !words.is_empty());
        Self {
            alternatives: alternatives().map(|words| words.iter().map(|word| word.lower.clone()).collect()).collect(),
            stems: alternatives().flatten().map(|word| prefix(word, STEM_LETTERS)).collect(),
        }
    }

    pub fn resembles(&self, token: &Token) -> bool {
        self.stems.contains(&prefix(token, STEM_LETTERS))
    }

    pub fn find(&self, tokens: &[Token]) -> Vec<Run> {
        let joins_words = |at: usize| matches!(tokens[at].text, "-" | "_" | "/" | "'" | "’");
        let words: Vec<usize> = (0..tokens.len()).filter(|&at| !joins_words(at)).collect();
        let mut found = Vec::new();
        for wanted in &self.alternatives {
            let matches = words.windows(wanted.len()).filter(|run| run.iter().map(|&at| &tokens[at].lower).eq(wanted));
            found.extend(matches.map(|run| run[0]..run[run.len() - 1] + 1));
        }
        found
    }
}
