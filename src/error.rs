//! The one error type: what went wrong, where, and what to do about it.

use std::fmt;
use std::io;
use std::path::Path;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub message: String,
    pub hint: Option<String>,
    pub kind: ErrorKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    Failure,
    /// The command line, not the data, is at fault.
    Usage,
    /// Whoever read our output has stopped, as `head` does.
    ClosedPipe,
    /// A write found the disk full, and the error does not yet name the file.
    NoRoom,
    Cancelled,
}

impl Error {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), hint: None, kind: ErrorKind::Failure }
    }

    pub fn usage(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Usage, ..Self::new(message) }
    }

    pub fn cancelled() -> Self {
        Self { kind: ErrorKind::Cancelled, ..Self::new("cancelled") }
    }

    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    /// Puts the place in front: `notes.csv, line 3: …`.
    pub fn at(self, place: impl fmt::Display) -> Self {
        Self { message: format!("{place}: {}", self.message), ..self }
    }

    /// A failed file operation, as in `Error::file("read", path, error)`.
    pub fn file(verb: &str, path: &Path, error: io::Error) -> Self {
        let (reason, hint) = match error.kind() {
            io::ErrorKind::BrokenPipe => return error.into(),
            io::ErrorKind::NotFound if verb.starts_with("write") => {
                ("its folder does not exist".into(), "make that folder first")
            }
            _ => explained(&error),
        };
        Self::new(format!("cannot {verb} {}: {reason}", path.display())).hint(hint)
    }

    /// A mistake in a TOML file, with its line.
    pub fn toml(name: &str, source: &str, error: &toml::de::Error) -> Self {
        let at = error.span().map_or(0, |span| span.start);
        Self::new(error.message().trim()).at_byte(name, source, at).hint("correct that line and try again")
    }

    /// Places the error on the line of a file that holds this byte.
    pub fn at_byte(self, name: &str, source: &str, at: usize) -> Self {
        self.at(format!("{name}, line {}", 1 + source.bytes().take(at).filter(|&byte| byte == b'\n').count()))
    }

    /// Message and hint on one line, for a status bar or an item.
    pub fn one_line(&self) -> String {
        match &self.hint {
            Some(hint) => format!("{}; {hint}", self.message),
            None => self.message.clone(),
        }
    }
}

/// The reason, and a hint.
fn explained(error: &io::Error) -> (String, &'static str) {
    use io::ErrorKind::*;
    match error.kind() {
        NotFound => ("no such file or folder".into(), "check the path and its spelling"),
        PermissionDenied => ("permission denied".into(), "check who owns it and its folder"),
        ReadOnlyFilesystem => ("the disk is read-only".into(), "choose a folder you can write to"),
        StorageFull | QuotaExceeded => ("the disk is full".into(), "free some space and try again"),
        FileTooLarge => ("it would be larger than is allowed".into(), "check ulimit -f, or use another disk"),
        IsADirectory => ("it is a folder".into(), "name a file"),
        _ => (error.to_string(), "check the path and the disk it is on"),
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        use io::ErrorKind::*;
        match error.kind() {
            BrokenPipe => Self { kind: ErrorKind::ClosedPipe, ..Self::new(error.to_string()) },
            StorageFull | QuotaExceeded | FileTooLarge => {
                let (reason, hint) = explained(&error);
                Self { kind: ErrorKind::NoRoom, ..Self::new(reason).hint(hint) }
            }
            _ => Self::new(error.to_string()),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        self.hint.iter().try_for_each(|hint| write!(f, "\n  hint: {hint}"))
    }
}

impl std::error::Error for Error {}

/// A hint for a mistyped name: the nearest valid one, or else all of them.
pub fn nearest_name<S: AsRef<str>>(typed: &str, valid: impl IntoIterator<Item = S>) -> String {
    let valid: Vec<String> = valid.into_iter().map(|name| name.as_ref().to_owned()).collect();
    let typed = typed.to_lowercase();
    let likeness = |name: &String| strsim::jaro_winkler(&typed, &name.to_lowercase());
    match valid.iter().rev().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        Some(best) if likeness(best) > 0.8 => format!("did you mean \"{best}\"?"),
        Some(_) => format!("choose from {}", valid[..valid.len().min(30)].join(", ")),
        None => "there are none to choose from".into(),
    }
}
