//! Finding a delimited file's separator and header, under whatever title rows it has.

use super::delimited::Dialect;
use super::scan::Scan;
use crate::error::Error;
use crate::text::ByteRange;

const DELIMITERS: [u8; 4] = [b',', b'\t', b';', b'|'];
pub const ROWS_EXAMINED: usize = 40;
/// A first row with a cell longer than this is data.
const LONGEST_NAME: usize = 64;

pub struct Header {
    pub dialect: Dialect,
    pub names: Vec<String>,
    /// Empty, at the first row, when the file has no header.
    pub at: ByteRange,
}

struct Row {
    at: ByteRange,
    cells: Vec<String>,
}

impl Row {
    fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.trim().is_empty()).count()
    }

    fn width(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.trim().is_empty()).map_or(0, |last| last + 1)
    }
}

/// `is_known` says whether a cell is a column name that the caller is looking for.
/// Fails, with the offset, only if no separator gives even one row.
pub fn find(
    head: &[u8],
    start: usize,
    at_end: bool,
    is_known: &dyn Fn(&str) -> bool,
) -> Result<Header, (usize, Error)> {
    let (delimiters, start) = match &head[start..] {
        [b's', b'e', b'p', b'=', delimiter @ 0..0x80, b'\r' | b'\n', ..] => (vec![*delimiter], start + 5),
        _ => (DELIMITERS.to_vec(), start),
    };
    let readings =
        delimiters.iter().rev().flat_map(|&delimiter| [true, false].map(|spaced| Dialect { delimiter, spaced }));
    let best =
        readings.filter_map(|dialect| read_as(dialect, head, start, at_end, is_known)).max_by_key(|(score, _)| *score);
    best.map(|(_, header)| header).ok_or_else(|| match Dialect::new(delimiters[0]).next_row(head, start, true, &[]) {
        Scan::Broken(at, error) => (at, error),
        _ => (start, Error::new("there is no header row").hint("start the file with the names of its columns")),
    })
}

/// The header under one dialect, and how convincing that reading is.
fn read_as(
    dialect: Dialect,
    head: &[u8],
    start: usize,
    at_end: bool,
    is_known: &dyn Fn(&str) -> bool,
) -> Option<([usize; 4], Header)> {
    let rows = first_rows(dialect, head, start, at_end);
    let known = |row: &Row| row.cells.iter().filter(|cell| cell.len() <= LONGEST_NAME && is_known(cell)).count();
    let with_width = |width: usize| rows.iter().filter(|row| row.cells.len() == width).count();
    let usual_width = rows.iter().map(|row| row.cells.len()).max_by_key(|&width| (with_width(width), width))?;

    // Only thinner rows may stand above the header, so that no data is ever taken for a title.
    let is_widest = |&at: &usize| rows[..at].iter().all(|above| above.width() < rows[at].width());
    // Under the wrong separator, a table inside a quoted cell looks like the file's own.
    let is_outside_quotes =
        |&at: &usize| at == 0 || memchr::memchr_iter(b'"', &head[start..rows[at].at.end]).count().is_multiple_of(2);
    let candidates = || (0..rows.len()).filter(is_widest).filter(is_outside_quotes);
    let by_name = candidates().filter(|&at| known(&rows[at]) > 0).max_by_key(|&at| (known(&rows[at]), usize::MAX - at));
    let is_title = |row: &Row| usual_width > 1 && (row.width() == 1 || row.filled() * 2 < usual_width);
    let by_shape = candidates().find(|&at| !is_title(&rows[at]));
    let position = by_name.or(by_shape).unwrap_or(0);
    let (row, below) = (&rows[position], &rows[position + 1..]);

    let written = &head[row.at.clone()];
    // The bars of `<|user|>` separate no cells.
    if dialect.delimiter == b'|' && memchr::memmem::find(written, b"<|").is_some() {
        return None;
    }
    let spaces = written.windows(2).filter(|pair| *pair == [dialect.delimiter, b' ']).count();
    let is_data = by_name.is_none() && row.cells.iter().any(|cell| cell.len() > LONGEST_NAME);
    if dialect.spaced && (is_data || spaces == 0 || spaces + 1 < row.cells.len()) {
        return None;
    }
    let used = below.iter().filter(|other| other.cells.len() <= row.cells.len()).map(Row::width).max().unwrap_or(0);
    let cells = &row.cells[..row.width().max(used)];
    let (names, at) = match is_data {
        true => ((1..=cells.len()).map(|number| format!("column {number}")).collect(), row.at.start..row.at.start),
        false => (unique_names(cells), row.at.clone()),
    };
    let agreement = if row.cells.len() > 1 { with_width(row.cells.len()) * 100 / rows.len() } else { 0 };
    let score = [known(row), agreement, usize::from(dialect.spaced), names.len()];
    Some((score, Header { dialect, names, at }))
}

fn first_rows(dialect: Dialect, head: &[u8], mut from: usize, at_end: bool) -> Vec<Row> {
    let mut rows = Vec::new();
    while rows.len() < ROWS_EXAMINED
        && let Scan::Row(at) = dialect.next_row(head, from, at_end, &[])
    {
        from = at.end;
        if let Ok(cells) = dialect.split(&String::from_utf8_lossy(&head[at.clone()])) {
            rows.push(Row { at, cells: cells.into_iter().map(|(text, _)| text.into_owned()).collect() });
        }
    }
    rows
}

fn unique_names(cells: &[String]) -> Vec<String> {
    let mut seen = foldhash::HashSet::default();
    let named = cells.iter().enumerate().map(|(column, cell)| {
        let mut name = cell.trim().to_owned();
        // The first may stay nameless: that is how pandas writes its index.
        if name.is_empty() && column > 0 {
            name = format!("column {}", column + 1);
        }
        while !seen.insert(name.clone()) {
            name = format!("{name} {}", column + 1);
        }
        name
    });
    named.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(text: &str) -> Vec<String> {
        find(text.as_bytes(), 0, true, &|name| name.trim() == "answer").ok().unwrap().names
    }

    #[test]
    fn the_header_is_found_however_the_file_was_saved() {
        for text in [
            "ask,answer\nq,a\n",
            "ask;answer\r\nq, or r;a, b\r\n",
            "ask\tanswer\rq\ta\r",
            "sep=|\nask|answer\nq|a\n",
            "Export of March\n\nask,answer\nq,a\n",
            "Export of March,\n,\nask,answer\nq,a\n",
            "ask, answer\nq, \"a, b\"\n",
            "ask ,answer,,\nq,a,,\n",
        ] {
            assert_eq!(names(text), ["ask", "answer"], "{text:?}");
        }
    }

    #[test]
    fn a_known_name_in_the_data_is_not_the_header() {
        assert_eq!(names("kind,body\nquestion,q\nanswer,a\n"), ["kind", "body"]);
    }

    #[test]
    fn a_table_inside_a_cell_is_not_the_header() {
        for opening in ["", "Here it is:\n"] {
            assert_eq!(names(&format!("id,reply\n0,\"{opening}n;answer;ask\n1;a;q\"\n")), ["id", "reply"]);
        }
    }

    #[test]
    fn a_first_row_of_prose_is_data() {
        assert_eq!(names(&format!("a,{}\nb,c\n", "word ".repeat(20))), ["column 1", "column 2"]);
    }
}
