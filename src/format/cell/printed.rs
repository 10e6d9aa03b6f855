//! Nested lists as JSON, Python, numpy and torch print them: `array([0.1 0.2], dtype=float32)`, `[(0, 3), (4, 9)]`.

use super::python_list::quoted;
use crate::error::{Error, Result};
use crate::text::layout::excerpt;

const DEEPEST: usize = 8;

#[derive(Clone, Debug, PartialEq)]
pub enum Printed {
    /// `None`, `null` or `nan`.
    Nothing,
    Number(f64),
    Text(String),
    List(Vec<Printed>),
    Object(Vec<(String, Printed)>),
}

impl Printed {
    pub fn number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub fn offset(&self) -> Option<usize> {
        self.number().filter(|number| *number >= 0.0 && number.fract() == 0.0).map(|number| number as usize)
    }
}

/// The elements of the list that the cell holds.
pub fn list(cell: &str) -> Result<Vec<Printed>> {
    let mut reader = Reader { rest: cell };
    match reader.value(0) {
        Some(Printed::List(list)) if reader.rest.trim().is_empty() => Ok(list),
        _ if reader.rest.starts_with("...") => {
            Err(Error::new("the list was cut short with \"...\" when it was printed")
                .hint("call .tolist() on each array before saving"))
        }
        _ if reader.rest.trim().is_empty() => Err(Error::new("it is not a whole list")),
        _ => Err(Error::new(format!("the list cannot be read at \"{}\"", excerpt(reader.rest, 20)))),
    }
}

struct Reader<'c> {
    rest: &'c str,
}

impl Reader<'_> {
    fn takes(&mut self, sign: char) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(sign).map(|rest| self.rest = rest).is_some()
    }

    fn until<T>(&mut self, close: char, mut each: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut all = Vec::new();
        while !self.takes(close) {
            all.push(each(self)?);
            self.takes(',');
        }
        Some(all)
    }

    fn value(&mut self, depth: usize) -> Option<Printed> {
        let inner = |reader: &mut Self| reader.value(depth + 1);
        if depth > DEEPEST {
            None
        } else if self.takes('[') {
            self.until(']', inner).map(Printed::List)
        } else if self.takes('(') {
            self.until(')', inner).map(Printed::List)
        } else if self.takes('{') {
            let member = |reader: &mut Self| {
                let key = inner(reader)?.text()?.to_owned();
                reader.takes(':').then_some(())?;
                Some((key, inner(reader)?))
            };
            self.until('}', member).map(Printed::Object)
        } else if self.rest.starts_with(['\'', '"']) {
            self.string().map(Printed::Text)
        } else {
            self.bare(depth)
        }
    }

    /// JSON has the first try, as only it writes an emoji as two escapes.
    fn string(&mut self) -> Option<String> {
        let (text, rest) = quoted(self.rest)?;
        let written = &self.rest[..self.rest.len() - rest.len()];
        self.rest = rest;
        Some(if written.contains("\\u") { serde_json::from_str(written).unwrap_or(text) } else { text })
    }

    /// A number, a missing value, or a call such as `tensor(…)`, which stands for its first argument.
    fn bare(&mut self, depth: usize) -> Option<Printed> {
        let end = self.rest.find(|c: char| !c.is_ascii_alphanumeric() && !"+-._".contains(c));
        let (word, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        if let Some(arguments) = rest.strip_prefix('(') {
            self.rest = arguments;
            let first = self.value(depth + 1)?;
            let mut open = 1;
            let close = self.rest.find(|c| {
                open += i32::from(c == '(') - i32::from(c == ')');
                open == 0
            })?;
            self.rest = &self.rest[close + 1..];
            return Some(first);
        }
        let value = match word {
            "None" | "null" => Printed::Nothing,
            "True" | "true" => Printed::Number(1.0),
            "False" | "false" => Printed::Number(0.0),
            _ => Some(word.parse::<f64>().ok()?).filter(|n| !n.is_nan()).map_or(Printed::Nothing, Printed::Number),
        };
        self.rest = rest;
        Some(value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_printing_gives_the_same_numbers() {
        for cell in [
            "[0.25, 1]",
            " [2.5e-01\n 1.  ]",
            "(0.25, 1.0,)",
            "array([0.25, 1.  ], shape=(2,), dtype=float32)",
            "tensor([0.2500, 1.0000], device='cuda:0', grad_fn=<SigmoidBackward0>)",
            "[np.float32(0.25), np.float32(1.0)]",
        ] {
            assert_eq!(list(cell).unwrap(), [0.25, 1.0].map(Printed::Number), "{cell}");
        }
    }

    #[test]
    fn strings_are_read_in_either_language() {
        assert_eq!(list(r#"['it\'s' "\ud83e\udd12"]"#).unwrap(), ["it's", "🤒"].map(|text| Printed::Text(text.into())));
    }

    #[test]
    fn a_broken_list_says_how() {
        for (cell, message) in [("[0.1 ... 0.3]", "cut short"), ("[0.1, 0.2", "not a whole"), ("[0.1, x]", "at \"x]\"")]
        {
            assert!(list(cell).unwrap_err().message.contains(message), "{cell}");
        }
        assert!(list(&"[".repeat(100_000)).is_err());
    }
}
