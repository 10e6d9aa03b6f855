//! CSV and TSV.
//!
//! The `csv` crate cannot say where a cell lies in the file's bytes, and it reads on in silence past
//! a quote that never closes. So cells are found here, and a property test holds the two equal.

use std::borrow::Cow;

use memchr::{memchr, memchr2, memchr3};

use super::scan::Scan;
use super::{Cell, Record, Value};
use crate::error::{Error, Result};
use crate::text::phrase::counted;
use crate::text::{ByteRange, splice};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Dialect {
    pub delimiter: u8,
    /// A space follows each delimiter, as in a typed `a, b, c`.
    pub spaced: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Quoting {
    None,
    Quoted,
    /// Quoted, with doubled quotes inside.
    Doubled,
    /// `"He said "hi" twice"`: the outer quotes may or may not be part of the text.
    Ambiguous,
}

struct Field {
    at: ByteRange,
    quoting: Quoting,
    /// The delimiter or line end that follows.
    end: usize,
}

enum Unclosed {
    /// The bytes ran out.
    Yet,
    /// The quote runs over a line end and stops where no cell can.
    Ever,
}

/// The line from a quote on. It is kept from cell to cell, so that a long line is counted once.
#[derive(Default)]
struct RestOfLine {
    at: ByteRange,
    has_paired_quotes: bool,
}

impl RestOfLine {
    #[cold]
    fn move_to(&mut self, bytes: &[u8], start: usize) {
        let is_paired = |part: &[u8]| memchr::memchr_iter(b'"', part).count().is_multiple_of(2);
        if start < self.at.end {
            self.has_paired_quotes ^= !is_paired(&bytes[self.at.start..start]);
        } else {
            self.at.end = memchr2(b'\n', b'\r', &bytes[start..]).map_or(bytes.len(), |found| start + found);
            self.has_paired_quotes = is_paired(&bytes[start..self.at.end]);
        }
        self.at.start = start;
    }
}

impl Dialect {
    pub fn new(delimiter: u8) -> Self {
        Self { delimiter, spaced: false }
    }

    fn plain_end(self, bytes: &[u8], from: usize) -> usize {
        memchr3(self.delimiter, b'\n', b'\r', &bytes[from..]).map_or(bytes.len(), |found| from + found)
    }

    #[inline(always)]
    fn field(self, bytes: &[u8], from: usize, line: &mut RestOfLine) -> Result<Field, Unclosed> {
        let start = from + usize::from(self.spaced && bytes.get(from) == Some(&b' '));
        if bytes.get(start) != Some(&b'"') {
            let end = self.plain_end(bytes, start);
            return Ok(Field { at: start..end, quoting: Quoting::None, end });
        }
        let (mut closed, mut quoting) = (start + 1, Quoting::Quoted);
        loop {
            closed += memchr(b'"', &bytes[closed..]).ok_or(Unclosed::Yet)? + 1;
            match bytes.get(closed) {
                Some(b'"') => (closed, quoting) = (closed + 1, Quoting::Doubled),
                _ => break,
            }
        }
        let end = closed + bytes[closed..].iter().take_while(|&&byte| byte == b' ').count();
        if bytes.get(end).is_none_or(|&byte| byte == self.delimiter || byte == b'\n' || byte == b'\r') {
            return Ok(Field { at: start..closed, quoting, end });
        }
        // `"Ouch" he said`: the quotes are text, provided that they pair up on this line.
        line.move_to(bytes, start);
        let (line_end, is_paired, end) = (line.at.end, line.has_paired_quotes, self.plain_end(bytes, closed));
        match bytes[end - 1] {
            _ if !is_paired && line_end == bytes.len() => Err(Unclosed::Yet),
            _ if !is_paired || closed > line_end => Err(Unclosed::Ever),
            b'"' if self.delimiter != b'\t' => Ok(Field { at: start..end, quoting: Quoting::Ambiguous, end }),
            _ => Ok(Field { at: start..end, quoting: Quoting::None, end }),
        }
    }

    /// The next row at or after `from` that is not blank.
    pub(super) fn next_row(self, bytes: &[u8], mut from: usize, at_end: bool, header: &[String]) -> Scan {
        loop {
            from += bytes[from..].iter().take_while(|&&byte| byte == b'\n' || byte == b'\r').count();
            let (mut at, mut column, mut is_blank, mut line) = (from, 0, true, RestOfLine::default());
            loop {
                let field = match self.field(bytes, at, &mut line) {
                    Ok(field) => field,
                    Err(Unclosed::Yet) if !at_end => return Scan::Incomplete(from),
                    Err(_) => return Scan::Broken(at, unclosed_quote(header.get(column))),
                };
                is_blank = is_blank && matches!(bytes[field.at].trim_ascii(), b"" | b"\"\"");
                (at, column) = (field.end, column + 1);
                if bytes.get(at) != Some(&self.delimiter) {
                    break;
                }
                at += 1;
            }
            // In a file of one column, `""` is how an empty text is written.
            let is_row = !is_blank || (header.len() == 1 && &bytes[from..at] == b"\"\"");
            match (at == bytes.len(), is_row) {
                (true, _) if !at_end => return Scan::Incomplete(from),
                (_, true) => return Scan::Row(from..at),
                (true, false) => return Scan::Incomplete(at),
                (false, false) => from = at,
            }
        }
    }

    /// Each cell of a row, with where it lies.
    pub fn split(self, raw: &str) -> Result<Vec<(Cow<'_, str>, ByteRange)>> {
        let mut cells = Vec::new();
        self.each_cell(raw, |text, at| cells.push((text, at))).map(|_| cells)
    }

    /// Returns how many there were.
    fn each_cell<'a>(self, raw: &'a str, mut each: impl FnMut(Cow<'a, str>, ByteRange)) -> Result<usize> {
        let (mut at, mut count, mut line) = (0, 0, RestOfLine::default());
        while at <= raw.len() {
            count += 1;
            let field = self.field(raw.as_bytes(), at, &mut line).map_err(|_| unclosed_quote(None))?;
            let written = &raw[field.at.clone()];
            let text = match field.quoting {
                Quoting::None => written.into(),
                Quoting::Quoted => written[1..written.len() - 1].into(),
                Quoting::Doubled => unescape(&written[1..written.len() - 1]).into(),
                Quoting::Ambiguous => {
                    return Err(Error::new(format!("cell {count} has a stray quote inside its quotes"))
                        .hint("double each quote (\"\") that is part of the text"));
                }
            };
            each(text, field.at);
            at = field.end + 1;
        }
        Ok(count)
    }

    pub(super) fn decode<'a>(self, raw: &'a str, header: &'a [String]) -> Result<Record<'a>> {
        let (mut cells, mut has_extra) = (Vec::with_capacity(header.len()), false);
        let count = self.each_cell(raw, |text, at| match header.get(cells.len()) {
            Some(name) => cells.push(Cell { name: name.into(), value: Value::Text(text), at }),
            None => has_extra |= !text.is_empty(),
        })?;
        if has_extra {
            if header.len() > 1 || raw.starts_with('"') {
                let (found, expected) = (counted(count, "cell"), header.len());
                return Err(Error::new(format!("the row has {found} but the header has {expected}"))
                    .hint(format!("put quotes around any text that holds {:?}", self.delimiter as char)));
            }
            cells.iter_mut().for_each(|only| (only.value, only.at) = (Value::Text(raw.into()), 0..raw.len()));
        }
        Ok(Record { raw, cells })
    }

    /// The row with some cells set. `header` is the file's, followed by any columns being added.
    pub(super) fn rewrite(self, record: &Record, header: &[String], values: &[(String, Value)]) -> String {
        let new = |name: &str| values.iter().find(|(column, _)| column == name).map(|(_, value)| value.as_str());
        let mut edits = Vec::new();
        for cell in &record.cells {
            let was_quoted = record.raw[cell.at.clone()].starts_with('"');
            let is_loose = !was_quoted && cell.value.as_str().contains(self.delimiter as char);
            if let Some(text) = new(&cell.name).or(is_loose.then(|| cell.value.as_str())) {
                let written = if was_quoted { quoted(text).into() } else { self.escape(text) };
                edits.push((cell.at.clone(), written.into_owned()));
            }
        }
        let absent = &header[record.cells.len().min(header.len())..];
        if let Some(last) = absent.iter().rposition(|name| new(name).is_some()) {
            let cells = absent[..=last].iter().map(|name| self.separator() + &self.escape(new(name).unwrap_or("")));
            let end = record.cells.last().map_or(0, |cell| cell.at.end);
            edits.push((end..record.raw.len(), cells.collect()));
        }
        splice(record.raw, edits)
    }

    pub fn separator(self) -> String {
        format!("{}{}", self.delimiter as char, if self.spaced { " " } else { "" })
    }

    pub fn escape(self, text: &str) -> Cow<'_, str> {
        let bytes = text.as_bytes();
        match memchr3(self.delimiter, b'\n', b'\r', bytes).or_else(|| memchr(b'"', bytes)) {
            Some(_) => quoted(text).into(),
            None => text.into(),
        }
    }

    /// Appends a whole row and its line end.
    pub fn write_row<'t>(self, out: &mut Vec<u8>, cells: impl IntoIterator<Item = &'t str>) {
        let start = out.len();
        for (column, text) in cells.into_iter().enumerate() {
            out.extend((column > 0).then_some(self.delimiter));
            out.extend_from_slice(self.escape(text).as_bytes());
        }
        out.extend_from_slice(if out.len() == start { b"\"\"\n" } else { b"\n" });
    }
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\"\""))
}

fn unescape(inner: &str) -> String {
    let (mut text, mut at) = (String::with_capacity(inner.len()), 0);
    for quote in memchr::memchr_iter(b'"', inner.as_bytes()).step_by(2) {
        text += &inner[at..quote];
        at = quote + 1;
    }
    text + &inner[at..]
}

fn unclosed_quote(column: Option<&String>) -> Error {
    let place = column.map_or(String::new(), |name| format!(" in column \"{name}\""));
    Error::new(format!("a quote opens{place} and never closes"))
        .hint("close it, or double it (\"\") if it is part of the text")
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn rows(text: &str, delimiter: u8) -> Result<Vec<Vec<String>>> {
        let dialect = Dialect::new(delimiter);
        let (mut rows, mut at) = (Vec::new(), 0);
        loop {
            match dialect.next_row(text.as_bytes(), at, true, &[]) {
                Scan::Row(row) => {
                    at = row.end;
                    rows.push(dialect.split(&text[row])?.into_iter().map(|(text, _)| text.into_owned()).collect());
                }
                Scan::Incomplete(_) => return Ok(rows),
                Scan::Broken(_, error) => return Err(error),
            }
        }
    }

    #[test]
    fn bare_quotes_are_text() {
        assert_eq!(rows("5'10\",a\n\"Ouch\" he said,b", b',').unwrap(), [["5'10\"", "a"], ["\"Ouch\" he said", "b"]]);
    }

    #[test]
    fn a_quoted_line_break_stays_in_its_tsv_cell() {
        assert_eq!(rows("\"a\nb\"\tc\n", b'\t').unwrap(), [["a\nb", "c"]]);
    }

    #[test]
    fn an_open_quote_does_not_swallow_later_rows() {
        for text in ["\"open,a\nb,c\n", "\"open,a\n\"b\",c\n"] {
            assert!(rows(text, b',').unwrap_err().message.contains("never closes"));
        }
    }

    proptest! {
        #[test]
        fn reads_what_the_csv_crate_writes(
            table in prop::collection::vec(("x[a\",\r\n é]{0,6}", "[a\",\r\n é]{0,6}"), 0..8),
            terminator in prop::sample::select(vec![csv::Terminator::CRLF, csv::Terminator::Any(b'\n')]),
        ) {
            let mut writer = csv::WriterBuilder::new().terminator(terminator).from_writer(Vec::new());
            let table: Vec<Vec<String>> = table.into_iter().map(|(a, b)| vec![a, b]).collect();
            table.iter().for_each(|row| writer.write_record(row).unwrap());
            let written = String::from_utf8(writer.into_inner().unwrap()).unwrap();
            prop_assert_eq!(rows(&written, b',').unwrap(), table);
        }

        #[test]
        fn where_a_block_ends_does_not_change_a_row(text in "[a\", \n]{0,24}", cut in 0usize..24) {
            let (dialect, bytes) = (Dialect::new(b','), text.as_bytes());
            let whole = dialect.next_row(bytes, 0, true, &[]);
            match dialect.next_row(&bytes[..cut.min(bytes.len())], 0, false, &[]) {
                Scan::Incomplete(at) => prop_assert_eq!(dialect.next_row(bytes, at, true, &[]), whole),
                early => prop_assert_eq!(early, whole),
            }
        }
    }

    #[test]
    fn each_loose_quote_is_judged_by_the_rest_of_its_line() {
        assert_eq!(rows("\"a\"b,\"c\"d\n\"e\"f,g", b',').unwrap(), [["\"a\"b", "\"c\"d"], ["\"e\"f", "g"]]);
        assert!(rows("\"a\"b,5\",\"c\"d,6\"\n", b',').is_err());
    }
}
