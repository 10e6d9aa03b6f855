//! Where an export is written before it takes its place. A killed export must leave no text lying about.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::{Builder, NamedTempFile};

use crate::hash;

/// The right to keep unfinished work in a folder: a shared lock on it, which ends with the process.
pub struct Claim {
    prefix: String,
    _lock: Option<File>,
}

impl Claim {
    /// First removes what killed exports have left there.
    pub fn on(folder: &Path) -> Self {
        // A lock may not reach other machines, so each clears up only after itself.
        let prefix = format!(".curate-part-{:08x}-", hash::stable(&whoami::hostname().ok()) as u32);
        let lock = File::open(folder).ok().filter(|lock| {
            if lock.try_lock().is_ok() {
                remove_all(folder, &prefix);
                lock.unlock().ok();
            }
            lock.try_lock_shared().is_ok()
        });
        Self { prefix: if lock.is_some() { prefix } else { ".curate-".into() }, _lock: lock }
    }

    pub fn builder(&self) -> Builder<'_, 'static> {
        let mut builder = Builder::new();
        builder.prefix(&self.prefix);
        builder
    }
}

fn remove_all(folder: &Path, prefix: &str) {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    for entry in entries.filter(|entry| entry.file_name().as_encoded_bytes().starts_with(prefix.as_bytes())) {
        fs::remove_file(entry.path()).or_else(|_| fs::remove_dir_all(entry.path())).ok();
    }
}

/// Dropping it removes it.
pub struct Unfinished {
    body: Body,
    folder: PathBuf,
    claim: Claim,
}

enum Body {
    /// Vanishes with the process, however that ends.
    Unnamed(File),
    Named(NamedTempFile),
}

impl Unfinished {
    pub fn beside(path: &Path) -> io::Result<Self> {
        let folder = path.with_file_name("");
        let claim = Claim::on(&folder);
        let body = match unnamed::create(&folder) {
            Ok(file) => Body::Unnamed(file),
            Err(_) => Body::Named(claim.builder().tempfile_in(&folder)?),
        };
        Ok(Self { body, folder, claim })
    }

    pub fn file(&self) -> &File {
        match &self.body {
            Body::Unnamed(file) => file,
            Body::Named(file) => file.as_file(),
        }
    }

    pub fn put_at(self, path: &Path) -> io::Result<()> {
        let named = match self.body {
            Body::Named(file) => file.into_temp_path(),
            Body::Unnamed(file) if unnamed::link(&file, path).is_ok() => return Ok(()),
            // A link cannot replace a file.
            Body::Unnamed(file) => {
                self.claim.builder().make_in(&self.folder, |name| unnamed::link(&file, name))?.into_temp_path()
            }
        };
        Ok(named.persist(path)?)
    }
}

#[cfg(target_os = "linux")]
mod unnamed {
    use std::fs::File;
    use std::io;
    use std::os::fd::AsRawFd;
    use std::path::Path;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags};

    fn address(file: &File) -> String {
        format!("/proc/self/fd/{}", file.as_raw_fd())
    }

    pub fn create(folder: &Path) -> io::Result<File> {
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        let file = File::from(rustix::fs::open(folder, flags, Mode::RUSR | Mode::WUSR)?);
        // Without /proc it could never be given a name.
        std::fs::metadata(address(&file)).map(|_| file)
    }

    pub fn link(file: &File, path: &Path) -> io::Result<()> {
        Ok(rustix::fs::linkat(CWD, address(file), CWD, path, AtFlags::SYMLINK_FOLLOW)?)
    }
}

#[cfg(not(target_os = "linux"))]
mod unnamed {
    use std::fs::File;
    use std::io;
    use std::path::Path;

    pub fn create(_: &Path) -> io::Result<File> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn link(_: &File, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn unfinished_work_is_removed_only_once_its_export_has_ended() {
        let folder = tempfile::tempdir().unwrap();
        let mine = folder.path().join(".curate-notes");
        fs::write(&mine, "").unwrap();
        let running = Claim::on(folder.path());
        let file = running.builder().tempfile_in(&folder).unwrap().keep().unwrap().1;
        let tree = running.builder().tempdir_in(&folder).unwrap().keep();
        fs::write(tree.join("1.txt"), "chest pain").unwrap();
        Claim::on(folder.path());
        assert!(file.exists() && tree.exists());
        drop(running);
        Claim::on(folder.path());
        assert!(!file.exists() && !tree.exists() && mine.exists());
    }
}
