//! A folder of text files as a table: a row for each, with its path as the id, and the spans of any brat file beside it.

use std::path::Path;

use walkdir::{DirEntry, WalkDir};

use super::scan::{LONGEST_ROW, too_long};
use super::table::utf8;
use super::tools::{Original, SPANS, Tool, brat};
use super::{Input, Spool, Stamp, Table, Value};
use crate::error::{Error, ErrorKind, Result};
use crate::text::phrase::counted;

pub fn is_named_as_table(path: &Path) -> bool {
    ["csv", "tsv", "json", "jsonl", "xlsx", "parquet"].iter().any(|extension| has_extension(path, extension))
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

pub(super) fn open(folder: &Path, encoding: Option<&str>) -> Result<Table> {
    let is_shown = |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    let walk = WalkDir::new(folder)
        .follow_links(true)
        .sort_by(|a, b| alphanumeric_sort::compare_os_str(a.file_name(), b.file_name()));
    let mut spool = Spool::json_lines(folder)?;
    let (mut texts, mut others) = (0, 0);
    let mut table = None;
    for entry in walk.into_iter().filter_entry(is_shown) {
        match entry {
            Ok(entry) if entry.file_type().is_dir() || has_extension(entry.path(), "curate") => {}
            Ok(entry) if has_extension(entry.path(), "txt") => {
                texts += 1;
                add_file(&mut spool, entry.path(), id(folder, entry.path()), encoding)?;
            }
            Ok(entry) if has_extension(entry.path(), "ann") && entry.path().with_extension("txt").exists() => {}
            Ok(entry) if entry.file_name() == "annotation.conf" => spool.provenance.tool = Some(Tool::Brat),
            Ok(entry) => {
                others += 1;
                table = table.or(is_named_as_table(entry.path()).then(|| entry.into_path()));
            }
            // What a link that loops leads to is already being read.
            Err(error) if error.loop_ancestor().is_some() => {}
            Err(error) => {
                let (depth, path) = (error.depth(), error.path().unwrap_or(folder).to_owned());
                let cause = error.into_io_error().unwrap_or_else(|| std::io::ErrorKind::Other.into());
                let fault = Error::file("read", &path, cause);
                if depth == 0 {
                    return Err(fault);
                }
                spool.add_fault(id(folder, &path), fault)?;
            }
        }
    }
    if texts == 0 {
        let example = table.map(|path| format!(", such as {}", path.display())).unwrap_or_default();
        return Err(Error::new(format!("the folder {} has no .txt files", folder.display()))
            .hint(format!("to review a table in it, name that file{example}")));
    }
    spool.provenance.preset = Some(if spool.provenance.tool.is_some() { "brat" } else { "spans" });
    spool
        .provenance
        .notices
        .extend((others > 0).then(|| format!("left out {} not named .txt", counted(others, "file"))));
    spool.finish()
}

/// The same on every system.
fn id(folder: &Path, file: &Path) -> String {
    let parts = file.strip_prefix(folder).unwrap_or(file).iter().map(|part| part.to_string_lossy());
    parts.collect::<Vec<_>>().join("/")
}

fn add_file(spool: &mut Spool, path: &Path, id: String, encoding: Option<&str>) -> Result<()> {
    let ann = Some(path.with_extension("ann")).filter(|ann| ann.symlink_metadata().is_ok());
    for path in std::iter::once(path).chain(ann.as_deref()) {
        Stamp::of(path).into_iter().for_each(|stamp| spool.add_source(path, stamp));
    }
    if ann.is_some() {
        spool.provenance.tool = Some(Tool::Brat);
    }
    let read = read_text(path, encoding).and_then(|mut text| {
        let before: String =
            text.drain(..if text.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 }).collect();
        let body = ann.map(|ann| read_text(&ann, encoding)).transpose()?;
        let lines = body.as_ref().map(|body| brat::read(body, &text, !before.is_empty())).transpose()?;
        let spans = lines.map(|lines| (SPANS, brat::span_list(&lines)));
        Ok((text, spans, Original { before, body: body.unwrap_or_default(), ..Original::default() }))
    });
    match read {
        Ok((text, spans, original)) => {
            let mut members = vec![("id", Value::Text(id.as_str().into())), ("text", Value::Text(text.into()))];
            members.extend(spans);
            spool.add_row(&members, || id.clone()).map(|()| spool.keep_original(original))
        }
        Err(error) if error.kind == ErrorKind::Usage => Err(error),
        Err(error) => spool.add_fault(id, error),
    }
}

fn read_text(path: &Path, encoding: Option<&str>) -> Result<String> {
    // Opening a pipe would wait for a writer.
    if !path.is_file() {
        return Err(Error::new("this is not a regular file").hint("move it out of the folder, or reject it"));
    }
    let input = Input::open(path, encoding)?;
    if input.length() >= LONGEST_ROW as u64 {
        return Err(too_long().hint("split the file"));
    }
    let bytes = input.read(0, LONGEST_ROW)?;
    utf8(&bytes).map(str::to_owned)
}
