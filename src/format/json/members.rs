//! Reading a JSON object's members in one pass.
//!
//! `serde_json` gives a string either decoded or with its place, so it would walk each text twice, and eight bytes
//! at a time. This reads only what is plainly valid, and leaves all else, every error included, to `serde_json`.
//! A property test holds the two equal.

use std::borrow::Cow;

use memchr::memchr2;
use serde::de::IgnoredAny;

use crate::format::{Cell, Value, json};

pub(super) fn cells(raw: &str) -> Option<Vec<Cell<'_>>> {
    // No string may hold a control character, and a row on one line has none elsewhere.
    let lowest = raw.bytes().fold(u8::MAX, u8::min);
    let mut rest = raw.strip_prefix('{').filter(|_| lowest >= b' ')?;
    let mut cells = Vec::with_capacity(8);
    loop {
        let (name, after_name) = string(rest.trim_ascii_start())?;
        let written = after_name.trim_ascii_start().strip_prefix(':')?.trim_ascii_start();
        let (value, after) = match written.as_bytes().first()? {
            b'"' => string(written).map(|(text, after)| (Value::Text(text), after))?,
            _ => other_value(written)?,
        };
        cells.push(Cell { name, value, at: raw.len() - written.len()..raw.len() - after.len() });
        match after.trim_ascii_start().split_at_checked(1)? {
            (",", more) => rest = more,
            ("}", end) => return end.trim_ascii_start().is_empty().then_some(cells),
            _ => return None,
        }
    }
}

/// The string at the start, and what follows it.
#[inline]
fn string(written: &str) -> Option<(Cow<'_, str>, &str)> {
    let mut rest = written.strip_prefix('"')?;
    let mut text = String::new();
    loop {
        let (plain, special) = rest.split_at(memchr2(b'"', b'\\', rest.as_bytes())?);
        if let Some(after) = special.strip_prefix('"') {
            return Some((if text.is_empty() { plain.into() } else { (text + plain).into() }, after));
        }
        let (character, length) = escape(special)?;
        text.reserve(rest.len().min(plain.len() + 4096));
        text.push_str(plain);
        text.push(character);
        rest = &special[length..];
    }
}

/// The character that the escape at the start stands for, and the escape's length.
fn escape(written: &str) -> Option<(char, usize)> {
    let unit = |at: usize| {
        let digits = written.get(at..at + 6)?.strip_prefix("\\u")?;
        digits.chars().try_fold(0, |unit, digit| Some(unit << 4 | digit.to_digit(16)? as u16))
    };
    let character = match *written.as_bytes().get(1)? {
        b'n' => '\n',
        b'r' => '\r',
        b't' => '\t',
        itself @ (b'"' | b'\\' | b'/') => itself.into(),
        _ => {
            let character = char::decode_utf16([0, 6].into_iter().map_while(unit)).next()?.ok()?;
            return Some((character, 6 * character.len_utf16()));
        }
    };
    Some((character, 2))
}

fn other_value(written: &str) -> Option<(Value<'_>, &str)> {
    let mut values = serde_json::Deserializer::from_str(written).into_iter::<IgnoredAny>();
    values.next()?.ok()?;
    let (value, after) = written.split_at(values.byte_offset());
    Some((json::value(value).ok()?, after))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn an_ordinary_row_is_read_here() {
        let raw = r#"{"id": 1.10, "t\u00e9":"a\n\"\ud83e\udd12\"", "m": [{"a": null}], "b":true}"#;
        assert_eq!(cells(raw).unwrap(), json::cells(raw).unwrap());
    }

    const STRING: &str = r#""([aé \t]|\\[nrtbf"/\\x]|\\u(00e9|d83e|dd12|\+0e9|00)){0,4}""#;
    const OTHER: &str = r#"1|-0\.10|01|1e|true|nul|null|\[\]|\[1, ?"\\n"\]|\{"a":\{\}\}|\[1|"#;

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(5000))]
        #[test]
        fn what_is_read_here_is_what_serde_json_reads(
            raw in proptest::string::string_regex(&format!(r" ?\{{( ?{STRING} ?: ?({STRING}|{OTHER}) ?,){{0,2}}{STRING}:({STRING}|{OTHER}),?\}}[ x]?")).unwrap()
        ) {
            if let Some(cells) = cells(&raw) {
                prop_assert_eq!(cells, json::cells(&raw).unwrap());
            }
        }
    }
}
