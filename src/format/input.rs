//! A file opened for reading by position, as UTF-8.
//!
//! It is never mapped into memory: a mapped file that someone truncates kills the process.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;
use positioned_io::ReadAt;

use crate::error::{Error, Result};

/// Changes whenever the file does.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Stamp {
    length: u64,
    modified: Option<SystemTime>,
    /// Tools that copy files restore the modification time, but cannot restore this.
    inode_changed: (u64, i64, i64),
}

impl Stamp {
    pub fn of(path: &Path) -> io::Result<Self> {
        let metadata = path.metadata()?;
        #[cfg(unix)]
        let inode_changed = {
            use std::os::unix::fs::MetadataExt;
            (metadata.ino(), metadata.ctime(), metadata.ctime_nsec())
        };
        #[cfg(not(unix))]
        let inode_changed = Default::default();
        Ok(Self { length: metadata.len(), modified: metadata.modified().ok(), inode_changed })
    }

    /// File times are coarse, so a file written a moment ago can change again under the same stamp.
    pub fn is_settled(&self) -> bool {
        self.modified.and_then(|time| time.elapsed().ok()).is_none_or(|age| age.as_millis() > 50)
    }
}

#[derive(Debug)]
pub struct Input {
    pub path: PathBuf,
    pub stamp: Stamp,
    /// How the file on disk is encoded.
    pub encoding: &'static Encoding,
    /// The file itself, or its UTF-8 form in a temporary file that has no name.
    file: File,
    length: u64,
}

impl Input {
    pub fn open(path: &Path, encoding: Option<&str>) -> Result<Self> {
        let failed = |error| Error::file("read", path, error);
        let stamp = Stamp::of(path).map_err(failed)?;
        let mut file = File::open(path).map_err(failed)?;
        let mut start = Vec::new();
        Read::by_ref(&mut file).take(3).read_to_end(&mut start).map_err(failed)?;
        let named = encoding.map(named_encoding).transpose()?;
        let encoding = Encoding::for_bom(&start).map(|(encoding, _)| encoding).or(named).unwrap_or(UTF_8);
        file.rewind().map_err(failed)?;
        if encoding != UTF_8 {
            let mut decoded = DecodeReaderBytesBuilder::new().encoding(Some(encoding)).strip_bom(false).build(file);
            file = tempfile::tempfile().map_err(failed)?;
            io::copy(&mut decoded, &mut file).map_err(failed)?;
        }
        let length = file.metadata().map_err(failed)?.len();
        Ok(Self { path: path.to_owned(), stamp, encoding, file, length })
    }

    /// The file's name without its folder, as messages give it.
    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or(self.path.as_os_str()).to_string_lossy().into_owned()
    }

    pub fn length(&self) -> u64 {
        self.length
    }

    /// Fills `bytes` with up to `length` bytes from `start`: fewer only at the file's end.
    pub fn read_into(&self, start: u64, length: usize, bytes: &mut Vec<u8>) -> Result<()> {
        bytes.resize(length.min(self.length.saturating_sub(start) as usize), 0);
        self.file.read_exact_at(start, bytes).map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => self.changed(),
            _ => Error::file("read", &self.path, error),
        })
    }

    pub fn read(&self, start: u64, length: usize) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.read_into(start, length, &mut bytes).map(|()| bytes)
    }

    pub fn has_changed(&self) -> bool {
        Stamp::of(&self.path).ok().as_ref() != Some(&self.stamp)
    }

    pub fn changed(&self) -> Error {
        Error::new(format!("{} changed while it was open", self.name()))
            .hint("open it again: your decisions are saved and will follow their rows")
    }

    pub fn place(&self, line: u64) -> String {
        format!("{}, line {line}", self.name())
    }
}

fn named_encoding(label: &str) -> Result<&'static Encoding> {
    Encoding::for_label_no_replacement(label.replace("latin-1", "latin1").as_bytes()).ok_or_else(|| {
        Error::usage(format!("unknown encoding \"{label}\"")).hint("try windows-1252, utf-16le, shift_jis or gbk")
    })
}
