//! Abbreviations that a text defines in brackets, found by Schwartz and Hearst's rule.

use super::tokens::{Run, Token};

const SHORT_TOKENS: usize = 3;
const SHORT_LETTERS: usize = 10;

pub struct Abbreviation {
    pub long: Run,
    /// Everywhere the short form stands.
    pub uses: Vec<Run>,
}

pub fn abbreviations(tokens: &[Token]) -> Vec<Abbreviation> {
    let mut found = Vec::new();
    let mut by_spelling = foldhash::HashMap::<Vec<&str>, usize>::default();
    let spelling = |run: Run| tokens[run].iter().map(|token| token.text).collect::<Vec<_>>();
    for open in (0..tokens.len()).filter(|&at| matches!(tokens[at].text, "(" | "（")) {
        let mut after = tokens[open + 1..].iter().take(SHORT_TOKENS + 1);
        let Some(length) = after.position(|token| matches!(token.text, ")" | "）" | ";" | ",")) else { continue };
        let short = open + 1..open + 1 + length;
        if let Some(start) = long_form_start(&tokens[..open], &tokens[short.clone()]) {
            by_spelling.entry(spelling(short)).or_insert_with(|| {
                found.push(Abbreviation { long: start..open, uses: Vec::new() });
                found.len() - 1
            });
        }
    }
    let firsts: foldhash::HashSet<&str> = by_spelling.keys().map(|spelling| spelling[0]).collect();
    for start in (0..tokens.len()).filter(|&start| firsts.contains(tokens[start].text)) {
        let mut runs = (start + 1..=tokens.len().min(start + SHORT_TOKENS)).rev().map(|end| start..end);
        if let Some((index, run)) = runs.find_map(|run| Some((*by_spelling.get(&spelling(run.clone()))?, run))) {
            found[index].uses.push(run);
        }
    }
    found
}

/// The short form's letters must occur in order before the bracket, the first at the start of a word.
fn long_form_start(before: &[Token], short: &[Token]) -> Option<usize> {
    let mut letters: Vec<char> = short.iter().filter(|token| token.is_word).flat_map(|t| t.lower.chars()).collect();
    let has_capital = short.iter().any(|token| token.text.contains(char::is_uppercase));
    if !has_capital || !(2..=SHORT_LETTERS).contains(&letters.len()) {
        return None;
    }
    let (initial, reach) = (letters.remove(0), letters.len() * 2 + 4);
    let nearby =
        || before.iter().enumerate().rev().take(reach).take_while(|(_, token)| !matches!(token.text, "." | "("));
    let in_order = nearby().find(|(_, token)| {
        token.lower.char_indices().rev().any(|(at, c)| match letters.last() {
            Some(&wanted) if wanted == c => letters.pop().is_none(),
            Some(_) => false,
            None => at == 0 && c == initial,
        })
    });
    in_order.map(|(start, _)| start)
}
