//! Reading every number of a text, with its unit.

use std::cell::LazyCell;

use super::spelled::{self, Word, meaning, next_word};
use super::units::Unit;
use super::{Form, Number, chinese, figures, word_at};
use crate::checks::evidence::Language;

/// What stands between two numbers that share a unit: `3 to 4 weeks`, `140/90 mmHg`.
const RANGE_SIGNS: [&str; 18] =
    ["-", "–", "—", "~", "～", "/", "to", "or", "and", "over", "à", "ou", "et", "a", "bis", "到", "至", "或"];
const RATIO_SIGNS: [&str; 9] = ["/", "⁄", "in", "of", "in every", "out of", "out of every", "sur", "de cada"];

pub fn numbers(text: &str) -> Vec<Number> {
    let decimal_sign = LazyCell::new(|| match Language::of(text) {
        Some(Language::ENGLISH | Language::Chinese | Language::Japanese) => Some('.'),
        Some(Language::Listed(_)) => Some(','),
        None if text.is_ascii() => Some('.'),
        _ => None,
    });
    let (mut numbers, mut at) = (Vec::new(), 0);
    while let Some(c) = text[at..].chars().next() {
        if c.is_ascii() && !c.is_ascii_alphanumeric() {
            at += 1;
            continue;
        }
        let word = word_at(&text[at..]);
        let number = if figures::digit(c).is_some() {
            Some(figure(text, at, &|| *decimal_sign))
        } else if word.is_empty() {
            sign(text, at, c)
        } else {
            worded(text, at, word)
        };
        at += word.len().max(c.len_utf8());
        if let Some(mut number) = number {
            extend(text, &mut number);
            at = at.max(number.bytes.end);
            numbers.push(number);
        }
    }
    relate_neighbours(text, &mut numbers);
    numbers
}

fn figure(text: &str, at: usize, decimal_sign: &dyn Fn() -> Option<char>) -> Number {
    let mut number = figures::read(text, at, decimal_sign);
    let digits = &text[number.bytes.clone()];
    // `38°5`
    if let Some(tenth) = text[number.bytes.end..].strip_prefix('°').and_then(|rest| rest.chars().next()?.to_digit(10))
        && (30.0..45.0).contains(&number.value)
    {
        (number.value, number.step, number.bytes.end) =
            (number.value + f64::from(tenth) / 10.0, 0.1, number.bytes.end + 3);
    }
    // `.5 mg`
    if text[..at].strip_suffix('.').is_some_and(|before| before.is_empty() || before.ends_with([' ', '(']))
        && let Ok(value) = text[at - 1..number.bytes.end].parse()
    {
        (number.value, number.step, number.bytes.start) = (value, 10f64.powi(-(digits.len() as i32)), at - 1);
    }
    number
}

/// A number that starts with an ideograph or a fraction sign.
fn sign(text: &str, at: usize, c: char) -> Option<Number> {
    let rest = &text[at..];
    if let Some(value) = figures::fraction(c) {
        return Some(Number::new(at..at + c.len_utf8(), value, Form::Figure));
    }
    if let Some(share) = rest.strip_prefix("百分之") {
        let start = text.len() - share.len();
        let figure = || Some(figures::read(share, 0, &|| Some('.'))).map(|figure| (figure.value, figure.bytes.end));
        let (value, length) = chinese::number(share).or_else(figure).filter(|(_, length)| *length > 0)?;
        return Some(Number { unit: Some(Unit::PERCENT), ..Number::new(at..start + length, value, Form::Spelled) });
    }
    match c {
        '半' => Some(Number::new(at..at + c.len_utf8(), 0.5, Form::Implied)),
        '每' => Some(Number::new(at..at + c.len_utf8(), 1.0, Form::Implied)),
        _ => chinese::number(rest).map(|(value, length)| Number::new(at..at + length, value, Form::Spelled)),
    }
}

fn worded(text: &str, at: usize, word: &str) -> Option<Number> {
    let bytes = at..at + word.len();
    match meaning(word)? {
        Word::Month(month) => Some(Number::new(bytes, month, Form::Month)),
        Word::Article => Unit::after_number(&text[bytes.end..]).map(|_| Number::new(bytes, 1.0, Form::Implied)),
        Word::Implied(value) => {
            // `half an hour`
            let filler = next_word(text, bytes.end).filter(|(word, _)| value < 1.0 && matches!(*word, "a" | "an"));
            Some(Number::new(at..filler.map_or(bytes.end, |(_, end)| end), value, Form::Implied))
        }
        first => {
            let (value, length) = spelled::number(&text[at..])?;
            let form = if matches!(first, Word::Ordinal(_)) { Form::Ordinal } else { Form::Spelled };
            Some(Number::new(at..at + length, value, form))
        }
    }
}

/// Takes in what follows a number: `and a half`, `million`, its unit.
fn extend(text: &str, number: &mut Number) {
    if number.unit.is_some() || number.form == Form::Month {
        return;
    }
    let rest = &text[number.bytes.end..];
    let halves = [" and a half", " et demi", "½", " ½", " 1/2"];
    if let Some(half) = halves.iter().find(|half| rest.starts_with(**half)) {
        number.other = Some(number.value);
        (number.value, number.bytes.end) = (number.value + 0.5, number.bytes.end + half.len());
    }
    while let Some((scale, end)) = scale_at(text, number.bytes.end) {
        number.other = number.other.map(|other| other * scale);
        (number.value, number.step, number.bytes.end) = (number.value * scale, number.step * scale, end);
        number.scale *= scale;
    }
    let rest = &text[number.bytes.end..];
    if number.form == Form::Ordinal {
        return;
    }
    // `5M` and `5k` are millions and thousands, or metres and kilometres.
    match word_at(rest) {
        "k" | "K" => number.other = Some(number.value * 1e3),
        "m" | "M" => number.other = Some(number.value * 1e6),
        "B" => number.other = Some(number.value * 1e9),
        _ => {}
    }
    let past_minutes = rest.strip_prefix(':').and_then(|minutes| minutes.get(2..)).unwrap_or(rest);
    let clock = past_minutes.trim_start().get(..2).is_some_and(|sign| sign.eq_ignore_ascii_case("pm") || sign == "p.");
    if clock && number.value < 12.0 {
        number.other = Some(number.value + 12.0);
    }
    // A year of the calendar is no length of time: `2020年`.
    let is_year = rest.trim_start().starts_with('年') && number.value > 1000.0;
    if let Some((unit, length)) =
        Unit::after_number(rest).or_else(|| Unit::of_body_temperature(number.value, rest)).filter(|_| !is_year)
    {
        number.unit = Some(unit.in_context(&text[..number.bytes.start], &rest[length..]));
        number.bytes.end += length;
        // `1h30`
        let minutes =
            rest.strip_prefix('h').and_then(|rest| rest.get(..2)?.parse::<u8>().ok()).filter(|minutes| *minutes < 60);
        if let Some(minutes) = minutes {
            (number.other, number.bytes.end) = (Some(number.value + f64::from(minutes) / 60.0), number.bytes.end + 2);
        }
    } else if let Some((noun, _)) = next_word(text, number.bytes.end) {
        number.counts_things = is_plural(noun);
    }
}

fn is_plural(word: &str) -> bool {
    // These may be units that the table lacks or that are too vague for it, or are no nouns.
    const OTHERS: [&str; 12] =
        ["degrees", "degrés", "nights", "this", "does", "always", "perhaps", "dans", "mais", "sans", "puis", "vous"];
    word.len() > 3 && word.ends_with('s') && !word.ends_with("ss") && !word.ends_with("us") && !OTHERS.contains(&word)
}

fn scale_at(text: &str, at: usize) -> Option<(f64, usize)> {
    let rest = text[at..].strip_prefix(' ').unwrap_or(&text[at..]);
    let (start, word) = (text.len() - rest.len(), word_at(rest));
    match meaning(word) {
        Some(Word::Scale(scale)) if word != "cent" => Some((scale, start + word.len())),
        _ => {
            let c = rest.chars().next().filter(|_| !chinese::starts_with_unit(rest))?;
            Some((chinese::scale(c)?, start + c.len_utf8()))
        }
    }
}

/// Ranges, fractions, and numbers spoken in two halves.
fn relate_neighbours(text: &str, numbers: &mut [Number]) {
    for index in (0..numbers.len()).rev() {
        let (own, later) = numbers.split_at_mut(index + 1);
        let one = &mut own[index];
        if one.form == Form::Ordinal && one.value > 2.0 && text[..one.bytes.start].trim_end().ends_with(['a', 'A']) {
            one.ratio = Some(1.0 / one.value);
        } else if one.value < 1.0 && one.unit.is_none() {
            one.ratio = Some(one.value);
        }
        let Some(next) = later.first_mut() else { continue };
        let between = text[one.bytes.end..next.bytes.start].trim();
        if one.unit.is_some() || [one.form, next.form].contains(&Form::Month) {
            continue;
        }
        let is_adjacent = matches!(between, "" | "-") && one.form == Form::Spelled;
        let is_small_fraction = between == "/" && one.value < next.value && next.value <= 10.0;
        if is_adjacent && (next.form == Form::Ordinal || next.value == 0.25) {
            one.ratio = Some(if next.value < 1.0 { one.value * next.value } else { one.value / next.value });
        } else if between == "分之" {
            one.ratio = Some(next.value / one.value);
        } else if RATIO_SIGNS.contains(&between) && one.value < next.value {
            (one.ratio, next.ratio) = (Some(one.value / next.value), Some(one.value / next.value));
            next.counts_things = false;
        }
        // `nineteen eighty four`, `one twenty`, `nineteen oh five`
        let is_spoken = (is_adjacent && (10.0..100.0).contains(&next.value)) || matches!(between, "oh" | "o" | "O");
        if is_spoken && one.form == Form::Spelled && next.form == Form::Spelled {
            (one.other, next.other) = (Some(one.value * 100.0 + next.value), Some(one.value * 100.0 + next.value));
        }
        if is_small_fraction {
            (one.other, next.other) = (one.ratio, one.ratio);
        }
        if RANGE_SIGNS.contains(&between) || RATIO_SIGNS.contains(&between) {
            (one.up_to, next.from) = (Some(next.value), Some(one.value));
        }
        if RANGE_SIGNS.contains(&between) || (between.is_empty() && one.form == Form::Spelled) {
            // `and` also joins what is unrelated: `aged 5 and 20 kg`.
            (one.unit, one.is_unit_borrowed) = (next.unit, true);
            if one.scale == 1.0 && next.scale > 1.0 {
                one.other = Some(one.value * next.scale);
            }
        }
    }
}
