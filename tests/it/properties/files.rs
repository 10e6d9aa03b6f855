//! Generated datasets, saved in the many ways that people save them.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::support::Sandbox;

pub const COLUMNS: [&str; 2] = ["instruction", "solution"];

#[derive(Clone, Copy, Debug)]
enum Kind {
    Delimited(char),
    Lines,
    Array,
}

#[derive(Clone, Debug)]
pub struct Row {
    pub cells: [String; 2],
    /// Needless quotes in a table, and spaces in JSON.
    is_padded: bool,
    has_blank_line_after: bool,
}

#[derive(Clone, Debug)]
pub struct File {
    pub rows: Vec<Row>,
    kind: Kind,
    line_end: &'static str,
    has_bom: bool,
    ends_last_line: bool,
}

/// Words mixed with the characters that formats treat specially.
pub fn text() -> impl Strategy<Value = String> {
    const PIECES: &[&str] = &[
        "fever", "rash", " ", " ", ",", ";", "\t", "\"", "'", "\\", "\n", "\r\n", "{", "]", "=", "1.10", "é",
        "e\u{301}", "发热", "🤒", "\u{2029}",
    ];
    vec(select(PIECES), 0..7).prop_map(|pieces| pieces.concat())
}

pub fn file() -> impl Strategy<Value = File> {
    let row = (text(), text(), any::<bool>(), prop::bool::weighted(0.2)).prop_map(
        // A row with nothing in it is a blank row, not an item.
        |(prompt, response, is_padded, has_blank_line_after)| Row {
            cells: [prompt + "?", response],
            is_padded,
            has_blank_line_after,
        },
    );
    let kinds = vec![Kind::Delimited(','), Kind::Delimited(';'), Kind::Delimited('\t'), Kind::Lines, Kind::Array];
    (vec(row, 1..7), select(kinds), select(vec!["\n", "\r\n"]), any::<bool>(), any::<bool>()).prop_map(
        |(rows, kind, line_end, has_bom, ends_last_line)| File { rows, kind, line_end, has_bom, ends_last_line },
    )
}

impl File {
    pub fn name(&self) -> &'static str {
        match self.kind {
            Kind::Delimited('\t') => "data.tsv",
            Kind::Delimited(_) => "data.csv",
            Kind::Lines => "data.jsonl",
            Kind::Array => "data.json",
        }
    }

    pub fn saved(&self) -> Sandbox {
        Sandbox::with(self.name(), self.contents())
    }

    pub fn contents(&self) -> String {
        let end = self.line_end;
        let rows = |separator: &str| {
            let line = |row: &Row| self.line(row) + if row.has_blank_line_after { end } else { "" };
            self.rows.iter().map(line).collect::<Vec<_>>().join(separator)
        };
        let body = match self.kind {
            Kind::Delimited(delimiter) => format!("{}{end}{}", COLUMNS.join(&delimiter.to_string()), rows(end)),
            Kind::Lines => rows(end),
            Kind::Array => format!("[{end}{}]", rows(&format!(",{end}"))),
        };
        [if self.has_bom { "\u{feff}" } else { "" }, &body, if self.ends_last_line { end } else { "" }].concat()
    }

    fn line(&self, row: &Row) -> String {
        let Kind::Delimited(delimiter) = self.kind else {
            let space = if row.is_padded { " " } else { "" };
            let member = |at: usize| format!("\"{}\":{space}{}", COLUMNS[at], serde_json::json!(row.cells[at]));
            return format!("{{{},{space}{}}}", member(0), member(1));
        };
        let cell = |text: &String| match row.is_padded || text.starts_with('"') || text.contains([delimiter, '\n']) {
            true => format!("\"{}\"", text.replace('"', "\"\"")),
            false => text.clone(),
        };
        row.cells.each_ref().map(cell).join(&delimiter.to_string())
    }
}
