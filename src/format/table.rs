//! A file of rows, whatever its format. Its content decides the format, never its name.

use std::borrow::Cow;
use std::path::Path;

use super::delimited::Dialect;
use super::input::Typed;
use super::scan::count_lines;
use super::tools::{conll, label_studio};
use super::{Input, Record, Value, folder, header, json};
use super::{parquet, xlsx};
use crate::error::{Error, Result};
use crate::text::ByteRange;

const HEAD: usize = 64 << 10;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Container {
    Delimited { dialect: Dialect, header: Vec<String>, header_at: ByteRange },
    Json(json::Shape),
}

#[derive(Debug)]
pub struct Table {
    pub input: Input,
    pub container: Container,
    pub(super) body_start: u64,
    pub(super) body_line: u64,
    pub(super) line_end: u8,
}

impl Table {
    /// `is_known` recognises column names, which helps to find a header under title rows.
    pub fn open(path: &Path, encoding: Option<&str>, is_known: &dyn Fn(&str) -> bool) -> Result<Self> {
        if path.is_dir() {
            return folder::open(path, encoding);
        }
        Self::new(Input::open(path, encoding)?, is_known)
    }

    pub fn new(input: Input, is_known: &dyn Fn(&str) -> bool) -> Result<Self> {
        let head = input.read(0, HEAD)?;
        if let Some(typed) = Typed::of(&head) {
            let spool = match typed {
                Typed::Xlsx => xlsx::open(&input, is_known),
                Typed::Parquet => parquet::open(&input),
            };
            return spool.map_err(|error| error.at(input.name()))?.finish_from(input);
        }
        let start = if head.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
        let at_end = head.len() < HEAD;
        if at_end && head[start..].trim_ascii().is_empty() {
            return Err(
                Error::new(format!("{} is empty", input.name())).hint("check that whatever wrote it has finished")
            );
        }
        let first_line = head.split(|&byte| byte == b'\n' || byte == b'\r').next().unwrap_or_default();
        let ends_with_cr = head.get(first_line.len()) == Some(&b'\r') && head.get(first_line.len() + 1) != Some(&b'\n');
        let line_end = if ends_with_cr { b'\r' } else { b'\n' };
        let line_at = |at: usize| 1 + count_lines(&head[..at], line_end);
        if let Some(error) = not_a_table(&head[start..]) {
            return Err(error.at(input.name()));
        }
        if conll::starts(&head[start..]) {
            return conll::open(input);
        }
        let (container, body_start) = match json::Shape::sniff(&head, start) {
            Some((shape, body_start)) => (Container::Json(shape), body_start),
            None if first_line.contains(&0) => return Err(not_text().at(input.name())),
            None if is_wrapped(&head[start..]) => {
                return Err(Error::new("a Markdown fence or a comment stands before the data")
                    .at(input.place(1))
                    .hint("remove it, and any closing fence"));
            }
            None => {
                let found = header::find(&head, start, at_end, is_known)
                    .map_err(|(at, error)| error.at(input.place(line_at(at))))?;
                utf8(&head[found.at.clone()]).map_err(|error| error.at(input.place(line_at(found.at.start))))?;
                let body_start = found.at.end;
                (Container::Delimited { dialect: found.dialect, header: found.names, header_at: found.at }, body_start)
            }
        };
        let body_line = line_at(body_start);
        label_studio::flatten(Self { container, body_start: body_start as u64, body_line, line_end, input })
    }

    /// The columns that every row has. JSON rows each name their own.
    pub fn header(&self) -> &[String] {
        match &self.container {
            Container::Delimited { header, .. } => header,
            Container::Json(_) => &[],
        }
    }

    pub fn decode<'a>(&'a self, bytes: &'a [u8]) -> Result<Record<'a>> {
        if let Some(fault) = self.input.provenance.as_ref().and_then(|provenance| provenance.fault(bytes)) {
            return Err(fault.clone());
        }
        let raw = utf8(bytes)?;
        match &self.container {
            Container::Delimited { dialect, header, .. } => dialect.decode(raw, header),
            // Joining files with `cat` leaves their byte order marks at the start of rows.
            Container::Json(_) => json::object(raw.trim_start_matches('\u{feff}')),
        }
    }

    /// The row with some values set and all else as it was. `added` columns follow the file's own.
    pub fn rewrite(&self, record: &Record, added: &[String], values: &[(String, Value)]) -> String {
        match &self.container {
            Container::Delimited { dialect, header, .. } => dialect.rewrite(record, &[header, added].concat(), values),
            Container::Json(_) => json::rewrite(record, values),
        }
    }

    /// The file up to where its rows begin, with `added` columns in the header. `rename` is given each name,
    /// and any title above them.
    pub fn opening(&self, added: &[String], rename: impl Fn(&str) -> Cow<str>) -> Result<Vec<u8>> {
        let mut bytes = self.input.read(0, self.body_start as usize)?;
        let Container::Delimited { dialect, header, header_at } = &self.container else { return Ok(bytes) };
        if !added.is_empty() || header.iter().any(|name| rename(name) != **name) {
            let names =
                Vec::from_iter(header.iter().chain(added).map(|name| dialect.escape(&rename(name)).to_string()));
            let line_end = header_at.is_empty().then_some(self.line_end);
            bytes.splice(header_at.clone(), names.join(&dialect.separator()).bytes().chain(line_end));
        }
        let title = String::from_utf8_lossy(&bytes[..header_at.start]).into_owned();
        if let Cow::Owned(title) = rename(&title) {
            bytes.splice(..header_at.start, title.bytes());
        }
        Ok(bytes)
    }

    /// A new row in this file's format, without its line end.
    pub fn written(&self, record: &Record) -> String {
        match &self.container {
            Container::Delimited { dialect, header, .. } => header
                .iter()
                .map(|name| dialect.escape(record.text(name).unwrap_or("")))
                .collect::<Vec<_>>()
                .join(&dialect.separator()),
            Container::Json(_) => record.raw.to_owned(),
        }
    }

    /// How the file ends its first line.
    pub fn line_end(&self) -> Result<&'static str> {
        let head = self.input.read(0, HEAD)?;
        let has_crlf = memchr::memchr(b'\n', &head).is_some_and(|at| head[..at].ends_with(b"\r"));
        Ok(if self.line_end == b'\r' {
            "\r"
        } else if has_crlf {
            "\r\n"
        } else {
            "\n"
        })
    }

    /// A file with nothing in it yet, as JSON Lines.
    pub fn empty(input: Input) -> Self {
        Self { input, container: Container::Json(json::Shape::Lines), body_start: 0, body_line: 1, line_end: b'\n' }
    }

    pub fn body_start(&self) -> u64 {
        self.body_start
    }
}

pub(super) fn utf8(bytes: &[u8]) -> Result<&str> {
    simdutf8::basic::from_utf8(bytes).map_err(|_| {
        Error::new("the text is not UTF-8")
            .hint("name its encoding, such as --encoding windows-1252, or save it as UTF-8")
    })
}

/// What a file's first bytes show it to be, if that cannot be read.
fn not_a_table(head: &[u8]) -> Option<Error> {
    let (what, hint) = match head {
        _ if head.starts_with(b"SQLite format 3") => {
            ("a review or a database, not a dataset", "name the data file; its review is found beside it")
        }
        [0xd0, 0xcf, 0x11, 0xe0, ..] => {
            ("an old or password-protected Excel workbook", "save it as xlsx, with no password")
        }
        [0x1f, 0x8b, ..] => ("gzip within gzip within gzip", "unpack it with gunzip"),
        [_, 0, ..] => return Some(not_text()),
        _ => return None,
    };
    Some(Error::new(format!("this is {what}")).hint(hint))
}

fn not_text() -> Error {
    Error::new("this is not CSV, TSV or JSON text")
        .hint("save it as one of those; for UTF-16 without a byte order mark, pass --encoding utf-16le")
}

/// As pasted from a chat: any fenced table, or JSON under a comment.
fn is_wrapped(head: &[u8]) -> bool {
    let is_comment = |line: &&[u8]| line.starts_with(b"//") || line.starts_with(b"/*") || line.starts_with(b"#");
    let mut lines = head.split(|&byte| byte == b'\n').filter(|line| !line.trim_ascii().is_empty());
    let opens_json =
        |line: &[u8]| matches!(line.trim_ascii(), b"[" | b"{" | [b'[', b'{', .., b']'] | [b'{', b'"', .., b'}']);
    head.starts_with(b"```") || lines.find(|line| !is_comment(line)).is_some_and(opens_json)
}
