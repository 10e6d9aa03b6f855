//! `truncated`: the response stops in the middle of a sentence or a block of code.

use super::prose::{self, Line, STOPS};
use super::{Pattern, compile};
use crate::model::{Check, Finding, Text};
use crate::text::words::words;

/// After so many finished sentences, a last one without its full stop was not left so by habit.
const FINISHED_SENTENCES: usize = 2;
/// A shorter line of its own may be a title, a verse or a signature.
const SENTENCE_WORDS: usize = 8;
/// A line this long is running prose, whatever comes before it.
const PARAGRAPH_WORDS: usize = 25;
const MARKED_WORDS: usize = 3;

/// Three small letters before the stop rule out initials, titles and list numbers.
static SENTENCE_END: Pattern =
    Pattern::new(|| compile(r#"(?:\p{Ll}{3}|\s\p{Ll}{2}|[0-9]{3}|[)%])["”’]?[.!?]["”’)]?(?:\s+|$)|[。！？]"#));
/// Words that cannot end a sentence, in English, French and Chinese, and commas.
static DANGLING: Pattern = Pattern::new(|| {
    compile(
        r"(?:[^,] (?:the|and|because|their|your|my|our|its|than|whose|such as|including|how to|of|les|des|du|aux|et|dans|que)|, (?:and|or|but|et|ou|mais)|\b(?:is|was|has|had|of|with|for|to|in|as) an?|\b(?:to|of|with) (?:his|her) own|[.!?] +(?:The|He|She|It|They|His|Her|This)(?: is| was| has)?|[,，、]|以及|并且|因为|例如|包括)$",
    )
});
/// Words that seldom end a sentence, and so count only in a long one.
static SELDOM_LAST: Pattern =
    Pattern::new(|| compile(r" (?:to|for|with|from|in|was|is|has|had|who|which|or|but|de|pour|avec)$"));
/// Ends that need no full stop: a link, an address, a hashtag, an attribution, a labelled value.
static COMPLETE: Pattern = Pattern::new(|| {
    compile(r#"(?:://|www\.|[@#])\S+$|\.[a-z]{2,4}$|(?:^|[.!?。！？"”]\s*)[-–—~]+[^.,]{0,6}[^,]{0,40}$"#)
});

pub fn find(response: &Text) -> Option<Finding> {
    let text = prose::without_references(&response.text);
    let reason = if ends_in_open_code(text) {
        "the response ends inside a block of code"
    } else if ends_mid_sentence(text) {
        "the response ends mid-sentence"
    } else {
        return None;
    };
    let last_line = text.rfind('\n').map_or(0, |at| at + 1);
    let starts: Vec<usize> = words(&text[last_line..]).map(|word| word.start).collect();
    let start = last_line + starts.iter().rev().take(MARKED_WORDS).next_back().unwrap_or(&0);
    Some(Finding::new(Check::Truncated, reason).at(&response.name, start..text.len()))
}

/// A finished sentence at the end shows that the odd fence is a stray one.
fn ends_in_open_code(text: &str) -> bool {
    text.contains("```") && !text.ends_with("```") && !text.ends_with(STOPS) && {
        let fences = || text.lines().filter(|line| prose::is_fence(line));
        fences().count() % 2 == 1 && fences().next_back().is_some_and(|line| line.trim_start().starts_with("```"))
    }
}

fn ends_mid_sentence(text: &str) -> bool {
    if !text.ends_with(|c: char| c.is_alphanumeric() || matches!(c, ',' | '，' | '、')) {
        return false;
    }
    let lines: Vec<Line> = prose::lines(text).collect();
    let Some((last, earlier)) = lines.split_last() else { return false };
    if last.is_code || COMPLETE.is_match(last.text) {
        return false;
    }
    let length = prose::length(last.text);
    if (length > MARKED_WORDS && DANGLING.is_match(last.text))
        || (length >= SENTENCE_WORDS && !last.is_listed && SELDOM_LAST.is_match(last.text))
    {
        return true;
    }
    let finished = |line: &Line| if line.is_code { 0 } else { SENTENCE_END.find_iter(line.text).count() };
    let needed = if length >= PARAGRAPH_WORDS { 1 } else { FINISHED_SENTENCES };
    if lines.iter().map(finished).sum::<usize>() < needed {
        return false;
    }
    // Lists and verse may leave out full stops throughout, so the last line is held to the habit of its like.
    let alike: Vec<&Line> = earlier
        .iter()
        .rev()
        .take_while(|line| line.is_listed || !last.is_listed)
        .filter(|line| !line.is_code && !line.text.ends_with([':', '：']))
        .take(FINISHED_SENTENCES)
        .collect();
    let closes = |line: &&Line| line.text.trim_end_matches(['"', '”', ')', '*']).ends_with(STOPS);
    let others_close = alike.iter().all(closes);
    match SENTENCE_END.find_iter(last.text).last() {
        Some(end) => (others_close || !last.is_listed) && !last.text[end.end()..].contains([':', '：']),
        None if length >= PARAGRAPH_WORDS && !last.is_listed => true,
        None if last.is_listed => others_close && alike.len() == FINISHED_SENTENCES && length > MARKED_WORDS,
        None => {
            let is_introduced = earlier.last().is_some_and(|line| line.text.ends_with([':', '：']));
            others_close && !is_introduced && length >= SENTENCE_WORDS && !last.text.contains([':', '：'])
        }
    }
}
