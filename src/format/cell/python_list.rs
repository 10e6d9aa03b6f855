//! Lists of strings as Python prints them: `['Sister DVT', "aunt's PE"]`.

use std::str::Chars;

use crate::error::{Error, Result};

pub fn read(cell: &str) -> Result<Vec<String>> {
    let list = strings(cell).ok_or_else(|| Error::new("it is not a list of quoted strings, such as ['0 3', '5 9']"))?;
    Ok(list.into_iter().map(|(text, _)| text).collect())
}

/// Each string's text, and what stands between its quotes. NumPy prints no commas.
pub fn strings(cell: &str) -> Option<Vec<(String, &str)>> {
    let mut rest = cell.trim().strip_prefix('[')?.strip_suffix(']')?.trim_start();
    let mut list = Vec::new();
    while !rest.is_empty() {
        let (text, after) = quoted(rest)?;
        list.push((text, &rest[1..rest.len() - after.len() - 1]));
        rest = after.trim_start();
        rest = match rest.strip_prefix(',') {
            Some(more) => more.trim_start(),
            None if rest.is_empty() || rest.len() < after.len() => rest,
            None => return None,
        };
    }
    Some(list)
}

/// The string that this starts with, and what follows it.
pub fn quoted(source: &str) -> Option<(String, &str)> {
    let mut chars = source.chars();
    let quote = chars.next().filter(|c| matches!(c, '\'' | '"'))?;
    let mut text = String::new();
    loop {
        match chars.next()? {
            '\\' => text.push(escaped(&mut chars)?),
            c if c == quote => return Some((text, chars.as_str())),
            c => text.push(c),
        }
    }
}

fn escaped(chars: &mut Chars) -> Option<char> {
    let digits = match chars.next()? {
        'n' => return Some('\n'),
        'r' => return Some('\r'),
        't' => return Some('\t'),
        'x' => 2,
        'u' => 4,
        'U' => 8,
        other => return Some(other),
    };
    let code = u32::from_str_radix(&chars.take(digits).collect::<String>(), 16).ok()?;
    Some(char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER))
}

pub fn write<S: AsRef<str>>(list: impl IntoIterator<Item = S>) -> String {
    let literals: Vec<String> = list.into_iter().map(|text| literal(text.as_ref())).collect();
    format!("[{}]", literals.join(", "))
}

pub fn literal(text: &str) -> String {
    let quote = if text.contains('\'') && !text.contains('"') { '"' } else { '\'' };
    let mut written = String::from(quote);
    for c in text.chars() {
        match c {
            '\n' | '\r' | '\t' | '\\' => written.extend(c.escape_default()),
            _ if c == quote => written.extend(['\\', c]),
            _ if c.is_control() => written += &format!("\\x{:02x}", c as u32),
            _ => written.push(c),
        }
    }
    written.push(quote);
    written
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn writes_as_python_does() {
        assert_eq!(write(["Sister DVT", "aunt's PE", "a\r\nb"]), r#"['Sister DVT', "aunt's PE", 'a\r\nb']"#);
    }

    proptest! {
        #[test]
        fn reads_what_it_writes(list in prop::collection::vec("[a'\"\\\\,\\] \r\n\x00发]{0,6}", 0..4)) {
            prop_assert_eq!(read(&write(&list)).unwrap(), list);
        }
    }
}
