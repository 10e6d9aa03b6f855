//! A folder of text files as a table: a row for each, with its path as the id.

use std::path::Path;

use walkdir::{DirEntry, WalkDir};

use super::scan::{LONGEST_ROW, too_long};
use super::table::utf8;
use super::{Input, Spool, Stamp, Table, Value};
use crate::error::{Error, ErrorKind, Result};
use crate::text::phrase::counted;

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
    for entry in walk.into_iter().filter_entry(is_shown) {
        match entry {
            Ok(entry) if entry.file_type().is_dir() || has_extension(entry.path(), "curate") => {}
            Ok(entry) if has_extension(entry.path(), "txt") => {
                texts += 1;
                add_file(&mut spool, entry.path(), id(folder, entry.path()), encoding)?;
            }
            Ok(_) => others += 1,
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
        return Err(Error::new(format!("the folder {} has no .txt files", folder.display()))
            .hint("to review a table in it, name that file"));
    }
    spool.provenance.preset = Some("spans");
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
    Stamp::of(path).into_iter().for_each(|stamp| spool.add_source(path, stamp));
    match read_text(path, encoding) {
        Ok(text) => {
            spool.add_row(&[("id", Value::Text(id.as_str().into())), ("text", Value::Text(text.into()))], || id.clone())
        }
        Err(error) if error.kind == ErrorKind::Usage => Err(error),
        Err(error) => spool.add_fault(id, error),
    }
}

/// All of the file but a byte order mark.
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
    let text = utf8(&bytes)?;
    Ok(text.strip_prefix('\u{feff}').unwrap_or(text).to_owned())
}
