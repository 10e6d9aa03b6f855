//! The numbers that a response may draw on.

use std::collections::BTreeMap;

use super::units::{Dimension, Unit};
use super::{Form, Number};

/// What a value is a value of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Shelf {
    /// Any number as it is written, whatever follows it.
    Written,
    /// A number that any unit could be left off from: `I'm twenty six`.
    Bare,
    /// In the base unit.
    Measure(Dimension),
    /// The same, in a unit that converts only roughly.
    Rough(Dimension),
    /// A month's name, or the last two digits of a year.
    DatePart,
}

/// What a source has in place of a number.
pub enum Lack<'a> {
    Absent,
    /// The same figure as it stands there, with another unit.
    OtherUnit(&'a str),
}

#[derive(Default)]
pub struct Known<'a> {
    /// Values are not negative, so their bits sort as they do.
    values: BTreeMap<(Shelf, u64), Entry<'a>>,
}

#[derive(Clone, Copy)]
struct Entry<'a> {
    written: &'a str,
    unit: Option<Unit>,
}

/// How a number is used in its sentence.
#[derive(Clone, Copy)]
pub struct Usage {
    /// `about 300`
    pub is_hedged: bool,
    pub is_in_date: bool,
    /// The source may name its units in words that are not known here.
    pub is_translated: bool,
}

impl<'a> Known<'a> {
    pub fn learn(&mut self, text: &'a str, numbers: &[Number]) {
        for number in numbers {
            let entry = Entry { written: &text[number.bytes.clone()], unit: number.unit };
            let mut put = |shelf, value: f64| {
                self.values.entry((shelf, value.to_bits())).or_insert(entry);
            };
            if number.form == Form::Month {
                put(Shelf::DatePart, number.value);
                continue;
            }
            for value in number.readings().chain(number.parts.into_iter().flat_map(<[f64; 2]>::from)) {
                put(Shelf::Written, value);
                if let Some(unit) = number.unit {
                    put(Shelf::Measure(unit.dimension), value * unit.size);
                    if unit.slack > 0.0 {
                        put(Shelf::Rough(unit.dimension), value * unit.size);
                    }
                }
                if (number.unit.is_none() && !number.counts_things && number.form != Form::Ordinal)
                    || number.is_unit_borrowed
                {
                    put(Shelf::Bare, value);
                }
                if is_year(value) {
                    put(Shelf::DatePart, value % 100.0);
                }
            }
            number.ratio.into_iter().for_each(|ratio| put(Shelf::Measure(Dimension::Share), ratio));
        }
    }

    /// The first entry within `margin` of the value.
    fn near(&self, shelf: Shelf, value: f64, margin: f64) -> Option<(f64, Entry<'a>)> {
        let margin = margin + value.abs() * 1e-13;
        let (low, high) = ((value - margin).max(0.0), value + margin);
        let entries = (low <= high).then(|| self.values.range((shelf, low.to_bits())..=(shelf, high.to_bits())));
        entries?.next().map(|((_, bits), entry)| (f64::from_bits(*bits), *entry))
    }

    fn has(&self, shelf: Shelf, value: f64, margin: f64) -> bool {
        self.near(shelf, value, margin).is_some()
    }

    pub fn has_written(&self, value: f64) -> bool {
        self.has(Shelf::Written, value, 0.0)
    }

    /// `None` if the number is supported.
    pub fn lack(&self, number: &Number, usage: Usage) -> Option<Lack<'a>> {
        let is_supported = number.readings().any(|value| self.supports(number, value, usage))
            || number.parts.is_some_and(|(first, second)| self.has_written(first) && self.has_written(second))
            || number.ratio.is_some_and(|ratio| self.has(Shelf::Measure(Dimension::Share), ratio, ratio * 0.015));
        let same_figure = self.near(Shelf::Written, number.value, 0.0).filter(|(_, entry)| entry.unit.is_some());
        (!is_supported).then(|| same_figure.map_or(Lack::Absent, |(_, entry)| Lack::OtherUnit(entry.written)))
    }

    fn supports(&self, number: &Number, value: f64, usage: Usage) -> bool {
        let margin = number.rounding(usage.is_hedged);
        let Some(unit) = number.unit else {
            // `1992` may be `'92`, and `92` in a date `1992`.
            return self.has(Shelf::Written, value, margin)
                || (usage.is_in_date && self.has(Shelf::DatePart, value, 0.0))
                || (is_year(value) && value % 100.0 > 31.0 && self.has(Shelf::Bare, value % 100.0, 0.0));
        };
        let is_lenient =
            usage.is_translated && self.near(Shelf::Written, value, 0.0).is_some_and(|(_, entry)| entry.unit.is_none());
        is_lenient || self.has(Shelf::Bare, value, margin) || self.converts(number, value, unit, margin)
    }

    fn converts(&self, number: &Number, value: f64, unit: Unit, margin: f64) -> bool {
        let (measure, size) = (Shelf::Measure(unit.dimension), value * unit.size);
        // A conversion is rounded, but 13 months are not 12.
        let in_other_unit = |shelf, slack: &dyn Fn(Unit) -> f64| {
            self.near(shelf, size, size * 0.09).is_some_and(|(known, entry)| {
                entry.unit.is_some_and(|other| other != unit && (known - size).abs() <= size * slack(other))
            })
        };
        self.has(measure, size, margin * unit.size)
            || in_other_unit(measure, &|_| unit.slack)
            || in_other_unit(Shelf::Rough(unit.dimension), &|other| other.slack)
            || match unit.dimension {
                // `33%` for `a third`
                Dimension::Share => {
                    self.near(measure, size, number.step * 0.005).is_some_and(|(_, entry)| entry.unit.is_none())
                }
                Dimension::Celsius => self.has(Shelf::Measure(Dimension::Fahrenheit), value * 1.8 + 32.0, number.step),
                Dimension::Fahrenheit => {
                    self.has(Shelf::Measure(Dimension::Celsius), (value - 32.0) / 1.8, number.step.max(0.2) / 2.0)
                }
                _ => false,
            }
    }
}

fn is_year(value: f64) -> bool {
    (1900.0..2100.0).contains(&value) && value.fract() == 0.0
}
