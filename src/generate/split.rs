//! Cutting a long document into passages that a model can take.

use unicode_segmentation::UnicodeSegmentation;

use crate::llm::estimate_tokens;
use crate::text::ByteRange;
use crate::text::words::pieces;

/// Passages of about `limit` tokens at most. Each ends with a paragraph if one ends in its second half, or else
/// with a sentence, and the next repeats up to a fifth of it.
pub fn passages(text: &str, limit: usize) -> Vec<&str> {
    if estimate_tokens(text) <= limit {
        return vec![text];
    }
    let units = units(text, limit);
    let mut passages = Vec::new();
    let (mut first, mut covered) = (0, 0);
    while covered < units.len() {
        let within = |budget: usize, units: &mut dyn Iterator<Item = &(ByteRange, usize)>| {
            units
                .scan(0, |sum, (_, tokens)| Some(std::mem::replace(sum, *sum + tokens) + tokens))
                .take_while(|sum| *sum <= budget)
                .count()
        };
        let most = (first + within(limit, &mut units[first..].iter())).max(covered + 1);
        let ends_paragraph =
            |end: &usize| *end == units.len() || text[units[end - 1].0.clone()].trim_end_matches(' ').ends_with('\n');
        covered = (covered.max((first + most) / 2) + 1..=most).rev().find(ends_paragraph).unwrap_or(most);
        passages.push(text[units[first].0.start..units[covered - 1].0.end].trim());
        let room = limit.saturating_sub(units.get(covered).map_or(0, |(_, tokens)| *tokens));
        first = covered - within(room.min(limit / 5), &mut units[first + 1..covered].iter().rev());
    }
    passages.retain(|passage| !passage.is_empty());
    passages
}

/// Sentences with their sizes. One that is over the limit by itself comes word by word.
fn units(text: &str, limit: usize) -> Vec<(ByteRange, usize)> {
    let parts =
        text.split_sentence_bound_indices().flat_map(|(start, sentence)| match estimate_tokens(sentence) > limit {
            true => pieces(sentence).into_iter().map(|piece| start + piece.start..start + piece.end).collect(),
            false => Vec::from_iter(Some(start..start + sentence.len())),
        });
    parts.map(|part| (part.clone(), estimate_tokens(&text[part]))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn passages_end_with_sentences_overlap_and_miss_nothing() {
        for sentence in ["Sentence number # says a little. ", "第#句话说了一点事情。"] {
            let sentences: Vec<String> = (0..200).map(|number| sentence.replace('#', &number.to_string())).collect();
            let text = sentences.concat();
            let passages = passages(&text, 150);
            assert!(passages.iter().all(|passage| estimate_tokens(passage) <= 150 && passage.ends_with(['.', '。'])));
            let holding =
                |sentence: &String| passages.iter().filter(|passage| passage.contains(sentence.trim())).count();
            assert!(sentences.iter().all(|sentence| holding(sentence) >= 1));
            assert!(sentences.iter().filter(|sentence| holding(sentence) == 2).count() >= passages.len() - 1);
        }
    }

    #[test]
    fn a_paragraph_end_is_preferred_and_an_endless_sentence_is_cut() {
        let paragraph = "One two three. ".repeat(14) + "End.\n";
        assert!(passages(&paragraph.repeat(4), estimate_tokens(&paragraph) * 3 / 2)[0].ends_with("End."));
        assert!(passages(&"word ".repeat(500), 100).iter().all(|passage| estimate_tokens(passage) <= 100));
    }
}
