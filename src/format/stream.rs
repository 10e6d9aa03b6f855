//! Standard input and pipes, which can be read only once, as a temporary file with no name.

use std::fs::File;
use std::io::{self, IsTerminal, Seek};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use crate::error::{Error, Result};

/// The reviewer opens its input again when the columns change, and by then the pipe is empty.
static COPIES: Mutex<Vec<(PathBuf, File)>> = Mutex::new(Vec::new());

pub(super) const STANDARD_INPUT: &str = "/dev/stdin";

pub(super) fn is_standard_input(path: &Path) -> bool {
    path == Path::new("-") || path == Path::new(STANDARD_INPUT)
}

/// Whether the path names data on its way past, with no place beside it for a review.
pub(super) fn is_stream(path: &Path) -> bool {
    #[cfg(unix)]
    if path.metadata().is_ok_and(|metadata| std::os::unix::fs::FileTypeExt::is_fifo(&metadata.file_type())) {
        return true;
    }
    is_standard_input(path) || path.starts_with("/dev/fd")
}

pub(super) fn copy(path: &Path) -> Result<File> {
    if is_standard_input(path) && io::stdin().is_terminal() {
        return Err(Error::usage("nothing is piped to standard input").hint("name a file, or pipe one in"));
    }
    let mut copies = COPIES.lock().unwrap_or_else(PoisonError::into_inner);
    let mut copied = || {
        if let Some((_, file)) = copies.iter().find(|(known, _)| known == path) {
            return file.try_clone();
        }
        let mut file = tempfile::tempfile()?;
        match is_standard_input(path) {
            true => io::copy(&mut io::stdin().lock(), &mut file)?,
            false => io::copy(&mut File::open(path)?, &mut file)?,
        };
        copies.push((path.to_owned(), file.try_clone()?));
        Ok(file)
    };
    let rewound = copied().and_then(|mut file| file.rewind().map(|()| file));
    rewound.map_err(|error| Error::file("make a working copy of", path, error))
}
