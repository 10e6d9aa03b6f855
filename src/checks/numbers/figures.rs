//! Numbers written in digits.

use super::{Form, Number};

/// Arabic, Persian, Devanagari and full-width digits count too.
pub fn digit(c: char) -> Option<u32> {
    match c as u32 {
        code @ (0x30..=0x39 | 0x660..=0x669 | 0x6F0..=0x6F9 | 0xFF10..=0xFF19) => Some(code % 16),
        code @ 0x966..=0x96F => Some(code - 0x966),
        _ => None,
    }
}

pub fn fraction(c: char) -> Option<f64> {
    let fractions = [('½', 0.5), ('¼', 0.25), ('¾', 0.75), ('⅓', 1.0 / 3.0), ('⅔', 2.0 / 3.0), ('⅛', 0.125)];
    fractions.iter().find(|(sign, _)| *sign == c).map(|(_, value)| *value)
}

/// A run of digits.
#[derive(Clone, Copy)]
struct Run {
    value: f64,
    digits: i32,
    end: usize,
}

fn run_at(text: &str, start: usize) -> Run {
    let digits = text[start..].chars().map_while(|c| Some((digit(c)?, c.len_utf8())));
    digits.fold(Run { value: 0.0, digits: 0, end: start }, |run, (digit, bytes)| Run {
        value: run.value * 10.0 + f64::from(digit),
        digits: run.digits + 1,
        end: run.end + bytes,
    })
}

/// The separator at `at` and the digits after it.
fn continued(text: &str, at: usize) -> Option<(char, Run)> {
    let separator = text[at..].chars().next().filter(|c| ".,·' \u{A0}\u{202F}\u{2009}".contains(*c))?;
    Some((separator, run_at(text, at + separator.len_utf8()))).filter(|(_, run)| run.digits > 0)
}

/// The figure at `start`. `decimal_sign` is asked only about the likes of `1,500`, and may not know.
pub fn read(text: &str, start: usize, decimal_sign: &dyn Fn() -> Option<char>) -> Number {
    let first = run_at(text, start);
    let mut number = Number::new(start..first.end, first.value, Form::Figure);
    // Each part of `3.4.2021` or `1,2,3` stands alone.
    let is_later_part =
        text[..start].strip_suffix(['.', ',']).is_some_and(|rest| rest.ends_with(|c| digit(c).is_some()));
    let Some((separator, second)) = continued(text, first.end).filter(|_| !is_later_part) else { return number };

    let (mut whole, mut groups) = (first, 0);
    while let Some((_, group)) = continued(text, whole.end)
        .filter(|(next, group)| *next == separator && group.digits == 3 && first.digits <= 3 && first.value > 0.0)
    {
        whole = Run { value: whole.value * 1e3 + group.value, ..group };
        groups += 1;
    }
    let is_sign = |c: char| matches!(c, '.' | ',' | '·');
    let decimals = continued(text, whole.end)
        .filter(|&(sign, run)| is_sign(sign) && continued(text, run.end).is_none_or(|(next, _)| next != sign));
    (number.value, number.bytes.end) = (whole.value, whole.end);
    if let Some((_, run)) = decimals {
        number.step = 10f64.powi(-run.digits);
        (number.value, number.bytes.end) = (whole.value + run.value * number.step, run.end);
        // `1,5` may be a list of two.
        if groups == 0 && separator == ',' && decimal_sign() == Some('.') {
            number.parts = Some((first.value, second.value));
        }
    } else if groups == 1 && is_sign(separator) {
        let as_decimal = first.value + second.value / 1e3;
        match decimal_sign() {
            Some(sign) if sign == separator => (number.value, number.step) = (as_decimal, 1e-3),
            Some('.') => {}

            _ => number.other = Some(as_decimal),
        }
    } else if groups == 1 && separator == ' ' {
        // `2 500 mg tablets` may be two of them.
        number.parts = Some((first.value, second.value));
    }
    number
}
