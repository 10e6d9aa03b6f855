//! A cell's value as a person sees it in the sheet, but never rounded to fit its format.

use calamine::{DataRef, ExcelDateTime};

use crate::format::Value;

/// Excel shows no more digits than this.
pub const DIGITS: usize = 15;

/// `format` is the cell's number format, such as `0.00`.
pub fn value(cell: &DataRef, format: &str) -> Value<'static> {
    match cell {
        DataRef::Int(whole) => Value::Json(whole.to_string().into()),
        DataRef::Float(float) => number(*float, format),
        DataRef::Bool(truth) => Value::Json(truth.to_string().into()),
        DataRef::DateTime(moment) => Value::Text(date_or_time(moment).into()),
        DataRef::SharedString(text) => Value::Text((*text).to_owned().into()),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            Value::Text(text.clone().into())
        }
        DataRef::Error(error) => Value::Text(error.to_string().into()),
        DataRef::Empty => Value::Text("".into()),
    }
}

pub fn number(float: f64, format: &str) -> Value<'static> {
    let (pattern, unit) = format.strip_suffix('%').map_or((format, ""), |pattern| (pattern, "%"));
    let digits = without_noise(if unit.is_empty() { float } else { float * 100.0 }).to_string();
    let (width, places) = match pattern.bytes().all(|byte| matches!(byte, b'0' | b'.')) {
        true => pattern.split_once('.').map_or((pattern.len(), 0), |(whole, part)| (whole.len(), part.len())),
        false => (0, 0),
    };
    let (sign, digits) = digits.split_at(usize::from(digits.starts_with('-')));
    let (whole, part) = digits.split_once('.').unwrap_or((digits, ""));
    let (width, places) = (width.min(64), places.min(64));
    let point = if places > 0 || !part.is_empty() { "." } else { "" };
    let shown = format!("{sign}{whole:0>width$}{point}{part:0<places$}{unit}");
    match whole.len() < width || !unit.is_empty() || !float.is_finite() {
        true => Value::Text(shown.into()),
        false => Value::Json(shown.into()),
    }
}

/// A formula's 0.30000000000000004 is 0.3, while a score that uses all its digits keeps them.
fn without_noise(float: f64) -> f64 {
    let rounded = format!("{float:.*e}", DIGITS - 1);
    if float.fract() != 0.0 && rounded.contains("00000e") { rounded.parse().unwrap_or(float) } else { float }
}

fn date_or_time(moment: &ExcelDateTime) -> String {
    let days = moment.as_f64();
    if moment.is_duration() || days < 1.0 {
        let (sign, seconds) = (if days < 0.0 { "-" } else { "" }, (days.abs() * 86_400.0).round() as u64);
        return format!("{sign}{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    }
    let (year, month, day, hour, minute, second, milli) = moment.to_ymd_hms_milli();
    let date = format!("{year:04}-{month:02}-{day:02}");
    match (hour, minute, second, milli) {
        (0, 0, 0, 0) => date,
        (.., 0) => format!("{date} {hour:02}:{minute:02}:{second:02}"),
        _ => format!("{date} {hour:02}:{minute:02}:{second:02}.{milli:03}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_padded_by_its_format_and_never_rounded() {
        for (float, format, json) in [
            (16.0, "00000", "\"00016\""),
            (1.1, "0.00", "1.10"),
            (-1.234, "0.0", "-1.234"),
            (0.07, "0%", "\"7%\""),
            (0.1 + 0.2, "General", "0.3"),
            (123_456_789_012_345.0, "General", "123456789012345"),
        ] {
            assert_eq!(number(float, format).to_json(), json);
        }
    }
}
