//! Opening a review file, its transactions and its settings.

use std::fs::OpenOptions;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::{Connection, ErrorCode, OpenFlags, OptionalExtension};
use rusqlite_migration::{M, Migrations};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::blob;
use crate::error::{Error, Result};

/// `CURA`, so that another program's database is never mistaken for a review.
const APPLICATION_ID: i32 = 0x4355_5241;
const WAIT_FOR_WRITER: Duration = Duration::from_secs(5);

const MIGRATIONS: &[M] = &[M::up(
    "PRAGMA application_id = 0x43555241;
     CREATE TABLE settings (name TEXT PRIMARY KEY, value BLOB NOT NULL) STRICT;
     CREATE TABLE records (first_id INTEGER PRIMARY KEY, keys BLOB NOT NULL, links BLOB NOT NULL) STRICT;
     CREATE TABLE operations (
         sequence INTEGER PRIMARY KEY,
         time_ms INTEGER NOT NULL,
         reviewer TEXT NOT NULL,
         kind TEXT NOT NULL CHECK (kind IN ('do', 'undo', 'redo', 'receive')),
         summary TEXT NOT NULL,
         focus INTEGER,
         changes BLOB NOT NULL,
         sitting INTEGER NOT NULL
     ) STRICT;
     CREATE TABLE sheets (id INTEGER PRIMARY KEY, body BLOB NOT NULL) STRICT;",
)];

#[derive(Debug)]
pub struct Store {
    pub(super) connection: Connection,
    path: PathBuf,
}

impl Store {
    /// `None` if no review has been started. Reading never creates one.
    pub fn open(path: &Path) -> Result<Option<Self>> {
        match path.metadata() {
            // A process killed as it made the file leaves it empty.
            Ok(metadata) if metadata.is_file() && metadata.len() == 0 => Ok(None),
            // SQLite would take a single byte for an empty database, and write over it.
            Ok(metadata) if metadata.is_file() && metadata.len() == 1 => Err(not_a_review(path)),
            Ok(_) => Self::connect(path).map(Some),
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(None),
            Err(error) => Err(Error::file("read", path, error)),
        }
    }

    pub fn create(path: &Path) -> Result<Self> {
        let mut options = OpenOptions::new();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        options.append(true).create(true).open(path).map_err(|error| {
            let error = Error::file("save the review to", path, error);
            if error.message.ends_with("full") { error } else { error.hint(ELSEWHERE) }
        })?;
        Self::connect(path)
    }

    fn connect(path: &Path) -> Result<Self> {
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        // An absolute path cannot be taken for `:memory:` or a URI.
        let connection =
            Connection::open_with_flags(std::path::absolute(path)?, flags).map_err(|error| explain(path, error))?;
        let mut store = Self { connection, path: path.to_owned() };
        let (application, version, tables): (i32, u32, u32) = store.sql(|db| {
            db.busy_timeout(WAIT_FOR_WRITER)?;
            db.execute_batch("PRAGMA synchronous = FULL; PRAGMA trusted_schema = OFF")?;
            let about = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema) FROM pragma_application_id, pragma_user_version";
            db.query_row(about, [], |row| row.try_into())
        })?;
        if application != APPLICATION_ID && tables > 0 {
            return Err(not_a_review(path));
        }
        if version as usize > MIGRATIONS.len() {
            return Err(Error::new(format!("{} was written by a newer curate", path.display()))
                .hint("upgrade curate to open it"));
        }
        if (version as usize) < MIGRATIONS.len() {
            let migrations = Migrations::from_slice(MIGRATIONS);
            // Two processes may start the same review at once; the loser finds the work done.
            let migrated = migrations.to_latest(&mut store.connection).or_else(|_| {
                store.connection.execute_batch("BEGIN IMMEDIATE; COMMIT")?;
                migrations.to_latest(&mut store.connection)
            });
            migrated.map_err(|error| match error {
                rusqlite_migration::Error::RusqliteError { err, .. } => explain(path, err),
                other => store.damaged(other),
            })?;
        }
        Ok(store)
    }

    pub(super) fn sql<T>(&self, run: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T> {
        run(&self.connection).map_err(|error| explain(&self.path, error))
    }

    pub fn damaged(&self, cause: impl std::fmt::Display) -> Error {
        damaged(&self.path, cause)
    }

    /// Looks at every page of the file.
    pub fn check_whole(&self) -> Result<()> {
        let verdict: String = self.sql(|db| db.query_row("PRAGMA integrity_check(1)", [], |row| row.get(0)))?;
        if verdict != "ok" {
            return Err(self.damaged(verdict.replace('\n', " ")));
        }
        // An operation whose number is damaged might never be read, and so its checksum never tried.
        let counts_up = "SELECT coalesce(min(sequence) = 1 AND max(sequence) = count(*), 1) FROM operations";
        let is_whole: bool = self.sql(|db| db.query_row(counts_up, [], |row| row.get(0)))?;
        if is_whole { Ok(()) } else { Err(self.damaged("an operation is missing")) }
    }

    /// Starts a consistent read.
    pub fn begin_read(&self) -> Result<()> {
        self.sql(|db| db.execute_batch("BEGIN"))
    }

    /// Takes the write lock, waiting briefly for whoever has it.
    pub fn begin_write(&self) -> Result<()> {
        self.sql(|db| db.execute_batch("BEGIN IMMEDIATE"))
    }

    /// Commits if the work went well, and otherwise leaves the file as it was.
    pub fn finish<T>(&self, outcome: Result<T>) -> Result<T> {
        let outcome = outcome.and_then(|value| self.sql(|db| db.execute_batch("COMMIT")).map(|()| value));
        if !self.connection.is_autocommit() {
            self.sql(|db| db.execute_batch("ROLLBACK"))?;
        }
        outcome
    }

    pub fn setting<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        let find = |db: &Connection| {
            db.prepare_cached("SELECT value FROM settings WHERE name = ?")?
                .query_row([name], |row| row.get(0))
                .optional()
        };
        self.sql(find)?.map(|bytes: Vec<u8>| self.decode(&bytes, &name)).transpose()
    }

    pub fn set_setting(&self, name: &str, value: &impl Serialize) -> Result<()> {
        let bytes = blob::encode_sealed(value, &name)?;
        self.sql(|db| db.prepare_cached("REPLACE INTO settings VALUES (?, ?)")?.execute((name, bytes)).map(drop))
    }

    pub(super) fn decode<T: DeserializeOwned>(&self, bytes: &[u8], row: &impl Serialize) -> Result<T> {
        blob::decode_sealed(bytes, row).map_err(|error| self.damaged(error))
    }
}

const ELSEWHERE: &str = "keep the review in a folder you can write to, with --review PATH";

fn not_a_review(path: &Path) -> Error {
    Error::new(format!("{} is not a curate review, or is damaged", path.display()))
        .hint("restore it from a backup, or name another with --review PATH")
}

fn damaged(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::new(format!("{} is damaged ({cause})", path.display()))
        .hint("restore it from a backup, or move it aside to start again")
}

fn explain(path: &Path, error: rusqlite::Error) -> Error {
    let shown = path.display();
    match error.sqlite_error_code() {
        Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => {
            Error::new(format!("another program is writing to {shown}"))
                .hint("nothing was changed; try again when it has finished")
        }
        Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen | ErrorCode::PermissionDenied) => {
            Error::new(format!("cannot use {shown}: it or its folder is read-only, or it was moved")).hint(ELSEWHERE)
        }
        Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure) => {
            Error::new(format!("cannot save to {shown}: {error}"))
                .hint("earlier work is safe; free some space and try again")
        }
        Some(ErrorCode::NotADatabase) => not_a_review(path),
        _ => damaged(path, error),
    }
}
