//! An export that is a folder, put in its place whole or not at all.

use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::destination::resolved;
use super::staging::Claim;
use crate::error::{Error, Result};
use crate::format::Input;

/// Dropping it removes it.
pub struct Folder {
    staged: TempDir,
    path: PathBuf,
    _claim: Claim,
}

impl Folder {
    /// Nothing is ever deleted to make room, so the place must be free or an empty folder.
    pub fn stage(out: Option<&Path>, input: &Input) -> Result<Self> {
        let out = out.ok_or_else(|| {
            Error::usage("a brat export is a folder").hint("name it with -o FOLDER, or use --format spans")
        })?;
        let path = resolved(out);
        let refusal = |why: &str| {
            Error::new(format!("will not export to {}: {why}", out.display())).hint("name a new folder for the export")
        };
        if path.starts_with(resolved(&input.path)) {
            return Err(refusal("it is the input, or inside it"));
        }
        if path.symlink_metadata().is_ok() && !path.read_dir().is_ok_and(|mut entries| entries.next().is_none()) {
            return Err(refusal("it exists and is not an empty folder"));
        }
        let claim = Claim::on(&path.with_file_name(""));
        let mut builder = claim.builder();
        // Others may enter it only if they may read all of the input.
        #[cfg(unix)]
        {
            use std::os::unix::fs::PermissionsExt;
            let mode_of = |path: &Path| path.metadata().map_or(0, |metadata| metadata.permissions().mode());
            let readable = input.paths().fold(0o044, |mode, path| mode & mode_of(path));
            builder.permissions(PermissionsExt::from_mode(0o700 | readable | readable >> 2));
        }
        let staged = builder.tempdir_in(path.with_file_name(""));
        Ok(Self { staged: staged.map_err(|error| Error::file("write", out, error))?, path, _claim: claim })
    }

    pub fn write(&self, name: &Path, contents: &[u8]) -> Result<()> {
        let file = self.staged.path().join(name);
        std::fs::create_dir_all(file.with_file_name(""))
            .and_then(|()| std::fs::write(&file, contents))
            .map_err(|error| Error::file("write", &self.path.join(name), error))
    }

    pub fn commit(mut self) -> Result<()> {
        std::fs::rename(self.staged.path(), &self.path).map_err(|error| Error::file("write", &self.path, error))?;
        self.staged.disable_cleanup(true);
        Ok(())
    }
}
