//! The generated file. It only grows, and each row ends with the key of its request, which is how a run resumes.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use regex::bytes::Regex;
use serde_json::{Map, Value, json};

use super::Kind;
use crate::error::{Error, Result};
use crate::format::delimited::Dialect;

/// After the id and the kind's own columns.
const RECORDED: [&str; 6] = ["recipe", "model", "round", "prompt_tokens", "completion_tokens", "request"];

pub struct Output {
    path: PathBuf,
    is_csv: bool,
    columns: Vec<&'static str>,
    /// The keys of the requests that have been answered.
    pub(super) done: BTreeSet<String>,
    /// What the file held when it was opened.
    pub(super) earlier: Vec<u8>,
    /// A row that a crash cut short, with the rest of its request.
    torn: Vec<u8>,
    file: Option<File>,
}

impl Output {
    /// Reads what is there, and writes nothing yet.
    pub fn open(path: &Path, kind: Kind) -> Result<Self> {
        let is_csv = match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
            "csv" => true,
            "jsonl" | "ndjson" => false,
            _ => {
                return Err(Error::usage("the output's extension must name its format")
                    .hint("end the name with .csv or .jsonl"));
            }
        };
        let columns = [&["id"], kind.columns(), &RECORDED].concat();
        let mut output = Self {
            path: path.to_owned(),
            is_csv,
            columns,
            done: BTreeSet::new(),
            earlier: Vec::new(),
            torn: Vec::new(),
            file: None,
        };
        match File::open(path).and_then(|mut file| file.read_to_end(&mut output.earlier)) {
            Err(error) if error.kind() != std::io::ErrorKind::NotFound => Err(Error::file("read", path, error)),
            _ => output.take_stock().map(|()| output),
        }
    }

    fn header(&self) -> Vec<u8> {
        if self.is_csv { (self.columns.join(",") + "\n").into_bytes() } else { Vec::new() }
    }

    fn take_stock(&mut self) -> Result<()> {
        let (bytes, header) = (&self.earlier, self.header());
        let row_end = if self.is_csv {
            r",\d+,\d*,\d*,([0-9a-f]{16,})(?:\r?\n|\z)"
        } else {
            r#""request": ?"([0-9a-f]{16,})"\}(?:\r?\n|\z)"#
        };
        let row_end = Regex::new(row_end).map_err(|error| Error::new(error.to_string()))?;
        let mut rows: Vec<(String, usize)> = row_end
            .captures_iter(bytes)
            .map(|found| (String::from_utf8_lossy(&found[1]).into_owned(), found.get_match().end()))
            .collect();
        let first_line = bytes.split(|&byte| byte == b'\n').next().unwrap_or_default();
        let is_ours = match (self.is_csv, serde_json::from_slice::<Map<String, Value>>(first_line)) {
            (true, _) => header.starts_with(bytes) || first_line.trim_ascii_end() == header.trim_ascii_end(),
            (false, Ok(first)) => first.keys().eq(&self.columns),
            (false, Err(_)) => {
                bytes.is_empty() || (first_line == bytes && bytes.starts_with(br#"{"id":""#) && rows.is_empty())
            }
        };
        if !is_ours {
            return Err(Error::new(format!(
                "{} exists, and was not generated with this kind of recipe",
                self.path.display()
            ))
            .hint("choose another name for the output"));
        }
        let body = if bytes.len() < header.len() { 0 } else { header.len() };
        let whole = |rows: &[(String, usize)]| rows.last().map_or(body, |(_, end)| *end);
        let tail = &bytes[whole(&rows)..];
        let is_in_quotes = self.is_csv && !memchr::memchr_iter(b'"', tail).count().is_multiple_of(2);
        // A whole row that someone added by hand is not ours to cut.
        let is_cut_short = match self.is_csv {
            true => rows.is_empty() || tail.iter().take(16).all(u8::is_ascii_hexdigit),
            false => {
                std::iter::zip(tail, br#"{"id":""#).all(|(a, b)| a == b)
                    && serde_json::from_slice::<Value>(tail).is_err()
            }
        };
        if !tail.is_empty() && is_cut_short && (is_in_quotes || !tail.ends_with(b"\n")) {
            // A row starts with its request's key, as much of it as was written.
            let start = tail.strip_prefix(br#"{"id":""#).unwrap_or(if self.is_csv { tail } else { b"" });
            let is_same =
                |key: &String| std::iter::zip(format!("{key}-").bytes(), start).all(|(own, written)| own == *written);
            let cut_short = rows.last().map(|(key, _)| key.clone()).filter(is_same);
            rows.retain(|(key, _)| Some(key) != cut_short.as_ref());
            self.torn = self.earlier.split_off(whole(&rows));
        }
        self.done = rows.into_iter().map(|(key, _)| key).collect();
        Ok(())
    }

    /// Takes the file for this process, before anything is paid for.
    pub(super) fn start(&mut self) -> Result<()> {
        let path = self.path.clone();
        let failed = |error| Error::file("write", &path, error);
        let file = appending(&path).map_err(failed)?;
        let is_busy = matches!(file.try_lock(), Err(std::fs::TryLockError::WouldBlock));
        if is_busy || file.metadata().map_err(failed)?.len() != (self.earlier.len() + self.torn.len()) as u64 {
            return Err(
                Error::new(format!("another program is writing {}", path.display())).hint("wait for it to finish")
            );
        }
        if !self.torn.is_empty() {
            self.keep_unparsed(json!({"cut_short": String::from_utf8_lossy(&self.torn)}))?;
            file.set_len(self.earlier.len() as u64).map_err(failed)?;
        }
        let lacking = match self.earlier.last() {
            None => self.header(),
            Some(b'\n') => Vec::new(),
            Some(_) => b"\n".to_vec(),
        };
        (&file).write_all(&lacking).map_err(failed)?;
        self.file = Some(file);
        Ok(())
    }

    /// One request's rows, in one write.
    pub(super) fn append(&mut self, rows: &[Vec<Value>]) -> Result<()> {
        let mut bytes = Vec::new();
        for row in rows {
            if self.is_csv {
                let text = |cell: &Value| {
                    cell.as_str()
                        .map_or_else(|| if cell.is_null() { String::new() } else { cell.to_string() }, str::to_owned)
                };
                Dialect::new(b',')
                    .write_row(&mut bytes, row.iter().map(text).collect::<Vec<_>>().iter().map(String::as_str));
            } else {
                let object: Map<_, _> =
                    self.columns.iter().map(|name| name.to_string()).zip(row.iter().cloned()).collect();
                writeln!(bytes, "{}", Value::Object(object))?;
            }
        }
        let written = self.file.iter_mut().try_for_each(|file| file.write_all(&bytes).and_then(|()| file.sync_data()));
        written.map_err(|error| Error::file("write", &self.path, error))
    }

    pub fn unparsed_path(&self) -> PathBuf {
        self.path.with_added_extension("unparsed.jsonl")
    }

    pub(super) fn keep_unparsed(&self, entry: Value) -> Result<()> {
        let path = self.unparsed_path();
        appending(&path)
            .and_then(|mut file| file.write_all(format!("{entry}\n").as_bytes()))
            .map_err(|error| Error::file("write", &path, error))
    }
}

/// Owner-only when new, as it holds the sources.
fn appending(path: &Path) -> std::io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.append(true).create(true).open(path)
}
