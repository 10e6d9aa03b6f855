//! A file opened for reading by position, as UTF-8.
//!
//! It is never mapped into memory: a mapped file that someone truncates kills the process.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use encoding_rs::{DecoderResult, Encoding, UTF_8};
use positioned_io::ReadAt;

use super::packed::{Allowance, gunzipped};
use super::scan::count_lines;
use super::{Origin, Provenance, stream};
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
        path.metadata().map(Self::from_metadata)
    }

    fn from_metadata(metadata: std::fs::Metadata) -> Self {
        #[cfg(unix)]
        let inode_changed = {
            use std::os::unix::fs::MetadataExt;
            (metadata.ino(), metadata.ctime(), metadata.ctime_nsec())
        };
        #[cfg(not(unix))]
        let inode_changed = Default::default();
        Self { length: metadata.len(), modified: metadata.modified().ok(), inode_changed }
    }

    /// One stamp for several files, which changes when any of them does, or the list.
    pub(super) fn of_all(files: &[(PathBuf, Self)]) -> Self {
        Self {
            length: files.iter().map(|(_, stamp)| stamp.length).sum(),
            modified: files.iter().filter_map(|(_, stamp)| stamp.modified).max(),
            inode_changed: (crate::hash::value(&files), 0, 0),
        }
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
    /// What the rows were made from, if they are [spooled](super::Spool).
    pub provenance: Option<Provenance>,
    /// It came from standard input or a pipe.
    pub is_stream: bool,
    pub(super) allowance: Allowance,
    /// The file itself, or its unpacked UTF-8 form in a temporary file that has no name.
    file: File,
    length: u64,
}

impl Input {
    pub fn open(path: &Path, encoding: Option<&str>) -> Result<Self> {
        let failed = |error| Error::file("read", path, error);
        let is_stream = stream::is_stream(path);
        let file = if is_stream { stream::copy(path)? } else { File::open(path).map_err(failed)? };
        let stamp = Stamp::from_metadata(file.metadata().map_err(failed)?);
        let allowance = Allowance::for_size(stamp.length);
        let mut file = gunzipped(file, allowance).map_err(|error| error.at(name_of(path)))?;
        let mut start = Vec::new();
        Read::by_ref(&mut file).take(5).read_to_end(&mut start).map_err(failed)?;
        let named = encoding.map(named_encoding).transpose()?.filter(|_| Typed::of(&start).is_none());
        let encoding = Encoding::for_bom(&start).map(|(encoding, _)| encoding).or(named).unwrap_or(UTF_8);
        file.rewind().map_err(failed)?;
        if encoding != UTF_8 {
            file = transcoded(file, path, encoding)?;
        }
        let length = file.metadata().map_err(failed)?.len();
        Ok(Self { path: path.to_owned(), stamp, encoding, provenance: None, is_stream, allowance, file, length })
    }

    pub(super) fn spooled(path: PathBuf, stamp: Stamp, file: File, provenance: Provenance) -> io::Result<Self> {
        let length = file.metadata()?.len();
        let (is_stream, allowance) = (stream::is_stream(&path), Allowance::for_size(length));
        Ok(Self { path, stamp, encoding: UTF_8, provenance: Some(provenance), is_stream, allowance, file, length })
    }

    pub(super) fn file(&self) -> io::Result<File> {
        self.file.try_clone()
    }

    pub fn origin(&self) -> Option<&Origin> {
        self.provenance.as_ref()?.origin.as_ref()
    }

    pub fn is_spooled(&self) -> bool {
        self.provenance.is_some()
    }

    /// The path that the user named, then each file that was spooled.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        let named = if stream::is_standard_input(&self.path) { Path::new(stream::STANDARD_INPUT) } else { &self.path };
        std::iter::once(named).chain(self.provenance.iter().flat_map(Provenance::sources))
    }

    /// The file's name without its folder, as messages give it.
    pub fn name(&self) -> String {
        name_of(&self.path)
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
        match &self.provenance {
            Some(provenance) => provenance.has_changed(),
            None => !self.is_stream && Stamp::of(&self.path).ok().as_ref() != Some(&self.stamp),
        }
    }

    pub fn changed(&self) -> Error {
        Error::new(format!("{} changed while it was open", self.name()))
            .hint("open it again: your decisions are saved and will follow their rows")
    }

    pub fn place(&self, line: u64) -> String {
        match &self.provenance {
            Some(provenance) => provenance.place(line).cloned().unwrap_or_else(|| self.name()),
            None => format!("{}, line {line}", self.name()),
        }
    }
}

/// A container that is not text, known by its first bytes.
pub(super) enum Typed {
    Xlsx,
    Parquet,
}

impl Typed {
    pub fn of(start: &[u8]) -> Option<Self> {
        match start {
            [b'P', b'K', 3, 4, ..] => Some(Self::Xlsx),
            // A header may begin with these letters too.
            [b'P', b'A', b'R', b'1', next, ..] if next.is_ascii_control() && !next.is_ascii_whitespace() => {
                Some(Self::Parquet)
            }
            _ => None,
        }
    }
}

fn name_of(path: &Path) -> String {
    match stream::is_standard_input(path) {
        true => "standard input".into(),
        false => path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned(),
    }
}

/// The byte order mark stays and no byte is replaced, so that an export can give the file back.
fn transcoded(file: File, path: &Path, encoding: &'static Encoding) -> Result<File> {
    let failed = |error| Error::file("write a UTF-8 copy of the input in", &tempfile::env::temp_dir(), error);
    let mut copy = tempfile::tempfile().map_err(failed)?;
    let mut decoder = encoding.new_decoder_without_bom_handling();
    let (mut reader, mut text, mut line) = (BufReader::new(file), vec![0; 32 << 10], 1);
    loop {
        let bytes = reader.fill_buf().map_err(|error| Error::file("read", path, error))?;
        let at_end = bytes.is_empty();
        let (outcome, read, written) = decoder.decode_to_utf8_without_replacement(bytes, &mut text, at_end);
        reader.consume(read);
        copy.write_all(&text[..written]).map_err(failed)?;
        line += count_lines(&text[..written], b'\n');
        match outcome {
            DecoderResult::Malformed(..) => {
                return Err(Error::new(format!(
                    "{}, line {line}: the text is not {}",
                    path.display(),
                    encoding.name()
                ))
                .hint("name the right encoding with --encoding, or save the file as UTF-8"));
            }
            DecoderResult::InputEmpty if at_end => return Ok(copy),
            _ => {}
        }
    }
}

fn named_encoding(label: &str) -> Result<&'static Encoding> {
    Encoding::for_label_no_replacement(label.replace("latin-1", "latin1").as_bytes()).ok_or_else(|| {
        Error::usage(format!("unknown encoding \"{label}\"")).hint("try windows-1252, utf-16le, shift_jis or gbk")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text(bytes: &[u8], encoding: Option<&str>) -> Result<String> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, bytes).unwrap();
        Ok(String::from_utf8(Input::open(file.path(), encoding)?.read(0, 1 << 20)?).unwrap())
    }

    #[test]
    fn utf16_keeps_its_byte_order_mark() {
        let original = format!("\u{feff}{}", "é🤒\r\n".repeat(10_000));
        for unit_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
            let bytes: Vec<u8> = original.encode_utf16().flat_map(unit_bytes).collect();
            assert_eq!(text(&bytes, None).unwrap(), original);
        }
    }

    #[test]
    fn bytes_outside_the_named_encoding_are_never_replaced() {
        let bytes = b"text\ncaf\xe9\n";
        assert_eq!(text(bytes, Some("windows-1252")).unwrap(), "text\ncafé\n");
        assert!(text(bytes, Some("shift_jis")).unwrap_err().message.ends_with("line 2: the text is not Shift_JIS"));
    }
}
