//! Counting tokens without the model's tokenizer.

use unicode_width::UnicodeWidthChar;

use super::Prompt;

/// No server has a context small enough to cut a prompt to fewer tokens than this.
const SMALLEST_CUT_PROMPT: usize = 500;
const SMALLEST_USUAL_CONTEXT: u64 = 2048;

/// Chinese, Japanese, Korean and emoji, which take about a token each.
fn is_wide(c: char) -> bool {
    c.width() == Some(2)
}

pub fn estimate_tokens(text: &str) -> usize {
    let twelfths = |c: char| match c {
        '0'..='9' => 6,
        _ if c.is_ascii() => 3,
        _ if is_wide(c) => 12,
        _ => 5,
    };
    text.chars().map(twelfths).sum::<usize>().div_ceil(12)
}

/// Fewer than even the thriftiest tokenizer needs. Padding and rulers, common in notes, cost next to nothing.
fn fewest_tokens(text: &str) -> usize {
    let changes = text.chars().zip(text.chars().skip(1)).filter(|(a, b)| a != b);
    changes.map(|(c, _)| if is_wide(c) { 3 } else { 1 }).sum::<usize>() / 7
}

/// Whether a server that says it read this many tokens must have dropped part of the prompt.
pub(super) fn was_cut(prompt: &Prompt, read: u64) -> bool {
    let fewest: usize = prompt.parts().map(|(_, text)| fewest_tokens(text)).sum();
    let is_far_below = fewest >= SMALLEST_CUT_PROMPT && (1..fewest as u64).contains(&read);
    let fills_a_context =
        read >= SMALLEST_USUAL_CONTEXT - 1 && (read.is_power_of_two() || read.saturating_add(1).is_power_of_two());
    is_far_below || (fills_a_context && prompt.estimated_tokens() as u64 > read)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chinese_character_counts_for_four_english_ones() {
        assert_eq!([estimate_tokens(""), estimate_tokens("no cough"), estimate_tokens("患者没有咳嗽")], [0, 2, 6]);
    }

    #[test]
    fn a_cut_shows_as_a_count_far_too_low_or_exactly_a_context() {
        let prompt = Prompt::user("The ankle is swollen. ".repeat(1000));
        let cuts = [0, 2050, 4096, 4500, 6000].map(|read| was_cut(&prompt, read));
        assert_eq!(cuts, [false, true, true, false, false]);
    }

    #[test]
    fn padding_is_not_mistaken_for_a_cut() {
        assert!(!was_cut(&Prompt::user(format!("Name:{}\n{}\n", " ".repeat(70), "=".repeat(80)).repeat(200)), 1200));
    }
}
