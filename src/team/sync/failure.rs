//! Saying why the database failed, and what to do about it.

use std::error::Error as _;

use postgres::error::SqlState;

use super::Settings;
use super::settings::Host;
use crate::error::Error;

fn reason(error: &postgres::Error) -> String {
    match (error.as_db_error(), error.source()) {
        (Some(said), _) => said.message().to_owned(),
        (None, Some(cause)) => cause.to_string(),
        (None, None) => error.to_string(),
    }
}

/// The crate tells its kinds of error apart only in words.
pub fn is_about_tls(error: &postgres::Error) -> bool {
    error.to_string().contains("TLS")
}

pub fn connecting(error: &postgres::Error, settings: &Settings, host: &Host) -> Error {
    let (reason, Settings { user, database, .. }) = (reason(error), settings);
    let password = match &settings.password_file {
        Ok(_) => "check the user's name, and put the password in PGPASSWORD or ~/.pgpass".into(),
        Err(unusable) => unusable.one_line(),
    };
    let hint = match error.code() {
        Some(&SqlState::INVALID_PASSWORD) => password,
        Some(&SqlState::INVALID_CATALOG_NAME) => format!("check its name, or make it with createdb {database}"),
        Some(&SqlState::INVALID_AUTHORIZATION_SPECIFICATION | &SqlState::INSUFFICIENT_PRIVILEGE) => {
            format!("check the user's name and PGSSLMODE, or ask the server's owner to let {user} in")
        }
        Some(_) => "your answers are safe here; sync again later".into(),
        None if reason == "password missing" => password,
        None if is_about_tls(error) && reason.contains("certificate") => {
            "PGSSLROOTCERT must hold the authority that signed it, and the URL a name that is on it".into()
        }
        None if is_about_tls(error) => "check PGSSLMODE, and that the server has ssl = on".into(),
        None => "check the host and port, and that the server is running; your answers are safe here".into(),
    };
    Error::new(format!("cannot connect to {host}: {reason}")).hint(hint)
}

pub fn syncing(error: postgres::Error) -> Error {
    Error::new(format!("the sync stopped: {}", reason(&error))).hint(match error.code() {
        Some(&SqlState::INSUFFICIENT_PRIVILEGE | &SqlState::INVALID_SCHEMA_NAME) => {
            "the first sync needs CREATE on the schema, and the others SELECT, INSERT, UPDATE and DELETE on \
             curate_datasets and curate_sheets; ask the database's owner"
        }
        Some(&SqlState::READ_ONLY_SQL_TRANSACTION) => "this server is read-only; name the primary one",
        Some(&SqlState::UNDEFINED_COLUMN) => "the tables are not this curate's; upgrade it, or use another database",
        Some(&SqlState::LOCK_NOT_AVAILABLE) => "someone else's sync is taking long; sync again later",
        _ => "nothing is lost; sync again to finish",
    })
}
