//! Nested lists as JSON, Python, numpy and torch print them: `array([0.1 0.2], dtype=float32)`, `[(0, 3), (4, 9)]`.

use std::borrow::Cow;

use super::python_list::{literal, quoted};
use crate::error::{Error, Result};
use crate::format::json;
use crate::text::layout::excerpt;

#[derive(Clone, Debug, PartialEq)]
pub enum Printed {
    /// `None`, `null` or `nan`.
    Nothing,
    Truth(bool),
    Whole(i128),
    Number(f64),
    Text(String),
    List(Vec<Printed>),
    Object(Vec<(String, Printed)>),
}

impl Printed {
    pub fn number(&self) -> Option<f64> {
        match *self {
            Self::Truth(truth) => Some(truth.into()),
            Self::Whole(whole) => Some(whole as f64),
            Self::Number(number) => Some(number),
            _ => None,
        }
    }

    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub fn offset(&self) -> Option<usize> {
        self.number().filter(|number| *number >= 0.0 && number.fract() == 0.0).map(|number| number as usize)
    }

    fn written(&self, language: &Language) -> String {
        let member = |(key, value): &(String, Self)| format!("{}: {}", (language.quote)(key), value.written(language));
        match self {
            Self::Truth(truth) => language.truths[usize::from(*truth)].into(),
            Self::Whole(whole) => whole.to_string(),
            Self::Number(number) if number.is_finite() => format!("{number:?}"),
            Self::Nothing | Self::Number(_) => language.nothing.into(),
            Self::Text(text) => (language.quote)(text),
            Self::List(list) => format!("[{}]", Vec::from_iter(list.iter().map(|it| it.written(language))).join(", ")),
            Self::Object(members) => format!("{{{}}}", Vec::from_iter(members.iter().map(member)).join(", ")),
        }
    }
}

struct Language {
    nothing: &'static str,
    truths: [&'static str; 2],
    quote: fn(&str) -> String,
}

const JSON: Language = Language { nothing: "null", truths: ["false", "true"], quote: json::quote };
const PYTHON: Language = Language { nothing: "None", truths: ["False", "True"], quote: literal };

fn translated(cell: &str, language: &Language) -> Option<String> {
    let mut reader = Reader { rest: cell, is_exact: true };
    reader.value(0).filter(|_| reader.is_exact && reader.rest.trim().is_empty()).map(|value| value.written(language))
}

/// The JSON for a list or a dict that is printed as Python does, which is how pandas saves one in a CSV.
pub fn python_as_json(cell: &str) -> Option<String> {
    (cell.starts_with(['[', '{']) && !json::is_unquoted_value(cell)).then(|| translated(cell, &JSON))?
}

/// The cell as it stands, unless it is printed as Python does.
pub fn as_json(cell: &str) -> Cow<'_, str> {
    python_as_json(cell).map_or(Cow::Borrowed(cell), Cow::Owned)
}

/// Whether the cell is a whole list, in either language.
pub fn is_list(cell: &str) -> bool {
    cell.starts_with('[') && list(cell).is_ok()
}

/// Whether it starts as a list of lists or of objects does, which no prose would.
pub fn opens_nested_list(cell: &str) -> bool {
    let inside = cell.trim_start().strip_prefix('[').map(str::trim_start);
    inside.is_some_and(|inside| inside.starts_with(['[', '{', '(']) || inside.starts_with("array("))
}

/// What `read` makes of a cell's JSON, in whichever language the cell has it.
pub fn read_as_json<T>(cell: &str, read: impl Fn(&str) -> Result<T>) -> Result<T> {
    read(cell).or_else(|error| python_as_json(cell).map_or(Err(error), |json| read(&json)))
}

/// The cell after a change to its JSON, in its own language.
pub fn change_as_json<E>(cell: &str, change: impl Fn(&str) -> Result<String, E>) -> Result<String, E> {
    let Some(json) = python_as_json(cell) else { return change(cell) };
    change(&json).map(|new| translated(&new, &PYTHON).unwrap_or(new))
}

/// The elements of the list that the cell holds.
pub fn list(cell: &str) -> Result<Vec<Printed>> {
    let mut reader = Reader { rest: cell, is_exact: true };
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
    /// Whether all that was read could be written back.
    is_exact: bool,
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
        if depth > json::DEEPEST {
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
        Some(if written.contains('\\') { serde_json::from_str(written).unwrap_or(text) } else { text })
    }

    /// A number, a missing value, or a call such as `tensor(…)`, which stands for its first argument.
    fn bare(&mut self, depth: usize) -> Option<Printed> {
        let end = self.rest.find(|c: char| !c.is_ascii_alphanumeric() && !"+-._".contains(c));
        let (word, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        if let Some(arguments) = rest.strip_prefix('(') {
            self.rest = arguments;
            self.is_exact &= word == "array" || word.starts_with("np.");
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
            "True" | "true" => Printed::Truth(true),
            "False" | "false" => Printed::Truth(false),
            _ if let Ok(whole) = word.parse() => Printed::Whole(whole),
            _ => Some(word.parse::<f64>().ok()?).filter(|n| !n.is_nan()).map_or(Printed::Nothing, Printed::Number),
        };
        self.is_exact &= value.number().is_none_or(f64::is_finite);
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
            assert!(list(cell).unwrap().iter().map(Printed::number).eq([Some(0.25), Some(1.0)]), "{cell}");
        }
    }

    #[test]
    fn strings_are_read_in_either_language() {
        assert_eq!(list(r#"['it\'s' "\ud83e\udd12"]"#).unwrap(), ["it's", "🤒"].map(|text| Printed::Text(text.into())));
    }

    #[test]
    fn a_python_value_is_json_while_it_is_changed() {
        let cell = r#"[{'a': "it's\n\x08", 'b': None, 'c': True, 'd': 9007199254740993, 'e': 1.0}]"#;
        let json = r#"[{"a": "it's\n\b", "b": null, "c": true, "d": 9007199254740993, "e": 1.0}]"#;
        assert_eq!(python_as_json(cell).unwrap(), json);
        assert_eq!([json, "[datetime.date(2024, 1, 2)]", "[inf]"].map(python_as_json), [None, None, None]);
        assert_eq!(
            change_as_json(cell, |json| Ok::<_, ()>(json.replace("true", "false"))),
            Ok(cell.replace("True", "False"))
        );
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
