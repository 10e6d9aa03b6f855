//! Which numbers of a response are claims, and not numbering, names, links or figures of speech.

use super::known::Usage;
use super::read::numbers;
use super::units::Dimension;
use super::{Form, Number, word_at};
use crate::checks::evidence::{Kind, links, statements};
use crate::text::ByteRange;
use crate::text::words::is_ideograph;

const HEDGES: [&str; 22] = [
    "about",
    "around",
    "approximately",
    "roughly",
    "nearly",
    "almost",
    "over",
    "than",
    "some",
    "~",
    "environ",
    "près de",
    "plus de",
    "unos",
    "etwa",
    "rund",
    "约",
    "近",
    "超过",
    "大概",
    "circa",
    "close to",
];
/// Words that number the parts of the response itself.
const HEADINGS: [&str; 12] =
    ["step", "question", "answer", "option", "tip", "point", "part", "example", "étape", "paso", "步骤", "第"];

const DOSE_FORMS: [&str; 15] = [
    "tablets",
    "pills",
    "capsules",
    "puffs",
    "drops",
    "sprays",
    "doses",
    "comprimés",
    "gélules",
    "bouffées",
    "gouttes",
    "片",
    "粒",
    "滴",
    "喷",
];
const DAILY: [&str; 4] = ["a day", "daily", "per day", "par jour"];

pub fn claimed(text: &str, is_translated: bool) -> Vec<(Number, Usage)> {
    let mut numbers = numbers(text);
    numbers.retain(|number| is_definite(number, text) || is_dose(number, text));
    if numbers.is_empty() {
        return Vec::new();
    }
    let links: Vec<ByteRange> = links(text).collect();
    let mut numbers = numbers.into_iter().peekable();
    let (mut claimed, mut last_inline) = (Vec::new(), 0.0);
    for (sentence, kind) in statements(text) {
        if numbers.peek().is_none() {
            break;
        }
        // What is worked out is not in the source, nor should it be.
        let is_checked = matches!(kind, Kind::Claim | Kind::Courtesy) && !is_sum(&text[sentence.clone()]);
        while let Some(number) = numbers.next_if(|number| number.bytes.start < sentence.end) {
            let ByteRange { start, end } = number.bytes;
            let (before, after) = (&text[sentence.start.min(start)..start], &text[end..]);
            let link = links.get(links.partition_point(|link| link.end <= start));
            if is_numbering(&number, before, after, last_inline) {
                last_inline = number.value;
            } else if is_checked && link.is_none_or(|link| link.start > start) && !is_name(&number, before, after) {
                let is_hedged = HEDGES.iter().any(|hedge| ends_with_word(before, hedge));
                let is_in_date = is_in_date(before, after);
                // The minutes of `9:00` add nothing.
                if !(number.value == 0.0 && before.ends_with(':')) {
                    claimed.push((number, Usage { is_hedged, is_in_date, is_translated }));
                }
            }
        }
    }
    claimed
}

/// Words count things loosely ("two reasons", "one day"), so small ones are claims only as measures.
fn is_definite(number: &Number, text: &str) -> bool {
    match (number.form, number.unit) {
        (Form::Figure, _) => true,
        (Form::Spelled, Some(unit)) => {
            let is_period = ["week", "month", "year", "个月"].iter().any(|end| text[..number.bytes.end].ends_with(end));
            number.value != 1.0 || is_period || !matches!(unit.dimension, Dimension::Time | Dimension::Length)
        }
        // Chinese has 十分 for "very" and 十字 for "cross"; `cent` and `seize` are English words too.
        (Form::Spelled, None) => number.value > 12.0 && ![16.0, 100.0, 1e3, 1e4, 1e6, 1e9].contains(&number.value),
        _ => false,
    }
}

/// However small and however written, it matters how many are taken, and how often.
fn is_dose(number: &Number, text: &str) -> bool {
    let (before, after) = (&text[..number.bytes.start], text[number.bytes.end..].trim_start_matches(' '));
    let is_daily = |rest: &str| DAILY.iter().any(|words| rest.trim_start().starts_with(words));
    let is_taken = DOSE_FORMS.iter().any(|form| after.starts_with(form));
    let is_often = match number.form {
        Form::Implied => text[number.bytes.clone()].eq_ignore_ascii_case("twice") && is_daily(after),
        _ => {
            ["times", "fois"].iter().any(|times| after.strip_prefix(times).is_some_and(is_daily))
                || (after.starts_with('次') && before.ends_with(['日', '天']))
        }
    };
    number.value > 1.0 && (is_often || (is_taken && number.form == Form::Spelled))
}

fn is_sum(sentence: &str) -> bool {
    sentence.rsplit_once(['=', '≈']).is_some_and(|(left, _)| {
        left.contains(['+', '*', '×', '÷', '/', '−']) || left.contains(" - ") || left.contains(" x ")
    })
}

fn ends_with_word(text: &str, word: &str) -> bool {
    let text = text.trim_end_matches([' ', '$', '£', '€', '#']);
    let Some((rest, end)) = text.len().checked_sub(word.len()).and_then(|at| text.split_at_checked(at)) else {
        return false;
    };
    end.eq_ignore_ascii_case(word) && !(word.is_ascii() && rest.ends_with(|c: char| c.is_ascii_alphabetic()))
}

/// `last` is the number of the list item before.
fn is_numbering(number: &Number, before: &str, after: &str, last: f64) -> bool {
    if number.unit.is_some() || number.value >= 200.0 {
        return false;
    }
    let opens = before.trim_end_matches([' ', '#', '*', '-', '(', '（', '>', '|']).is_empty();
    let has_mark = after.starts_with(['.', ')', '）', '、', '．', ':', '：']) || after.starts_with(" - ");
    let has_item = after.chars().skip(1).take(4).any(|c| !c.is_whitespace());
    let is_next = number.value == 1.0 || number.value == last + 1.0;
    // Within a line, `under 1. Then` ends a sentence, while `do this: 1. Rest 2. Ice` is a list.
    let is_inline = is_next && (last > 0.0 || !after.starts_with('.') || before.trim_end().ends_with([':', '：']));
    (has_mark && ((has_item && (opens || is_inline)) || (opens && is_next && last > 0.0)))
        || (before.ends_with(['[', '^']) && after.starts_with([']', ',', '-']))
        || (after.starts_with(']') && before.ends_with([',', ' ', '-']))
        || (is_next && HEADINGS.iter().any(|heading| ends_with_word(before, heading)))
}

/// `B12`, `COVID-19`, `3D`.
fn is_name(number: &Number, before: &str, after: &str) -> bool {
    let is_letter = |c: char| c.is_alphabetic() && !is_ideograph(c);
    let is_attached = before.strip_suffix(['-', '_']).unwrap_or(before).ends_with(is_letter);
    let suffix = word_at(after);
    number.form == Form::Figure && number.unit.is_none() && (is_attached || matches!(suffix, "D" | "G"))
}

fn is_in_date(before: &str, after: &str) -> bool {
    let is_part = |c: &char| c.is_ascii_digit() || matches!(c, '/' | '-' | '.');
    let mut around: Vec<char> = before.chars().rev().take(10).take_while(is_part).collect();
    around.extend(after.chars().take(10).take_while(is_part));
    let digits = around.iter().filter(|c| c.is_ascii_digit()).count();
    // Three parts, or a month and its year. Two short parts are a range or a ratio.
    let has_parts = ['/', '-', '.'].iter().any(|sign| around.iter().filter(|c| *c == sign).count() >= 2) && digits >= 2;
    has_parts
        || digits >= 4
        || before.ends_with(['\'', '’'])
        || after.trim_start().starts_with('月')
        || word_at(after) == "s"
}
