//! Where an export may go, and putting it there whole or not at all.

use std::fs::File;
use std::io::{BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::staging::Unfinished;
use crate::error::{Error, ErrorKind, Result};
use crate::review::Snapshot;

const INPUT: &str = "the input";

pub struct Guard {
    /// Each file that must survive, and what it is.
    protected: Vec<(PathBuf, &'static str)>,
}

/// A finished file that is not yet in its place. Dropping it removes it.
pub struct Staged {
    file: Option<Unfinished>,
    path: PathBuf,
}

impl Guard {
    pub fn new(review: &Snapshot, review_path: &Path) -> Self {
        let mut protected = Vec::from_iter(review.dataset.table.input.paths().map(|path| (path.to_owned(), INPUT)));
        protected.extend(
            review
                .dataset
                .tables()
                .skip(1)
                .flat_map(|table| table.input.paths())
                .map(|path| (path.to_owned(), "a joined file")),
        );
        protected.push((review_path.to_owned(), "the review"));
        protected.push((format!("{}-journal", review_path.display()).into(), "the review"));
        Self { protected }
    }

    /// Protects a further file that the export reads.
    pub fn protect(&mut self, path: &Path, what: &'static str) {
        self.protected.push((path.to_owned(), what));
    }

    fn refusal(shown: impl std::fmt::Display, what: &str) -> Error {
        Error::new(format!("will not export over {shown}: it is {what}")).hint("choose another name for the export")
    }

    /// Catches `>> input.csv`.
    pub fn check_standard_output(&self) -> Result<()> {
        let stdout = Handle::stdout().ok();
        let is_stdout = |path: &Path| stdout.is_some() && path.is_file() && Handle::from_path(path).ok() == stdout;
        self.protected
            .iter()
            .find(|(path, _)| is_stdout(path))
            .map_or(Ok(()), |(path, what)| Err(Self::refusal(path.display(), what)))
    }

    pub fn check(&self, path: &Path) -> Result<()> {
        let target = resolved(path);
        let is_it = |other: &Path| {
            resolved(other) == target
                || (path.is_file() && other.is_file() && same_file::is_same_file(other, path).unwrap_or(false))
        };
        if let Some((_, what)) = self.protected.iter().find(|(other, _)| is_it(other)) {
            return Err(Self::refusal(path.display(), what));
        }
        let mut start = [0; 15];
        match path.is_file()
            && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
            && &start == b"SQLite format 3"
        {
            true => Err(Self::refusal(path.display(), "a review or a database")),
            false => Ok(()),
        }
    }

    pub fn stage(&self, path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<Staged> {
        self.check(path)?;
        let failed = |error| Error::file("write", path, error);
        let fill = |file: &File| {
            let mut out = BufWriter::with_capacity(128 << 10, file);
            let written = if super::format::is_gzip(path) { gzipped(&mut out, write) } else { write(&mut out) };
            written.and_then(|()| Ok(out.flush()?)).map_err(|error| match (error.kind, &error.hint) {
                (ErrorKind::Failure, None) | (ErrorKind::NoRoom, _) => error
                    .at(format!("cannot write {}", path.display()))
                    .hint("nothing was replaced; check the free space"),
                _ => error,
            })
        };
        // A pipe or a device cannot be replaced, only written to.
        if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            fill(&File::options().write(true).open(path).map_err(failed)?)?;
            return Ok(Staged { file: None, path: path.to_owned() });
        }
        let path = resolved(path);
        let file = Unfinished::beside(&path).map_err(failed)?;
        fill(file.file())?;
        self.set_permissions(file.file(), &path).and_then(|()| file.file().sync_all()).map_err(failed)?;
        Ok(Staged { file: Some(file), path })
    }

    /// As private as the file it replaces, or else as the most private file of the input.
    #[cfg(unix)]
    fn set_permissions(&self, file: &File, path: &Path) -> std::io::Result<()> {
        use std::os::unix::fs::PermissionsExt;
        let mode_of = |path: &Path| path.metadata().map(|metadata| metadata.permissions().mode());
        let inputs = self.protected.iter().filter(|(_, what)| *what == INPUT);
        let mode =
            mode_of(path).unwrap_or_else(|_| inputs.fold(!0, |mode, (input, _)| mode & mode_of(input).unwrap_or(0)));
        file.set_permissions(PermissionsExt::from_mode(mode & 0o664 | 0o600)).or_else(|error| match error.kind() {
            // Some network shares have no permissions to set.
            std::io::ErrorKind::PermissionDenied | std::io::ErrorKind::Unsupported => Ok(()),
            _ => Err(error),
        })
    }

    #[cfg(not(unix))]
    fn set_permissions(&self, _: &File, _: &Path) -> std::io::Result<()> {
        Ok(())
    }
}

impl Staged {
    pub fn commit(self) -> Result<()> {
        let Some(file) = self.file else { return Ok(()) };
        file.put_at(&self.path).map_err(|error| Error::file("write", &self.path, error))
    }
}

fn gzipped(out: &mut dyn Write, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let mut encoder = flate2::write::GzEncoder::new(out, flate2::Compression::default());
    write(&mut encoder)?;
    Ok(encoder.try_finish()?)
}

/// The path with its links followed, whether or not the file exists yet.
pub(super) fn resolved(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let in_real_folder = || Some(absolute.parent()?.canonicalize().ok()?.join(absolute.file_name()?));
    absolute.canonicalize().ok().or_else(in_real_folder).unwrap_or(absolute)
}
