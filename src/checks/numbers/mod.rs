//! Figures, doses and units of a response that its source and prompt lack.

mod chinese;
mod claimed;
mod figures;
mod known;
mod read;
mod rivals;
mod spelled;
mod units;

use claimed::claimed;
use known::{Known, Lack};
use rivals::Rivals;
use units::Unit;

use crate::model::{Check, Finding, Item, Role, Text};
use crate::text::ByteRange;
use crate::text::words::{is_ideograph, is_letter, is_mark};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Form {
    Figure,
    Spelled,
    Ordinal,
    /// `twice`, `a week`
    Implied,
    Month,
}

#[derive(Clone, Debug)]
struct Number {
    /// With its unit, if that is its own.
    bytes: ByteRange,
    form: Form,
    value: f64,
    /// A second way to read it.
    other: Option<f64>,
    /// The two numbers that it may be instead.
    parts: Option<(f64, f64)>,
    /// The fraction that it is part of: `1 in 4`.
    ratio: Option<f64>,
    /// The other end of its range or ratio.
    from: Option<f64>,
    up_to: Option<f64>,
    /// What its last digit is worth.
    step: f64,
    /// What `million` or the like multiplied it by.
    scale: f64,
    unit: Option<Unit>,
    /// The unit is that of the range's other end.
    is_unit_borrowed: bool,
    /// A plural that is no unit follows it: `3 types`.
    counts_things: bool,
}

impl Number {
    fn new(bytes: ByteRange, value: f64, form: Form) -> Self {
        Self {
            bytes,
            form,
            value,
            other: None,
            parts: None,
            ratio: None,
            from: None,
            up_to: None,
            step: 1.0,
            scale: 1.0,
            unit: None,
            is_unit_borrowed: false,
            counts_things: false,
        }
    }

    fn readings(&self) -> impl Iterator<Item = f64> {
        std::iter::once(self.value).chain(self.other)
    }

    /// How far from it a value may be that it was rounded from.
    fn rounding(&self, is_hedged: bool) -> f64 {
        if !is_hedged && self.scale == 1.0 {
            return 0.0;
        }
        let zeros = (1..12).take_while(|&zeros| (self.value / self.step).round() % 10f64.powi(zeros) == 0.0).count();
        let step = self.step * if is_hedged { 10f64.powi(zeros as i32) } else { 1.0 };
        (step / 2.0).min(self.value * 0.05)
    }
}

/// The letters that start the text. Unlike a word elsewhere, they end at a digit.
fn word_at(text: &str) -> &str {
    let ascii = text.bytes().position(|byte| !byte.is_ascii_alphabetic()).unwrap_or(text.len());
    let is_in_word = |c: char| (!is_ideograph(c) && is_letter(c)) || is_mark(c);
    match text.as_bytes().get(ascii) {
        Some(0x80..) => &text[..text[ascii..].find(|c| !is_in_word(c)).map_or(text.len(), |at| ascii + at)],
        _ => &text[..ascii],
    }
}

/// One finding for each number. A turn of a chat can draw only on the turns before it.
pub(super) fn unsupported(item: &Item, is_translated: bool) -> Vec<Finding> {
    let is_given = |text: &&Text| matches!(text.role, Role::Source | Role::Prompt | Role::Text);
    // Read only once a number needs them, since most responses have none.
    let mut unread: Vec<&Text> = item.kept_texts().filter(is_given).filter(|text| text.turn.is_none()).collect();
    let (mut known, mut prompted, mut rivals) = (Known::default(), Known::default(), Rivals::default());
    let mut findings = Vec::new();
    for text in item.kept_texts() {
        if text.role != Role::Response {
            unread.extend(Some(text).filter(is_given).filter(|text| text.turn.is_some()));
            continue;
        }
        let claimed = claimed(&text.text, is_translated);
        let used = claimed.iter().map(|(number, _)| number.value.to_bits()).collect();
        for (number, usage) in claimed {
            for given in unread.drain(..) {
                let numbers = read::numbers(&given.text);
                known.learn(&given.text, &numbers);
                match given.role {
                    Role::Source => rivals.note(&given.text, numbers),
                    _ => prompted.learn(&given.text, &numbers),
                }
            }
            let written = &text.text[number.bytes.clone()];
            let reason = match known.lack(&number, usage) {
                None => {
                    // A date's parts and a rounded figure are not looked for as they stand, so they have no rivals.
                    let is_literal = !usage.is_in_date && known.has_written(number.value);
                    let is_from_source = is_literal && prompted.lack(&number, usage).is_some();
                    let Some(rival) = is_from_source.then(|| rivals.of(&text.text, &number, &used)).flatten() else {
                        continue;
                    };
                    format!("{written} stands where the source has {rival}")
                }
                Some(Lack::Absent) => format!("{written} is not in the source"),
                Some(Lack::OtherUnit(other)) => format!("{written} is not in the source, which has {other}"),
            };
            findings.push(Finding::new(Check::UnsupportedNumber, reason).at(&text.name, number.bytes));
        }
    }
    findings
}
